"""Caruana's selection with replacement, and backfitting: searches that revise their sets."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pruning.progress import Progress
from pruning.search.moves import Ensemble
from pruning.search.predictions import PredictionMatrix
from pruning.search.scorer import Scorer, exceeds, preferred
from pruning.search.voting import Vote

_MOST_PASSES = 100


class SearchPath(NamedTuple):
    """A row of member weights for each step, and each one's utility."""

    ensembles: np.ndarray
    utilities: np.ndarray


def backfit(
    predictions: PredictionMatrix, scorer: Scorer, vote: Vote, steps: int, progress: Progress
) -> SearchPath:
    """Forward selection in which, after each addition, members are swapped while that gains."""
    ensemble, steps = Ensemble(predictions, vote), min(steps, predictions.models)
    progress.begin("Backfitting", steps * (steps + 1) / 2)
    members: list[int] = []
    ensembles, utilities = [], []
    for _ in range(steps):
        model, utility = scorer.best_move(ensemble, np.flatnonzero(ensemble.weights == 0), 1)
        ensemble.move(model, 1)
        members.append(model)
        for _ in range(_MOST_PASSES if len(members) < predictions.models else 0):
            progress.check()
            utility, before = _swap_pass(ensemble, scorer, members, utility), utility
            if utility == before:
                break
        ensembles.append(ensemble.weights.copy())
        utilities.append(utility)
        progress.advance(len(members))
    return SearchPath(np.array(ensembles), np.array(utilities))


def _swap_pass(ensemble: Ensemble, scorer: Scorer, members: list[int], utility: float) -> float:
    for seat, member in enumerate(members):
        outsiders = np.flatnonzero(ensemble.weights == 0)
        ensemble.move(member, -1)
        challenger, challenger_utility = scorer.best_move(ensemble, outsiders, 1)
        if exceeds(challenger_utility, utility):
            members[seat], utility = challenger, challenger_utility
        ensemble.move(members[seat], 1)
    return utility


def with_replacement(
    predictions: PredictionMatrix,
    scorer: Scorer,
    vote: Vote,
    steps: int,
    progress: Progress,
    sorted_start: int = 1,
    bags: int = 1,
    seed: int = 0,
) -> SearchPath:
    """Caruana's selection: each step adds the best model, be it a member already or not.

    With several `bags`, each searches its own random half of the library, and step t's ensemble
    pools their first t picks.
    """
    random, everyone = np.random.default_rng([seed, 2]), np.arange(predictions.models)
    pool_size = predictions.models if bags == 1 else math.ceil(predictions.models / 2)
    pools = [np.sort(random.permutation(everyone)[:pool_size]) for _ in range(bags)]
    start = min(sorted_start, len(pools[0]), steps)
    progress.begin("Selecting with replacement", bags * steps)
    picks = np.array(
        [
            _picks(Ensemble(predictions, vote), scorer, pool, steps, start, progress)
            for pool in pools
        ]
    )

    pooled, ensembles, utilities = Ensemble(predictions, vote), [], []
    for step in range(steps):
        for model in picks[:, step].tolist():
            pooled.move(model, 1)
        if step + 1 >= start:
            ensembles.append(pooled.weights.copy())
            utilities.append(scorer.utility(pooled))
    return SearchPath(np.array(ensembles), np.array(utilities))


def _picks(
    ensemble: Ensemble, scorer: Scorer, pool: np.ndarray, steps: int, start: int, progress: Progress
) -> list[int]:
    def utilities() -> np.ndarray:
        return scorer.sign * scorer.scores(ensemble, pool, 1)

    def add(place: int) -> None:
        ensemble.move(pool[place], 1)

    merits = ensemble.predictions.hits[pool]
    return [pool[place] for place, _ in grow(utilities, add, steps, progress, merits, start)]


def grow(
    utilities_now: Callable[[], np.ndarray],
    add: Callable[[int], None],
    steps: int,
    progress: Progress,
    merits: np.ndarray | None = None,
    start: int = 1,
) -> Iterator[tuple[int, np.ndarray]]:
    """Add the best candidate at each step, and yield it with every candidate's utility.

    The first `start` are the best alone, each once. Unless there are `merits` to settle ties, the
    utilities alone do.
    """
    alone = utilities_now()
    counts, merits = np.zeros(len(alone), int), alone.round(12) if merits is None else merits
    for step in range(steps):
        utilities = np.where(counts, -np.inf, alone) if step < start else utilities_now()
        add(place := preferred(utilities, counts, merits))
        counts[place] += 1
        progress.advance()
        yield place, utilities
