"""What a trainer is given, and what it must provide."""

from __future__ import annotations

import zlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pruning.library.members import Member
from pruning.progress import Progress

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


class Outcome(NamedTuple):
    """A member's predictions for the queries, by position in the problem's classes, and the facts
    worth showing about its fit."""

    votes: np.ndarray
    probabilities: np.ndarray  # May have no columns, if the problem wants none.
    facts: dict[str, Any]
    microseconds: float | None = None  # To predict a row, where that is measured.

    @classmethod
    def of(cls, probabilities: np.ndarray, **facts: Any) -> Outcome:
        return cls(probabilities.argmax(axis=1), probabilities, facts)


@dataclass(frozen=True, eq=False)
class Problem:
    """Encoded training rows with their labels, and the rows to predict, without theirs."""

    rows: np.ndarray
    labels: np.ndarray
    class_labels: np.ndarray  # What each code in `labels` stands for.
    queries: np.ndarray
    seed: int
    progress: Progress
    wants_probabilities: bool = True

    @cached_property
    def classes(self) -> np.ndarray:
        return np.unique(self.labels)

    @cached_property
    def rows32(self) -> np.ndarray:
        return self.rows.astype(np.float32)

    @cached_property
    def queries32(self) -> np.ndarray:
        return self.queries.astype(np.float32)

    def random(self, member: Member) -> np.random.Generator:
        """The member's own generator: no other member, order or thread can affect it."""
        return np.random.default_rng([self.seed, 1, zlib.crc32(member.identity.encode())])


class Trainer(ABC):
    """Trains one family. Override `batch` and `predict` where its members can share work."""

    counts_its_work = False  # Whether `predict` itself advances the progress by its `seconds`.

    @abstractmethod
    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        """The member as a fitted estimator, made of scikit-learn and NumPy parts only."""

    def seconds(self, member: Member, problem: Problem) -> float:
        """A rough time for the member on one core, to order the work and tell the time left."""
        return 0.05 + 2e-6 * problem.rows.size

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        """A rough time for the trained member to predict one row of many. It is worked out from
        its size, not measured, so that a choice within a time budget can be repeated.

        0 means unknown, and a budget of time then refuses the library.
        """
        return 0

    def batch(self, member: Member) -> Hashable:
        """Members for which this is equal go to `predict` together."""
        return repr(member.parameters)

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        """What each member's `fit` would predict for the queries, in order."""
        for member in members:
            yield Outcome.of(self.fit(member, problem).predict_proba(problem.queries))

    def with_probabilities(self, fitted: BaseEstimator, problem: Problem) -> BaseEstimator:
        """What `fit` made, able to give the probabilities that `predict` records."""
        return fitted

    def notes(self, problem: Problem) -> list[str]:
        """What the user should know about how this family handles the problem."""
        return []
