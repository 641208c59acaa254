"""The small library's models: a line, a shallow tree, the nearest neighbour and naive Bayes."""

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from pruning.library.members import Member
from pruning.library.trainer import Problem, Trainer

_ROWS, _ROWS_A_CLASS = 12, 3
# Each with a rough time to predict a row, in nanoseconds for each feature.
_MODELS = {
    "logistic_regression": (LogisticRegression(C=100), 10),
    "tree": (DecisionTreeClassifier(max_depth=3, random_state=0), 5),
    "knn": (KNeighborsClassifier(1), 100),
    "bayes": (GaussianNB(var_smoothing=0.01), 30),
}


class Simple(Trainer):
    def seconds(self, member: Member, problem: Problem) -> float:
        return 0.002 + 5e-8 * problem.queries.size

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 50 + _MODELS[member.family][1] * problem.rows.shape[1]

    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        """On a dozen rows of its own, or more if that gives no three to each class."""
        priority = problem.random(member).random(len(problem.rows))
        for label in problem.classes:
            rows = np.flatnonzero(problem.labels == label)
            priority[rows[priority[rows].argsort()[:_ROWS_A_CLASS]]] = -1
        sample = priority.argsort(kind="stable")[: max(_ROWS, np.count_nonzero(priority < 0))]
        rows, labels = problem.rows[sample], problem.labels[sample]
        # Naive Bayes would divide by zero on rows that are all alike.
        model = (
            clone(_MODELS[member.family][0]) if np.ptp(rows, axis=0).any() else DummyClassifier()
        )
        return model.fit(rows, labels)


SIMPLE = Simple()
