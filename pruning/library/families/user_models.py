"""A model of a user's own library."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import sklearn
from sklearn.base import BaseEstimator

from pruning.library.fitted import fit_copy, seeded
from pruning.library.joining import CodedModel
from pruning.library.members import Member
from pruning.library.timing import MOST_ROWS, microseconds_a_row
from pruning.library.trainer import Outcome, Problem, Trainer


class UserModel(Trainer):
    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator

    def batch(self, member: Member) -> Hashable:
        return member

    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        # Copies, because a model may change its rows in place.
        model, labels = seeded(self._estimator, problem.random(member)), problem.class_labels
        fitted = fit_copy(model, problem.rows.copy(), labels[problem.labels])
        return CodedModel(fitted, labels[problem.classes], problem.classes)

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        (member,) = members
        with sklearn.config_context(assume_finite=False, skip_parameter_validation=False):
            model = self.fit(member, problem)
            votes = np.searchsorted(problem.classes, model.predict(problem.queries.copy()))
            probabilities = model.predict_proba(problem.queries.copy())
            took = microseconds_a_row(
                model.fitted.model.predict, problem.queries[:MOST_ROWS].copy()
            )
        yield Outcome(votes, probabilities, {}, took)
