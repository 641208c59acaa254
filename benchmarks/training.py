"""Training and predicting a library, against scikit-learn on the same cores."""

import sys
import warnings
from functools import partial
from typing import cast

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import BaggingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import heading, race
from pruning.experiment.experiment import Experiment
from pruning.library.dataset_source import DatasetSource
from pruning.library.families import mlp, svm
from pruning.library.members import Member
from pruning.library.trainer import Problem
from pruning.library.training import TRAINERS, encode_problem
from pruning.library.training_threads import thread_count
from pruning.progress import Progress

DATASETS = ("credit-g", "segment", "waveform-5000")


def one_estimator(
    member: Member, rows: np.ndarray, labels: np.ndarray, queries: np.ndarray
) -> np.ndarray:
    """The member as a plain scikit-learn estimator, with the same grid and epochs."""
    warnings.simplefilter("ignore")
    given, epochs = dict(member.parameters), mlp.epochs_for(len(rows))
    if member.family == "mlp":
        model = MLPClassifier(
            (given["hidden"],),
            "logistic",
            solver="sgd",
            alpha=0,
            batch_size=mlp.BATCH,
            learning_rate_init=mlp.RATE,
            momentum=given["momentum"],
            nesterovs_momentum=False,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=0,
        )
    elif member.family == "knn":
        similarity = partial(np.interp, xp=[0, np.sqrt(rows.shape[1])], fp=[1, 1e-12])
        weights = {"uniform": "uniform", "1/d": "distance", "1-d": similarity}[given["weights"]]
        model = KNeighborsClassifier(given["k"], weights=weights)
    elif member.family == "svm":
        model = SVC(**{"gamma": 1.0} | given, max_iter=svm.MOST_ITERATIONS)
    else:
        problem = Problem(rows, labels, np.arange(labels.max() + 1), queries, 0, Progress())
        return TRAINERS[member.family].fit(member, problem).predict(queries)
    return model.fit(rows, labels).predict(queries)


class Contest:
    """Both sides on one dataset. Each keeps its last predictions, so that they can be compared."""

    def __init__(self, dataset: str, kind: str) -> None:
        self._fresh = partial(Experiment, dataset, kind, cache=False)
        self._recipe = cast(DatasetSource, self._fresh().source).recipe()

    def ours(self) -> None:
        self.library = self._fresh().train("S")

    def one_at_a_time(self) -> None:
        problem, _ = encode_problem(self._recipe, Progress())
        work = delayed(
            partial(
                one_estimator, rows=problem.rows, labels=problem.labels, queries=problem.queries
            )
        )
        self.plain = np.array(Parallel(thread_count())(map(work, self._recipe.members)))

    def bagging(self) -> None:
        problem, _ = encode_problem(self._recipe, Progress())
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
        bagging = BaggingClassifier(tree, 200, n_jobs=thread_count(), random_state=0)
        bagging.fit(problem.rows, problem.labels).predict(problem.queries)

    def agreement(self) -> str:
        parts = self.library.evaluation, self.library.test
        votes, truth = np.hstack([p.votes for p in parts]), np.hstack([p.truth for p in parts])
        family = np.array([member.family for member in self.library.members])
        same = [f"{(votes == self.plain)[family == name].mean():.3%}" for name in ("knn", "svm")]
        accuracy = [
            f"{(side == truth)[family == 'mlp'].mean():.1%}" for side in (self.plain, votes)
        ]
        return " | ".join(same + accuracy)


def main(datasets: tuple[str, ...]) -> None:
    warm_up = Contest("iris", "heterogeneous")  # Compiles our kernels, and starts joblib's workers.
    warm_up.ours()
    warm_up.one_at_a_time()

    heading("200 heterogeneous models", "One estimator at a time", "This", "Speed-up")
    contests = {name: Contest(name, "heterogeneous") for name in datasets}
    for name, contest in contests.items():
        print(race(contest.one_at_a_time, contest.ours, 3).row(name), flush=True)
    heading("Agreement", "Same k-NN votes", "Same SVM votes", "scikit-learn's nets", "Our nets")
    for name, contest in contests.items():
        print(f"| {name} | {contest.agreement()} |")

    heading("200 trees", "`BaggingClassifier`", "This", "Speed-up")
    for name in datasets:
        contest = Contest(name, "homogeneous")
        print(race(contest.bagging, contest.ours, 3).row(name), flush=True)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or DATASETS)
