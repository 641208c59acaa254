"""Exhaustive search: every subset votes, which gives the optimum that other searches chase."""

from dataclasses import dataclass

import numpy as np

from pruning.jit import kernel
from pruning.progress import Progress
from pruning.search.exhaustive_limit import check_exhaustible
from pruning.search.predictions import PredictionMatrix
from pruning.search.tally import Tally, cast, empty_tally, recount

# A kernel cannot be interrupted, so each call updates no more than about this many counts.
_COUNTS_A_CALL = 2**28


@dataclass(frozen=True, eq=False)
class ExhaustiveSearch:
    """What `exhaustive` found.

    Attributes
    ----------
    best : ndarray of shape (models, models)
        `best[k - 1]` is the mask of the most accurate subset of size k. Of equals, it is the one
        with the lowest number.
    curve : ndarray
        `curve[k - 1]` is that subset's accuracy.
    size : int
        The smallest size that reaches the highest accuracy.
    hits : ndarray of shape (2 ** models,)
        How many examples each subset gets right, by its number: the sum of 2 ** model over its
        members. The empty subset gets none.
    """

    best: np.ndarray
    curve: np.ndarray
    size: int
    hits: np.ndarray

    @property
    def selected(self) -> np.ndarray:
        """The indices of the models of the optimum."""
        return np.flatnonzero(self.best[self.size - 1])


def exhaustive(predictions: PredictionMatrix, progress: Progress | None = None) -> ExhaustiveSearch:
    """Score every subset of up to 20 models by the accuracy of its plurality vote."""
    predictions, models, progress = predictions.repeated, predictions.models, progress or Progress()
    check_exhaustible(models)
    tally, hits = empty_tally(predictions), np.zeros(2**models, dtype=np.int32)
    progress.begin(f"Trying all {len(hits) - 1:,} subsets", len(hits) - 1)
    stride = max(1, _COUNTS_A_CALL // tally.standing.size)
    for start in range(1, len(hits), stride):
        stop = min(start + stride, len(hits))
        _walk(predictions.votes, tally, start, stop, hits)
        progress.advance(stop - start)

    sizes = np.zeros(1, dtype=np.uint8)
    for _ in range(models):
        sizes = np.concatenate([sizes, sizes + 1])
    by_size = (np.flatnonzero(sizes == size) for size in range(1, models + 1))
    numbers = np.array([subsets[hits[subsets].argmax()] for subsets in by_size])
    best = (numbers[:, np.newaxis] >> np.arange(models) & 1).astype(bool)
    curve = hits[numbers] / predictions.examples
    return ExhaustiveSearch(best, curve, int(curve.argmax()) + 1, hits)


@kernel
def _walk(votes: np.ndarray, tally: Tally, start: int, stop: int, hits: np.ndarray) -> None:
    """Visit places `start` to `stop` of the Gray code, in which neighbours differ by one model."""
    for place in range(start, stop):
        model = 0
        while not place >> model & 1:
            model += 1
        subset = place ^ place >> 1
        cast(tally, votes[model], 1 if subset >> model & 1 else -1)
        hits[subset] = recount(tally)
