"""The loops over candidates and examples behind `Moves`.

`weights` is None where all examples count alike. Numba then compiles a version without them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pruning.jit import kernel, subroutine, summing_kernel
from pruning.search.metrics.candidates import LEAST_PROBABILITY

LIFT_SHARE = 0.25
_FACTORS_A_LOGARITHM = 16  # So many of the least probability still fit in a float.
_LANES = 256
_FRACTION, _ROOT_HALF = 2**52 - 1, 0x3FE6A09E667F3BCD


class Amounts(NamedTuple):
    """For each candidate: its index, the weight it adds, and the total weight afterwards."""

    models: np.ndarray
    amounts: np.ndarray
    totals: np.ndarray


class RankingQuality(NamedTuple):
    roc_area: np.ndarray
    average_precision: np.ndarray
    break_even: np.ndarray
    lift: np.ndarray


@subroutine
def _weight(weights: np.ndarray | None, example: int) -> float:
    return 1 if weights is None else weights[example]


@kernel
def sum_where_right(
    votes: np.ndarray, truth: np.ndarray, models: np.ndarray, values: np.ndarray
) -> np.ndarray:
    sums = np.zeros(len(models), dtype=values.dtype)
    for index in range(len(models)):
        row, total = votes[models[index]], sums[index]
        for example in range(len(truth)):
            total += values[example] * (row[example] == truth[example])
        sums[index] = total
    return sums


@kernel
def count_hard(
    support: np.ndarray,
    votes: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray | None,
    moves: Amounts,
    counts: np.ndarray,
) -> None:
    for example in range(len(truth)):
        # One vote changes one class, which then meets the best of the others.
        row = support[example]
        first = second = row.argmax()
        for label in range(len(row)):
            if label != first and (second == first or row[label] > row[second]):
                second = label
        for index in range(len(moves.models)):
            predicted = np.int64(votes[moves.models[index], example])
            runner_up, total = (
                (second if predicted == first else first),
                row[predicted] + moves.amounts[index],
            )
            wins = (total > row[runner_up]) | ((total == row[runner_up]) & (predicted < runner_up))
            counts[index, truth[example], predicted if wins else runner_up] += _weight(
                weights, example
            )


@kernel
def count_soft(
    support: np.ndarray,
    probabilities: np.ndarray,
    tie: float,
    truth: np.ndarray,
    weights: np.ndarray | None,
    moves: Amounts,
    counts: np.ndarray,
) -> None:
    for index in range(len(moves.models)):
        own, amount = probabilities[moves.models[index]], moves.amounts[index]
        handicap = tie * moves.totals[index]
        for example in range(len(truth)):
            winner, best = 0, -np.inf
            for label in range(support.shape[1]):
                total = support[example, label] + amount * own[example, label] - handicap * label
                winner, best = (label if total > best else winner), max(total, best)
            counts[index, truth[example], winner] += _weight(weights, example)


@kernel
def squared_error(
    mass: np.ndarray,
    probabilities: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray | None,
    moves: Amounts,
) -> np.ndarray:
    errors = np.zeros(len(moves.models))
    for index in range(len(moves.models)):
        own, amount, total = probabilities[moves.models[index]], moves.amounts[index], 0.0
        for example in range(len(truth)):
            for label in range(mass.shape[1]):
                target = moves.totals[index] * (label == truth[example])
                error = mass[example, label] + amount * own[example, label] - target
                total += _weight(weights, example) * error**2
        errors[index] = total / moves.totals[index] ** 2
    return errors


@kernel
def log_likelihoods(
    mass: np.ndarray, probabilities: np.ndarray, weights: np.ndarray | None, moves: Amounts
) -> np.ndarray:
    sums = np.zeros(len(moves.models))
    for index in range(len(moves.models)):
        own, scale = probabilities[moves.models[index]], 1 / moves.totals[index]
        sums[index] = log_likelihood(mass, own, moves.amounts[index], scale, weights)
    return sums


@summing_kernel
def log_likelihood(
    mass: np.ndarray, own: np.ndarray, amount: float, scale: float, weights: np.ndarray | None
) -> float:
    """Sum over the examples, for one candidate. `mass` and `own` are of the true class alone."""
    total, products = 0.0, np.empty(_LANES)
    factors = _FACTORS_A_LOGARITHM if weights is None else 1
    for start in range(0, len(mass), factors * _LANES):
        stop = min(start + factors * _LANES, len(mass))
        width = (stop - start + factors - 1) // factors
        products[:] = 1
        for at in range(start, stop, width):
            held, added = mass[at:], own[at:]
            for i in range(min(width, stop - at)):
                products[i] *= max((held[i] + amount * added[i]) * scale, LEAST_PROBABILITY)
        amounts = products if weights is None else weights[start:]
        for i in range(width):
            total += (1.0 if weights is None else amounts[i]) * _logarithm(products[i])
    return total


@subroutine
def _logarithm(x: float) -> float:
    """Compute ln x to 14 digits. Unlike the C library's, this compiles to vector instructions."""
    bits = np.float64(x).view(np.int64) - _ROOT_HALF
    near_one = np.int64((bits & _FRACTION) + _ROOT_HALF).view(np.float64)
    z = (near_one - 1) / (near_one + 1)
    s = z * z
    tail = 1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15)))
    series = 1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * tail)))
    return 2 * z * series + np.int32(bits >> 52) * np.log(2.0)


def ranking_quality(
    sides: Sequence[np.ndarray], weights: Sequence[np.ndarray] | None
) -> RankingQuality:
    """`sides` are the positives' scores and the negatives', with a row a candidate. Each side's
    `weights` are above 0."""
    if weights is None:
        return RankingQuality(*_walk_down(np.sort(sides[0]), np.sort(sides[1]), None, None).T)
    orders = [side.argsort() for side in sides]
    scores = [np.take_along_axis(side, order, 1) for side, order in zip(sides, orders, strict=True)]
    tops = [
        np.pad(own[order[:, ::-1]].cumsum(axis=1), ((0, 0), (1, 0)))
        for own, order in zip(weights, orders, strict=True)
    ]
    return RankingQuality(*_walk_down(scores[0], scores[1], tops[0], tops[1]).T)


@subroutine
def _top(tops: np.ndarray | None, index: int, count: int) -> float:
    """The weight of a candidate's `count` highest examples."""
    return count if tops is None else tops[index, count]


@kernel
def _walk_down(
    positives: np.ndarray,
    negatives: np.ndarray,
    good_tops: np.ndarray | None,
    bad_tops: np.ndarray | None,
) -> np.ndarray:
    """The fields of `RankingQuality` for each row of sorted scores. Tied examples share alike."""
    goods, bads, quality = positives.shape[1], negatives.shape[1], np.zeros((len(positives), 4))
    for index in range(len(positives)):
        good, bad = positives[index], negatives[index]
        wanted, unwanted = _top(good_tops, index, goods), _top(bad_tops, index, bads)
        top, g, b = LIFT_SHARE * (wanted + unwanted), 0, 0
        errors = precision = even = lift = 0.0
        while g < goods:
            threshold = good[goods - 1 - g]
            while b < bads and bad[bads - 1 - b] > threshold:
                b += 1
            before, false_above = _top(good_tops, index, g), _top(bad_tops, index, b)
            while g < goods and good[goods - 1 - g] == threshold:
                g += 1
            while b < bads and bad[bads - 1 - b] == threshold:
                b += 1
            found, false = _top(good_tops, index, g), _top(bad_tops, index, b)
            gained, above = found - before, before + false_above
            tied = found + false - above
            if not tied:  # Its weight is lost in rounding.
                continue
            errors += gained * (false_above + false)
            precision += gained * found / (found + false)
            even += gained * min((wanted - above) / tied, 1.0) if above < wanted else 0.0
            lift += gained * min((top - above) / tied, 1.0) if above < top else 0.0
        quality[index, 0] = 1 - errors / (2 * wanted * (unwanted or 1)) if wanted else 0.0
        quality[index, 1], quality[index, 2] = precision / (wanted or 1), even / (wanted or 1)
        quality[index, 3] = lift / (wanted or 1) / LIFT_SHARE
    return quality
