"""One file among several, and the role that it and each of its columns have been given."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pruning.data.predictions import COLUMN_ROLES, FILE_ROLES, LEFT_OUT, Layout
from pruning.data.reading.cells import to_cell, to_text
from pruning.data.reading.kinds import ON_REQUEST, words_of
from pruning.data.reading.limits import MIN_ROWS
from pruning.data.reading.predictions import names
from pruning.data.reading.table import Table
from pruning.errors import InputError, Question, unknown

WHOLE_FILE = ""
_SAMPLED_ROWS = 1000
_OF_A_MODEL = re.compile(r"(?:test of (?P<model>.+?))?(?:(?:, )?probability of (?P<label>.+))?")
_BOOKS = {"fold": "numbers the runs", "weight": "weighs the rows", "id": "names the rows"}


@dataclass(eq=False)
class Part:
    """A table with the roles that the user `asked` for, and those `taken`, each with its reason."""

    table: Table
    asked: dict[str, str] = field(default_factory=dict)
    taken: dict[str, tuple[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table.rows)

    @property
    def label(self) -> str:
        return self.table.file or ("The table" if self.table.name == "data" else self.table.name)

    @property
    def free(self) -> list[str]:
        """The columns that may still hold the truth or predictions."""
        return [name for name in self.table.names if name not in self.taken]

    def take(self, name: str, role: str, why: str = "") -> None:
        self.taken[name] = role, why

    def column_for(self, role: str) -> str | None:
        return next((name for name, (own, _) in self.taken.items() if name and own == role), None)

    def wish(self, name: str, detail: str = "") -> str | None:
        """Look up the "model" or "label" that a column was asked to be of, or any such role."""
        roles = (self.asked.get(name, ""), self.asked.get(WHOLE_FILE, ""))
        found = (_OF_A_MODEL.fullmatch("" if role == "model" else role or "?") for role in roles)
        wishes = (match[detail] if detail else "model" for match in found if match)
        return next(filter(None, wishes), None)

    def question(self, message: str, name: str, *roles: str) -> Question:
        """Ask which of these roles a column, or the whole file, has."""
        key = ":".join(filter(None, [self.table.file, name]))
        return Question(message, [(key, role) for role in roles if key])

    @property
    def id(self) -> str | None:
        return self.column_for("id")

    @property
    def has_only_an_index(self) -> bool:
        """Whether its ids are what pandas writes unless told not to, which may mean nothing."""
        return self.id is not None and self._is_index(self.id)

    def _is_index(self, name: str) -> bool:
        is_saved = self.table.header or name in self.table.index
        return is_saved and words_of(name) in ("column 1", "unnamed 0")

    @cached_property
    def ids(self) -> pd.Index:
        """As they are written, or else the rows' positions."""
        if self.id is None:
            return pd.RangeIndex(len(self))
        cells = self.table.cells[self.id]
        is_plain = not isinstance(cells, np.ndarray) or cells.dtype.kind in "iu"
        return pd.Index(np.asarray(cells) if is_plain else [to_text(to_cell(c)) for c in cells])

    def numbers(self, name: str) -> np.ndarray | None:
        """Take a first look at a column: its numbers, with 5% as 0.05, if it is numeric."""
        cells, column = self.table.cells[name], self.table.columns[name]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
            return cells
        if column.measurements is not None or not column.is_numeric:
            return column.measurements
        scale = 100 if "%" in column.numerals.units.values() else 1
        return np.where(column.blank, np.nan, column.numerals.values / scale)[column.codes]

    def has_fractions(self, name: str, labels: Collection[float] = ()) -> bool:
        """Whether it holds a number that is neither whole nor one of `labels`."""
        numbers = self.numbers(name)
        return numbers is not None and any(
            not np.isin(some[some > np.floor(some)], list(labels)).all()
            for some in (numbers[:_SAMPLED_ROWS], numbers)
        )

    def find(self, wanted: str | int) -> str | None:
        try:
            return self.table.name_of(wanted)
        except InputError:
            return None

    def take_bookkeeping(self, shared: Counter[str]) -> None:
        """Find the folds, weights and ids. Of several ids, the one that most files share serves."""
        found: dict[str, list[str]] = {role: [] for role in _BOOKS}
        is_bare = self.table.file and not self.table.header and len(self.table.cells) == 1
        for name in self.free:
            words = words_of(names.key_of(self.table.name) if is_bare else name)
            roles = [
                role for role, pattern in names.BOOKKEEPING.items() if pattern.fullmatch(words)
            ]
            roles += ["id"] if name in self.table.index or self._is_index(name) else []
            if roles and not self.wish(name) and (roles[0] == "weight" or self._is_whole(name)):
                found[roles[0]].append(name)
            elif words in ("repeat", "seed") and not (self.wish(name) or self.has_fractions(name)):
                self.take(name, LEFT_OUT, f"not a model: it {_BOOKS['fold']}")
        first, *others = [name for name in self.free if name not in found["id"]] or [""]
        is_open = others and all(map(self._is_index, found["id"])) and len(self) >= MIN_ROWS
        if is_open and not (self.id or self.wish(first) or names.truth_among([first])):
            head = pd.Index(np.asarray(self.table.cells[first][:_SAMPLED_ROWS]))
            found["id"] += [first] if head.is_unique and self._is_whole(first) else []
        found["id"].sort(key=lambda name: (self._is_index(name), -shared[words_of(name)]))
        for role, columns in found.items():
            for name in columns:
                why = f"not a model: it {_BOOKS[role]}"
                is_plain = self._is_index(name) and name in self.table.index
                self.take(
                    name, LEFT_OUT if self.column_for(role) else role, "" if is_plain else why
                )

    def _is_whole(self, name: str) -> bool:
        """Judge by the first rows alone, since a million ids take seconds to parse."""
        head = {name: self.table.cells[name][:_SAMPLED_ROWS]}
        return not Part(Table(head, self.table.rows[:_SAMPLED_ROWS])).has_fractions(name)


@dataclass(eq=False)
class Model:
    """Where one model's predictions are, for the labelled rows or for the test rows."""

    part: Part
    layout: Layout


def make_parts(tables: Sequence[Table], roles: Mapping[str, str]) -> list[Part]:
    """`roles` are keyed by a file's name, a column's, or both as FILE:COLUMN."""
    parts = [Part(table) for table in tables]
    for key, role in roles.items():
        role = LEFT_OUT if role == "left-out" else role
        if role not in (*COLUMN_ROLES, *FILE_ROLES) and not _OF_A_MODEL.fullmatch(role or "?"):
            choices = [*COLUMN_ROLES, *FILE_ROLES[:3], "probability of CLASS", "test of MODEL"]
            raise unknown("role", role, choices)
        found = [(part, WHOLE_FILE) for part in parts if part.table.file == key] or [
            (part, name)
            for part in parts
            if (name := part.find(str(key).removeprefix(f"{part.table.file}:")))
        ]
        for part, name in found or [(parts[0], tables[0].name_of(key))]:
            name = name or (part.table.names[-1] if role in _BOOKS else WHOLE_FILE)
            if name and role in FILE_ROLES and role not in COLUMN_ROLES:
                raise InputError(f"Only a whole file can be {role!r}, and {key!r} is a column.")
            part.asked[name] = role
            if role in (*_BOOKS, "split", LEFT_OUT):
                part.take(name, role, ON_REQUEST if role == LEFT_OUT else "")
    shared = Counter(words_of(name) for part in parts for name in part.free)
    for part in parts:
        part.take_bookkeeping(shared)
    return parts
