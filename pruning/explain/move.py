"""One step of any Result, taken apart. Plain NumPy, so that it waits for no compiler."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pruning.experiment.result import Result
from pruning.library.members import TrainedLibrary
from pruning.methods.hand_picked import HAND, PICKED
from pruning.search.measures.measure import Cases
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import Vote, vote


def model_name(library: TrainedLibrary, model: int) -> str:
    """Its short name, with its parameters unless that name is all there is to them."""
    name, description = library.names[model], library.members[model].description
    return name if name == description else f"{name} ({description})"


class VoteChange(NamedTuple):
    """What the ensemble said on each example of a set, before a move and after it."""

    truth: np.ndarray
    before: np.ndarray
    after: np.ndarray

    @property
    def fixed(self) -> np.ndarray:
        return (self.before != self.truth) & (self.after == self.truth)

    @property
    def broken(self) -> np.ndarray:
        return (self.before == self.truth) & (self.after != self.truth)


@dataclass(frozen=True, eq=False)
class Move:
    """The change from one row of member weights to the next. The first has an empty `before`."""

    result: Result
    step: int
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def at(cls, result: Result, step: int | None) -> "Move":
        """The move that made the ensemble of a step, or for None that of the chosen ensemble."""
        ensembles = result.selection.ensembles
        step = result.selection.chosen if step is None else step
        while step and (ensembles[step - 1] == ensembles[step]).all():
            step -= 1
        after = 1 * ensembles[step]
        return cls(result, step, 1 * ensembles[step - 1] if step else 0 * after, after)

    @property
    def is_start(self) -> bool:
        return self.step == 0

    @property
    def is_by_hand(self) -> bool:
        picked = dict(self.result.settings.options).get(PICKED.name) or ()
        return self.result.method is HAND and self.step < len(picked)

    @property
    def ensemble(self) -> np.ndarray:
        """The ensemble that models are set against: that before the move, if there is one."""
        return self.after if self.is_start else self.before

    @property
    def added(self) -> np.ndarray:
        return np.flatnonzero(self.after > self.before)

    @property
    def removed(self) -> np.ndarray:
        return np.flatnonzero(self.after < self.before)

    @property
    def is_removal(self) -> bool:
        return len(self.removed) > 0

    @property
    def model(self) -> int | None:
        """The model that moved, if only one did."""
        moved = np.flatnonzero(self.after != self.before)
        return int(moved[0]) if len(moved) == 1 else None

    @cached_property
    def evaluation(self) -> VoteChange:
        return self._effect(self.result.library.evaluation)

    @cached_property
    def test(self) -> VoteChange:
        return self._effect(self.result.library.test)

    def margins(self, weights: np.ndarray) -> np.ndarray:
        """On each evaluation example, the support for the truth less that for its closest rival.

        Under a vote of any kind, the unit is the weight of an average member.
        """
        predictions, combiner = self.result.library.evaluation, self.result.selection.combiner
        support = next(combiner.supports(predictions, weights[np.newaxis])).astype(float)
        if isinstance(combiner, Vote):
            support /= combiner.vote_weights(weights).sum() / weights.sum()
        truths = np.arange(predictions.examples), predictions.truth
        for_truth = support[truths]
        support[truths] = min(0.0, support.min())
        return for_truth - support.max(axis=1)

    def cases(self, votes: np.ndarray) -> np.ndarray:
        """Which of the four `Cases`, by position, each evaluation vote in `votes` falls into."""
        truth = self.result.library.evaluation.truth
        won = (self._said == truth).astype(np.uint8)
        return np.where(votes == truth, won, 3 - won)

    def case_counts(self, model: int) -> np.ndarray:
        """How many evaluation examples fall into each of the four cases for a model."""
        return np.bincount(self.cases(self.result.library.evaluation.votes[model]), minlength=4)

    def earnings(self, rule: Cases, cases: np.ndarray) -> np.ndarray:
        """The points for each of `cases`, whose last axis is the examples, before any division."""
        predictions, members = self.result.library.evaluation, np.flatnonzero(self.before)
        right = self.before[members] @ (predictions.votes[members] == predictions.truth)
        points = np.array(rule) @ [np.ones_like(right), right, self.before.sum() - right]
        return points[cases, np.arange(predictions.examples)]

    def case_points(self, model: int, rule: Cases) -> np.ndarray:
        """What a model earns in each of the four cases."""
        cases = self.cases(self.result.library.evaluation.votes[model])
        return np.bincount(cases, self.earnings(rule, cases), minlength=4)

    @cached_property
    def _said(self) -> np.ndarray:
        return vote(self.result.library.evaluation, self.ensemble, self.result.selection.combiner)

    def _effect(self, predictions: PredictionMatrix) -> VoteChange:
        combiner = self.result.selection.combiner
        before, after = (vote(predictions, row, combiner) for row in (self.ensemble, self.after))
        return VoteChange(predictions.truth, before, after)
