"""Read one model's predictions, and check that they are classes, probabilities or numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pruning.data.reading.kinds import EMPTY
from pruning.data.reading.labels import meaning, read_labels
from pruning.data.reading.limits import MAX_CLASSES
from pruning.data.reading.predictions.file_roles import SAMPLED_ROWS, Model, Part
from pruning.data.reading.quantities import read_numbers
from pruning.data.wording import listed, quoted, rows_named
from pruning.errors import InputError

BEYOND_CHANCE = 4  # In standard errors.
_ROUNDING, _ROUNDING_OF_A_TOTAL = 1e-6, 0.05
_NOT_CLASSES = "not a model: most of its values are not classes of the target"


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0, dtype=float)) / values.std(axis=0, dtype=float).clip(1e-12)


def agreement(said: np.ndarray, guide: np.ndarray) -> float:
    """Measure the correlation of two columns, in standard errors."""
    if not (known := np.isfinite(said) & np.isfinite(guide)).any():
        return 0.0
    return float(standard(said[known]) @ standard(guide[known]) / known.sum() ** 0.5)


def sum_to_one(part: Part, columns: Sequence[str]) -> bool:
    """Whether nearly all of the last rows do, so that one bad cell is reported as such."""
    totals = np.sum([part.numbers(name)[-SAMPLED_ROWS:] for name in columns], axis=0)
    is_one = abs(totals[totals > 0] - 1) <= _ROUNDING_OF_A_TOTAL
    return bool(is_one.sum() > 0.9 * len(is_one))


def is_in_range(part: Part, name: str, truth: np.ndarray | None = None) -> bool:
    """Whether nearly all of a column could be probabilities or, given a numeric `truth`, of it."""
    numbers = part.numbers(name)[-SAMPLED_ROWS:]
    numbers = numbers[np.isfinite(numbers)]
    if truth is None or not numbers.any():
        return bool((abs(numbers - 0.5) < 0.51).sum() > 0.9 * len(numbers))
    low, high = np.nanmin(truth), np.nanmax(truth)
    return bool(low <= np.median(numbers[numbers != 0]) <= high and numbers.std() <= high - low)


def read_votes(part: Part, name: str, classes: list[str]) -> pd.Categorical:
    """Read predicted classes, however they are spelled. Any others come after the `classes`."""
    said = read_labels(part.table, name, classes=True)[0]
    usual = {meaning(label): label for label in classes}  # Classes such as AA and aa share one.
    texts = [t if t in classes else usual.get(meaning(t), t) for t in said.categories]
    found = pd.Index([*classes, *texts], dtype=object).unique()
    return pd.Categorical.from_codes(np.append(found.get_indexer(texts), -1)[said.codes], found)


def why_no_votes(part: Part, name: str, classes: list[str]) -> str | None:
    """Say why a column cannot be a model's predicted classes, if it cannot."""
    column = part.table.columns[name]
    if not column.distinct or (column.distinct > MAX_CLASSES and column.is_numeric):
        return _NOT_CLASSES if column.distinct else EMPTY
    votes = read_votes(part, name, classes).codes
    if 2 * np.count_nonzero(votes >= len(classes)) >= np.count_nonzero(votes >= 0):
        return _NOT_CLASSES
    gaps = column.rows[votes < 0].tolist()
    return f"incomplete: it predicts nothing in {rows_named(gaps)}" if gaps else None


def as_probabilities(votes: np.ndarray, classes: int) -> np.ndarray:
    """Give certainty to each predicted class, shaped as any model's probabilities are."""
    return (votes[:, np.newaxis] == np.arange(classes == 2, classes)).astype(np.float32)


def read_output(model: Model, classes: list[str]) -> np.ndarray:
    """Read probabilities shaped (rows, classes), or (rows, 1) for the second of two classes or,
    with no classes, for numbers. A predicted class is a probability of 1."""
    part, name = model.part, model.columns[0]
    if model.gives_labels:
        if why := why_no_votes(part, name, classes):
            raise InputError(f"{part.label}: {quoted(name)} is {why}. Give a class a row.")
        votes = read_votes(part, name, classes)
        if strays := votes.categories[len(classes) :].tolist():
            raise InputError(
                f"{part.label}: {quoted(name)} predicts {listed(strays)}, which no row truly has. "
                f"Give only {listed(classes)}, or leave the column out."
            )
        return as_probabilities(votes.codes, len(classes))
    columns = [(_read_shares if classes else read_filled)(part, name) for name in model.columns]
    if model.is_lone:
        return (1 - columns[0] if model.of_first else columns[0])[:, np.newaxis]
    shares = np.column_stack(columns)
    totals = shares.sum(axis=1, keepdims=True)
    if (errors := abs(totals[:, 0] - 1)).max() > _ROUNDING_OF_A_TOTAL:
        raise InputError(
            f"{part.label}: {listed(model.columns)} add up to {totals[errors.argmax(), 0]:.3g} in "
            f"row {part.table.rows[errors.argmax()]}, not to 1. Give a column for every class, and "
            "divide each row by its sum."
        )
    return np.divide(shares, totals, out=shares) if errors.max() > _ROUNDING else shares


def read_all(part: Part, name: str) -> np.ndarray:
    """Read a column's numbers, with NaN for a gap, settling any doubt about their notation."""
    values, column = part.numbers(name), part.table.columns[name]
    is_plain = values is column.written or column.numerals.units
    if not is_plain and (column.numerals.doubtful or not column.is_numeric):
        values = read_numbers(part.table, name)[0]
    return values if values.dtype.kind == "f" else values.astype(float)


def read_filled(part: Part, name: str) -> np.ndarray:
    values = read_all(part, name)
    if gaps := part.table.rows[~np.isfinite(values)].tolist():
        raise InputError(
            f"{part.label}: {quoted(name)} has no number in {rows_named(gaps)}. Fill it in, or "
            "leave it out."
        )
    return values


def _read_shares(part: Part, name: str) -> np.ndarray:
    values = read_filled(part, name)
    worst = abs(values - 0.5).argmax()
    if abs(values[worst] - 0.5) > 0.5 + _ROUNDING:
        raise InputError(
            f"{part.label}: {quoted(name)} has {values[worst]:.6g} in row "
            f"{part.table.rows[worst]}, which is not a probability. Give what predict_proba "
            "returns, not logits, ranks or percentages; or leave the column out."
        )
    return values.clip(0, 1) if values.min() < 0 or values.max() > 1 else values
