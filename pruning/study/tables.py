"""A study's runs as tables: a row a dataset, a column a method, and repeats averaged."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pruning.comparison.comparison import Contender
from pruning.comparison.ranks import Ranks, compare, rank
from pruning.comparison.run import Run
from pruning.data.wording import counted
from pruning.library.members import FAMILIES
from pruning.library.registry import LIBRARY
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.greedy import Variant
from pruning.methods.registry import METHODS
from pruning.parameters import (
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    OF_A_SPLIT,
    SELECTION_SHARE,
    SUBSET,
    as_text,
)
from pruning.search.metrics import ACCURACY, Metric
from pruning.search.parameters import DIRECTION
from pruning.study.plan import LibraryEntry
from pruning.study.study import Study

FACTORS = {"direction": "Direction", "set": "Evaluation set", "measure": "Measure"}
_RUN_COLUMNS = ("test_accuracy", "evaluation_accuracy", "size", "best_test_accuracy", "seconds")


@dataclass(frozen=True, eq=False)
class Tables:
    """The cells of one library that have all the `methods`, averaged over the repeats."""

    study: Study
    library: str
    methods: tuple[str, ...]

    @classmethod
    def of(cls, study: Study, library: str) -> "Tables":
        """With every method, but for one that has no result at all while others have."""
        labels = [method.label for method in study.plan.library(library).methods]
        done = {m for key, cell in study.cells.items() if key.library == library for m in cell}
        return cls(study, library, tuple(label for label in labels if label in done or not done))

    @property
    def metric(self) -> Metric:
        return self.study.plan.scored_by

    @property
    def entry(self) -> LibraryEntry:
        """What the plan says of the library."""
        return self.study.plan.library(self.library)

    def only(self, methods: Sequence[str]) -> "Tables":
        return replace(self, methods=tuple(methods))

    @cached_property
    def cells(self) -> dict[str, list[dict[str, Run]]]:
        """Each dataset's cells, in the plan's order."""
        cells: dict[str, list[Any]] = {entry.name: [] for entry in self.study.plan.datasets}
        for key, cell in sorted(self.study.cells.items()):
            if key.library == self.library and {*self.methods} <= cell.keys():
                cells[key.dataset].append(cell)
        return {name: found for name, found in cells.items() if found}

    def contender(self, dataset: str, method: str) -> Contender[Run]:
        return Contender(method, tuple(cell[method] for cell in self.cells[dataset]), self.metric)

    def table(self, summary: Callable[[Contender[Run]], float]) -> pd.DataFrame:
        """One number from each method's runs on each dataset."""
        rows = [[summary(self.contender(d, m)) for m in self.methods] for d in self.cells]
        return pd.DataFrame(rows, pd.Index(self.cells, name="dataset"), list(self.methods), float)

    def mean(self, quantity: str | Callable[[Run], float]) -> pd.DataFrame:
        return self.table(lambda entry: entry.mean(quantity))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The mean test scores, by the study's metric."""
        return self.mean("test")

    @cached_property
    def deviation(self) -> pd.DataFrame:
        return self.table(Contender.deviation)

    @cached_property
    def size(self) -> pd.DataFrame:
        return self.mean("size")

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return rank(self.metric.sign * self.scores)

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """The best method first."""
        return self.ranks.mean().sort_values(kind="stable")

    @property
    def can_be_compared(self) -> bool:
        """A test of ranks takes two datasets and two methods."""
        return min(self.scores.shape) > 1

    def compared(self, alpha: float) -> Ranks:
        """The tests of the ranks, with what their table and charts say of the study."""
        ranks = compare(self.scores, alpha, lower_is_better=self.metric.lower_is_better)
        return replace(
            ranks, metric=self.metric, deviations=self.deviation, caption=self.describe()
        )

    @cached_property
    def families(self) -> dict[str, pd.DataFrame]:
        """For each family, by its label, how many of its models were kept."""
        runs = (run for cells in self.cells.values() for cell in cells for run in cell.values())
        seen = {family for run in runs for family in run.families}

        def kept(family: str) -> pd.DataFrame:
            return self.mean(lambda run: run.families.get(family, 0))

        in_order = [name for name in FAMILIES if name in seen] + sorted(seen - set(FAMILIES))
        return {FAMILIES.get(family, family): kept(family) for family in in_order}

    @cached_property
    def variants(self) -> pd.DataFrame:
        """A row for each greedy method that has its default options, and a column a factor."""
        rows = {}
        for entry in self.entry.methods:
            method = None if entry.options else METHODS.get(entry.method)
            if isinstance(method, Variant) and entry.label in self.methods:
                rows[entry.label] = (
                    DIRECTION.labels[method.direction],
                    EVALUATION_SET.labels[method.evaluation_set],
                    method.measure.name.upper(),
                )
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=list(FACTORS))

    @cached_property
    def of_variants(self) -> "Tables":
        """The greedy variants alone, so that they are ranked among themselves as in the paper."""
        return self.only(list(self.variants.index))

    def by(self, table: pd.DataFrame, *factors: str) -> pd.DataFrame:
        """`table` with the variants that agree on `factors` averaged into one column."""
        keys = [self.variants[factor] for factor in factors]
        return table[self.variants.index].T.groupby(keys, sort=False).mean().T

    @cached_property
    def periods(self) -> dict[str, int]:
        """The number of periods of each method that learns for more than one."""
        counts = self.mean(lambda run: len(run.periods)).max()
        return {method: int(np.ceil(count)) for method, count in counts.items() if count > 1}

    def after(self, learner: str, period: int) -> pd.Series:
        """The score after a period, counted from 1. A run that stopped early keeps its answer."""
        alone = self.only([learner])
        return alone.mean(lambda run: (run.periods[period - 1 :] or [run])[0].test)[learner]

    def ranks_by_period(self, learner: str, baselines: Sequence[str]) -> pd.DataFrame:
        """Mean ranks, a row a period, as the learner's answer changes and its baselines' do not."""
        scores = self.only(baselines).scores
        rows = {
            period: rank(
                self.metric.sign * scores.assign(**{learner: self.after(learner, period)})
            ).mean()
            for period in range(1, self.periods[learner] + 1)
        }
        return pd.DataFrame(rows).T.rename_axis("period")

    def with_curves(self, dataset: str) -> list[str]:
        """The methods that searched. Stores before version 3 have only a first repeat's curves."""
        return [method for method in self.methods if self.contender(dataset, method).has_curve]

    def describe(self) -> str:
        """What was run, for a caption."""
        arguments = self.entry.arguments
        counts = sorted({self.contender(name, self.methods[0]).seeds for name in self.cells}) or [0]
        repeats = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        shape = f"{arguments[LIBRARY.name]} library of {arguments[MODELS.name]}"
        if drawn := arguments.get(SUBSET.name):
            shape += f", {drawn} drawn"
        rest = [
            f"{p.label.lower()} {arguments[p.name]:g}"
            for p in (*OF_A_SPLIT, *OF_A_DRAW, LABEL_NOISE)
            if arguments.get(p.name, p.default) != p.default
        ]
        sizes = [
            counted(len(self.cells), "dataset"),
            f"{repeats} repeat{'' if counts == [1] else 's'}",
        ]
        sizes += [f"{folds} folds"] if (folds := self.study.plan.folds) else []
        metric = [] if self.metric == ACCURACY else [f"by {self.metric.label}"]
        return " · ".join([self.study.plan.name, shape, *rest, *sizes, *metric, *self._subset()])

    def _subset(self) -> list[str]:
        """Ranks depend on who is ranked, so a caption names any choice among the methods."""
        labels = [method.label for method in self.entry.methods]
        if not (others := [label for label in labels if label not in self.methods]):
            return []
        share = f"{len(self.methods)} of {len(labels)} methods"
        if len(others) < len(self.methods):
            return [f"{share}, without {', '.join(others)}"]
        return [f"{share}: {', '.join(self.methods)}"]


def mean_table(metric: Metric, scores: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """A row for each column of `scores` and `sizes`: its means over the datasets."""
    columns = {
        f"{metric.title} %" if metric.is_share else metric.title: metric.gap_scale * scores.mean(),
        "Mean rank": rank(metric.sign * scores).mean(),
        "Models kept": sizes.mean(),
    }
    return pd.DataFrame(columns)


def dataset_table(study: Study) -> pd.DataFrame:
    """A row for each dataset: the copy that was used, and how many repeats have finished."""
    rows = []
    counts = Counter((key.dataset, key.library) for key in study.cells if not study.missing(key))
    for entry in study.plan.datasets:
        finished = min(counts[entry.name, library.label] for library in study.plan.libraries)
        finished //= study.plan.folds or 1
        row: dict[str, object] = {
            "Dataset": entry.name,
            "Repeats": f"{finished} of {entry.repeats}",
        }
        if record := study.datasets.get(entry.name):
            shape = {"Rows": record.rows, "Features": record.features, "Classes": record.classes}
            row |= shape | {"Source": record.source, "Checksum": record.checksum[:12]}
            row["Note"] = record.note
        rows.append(row)
    return pd.DataFrame(rows)


def run_table(study: Study) -> pd.DataFrame:
    """A row for each run, with a column for each parameter."""
    plan, rows = study.plan, []
    settings = {
        (library.label, method.label): {**library.arguments, **method.options}
        for library in plan.libraries
        for method in library.methods
    }
    for run in study.runs:
        row: dict[str, Any] = {"dataset": run.dataset, "library": run.library}
        row |= {"repeat": run.seed - plan.seed, "seed": run.seed}
        row |= ({"fold": run.fold} if plan.folds else {}) | {"method": run.method}
        row |= {name: getattr(run, name) for name in _RUN_COLUMNS}
        row |= {f"test_{plan.metric}": run.test, f"evaluation_{plan.metric}": run.evaluation}
        row |= {"training_seconds": run.training_seconds, "microseconds": run.microseconds}
        row |= {f"kept_{name}": run.families.get(name, 0) for name in [*FAMILIES, *run.families]}
        given = settings[run.library, run.method]
        if getattr(study.datasets.get(run.dataset), "source", "") == "generated":
            given = {p.name: p.default for p in OF_A_DRAW} | given
            given.pop(SELECTION_SHARE.name, None)
        for name, value in given.items():
            is_number = isinstance(value, int | float)
            row[f"{name}_setting" if name in row else name] = value if is_number else as_text(value)
        rows.append(row)
    return pd.DataFrame(rows)
