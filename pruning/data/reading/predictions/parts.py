"""One file among several: what it is for, and which of its columns only keep the books."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pruning.data.reading.cells import to_cell, to_text
from pruning.data.reading.kinds import ON_REQUEST, words_of
from pruning.data.reading.limits import MIN_ROWS
from pruning.data.reading.predictions import names
from pruning.data.reading.table import Table
from pruning.errors import InputError

_SAMPLED_ROWS = 1000


@dataclass(eq=False)
class Part:
    """`columns` are those that may still hold the truth or predictions."""

    table: Table
    columns: list[str]
    dropped: dict[str, str] = field(default_factory=dict)
    id: str | None = None
    fold: str | None = None
    weight: str | None = None

    def __len__(self) -> int:
        return len(self.table.rows)

    @property
    def label(self) -> str:
        return self.table.file or ("The table" if self.table.name == "data" else self.table.name)

    @cached_property
    def ids(self) -> pd.Index | None:
        """As they are written."""
        if self.id is None:
            return None
        cells = np.asarray(self.table.cells[self.id])
        is_plain = cells.dtype.kind in "iu" or not isinstance(self.table.cells[self.id], np.ndarray)
        return pd.Index(cells if is_plain else [to_text(to_cell(cell)) for cell in cells])

    def numbers(self, name: str) -> np.ndarray | None:
        """A first look at a column: its numbers, if it is numeric."""
        column = self.table.columns[name]
        if column.measurements is not None:
            return column.measurements
        numbers = np.where(column.blank, np.nan, column.numerals.values)
        return numbers[column.codes] if column.is_numeric else None

    def has_fractions(self, name: str, labels: Collection[float] = ()) -> bool:
        """Whether it holds a number that is neither whole nor one of `labels`."""
        numbers = self.numbers(name)
        return numbers is not None and any(
            not np.isin(some[some > np.floor(some)], list(labels)).all()
            for some in (numbers[:_SAMPLED_ROWS], numbers)
        )

    def take(self, name: str, reason: str | None = None) -> None:
        """Rule a column out as a model."""
        if name in self.columns:
            self.columns.remove(name)
        self.dropped.pop(name, None)
        if reason:
            self.dropped[name] = reason

    def find(self, wanted: str | int) -> str | None:
        try:
            return self.table.name_of(wanted)
        except InputError:
            return None


def make_parts(tables: Sequence[Table], leave_out: Collection[str] = ()) -> list[Part]:
    parts = [Part(table, table.names) for table in tables]
    for wanted in leave_out:
        found = [(part, name) for part in parts if (name := part.find(wanted))]
        for part, name in found or [(parts[0], tables[0].name_of(wanted))]:
            part.take(name, ON_REQUEST)
    shared = Counter(words_of(name) for part in parts for name in part.columns)
    for part in parts:
        runs = [
            name for name in part.columns if names.is_run(name) and not part.has_fractions(name)
        ]
        part.fold = next(filter(names.is_fold, runs), None)
        part.weight = next(filter(names.is_weight, part.columns), None)
        for name in runs:
            part.take(name, "not a model: it numbers the runs")
        if part.weight:
            part.take(part.weight, "not a model: it weighs the rows")
        ids = _id_columns(part)
        ranks = {name: (not is_unnamed(part, name), shared[words_of(name)]) for name in ids}
        part.id = max(ids, key=ranks.__getitem__, default=None)
        for name in ids:
            part.take(name, "not a model: it names the rows")
    return parts


def is_unnamed(part: Part, name: str) -> bool:
    """Whether it is the index that pandas writes unless it is told not to."""
    return part.table.header and words_of(name) in ("column 1", "unnamed 0")


def _id_columns(part: Part) -> list[str]:
    def is_named(name: str) -> bool:
        return name in part.table.index or names.is_id(name) or is_unnamed(part, name)

    def stands_first(name: str) -> bool:
        is_free = len(part.columns) > 1 and names.truth_among([name]) is None
        head = pd.Index(np.asarray(part.table.cells[name][:_SAMPLED_ROWS]))
        return is_free and len(part) >= MIN_ROWS and head.is_unique

    def is_whole(name: str) -> bool:
        # Only the first rows are looked at, since a million ids take seconds to parse.
        head = Table(
            {name: part.table.cells[name][:_SAMPLED_ROWS]}, part.table.rows[:_SAMPLED_ROWS]
        )
        return not Part(head, [name]).has_fractions(name)

    found = [name for name in part.columns if is_named(name)]
    if all(is_unnamed(part, name) for name in found):
        found += filter(stands_first, [name for name in part.columns if name not in found][:1])
    return list(filter(is_whole, found))
