"""What a metric is. Plain NumPy, so that scoring a result waits for no compiler."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pruning.search.metrics.candidates import ByConfusions, Candidates
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import PLURALITY, Combiner, Vote

_RESAMPLES = 200


@dataclass(frozen=True)
class Metric:
    """`score(answers, truth, weights)` has a row of the first for each example.

    An answer is the predicted class or, if it `needs_probabilities`, each class's probability.
    The truth is positions among the classes, and `weights` are the examples' own, or None.
    """

    name: str
    label: str
    score: Callable[[np.ndarray, np.ndarray, np.ndarray | None], float]
    lower_is_better: bool = False
    needs_probabilities: bool = False
    is_share: bool = False  # Written as a percentage.
    bounds: tuple[float, float] = (0.0, 1.0)
    is_regression: bool = False  # Then the answers and the truth are numbers.
    has_positive_class: bool = False  # Whether it matters which of two classes is to be found.
    measure: str = "acc"  # The one that makes its moves in a search, or the nearest to them.
    fast_scorer: type[Candidates] | None = None  # Of the candidates for a blend's next member.

    @property
    def title(self) -> str:
        return self.label[0].upper() + self.label[1:]

    @property
    def sign(self) -> int:
        """What a score is multiplied by, so that higher is better."""
        return -1 if self.lower_is_better else 1

    @property
    def candidates(self) -> type[Candidates]:
        """What scores the candidates for a blend's next member."""
        return self.fast_scorer or (ByConfusions if self.is_of_labels else Candidates)

    @property
    def is_of_labels(self) -> bool:
        return not (self.needs_probabilities or self.is_regression)

    def write(self, value: float) -> str:
        return f"{value:z.1%}" if self.is_share else f"{value:z.3f}".replace("-", "−")

    @property
    def gap_scale(self) -> int:
        """What a difference is multiplied by to be shown: a share's is in percentage points."""
        return 100 if self.is_share else 1

    def write_gap(self, difference: float) -> str:
        """With its sign, and in percentage points if the metric is a share."""
        text = f"{100 * difference:+.1f}" if self.is_share else f"{difference:+.3f}"
        return text.replace("-", "−") if float(text) else text[1:]

    def answers(self, support: np.ndarray, combiner: Combiner) -> np.ndarray:
        """What it scores of an ensemble. A hard vote's probabilities are its shares of the vote."""
        return combiner.shares(support) if self.needs_probabilities else combiner.decide(support)

    def of_mean(self, mean: np.ndarray, truth: np.ndarray, weights: np.ndarray | None) -> float:
        """Score mean probabilities, of which a lone column is the second of two classes."""
        if self.is_regression:
            return float(self.score(mean[:, 0], truth, weights))
        shares = np.hstack([1 - mean, mean]) if mean.shape[1] == 1 else mean
        answers = shares if self.needs_probabilities else Vote(soft=True).decide(shares)
        return float(self.score(answers, truth, weights))

    def class_notes(self, classes: Sequence[object]) -> list[str]:
        """Say which of two classes it takes as the one to find, if that matters."""
        if not self.has_positive_class or len(classes) != 2:
            return []
        return [f"The metric {self.label} takes {str(classes[1])!r} as the class to find."]

    def curve(
        self, predictions: PredictionMatrix, ensembles: np.ndarray, combiner: Combiner = PLURALITY
    ) -> np.ndarray:
        """The score of each row of member weights in `ensembles`."""
        truth, weights = predictions.truth, predictions.weights
        supports = combiner.supports(predictions, ensembles)
        return np.array([self.score(self.answers(s, combiner), truth, weights) for s in supports])

    def of(
        self, predictions: PredictionMatrix, members: np.ndarray, combiner: Combiner = PLURALITY
    ) -> float:
        """The score of the one ensemble with these member weights."""
        return float(self.curve(predictions, members[np.newaxis], combiner)[0])

    def lone_vote(self, predictions: PredictionMatrix) -> Vote:
        """How a model is scored alone: by its own probabilities, if they matter and are known."""
        return Vote(soft=self.needs_probabilities and predictions.probabilities is not None)

    def of_each_model(self, predictions: PredictionMatrix) -> np.ndarray:
        alone = np.eye(predictions.models, dtype=bool)
        return self.curve(predictions, alone, self.lone_vote(predictions))

    def best_models(self, predictions: PredictionMatrix) -> np.ndarray:
        """A mask of those that are best alone, up to rounding."""
        scores = self.sign * self.of_each_model(predictions)
        return np.isclose(scores, scores.max(), rtol=1e-12, atol=1e-15)

    def resampled(
        self, predictions: PredictionMatrix, members: np.ndarray, combiner: Combiner
    ) -> np.ndarray:
        """One ensemble's score on bootstrap samples, which are the same for any on these rows."""
        answers = self.answers(next(combiner.supports(predictions, members[np.newaxis])), combiner)
        random, rows = np.random.default_rng(0), predictions.examples
        weights = 1 if predictions.weights is None else predictions.weights
        draws = (random.integers(rows, size=rows) for _ in range(_RESAMPLES))
        counts = (np.bincount(draw, minlength=rows) for draw in draws)
        return np.array([self.score(answers, predictions.truth, weights * n) for n in counts])
