"""Every link of the manual opens without a complaint, and those of the lecture make their point."""

import re
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
import pytest

import pruning
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explain.move import Move
from pruning.lessons.challenge import challenge_settings, run_baselines
from pruning.paths import APP_ROOT
from pruning.progress import Progress
from tests.lessons.prepared import prepared
from tests.ui.driving import open_app, played

MANUAL = "".join(
    (APP_ROOT / "docs" / name).read_text("utf-8") for name in ("teaching.md", "pages.md")
)
LINKS = re.findall(r"(?:localhost:8501|`)/(\w*)\?([^)`]+)", MANUAL)


@pytest.mark.parametrize(("page", "query"), LINKS)
def test_a_link_of_the_manual_is_understood_in_full(page, query):
    link = dict(parse_qsl(query))
    quick = {"seeds": 1, "models": 20} if page in ("compare", "sweep") else {}
    app = open_app(page, **link | quick)
    assert app.get("plotly_chart") or played(app)
    assert not app.warning
    assert not app.error
    assert link.keys() <= app.query_params.keys()


def link_at(minute):
    [query] = re.findall(rf"^\| {minute} \|.*?8501/\w*\?([^)]+)", MANUAL, re.MULTILINE)
    return dict(parse_qsl(query))


def search_at(minute):
    link = link_at(minute)
    return pruning.Experiment(link["dataset"], seed=int(link.get("seed", 0))).run(link["method"])


@cache
def compared():
    """Minute 14's comparison, less the method that needs five more libraries."""
    link = link_at(14)
    methods = [name for name in link["methods"].split(",") if name != "FTFSD"]
    return pruning.repeat(link["dataset"], methods, reference=link["reference"])


def test_minute_0_voting_helps_only_as_far_as_mistakes_differ():
    lesson = prepared(link_at(0)["lesson"])
    crowds = [lesson.curve(correlation)[-1] for correlation in (0, 0.25, 0.5, 1)]
    assert (np.diff(crowds) < 0).all()
    assert crowds[-1] == pytest.approx(lesson.curve(0)[0])


def test_minute_3_weak_models_outvote_good_ones():
    result = prepared(link_at(3)["lesson"]).result
    assert result.all_models.test_accuracy < result.best_single.test_accuracy - 0.05


def test_minute_5_greedy_search_misses_the_best_subset():
    lesson = prepared(link_at(5)["lesson"])
    assert lesson.searches["forward"][0].evaluation_accuracy < lesson.accuracy.max()


def test_minute_8_a_handful_beats_all_200_but_not_always_the_best():
    result = search_at(8)
    assert (len(result.library), 1 < result.size < 10) == (200, True)
    assert result.test_accuracy > result.all_models.test_accuracy
    test = compared().runs.pivot(index="seed", columns="method", values="test_accuracy")
    assert [(test["FSFSD"] > test[rival]).sum() for rival in ("ALL", "BEST")] == [5, 3]


def test_minute_10_the_model_is_right_where_the_vote_is_close():
    move = Move.at(search_at(10), int(link_at(10)["step"]) - 1)
    predictions = move.result.library.evaluation
    is_right = predictions.votes == predictions.truth
    is_close = is_right[move.before > 0].mean(axis=0) == 0.5
    hits = is_right[:, is_close].sum(axis=1)
    assert hits[move.model] >= np.quantile(hits, 0.95)


def test_minute_12_the_training_set_promises_what_it_does_not_deliver():
    fooled, held_out = search_at(12), search_at(8)
    assert fooled.evaluation_accuracy > held_out.evaluation_accuracy
    assert fooled.test_accuracy < held_out.test_accuracy - 0.05


def test_minute_14_small_gaps_to_the_best_single_model_are_noise():
    gaps = compared().summary.set_index("method")
    excludes_0 = (gaps["gap_low"] > 0) | (gaps["gap_high"] < 0)
    assert set(gaps.index[excludes_0]) == {"ALL"}


def test_minute_17_whoever_picks_by_the_selection_set_overfits_it():
    link, runner = link_at(17), Runner()
    rounds = [challenge_settings(Settings(link["dataset"], seed=seed)) for seed in range(10)]
    for result in run_baselines(runner, rounds[int(link.get("seed", 0))], Progress()).values():
        assert result.test_accuracy < result.evaluation_accuracy - 0.05
    falls = [run.test_accuracy < run.evaluation_accuracy for run in map(runner.run, rounds)]
    assert falls == [False] + 9 * [True]
