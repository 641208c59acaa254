"""The Pareto search and the genetic search as named methods."""

import math
from dataclasses import replace

import numpy as np

from pruning.library.timing import times_of
from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection
from pruning.parameters import Choice, Number
from pruning.search.measures import MEASURES
from pruning.search.parameters import SEARCH_SEED
from pruning.search.voting import PLURALITY

MINIMISE = Choice(
    "minimise",
    "Minimise",
    "What an ensemble costs: its number of models, or its time to predict a row.",
    "size",
    {"size": "Size", "time": "Time"},
)
TRIES = Number(
    "tries",
    "Ensembles tried",
    "How many ensembles to try; automatic is M² ln M for M models, from 2,000 to a million.",
    None,
    100,
    10_000_000,
    100,
)
POPULATION = Number(
    "population", "Population", "How many ensembles are kept to breed from.", 50, 2, 500, 1
)
_MOST_STEPS = 100


def _usual_tries(models: int) -> int:
    return min(max(2000, math.ceil(models**2 * math.log(models))), 1_000_000)


def _pareto(inputs: SearchInput, minimise: str, tries: int | None) -> Selection:
    from pruning.search.evolution import pareto_front  # Late, because Numba is slow to import.
    from pruning.search.greedy import search

    predictions, times = (
        inputs.predictions,
        times_of(inputs.members) if minimise == "time" else None,
    )
    prices = np.ones(predictions.models) if times is None else (1000 * times).round().clip(1)
    how = tries or _usual_tries(predictions.models), inputs.seed, inputs.progress
    front = pareto_front(predictions, prices.astype(np.int64), *how)
    found = Selection.best_of(front, predictions, PLURALITY, inputs.metric)
    path = search(predictions, "forward", MEASURES["acc"], progress=inputs.progress)
    found = replace(found, greedy=Selection.nested(path.ranking, path.size, "forward"))
    return found if times is None else found.against_time(times)


def _genetic(inputs: SearchInput, population: int, tries: int | None) -> Selection:
    """A step is a generation: as many tries as there are ensembles in the population."""
    from pruning.search.evolution import fittest_by_tries

    predictions, tries = inputs.predictions, tries or _usual_tries(inputs.predictions.models)
    steps = np.unique(
        np.geomspace(1, math.ceil(tries / population), _MOST_STEPS).round().astype(int)
    )
    marks = np.minimum(steps * population, tries).tolist()
    best = fittest_by_tries(predictions, population, marks, inputs.seed, inputs.progress)
    found = Selection.best_of(best, predictions, PLURALITY, inputs.metric)
    return replace(found, axis="step", positions=steps)


PARETO = Method(
    "PARETO",
    "Pareto search",
    "Mutates ensembles at random, and keeps each that no other beats on both errors and cost.",
    "Qian, Yu and Zhou, Pareto Ensemble Pruning",
    "S",
    _pareto,
    (MINIMISE, TRIES, SEARCH_SEED),
)
GENETIC = Method(
    "GENETIC",
    "Genetic search",
    "Breeds a population of ensembles, in which those with fewer errors have more children.",
    "Zhou, Wu and Tang, Ensembling neural networks: many could be better than all",
    "S",
    _genetic,
    (POPULATION, TRIES, SEARCH_SEED),
)
