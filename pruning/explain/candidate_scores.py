"""The scores by which a search chose the model of one move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pruning.experiment.result import Result
from pruning.explain.move import Move
from pruning.methods.caruana import BAGS, CARUANA
from pruning.search.measures import Measure
from pruning.search.metrics import ACCURACY
from pruning.search.voting import Vote


@dataclass(frozen=True, eq=False)
class Contest:
    """Each candidate's score, and NaN for other models. With no `measure` it is their accuracy."""

    move: Move
    winner: int
    scores: np.ndarray
    tied: np.ndarray  # The candidates with the best score, as the search compares them.
    measure: Measure | None = None

    @property
    def judges_the_outcome(self) -> bool:
        """Whether a score is that of the ensemble which the move would leave, not of the model."""
        return not (self.measure is None or self.measure.scores_model or self.move.is_start)

    @property
    def lowest_wins(self) -> bool:
        return self.measure is not None and _lowest_wins(self.measure, self.move)

    @property
    def quantity(self) -> str:
        return self.measure.label if self.measure else "accuracy"

    @property
    def is_share(self) -> bool:
        return self.measure is None or self.measure.name == "acc"

    @cached_property
    def ranked(self) -> np.ndarray:
        """The candidates in the search's order of choice, which settles ties as it does."""
        hits, is_outsider = self.move.result.library.evaluation.hits, self.move.before == 0
        losses = self.scores * (1 if self.lowest_wins else -1)
        losses[self.tied] = -np.inf
        order = np.lexsort([hits if self.move.is_removal else -hits, is_outsider, losses])
        return order[~np.isnan(self.scores[order])]

    def write(self, score: float) -> str:
        """A score as text, with enough digits to tell the winner's from the next."""
        leading = self.scores[self.ranked[len(self.tied) - 1 :][:2]]
        kind, digits = ("%", 1) if self.is_share else ("f", 2 + (abs(leading[0]) < 1))
        if not self.is_share and not np.modf(self.scores[self.ranked])[0].any():
            digits = 0
        while digits < 8 and len({f"{s:.{digits}{kind}}" for s in leading}) < len(leading):
            digits += 1
        return f"{score:z,.{digits}{kind}}".replace("-", "−")


def deciding_measure(move: Move) -> Measure | None:
    """The measure that chose the move's model, if one did."""
    method, options = move.result.method, dict(move.result.settings.options)
    # A nested search starts by a rule of its own, and bags each hold a contest of their own.
    if move.model is None or (move.is_start and method.direction) or options.get(BAGS.name, 1) > 1:
        return None
    own = move.result.selection.details  # A user's measure, with what it asked for.
    measure = own if isinstance(own, Measure) else method.measure_under(options)
    return None if move.is_by_hand else measure


def contest_of(move: Move) -> Contest | None:
    """The contest that the moved model won. None if no single model was chosen by a score."""
    predictions, winner = move.result.library.evaluation, move.model
    if winner is None:
        return None
    if measure := deciding_measure(move):
        from pruning.search.scorer import among_best  # Late, because Numba is slow to import.

        scores = _scores(move, measure)
        candidates = np.flatnonzero(~np.isnan(scores))
        utilities = scores[candidates] * (-1 if _lowest_wins(measure, move) else 1)
        contest = Contest(move, winner, scores, candidates[among_best(utilities)], measure)
        # Backfitting's swaps can end in what looks like one addition.
        return contest if contest.ranked[0] == winner else None
    if move.is_start and _starts_from_most_accurate(move.result):
        best = np.flatnonzero(predictions.hits == predictions.hits.max())
        return Contest(move, winner, predictions.accuracies, best)
    return None


def contest_by_cases(move: Move, measure: Measure) -> Contest:
    """Score a step's candidates by a price list, without compiled code."""
    prices = measure.prices_under(dict(move.result.settings.options))
    assert prices is not None
    assert move.model is not None
    points = move.earnings(prices.cases, move.cases(move.result.library.evaluation.votes)).sum(1)
    scores = points / (move.before.sum() if prices.focus else 1)
    scores[(move.before > 0) != move.is_removal] = np.nan
    return Contest(move, move.model, scores, np.flatnonzero(scores == scores[move.model]), measure)


def _starts_from_most_accurate(result: Result) -> bool:
    """By its rule, that is. Another method may happen to, for a reason of its own."""
    if result.method.name in ("BEST", "BSM", "TOPK"):
        return result.metric == ACCURACY
    return result.method.direction == "forward" or result.method.name in ("BACKFIT", "DREP")


def _lowest_wins(measure: Measure, move: Move) -> bool:
    return measure.lower_is_better != (measure.scores_model and move.is_removal)


def _scores(move: Move, measure: Measure) -> np.ndarray:
    """Each candidate's score for the move, and NaN for other models."""
    from pruning.search.moves import Ensemble
    from pruning.search.scorer import Scorer

    result, is_member = move.result, move.before > 0
    predictions, vote = result.library.evaluation, result.selection.combiner
    assert isinstance(vote, Vote)
    may_join = ~is_member | (result.method is CARUANA)
    candidates = np.flatnonzero(is_member if move.is_removal else may_join)
    options = {name: value for name, value in result.settings.options if name != "measure"}
    scorer, ensemble = Scorer.of(measure, **options), Ensemble(predictions, vote, move.before)
    scores = np.full(predictions.models, np.nan)
    scores[candidates] = scorer.scores(ensemble, candidates, -1 if move.is_removal else 1)
    return scores
