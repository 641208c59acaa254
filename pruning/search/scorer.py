"""A measure put to work: scoring candidates, and choosing among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pruning.parameters import checked_values
from pruning.search.measures import Measure
from pruning.search.moves import Ensemble, Moves

# Scores this close, for their size, differ only by rounding.
_TIE = 1e-12


def first_best(utilities: np.ndarray) -> int:
    return int(among_best(utilities).argmax())


def preferred(utilities: np.ndarray, counts: np.ndarray, merits: np.ndarray) -> int:
    """Choose the best. Of equals it is a member, then the one of most merit, then the first."""
    tied = np.flatnonzero(among_best(utilities))
    return int(tied[np.lexsort((-merits[tied], counts[tied] == 0))[0]])


def among_best(utilities: np.ndarray) -> np.ndarray:
    return ~exceeds(utilities.max(), utilities)


def exceeds(utility: Any, other: Any) -> np.ndarray:
    """Whether `utility` is higher by more than rounding."""
    return np.greater(utility, other + _TIE * np.clip(np.abs(other), 1e-3, 1e300))


@dataclass(frozen=True)
class Scorer:
    """A measure with its options. A *utility* is a score turned so that higher is better."""

    measure: Measure
    options: Mapping[str, Any]

    @classmethod
    def of(cls, measure: Measure, **options: Any) -> "Scorer":
        """The scorer with those of `options` that the measure has, checked."""
        return cls(measure, checked_values(measure.parameters, options))

    @property
    def sign(self) -> int:
        return -1 if self.measure.lower_is_better else 1

    def scores(self, ensemble: Ensemble, candidates: np.ndarray, move: int) -> np.ndarray:
        return self.measure.score(Moves(ensemble, candidates, move), **self.options)

    def utility(self, ensemble: Ensemble) -> float:
        """Of the ensemble as it is. Not for a measure that judges models."""
        return self.sign * float(self.scores(ensemble, np.zeros(1, np.int64), move=0)[0])

    def best_move(self, ensemble: Ensemble, candidates: np.ndarray, move: int) -> tuple[int, float]:
        """The candidate to add or remove, and that move's utility.

        Of equals, one that is a member already is added first, then the more accurate; the less
        accurate is removed first; then the earlier.
        """
        sign = self.sign * (move if self.measure.scores_model else 1)
        utilities = sign * self.scores(ensemble, candidates, move)
        hits = move * ensemble.predictions.hits[candidates]
        place = preferred(utilities, ensemble.weights[candidates], hits)
        return int(candidates[place]), float(utilities.max())
