"""Score every model as the next member of a blend, quickly where a metric has a way.

Whatever decides or is reported is in double precision. Single precision only screens.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from pruning.search.metrics.metric import Metric

LEAST_PROBABILITY = float(np.finfo(float).eps)  # scikit-learn's floor.
_STALE = 2  # A tangent serves until the blend has grown by this factor.
_ROUNDING = 1e-10
_BLOCK = 4096
_FEWEST_BINS, _MOST_BINS = 256, 4096  # The most still fit in the processor's first cache.
_STANDARD_ERRORS = 3.5


class Candidates:
    """A growing blend on some `rows`, which are in the order of their classes.

    Each of `outputs` is a model's probabilities, shaped (all rows, classes), or (all rows, 1) for
    the second of two. This class asks the metric about each model in turn, so it suits any.
    """

    def __init__(
        self,
        metric: Metric,
        outputs: Sequence[np.ndarray],
        rows: np.ndarray,
        truth: np.ndarray,
        weights: np.ndarray | None,
    ) -> None:
        self.metric, self.outputs, self.rows, self.truth = metric, outputs, rows, truth[rows]
        self.weights = None if weights is None else weights[rows]
        self.total = len(rows) if self.weights is None else self.weights.sum()
        self.classes = max(2, outputs[0].shape[1])
        self.counts, self.mass = np.zeros(len(outputs), int), np.zeros(self.own(0).shape)

    @property
    def size(self) -> int:
        """The number of members once a candidate has joined."""
        return int(self.counts.sum()) + 1

    def own(self, model: int) -> np.ndarray:
        """What one model adds to the members' `mass`, shaped (columns, rows)."""
        output = self.outputs[model]
        return output[:, -1][self.rows][np.newaxis] if self.classes == 2 else output[self.rows].T

    def add(self, model: int) -> None:
        self.counts[model] += 1
        self.mass += self.own(model)

    def scores(self) -> np.ndarray:
        """Each model's. After the first step, one that cannot be the best may have the worst."""
        means = ((self.mass + self.own(model)).T / self.size for model in range(len(self.counts)))
        return np.array([self.metric.of_mean(mean, self.truth, self.weights) for mean in means])

    def _table(self, kind: Any, order: Any = "C") -> np.ndarray:
        """Gather what every model adds, shaped (columns, models, rows)."""
        table = np.empty((len(self.mass), len(self.counts), len(self.rows)), kind, order)
        for model in range(len(self.counts)):
            table[:, model] = self.own(model)
        return table

    @cached_property
    def _starts(self) -> np.ndarray:
        """Where each class's rows start, and where the last end."""
        return self.truth.searchsorted(np.arange(self.classes + 1))


class ByConfusions(Candidates):
    """For any metric of the predicted classes. It scores each cell as one weighted row."""

    @cached_property
    def table(self) -> np.ndarray:
        return self._table(np.result_type(*{output.dtype for output in self.outputs}), "F")

    @cached_property
    def ranges(self) -> np.ndarray:
        return (self.table.max(axis=1).astype(float) - self.table.min(axis=1)).max(axis=0)

    def scores(self) -> np.ndarray:
        from pruning.search.metrics.kernels import count_winners  # Numba is slow to import.

        truth, predicted = np.indices((self.classes,) * 2).reshape(2, -1)
        found = count_winners(
            self.table, self.mass, self.ranges, self.truth, self.weights, self.size
        )
        return np.array([self.metric.score(predicted, truth, each) for each in found])


class BySquares(Candidates):
    """For the Brier score, which follows from the mean products of the models' errors."""

    @cached_property
    def products(self) -> np.ndarray:
        products = np.zeros((len(self.counts),) * 2)
        for block in (slice(start, start + _BLOCK) for start in range(0, len(self.rows), _BLOCK)):
            rows, columns = self.rows[block], -len(self.mass)
            errors = np.array([output[:, columns:][rows] for output in self.outputs], float)
            errors -= self.targets(self.truth[block, np.newaxis])
            if self.weights is not None:
                errors *= np.sqrt(self.weights[block, np.newaxis])
            errors = errors.reshape(len(errors), -1)
            products += errors @ errors.T
        return products / self.total

    def targets(self, truth: np.ndarray) -> np.ndarray:
        return truth == np.arange(self.classes == 2, self.classes)

    def add(self, model: int) -> None:
        self.counts[model] += 1

    def scores(self) -> np.ndarray:
        shared = self.products @ self.counts
        return (self.counts @ shared + 2 * shared + self.products.diagonal()).clip(0) / self.size**2


class ByRootOfSquares(BySquares):
    def targets(self, truth: np.ndarray) -> np.ndarray:
        return truth

    def scores(self) -> np.ndarray:
        return np.sqrt(super().scores())


class ByLogLoss(Candidates):
    """The loss is convex in the weights, so its tangent at any blend lies below it everywhere.
    A candidate whose tangent is above the best loss so far cannot win, and is not scored."""

    _touching, _height, _slopes = 0, -np.inf, np.zeros(1)

    @cached_property
    def table(self) -> np.ndarray:
        return self._table(float)[0]

    def own(self, model: int) -> np.ndarray:
        """The probability of the true class."""
        output = self.outputs[model]
        if output.shape[1] > 1:
            return np.maximum(output[self.rows, self.truth], LEAST_PROBABILITY)[np.newaxis]
        shares = output[:, 0][self.rows].astype(float, copy=False)
        np.subtract(1, shares[: self._starts[1]], out=shares[: self._starts[1]])
        return shares.clip(LEAST_PROBABILITY, out=shares)[np.newaxis]

    def add(self, model: int) -> None:
        self.counts[model] += 1
        self.mass += self.table[model]
        if (size := self.size - 1) >= _STALE * self._touching:
            slopes = self.gradient(self.mass[0] / size) / self.total
            self._slopes = self.table @ (slopes if self.weights is None else slopes * self.weights)
            at_blend = self.loss(np.zeros(len(self.rows)), size)
            self._touching, self._height = size, at_blend - self._slopes @ self.counts / size

    def gradient(self, mean: np.ndarray) -> np.ndarray:
        return -1 / mean

    def loss(self, added: np.ndarray, size: int) -> float:
        from pruning.search.move_kernels import log_likelihood  # Numba is slow to import.

        return -log_likelihood(self.mass[0], added, 1.0, 1 / size, self.weights) / self.total

    def scores(self) -> np.ndarray:
        size, losses, best = self.size, np.full(len(self.counts), np.inf), np.inf
        bounds = self._height + (np.sum(self.counts * self._slopes) + self._slopes) / size
        bounds = np.broadcast_to(bounds, len(losses))
        for model in bounds.argsort():
            if bounds[model] > best + _ROUNDING * abs(best):
                break
            losses[model] = self.loss(self.table[model], size)
            best = min(best, losses[model])
        return losses


class ByAbsoluteError(ByLogLoss):
    """This loss is convex too."""

    own = Candidates.own

    def gradient(self, mean: np.ndarray) -> np.ndarray:
        return np.sign(mean - self.truth)

    def loss(self, added: np.ndarray, size: int) -> float:
        from pruning.search.metrics.kernels import absolute_error  # Numba is slow to import.

        return absolute_error(self.mass[0], added, 1 / size, self.truth, self.weights) / self.total


class ByRocArea(Candidates):
    """A histogram of a candidate's probabilities gives its score but for the order within each
    bin. Only the candidates that this leaves in the running are sorted, and scored exactly."""

    quality = "roc_area"

    @cached_property
    def table(self) -> np.ndarray:
        return self._table(np.float32)

    @cached_property
    def sides(self) -> list[tuple[int, int, int]]:
        """Each column of the table that can be ranked, and the span of its class's rows."""
        spans = list(pairwise(self._starts))[self.classes == 2 :]
        return [(c, a, b) for c, (a, b) in enumerate(spans) if 0 < b - a < len(self.rows)]

    def scores(self) -> np.ndarray:
        found = np.full(len(self.counts), -np.inf if self.sides else 0.5)
        for model in self._shortlist() if self.sides else ():
            shares = self.mass + self.own(model)
            found[model] = np.mean([self._exact(shares[c], a, b) for c, a, b in self.sides])
        return found

    def _exact(self, shares: np.ndarray, start: int, stop: int) -> float:
        from pruning.search.move_kernels import ranking_quality  # Numba is slow to import.

        def split(values: np.ndarray) -> list[np.ndarray]:
            return [values[start:stop], np.concatenate([values[:start], values[stop:]])]

        weights = None if self.weights is None else split(self.weights)
        sides = [side[np.newaxis] for side in split(shares)]
        return getattr(ranking_quality(sides, weights), self.quality)[0]

    def _shortlist(self) -> np.ndarray:
        from pruning.search.metrics.kernels import estimate_ranking

        if self.size == 1:
            return np.arange(len(self.counts))
        # In units of the rows' typical weight, bins of weights vary as bins of rows do.
        weights, mass = self.weights, self.mass.astype(np.float32)
        amounts = None if weights is None else weights * (self.total / (weights @ weights))
        bins = int(np.clip(4 * len(self.rows), _FEWEST_BINS, _MOST_BINS))
        room = np.empty((2, bins), np.int32 if weights is None else float)
        about = amounts, self.size, room, self.quality == "roc_area"
        estimates, reaches, variances, crowded = np.sum(
            [estimate_ranking(self.table[c], mass[c], a, b, *about) for c, a, b in self.sides], 0
        ).T
        margins = crowded + np.minimum(reaches, _STANDARD_ERRORS * np.sqrt(variances)) + 1e-12
        return np.flatnonzero(estimates + margins >= (estimates - margins).max())


class ByAveragePrecision(ByRocArea):
    quality = "average_precision"
