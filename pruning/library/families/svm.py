"""Support vector machines: one Gram matrix a kernel serves every C."""

import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from pruning.library.families.sampling import sample_notes, sample_rows
from pruning.library.members import Member
from pruning.library.trainer import Outcome, Problem, Trainer

MOST_ITERATIONS = 20_001
# A Gram matrix of this many rows takes 128 MB, and a fit on it about a second at worst.
MOST_ROWS = 4000
_CELLS_A_BLOCK = 2**21
# Probabilities are the softmax of the decision values times this. Fitting it, as Platt does,
# would take five more trainings.
_SHARPNESS = 2.0


class SupportVectors(Trainer):
    counts_its_work = True

    def seconds(self, member: Member, problem: Problem) -> float:
        fitting, a_query = _seconds(problem)
        return fitting + a_query * len(problem.queries)

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 500 + member.facts["support_vectors"] * (30 + 0.5 * problem.rows.shape[1])

    def batch(self, member: Member) -> Hashable:
        return repr(member.without("C"))

    def notes(self, problem: Problem) -> list[str]:
        return sample_notes(problem, "SVMs", MOST_ROWS)

    def fit(self, member: Member, problem: Problem) -> SVC:
        kernel = {"gamma": 1.0} | dict(member.without("C").parameters)
        return _fit(SVC(C=member.parameters["C"], **kernel), *_sample(problem))

    def with_probabilities(self, fitted: BaseEstimator, problem: Problem) -> BaseEstimator:
        one_of_each = np.unique(problem.labels, return_index=True)[1]
        linked = StackingClassifier([("svm", fitted)], LogisticRegression(), cv="prefit")
        few = one_of_each.repeat(3)
        link = linked.fit(problem.rows[few], problem.labels[few]).final_estimator_
        link.coef_, link.intercept_ = _SHARPNESS * np.eye(len(link.coef_)), 0 * link.intercept_
        return linked

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        kernel, (rows, labels) = members[0].without("C").parameters, _sample(problem)
        gram, machines = _gram(rows, rows, kernel), []
        if kernel["kernel"] == "rbf":
            np.fill_diagonal(gram, 1.0)  # Exactly, as in a machine that is refitted alone.
        fitting, a_query = _seconds(problem)
        for member in members:
            machines.append(_fit(SVC(C=member.parameters["C"], kernel="precomputed"), gram, labels))
            problem.progress.advance(fitting)
        del gram

        contest, shape = _Contest(machines, labels), (len(machines), len(problem.queries))
        winners = np.empty(shape, dtype=np.int32)
        shares = np.empty((*shape, len(problem.classes) * problem.wants_probabilities), np.float32)
        stride = max(1, _CELLS_A_BLOCK // max(len(rows), len(machines) * len(problem.classes) ** 2))
        for start in range(0, len(problem.queries), stride):
            block = slice(start, start + stride)
            wins, decisions = contest.judge(_gram(problem.queries[block], rows, kernel))
            winners[:, block] = wins.argmax(axis=0).T
            if problem.wants_probabilities:
                shares[:, block] = softmax(_SHARPNESS * decisions, axis=0).T
            problem.progress.advance(a_query * winners[:, block].size)
        for machine, votes, probabilities in zip(machines, winners, shares, strict=True):
            facts = {"support_vectors": len(machine.support_)}
            if machine.fit_status_:
                facts["convergence"] = False
            yield Outcome(votes, probabilities, facts)


class _Contest:
    """The one-against-one votes of several machines, by a few matrix products."""

    def __init__(self, machines: Sequence[SVC], sorted_labels: np.ndarray) -> None:
        classes = len(machines[0].classes_)
        sign = -1 if classes == 2 else 1  # scikit-learn flips libsvm's signs for two classes.
        starts = np.searchsorted(sorted_labels, machines[0].classes_)
        self._starts = np.append(starts, len(sorted_labels))
        self._intercepts = sign * np.array([machine.intercept_ for machine in machines])
        self._duals = np.zeros((len(sorted_labels), len(machines), classes - 1))
        for index, machine in enumerate(machines):
            self._duals[machine.support_, index] = sign * machine.dual_coef_.T

    def judge(self, gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The contests won, and scikit-learn's decision values, by class, query and machine."""
        spans = map(slice, self._starts, self._starts[1:])
        pulls = [np.tensordot(gram[:, span], self._duals[span], axes=1) for span in spans]
        wins, margins = np.zeros((2, len(pulls), *pulls[0].shape[:2]))
        for pair, (low, high) in enumerate(zip(*np.triu_indices(len(pulls), 1), strict=True)):
            margin = pulls[low][..., high - 1] + pulls[high][..., low] + self._intercepts[:, pair]
            wins[low] += margin > 0
            wins[high] += margin <= 0
            margins[low] += margin
            margins[high] -= margin
        return wins, margins / 2 if len(pulls) == 2 else wins + margins / (3 * (abs(margins) + 1))


def _seconds(problem: Problem) -> tuple[float, float]:
    """Roughly how long one machine takes to fit, and to judge one query."""
    rows = min(len(problem.rows), MOST_ROWS)
    a_query = 1e-9 * rows * (0.8 + 0.005 * problem.rows.shape[1])
    return 0.002 + 1.4e-8 * rows**2 + rows * a_query, a_query


def _sample(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The rows that the machines train on, with every class among them, sorted by class."""
    chosen = sample_rows(problem, "svm", MOST_ROWS)
    chosen = chosen[problem.labels[chosen].argsort(kind="stable")]
    return problem.rows[chosen], problem.labels[chosen]


def _gram(queries: np.ndarray, rows: np.ndarray, kernel: Mapping[str, Any]) -> np.ndarray:
    gram = queries @ rows.T
    if kernel["kernel"] == "poly":
        return gram * gram if kernel["degree"] == 2 else gram * gram * gram
    gram *= -2
    gram += (rows**2).sum(axis=1)
    gram += (queries**2).sum(axis=1)[:, np.newaxis]
    gram *= -kernel["gamma"]
    return np.exp(gram, out=gram)


def _fit(machine: SVC, rows: np.ndarray, labels: np.ndarray) -> SVC:
    # Stopping early is shown among the member's facts instead. `catch_warnings` is not safe in
    # threads, so the filter is global; our odd limit keeps it from hiding anyone else's warning.
    message = rf"Solver terminated early \(max_iter={MOST_ITERATIONS}\)"
    if not any(rule[1] and rule[1].pattern == message for rule in warnings.filters[:1]):
        warnings.filterwarnings("ignore", message, ConvergenceWarning)
    return machine.set_params(max_iter=MOST_ITERATIONS, random_state=0).fit(rows, labels)
