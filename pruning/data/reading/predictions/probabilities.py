"""Read one model's probabilities, and check that they are that, in the order of the classes."""

from collections.abc import Sequence

import numpy as np

from pruning.data.predictions import Layout
from pruning.data.reading.predictions.joining import Rows
from pruning.data.reading.predictions.models import ROUNDING_OF_A_TOTAL, sum_to_one
from pruning.data.reading.predictions.parts import Part
from pruning.data.reading.quantities import read_numbers
from pruning.data.wording import listed, quoted, rows_named
from pruning.errors import InputError

_ROUNDING = 1e-6
_SAMPLED_ROWS = 20_000
_BEYOND_CHANCE = 4  # In standard errors.
_PLAINLY_POSITIVE = ("yes", "y", "true", "t", "pos", "positive")


def read_probabilities(
    part: Part, layout: Layout, rows: Rows, classes: Sequence[object]
) -> np.ndarray:
    """Shaped (rows, classes), or (rows, 1) for the second of two classes."""
    columns = [_read_column(part, name, rows) for name in layout.columns]
    if len(columns) == 1:
        _check_two_classes(part, layout.columns[0], classes)
        return (1 - columns[0] if layout.of_first else columns[0])[:, np.newaxis]
    shares = np.column_stack(columns)
    totals = shares.sum(axis=1, keepdims=True)
    if (errors := abs(totals[:, 0] - 1)).max() > ROUNDING_OF_A_TOTAL:
        raise InputError(
            f"{listed(layout.columns)} add up to {totals[errors.argmax(), 0]:.3g} in row "
            f"{part.table.rows[rows][errors.argmax()]}, not to 1. Give a column for every "
            "class, and divide each row by its sum."
        )
    return np.divide(shares, totals, out=shares) if errors.max() > _ROUNDING else shares


def check_class_order(shares: np.ndarray, codes: np.ndarray, classes: Sequence[object]) -> None:
    """Refuse columns that plainly predict other classes than those that they were taken for."""
    agreement = _agreement(shares, codes, len(classes))
    if (agreement.argmax(axis=1) == np.arange(len(classes))).all():
        return
    from scipy.optimize import linear_sum_assignment  # Late: it is slow to import.

    columns, best = linear_sum_assignment(agreement, maximize=True)
    moved = np.count_nonzero(best != columns)
    if agreement[columns, best].sum() - agreement.trace() > 1.5 * _BEYOND_CHANCE * moved**0.5:
        raise InputError(
            f"The order of the classes is unclear. The columns were taken for {listed(classes)}, "
            f"but they seem to predict {listed([classes[place] for place in best])}. Put them in "
            "the first order, or name each after its class."
        )


def leaning(shares: np.ndarray, codes: np.ndarray) -> float:
    """Above 1 if a lone column plainly predicts the second class, and below -1 if the first."""
    step = len(codes) // _SAMPLED_ROWS + 1
    said, true = (_standard(side[::step].astype(float)) for side in (shares[:, 0], codes))
    return float(np.mean(said * true)) * len(said) ** 0.5 / _BEYOND_CHANCE


def has_plain_positive(classes: Sequence[object]) -> bool:
    """Whether anyone would take the second of two classes for the one that is predicted."""
    return not isinstance(classes[1], str) or classes[1].lower() in _PLAINLY_POSITIVE


def _agreement(shares: np.ndarray, codes: np.ndarray, classes: int) -> np.ndarray:
    """The correlation of each column (rows) with each class (columns), in standard errors."""
    step = len(codes) // _SAMPLED_ROWS + 1
    said, true = _standard(shares[::step].astype(float)), _standard(np.eye(classes)[codes[::step]])
    return said.T @ true / len(said) ** 0.5


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0).clip(1e-12)


def _read_column(part: Part, name: str, rows: Rows) -> np.ndarray:
    table = part.table
    if (plain := table.columns[name].measurements) is not None:
        values = plain[rows]
    else:
        values = read_numbers(table, name)[0][rows]
        values /= 100 if "%" in table.columns[name].numerals.units.values() else 1
    low, high = values.min(), values.max()
    if np.isnan(low):
        gaps = table.rows[rows][np.isnan(values)].tolist()
        raise InputError(
            f"{quoted(name)} has no number in {rows_named(gaps)}. Give every row a probability, or "
            "leave the model out."
        )
    if low < -_ROUNDING or high > 1 + _ROUNDING:
        worst = abs(values - 0.5).argmax()
        raise InputError(
            f"{quoted(name)} has {values[worst]:.6g} in row {table.rows[rows][worst]}, "
            "which is not a probability. Give what predict_proba returns, not logits, ranks or "
            "percentages; or leave the column out."
        )
    return values.clip(0, 1) if low < 0 or high > 1 else values


def _check_two_classes(part: Part, name: str, classes: Sequence[object]) -> None:
    if len(classes) > 2:
        raise InputError(
            f"The class order is unclear: {quoted(name)} is not one of a set of {len(classes)} "
            f"columns. Give each model a column for each of the classes {listed(classes)}, named "
            f"like {quoted(f'xgb_{classes[0]}')}, or an array with those columns in that order."
        )
    if not part.table.header and len(part.columns) > 2 and sum_to_one(part, part.columns):
        raise InputError(
            f"It has probabilities for {len(part.columns)} classes, but the truth has only "
            f"{listed(classes)}. Give the truth that the model was trained on."
        )
