"""Settle which class each column of probabilities is for. A name alone is never enough."""

from collections.abc import Sequence

import numpy as np

from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.file_roles import Model
from pruning.data.reading.predictions.values import BEYOND_CHANCE, agreement, standard, sum_to_one
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, unknown


def orient(
    models: Sequence[Model], classes: list[str], rows: np.ndarray, truth: np.ndarray
) -> list[str]:
    """Check each model's classes against the `truth` of some `rows`. Returns what was trusted."""
    notes, unnamed = [], {}
    for model in models:
        said = model.numbers(rows)
        model.mean = float(np.nan_to_num(said[:, -1]).mean())
        if not model.is_lone:
            _check_order(model, np.nan_to_num(said), truth, classes)
            continue
        leaning = agreement(said[:, 0], truth) / BEYOND_CHANCE
        if (place := _named_class(model, leaning, classes)) is None:
            unnamed[model] = leaning
        model.is_named, model.of_first = place is not None, place == 0
    if in_order := [model.name for model in models if not (model.is_lone or model.is_named)]:
        notes.append(f"Took the columns of {listed(in_order)} for {listed(classes, 8)}, in order.")
    if not unnamed:
        return notes
    usual, first = float(np.median(list(unnamed.values()))), next(iter(unnamed))
    is_plain = _has_plain_positive(first, classes)
    if not is_plain and abs(usual) < 0.5:
        raise _unclear(first, classes, "nothing shows")
    of_first = usual < (-1 if is_plain else 0)
    for model in unnamed:
        model.of_first = of_first
    why = ", which they plainly predict" if of_first else ""
    notes.append(f"Took each probability to be that of {quoted(classes[not of_first])}{why}.")
    if odd := [model.name for model, z in unnamed.items() if (-z if of_first else z) < -1]:
        notes.append(
            f"Far worse than chance: {listed(odd)}. If that is the other class's probability, give "
            f"it the role {f'probability of {classes[of_first]}'!r}."
        )
    return notes


def class_of_twin(twin: Model, model: Model, classes: list[str]) -> int:
    """Settle the class of a lone test column, by its name and by the model's mean."""
    if (asked := _asked_class(twin, classes)) is not None:
        return asked
    name, table = twin.stem, twin.part.table
    named, is_sure = names.class_in(name, classes) if table.header else (None, False)
    mean, usual = np.nanmean(twin.numbers()), 1 - model.mean if model.of_first else model.mean
    gains = abs(1 - mean - usual) - abs(mean - usual)  # Above 0 for the second.
    if not model.is_lone and name in model.columns:
        place = model.columns.index(name)
    elif is_sure and not (model.is_lone and names.key_of(name) == names.key_of(model.stem)):
        place = named or 0
    elif model.is_lone or _has_plain_positive(twin, classes):
        place = int(not model.of_first)
    elif abs(gains) < 0.15:
        raise _unclear(twin, classes, "nothing shows")
    else:
        place = int(gains > 0)
    if table.file and len(table.rows) >= 50 and (gains if place else -gains) < -0.4:
        raise _unclear(twin, classes, "its mean is unlike the model's, which puts in doubt")
    return place


def _asked_class(model: Model, classes: list[str]) -> int | None:
    """Check that a lone column can be of one of two classes, and look up any that was asked."""
    part = model.part
    if len(classes) > 2:
        raise InputError(
            f"{part.label}: The class order is unclear: {quoted(model.stem)} is not one of a set "
            f"of {len(classes)} columns. Give each model a column for each of {listed(classes)}, "
            f"named like {quoted(f'xgb_{classes[0]}')}, or an array with those columns in order."
        )
    if not part.table.header and len(part.free) > 2 and sum_to_one(part, part.free):
        raise InputError(
            f"{part.label} has probabilities for {len(part.free)} classes, but the truth has only "
            f"{listed(classes)}. Give the truth that the model was trained on."
        )
    if (label := part.wish(model.stem, "label")) and label not in classes:
        raise unknown("class", label, classes)
    return classes.index(label) if label else None


def _named_class(model: Model, leaning: float, classes: list[str]) -> int | None:
    """Take the class that a column's name ends in, if its values bear that out."""
    asked, table = _asked_class(model, classes), model.part.table
    place, is_sure = names.class_in(model.stem, classes)
    if asked is not None or place is None or not table.header:
        return asked
    support = leaning if place else -leaning
    if classes[place].isdigit():  # It more likely numbers the model.
        return place if support > 1 else None
    if support > (-0.5 if is_sure else 0.5):
        return place
    if is_sure or (place == 0 and support > -0.5 and table.file):
        raise _unclear(model, classes, "its name and its values do not agree on")
    return None


def _unclear(model: Model, classes: list[str], cause: str) -> InputError:
    message = (
        f"{model.part.label}: the class order is unclear, since {cause} whether "
        f"{quoted(model.stem)} is the probability of {' or of '.join(map(quoted, classes))}."
    )
    return model.part.question(message, model.stem, *(f"probability of {c}" for c in classes))


def _has_plain_positive(model: Model, classes: list[str]) -> bool:
    """Whether anyone would take it for the second class, as `blend` documents for arrays."""
    is_plain = classes[1].lstrip("-").isdigit() or classes[1].lower() in names.POSITIVE
    return is_plain or not model.part.table.file


def _check_order(model: Model, shares: np.ndarray, truth: np.ndarray, classes: list[str]) -> None:
    """Refuse columns that plainly predict other classes than those that they were taken for."""
    fits = standard(shares).T @ standard(np.eye(len(classes))[truth]) / len(truth) ** 0.5
    if (fits.argmax(axis=1) == np.arange(len(classes))).all():
        return
    from scipy.optimize import linear_sum_assignment  # Late: it is slow to import.

    columns, best = linear_sum_assignment(fits, maximize=True)
    moved = np.count_nonzero(best != columns)
    if fits[columns, best].sum() - fits.trace() > 1.5 * BEYOND_CHANCE * moved**0.5:
        raise InputError(
            f"{model.part.label}: the order of the classes is unclear. The columns were taken for "
            f"{listed(classes)}, but they seem to predict {listed([classes[p] for p in best])}. "
            "Put them in the first order, or name each after its class."
        )
