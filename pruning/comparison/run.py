"""A row of the table of runs, which Compare, Sweep and studies share, and a store saves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.library.members import Member, are_all_trees
from pruning.parameters import MODELS
from pruning.search.metrics import ACCURACY
from pruning.search.parameters import PERIODS
from pruning.search.voting import vote


class Period(NamedTuple):
    """EPRL's answer at the end of a period."""

    size: int
    test: float
    test_accuracy: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    """What one method found on one split. `evaluation` and `test` are scores by the metric.

    Its curves hold those two scores at some `positions` on the search's `axis`, ascending whichever
    way it went. Seconds are processor time, so a busy machine does not inflate them.
    """

    dataset: str
    library: str
    seed: int
    fold: int = 0
    method: str
    size: int
    evaluation: float
    test: float
    evaluation_accuracy: float
    test_accuracy: float
    families: dict[str, int]
    seconds: float  # To choose.
    training_seconds: float
    microseconds: float | None = None  # To predict a row.
    models: int
    tied_for_best: int
    best_test_accuracy: float | None = None  # In hindsight, at any size of a nested search.
    smallest_peak: int | None = None
    axis: str = "size"
    chosen_position: float
    positions: tuple[float, ...] = ()
    evaluation_curve: tuple[float, ...] = ()
    test_curve: tuple[float, ...] = ()
    periods: tuple[Period, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Stores come from anywhere, and tables and charts rely on what is checked here."""
        sizes = [self.size, self.smallest_peak or 1, *self.families.values()]
        shares = [self.test_accuracy, self.evaluation_accuracy, self.best_test_accuracy or 0]
        scores = [self.test, self.evaluation, *self.test_curve, *self.evaluation_curve]
        if not (
            self.families
            and all(0 < size <= MODELS.high for size in sizes)
            and all(0 <= share <= 1 for share in shares)
            and all(map(math.isfinite, [*scores, *(period.test for period in self.periods)]))
            and all(
                0 <= at < math.inf
                for at in (self.chosen_position, self.microseconds or 0, *self.positions)
            )
            and len(self.positions) == len(self.test_curve) == len(self.evaluation_curve)
            and len(self.periods) <= PERIODS.high
        ):
            raise ValueError("The run holds an impossible value.")

    @classmethod
    def of(cls, result: Result, points: int = 60, **more: Any) -> Self:
        """The row of a Result, with at most so many `points` of its curves."""
        settings, library, selection = result.settings, result.library, result.selection
        order, hits = np.argsort(selection.positions, kind="stable"), library.evaluation.hits
        positions = thinned(selection.positions, points)
        curves = [
            held(selection.positions[order], s[order], positions) for s in result.scores_by_step
        ]
        if result.ranking is not None:
            accuracy, sizing = result.steps["evaluation_accuracy"], selection.sizing
            peaks = sizing.peaks if sizing else accuracy == accuracy.max()
            more["smallest_peak"] = int(result.steps["size"][peaks].min())
            more["best_test_accuracy"] = float(result.steps["test_accuracy"].max())
        times = _times(result)
        families = Counter(library.members[model].family for model in result.selected)
        return cls(
            dataset=settings.dataset,
            library=settings.library,
            seed=settings.seed,
            fold=settings.fold[0] if settings.fold else 0,
            method=settings.method,
            size=len(result.selected),
            evaluation=result.score(rows="evaluation"),
            test=result.score(),
            evaluation_accuracy=result.score(ACCURACY, "evaluation"),
            test_accuracy=result.score(ACCURACY),
            families=dict(sorted(families.items())),
            seconds=round(selection.seconds, 6),
            training_seconds=round(library.seconds, 3),
            microseconds=round(float(times[result.selected].sum()), 3) if times.all() else None,
            models=len(library),
            tied_for_best=int(sum(hits == hits.max())),
            axis=selection.axis,
            chosen_position=selection.positions[selection.chosen].item(),
            positions=tuple(positions.tolist()),
            evaluation_curve=tuple(curves[0].round(6).tolist()),
            test_curve=tuple(curves[1].round(6).tolist()),
            periods=_periods(result),
            notes=result.notes,
            **more,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class PairedRun(Run):
    """A Run with what else a comparison on one dataset needs, which is never stored.

    `samples` let two runs on the same test rows be compared: for accuracy, whether it was right
    on each row, and otherwise its score on each of the same bootstrap samples.
    """

    settings: Settings
    fingerprint: str
    all_models: float  # These two are test scores.
    best_single: float
    time_curve: np.ndarray  # Microseconds to predict a row, at each position.
    test_rows: int
    samples: np.ndarray
    members: tuple[Member, ...]
    kept: np.ndarray
    metric_notes: tuple[str, ...]  # Those of the notes that say that the metric misleads.

    @classmethod
    def of(cls, result: Result, points: int = 200, **more: Any) -> Self:
        test, metric, chosen = result.library.test, result.metric, result.ensemble("Pruned")
        selection = result.selection
        order = np.argsort(selection.positions, kind="stable")
        times = (selection.ensembles[order] > 0) @ _times(result)
        return super().of(
            result,
            points,
            settings=result.settings,
            fingerprint=selection.fingerprint,
            all_models=metric.of(test, *result.ensemble("All models")),
            best_single=metric.of(test, *result.ensemble("Best single")),
            time_curve=held(
                selection.positions[order], times, thinned(selection.positions, points)
            ),
            test_rows=test.examples,
            samples=vote(test, *chosen) == test.truth
            if metric == ACCURACY
            else metric.resampled(test, *chosen),
            members=result.library.members,
            kept=result.weights > 0,
            metric_notes=result.metric_notes,
        )

    @property
    def optimism(self) -> float:
        """How much better the evaluation set made it look than the test set found it."""
        return self.settings.parts.metric.sign * (self.evaluation - self.test)

    @property
    def is_all_trees(self) -> bool:
        return are_all_trees(self.members)

    @property
    def nbytes(self) -> int:
        return self.samples.nbytes + self.kept.nbytes + 100 * len(self.positions)


def thinned(positions: np.ndarray, most: int) -> np.ndarray:
    """The distinct positions or, if they are too many, some spread evenly on a log scale."""
    distinct = np.unique(positions)
    if len(distinct) <= most:
        return distinct
    marks = np.geomspace(distinct[distinct > 0][0], distinct[-1], most)
    return np.unique(held(distinct, distinct, marks.round(9)))


def held(positions: Sequence[float] | np.ndarray, values: Any, at: np.ndarray) -> np.ndarray:
    """A curve's values at other positions. A search holds its last ensemble until its next step."""
    return np.asarray(values)[np.maximum(0, np.searchsorted(positions, at, side="right") - 1)]


def _times(result: Result) -> np.ndarray:
    return np.array([member.microseconds or 0.0 for member in result.library.members])


def _periods(result: Result) -> tuple[Period, ...]:
    learned, test = result.selection.details, result.library.test
    if not (ends := getattr(learned, "period_ends", ())):
        return ()
    found_at = [record.episode + 1 for record in learned.records]
    subsets = held(found_at, [record.included for record in learned.records], np.array(ends))
    return tuple(
        Period(int(subset.sum()), result.metric.of(test, subset), ACCURACY.of(test, subset))
        for subset in subsets
    )
