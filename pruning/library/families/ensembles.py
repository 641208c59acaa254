"""The mixed library's ensembles. A smaller one is the first trees of the largest of its kind."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from copy import copy

from sklearn.base import BaseEstimator
from sklearn.ensemble import AdaBoostClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from pruning.library.families.trees import tree_seconds
from pruning.library.members import Member
from pruning.library.trainer import Outcome, Problem, Trainer

# A forest empties and refills the process's warning filters for each tree. Two at once lose them.
_ONE_FOREST = threading.Lock()


class Ensembles(Trainer):
    def seconds(self, member: Member, problem: Problem) -> float:
        return member.parameters["trees"] * (0.001 + 0.2 * tree_seconds(problem))

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 500 + 150 * member.parameters["trees"]

    def batch(self, member: Member) -> Hashable:
        return repr(member.without("trees"))

    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        parameters, trees = member.parameters, member.parameters["trees"]
        seed = int(problem.random(member.without("trees")).integers(2**31))
        shape = {"criterion": "entropy", "min_samples_leaf": parameters["leaf_rows"]}
        if parameters["kind"] == "boosting":
            tree = DecisionTreeClassifier(max_depth=5, **shape)
            boosting = AdaBoostClassifier(tree, n_estimators=trees, random_state=seed)
            return boosting.fit(problem.rows32, problem.labels)

        kind = (
            ExtraTreesClassifier if parameters["kind"] == "extra trees" else RandomForestClassifier
        )
        features = None if parameters["kind"] == "bagging" else "sqrt"
        forest = kind(max_features=features, random_state=seed, warm_start=True, **shape)
        for count in [*range(10, trees, 10), trees]:  # In pieces, so that Cancel is heard.
            problem.progress.check()
            with _ONE_FOREST:
                forest.set_params(n_estimators=count).fit(problem.rows32, problem.labels)
        return forest

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        largest = self.fit(max(members, key=lambda member: member.parameters["trees"]), problem)
        for member in members:
            part, trees = copy(largest), member.parameters["trees"]
            part.estimators_ = largest.estimators_[:trees]
            if isinstance(part, AdaBoostClassifier):
                part.estimator_weights_ = largest.estimator_weights_[:trees]
            with _ONE_FOREST:
                probabilities = part.predict_proba(problem.queries32)
            yield Outcome.of(probabilities)
