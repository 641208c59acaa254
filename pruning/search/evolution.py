"""Two evolutionary searches over subsets of the models, which vote by plurality.

An ensemble is kept with its *margins*: on each example, by how many votes the true class leads each
other class, less one where that class would win a tie. It is right where none is negative. A child
differs from its parent in a model or two, so its margins cost a pass or two over the examples.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pruning.jit import kernel
from pruning.progress import Progress
from pruning.search.predictions import PredictionMatrix

# After each flip of a model, the chance of another: about as when each flips with chance 1/models.
ANOTHER_FLIP = 0.4
# A kernel cannot be interrupted, so each call updates no more than about this many margins.
_MARGINS_A_CALL = 2**28
_FIRST_ROWS, _MOST_FLIPS = 32, 64
_EMPTY = 0  # The row of a pool that holds the ensemble of no models.


class _Task(NamedTuple):
    gains: np.ndarray  # What each model adds to the margins.
    weights: np.ndarray  # Of the examples. Empty if all count alike.
    prices: np.ndarray  # What each model costs, as whole numbers, so that sums are exact.
    worst: np.ndarray  # Room for a number an example.
    flips: np.ndarray  # Room for the models in which a child differs from its parent.


class _Pool(NamedTuple):
    """Ensembles, a row each."""

    members: np.ndarray
    margins: np.ndarray
    errors: np.ndarray
    costs: np.ndarray


def pareto_front(
    predictions: PredictionMatrix, prices: np.ndarray, tries: int, seed: int, progress: Progress
) -> np.ndarray:
    """Masks of the ensembles that no other tried beats on both errors and cost, cheapest first.

    Each model is tried alone. After that, a random ensemble of the front is mutated.
    """
    task, pool = _prepare(predictions, prices, _FIRST_ROWS)
    random, order = np.random.default_rng(seed), np.arange(1, len(pool.errors))
    done = size = 0
    for goal in _pieces(task, [max(tries, predictions.models)], progress):
        while done < goal:
            if size == len(order):
                order = np.append(order, len(pool.errors) + np.arange(len(pool.errors)))
                pool = _Pool(*(np.concatenate([part, part]) for part in pool))
            done, size = _improve_front(task, pool, order, size, done, goal, random)
    return pool.members[order[:size]]


def fittest_by_tries(
    predictions: PredictionMatrix, population: int, marks: list[int], seed: int, progress: Progress
) -> np.ndarray:
    """Masks of the fittest ensemble after each of `marks` tries: the fewest errors, then models.

    Each child of two tournament winners takes the place of the least fit, unless it is less fit.
    """
    task, pool = _prepare(predictions, np.ones(predictions.models, np.int64), population + 2)
    random, order = np.random.default_rng(seed), np.arange(1, len(pool.errors))
    done, best = 0, []
    for goal in _pieces(task, marks, progress):
        _breed(task, pool, order, done, goal, random)
        if (done := goal) in marks:
            alive = order[: min(done, population)]
            fittest = alive[np.lexsort((pool.costs[alive], pool.errors[alive]))[0]]
            best.append(pool.members[fittest].copy())
    return np.array(best)


def _prepare(predictions: PredictionMatrix, prices: np.ndarray, rows: int) -> tuple[_Task, _Pool]:
    truth, others = predictions.truth, np.arange(len(predictions.classes) - 1)[:, np.newaxis]
    rivals = (others + (others >= truth)).astype(predictions.votes.dtype)
    gains = np.array(
        [(own == truth).astype(np.int8) - (own == rivals) for own in predictions.votes]
    )
    weights = np.empty(0) if predictions.weights is None else predictions.weights.astype(float)
    margins = np.tile(-(rivals < truth).astype(np.int16).ravel(), (rows, 1))
    members = np.zeros((rows, predictions.models), dtype=bool)
    room = np.empty(len(truth), np.int16), np.empty(len(gains) + _MOST_FLIPS, np.int64)
    return (
        _Task(gains.reshape(len(gains), -1), weights, prices, *room),
        _Pool(members, margins, np.zeros(rows), np.zeros(rows, np.int64)),
    )


def _pieces(task: _Task, marks: list[int], progress: Progress) -> Iterator[int]:
    """Growing numbers of tries, with the marks among them, between which Cancel is heard."""
    stride, done = max(1, _MARGINS_A_CALL // (4 * max(1, task.gains.shape[1]))), 0
    progress.begin("Searching", marks[-1])
    for goal in sorted({*marks, *range(stride, marks[-1], stride)}):
        yield goal
        progress.advance(goal - done)
        done = goal


@kernel
def _improve_front(
    task: _Task, pool: _Pool, order: np.ndarray, size: int, done: int, goal: int, random: Generator
) -> tuple[int, int]:
    """Try ensembles until `goal` or a full pool. The first `size` rows of `order` are the front."""
    errors, costs, flips, models = pool.errors, pool.costs, task.flips, len(task.gains)
    while done < goal and size < len(order):
        child = order[size]
        if done < models:
            parent, count, flips[0] = _EMPTY, 1, done
        else:
            parent, count = order[int(random.random() * size)], _mutate(flips, 0, models, random)
        _make_child(task, pool, parent, child, count)
        done += 1
        is_beaten = costs[child] == 0
        for place in range(size):
            row = order[place]
            is_no_worse = errors[row] <= errors[child] and costs[row] <= costs[child]
            is_beaten |= is_no_worse and (errors[row], costs[row]) != (errors[child], costs[child])
        if not is_beaten:
            size = _admit(order, size, errors, costs)
    return done, size


@kernel
def _admit(order: np.ndarray, size: int, errors: np.ndarray, costs: np.ndarray) -> int:
    """Put the row after the front into it, by cost, and drop those that are in no way better."""
    child, kept = order[size], 0
    for place in range(size + 1):
        row = order[place]
        if row == child or errors[row] < errors[child] or costs[row] < costs[child]:
            order[place], order[kept] = order[kept], row
            kept += 1
    for place in range(kept - 1, 0, -1):
        if costs[order[place - 1]] > costs[child]:
            order[place - 1], order[place] = child, order[place - 1]
    return kept


@kernel
def _breed(
    task: _Task, pool: _Pool, order: np.ndarray, done: int, goal: int, random: Generator
) -> None:
    """The population is the rows in `order`, but for the last, which is room for a child."""
    members, errors, costs = pool.members, pool.errors, pool.costs
    flips, models, population = task.flips, len(task.gains), len(order) - 1
    for tried in range(done, goal):
        count = 0
        if tried < population:  # Founders are of all sizes, since a good ensemble may be small.
            share, first = random.random() ** 2, int(random.random() * models)
            for model in range(models):
                if random.random() < share or model == first:
                    flips[count], count = model, count + 1
            _make_child(task, pool, _EMPTY, order[tried], count)
            continue
        mother = _tournament(order, errors, costs, random)
        father = _tournament(order, errors, costs, random)
        hers, his, child, weakest = members[mother], members[father], order[-1], 0
        for model in range(models):
            if hers[model] != his[model] and random.random() < 0.5:
                flips[count], count = model, count + 1
        _make_child(task, pool, mother, child, _mutate(flips, count, models, random))
        worst = errors[order[0]], costs[order[0]]
        for place in range(1, population):
            if (errors[order[place]], costs[order[place]]) > worst:
                weakest, worst = place, (errors[order[place]], costs[order[place]])
        if costs[child] > 0 and (errors[child], costs[child]) <= worst:
            order[weakest], order[-1] = child, order[weakest]


@kernel
def _tournament(order: np.ndarray, errors: np.ndarray, costs: np.ndarray, random: Generator) -> int:
    one = order[int(random.random() * (len(order) - 1))]
    other = order[int(random.random() * (len(order) - 1))]
    return other if (errors[other], costs[other]) < (errors[one], costs[one]) else one


@kernel
def _mutate(flips: np.ndarray, count: int, models: int, random: Generator) -> int:
    """Add a random model or a few to the first `count` flips, and say how many there now are."""
    while True:
        flips[count], count = int(random.random() * models), count + 1
        if random.random() >= ANOTHER_FLIP or count == len(flips):
            return count


@kernel
def _make_child(task: _Task, pool: _Pool, parent: int, child: int, count: int) -> None:
    """Fill a row with its parent's ensemble, after the task's first `count` flips."""
    gains, weights, prices, worst, flips = task
    members, margins, errors, costs = pool
    old, new, had, has = margins[parent], margins[child], members[parent], members[child]
    cost = costs[parent]
    for model in range(len(has)):  # A loop compiles to faster code than a slice does.
        has[model] = had[model]
    for cell in range(len(new)):
        new[cell] = old[cell]
    for turn in range(count):
        model = flips[turn]
        has[model] = not has[model]
        sign = np.int16(1 if has[model] else -1)
        cost += sign * prices[model]
        for cell in range(len(new)):
            new[cell] += np.int16(sign * gains[model, cell])
    worst[:] = 0
    for start in range(0, len(new), len(worst)):
        against = new[start : start + len(worst)]
        for example in range(len(worst)):
            worst[example] |= against[example]  # Negative if either is.
    wrong = np.int32(0)
    for example in range(len(worst)):
        wrong = np.int32(wrong + np.int32(worst[example] < 0))
    costs[child] = cost
    errors[child] = 0 if len(weights) else wrong
    for example in range(len(weights)):
        errors[child] += weights[example] if worst[example] < 0 else 0
