"""What every method answers: the ensembles that it met, and the one that it chose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pruning.library.members import Member
from pruning.library.source import Chosen
from pruning.search.measures import Measure
from pruning.search.metrics import ACCURACY, Metric
from pruning.search.parameters import PEAKS, choose_size
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import PLURALITY, Combiner, Vote


class SizingCurve(NamedTuple):
    """The evaluation score of each step, where something other than accuracy sets the size."""

    label: str
    values: np.ndarray
    lower_is_better: bool

    @classmethod
    def of(cls, measure: Measure, values: np.ndarray) -> SizingCurve | None:
        is_own = measure.performance and measure.name != "acc"
        return cls(measure.label, values, measure.lower_is_better) if is_own else None

    @property
    def peaks(self) -> np.ndarray:
        """Which steps are best, up to rounding."""
        best = self.values.min() if self.lower_is_better else self.values.max()
        return np.isclose(self.values, best, rtol=1e-12, atol=1e-15)


@dataclass(frozen=True, eq=False)
class Selection:
    """A method's answer, made without the test rows: the ensembles it met, and the one it chose.

    `ensembles` has a row of member weights for each step, in the order of the search. A step
    lies at its entry of `positions` on the `axis`, which is "size" unless the search is not nested.
    If the chosen step is a peak, `peak` names the rule for ties, and a metric may move it.
    """

    ensembles: np.ndarray
    chosen: int
    axis: str
    positions: np.ndarray
    ranking: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    details: Any = None  # Whatever more the method can tell, such as EPRL's episodes.
    combiner: Combiner = PLURALITY
    sizing: SizingCurve | None = None
    peak: str | None = None
    seconds: float = 0.0  # Of processor time.
    greedy: Selection | None = None  # Forward selection's path, to draw beside a front.
    fingerprint: str = ""  # Of a user's code, as the search left it.

    @classmethod
    def single(
        cls, weights: np.ndarray, notes: tuple[str, ...] = (), combiner: Combiner = PLURALITY
    ) -> Selection:
        size = np.count_nonzero(weights)
        return cls(weights[np.newaxis], 0, "size", np.array([size]), notes=notes, combiner=combiner)

    @classmethod
    def nested(
        cls, ranking: np.ndarray, size: int, direction: str, models: int | None = None
    ) -> Selection:
        """The first so many of a ranking, which may leave out some of the library's `models`."""
        sizes = np.arange(1, len(ranking) + 1)[:: 1 if direction == "forward" else -1]
        places = np.full(models or len(ranking), len(ranking))
        places[ranking] = np.arange(len(ranking))
        return cls(
            places < sizes[:, np.newaxis], sizes.tolist().index(size), "size", sizes, ranking
        )

    @classmethod
    def ordered(
        cls,
        ranking: np.ndarray,
        size: str | int | float,
        predictions: PredictionMatrix,
        combiner: Combiner,
        metric: Metric,
    ) -> Selection:
        """The first of a ranking that was made beforehand, as many as the size rule keeps."""
        count = 1 if size in PEAKS else choose_size(size, np.empty(predictions.models), "forward")
        nested = cls.nested(ranking, min(count, len(ranking)), "forward", predictions.models)
        if size not in PEAKS:
            return replace(nested, combiner=combiner)
        peaked = replace(nested, combiner=combiner, peak=str(size))
        return replace(peaked.at_peak_of(metric, predictions), sizing=None)

    @classmethod
    def best_of(
        cls,
        ensembles: np.ndarray,
        predictions: PredictionMatrix,
        combiner: Combiner,
        metric: Metric,
    ) -> Selection:
        """Any ensembles, of which the smallest with the best score is chosen."""
        sizes = np.count_nonzero(ensembles, axis=1)
        by_size = cls(ensembles, 0, "size", sizes, combiner=combiner, peak="smallest-peak")
        found = replace(by_size.at_peak_of(metric, predictions), peak=None)
        found = replace(found, sizing=None) if metric == ACCURACY else found
        if (np.diff(sizes) > 0).all() or (np.diff(sizes) < 0).all():
            return found
        return replace(found, axis="step", positions=np.arange(len(sizes)) + 1)

    def against_time(self, times: np.ndarray) -> Selection:
        """Place each step at its ensemble's microseconds to predict a row."""
        positions = ((self.ensembles > 0) @ times).round(3)
        greedy = self.greedy and self.greedy.against_time(times)
        return replace(self, axis="microseconds", positions=positions, greedy=greedy)

    @property
    def weights(self) -> np.ndarray:
        """Each model's weight in the chosen ensemble, in an array of the caller's own."""
        return 1 * self.ensembles[self.chosen]

    @property
    def selected(self) -> np.ndarray:
        """The chosen models, in ranked order if there is one, likewise."""
        kept = np.flatnonzero(self.weights)
        return kept if self.ranking is None else self.ranking[: len(kept)].copy()

    def coarse_vote_notes(self, metric: Metric) -> tuple[str, ...]:
        """A warning if a metric of probabilities has only the shares of a hard vote to score."""
        is_hard = isinstance(self.combiner, Vote) and not self.combiner.soft
        note = (
            f"{metric.title} is scored on each class's share of a hard vote, which can make it far "
            "worse. To score the models' own probabilities, set voting to 'soft'."
        )
        return (note,) if metric.needs_probabilities and is_hard else ()

    def among(self, members: Sequence[Member]) -> Chosen:
        return Chosen(members, self.selected, self.weights, self.combiner)

    def at_peak_of(self, metric: Metric, evaluation: PredictionMatrix) -> Selection:
        values = metric.curve(evaluation, self.ensembles, self.combiner)
        sizing = SizingCurve(metric.label, values, metric.lower_is_better)
        steps = np.flatnonzero(sizing.peaks)
        chosen = steps[self.positions[steps].argmin() if self.peak == "smallest-peak" else 0]
        return replace(self, chosen=int(chosen), sizing=sizing)
