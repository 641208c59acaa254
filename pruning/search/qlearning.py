"""The compiled episodes of EPRL: Watkins's Q(λ) with a linear value function.

Q is θ · φ of the state that an action leads to, where φ holds a bit for each included model and
the share of models visited. So the greedy action includes model t exactly when θ[t] > 0, and the
error of every step but the last has a closed form.
"""

from typing import NamedTuple

import numpy as np

from pruning.jit import kernel, subroutine
from pruning.search.tally import Tally, cast, recount

WEIGHT_LIMIT = 100.0
SETTLED_BELOW = 1e-4


class Learning(NamedTuple):
    alpha: float
    trace_decay: float
    include_chance: float
    patience: int


class Log(NamedTuple):
    """A row an episode."""

    included: np.ndarray
    explored: np.ndarray
    hits: np.ndarray


@kernel
def run_episodes(
    votes: np.ndarray,
    empty: Tally,
    theta: np.ndarray,
    learning: Learning,
    epsilons: np.ndarray,
    draws: np.ndarray,
    calm: int,
    log: Log,
) -> tuple[int, int, bool]:
    """Play an episode for each ε, or fewer if the weights settle or diverge.

    `draws` has a uniform number for each decision, and `calm` counts the episodes in a row that
    hardly moved θ. Returns the episodes played, the new `calm`, and whether θ diverged.
    """
    tally = Tally(empty.truth, empty.standing.copy(), empty.right.copy(), empty.lead.copy())
    before = theta.copy()
    for episode in range(len(epsilons)):
        _copy(theta, before)
        _copy(empty.standing.ravel(), tally.standing.ravel())
        _copy(empty.right, tally.right)
        _play(votes, tally, theta, learning, epsilons[episode], draws[episode], log, episode)

        moved, bounded = 0.0, True
        for index in range(len(theta)):
            moved = max(moved, abs(theta[index] - before[index]))
            bounded &= abs(theta[index]) <= WEIGHT_LIMIT
        if not bounded:
            _copy(before, theta)
            return episode + 1, calm, True
        calm = calm + 1 if moved < SETTLED_BELOW else 0
        if 0 < learning.patience <= calm:
            return episode + 1, calm, False
    return len(epsilons), calm, False


@subroutine
def _play(
    votes: np.ndarray,
    tally: Tally,
    theta: np.ndarray,
    learning: Learning,
    epsilon: float,
    draws: np.ndarray,
    log: Log,
    episode: int,
) -> None:
    models, examples = votes.shape
    included, explored = log.included[episode], log.explored[episode]
    # Only members have a trace, so their weights and traces are kept side by side.
    weights, traces = np.empty(models), np.empty(models)
    size, clock_weight, clock_trace = 0, theta[models], 0.0
    for model in range(models):
        explored[model] = draws[model] < epsilon
        if explored[model]:
            included[model], keep = draws[model] < epsilon * learning.include_chance, 0.0
        else:
            included[model], keep = theta[model] > 0, learning.trace_decay
        if included[model]:
            weights[size], traces[size] = theta[model], 0.0
            size += 1
            cast(tally, votes[model], 1)

        if model + 1 < models:
            error = max(theta[model + 1], 0.0) + clock_weight / models
        else:
            log.hits[episode] = recount(tally) if size else 0
            error = log.hits[episode] / examples - weights[:size].sum() - clock_weight
        for member in range(size):
            traces[member] = keep * traces[member] + 1.0
            weights[member] += learning.alpha * error * traces[member]
        clock_trace = keep * clock_trace + (model + 1) / models
        clock_weight += learning.alpha * error * clock_trace

    theta[models], member = clock_weight, 0
    for model in range(models):
        if included[model]:
            theta[model] = weights[member]
            member += 1


@subroutine
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    # Numba's slice assignment is slower to compile and to run.
    for index in range(len(source)):
        target[index] = source[index]
