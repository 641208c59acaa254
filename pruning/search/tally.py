"""The running vote of an ensemble, in the form that lets a kernel see what one more vote would do.

A class's *standing* on an example is the number of votes that the true class needs to beat it:
its own votes, and one more if it would win a tie. The true class's *lead* is its votes less the
highest standing, so the ensemble is right exactly where the lead is at least 0.
"""

from typing import NamedTuple

import numpy as np

from pruning.jit import kernel, subroutine
from pruning.search.predictions import PredictionMatrix

_NO_RIVAL = -(2**30)


class Tally(NamedTuple):
    truth: np.ndarray
    standing: np.ndarray  # (classes, examples)
    right: np.ndarray  # How many members are right on each example.
    lead: np.ndarray


def empty_tally(predictions: PredictionMatrix) -> Tally:
    """The tally of an ensemble with no members."""
    standing = (np.arange(len(predictions.classes))[:, np.newaxis] < predictions.truth).astype(
        np.int32
    )
    standing[predictions.truth, np.arange(predictions.examples)] = _NO_RIVAL
    right, lead = np.zeros((2, predictions.examples), dtype=np.int32)
    return Tally(predictions.truth, standing, right, lead)


@subroutine
def cast(tally: Tally, votes: np.ndarray, weight: int) -> None:
    """Add one model's votes, or take them back with a weight of -1. Follow with `recount`."""
    truth, right, zero, change = tally.truth, tally.right, np.int32(0), np.int32(weight)
    # A pass for each class compiles to vector instructions; indexing by the vote would not.
    for label in range(len(tally.standing)):
        standing, code = tally.standing[label], votes.dtype.type(label)
        for example in range(len(votes)):
            standing[example] += change if votes[example] == code else zero
    for example in range(len(votes)):
        right[example] += change if votes[example] == truth[example] else zero


@kernel
def recount(tally: Tally) -> int:
    """Bring the leads up to date, and return how many examples the ensemble gets right."""
    lead, right = tally.lead, tally.right
    for example in range(len(lead)):
        lead[example] = tally.standing[0, example]
    for label in range(1, len(tally.standing)):
        standing = tally.standing[label]
        for example in range(len(lead)):
            lead[example] = max(lead[example], standing[example])
    hits = np.int32(0)
    for example in range(len(lead)):
        lead[example] = right[example] - lead[example]
        hits = np.int32(hits + (lead[example] >= 0))
    return int(hits)
