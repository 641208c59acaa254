"""The Pareto search and the genetic search, against slow twins and against every subset."""

from dataclasses import replace

import numpy as np
import pytest

import pruning
from pruning.progress import Progress
from pruning.search import evolution
from pruning.search.predictions import encode_predictions
from tests.samples import awkward_predictions, random_predictions


def errors(given, members):
    counts = [(given.votes[members] == label).sum(axis=0) for label in range(len(given.classes))]
    return given.count(np.argmax(counts, axis=0) != given.truth)


def mutated(members, random):
    members = members.copy()
    members[int(random.random() * len(members))] ^= True
    return mutated(members, random) if random.random() < evolution.ANOTHER_FLIP else members


def slow_front(given, prices, tries, seed):
    random, front = np.random.default_rng(seed), {}  # By cost and errors.
    for tried in range(tries):
        child = np.arange(given.models) == tried
        if not child.any():
            child = mutated(front[sorted(front)[int(random.random() * len(front))]], random)
        cost, wrong = point = prices[child].sum(), errors(given, child)
        if cost and not any(c <= cost and w <= wrong and (c, w) != point for c, w in front):
            front = {(c, w): old for (c, w), old in front.items() if c < cost or w < wrong}
            front[point] = child
    return [front[point].tolist() for point in sorted(front)]


def slow_fittest(given, size, tries, seed):
    random, population = np.random.default_rng(seed), []

    def unfitness(members):
        return errors(given, members), members.sum()

    def tournament():
        return min((population[int(random.random() * size)] for _ in range(2)), key=unfitness)

    for _ in range(size):
        share, first = random.random() ** 2, int(random.random() * given.models)
        population.append(
            (random.random(given.models) < share) | (np.arange(given.models) == first)
        )
    for _ in range(tries - size):
        pairs = zip(tournament(), tournament(), strict=True)
        child = mutated(
            np.array([b if a != b and random.random() < 0.5 else a for a, b in pairs]), random
        )
        weakest = max(range(size), key=lambda place: unfitness(population[place]))
        if child.any() and unfitness(child) <= unfitness(population[weakest]):
            population[weakest] = child
    return min(population, key=unfitness).tolist()


def cases():
    for classes in (2, 4):
        yield encode_predictions(*random_predictions(14, 90, classes, seed=classes))
    yield replace(
        encode_predictions(*random_predictions(9, 40, 3, 0)), weights=np.arange(40) % 4 / 2
    )
    yield from (encode_predictions(*case) for case in awkward_predictions().values())


@pytest.mark.parametrize("given", list(cases()))
def test_both_searches_equal_their_twins(given, monkeypatch):
    monkeypatch.setattr(evolution, "_MARGINS_A_CALL", 50_000)
    monkeypatch.setattr(evolution, "_FIRST_ROWS", 3)
    for prices in (np.ones(given.models, int), 1 + np.arange(given.models) % 5):
        found = evolution.pareto_front(given, prices, 300, 1, Progress())
        assert found.tolist() == slow_front(given, prices, 300, 1)
    found = evolution.fittest_by_tries(given, 6, [6, 120], 1, Progress())
    assert found.tolist() == [slow_fittest(given, 6, tries, 1) for tries in (6, 120)]


@pytest.mark.parametrize("dataset", ["glass", "vehicle"])
def test_on_twenty_models_a_long_search_reaches_the_optimum_and_none_passes_it(dataset):
    experiment = pruning.Experiment(dataset, models=20)
    optimum = experiment.run("OPT")
    best = optimum.curves.set_index("size")["evaluation_accuracy"]
    front = experiment.run("PARETO", tries=1_000_000).curves.set_index("size")[
        "evaluation_accuracy"
    ]
    assert front.to_dict() == best[best > best.cummax().shift(fill_value=0)].to_dict()
    for tries, most_behind in ((100, 1), (200_000, 0.012)):
        found = experiment.run("GENETIC", tries=tries, population=200).evaluation_accuracy
        assert 0 <= optimum.evaluation_accuracy - found <= most_behind


def test_a_front_by_time_grows_slower_and_better(experiment):
    result = experiment.run("PARETO", minimise="time")
    times = np.array([member.microseconds for member in result.library.members])
    curves = result.curves
    assert curves.query("chosen")["microseconds"].item() == pytest.approx(
        times[result.selected].sum()
    )
    assert (curves[["microseconds", "evaluation_accuracy"]].diff().dropna() > 0).all(axis=None)
    assert curves["microseconds"][0] == times.min()


def test_the_literatures_names_find_our_methods(experiment):
    names = [experiment.run(name).settings.method for name in ("RE", "mdsq", "PEP")]
    assert names == ["FSACC", "FSMAR", "PARETO"]
