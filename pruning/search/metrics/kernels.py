"""The loops that try every model as the next member of a blend.

`own` has a row for each model, and `mass` is the sum of the members' rows. `weights` is None if
all rows count alike.
"""

import numpy as np

from pruning.jit import kernel, subroutine, summing_kernel
from pruning.search.voting import SOFT_TIE

_LANES = 256
_LEAST_SHARE = np.float32(1e-7)
_SAMPLED_ROWS = 1000
# A bin with this share of the rows may hide a real order, as among probabilities that round to 1.
_CROWDED = 0.01


@kernel
def count_winners(
    own: np.ndarray,
    mass: np.ndarray,
    ranges: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray | None,
    size: int,
) -> np.ndarray:
    """Count each model's confusions. On a row, no two models differ by more than its `ranges`."""
    classes = max(2, len(mass))
    counts, settled = np.zeros((own.shape[1], classes**2)), np.zeros(classes**2)
    for row in range(len(truth)):
        weight, cell = 1.0 if weights is None else weights[row], truth[row] * np.int64(classes)
        if len(mass) == 1 and abs(2 * mass[0, row] + 1 - size) > 1.001:  # No probability turns it.
            settled[cell + (2 * mass[0, row] + 1 > size)] += weight
            continue
        for model in range(len(counts)):
            winner, best, second = 0, -np.inf, -np.inf
            for label in range(classes):
                column = min(label, len(mass) - 1)
                total = mass[column, row] + own[column, model, row]
                total = size - total if label == 0 and len(mass) == 1 else total
                total -= SOFT_TIE * size * label
                winner = label if total > best else winner
                best, second = max(total, best), max(min(total, best), second)
            if model == 0 and best - second > 2 * ranges[row] + 1e-9:  # As on most rows.
                settled[cell + winner] += weight
                break
            counts[model, cell + winner] += weight
    return counts + settled


@summing_kernel
def absolute_error(
    mass: np.ndarray, own: np.ndarray, scale: float, truth: np.ndarray, weights: np.ndarray | None
) -> float:
    total = 0.0
    for row in range(len(truth)):
        error = abs((mass[row] + own[row]) * scale - truth[row])
        total += error if weights is None else weights[row] * error
    return total


@kernel
def estimate_ranking(
    own: np.ndarray,
    mass: np.ndarray,
    start: int,
    stop: int,
    weights: np.ndarray | None,
    size: int,
    counts: np.ndarray,
    by_area: bool,
) -> np.ndarray:
    """Estimate each model's ROC area or average precision, for the class from `start` to `stop`.

    Beside it are how far the order within the bins could move it, its variance if that order is
    random, and how far the crowded bins alone could move it.
    """
    # The bins cover the present blend, which one more member moves only a little.
    sample, before = mass[:: len(mass) // _SAMPLED_ROWS + 1], np.float32(size - 1)
    top = sample.max() if by_area else mass.max()  # Precision turns on the very highest rows.
    lowest, highest = _odds_bits(sample.min(), before), _odds_bits(top, before)
    slope = np.float32(counts.shape[1] / (highest - lowest + 1))
    scale, found = (np.float32(size), lowest, slope), np.zeros((len(own), 4))
    for model in range(len(own)):
        counts[:] = 0
        for side, first, last in ((1, 0, start), (0, start, stop), (1, stop, len(mass))):
            _fill_histogram(counts[side], own[model], mass, first, last, weights, scale)
        _walk_bins(counts[0], counts[1], by_area, found[model])
    return found


@subroutine
def _odds_bits(share: np.float32, whole: np.float32) -> np.int32:
    """Spread out probabilities near 0 and 1: a float's bits rise almost as its logarithm does."""
    odds = max(share, whole * _LEAST_SHARE) / max(whole - share, whole * _LEAST_SHARE)
    return np.float32(odds).view(np.int32)


@subroutine
def _fill_histogram(
    counts: np.ndarray,
    added: np.ndarray,
    mass: np.ndarray,
    start: int,
    stop: int,
    weights: np.ndarray | None,
    scale: tuple[np.float32, np.int32, np.float32],
) -> None:
    """Count one model's rows into bins. `scale` is the blend's size, and the `_odds_bits` of the
    first bin with the bins to a bit."""
    (whole, lowest, slope), last = scale, np.float32(len(counts) - 1)
    bins = np.empty(_LANES, np.uint32)
    for at in range(start, stop, _LANES):
        size, held, own = min(_LANES, stop - at), mass[at:], added[at:]
        for i in range(size):
            place = np.float32(np.int32(_odds_bits(held[i] + own[i], whole) - lowest)) * slope
            bins[i] = np.int32(min(max(place, np.float32(0)), last))
        for i in range(size):
            counts[bins[i]] += 1 if weights is None else weights[at + i]


@subroutine
def _walk_bins(
    positives: np.ndarray, negatives: np.ndarray, by_area: bool, sums: np.ndarray
) -> None:
    """Fill one model's row of `estimate_ranking`, from the highest bin down."""
    wanted, unwanted = float(positives.sum()), float(negatives.sum())
    found = seen = score = reach = variance = crowded = 0.0
    for place in range(len(positives) - 1, -1, -1):
        good, bad = float(positives[place]), float(negatives[place])
        spread = good * bad * (good + bad + 1) / 12
        if by_area:
            score, doubt = score + bad * (found + good / 2), good * bad / 2
            variance += spread
        elif good:
            middle = seen + (good + bad + 1) / 2
            usual, if_tied = (found + (good + 1) / 2) / middle, (found + good) / (seen + good + bad)
            doubt = good * ((found + good) / (seen + good) - (found / (seen + bad) if found else 0))
            score += good * usual
            variance += spread * (usual / middle) ** 2 + (good * (usual - if_tied)) ** 2
        else:
            doubt = 0.0
        reach += doubt
        crowded += doubt if good + bad > _CROWDED * (wanted + unwanted) else 0.0
        found, seen = found + good, seen + good + bad
    unit = wanted * unwanted if by_area else wanted
    sums[0], sums[1] = score / unit, reach / unit
    sums[2], sums[3] = variance / unit**2, crowded / unit
