"""The five measures that the study compares."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.parameters import Number, Parameter
from pruning.search.measures.measure import Measure, Prices, Rule

if TYPE_CHECKING:
    from pruning.search.moves import Moves

MARGIN_TARGET = Number(
    "o",
    "Margin target o",
    "The average margin that the ensemble should reach on every example.",
    0.25,
    0.0,
    1.0,
    0.01,
)

THINNING_PAPER = (
    "Banfield, Hall, Bowyer and Kegelmeyer, "
    "Ensemble Diversity Measures and Their Application to Thinning"
)
BOOSTING_PAPER = "Margineantu and Dietterich, Pruning Adaptive Boosting"
_ORDERING_PAPER = "Martínez-Muñoz and Suárez, Aggregation Ordering in Bagging"


def accuracy(moves: Moves) -> np.ndarray:
    return moves.confusions().trace(axis1=1, axis2=2) / moves.predictions.total


def margin_distance(moves: Moves, o: float = MARGIN_TARGET.default) -> np.ndarray:
    # Times the size, margins are whole numbers, and a right vote moves one by 2.
    size, move = moves.size, moves.move
    if_wrong = 2 * moves.ensemble.right - size
    hits = moves.sum_where_right(np.ones_like(if_wrong))
    change = 4 * move * (moves.sum_where_right(if_wrong) + (move - size * o) * hits)
    squares = moves.predictions.count((if_wrong - size * o) ** 2) + change
    return np.sqrt(squares.clip(0)) / size


def _case_points(prices: Callable[..., Prices], moves: Moves, /, **options: Any) -> np.ndarray:
    right, size, won = moves.ensemble.right, moves.ensemble.size, moves.ensemble.is_right
    listed = prices(**options)
    points = np.array(listed.cases) @ [np.ones_like(right), right, size - right]
    if_right, if_wrong = np.where(won, points[1], points[0]), np.where(won, points[2], points[3])
    total = moves.predictions.count(if_wrong) + moves.sum_where_right(if_right - if_wrong)
    return total / (size if listed.focus else 1)


def by_prices(
    name: str,
    label: str,
    summary: str,
    formula: str,
    source: str,
    prices: Callable[..., Prices],
    parameters: tuple[Parameter, ...] = (),
) -> Measure:
    """The measure that pays a model for each example by which of the four cases it is."""
    about = name, label, summary, formula, source, partial(_case_points, prices)
    return Measure(*about, scores_model=True, parameters=parameters, rule=Rule.CASES, prices=prices)


STUDY_MEASURES = (
    Measure(
        "acc",
        "accuracy",
        "Makes the move that leaves the most accurate ensemble.",
        r"\frac{1}{N}\sum_i [\,S'(x_i) = y_i\,]",
        BOOSTING_PAPER,
        accuracy,
        performance=True,
        rule=Rule.ACCURACY,
    ),
    by_prices(
        "com",
        "complementariness",
        "Values a model for being right where the ensemble is wrong.",
        r"\sum_i [\,h(x_i) = y_i \text{ and } S(x_i) \ne y_i\,]",
        _ORDERING_PAPER,
        partial(Prices, 1, 0, 0, 0),
    ),
    by_prices(
        "con",
        "concurrency",
        "Rewards being right, doubly where the ensemble is wrong, and punishes shared errors.",
        r"2\,n_{\text{only } h} + n_{\text{both right}} - 2\,n_{\text{both wrong}}",
        THINNING_PAPER,
        partial(Prices, 2, 1, 0, -2),
    ),
    by_prices(
        "fsd",
        "focused diversity",
        "Weighs each example by how close its vote is, so that near ties count most.",
        r"\frac{1}{|S|}\Big(\sum_{\text{only } h} NT_i + \sum_{\text{both right}} NF_i"
        r" - \sum_{\text{only } S} NF_i - \sum_{\text{both wrong}} NT_i\Big)",
        "Partalas, Tsoumakas and Vlahavas, "
        "Focused Ensemble Selection: A Diversity-Based Method for Greedy Ensemble Selection",
        partial(Prices, 1, 1, -1, -1, focus=True),
    ),
    Measure(
        "mar",
        "margin distance",
        "Steers towards a small, equal majority of right votes on every example.",
        r"\sqrt{\sum_i \Big(\frac{NT'_i - NF'_i}{|S'|} - o\Big)^2}",
        _ORDERING_PAPER,
        margin_distance,
        lower_is_better=True,
        parameters=(MARGIN_TARGET,),
        rule=Rule.MARGIN,
    ),
)
