"""What a blend can go by: any metric, three of its own, or a user's function."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pruning.data.predictions import Predictions
from pruning.errors import InputError, describe_fault, unknown
from pruning.search.metrics import METRICS, Metric
from pruning.search.metrics.candidates import ByAbsoluteError, ByRootOfSquares

_MOST_CUTS = 1000


def f1(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    right, mentions = (
        np.average(each, weights=weights) for each in (predicted * truth, predicted + truth)
    )
    return float(2 * right / mentions) if mentions else 0.0


def rmse(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    return math.sqrt(np.average((predicted - truth) ** 2, weights=weights))


def mae(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    return float(np.average(abs(predicted - truth), weights=weights))


_error = partial(Metric, lower_is_better=True, bounds=(0, math.inf), is_regression=True)
BLEND_METRICS = {
    **METRICS,
    "f1": Metric("f1", "F1", f1, has_positive_class=True, measure="fsc"),
    "rmse": _error("rmse", "RMSE", rmse, fast_scorer=ByRootOfSquares),
    "mae": _error("mae", "MAE", mae, fast_scorer=ByAbsoluteError),
}


def find_metric(given: Any) -> Metric | Callable[..., float]:
    if isinstance(given, Metric) or callable(given):
        return given
    name = str(given).strip().lower()
    if found := BLEND_METRICS.get(name) or METRICS.lookup(name):
        return found
    raise unknown("metric", given, BLEND_METRICS)


def suits(metric: Metric, data: Predictions) -> bool:
    classes = len(data.classes)
    return metric.is_regression == (not classes) and (metric.score is not f1 or classes == 2)


def metric_for(
    data: Predictions, given: Metric | Callable[..., float] | None
) -> tuple[Metric, list[str]]:
    """Check that a metric suits the data, or choose the usual one. Also returns notes on it."""
    metric = given or BLEND_METRICS["roc_auc" if len(data.classes) else "rmse"]
    if not isinstance(metric, Metric):
        return _from_function(metric, data)
    if not suits(metric, data):
        what = f"{len(data.classes)} classes" if len(data.classes) else "regression"
        others = ", ".join(name for name, each in BLEND_METRICS.items() if suits(each, data))
        raise InputError(f"{metric.title} is not for {what}. Choose from: {others}.")
    return metric, metric.class_notes(data.classes.tolist())


def _from_function(function: Callable[..., float], data: Predictions) -> tuple[Metric, list[str]]:
    """Try a function on good and bad answers, to see what it scores and which way is better."""
    name, classes, truth = getattr(function, "__name__", "metric"), data.classes, data.codes
    takes_weights = "sample_weight" in inspect.signature(function).parameters

    def score(answers: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
        if len(classes):
            shares = answers[:, 1] if answers.shape[1:] == (2,) else answers
            answers, truth = classes[answers] if answers.ndim == 1 else shares, classes[truth]
        if weights is None or takes_weights:
            return function(
                truth, answers, **({} if weights is None else {"sample_weight": weights})
            )
        if (weights % 1).any():
            raise InputError(f"The rows have weights, so give {name} a parameter sample_weight.")
        return function(
            *(np.repeat(each, weights.astype(int), axis=0) for each in (truth, answers))
        )

    metric = Metric(name, name, score, is_regression=not len(classes))
    good, bad = truth, (truth + 1) % len(classes) if len(classes) else truth[::-1] + truth.std()
    if len(classes):
        soft = 0.6 * np.eye(len(classes)) + 0.4 / len(classes)
        with suppress(Exception):  # A metric of labels fails on probabilities, or ignores them.
            if score(soft[good], truth, None) != score(soft[bad], truth, None):
                metric, good, bad = replace(metric, needs_probabilities=True), soft[good], soft[bad]
    try:
        gain = float(score(good, truth, None)) - float(score(bad, truth, None))
    except Exception as error:
        raise InputError(f"The metric {name} failed: {describe_fault(error)}.") from error
    if not abs(gain) > 0:
        raise InputError(f"The metric {name} scores right and wrong answers alike. Check it.")
    what = "classes" if metric.is_of_labels else "probabilities" if len(classes) else "numbers"
    better = "higher" if gain > 0 else "lower"
    note = f"Took {name} to score predicted {what}, with {better} as better."
    return replace(metric, lower_is_better=gain < 0), [note]


def best_threshold(
    metric: Metric, shares: np.ndarray, truth: np.ndarray, weights: np.ndarray | None
) -> float:
    """Find the cut between two probabilities that scores best. Of equals it takes the middle."""
    values = np.unique(shares)
    cuts = (values[:-1] + values[1:]) / 2
    cuts = np.union1d(cuts[:: len(cuts) // _MOST_CUTS + 1], [0.5])
    cells = 2 * cuts.searchsorted(shares) + truth
    tallies = np.bincount(cells, weights, 2 * len(cuts) + 2).reshape(-1, 2).astype(float)
    below, above = tallies.cumsum(axis=0)[:-1], tallies[::-1].cumsum(axis=0)[-2::-1]
    predicted, actual = np.indices((2, 2)).reshape(2, -1)
    scores = metric.sign * np.array(
        [metric.score(predicted, actual, each) for each in np.hstack([below, above])]
    )
    best = np.flatnonzero(scores >= scores.max() - 1e-12)
    return float(cuts[best[len(best) // 2]])
