"""An ensemble under any kind of vote, and what each possible move would make of it.

Every measure but the study's five under a plurality vote is a function of `Moves`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pruning.search import move_kernels as kernels
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import SOFT_TIE, Vote


class Ensemble:
    """Member weights, with the running totals that make a move cheap."""

    def __init__(
        self, predictions: PredictionMatrix, vote: Vote, weights: np.ndarray | None = None
    ) -> None:
        self.predictions, self.vote = predictions, vote
        self.weights = np.zeros(predictions.models, dtype=np.int64)
        self.strengths = vote.vote_weights(self.weights + 1)
        self.right = np.zeros(predictions.examples, dtype=np.int64)
        self.support = np.zeros((predictions.examples, len(predictions.classes)))
        if weights is not None:
            self.weights += weights.astype(np.int64)
            members = np.flatnonzero(weights)
            is_right = predictions.votes[members] == predictions.truth
            self.right += np.einsum("m,me->e", self.weights[members], is_right)
            vote.add_all(self.support, predictions, self.weights * self.strengths)

    @property
    def size(self) -> int:
        return int(self.weights.sum())

    @property
    def is_right(self) -> np.ndarray:
        """Whether its vote is right, on each example."""
        return self.vote.decide(self.support) == self.predictions.truth

    @property
    def accuracy(self) -> float:
        return self.predictions.count(self.is_right) / self.predictions.total

    @cached_property
    def mass(self) -> np.ndarray:
        """The members' summed probabilities. Kept up to date only once a measure has asked."""
        return np.tensordot(self.weights * self.strengths, self.predictions.exact_probabilities, 1)

    def move(self, model: int, amount: int) -> None:
        """Add a model, or remove it with a negative `amount`."""
        predictions, weight = self.predictions, amount * self.strengths[model]
        self.weights[model] += amount
        self.right += amount * (predictions.votes[model] == predictions.truth)
        self.vote.add(self.support, predictions, model, weight)
        if "mass" in vars(self):
            self.mass += weight * predictions.exact_probabilities[model]


@dataclass(frozen=True, eq=False)
class Moves:
    """Adding (`move` 1) or removing (-1) each of the candidates. Arrays have a row a candidate."""

    ensemble: Ensemble
    candidates: np.ndarray
    move: int

    @property
    def predictions(self) -> PredictionMatrix:
        return self.ensemble.predictions

    @property
    def size(self) -> int:
        """The number of members after the move."""
        return self.ensemble.size + self.move

    def sum_where_right(self, values: np.ndarray) -> np.ndarray:
        """The weighted sum of one value an example, over those that the candidate gets right."""
        predictions = self.predictions
        return kernels.sum_where_right(
            predictions.votes, predictions.truth, self.candidates, predictions.weighted(values)
        )

    def right_moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean over examples of the number of right members, and of its square."""
        predictions, right, move = self.predictions, self.ensemble.right, self.move
        hits, total = predictions.hits[self.candidates], predictions.total
        squares = predictions.count(right**2) + 2 * move * self.sum_where_right(right)
        return (predictions.count(right) + move * hits) / total, (squares + move**2 * hits) / total

    def confusions(self) -> np.ndarray:
        """How many examples of each true class (rows) get each predicted class (columns)."""
        predictions, support, moves = self.predictions, self.ensemble.support, self._amounts()
        truth, weights, classes = predictions.truth, predictions.weights, len(predictions.classes)
        shape = len(self.candidates), classes, classes
        counts = np.zeros(shape, np.int32 if weights is None else float)
        if self.ensemble.vote.soft:
            probabilities = predictions.exact_probabilities
            kernels.count_soft(support, probabilities, SOFT_TIE, truth, weights, moves, counts)
        else:
            kernels.count_hard(support, predictions.votes, truth, weights, moves, counts)
        return counts

    def mean_squared_error(self) -> np.ndarray:
        """Of the mean probabilities, over all examples and classes."""
        mass, predictions, moves = self.ensemble.mass, self.predictions, self._amounts()
        shares, truth = predictions.exact_probabilities, predictions.truth
        errors = kernels.squared_error(mass, shares, truth, predictions.weights, moves)
        return errors / (predictions.total * len(predictions.classes))

    def mean_log_likelihood(self) -> np.ndarray:
        """The mean logarithm of the mean probability of the true class."""
        predictions = self.predictions
        mass = self.ensemble.mass.ravel()[predictions.row_starts + predictions.truth]
        shares, weights = predictions.truth_probabilities, predictions.weights
        return kernels.log_likelihoods(mass, shares, weights, self._amounts()) / predictions.total

    def ranking_quality(self, label: int) -> kernels.RankingQuality:
        """How well the mean probability of one class sorts its examples to the top."""
        amounts, is_of_class = (
            self._amounts().amounts[:, np.newaxis],
            self.predictions.truth == label,
        )
        scores = amounts * self.predictions.exact_probabilities[self.candidates, :, label]
        scores += self.ensemble.mass[:, label]
        weights = self.predictions.weights
        masks = [
            side if weights is None else side & (weights > 0)
            for side in (is_of_class, ~is_of_class)
        ]
        sides = [scores.compress(mask, 1) for mask in masks]
        return kernels.ranking_quality(
            sides, None if weights is None else [weights[m] for m in masks]
        )

    def _amounts(self) -> kernels.Amounts:
        ensemble = self.ensemble
        amounts = self.move * ensemble.strengths[self.candidates].astype(float)
        totals = amounts + ensemble.weights @ ensemble.strengths
        return kernels.Amounts(self.candidates, amounts, totals)
