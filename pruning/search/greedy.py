"""Greedy search: add or remove one model at a time, by a measure."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pruning.progress import Progress
from pruning.search import greedy_kernels
from pruning.search.measures import MARGIN_TARGET, MEASURES, Measure
from pruning.search.measures.user import UserMeasure, as_measure
from pruning.search.moves import Ensemble
from pruning.search.parameters import DIRECTION, SIZE, VOTING, choose_size
from pruning.search.predictions import (
    PredictionMatrix,
    as_counts,
    check_weights,
    encode_predictions,
)
from pruning.search.scorer import Scorer, among_best
from pruning.search.tally import recount
from pruning.search.voting import Vote

# A kernel cannot be interrupted, so each call looks at no more than about this many votes.
_VOTES_A_CALL = 2**31


@dataclass(frozen=True, eq=False)
class GreedySearch:
    """What `greedy` found.

    Attributes
    ----------
    ranking : ndarray
        Model indices. In either direction, `ranking[:k]` is the ensemble of size k.
    curve : ndarray
        `curve[k - 1]` is that ensemble's accuracy.
    scores : ndarray
        The like curve whose peak sets the size: a performance measure's own, or else accuracy.
    size : int
        The size that the size rule chose.
    """

    ranking: np.ndarray
    curve: np.ndarray
    scores: np.ndarray
    size: int

    @property
    def selected(self) -> np.ndarray:
        """The indices of the models to keep."""
        return self.ranking[: self.size].copy()


def greedy(
    predictions: ArrayLike,
    y: ArrayLike,
    *,
    direction: str = DIRECTION.default,
    measure: str | UserMeasure = "fsd",
    size: str | int | float = SIZE.default,
    voting: str | None = None,
    o: float = MARGIN_TARGET.default,
    costs: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    **prices: float,
) -> GreedySearch:
    """Choose the models that vote best together, one at a time.

    Parameters
    ----------
    predictions : array-like
        Labels shaped (models, examples), or probabilities shaped (models, examples, classes)
        with a column for each sorted label. Of two classes, the second's probabilities shaped
        (models, examples) will do. Use examples that the models were not trained on, and that
        you will not test on.
    y : array-like of shape (examples,)
        The true labels. With probabilities, if some class has no example, give column numbers
        from 0 in their place.
    direction : {"forward", "backward"}
    measure : str or callable
        One of the study's "acc", "com", "con", "fsd" and "mar", or another from docs/methods.md.
        A callable `f(candidate, members, y)` gets one model's labels, the current members' labels
        shaped (size, examples), and the truth. It returns a number; higher is more useful.
    size : {"first-peak", "smallest-peak"}, int or float
        The first maximum that the search meets, the smallest ensemble at that maximum, a count,
        or a share of the models, rounded up. The maximum is accuracy's, unless the measure is
        another measure of performance.
    voting : {"plurality", "weighted", "soft"}, optional
        By default soft for a measure of probabilities, and plurality for any other.
    o : float
        The margin that "mar" aims at: from 0 to 1.
    costs : array-like of shape (classes, classes), optional
        For "ben": the cost of each predicted class (column) for each true class (row).
    sample_weight : array-like of shape (examples,), optional
        How much each example counts. Whole numbers equal repeated examples.
    **prices
        For "pri": `only_model`, `both_right`, `only_ensemble`, `both_wrong` and `focus`.

    Returns
    -------
    GreedySearch
        With `selected`, `size`, `ranking` and `curve`.

    References
    ----------
    Partalas, Tsoumakas and Vlahavas, "A Study on Greedy Algorithms for Ensemble Pruning", 2012.

    Examples
    --------
    >>> found = greedy([[0, 1, 0], [0, 0, 1], [1, 1, 1], [1, 0, 0]], [0, 1, 1], measure="acc")
    >>> found.selected.tolist(), float(found.curve[found.size - 1])
    ([0, 2, 1], 1.0)
    """
    row = as_measure(measure) if callable(measure) else MEASURES.find(measure)
    voting = row.usual_voting if voting is None else VOTING.check(voting)
    labels_only = row.rule is not None and voting == "plurality"
    encoded = encode_predictions(predictions, y, labels_only=labels_only)
    if (weights := check_weights(sample_weight, encoded.examples)) is not None:
        encoded = replace(encoded, weights=as_counts(weights))
    if strange := prices.keys() - {parameter.name for parameter in row.parameters}:
        raise TypeError(f"greedy() with this measure takes no argument {min(strange)!r}")
    options: dict[str, Any] = {"o": MARGIN_TARGET.check(o), "costs": costs, **prices}
    return search(encoded, direction, row, size, voting, **options)


def search(
    predictions: PredictionMatrix,
    direction: str,
    measure: Measure,
    size: str | int | float = SIZE.default,
    voting: str = VOTING.default,
    progress: Progress | None = None,
    **options: Any,
) -> GreedySearch:
    """`greedy`, on predictions that are already encoded."""
    move = _move_of(direction)
    size, progress = SIZE.check(size, predictions.models), progress or Progress()
    measure.check_applies(predictions)
    scorer, vote = Scorer.of(measure, **options), Vote.named(voting, predictions)

    # Going forward, every measure starts from the most accurate model.
    first = predictions.hits.argmax()
    inside = predictions.best_alone if move > 0 else np.ones(predictions.models, dtype=bool)
    # The compiled search counts in whole votes, and in hundredths of a margin or a price.
    target, prices = scorer.options.get(MARGIN_TARGET.name, 0), measure.prices_under(options)
    is_whole = all(round(number, 2) == number for number in (target, *(prices or ())))
    if measure.rule is not None and vote.is_plurality and is_whole and predictions.weights is None:
        goal = greedy_kernels.make_goal(measure.rule, prices, move, target)
        moved, curve = _compiled_search(predictions, inside, goal, progress)
        scores = peaks = curve
    else:
        ensemble = Ensemble(predictions, vote, inside)
        moved, curve, utilities = _general_search(ensemble, scorer, move, progress)
        scores = scorer.sign * utilities if measure.performance else curve
        peaks = among_best(utilities if measure.performance else curve)

    if move > 0:
        ranking = np.append(first, moved)
    else:
        inside[moved] = False
        ranking = np.append(inside.argmax(), moved[::-1])
    size = choose_size(size, peaks[::move], direction)
    return GreedySearch(ranking, curve[::move], scores[::move], size)


def extended(
    predictions: PredictionMatrix,
    start: list[int],
    measure: Measure,
    vote: Vote,
    progress: Progress,
) -> list[int]:
    """The ranking of a forward search that begins with the models of `start`."""
    ensemble = Ensemble(predictions, vote, np.isin(np.arange(predictions.models), start))
    moved, _, _ = _general_search(ensemble, Scorer.of(measure), 1, progress)
    return [*start, *moved.tolist()]


def candidate_scores(
    predictions: PredictionMatrix,
    inside: np.ndarray,
    direction: str,
    measure: str | Measure,
    o: float = MARGIN_TARGET.default,
    voting: str = VOTING.default,
    **options: Any,
) -> np.ndarray:
    """Each candidate's score for the move from the mask `inside`. Other models get NaN."""
    row = MEASURES.find(measure)
    ensemble = Ensemble(predictions, Vote.named(voting, predictions), inside)
    move = _move_of(direction)
    scores, candidates = np.full(predictions.models, np.nan), _candidates(ensemble, move)
    if len(candidates):
        scores[candidates] = Scorer.of(row, o=o, **options).scores(ensemble, candidates, move)
    return scores


def _move_of(direction: str) -> int:
    return 1 if DIRECTION.check(direction) == "forward" else -1


def _candidates(ensemble: Ensemble, move: int) -> np.ndarray:
    return np.flatnonzero((ensemble.weights > 0) == (move < 0))


def _compiled_search(
    predictions: PredictionMatrix, inside: np.ndarray, goal: greedy_kernels.Goal, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The models moved, and the accuracy at the start and after each move."""
    state = greedy_kernels.make_state(predictions, inside)
    moved, hits = np.empty((2, predictions.models), dtype=np.int64)
    hits[0] = recount(state.tally)
    stride = max(1, _VOTES_A_CALL // predictions.votes.size)
    for start in range(1, predictions.models, stride):
        progress.check()
        greedy_kernels.take_steps(
            state, goal, moved[start : start + stride], hits[start : start + stride]
        )
    return moved[1:], hits / predictions.examples


def _general_search(
    ensemble: Ensemble, scorer: Scorer, move: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Search by any measure and vote. Returns the models moved, accuracies and utilities."""
    models = len(_candidates(ensemble, move)) + (move > 0)
    moved, (curve, utilities) = np.empty(models, dtype=np.int64), np.zeros((2, models))
    curve[0] = ensemble.accuracy
    if scorer.measure.performance:
        utilities[0] = scorer.utility(ensemble)
    progress.begin("Searching", models * (models - 1) / 2)
    for step in range(1, models):
        moved[step], utilities[step] = scorer.best_move(ensemble, _candidates(ensemble, move), move)
        ensemble.move(moved[step], move)
        curve[step] = ensemble.accuracy
        progress.advance(models - step)
    return moved[1:], curve, utilities
