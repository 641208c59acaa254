"""A user's search, and what a user's function may ask for."""

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning import Greedy, InputError, Ordering, Search
from pruning.charts.run.search import search_chart
from pruning.explain.candidate_scores import contest_of
from pruning.explain.move import Move


def lottery(predictions, y, *, rng, draws=6):
    for _ in range(draws):
        yield rng.choice(len(predictions), 3, replace=False)


@pytest.mark.parametrize("step", [1, -1])
def test_a_search_that_offers_a_greedy_path_equals_it(experiment, step):
    greedy = experiment.run("FSFSD", metric="f1_macro")
    path = [greedy.ranking[:size] for size in range(1, 41)][::step]
    mine = experiment.run(Search(lambda predictions, y: path), metric="f1_macro")
    assert sorted(mine.selected) == sorted(greedy.selected)
    assert mine.curves["test_f1_macro"].tolist() == greedy.curves["test_f1_macro"].tolist()[::step]
    assert search_chart(mine).title == mine.label


def test_of_equal_ensembles_the_smallest_is_kept_and_a_repeated_position_has_more_votes(experiment):
    result = experiment.run(Search(lambda p, y: [[4, 4, 4, 1], {4}, [4, 4, 2]]))
    assert (result.selected.tolist(), result.curves["step"].tolist()) == ([4], [1, 2, 3])
    assert result.curves["test_accuracy"].nunique() == 1


def test_random_numbers_follow_the_runs_seed():
    def draws(seed, **options):
        result = pruning.Experiment("iris", "homogeneous", 20, seed).run(Search(lottery), **options)
        return result.selection.ensembles.tolist()

    assert draws(0) == draws(0) == draws(1, search_seed=0) != draws(1)


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_measure_gets_its_candidates_times_and_its_steps_can_be_replayed(experiment, vectorized):
    def quick(candidate, members, y, rng, times):
        return -times * (1 + 1e-9 * rng.random(np.shape(times)))

    result = experiment.run(Greedy(quick, vectorized=vectorized))
    times = [result.library.members[model].microseconds for model in result.ranking[1:]]
    assert times == sorted(times)
    assert contest_of(Move.at(result, 3)).winner == result.ranking[3]


def test_a_table_of_predictions_has_no_times():
    table = pruning.read_predictions(pd.DataFrame({"truth": [0, 1] * 6, "a": 0, "b": [0, 1] * 6}))
    with pytest.raises(InputError, match="prediction time is not known"):
        pruning.PredictionExperiment(table).run(Ordering(lambda p, y, *, times: [0]))


@pytest.mark.parametrize("answer", [[], None, [0, 1], [[]], [[40]], [[-1]], [[0.5]], [[True] * 40]])
def test_what_is_no_list_of_ensembles_is_refused(experiment, answer):
    with pytest.raises(InputError, match="each a list of positions below 40"):
        experiment.run(Search(lambda predictions, y: answer))


def test_a_front_is_drawn_beside_the_greedy_path_and_any_path_against_time(experiment):
    greedy, front = experiment.run("FSACC"), experiment.run("PARETO", minimise="time")
    times = np.cumsum([greedy.library.members[model].microseconds for model in greedy.ranking])
    *_, path = (trace for trace in front.plot().data if trace.name == "Greedy search (FSACC)")
    assert list(path.x) == pytest.approx(times)
    assert list(path.y) == pytest.approx(greedy.curves["test_accuracy"].tolist(), abs=1e-6)
    assert search_chart(greedy, "time").table["microseconds"] == pytest.approx(times)
    assert "<img" in front._repr_html_()
    with pytest.raises(InputError, match="no curve over sizes"):
        experiment.run("BEST").plot("time")
