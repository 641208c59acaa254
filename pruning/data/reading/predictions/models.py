"""Find which columns of a file belong to which model, and which are no model at all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pruning.data.predictions import LEFT_OUT, Layout
from pruning.data.reading.numerals import parse
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.joining import Rows, agreement, standard
from pruning.data.reading.predictions.parts import Model, Part
from pruning.data.reading.predictions.values import ROUNDING_OF_A_TOTAL, Labels
from pruning.data.reading.table import column_names
from pruning.data.wording import quoted

BEYOND_CHANCE = 4  # In standard errors.
_SAMPLED_ROWS = 1000


def find_models(part: Part, classes: Sequence[str]) -> list[Model]:
    """List what each column could be, in the order of the file. Regression has no `classes`."""
    file, header = names.key_of(part.table.name) if part.table.file else "", part.table.header
    found, left = [], part.free
    numbered = [[str(first + place) for place in range(len(classes))] for first in (0, 1)]
    for spelling in (list(classes), *numbered) if classes else ():
        for stem, columns in groups_of(left, spelling):
            # Of two classes, svm_0 and svm_1 may as well be two models.
            is_set = len(columns) > 2 and any(map(part.has_fractions, columns))
            if set(columns) <= set(left) and (is_set or sum_to_one(part, columns)):
                is_named = header and spelling == list(classes)
                found.append(Layout(stem if header else "", file, columns, is_named=is_named))
                left = [name for name in left if name not in columns]
    values = [numeral.value for label in classes if (numeral := parse(label))]
    for name in left:
        is_soft = not classes or part.has_fractions(name, values) or part.wish(name, "label")
        found.append(Layout(name, file, (name,), gives_labels=not is_soft))
    place = {name: position for position, name in enumerate(part.table.names)}
    return [Model(part, each) for each in sorted(found, key=lambda own: place[own.columns[0]])]


def groups_of(columns: Sequence[str], labels: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield the sets of columns whose names differ only in a label, in the order of the labels."""
    by_stem: dict[str, dict[int, str]] = defaultdict(dict)
    for place, label in enumerate(labels):
        pattern = names.label_pattern(label, labels)
        for name in columns:
            for found in pattern.finditer(name):
                sides = (
                    side.strip(" _.:=()[]") for side in (name[: found.start()], name[found.end() :])
                )
                by_stem["\0".join(sides)].setdefault(place, name)
    for stem, members in by_stem.items():
        if len(set(members.values())) == len(labels):
            yield "_".join(filter(None, stem.split("\0"))).strip("-"), tuple(members.values())


def sum_to_one(part: Part, columns: Sequence[str]) -> bool:
    """Whether nearly all of the last rows do, so that one bad cell is reported as such."""
    numbers = [each[-_SAMPLED_ROWS:] for each in map(part.numbers, columns) if each is not None]
    totals = np.sum(numbers, axis=0) if len(numbers) == len(columns) else np.zeros(1)
    totals = totals[totals > 0]
    return len(totals) > 0 and bool(np.mean(abs(totals - 1) <= ROUNDING_OF_A_TOTAL) > 0.9)


def is_in_range(part: Part, name: str, truth: np.ndarray | None) -> bool:
    """Whether nearly all of a column could be probabilities or, given a numeric `truth`, of it."""
    if (numbers := part.numbers(name)) is None:
        return False
    numbers = numbers[-_SAMPLED_ROWS:][np.isfinite(numbers[-_SAMPLED_ROWS:])]
    if truth is None or not len(numbers):
        return len(numbers) > 0 and bool(np.mean(abs(numbers - 0.5) < 0.51) > 0.9)
    low, high = truth.min(), truth.max()
    return bool(
        low <= np.median(numbers[numbers != 0] if numbers.any() else 0) <= high
        and numbers.std() <= high - low
    )


def holds_models(part: Part, labels: Labels, truth: np.ndarray | None) -> bool:
    """Whether a file that is not named as predictions is made of them, and not of features."""
    free, said = part.free, names.PREDICTED | names.PROBABLE
    if not free or part.asked or any(names.says(name, said) for name in (part.table.name, *free)):
        return True
    if names.says(part.table.name, {"x", "features"}):
        return False
    if soft := [name for name in free if part.has_fractions(name) or truth is not None]:
        return 2 * sum(is_in_range(part, name, truth) for name in soft) >= len(free)
    return any(labels.why_no_votes(part.table, name, slice(None)) is None for name in free)


def choose_models(
    rows: Mapping[Part, Rows], sample: Mapping[Part, Rows], labels: Labels, truth: np.ndarray
) -> list[Model]:
    """Keep the columns that are surely models, and give each of the others its reason.

    `truth` is that of the `sample`, as places among the `labels` or as numbers.
    """
    found = [model for part in rows for model in find_models(part, labels.texts)]
    counts, is_regression = Counter(model.part for model in found), not labels.texts

    def is_sure(model: Model) -> bool:
        return bool(model.part.wish(model.layout.columns[0])) or counts[model.part] == 1

    def drop(model: Model, why: str | None) -> None:
        if why:
            found.remove(model)
            for name in model.layout.columns:
                model.part.take(name, LEFT_OUT, why)

    has_sets = len(labels.texts) > 2 and any(model.layout.columns[1:] for model in found)
    for model in [model for model in found if not model.layout.columns[1:]]:
        part, name = model.part, model.layout.name
        is_derived = names.says(name, names.DERIVED)
        is_claimed = names.says(name, names.PROBABLE) and not is_derived
        if model.layout.gives_labels:
            drop(model, labels.why_no_votes(part.table, name, rows[part]))
        elif is_sure(model) or (is_claimed and not has_sets):
            continue
        elif is_regression and (is_derived or not is_in_range(part, name, truth)):
            drop(model, "not a model: its name or its values are unlike a prediction of the target")
        elif not is_regression and not is_in_range(part, name, None):
            drop(model, "not a probability: give what predict_proba returns")
        elif has_sets and names.class_in(name, labels.texts)[0] is None:
            drop(model, "not a model: the models have a column for each class")
    lone = {
        model: np.nan_to_num(np.asarray(model.part.numbers(model.layout.name))[sample[model.part]])
        for model in found
        if not (model.layout.gives_labels or model.layout.columns[1:] or is_sure(model))
    }
    for model in _derived(lone, truth) if len(labels.texts) == 2 else ():
        drop(model, "not a model: it seems to be worked out from the predictions")

    voters = [model for model in found if model.layout.gives_labels]
    scored = [model for model in found if not model.layout.gives_labels]
    keys = {(model.part, names.key_of(model.layout.name)) for model in scored}
    twins = [model for model in voters if (model.part, names.key_of(model.layout.name)) in keys]
    named = [model for model in voters if names.says(model.layout.name, names.MODELS)]
    predicts = any(m not in lone or abs(agreement(lone[m], truth)) > BEYOND_CHANCE for m in scored)
    are_models = len(labels.texts) > 2 or twins[1:] or 2 * len(named) > len(voters) or not predicts
    if (
        len(rows) == 1
        and len(voters) >= max(len(scored), 2)
        and are_models
        and not any(map(is_sure, scored))
    ):
        for model in scored:
            drop(model, "scores or probabilities, where most models give classes")
    elif scored:
        soft = Counter(model.part for model in scored)
        for model in [model for model in voters if not is_sure(model)]:
            if model in twins or (len(rows) > 1 and soft[model.part] == 1):
                drop(model, "predicted classes: the model's probabilities say more")
            elif model not in named or names.says(
                model.layout.name, {"label", "class"} | names.DERIVED
            ):
                drop(model, "classes among probabilities: a feature, or worked out from them")
    return found


def _derived(said: Mapping[Model, np.ndarray], truth: np.ndarray) -> list[Model]:
    """Find errors and confidences. Unlike a model, such a column rises with the models in one
    class, and falls with them in the other."""
    models, sizes = list(said), np.bincount(truth, minlength=2)
    if not models or sizes.min() < 2:
        return []
    table = np.column_stack([*said.values()])
    sides = [standard(table[truth == label]) for label in (0, 1)]
    first, second = (side.T @ side / len(side) for side in sides)
    is_named = np.array([names.says(model.layout.name, names.DERIVED) for model in models])
    is_alike = (np.minimum(first, second)[:, ~is_named] > 0.2).any(axis=1)
    is_derived = is_named & ~is_alike
    strength = np.minimum(abs(first), abs(second))
    clashes = (first * second < 0) & (strength > max(0.3, BEYOND_CHANCE / sizes.min() ** 0.5))
    clashes &= ~is_derived & ~is_derived[:, np.newaxis]
    if clashes.any():
        worst = len(models) - 1 - int(clashes.sum(axis=1)[::-1].argmax())
        part, name = models[worst].part, models[worst].layout.name
        other = models[clashes[worst].argmax()].layout.name
        message = (
            f"{quoted(name)} may be an error or a confidence, not a model: it follows "
            f"{quoted(other)} in one class and opposes it in the other."
        )
        raise part.question(message, name, LEFT_OUT, "model")
    return [model for model, is_out in zip(models, is_derived, strict=True) if is_out]


def name_models(found: Sequence[Model], several_files: bool) -> None:
    """Name a model that has a file to itself after it, and any other after its columns."""
    in_part, chosen = Counter(model.part for model in found), []
    shared = Counter(model.layout.name for model in found if in_part[model.part] > 1)
    for model in found:
        table, name = model.part.table, model.layout.name
        own = names.model_name(table.name) if table.file else table.name
        own = "" if table.name == "data" and not table.file else own
        if in_part[model.part] == 1 and (several_files or not table.header) and own:
            chosen.append(own)
        elif own and (shared[name] > 1 or not table.header):
            chosen.append(f"{own} {name}")
        else:
            chosen.append(name or table.name)
    for model, name in zip(found, column_names(chosen)[0], strict=True):
        model.layout = replace(model.layout, model=name)
