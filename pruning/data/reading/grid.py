"""All the cells of a text file or a sheet, before the table has been found among them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pruning.data.reading.cells import unquoted
from pruning.data.reading.column import Cells
from pruning.progress import Progress


class Row(NamedTuple):
    number: int  # As an editor or a spreadsheet shows it.
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def at(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns of text in Arrow. Only the few rows that need a close look become Python's."""

    numbers: np.ndarray  # Of the rows.
    widths: np.ndarray  # How many cells each row has. The columns hold "" beyond them.
    columns: list[pa.ChunkedArray]
    stored: np.ndarray | None = None  # The numbers that a sheet holds as such, and NaN elsewhere.

    @cached_property
    def filled(self) -> np.ndarray:
        """Whether each cell holds anything, shaped (rows, columns)."""
        return np.array([pc.binary_length(column).to_numpy() > 0 for column in self.columns]).T

    def rows(self, positions: np.ndarray) -> list[Row]:
        heads = (column[: positions.max(initial=0) + 1] for column in self.columns)
        cells = np.column_stack([head.take(positions).to_numpy() for head in heads])
        found = zip(self.numbers[positions].tolist(), self.widths[positions], cells, strict=True)
        return [Row(number, row[:width].tolist()) for number, width, row in found]

    def starts_like(self, row: Row) -> np.ndarray:
        """Mark the rows that have this row's first value in the same column, in any case."""
        column = self.columns[row.cells.index(row.filled[0])]
        return pc.equal(pc.utf8_lower(column), pc.utf8_lower(row.filled[0])).to_numpy()

    def cells(self, column: int, positions: np.ndarray) -> Cells:
        first, count, texts = positions[0], len(positions), self.columns[column]
        is_whole = positions[-1] - first + 1 == count  # Then nothing need be copied.
        texts = texts.slice(first, count) if is_whole else texts.take(positions)
        if self.stored is None:
            return texts
        numbers = self.stored[positions, column]
        return np.where(np.isnan(numbers), texts.to_numpy(), numbers.astype(object))


def trim(columns: list[pa.ChunkedArray], progress: Progress) -> None:
    """Strip the spaces and the single quotes around every cell, in place."""
    progress.begin("Reading the cells", len(columns))
    for position, column in enumerate(columns):
        columns[position] = pa.chunked_array(map(_trimmed, column.chunks), pa.string())
        progress.advance()


def _trimmed(texts: pa.Array) -> pa.Array:
    # Digits and ASCII letters, which are most of a large file, all come after the quote.
    if np.frombuffer(texts.buffers()[2] or b"", np.int8).min(initial=127) > ord("'"):
        return texts
    texts = pc.utf8_trim_whitespace(texts)
    is_quoted = pc.any(pc.ends_with(texts, "'")).as_py()
    return pa.array(map(unquoted, np.asarray(texts)), pa.string()) if is_quoted else texts
