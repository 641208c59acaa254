"""Find which columns of a file belong to which model, and which are no model at all."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.numerals import parse
from pruning.data.reading.predictions import names, values
from pruning.data.reading.predictions.file_roles import Model, Part
from pruning.data.reading.predictions.values import BEYOND_CHANCE, is_in_range, why_no_votes
from pruning.data.reading.raw_table import column_names
from pruning.data.wording import quoted


def find_models(part: Part, classes: list[str]) -> list[Model]:
    """List what each column could be, in the order of the file. Regression has no `classes`."""
    found, left, header = [], part.free, part.table.header
    numbered = [[str(first + place) for place in range(len(classes))] for first in (0, 1)]
    for spelling in (classes, *numbered) if classes else ():
        for stem, columns in names.groups_of(left, spelling):
            # Of two classes, svm_0 and svm_1 may as well be two models.
            is_set = len(columns) > 2 and any(map(part.has_fractions, columns))
            if set(columns) <= set(left) and (is_set or values.sum_to_one(part, columns)):
                is_named = header and spelling == classes
                found.append(Model(part, stem if header else "", columns, is_named=is_named))
                left = [name for name in left if name not in columns]
    numbers = [numeral.value for label in classes if (numeral := parse(label))]
    for name in left:
        is_soft = not classes or part.has_fractions(name, numbers) or part.wish(name, "label")
        found.append(Model(part, name, (name,), gives_labels=not is_soft))
    place = {name: position for position, name in enumerate(part.table.names)}
    return sorted(found, key=lambda model: place[model.columns[0]])


def holds_models(part: Part, classes: list[str], truth: np.ndarray) -> bool:
    """Whether a file that is not named as predictions is made of them, and not of features."""
    free, said = part.free, names.PREDICTED | names.PROBABLE
    if not free or part.asked or any(names.says(name, said) for name in (part.table.name, *free)):
        return True
    if names.says(part.table.name, names.FEATURES):
        return False
    if soft := [name for name in free if part.has_fractions(name) or not classes]:
        return 2 * sum(is_in_range(part, n, None if classes else truth) for n in soft) >= len(free)
    return not all(why_no_votes(part, name, classes) for name in free)


def choose_models(
    parts: Sequence[Part], classes: list[str], rows: np.ndarray, truth: np.ndarray
) -> list[Model]:
    """Keep the columns that are surely models, and give each of the others its reason.

    `truth` is that of a sample of `rows`, as places among the `classes` or as numbers.
    """
    found = [model for part in parts for model in find_models(part, classes)]
    counts = Counter(model.part for model in found)
    sure = {m for m in found if m.part.wish(m.columns[0]) or counts[m.part] == 1}

    def drop(model: Model, why: str | None) -> None:
        if why:
            found.remove(model)
            model.part.taken |= dict.fromkeys(model.columns, (LEFT_OUT, why))

    has_sets = len(classes) > 2 and not all(model.is_lone for model in found)
    for model in [model for model in found if model.is_lone]:
        if model.gives_labels:
            drop(model, why_no_votes(model.part, model.stem, classes))
        elif model not in sure:
            drop(model, _why_no_scores(model, classes, truth, has_sets))
    lone = [m for m in found if m.is_lone and not m.gives_labels and m not in sure]
    said = {model: np.nan_to_num(model.numbers(rows)[:, 0]) for model in lone}
    for model in _derived(said, truth) if len(classes) == 2 else ():
        drop(model, "not a model: it seems to be worked out from the predictions")

    # Among probabilities, a column of classes is more often a feature than a model, and so is a
    # column of fractions among classes.
    voters, scored = ([m for m in found if m.gives_labels is kind] for kind in (True, False))
    keys = {(model.part, names.key_of(model.stem)) for model in scored}
    copies = [model for model in voters if (model.part, names.key_of(model.stem)) in keys]
    named = [model for model in voters if names.says(model.stem, names.MODELS)]
    predicts = any(
        m not in said or abs(values.agreement(said[m], truth)) > BEYOND_CHANCE for m in scored
    )
    are_models = len(classes) > 2 or copies[1:] or 2 * len(named) > len(voters) or not predicts
    are_most = len(parts) == 1 and len(voters) >= max(len(scored), 2)
    if are_models and are_most and sure.isdisjoint(scored):
        for model in scored:
            drop(model, "scores or probabilities, where most models give classes")
        return found
    soft = Counter(model.part for model in scored)
    for model in [model for model in voters if scored and model not in sure]:
        if model in copies or (len(parts) > 1 and soft[model.part] == 1):
            drop(model, "predicted classes: the model's probabilities say more")
        elif model not in named or names.says(model.stem, {"label", "class"} | names.DERIVED):
            drop(model, "classes among probabilities: a feature, or worked out from them")
    return found


def _why_no_scores(model: Model, classes: list[str], truth: np.ndarray, has_sets: bool) -> str:
    """Say why a lone column of fractions is no model, if it is none."""
    is_derived = names.says(model.stem, names.DERIVED)
    if names.says(model.stem, names.PROBABLE) and not (is_derived or has_sets):
        return ""  # If its values are wrong, they are refused with their row.
    if not classes and (is_derived or not _may_estimate(model, truth)):
        return "not a model: its name or its values are unlike a prediction of the target"
    if classes and not is_in_range(model.part, model.stem):
        return "not a probability: give what predict_proba returns"
    is_stray = has_sets and names.class_in(model.stem, classes)[0] is None
    return "not a model: the models have a column for each class" if is_stray else ""


def _may_estimate(model: Model, truth: np.ndarray) -> bool:
    """Whether a column is centred near a numeric truth, as a feature or a part of it is not."""
    numbers = np.nan_to_num(model.part.numbers(model.stem))
    # Zeros may be predictions, or rows that were never predicted.
    means = numbers.sum() / np.array([len(numbers), np.count_nonzero(numbers) or 1])
    is_centred = bool(abs(means - truth.mean()).min() <= truth.std())
    return is_centred and is_in_range(model.part, model.stem, truth)


def _derived(said: Mapping[Model, np.ndarray], truth: np.ndarray) -> list[Model]:
    """Find errors and confidences. Unlike a model, such a column rises with the models in one
    class, and falls with them in the other."""
    models, fewest = list(said), np.bincount(truth, minlength=2).min()
    if not models or fewest < 2:
        return []
    table = np.column_stack([*said.values()])
    sides = [values.standard(table[truth == label]) for label in (0, 1)]
    first, second = (side.T @ side / len(side) for side in sides)
    is_named = np.array([names.says(model.stem, names.DERIVED) for model in models])
    is_derived = is_named & ~(np.minimum(first, second)[:, ~is_named] > 0.2).any(axis=1)
    is_strong = np.minimum(abs(first), abs(second)) > max(0.3, BEYOND_CHANCE / fewest**0.5)
    clashes = (first * second < 0) & is_strong & ~is_derived & ~is_derived[:, np.newaxis]
    if clashes.any():
        worst = len(models) - 1 - int(clashes.sum(axis=1)[::-1].argmax())
        model, other = models[worst], models[clashes[worst].argmax()]
        message = (
            f"{quoted(model.stem)} may be an error or a confidence, not a model: it follows "
            f"{quoted(other.stem)} in one class and opposes it in the other."
        )
        raise model.part.question(message, model.stem, LEFT_OUT, "model")
    return [models[place] for place in np.flatnonzero(is_derived)]


def name_models(found: Sequence[Model], several_files: bool) -> None:
    """Name a model that has a file to itself after it, and any other after its columns."""
    in_part, chosen = Counter(model.part for model in found), []
    shared = Counter(model.stem for model in found if in_part[model.part] > 1)
    for model in found:
        table = model.part.table
        own = names.model_name(table.name) if table.file else table.title
        if own and in_part[model.part] == 1 and (several_files or not table.header):
            chosen.append(own)
        elif own and (shared[model.stem] > 1 or not table.header):
            chosen.append(f"{own} {model.stem}")
        else:
            chosen.append(model.stem or table.name)
    for model, name in zip(found, column_names(chosen)[0], strict=True):
        model.name = name
