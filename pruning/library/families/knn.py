"""Nearest neighbours: one sort of each query's distances serves every k and every weighting."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pruning.jit import kernel
from pruning.library.families.sampling import sample_notes, sample_rows
from pruning.library.grids import MOST_NEIGHBOURS
from pruning.library.members import Member
from pruning.library.trainer import Outcome, Problem, Trainer

_WEIGHTINGS = ("uniform", "1/d", "1-d")
_DISTANCES_A_BLOCK = 2**20
# Categorical data is full of equal distances, which rounding would order at random. Each row
# is set this much further away than the one before, so the earlier row is always the nearer.
_TIE_BREAK = 1e-11
# scikit-learn refuses a query whose neighbours all weigh exactly 0.
_LEAST_WEIGHT = 1e-12


class Neighbours(Trainer):
    counts_its_work = True

    def seconds(self, member: Member, problem: Problem) -> float:
        rows, features = min(len(problem.rows), MOST_NEIGHBOURS), problem.rows.shape[1]
        return 1e-9 * rows * len(problem.queries) * (0.5 + 0.001 * features)

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        rows, features = min(len(problem.rows), MOST_NEIGHBOURS), problem.rows.shape[1]
        return 500 + rows * (3 + 0.05 * features) + 100 * member.parameters["k"]

    def batch(self, member: Member) -> Hashable:
        return "all"

    def notes(self, problem: Problem) -> list[str]:
        return sample_notes(problem, "k-NN models", MOST_NEIGHBOURS)

    def fit(self, member: Member, problem: Problem) -> Pipeline:
        reach = np.sqrt(problem.rows.shape[1])
        weights = {
            "uniform": "uniform",
            "1/d": "distance",
            "1-d": partial(np.interp, xp=[0, reach], fp=[1, _LEAST_WEIGHT]),
        }[member.parameters["weights"]]
        # The tie-break is one more column, in which every query has a 0.
        pad = FunctionTransformer(np.pad, kw_args={"pad_width": ((0, 0), (0, 1))})
        rows, labels, offsets = _sample(problem)
        rows = np.column_stack([rows, np.sqrt(offsets)])
        neighbours = KNeighborsClassifier(
            min(member.parameters["k"], len(rows)), weights=weights, algorithm="brute"
        )
        return make_pipeline(pad, neighbours.fit(rows, labels))

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        (rows, labels, offsets), queries = _sample(problem), problem.queries
        wanted = np.minimum([member.parameters["k"] for member in members], len(rows))
        ks, stops = np.unique(wanted, return_inverse=True)
        labels = np.searchsorted(problem.classes, labels)
        row_terms = (rows**2).sum(axis=1) + offsets
        shape = (len(ks), len(_WEIGHTINGS), len(queries))
        winners = np.empty(shape, dtype=np.int32)
        shares = np.empty((*shape, len(problem.classes) * problem.wants_probabilities), np.float32)
        stride = max(1, _DISTANCES_A_BLOCK // len(rows))
        seconds = sum(self.seconds(member, problem) for member in members)
        for start in range(0, len(queries), stride):
            block = queries[start : start + stride]
            squares = (-2 * block) @ rows.T
            squares += row_terms
            squares += (block**2).sum(axis=1)[:, np.newaxis]
            nearest, reach = squares.argsort(axis=1), np.sqrt(rows.shape[1])
            poll(squares, nearest, labels, ks, reach, start, winners, shares)
            problem.progress.advance(seconds * len(block) / len(queries))
        for member, stop in zip(members, stops, strict=True):
            place = stop, _WEIGHTINGS.index(member.parameters["weights"])
            yield Outcome(winners[place], shares[place], {})


def _sample(problem: Problem) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that may be neighbours, their labels, and how much further away each is set."""
    chosen = sample_rows(problem, "knn", MOST_NEIGHBOURS)
    return problem.rows[chosen], problem.labels[chosen], _TIE_BREAK * np.arange(1, len(chosen) + 1)


@kernel
def poll(
    squares: np.ndarray,
    nearest: np.ndarray,
    labels: np.ndarray,
    ks: np.ndarray,
    reach: float,
    first_query: int,
    winners: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Walk outwards from each query, noting each weighting's winner at each of the sorted `ks`."""
    totals = np.empty((3, labels.max() + 1))
    for query in range(len(squares)):
        totals[:] = 0
        start = 0
        for stop in range(len(ks)):
            for row in nearest[query, start : ks[stop]]:
                distance, label = np.sqrt(max(squares[query, row], 1e-30)), labels[row]
                totals[0, label] += 1
                totals[1, label] += 1 / distance
                totals[2, label] += max(1 - distance / reach, _LEAST_WEIGHT)
            start = ks[stop]
            for weighting in range(3):
                winners[stop, weighting, first_query + query] = totals[weighting].argmax()
                whole = totals[weighting].sum()
                for label in range(shares.shape[3]):
                    shares[stop, weighting, first_query + query, label] = (
                        totals[weighting, label] / whole
                    )
