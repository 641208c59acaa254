"""The modern library's trainers: scikit-learn's own models, much as people use them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pruning.library.families.knn import Neighbours
from pruning.library.families.svm import SupportVectors
from pruning.library.members import Member
from pruning.library.trainer import Outcome, Problem, Trainer

_TREES, _ROUNDS = 100, 60
# A net sees about this many rows in all, within the bounds on its epochs.
_ROWS_SEEN, _FEWEST_EPOCHS, _MOST_EPOCHS = 100_000, 10, 200


@dataclass(frozen=True)
class Stock(Trainer):
    """`make(problem, seed, **parameters)` gives the unfitted model. The times are rough."""

    make: Callable[..., BaseEstimator]
    seconds_a_cell: float
    nanoseconds: float

    def seconds(self, member: Member, problem: Problem) -> float:
        return self.seconds_a_cell * (20_000 + problem.rows.size)

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return self.nanoseconds

    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        seed = int(problem.random(member).integers(2**31))
        return self.make(problem, seed, **member.parameters).fit(problem.rows, problem.labels)


class ScaledMachines(SupportVectors):
    """RBF machines whose γ is a multiple of scikit-learn's "scale", which suits the data."""

    def fit(self, member: Member, problem: Problem) -> Any:
        return super().fit(_with_gamma(member, problem), problem)

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        return super().predict([_with_gamma(member, problem) for member in members], problem)


def _with_gamma(member: Member, problem: Problem) -> Member:
    spread = float(problem.rows.shape[1] * problem.rows.var()) or 1.0
    gamma = member.parameters["narrowness"] / spread
    return Member("svm", {"C": member.parameters["C"], "kernel": "rbf", "gamma": gamma})


def _forest(kind: type[BaseEstimator]) -> Callable[..., BaseEstimator]:
    def make(problem: Problem, seed: int, features: str | float, leaf_rows: int) -> BaseEstimator:
        return kind(_TREES, max_features=features, min_samples_leaf=leaf_rows, random_state=seed)

    return make


def _boosting(problem: Problem, seed: int, rate: float, leaves: int, leaf_rows: int) -> Any:
    return HistGradientBoostingClassifier(
        learning_rate=rate,
        max_iter=_ROUNDS,
        max_leaf_nodes=leaves,
        min_samples_leaf=leaf_rows,
        l2_regularization=1.0,  # Without it, a class of a few rows makes the scores explode.
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )


def _logistic(problem: Problem, seed: int, C: float) -> BaseEstimator:
    return LogisticRegression(C=C, max_iter=300)


def _net(problem: Problem, seed: int, hidden: int, penalty: float) -> BaseEstimator:
    epochs = min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, _ROWS_SEEN // len(problem.rows)))
    net = MLPClassifier(
        (hidden,), alpha=penalty, learning_rate_init=0.005, max_iter=epochs, random_state=seed
    )
    return make_pipeline(StandardScaler(), net)


TRAINERS: dict[str, Trainer] = {
    "random_forest": Stock(_forest(RandomForestClassifier), 5e-6, 15_000),
    "extra_trees": Stock(_forest(ExtraTreesClassifier), 4e-6, 15_000),
    "boosted_trees": Stock(_boosting, 4e-6, 8_000),
    "logistic_regression": Stock(_logistic, 5e-7, 200),
    "knn": Neighbours(),
    "svm": ScaledMachines(),
    "mlp": Stock(_net, 8e-6, 1_500),
}
