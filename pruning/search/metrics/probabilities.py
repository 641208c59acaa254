"""Metrics of the classes' probabilities. Each equals scikit-learn's.

The two that rank examples take the second of two classes as the positive one, and otherwise the
mean of each class that has examples against the rest.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from pruning.search.metrics import candidates
from pruning.search.metrics.candidates import LEAST_PROBABILITY
from pruning.search.metrics.metric import Metric


def roc_auc(shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    areas = [
        negatives @ (positives.cumsum() - positives / 2) / (positives.sum() * negatives.sum())
        for positives, negatives in _by_threshold(shares, truth, weights)
        if negatives.any()
    ]
    return float(np.mean(areas or 0.5))


def average_precision(shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    precisions = []
    for positives, negatives in _by_threshold(shares, truth, weights):
        found, cuts = positives.cumsum(), positives > 0
        precision = found[cuts] / (found + negatives.cumsum())[cuts]
        precisions.append(positives[cuts] @ precision / found[-1])
    return float(np.mean(precisions or 0.0))


def log_loss(shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    of_truth = shares[np.arange(len(truth)), truth].clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return float(np.average(-np.log(of_truth), weights=weights))


def brier_score(shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    errors = ((shares - (np.arange(shares.shape[1]) == truth[:, np.newaxis])) ** 2).sum(axis=1)
    return float(np.average(errors, weights=weights)) / (2 if shares.shape[1] == 2 else 1)


def _by_threshold(
    shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each class, the weight of its examples and of the others at each share, highest first."""
    weights = np.ones(len(truth)) if weights is None else weights
    for label in range(shares.shape[1] == 2, shares.shape[1]):
        if (own := weights * (truth == label)).any():
            _, level = np.unique(-shares[:, label], return_inverse=True)
            yield np.bincount(level, own), np.bincount(level, weights - own)


_metric = partial(Metric, needs_probabilities=True)
_loss = partial(_metric, lower_is_better=True)
ROC_AUC = _metric("roc_auc", "ROC area", roc_auc, measure="roc", fast_scorer=candidates.ByRocArea)
AVERAGE_PRECISION = _metric(
    "average_precision",
    "average precision",
    average_precision,
    measure="apr",
    fast_scorer=candidates.ByAveragePrecision,
    has_positive_class=True,
)
LOG_LOSS = _loss(
    "log_loss",
    "log loss",
    log_loss,
    bounds=(0.0, math.inf),
    measure="mxe",
    fast_scorer=candidates.ByLogLoss,
)
BRIER_SCORE = _loss(
    "brier_score",
    "Brier score",
    brier_score,
    bounds=(0, 2),
    measure="rms",
    fast_scorer=candidates.BySquares,
)
