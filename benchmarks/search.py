"""Greedy search against NumPy, and EPRL against its naive twin."""

from functools import partial
from itertools import product

import numpy as np

import pruning
from benchmarks.timing import heading, made_up_library, race
from pruning.methods.method import SearchInput
from pruning.progress import Progress
from pruning.search.measures import STUDY_MEASURES
from pruning.search.predictions import encode_predictions
from tests import naive


def plain_numpy(predictions: np.ndarray, y: np.ndarray) -> list[int]:
    """Forward selection by accuracy, as most people would vectorise it."""
    one_hot = np.eye(predictions.max() + 1, dtype=np.int32)[predictions]
    votes, left, ranking = np.zeros_like(one_hot[0]), _most_accurate_first(predictions, y), []
    while left:
        ranking.append(left.pop(((votes + one_hot[left]).argmax(2) == y).sum(1).argmax()))
        votes += one_hot[ranking[-1]]
    return ranking


def best_numpy(predictions: np.ndarray, y: np.ndarray) -> list[int]:
    """The same, looking only at the examples that one more vote can turn."""
    order, classes = (
        np.array(_most_accurate_first(predictions, y)),
        np.arange(predictions.max() + 1),
    )
    labels, everywhere = predictions[order].astype(np.uint8), np.arange(len(y))
    voted_for = (classes[:, np.newaxis, np.newaxis] == labels.T).view(np.uint8)
    standing = (classes[:, np.newaxis] < y) - 10**6 * (classes[:, np.newaxis] == y)
    right, taken, picks = np.zeros(len(y), dtype=int), np.zeros(len(order), dtype=int), [0]
    while len(picks) < len(order):
        taken[picks[-1]] = 10**6
        standing[labels[picks[-1]], everywhere] += 1
        right += labels[picks[-1]] == y
        top = standing.max(axis=0)
        to_win, to_lose = np.flatnonzero(top == right + 1), (standing == right) & (top == right)
        won = voted_for[y[to_win], to_win].sum(axis=0, dtype=np.int16)
        picks.append(int((won - voted_for[to_lose].sum(axis=0, dtype=np.int16) - taken).argmax()))
    return order[picks].tolist()


def rescues(candidate: np.ndarray, members: np.ndarray, y: np.ndarray) -> np.ndarray:
    return ((candidate == y) * (members != y).mean(axis=0)).sum(axis=-1)


def calls_alone(predictions: np.ndarray, y: np.ndarray, order: np.ndarray) -> None:
    """Every call that a search in this order makes, and nothing else."""
    ordered = predictions[order]
    for size in range(1, len(order)):
        members = ordered[:size]
        for candidate in ordered[size:]:
            rescues(candidate, members, y)


def own_search(predictions: np.ndarray, y: np.ndarray, vectorized: bool = False) -> None:
    inputs = SearchInput(encode_predictions(predictions, y), (), 0, Progress())
    method = pruning.Greedy(rescues, vectorized=vectorized)
    method.select(inputs, **method.check({}))


def _most_accurate_first(predictions: np.ndarray, y: np.ndarray) -> list[int]:
    return np.argsort(-(predictions == y).sum(1), kind="stable").tolist()


def main() -> None:
    labels, y = made_up_library(200, 1000, 3)
    predictions = labels.astype(np.int64)
    baseline = partial(plain_numpy, predictions, y)
    ranking = pruning.greedy(predictions, y, measure="acc").ranking.tolist()
    if not ranking == baseline() == best_numpy(predictions, y):
        raise SystemExit("The three formulations disagree.")

    best = partial(best_numpy, predictions, y)
    heading("200 × 1,000 × 3", "Best NumPy", "This", "Speed-up")
    for direction, measure in product(("forward", "backward"), STUDY_MEASURES):
        ours = partial(pruning.greedy, predictions, y, direction=direction, measure=measure.name)
        print(race(best, ours, 15, 21).row(f"`greedy`, {direction} {measure.name}"), flush=True)
    print(race(best, baseline, 5).row("Plain NumPy, forward acc"))

    small = predictions[:, :200], y[:200]
    order = pruning.greedy(*small, measure=rescues).ranking
    heading("200 × 200 × 3, a user's measure", "Its calls alone", "The search", "Speed-up")
    calls, search = partial(calls_alone, *small, order), partial(own_search, *small)
    print(race(calls, search, 3, 3).row("`Greedy(rescues)`"))
    together = partial(own_search, *small, vectorized=True)
    print(race(calls, together, 3, 9).row("The same, `vectorized=True`"), flush=True)

    few = predictions[:100, :400], y[:400]
    pruning.eprl(*few)
    heading("100 × 400 × 3", "Naive twin", "This", "Speed-up")
    print(race(partial(naive.eprl, *few), partial(pruning.eprl, *few), 1, 9).row("One EPRL period"))


if __name__ == "__main__":
    main()
