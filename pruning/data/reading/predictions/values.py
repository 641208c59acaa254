"""Read one model's predictions, and check that they are classes, probabilities or numbers."""

from collections.abc import Sequence

import numpy as np

from pruning.data.classes import sort_classes
from pruning.data.reading.kinds import EMPTY
from pruning.data.reading.labels import meaning, read_labels, whole_number
from pruning.data.reading.limits import MAX_CLASSES
from pruning.data.reading.predictions.files import naming
from pruning.data.reading.predictions.joining import Rows
from pruning.data.reading.predictions.parts import Model, Part
from pruning.data.reading.quantities import read_numbers
from pruning.data.reading.table import Table
from pruning.data.wording import listed, quoted, rows_named
from pruning.errors import InputError
from pruning.search.predictions import code_type

ROUNDING_OF_A_TOTAL = 0.05
_ROUNDING = 1e-6
_NOT_CLASSES = "not a model: most of its values are not classes of the target"


class Labels:
    """The true classes, as `texts`, and any others that models are `found` to predict."""

    def __init__(self, classes: Sequence[object]) -> None:
        self.texts = [str(label) for label in classes]
        self.found = self.texts.copy()
        self._by_meaning = {meaning(text): place for place, text in enumerate(self.texts)}

    def why_no_votes(self, table: Table, name: str, rows: Rows) -> str | None:
        """Say why a column cannot be a model's predicted classes, if it cannot."""
        column, true = table.columns[name], set(map(meaning, self.texts))
        if not column.distinct or (column.distinct > MAX_CLASSES and column.is_numeric):
            return _NOT_CLASSES if column.distinct else EMPTY
        said = read_labels(table, name, classes=True)[0][rows].remove_unused_categories()
        known = np.array([meaning(text) in true for text in said.categories], dtype=bool)
        if not known.any() or known[said.codes[said.codes >= 0]].mean() <= 0.5:
            return _NOT_CLASSES
        gaps = column.rows[rows][said.codes < 0].tolist()
        return f"incomplete: it predicts nothing in {rows_named(gaps)}" if gaps else None

    def read_votes(self, model: Model, rows: Rows) -> np.ndarray:
        """Read predicted classes, however they are spelled, as places in `found`."""
        said = read_labels(model.part.table, model.layout.name, classes=True)[0][rows]
        said, places = said.remove_unused_categories(), []
        for text in said.categories:
            if self._by_meaning.setdefault(meaning(text), len(self.found)) == len(self.found):
                self.found.append(text)
            # Classes such as AA and aa have one meaning.
            places.append(
                self.texts.index(text) if text in self.texts else self._by_meaning[meaning(text)]
            )
        return np.array(places, dtype=np.int32)[said.codes]

    def in_order(self) -> tuple[np.ndarray, np.ndarray]:
        """Sort the labels as a Dataset does. Also returns where each of `found` is among them."""
        numbers = [whole_number(text) for text in self.found]
        are_numbers = None not in numbers and len(set(numbers)) == len(numbers)
        classes, code_of = sort_classes(
            np.array(numbers) if are_numbers else np.array(self.found, object)
        )
        return classes, code_of.astype(code_type(len(classes)))


def as_probabilities(votes: np.ndarray, classes: int) -> np.ndarray:
    """Give certainty to each predicted class, shaped as any model's probabilities are."""
    return (votes[:, np.newaxis] == np.arange(classes == 2, classes)).astype(np.float32)


def first_look(model: Model, rows: Rows) -> np.ndarray:
    """Gather a model's numbers as they are written, with a column for each of its columns."""
    found = [model.part.numbers(name) for name in model.layout.columns]
    blank = np.full(len(model.part) if any(each is None for each in found) else 0, np.nan)
    return np.column_stack([(blank if each is None else each)[rows] for each in found])


def read_output(model: Model, rows: Rows, classes: int) -> np.ndarray:
    """Read probabilities shaped (rows, classes), or (rows, 1) for the second of two classes or,
    with no classes, for numbers."""
    part, layout = model.part, model.layout
    with naming(part.label):
        columns = [read_filled(part, name, rows) for name in layout.columns]
        if classes:
            columns = [
                _checked(part, *pair, rows) for pair in zip(layout.columns, columns, strict=True)
            ]
        if len(columns) == 1:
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


def read_all(part: Part, name: str) -> np.ndarray:
    """Read a column's numbers, with NaN for a gap, settling any doubt about their notation."""
    values, column = part.numbers(name), part.table.columns[name]
    if (
        values is not column.written
        and (values is None or column.numerals.doubtful)
        and not column.numerals.units
    ):
        values = read_numbers(part.table, name)[0]
    values = np.asarray(values)
    return values if values.dtype.kind == "f" else values.astype(float)


def read_filled(part: Part, name: str, rows: Rows) -> np.ndarray:
    values = read_all(part, name)[rows]
    if not np.isfinite(values).all():
        gaps = rows_named(part.table.rows[rows][~np.isfinite(values)].tolist())
        raise InputError(f"{quoted(name)} has no number in {gaps}. Fill it in, or leave it out.")
    return values


def _checked(part: Part, name: str, values: np.ndarray, rows: Rows) -> np.ndarray:
    low, high = values.min(), values.max()
    if low < -_ROUNDING or high > 1 + _ROUNDING:
        worst = abs(values - 0.5).argmax()
        raise InputError(
            f"{quoted(name)} has {values[worst]:.6g} in row {part.table.rows[rows][worst]}, "
            "which is not a probability. Give what predict_proba returns, not logits, ranks or "
            "percentages; or leave the column out."
        )
    return values.clip(0, 1) if low < 0 or high > 1 else values
