"""The interval of a score, and the band of scores that random ensembles reach."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pruning.search.metrics import ACCURACY, Metric
from pruning.search.predictions import MOST_PROBABILITIES, PredictionMatrix
from pruning.search.voting import Combiner, Vote

_ORDERS, _FEWEST_ORDERS, _SIZES = 100, 20, 24
# Past this many models × examples × classes, fewer orders are tried, so that a chart is not late.
_QUICK_CELLS = 2**21


class Band(NamedTuple):
    """The lowest and the highest score to expect, at each size from 1 up."""

    low: np.ndarray
    high: np.ndarray


def interval(
    metric: Metric, predictions: PredictionMatrix, members: np.ndarray, combiner: Combiner
) -> tuple[float, float]:
    """The 95% interval of an ensemble's score: Wilson's for accuracy, or else the bootstrap's."""
    if metric == ACCURACY and predictions.weights is None:
        return wilson_interval(metric.of(predictions, members, combiner), predictions.examples)
    low, high = np.quantile(metric.resampled(predictions, members, combiner), [0.025, 0.975])
    return float(low), float(high)


def wilson_interval(accuracy: float, examples: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    centre = accuracy + z**2 / (2 * examples)
    spread = z * (accuracy * (1 - accuracy) / examples + (z / (2 * examples)) ** 2) ** 0.5
    scale = 1 + z**2 / examples
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def chance_band(metric: Metric, predictions: PredictionMatrix, vote: Vote) -> Band | None:
    """The middle 90% of the scores of the first models of random orders. None if too large.

    It is measured at sizes spread on a log scale, and interpolated between them.
    """
    models, classes = predictions.models, np.arange(len(predictions.classes))
    cells = predictions.votes.size * len(classes)
    if cells > MOST_PROBABILITIES:
        return None
    each = predictions.probabilities if vote.soft else predictions.votes[..., np.newaxis] == classes
    outputs = np.asarray(each, dtype=np.float32).reshape(models, -1)
    sizes = np.unique(np.geomspace(1, models, _SIZES).round())
    random, scores = np.random.default_rng(0), []
    for _ in range(max(_FEWEST_ORDERS, min(_ORDERS, _ORDERS * _QUICK_CELLS // cells))):
        ensembles = vote.vote_weights(random.permutation(models) < sizes[:, np.newaxis])
        supports = (ensembles.astype(np.float32) @ outputs).reshape(len(sizes), -1, len(classes))
        answers = (metric.answers(support, vote) for support in supports.astype(float))
        scores.append(
            [metric.score(one, predictions.truth, predictions.weights) for one in answers]
        )
    edges = np.quantile(scores, [0.05, 0.95], axis=0)
    return Band(*(np.interp(np.log(np.arange(models) + 1), np.log(sizes), edge) for edge in edges))
