"""One file among several, with the role of each of its columns, and a model's place in it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pruning.data.predictions import COLUMN_ROLES, FILE_ROLES, LEFT_OUT
from pruning.data.reading.cells import to_cell, to_text
from pruning.data.reading.kinds import ON_REQUEST, words_of
from pruning.data.reading.limits import MIN_ROWS
from pruning.data.reading.predictions import names
from pruning.data.reading.raw_table import Table
from pruning.errors import InputError, Question, unknown

WHOLE_FILE = ""
SAMPLED_ROWS = 1000
_OF_A_MODEL = re.compile(r"(?:test of (?P<model>.+?))?(?:(?:, )?probability of (?P<label>.+))?")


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
        return self.table.file or self.table.title or "The table"

    @property
    def role(self) -> str:
        """What the whole file is for, as far as the user or its name says."""
        if (asked := self.asked.get(WHOLE_FILE)) in FILE_ROLES:
            return str(asked)
        if any(self.wish(name, "model") for name in self.asked):
            return "test"
        return names.role_of(self.table.name) if self.table.file and not asked else "out-of-fold"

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

    def keep(self, positions: np.ndarray) -> None:
        """Go on with only these rows, in this order. Keeping them all in order copies nothing."""
        if not np.array_equal(positions, np.arange(len(self))):
            self.table = self.table.take(positions)
            vars(self).pop("ids", None)

    @property
    def id(self) -> str | None:
        return self.column_for("id")

    @property
    def has_true_ids(self) -> bool:
        """Whether it has ids other than the index that pandas writes, which may mean nothing."""
        return self.id is not None and not self._is_index(self.id)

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

    def numbers(self, name: str) -> np.ndarray:
        """Take a first look at a column: its numbers, with 5% as 0.05, and NaN for all else."""
        column = self.table.columns[name]
        if isinstance(column.written, np.ndarray) and column.written.dtype.kind in "iuf":
            return column.written
        if column.measurements is not None:
            return column.measurements
        values = column.numerals.values / (100 if "%" in column.numerals.units.values() else 1)
        return np.where(column.number & column.is_numeric, values, np.nan)[column.codes]

    def has_fractions(self, name: str, labels: Collection[float] = ()) -> bool:
        """Whether it holds a number that is neither whole nor one of `labels`."""
        numbers = self.numbers(name)
        return any(
            not np.isin(some[some > np.floor(some)], list(labels)).all()
            for some in (numbers[:SAMPLED_ROWS], numbers)
        )

    def take_bookkeeping(self, shared: Counter[str]) -> None:
        """Find the folds, weights and ids. Of several ids, the one that most files share serves."""
        table, roles = self.table, {}
        # Judged by the first rows alone, since a million ids take seconds to parse.
        head = Part(table.take(np.arange(min(len(self), SAMPLED_ROWS))))
        is_bare = table.file and not table.header and len(table.cells) == 1
        for name in [name for name in self.free if not self.wish(name)]:
            role = names.bookkeeping_role(names.key_of(table.name) if is_bare else name)
            role = role or ("id" if name in table.index or self._is_index(name) else None)
            if role == "weight" or (role and not head.has_fractions(name)):
                roles[name] = role
        first, *others = [name for name in self.free if roles.get(name) != "id"] or [""]
        has_ids = self.id or any(r == "id" and not self._is_index(n) for n, r in roles.items())
        if others and not (has_ids or self.wish(first) or names.truth_among([first])):
            is_unique = head.table.columns[first].distinct == len(head) >= MIN_ROWS
            roles |= {first: "id"} if is_unique and not head.has_fractions(first) else {}
        for name in sorted(roles, key=lambda name: (self._is_index(name), -shared[words_of(name)])):
            role, is_unseen = roles[name], self._is_index(name) and name in table.index
            why = "" if is_unseen else f"not a model: it {names.BOOKKEEPING[role][0]}"
            self.take(name, LEFT_OUT if self.column_for(role) else role, why)


@dataclass(eq=False)
class Model:
    """Where one model's predictions are, for the labelled rows or for the test rows."""

    part: Part
    stem: str  # Its column's name, or what its columns' have in common.
    columns: tuple[str, ...]  # In the order of the classes.
    gives_labels: bool = False
    is_named: bool = False  # Whether the columns' names say which class each is for.
    of_first: bool = False  # Whether a lone column is for the first of two classes.
    name: str = ""
    mean: float = 0.5  # Of its probabilities of the last class.

    @property
    def is_lone(self) -> bool:
        return len(self.columns) == 1

    def numbers(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Gather its numbers as they are written, with a column for each of its columns."""
        return np.column_stack([self.part.numbers(name)[rows] for name in self.columns])


def make_parts(tables: Sequence[Table], roles: Mapping[str, str]) -> list[Part]:
    """Give the tables the user's `roles`, which are by file, by column or by FILE:COLUMN."""
    parts = [Part(table) for table in tables]
    for key, role in roles.items():
        role = LEFT_OUT if role == "left-out" else role
        if role not in (*COLUMN_ROLES, *FILE_ROLES) and not _OF_A_MODEL.fullmatch(role or "?"):
            choices = [*COLUMN_ROLES, *FILE_ROLES[:3], "probability of CLASS", "test of MODEL"]
            raise unknown("role", role, choices)
        found = [(part, WHOLE_FILE) for part in parts if part.table.file == key] or [
            (part, name)
            for part in parts
            if (name := part.table.find(str(key).removeprefix(f"{part.table.file}:")))
        ]
        for part, name in found or [(parts[0], tables[0].name_of(key))]:
            name = name or (part.table.names[-1] if role in ("id", "fold", "weight") else name)
            if name and role in FILE_ROLES and role not in COLUMN_ROLES:
                raise InputError(f"Only a whole file can be {role!r}, and {key!r} is a column.")
            part.asked[name] = role
            if role in (*names.BOOKKEEPING, "split"):
                part.take(name, role, ON_REQUEST if role == LEFT_OUT else "")
    shared = Counter(words_of(name) for part in parts for name in part.free)
    for part in parts:
        part.take_bookkeeping(shared)
    return parts
