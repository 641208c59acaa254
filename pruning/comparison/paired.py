"""Whether a difference in test scores is more than noise."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from pruning.parameters import TEST_SHARE

LEVEL = 0.05


class Gap(NamedTuple):
    """One score less another, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


class Verdict(StrEnum):
    BETTER = "clearly better"
    PERHAPS_BETTER = "perhaps better"
    NOISE = "within noise"
    PERHAPS_WORSE = "perhaps worse"
    WORSE = "clearly worse"


def gap(
    right: Sequence[np.ndarray], other: Sequence[np.ndarray], test_share: float = TEST_SHARE.default
) -> Gap:
    """The gap between two methods, from the test rows that each got right in each run.

    `test_share` is the share of the same rows that each run tests on, or 0 if each draws its own.
    """
    changes = [ours.astype(int) - theirs for ours, theirs in zip(right, other, strict=True)]
    if len(changes) == 1:
        return _over_rows(changes[0])
    of_rows = np.mean([each.var() / len(each) for each in changes])
    return _over_runs(np.array([each.mean() for each in changes]), of_rows, test_share, most=1)


def resampled_gap(differences: np.ndarray, resampled: np.ndarray, test_share: float) -> Gap:
    """The gap by any metric, from its value in each run and on that run's bootstrap samples."""
    of_rows = resampled.var(axis=1, ddof=1).mean()
    if len(differences) == 1:
        return _around(differences[0], differences[0], np.sqrt(of_rows), np.inf, np.inf)
    return _over_runs(differences, of_rows, test_share, most=np.inf)


def verdicts(gaps: Sequence[Gap], sign: int = 1) -> list[Verdict]:
    """A gap is clear if it survives Holm's correction for looking at all of `gaps`."""

    def verdict(gap: Gap, corrected: float) -> Verdict:
        is_better = sign * gap.difference > 0
        if corrected < LEVEL:
            return Verdict.BETTER if is_better else Verdict.WORSE
        if gap.p_value < LEVEL:
            return Verdict.PERHAPS_BETTER if is_better else Verdict.PERHAPS_WORSE
        return Verdict.NOISE

    return list(map(verdict, gaps, holm(np.array([gap.p_value for gap in gaps]))))


def holm(p_values: np.ndarray) -> np.ndarray:
    """The p-values adjusted by Holm's step-down method."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def mcnemar(right: np.ndarray, other: np.ndarray) -> tuple[int, int, float]:
    """How many rows only the first gets right, how many only the other, and the exact p-value."""
    from scipy.special import bdtr  # Late, because SciPy is slow to import.

    wins, losses = int((right & ~other).sum()), int((other & ~right).sum())
    return wins, losses, min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def _over_runs(differences: np.ndarray, of_rows: float, test_share: float, most: float) -> Gap:
    """The paired t, with Nadeau and Bengio's correction if the runs share rows."""
    # A few splits can agree closely by luck. That is no certainty, so their spread counts as at
    # least what the test rows alone would cause.
    variance = max(differences.var(ddof=1), of_rows if test_share else 0)
    error = np.sqrt(variance * (1 / len(differences) + test_share / (1 - test_share)))
    mean = round(differences.mean(), 15)
    return _around(mean, mean, error, len(differences) - 1, most)


def _over_rows(changes: np.ndarray) -> Gap:
    """Agresti and Min's interval for paired proportions: half a row is added to each outcome."""
    rows, net, differing = len(changes) + 2, changes.sum(), np.count_nonzero(changes) + 1
    return _around(changes.mean(), net / rows, np.sqrt(differing - net**2 / rows) / rows, np.inf)


def _around(difference: float, centre: float, error: float, freedom: float, most: float = 1) -> Gap:
    from scipy.stats import t  # Late, because SciPy is slow to import.

    reach = t.ppf(1 - LEVEL / 2, freedom) * error
    p_value = 2 * t.sf(abs(centre) / error, freedom) if error else float(centre == 0)
    low, high = max(-most, centre - reach), min(most, centre + reach)
    return Gap(float(difference), float(low), float(high), float(p_value))
