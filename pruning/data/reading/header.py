"""Find where a table starts, and whether its first row names the columns."""

import re
from itertools import pairwise, takewhile
from statistics import median

import numpy as np

from pruning.data.reading.cells import BLANKS, is_marker
from pruning.data.reading.grid import Grid, Row
from pruning.data.reading.limits import ROWS_AROUND_TABLE
from pruning.data.reading.numerals import is_number, parse

_SHARE = re.compile(r"0?[.,]\d+|1[.,]0+|[\d.,]+e-\d+")
_SAMPLED_ROWS = 200
_SEARCHED_ROWS = 2_000
_SAMPLED_COLUMNS = 60  # Half from each side.


def is_comment(row: Row) -> bool:
    """Whether it starts with a comment's mark. A lone # is a name, and #1 or #N/A a value."""
    return row.cells[0].startswith(("# ", "##", "% ", "// "))


def is_word(cell: str) -> bool:
    return cell not in BLANKS and not is_marker(cell) and not is_number(cell)


class Body:
    """What the columns of a table usually hold, against which an odd row stands out."""

    def __init__(self, grid: Grid, inside: np.ndarray) -> None:
        self.rows = grid.rows(inside[:_SEARCHED_ROWS])
        sample = grid.rows(inside[:: max(len(inside) // _SAMPLED_ROWS, 1)])
        sample = self.sample = sample[len(sample) // 4 :]  # Clear of the titles.
        self.filled = median(len(row.filled) for row in sample)
        self.width = max(len(row.cells) for row in sample)
        half = _SAMPLED_COLUMNS // 2
        positions = [p for p in range(self.width) if p < half or p >= self.width - half]
        self.numeric = [p for p in positions if _mostly_numbers([row.at(p) for row in sample])]
        self.textual = [p for p in positions if p not in self.numeric]

    def start(self) -> int:
        """The position of the header or, if there is none, of the first row of data."""
        top = self.rows[:ROWS_AROUND_TABLE]
        wide = [i for i, row in enumerate(top) if self._is_wide(row)] or [0]
        data = [i for i in wide if self._has_numbers(top[i])]
        # One or two rows with a number may still be details of the export.
        end = data[2] if len(data) > 2 else len(top)
        headers = [i for i in wide if i < end and self._has_words_for_numbers(top[i])]
        if data and headers and headers[0] > data[0]:
            # But a header below data has to look like one, or it is a row with a typing error.
            headers = [i for i in headers if self.is_header(i)]
        if not self.numeric:
            headers = list(takewhile(self._stands_out, wide))
        if headers:
            return max(headers, key=self._merit_as_header)
        if self.is_header(wide[0]):
            return wide[0]
        # With no header to mark the start, a row with many gaps is data all the same.
        sparse = (i for i in range(wide[0]) if self._has_numbers(top[i]) or self._is_familiar(i))
        return next(sparse, wide[0])

    def is_header(self, position: int) -> bool:
        row = self.rows[position]
        words = sum(is_word(row.at(p)) for p in self.numeric)
        numbers = [row.at(p) for p in self.numeric if is_number(row.at(p))]
        if words > len(numbers):
            return True
        novel, familiar = self._novel_and_familiar(position)
        if not numbers:
            return novel >= familiar
        if not familiar and self._numbers_the_models(row, len(numbers)):
            return True
        if row.cells == [*map(str, range(len(row.cells)))]:
            return len(row.cells) > 2  # As pandas names columns that have no names.
        # Names may be numbers too, such as years or wavelengths, but then they are in order.
        values = [numeral.value for cell in numbers if (numeral := parse(cell))]
        in_order = len(values) > 1 and all(a < b for a, b in pairwise(values))
        return not familiar and words + novel >= (1 if in_order else len(numbers) + 1)

    def is_units(self, position: int) -> bool:
        """Whether the row under the header says more about the columns, instead of holding data."""
        row = self.rows[position]
        if not self.numeric:
            return self._stands_out(position)
        cells = [row.at(p) for p in self.numeric]
        if any(map(is_number, cells)) or self._is_familiar(position):
            return False
        return any(map(is_word, cells)) or set(row.filled) == {"-"}

    def _numbers_the_models(self, row: Row, numbers: int) -> bool:
        """Whether its only numbers are whole, and stand over probabilities that are not."""
        names = [
            row.at(p)
            for p in self.numeric
            if row.at(p).isdecimal() and all(_SHARE.fullmatch(other.at(p)) for other in self.sample)
        ]
        return len(names) == numbers == len(set(names))

    def _has_words_for_numbers(self, row: Row) -> bool:
        return 2 * sum(is_word(row.at(p)) for p in self.numeric) > len(self.numeric)

    def _has_numbers(self, row: Row) -> bool:
        return not is_comment(row) and any(is_number(row.at(p)) for p in self.numeric)

    def _is_wide(self, row: Row) -> bool:
        if is_comment(row) and len(row.cells) != self.width:  # NumPy writes its header after a #.
            return False
        is_over_index = row.cells[1:] == row.filled and len(row.cells) == self.width == 2
        return (is_over_index and row is self.rows[0]) or len(row.filled) > max(
            self.filled / 2, min(self.filled - 1, 1)
        )

    def _merit_as_header(self, position: int) -> tuple[int, bool]:
        row = self.rows[position]
        after_gap = position > 0 and row.number > self.rows[position - 1].number + 1
        return len({cell for cell in row.cells if is_word(cell)}), after_gap

    def _stands_out(self, position: int) -> bool:
        novel, familiar = self._novel_and_familiar(position)
        return not familiar and 2 * novel > len(self.textual)

    def _is_familiar(self, position: int) -> bool:
        _, familiar = self._novel_and_familiar(position)
        return familiar > 0

    def _novel_and_familiar(self, position: int) -> tuple[int, int]:
        """Count the row's text cells that stand out from their columns, and those that recur."""
        row = self.rows[position]
        following = self.rows[position + 1 :]
        below = [other for other in following if other.cells != row.cells]
        if len(below) < 0.85 * len(following):  # Too many copies to be a repeated header.
            below = following
        novel = familiar = 0
        for p in self.textual:
            if row.at(p) != "":
                values = {other.at(p) for other in below}
                familiar += row.at(p) in values
                novel += row.at(p) not in values and 2 * len(values) <= len(below)
        return novel, familiar


def _mostly_numbers(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) > 3 * sum(map(is_word, cells))
