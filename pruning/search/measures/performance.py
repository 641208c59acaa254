"""Measures of how well the ensemble that a move would leave predicts."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pruning.search.measures.costs import COSTS, Matrix
from pruning.search.measures.measure import Measure

if TYPE_CHECKING:
    from pruning.search.moves import Moves
    from pruning.search.predictions import PredictionMatrix

CARUANA_PAPER = (
    "Caruana, Niculescu-Mizil, Crew and Ksikes, Ensemble Selection from Libraries of Models"
)


def positive_class(predictions: PredictionMatrix) -> int:
    """Of two classes, the one to find: the rarer, or else the second."""
    return int(2 * predictions.count(predictions.truth > 0) <= predictions.total)


def class_notes(measure: Measure | None, predictions: PredictionMatrix) -> list[str]:
    """Say which of two classes a measure takes as the one to find, if that matters."""
    if not measure or len(predictions.classes) != 2 or measure.score not in _OF_ONE_CLASS:
        return []
    label = str(predictions.classes[positive_class(predictions)])
    return [f"The measure {measure.label} takes the rarer class, {label!r}, as the one to find."]


def roc_classes(predictions: PredictionMatrix) -> list[int]:
    """The classes whose ROC areas are averaged: those that have both positives and negatives."""
    present = np.flatnonzero(np.bincount(predictions.truth, predictions.weights)).tolist()
    return present if len(present) > 1 else []


def root_mean_squared_error(moves: Moves) -> np.ndarray:
    return np.sqrt(moves.mean_squared_error())


def cross_entropy(moves: Moves) -> np.ndarray:
    return -moves.mean_log_likelihood()


def roc_area(moves: Moves) -> np.ndarray:
    labels = roc_classes(moves.predictions)
    if len(moves.predictions.classes) == 2:
        labels = labels[1:]  # The two areas are the same.
    areas = [moves.ranking_quality(label).roc_area for label in labels]
    return np.mean(areas, axis=0) if areas else np.full(len(moves.candidates), 0.5)


def average_precision(moves: Moves) -> np.ndarray:
    return moves.ranking_quality(positive_class(moves.predictions)).average_precision


def break_even_point(moves: Moves) -> np.ndarray:
    return moves.ranking_quality(positive_class(moves.predictions)).break_even


def lift(moves: Moves) -> np.ndarray:
    return moves.ranking_quality(positive_class(moves.predictions)).lift


def f_score(moves: Moves) -> np.ndarray:
    counts = moves.confusions()
    mentions = counts.sum(axis=1) + counts.sum(axis=2)
    scores = 2 * counts.diagonal(axis1=1, axis2=2) / np.where(mentions > 0, mentions, 1)
    if len(moves.predictions.classes) == 2:
        return scores[:, positive_class(moves.predictions)]
    return scores.sum(axis=1) / np.count_nonzero(mentions, axis=1)


def balanced_error(moves: Moves) -> np.ndarray:
    counts = moves.confusions()
    sizes = counts[0].sum(axis=1)
    recalls = counts.diagonal(axis1=1, axis2=2) / np.where(sizes > 0, sizes, 1)
    return 1 - recalls.sum(axis=1) / np.count_nonzero(sizes)


def benefit(moves: Moves, costs: Matrix | None = None) -> np.ndarray:
    matrix = COSTS.for_classes(costs, len(moves.predictions.classes))
    avoided = matrix.max(axis=1, keepdims=True) - matrix
    return (moves.confusions() * avoided).sum(axis=(1, 2)) / moves.predictions.total


_OF_ONE_CLASS = (average_precision, break_even_point, lift, f_score)
_of_labels = partial(Measure, performance=True)
_of_probabilities = partial(_of_labels, source=CARUANA_PAPER, needs_probabilities=True)

PERFORMANCE_MEASURES = (
    _of_probabilities(
        "rms",
        "RMS error",
        "Brings the mean probabilities closest to 1 for the true class and 0 for the others.",
        r"\sqrt{\frac{1}{NK}\sum_{i,c} \big(p'_{ic} - [\,c = y_i\,]\big)^2}",
        score=root_mean_squared_error,
        lower_is_better=True,
    ),
    _of_probabilities(
        "mxe",
        "cross-entropy",
        "Makes the true classes most probable, and punishes confident mistakes hard.",
        r"-\frac{1}{N}\sum_i \ln p'_{i y_i}",
        score=cross_entropy,
        lower_is_better=True,
    ),
    _of_probabilities(
        "roc",
        "ROC area",
        "Raises the chance that an example of a class outranks one that is not of it.",
        r"\operatorname{mean}_c \Pr\big(p'_{ic} > p'_{jc} \mid y_i = c \ne y_j\big)",
        score=roc_area,
    ),
    _of_probabilities(
        "apr",
        "average precision",
        "Raises the precision for the rarer class, averaged over every level of recall.",
        r"\sum_t (R_t - R_{t-1})\,P_t",
        score=average_precision,
        needs_two_classes=True,
    ),
    _of_labels(
        "fsc",
        "F-score",
        "Balances precision and recall: of the rarer of two classes, or averaged over more.",
        r"\frac{2\,TP}{2\,TP + FP + FN}",
        CARUANA_PAPER,
        f_score,
    ),
    _of_probabilities(
        "bep",
        "break-even point",
        "Raises the precision for the rarer class at the cut where it equals the recall.",
        r"\frac{\text{positives among the top } n_+}{n_+}",
        score=break_even_point,
        needs_two_classes=True,
    ),
    _of_probabilities(
        "lft",
        "lift",
        "Packs the rarer class into the top quarter of the ranking.",
        r"\frac{\text{positives among the top } N/4}{n_+ / 4}",
        score=lift,
        needs_two_classes=True,
    ),
    _of_labels(
        "ber",
        "balanced error",
        "Lowers the mean of the classes' error rates, so that a rare class counts as much as any.",
        r"\operatorname{mean}_c \Pr\big(S'(x) \ne c \mid y = c\big)",
        "Partalas, Tsoumakas and Vlahavas, A Study on Greedy Algorithms for Ensemble Pruning",
        balanced_error,
        lower_is_better=True,
    ),
    _of_labels(
        "ben",
        "benefit",
        "Avoids the most cost, under a table of what each kind of mistake costs.",
        r"\frac{1}{N}\sum_i \big(\max_c \text{cost}_{y_i c} - \text{cost}_{y_i S'(x_i)}\big)",
        "Fan, Chu, Wang and Yu, Pruning and Dynamic Scheduling of Cost-Sensitive Ensembles",
        benefit,
        parameters=(COSTS,),
    ),
)
