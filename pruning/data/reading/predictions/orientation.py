"""Settle which class each column of probabilities is for. A name alone is never enough."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pruning.data.predictions import Layout
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.joining import Rows, agreement, standard
from pruning.data.reading.predictions.models import BEYOND_CHANCE, sum_to_one
from pruning.data.reading.predictions.parts import Model, Part
from pruning.data.reading.predictions.values import first_look
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, unknown

_PLAINLY_POSITIVE = ("yes", "y", "true", "t", "pos", "positive")


def orient(
    models: Sequence[Model], rows: Mapping[Part, Rows], truth: np.ndarray, classes: list[str]
) -> list[str]:
    """Check each model's classes against the `truth`, and say what was taken on trust."""
    notes, unnamed, in_order = [], {}, []
    for model in [model for model in models if not model.layout.gives_labels]:
        part, layout, said = model.part, model.layout, first_look(model, rows[model.part])
        if layout.columns[1:]:
            _check_order(part, np.nan_to_num(said), truth, classes)
            in_order += [] if layout.is_named else [layout.model]
            continue
        _check_two_classes(part, layout.name, classes)
        leaning = agreement(said[:, 0], truth) / BEYOND_CHANCE
        if (place := _named_class(model, leaning, classes)) is None:
            unnamed[model] = leaning
        else:
            model.layout = replace(layout, is_named=True, of_first=place == 0)
    if in_order:
        notes.append(f"Took the columns of {listed(in_order)} for {listed(classes, 8)}, in order.")
    if not unnamed:
        return notes
    usual, first = float(np.median(list(unnamed.values()))), next(iter(unnamed))
    is_usual = _has_plain_positive(classes) or not first.part.table.file
    if not is_usual and abs(usual) < 0.5:
        raise _unclear(first, classes, "nothing shows")
    of_first = usual < (-1 if is_usual else 0)
    for model in unnamed:
        model.layout = replace(model.layout, of_first=of_first)
    why = ", which they plainly predict" if of_first else ""
    notes.append(f"Took each probability to be that of {quoted(classes[not of_first])}{why}.")
    if odd := [m.layout.model for m, z in unnamed.items() if (-z if of_first else z) < -1]:
        notes.append(
            f"Far worse than chance: {listed(odd)}. If that is the other class's probability, give "
            f"it the role {f'probability of {classes[of_first]}'!r}."
        )
    return notes


def orient_twin(twin: Model, model: Layout, classes: list[str]) -> None:
    """Settle the class of a lone test column, by its name and by the model's mean."""
    name, place = twin.layout.name, _asked_class(twin, classes)
    _check_two_classes(twin.part, name, classes)
    if place is None:
        named, is_sure = names.class_in(name, classes) if twin.part.table.header else (None, False)
        mean = float(np.nanmean(first_look(twin, slice(None))))
        gains = abs(1 - mean - model.mean) - abs(mean - model.mean)  # Above 0 for the second.
        if model.columns[1:] and (name in model.columns or is_sure):
            place = model.columns.index(name) if name in model.columns else named
        elif is_sure and names.key_of(name) != names.key_of(model.name):
            place = named
        elif not model.columns[1:] or _has_plain_positive(classes) or not twin.part.table.file:
            place = int(not model.of_first)
        elif abs(gains) < 0.15:
            raise _unclear(twin, classes, "nothing shows")
        else:
            place = int(gains > 0)
        if twin.part.table.file and len(twin.part) >= 50 and (gains if place else -gains) < -0.4:
            raise _unclear(twin, classes, "its mean is unlike the model's, which puts in doubt")
    twin.layout = replace(twin.layout, of_first=place == 0)


def _asked_class(model: Model, classes: list[str]) -> int | None:
    if (label := model.part.wish(model.layout.name, "label")) and label not in classes:
        raise unknown("class", label, classes)
    return classes.index(label) if label else None


def _named_class(model: Model, leaning: float, classes: list[str]) -> int | None:
    """Take the class that a column's name ends in, if its values bear that out."""
    asked, table = _asked_class(model, classes), model.part.table
    place, is_sure = names.class_in(model.layout.name, classes)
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
    part, name = model.part, model.layout.name
    message = (
        f"{part.label}: the class order is unclear, since {cause} whether {quoted(name)} is the "
        f"probability of {quoted(classes[0])} or of {quoted(classes[1])}."
    )
    return part.question(message, name, *(f"probability of {label}" for label in classes))


def _has_plain_positive(classes: list[str]) -> bool:
    """Whether anyone would take the second of two classes for the one that is predicted."""
    return classes[1].lstrip("-").isdigit() or classes[1].lower() in _PLAINLY_POSITIVE


def _check_order(part: Part, shares: np.ndarray, truth: np.ndarray, classes: list[str]) -> None:
    """Refuse columns that plainly predict other classes than those that they were taken for."""
    fits = standard(shares).T @ standard(np.eye(len(classes))[truth]) / len(truth) ** 0.5
    if (fits.argmax(axis=1) == np.arange(len(classes))).all():
        return
    from scipy.optimize import linear_sum_assignment  # Late: it is slow to import.

    columns, best = linear_sum_assignment(fits, maximize=True)
    moved = np.count_nonzero(best != columns)
    if fits[columns, best].sum() - fits.trace() > 1.5 * BEYOND_CHANCE * moved**0.5:
        raise InputError(
            f"{part.label}: the order of the classes is unclear. The columns were taken for "
            f"{listed(classes)}, but they seem to predict {listed([classes[p] for p in best])}. "
            "Put them in the first order, or name each after its class."
        )


def _check_two_classes(part: Part, name: str, classes: list[str]) -> None:
    if len(classes) > 2:
        raise InputError(
            f"{part.label}: The class order is unclear: {quoted(name)} is not one of a set of "
            f"{len(classes)} columns. Give each model a column for each of {listed(classes)}, "
            f"named like {quoted(f'xgb_{classes[0]}')}, or an array with those columns in order."
        )
    if not part.table.header and len(part.free) > 2 and sum_to_one(part, part.free):
        raise InputError(
            f"{part.label} has probabilities for {len(part.free)} classes, but the truth has only "
            f"{listed(classes)}. Give the truth that the model was trained on."
        )
