"""Measuring how long a fitted model takes to predict."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.library.members import Member

MOST_ROWS = 200


def seconds_a_call(
    work: Callable[[], object], least: float = 0.002, clock: Callable[[], float] = time.thread_time
) -> float:
    """The processor time of `work`, on which other programs hardly tell.

    It is repeated for at `least` so long, since some clocks tick only 64 times a second.
    """
    started, rounds = clock(), 0
    while (spent := clock() - started) < least or not rounds:
        work()
        rounds += 1
    return spent / rounds


def microseconds_a_row(predict: Callable[[Any], object], rows: Any, **how: Any) -> float:
    """A model's measured time to predict one row of many, to three digits."""
    count = rows.shape[0] if hasattr(rows, "shape") else len(rows)
    return float(f"{1e6 * seconds_a_call(lambda: predict(rows), **how) / count:.3g}")


def times_of(members: Sequence[Member]) -> np.ndarray:
    """Each model's microseconds to predict a row."""
    times = np.array([member.microseconds or 0.0 for member in members])
    if not (len(times) and times.all()):
        raise InputError(
            "These models' prediction time is not known, as with a table of predictions. Count "
            "the models instead."
        )
    return times
