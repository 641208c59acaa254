"""One column of a table, held as its distinct values so that each is judged only once."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pruning.data.reading.cells import BLANKS, Cell, is_marker
from pruning.data.reading.dates import is_date
from pruning.data.reading.limits import MAX_CATEGORIES
from pruning.data.reading.numerals import Numerals, scan

Declared = Literal["numeric", "categorical", "date", "nested"]
Cells: TypeAlias = np.ndarray | pa.ChunkedArray  # Numbers, objects that are each a Cell, or text.

FEW_NUMBERS = 10  # So few distinct numbers may be grades or codes.


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """Masks are over `values`; indexing one by `codes` gives it row by row."""

    name: str
    rows: pd.Index  # Each row's number in the file.
    written: Cells
    declared: Declared | None  # What the file itself says that the column is.
    missing: Collection[str] | None

    @cached_property
    def measurements(self) -> np.ndarray | None:
        """Each row's number, if there are too many to be categories and none needs repair."""
        cells, head = self.written, self.written[: 2 * MAX_CATEGORIES]
        if isinstance(cells, np.ndarray):
            return (
                cells if cells.dtype != object and len(pd.unique(head)) > MAX_CATEGORIES else None
            )
        if len(pc.unique(head)) <= MAX_CATEGORIES:
            return None
        # Unless the first rows prove the decimal point, a later 1.234 would be in doubt.
        kind = pa.float64() if self._first_marks == {"."} else pa.int64()
        with suppress(pa.ArrowInvalid):
            gaps = pc.equal(cells, "")
            cells = pc.if_else(gaps, None, cells) if pc.any(gaps).as_py() else cells
            return cells.cast(kind).to_numpy()
        return None

    @cached_property
    def _first_marks(self) -> set[str]:
        return scan(np.asarray(self.written[:50])).decimals

    @cached_property
    def _coded(self) -> tuple[np.ndarray, np.ndarray]:
        if self.measurements is not None:  # Nearly all differ, so grouping them would not pay.
            return np.arange(len(self.rows)), self.measurements
        if isinstance(self.written, np.ndarray):
            return pd.factorize(self.written, use_na_sentinel=False)
        coded = self.written.combine_chunks().dictionary_encode()
        return np.asarray(coded.indices), np.asarray(coded.dictionary)

    @property
    def codes(self) -> np.ndarray:
        return self._coded[0]

    @property
    def values(self) -> np.ndarray:
        return self._coded[1]

    @cached_property
    def numerals(self) -> Numerals:
        found = scan(self.values)
        return found if self.measurements is None else replace(found, decimals=self._first_marks)

    @cached_property
    def blank(self) -> np.ndarray:
        if self.values.dtype != object:
            blank = np.isnan(self.values)
        else:
            usual = {"", "?"} if self.declared == "categorical" else BLANKS
            blanks = usual if self.missing is None else {"", *self.missing}
            blank = np.array([value in blanks for value in self.values], dtype=bool)
        if self.missing:  # A code such as -999 may be stored as a number, or written -999.0.
            blank |= np.isin(self.numerals.values, scan(np.array([*self.missing], object)).values)
        return blank

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def number(self) -> np.ndarray:
        return ~np.isnan(self.numerals.values) & ~self.blank

    @cached_property
    def marker(self) -> np.ndarray:
        """Words such as NA, which may or may not stand for a missing value."""
        mask = ~self.number & ~self.blank
        mask[mask] = [is_marker(value) for value in self.values[mask]]
        return mask

    @cached_property
    def word(self) -> np.ndarray:
        return ~(self.number | self.blank | self.marker)

    @cached_property
    def is_numeric(self) -> bool:
        if self.declared is not None:
            return self.declared == "numeric"
        numbers, words = self.cells(self.number), self.cells(self.word)
        if self.number.sum() > min(FEW_NUMBERS, numbers / 2) and numbers >= 4 * words:
            return True
        # Among a few grades, "3+" or "None" is one more grade.
        has_none = any(value.lower() == "none" for value in self.values[self.marker])
        # And one number, with "-" in many other rows, is a tick.
        is_tick = self.number.sum() == 1 and self.cells(self.marker) > numbers / 10
        return numbers > 0 and words == 0 and not has_none and not is_tick

    @cached_property
    def is_dates(self) -> bool:
        if self.declared is not None:
            return self.declared == "date"
        sample = self.values[self.word][:100]
        mostly_words = self.cells(self.word) > self.cells(self.number)
        return mostly_words and sum(map(is_date, sample)) >= 0.8 * len(sample)

    @cached_property
    def is_whole(self) -> bool:
        numbers = self.numerals.values
        return self.is_numeric and not (numbers > np.floor(numbers))[~self.blank].any()

    @cached_property
    def present(self) -> np.ndarray:
        return self.number if self.is_numeric else ~self.blank

    @cached_property
    def distinct(self) -> int:
        if self.is_numeric:  # 1 and 1.0 are one number.
            return len(np.unique(self.numerals.values[self.number]))
        return int(self.present.sum())

    def cells(self, mask: np.ndarray) -> int:
        """How many cells hold one of these values."""
        return int(np.count_nonzero(mask) if len(mask) == len(self.rows) else self.counts @ mask)

    def first(self, mask: np.ndarray) -> tuple[int, Cell]:
        """The row and the value of the first cell that holds one of these values."""
        position = mask[self.codes].argmax()
        return int(self.rows[position]), self.values[self.codes[position]]
