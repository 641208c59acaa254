"""The six classical measures of diversity, and the measure of AID thinning.

Each of the six follows from the mean and the mean square of the number of right members.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pruning.search.measures.measure import Measure

if TYPE_CHECKING:
    from pruning.search.moves import Moves

_NEAR_UNANIMOUS = 0.9


def kohavi_wolpert_variance(moves: Moves) -> np.ndarray:
    mean, mean_square = moves.right_moments()
    return (moves.size * mean - mean_square) / moves.size**2


def disagreement(moves: Moves) -> np.ndarray:
    return 2 * kohavi_wolpert_variance(moves) * moves.size / max(moves.size - 1, 1)


def double_fault(moves: Moves) -> np.ndarray:
    # A pair's errors are those it shares and half of those it does not. One model shares all.
    return _error_rate(moves) - disagreement(moves) / 2


def generalized_diversity(moves: Moves) -> np.ndarray:
    return _ratio(disagreement(moves) / 2, _error_rate(moves))


def interrater_agreement(moves: Moves) -> np.ndarray:
    error = _error_rate(moves)
    return 1 - _ratio(disagreement(moves) / 2, error * (1 - error))


def difficulty(moves: Moves) -> np.ndarray:
    mean, mean_square = moves.right_moments()
    return (mean_square - mean**2) / moves.size**2


def accuracy_where_unsure(moves: Moves) -> np.ndarray:
    share, predictions = moves.ensemble.right / moves.ensemble.size, moves.predictions
    mean_accuracy, chance = (
        predictions.count(share) / predictions.total,
        1 / len(predictions.classes),
    )
    slack = 1e-9  # A share that lies on a bound is inside it, whichever way it was rounded.
    contested = predictions.count(np.maximum(share, 1 - share) <= _NEAR_UNANIMOUS + slack)
    contested /= predictions.total
    low = contested * mean_accuracy + (1 - contested) * chance
    high = contested * _NEAR_UNANIMOUS + (1 - contested) * mean_accuracy
    unsure = (low - slack <= share) & (share <= high + slack)
    return moves.sum_where_right(unsure.astype(np.int64)) / (predictions.count(unsure) or 1)


def _error_rate(moves: Moves) -> np.ndarray:
    return 1 - moves.right_moments()[0] / moves.size


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """0 where `whole` is: members that never err, or always do, have no diversity."""
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


_classical = partial(Measure, source="Tang, Suganthan and Yao, An Analysis of Diversity Measures")

DIVERSITY_MEASURES = (
    _classical(
        "dis",
        "disagreement",
        "Raises how often one of two members is right and the other wrong.",
        r"\frac{2\sum_i NT'_i\,NF'_i}{N\,|S'|\,(|S'| - 1)}",
        score=disagreement,
    ),
    _classical(
        "dft",
        "double fault",
        "Lowers how often two members are wrong together.",
        r"\frac{\sum_i NF'_i\,(NF'_i - 1)}{N\,|S'|\,(|S'| - 1)}",
        score=double_fault,
        lower_is_better=True,
    ),
    _classical(
        "kwv",
        "Kohavi-Wolpert variance",
        "Raises the variance of being right among members; it makes disagreement's moves.",
        r"\frac{\sum_i NT'_i\,NF'_i}{N\,|S'|^2}",
        score=kohavi_wolpert_variance,
    ),
    _classical(
        "ira",
        "inter-rater agreement",
        "Lowers the members' agreement beyond what their mean accuracy would give by chance.",
        r"1 - \frac{\sum_i NT'_i\,NF'_i}{N\,|S'|\,(|S'| - 1)\,\bar p\,(1 - \bar p)}",
        score=interrater_agreement,
        lower_is_better=True,
    ),
    _classical(
        "gdv",
        "generalized diversity",
        "Raises the chance that where one member is wrong, another is right.",
        r"1 - \frac{\Pr(\text{two members are wrong})}{\Pr(\text{one member is wrong})}",
        score=generalized_diversity,
    ),
    _classical(
        "dif",
        "difficulty",
        "Evens out the share of right members, so that no example is hard for all of them.",
        r"\operatorname{Var}_i \big(NT'_i / |S'|\big)",
        score=difficulty,
        lower_is_better=True,
    ),
)
