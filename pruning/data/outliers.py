"""Outliers: numbers that would blind the models once each column is scaled to run from 0 to 1."""

from typing import NamedTuple

import numpy as np

# A value is wild if it lies this many times further out than the others are spread.
_GAP = 100
_GAP_AMONG_ZEROS = 10_000  # In a column of mostly zeros, such as a word's counts, leaps are usual.
# A wild value is pulled in to this share of that spread beyond the others, so that a tree can
# still tell it from them.
_MARGIN = 0.1
# scikit-learn's scaler takes a spread under 2e-15 for none at all.
_TINY = 1e-9


class Bounds(NamedTuple):
    """The bounds that a column's values are held within, and the factor that then enlarges them."""

    low: float = -np.inf
    high: float = np.inf
    factor: float = 1.0

    def is_outlier(self, values: np.ndarray) -> np.ndarray:
        return (values < self.low) | (values > self.high)


def bounds_of(values: np.ndarray) -> Bounds:
    """Find a column's bounds. For an ordinary one they are `Bounds()`, which changes nothing."""
    # Counting each value once finds a code such as 999999999 however many rows hold it.
    distinct = np.unique(values[np.isfinite(values)])
    if len(distinct) < 2:
        return Bounds()
    is_sparse = 2 * np.count_nonzero(values) < len(values)
    low, high = _tame_range(distinct, _GAP_AMONG_ZEROS if is_sparse else _GAP)
    size, margin = max(abs(low), abs(high)), _MARGIN * (high - low)
    return Bounds(
        low - margin if distinct[0] < low else -np.inf,
        high + margin if distinct[-1] > high else np.inf,
        # A power of two changes no digit.
        2.0 ** min(-int(np.frexp(size)[1]), 1000) if size < _TINY else 1.0,
    )


def _tame_range(distinct: np.ndarray, gap: float) -> tuple[float, float]:
    """Walk outwards from the median, past half of the values, and stop at the first great gap."""
    middle = (len(distinct) - 1) // 2
    # The usual case, in which the values next to the median already spread widely enough.
    inner = np.diff(distinct[[middle - middle // 2, middle, middle + middle // 2]])
    if distinct[-1] - distinct[0] <= gap * min(inner):
        return float(distinct[0]), float(distinct[-1])
    distances = np.abs(distinct - distinct[middle])
    order = distances.argsort(kind="stable")
    lows, highs = np.minimum.accumulate(distinct[order]), np.maximum.accumulate(distinct[order])
    gap_follows = np.append(distances[order][1:] > gap * (highs - lows)[:-1], True)
    gap_follows[: max(1, middle)] = False
    last = gap_follows.argmax()
    return float(lows[last]), float(highs[last])
