"""A study: its plan, and its runs so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pruning.comparison.run import Run
from pruning.study.datasets import DatasetRecord
from pruning.study.plan import CellKey, MethodEntry, Plan


@dataclass(frozen=True)
class Failure:
    """Why a `cell` of a dataset failed or, with none, why the dataset could not be loaded."""

    dataset: str
    reason: str
    cell: CellKey | None = None

    def __str__(self) -> str:
        where = f" ({self.cell.library}, seed {self.cell.seed})" if self.cell else ""
        return f"{self.dataset}{where} failed: {self.reason}"


Record = DatasetRecord | Run | Failure


@dataclass(eq=False)
class Study:
    """A cell holds its runs by method. It may lack those that failed, or that the plan gained."""

    plan: Plan
    software: dict[str, str]
    keep: Callable[[Sequence[Record]], None] | None = None  # Stores records as they come.
    datasets: dict[str, DatasetRecord] = field(default_factory=dict)
    cells: dict[CellKey, dict[str, Run]] = field(default_factory=dict)
    skipped_lines: int = 0
    _failures: dict[CellKey | str, Failure] = field(default_factory=dict)

    @property
    def failures(self) -> list[Failure]:
        """The failures that no later run has made good."""
        return [one for one in self._failures.values() if not one.cell or self.missing(one.cell)]

    @property
    def finished(self) -> int:
        """How many cells have all their methods."""
        return sum(not self.missing(key) for key in list(self.cells))

    @property
    def runs(self) -> list[Run]:
        """The table of runs, in an order that does not depend on what finished first."""
        return [
            self.cells[key][method.label]
            for key in sorted(self.cells)
            for method in self.plan.library(key.library).methods
            if method.label in self.cells[key]
        ]

    def missing(self, key: CellKey) -> list[MethodEntry]:
        done = self.cells.get(key, {})
        return [m for m in self.plan.library(key.library).methods if m.label not in done]

    def add(self, *records: Record) -> None:
        if self.keep:
            self.keep(records)
        for record in records:
            if isinstance(record, Failure):
                self._failures[record.cell or record.dataset] = record
            elif isinstance(record, Run):
                key = CellKey.of(record)
                self.cells[key] = {record.method: record} | self.cells.get(key, {})
                self._failures.pop(record.dataset, None)
            else:
                self.datasets[record.name] = record
                self._failures.pop(record.name, None)

    def snapshot(self) -> "Study":
        """A copy that a running study does not change."""
        parts = (dict(self.datasets), dict(self.cells), self.skipped_lines, dict(self._failures))
        return Study(self.plan, self.software, None, *parts)
