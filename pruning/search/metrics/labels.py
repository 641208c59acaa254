"""Metrics of the predicted classes. Each equals scikit-learn's."""

import numpy as np

from pruning.search.metrics.metric import Metric


def accuracy(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    if weights is None:
        return np.count_nonzero(predicted == truth) / len(truth)
    return float(weights[predicted == truth].sum() / weights.sum())


def balanced_accuracy(
    predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None
) -> float:
    right, true, _ = _by_class(predicted, truth, weights)
    return float(np.mean(right[true > 0] / true[true > 0]))


def f1_macro(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    right, true, claimed = _by_class(predicted, truth, weights)
    mentions = true + claimed
    return float(np.mean(2 * right[mentions > 0] / mentions[mentions > 0]))


def matthews(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
    right, true, claimed = _by_class(predicted, truth, weights)
    total = true.sum()
    spread = (true @ (total - true)) * (claimed @ (claimed.sum() - claimed))
    return float((right.sum() * total - true @ claimed) / spread**0.5) if spread > 0 else 0.0


def _by_class(predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The weight of each class's right answers, of its examples, and of all its predictions."""
    weights = np.ones(len(truth)) if weights is None else weights
    classes = int(max(predicted.max(), truth.max())) + 1
    tallies = [(truth, weights * (predicted == truth)), (truth, weights), (predicted, weights)]
    return np.array([np.bincount(labels, amounts, classes) for labels, amounts in tallies])


ACCURACY = Metric("accuracy", "accuracy", accuracy, is_share=True)
BALANCED_ACCURACY = Metric(
    "balanced_accuracy", "balanced accuracy", balanced_accuracy, is_share=True, measure="ber"
)
F1_MACRO = Metric("f1_macro", "macro F1", f1_macro, measure="fsc")
MATTHEWS = Metric(
    "matthews_corrcoef", "Matthews correlation", matthews, bounds=(-1.0, 1.0), measure="fsc"
)
