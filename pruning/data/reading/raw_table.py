"""The result of the first stage of reading: named columns of cells, not yet interpreted."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pruning.data.dataset import Origin
from pruning.data.reading.cells import tidy, to_cell, to_text
from pruning.data.reading.column import Cells, Column, Declared
from pruning.data.wording import listed
from pruning.errors import unknown

_ENDINGS = re.compile(r"(\.[a-z]\w{0,6})?(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file's table, as `read_table` returns it.

    Attributes
    ----------
    cells : mapping
        Each column's, by name. An empty cell is "", or NaN in an array of numbers.
    rows : Index
        Each row's number in the file.
    declared : mapping
        The type of each column for which the file states one.
    index : tuple of str
        The columns that pandas saved as the index.
    notes : tuple of str
        What was guessed, skipped or repaired so far.
    header : bool
        Whether the file gave the columns' names.
    first_row : int
        The number of the row at which the table starts, header included.
    sheets : tuple of str
        All of a workbook's sheets, of which `sheet` was read.
    separator, decimal, missing
        The first as given or found, the others as given to `read_table`.
    file, path, options
        The file's name and place, and the arguments of `read_table` that give this table again.
    """

    cells: Mapping[str, Cells]
    rows: pd.Index
    title: str = ""
    declared: Mapping[str, Declared] = field(default_factory=dict)
    index: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    header: bool = True
    first_row: int = 1
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    decimal: str | None = None
    missing: Collection[str] | None = None
    file: str | None = None
    path: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    def origin(self, function: str, **choices: Any) -> Origin:
        """The call that reads this table, and makes these choices of the second stage."""
        given = {name: v for name, v in {**choices, **self.options}.items() if v is not None}
        return Origin(function, self.file, given, (self.path,) if self.path else ())

    @property
    def name(self) -> str:
        """The file's name without its ending, or else the title of what was in memory."""
        return _ENDINGS.sub("", self.file or "").replace("/", "_") or self.title or "data"

    @property
    def names(self) -> list[str]:
        return list(self.cells)

    def take(self, positions: np.ndarray) -> "Table":
        """Keep these rows, in this order and with their numbers."""
        cells = {name: cells.take(positions) for name, cells in self.cells.items()}
        return replace(self, cells=cells, rows=self.rows[positions])

    def preview(self, rows: int = 100) -> pd.DataFrame:
        """The first rows as text, fit to display."""
        heads = {name: np.asarray(cells[:rows]) for name, cells in self.cells.items()}
        texts = {name: [to_text(to_cell(cell)) for cell in head] for name, head in heads.items()}
        return pd.DataFrame(texts, self.rows[:rows])

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        return {
            name: Column(name, self.rows, cells, self.declared.get(name), self.missing)
            for name, cells in self.cells.items()
        }

    def column(self, wanted: str | int) -> Column:
        return self.columns[self.name_of(wanted)]

    def find(self, wanted: str | int) -> str | None:
        """Find a column by name, forgiving case and spaces, or else by position from 1."""
        text = tidy(str(wanted))
        if text in self.cells:
            return text
        alike = [name for name in self.columns if name.casefold() == text.casefold()]
        if len(alike) == 1:
            return alike[0]
        if text.isdecimal() and 1 <= int(text) <= len(self.columns):
            return self.names[int(text) - 1]
        return None

    def name_of(self, wanted: str | int) -> str:
        """Find a column, or say which ones there are."""
        if name := self.find(wanted):
            return name
        # A wide table has too many names for one message.
        names = self.names if len(self.columns) <= 60 else self.names[:30] + self.names[-30:]
        raise unknown("column", wanted, names)

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that the numeric columns prove to be decimal."""
        return {mark for column in self._numeric for mark in column.numerals.decimals}

    @cached_property
    def gap_markers(self) -> set[str]:
        """The words that this file puts in place of a number."""
        return {value for column in self._numeric for value in column.values[column.marker]}

    @property
    def _numeric(self) -> list[Column]:
        return [column for column in self.columns.values() if column.is_numeric]

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self.rows)} rows, {len(self.cells)} columns>"


def column_names(written: Iterable[object]) -> tuple[list[str], list[str]]:
    """A tidy and distinct name for every column, and a note if some had to be numbered."""
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, value in enumerate(written, 1):
        name = base = tidy(to_text(to_cell(value))) or f"column {position}"
        while name in names:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    notes = [f"Columns that share a name were numbered: {listed(copies)}."] if copies else []
    return list(names), notes
