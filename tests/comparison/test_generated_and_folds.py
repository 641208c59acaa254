"""Independent seeds, folds, and the overview of which settings matter."""

import numpy as np
import pytest
from scipy import stats

import pruning
from pruning import InputError
from pruning.comparison import sentences
from pruning.comparison.paired import gap
from pruning.study.effects import effects
from pruning.study.from_comparison import study_settings
from pruning.study.run import run_study
from pruning.study.store import as_store, parse_store
from pruning.study.tables import Tables, run_table
from pruning.ui.study.running import check_limits
from tests.study.studies import SMALL, planned

TREES = {"library": "homogeneous", "models": 6}


def differences(found, first, second):
    scores = found.runs.groupby("method")["test_accuracy"]
    return scores.get_group(first).to_numpy() - scores.get_group(second).to_numpy()


def test_independent_seeds_get_the_plain_paired_t():
    found = pruning.repeat("xor", ["BEST", "FSFSD"], 4, library="small", selection_rows=50)
    expected, row = stats.ttest_1samp(differences(found, "FSFSD", "BEST"), 0), found.summary.iloc[1]
    assert row["p_value"] == pytest.approx(expected.pvalue)
    assert (row["gap_low"], row["gap_high"]) == pytest.approx(expected.confidence_interval())
    assert "plain paired t" in sentences.interval_kind(found.comparison)
    assert "selection_rows=50" in found.runs["link"][0]


def test_with_independent_seeds_one_verdict_in_twenty_is_wrong():
    random = np.random.default_rng(0)
    rights = (random.random((2, 5, 200)) < random.normal(0.8, 0.03, (2, 5, 1)) for _ in range(1000))
    assert 0.03 < np.mean([gap(*right, test_share=0).p_value < 0.05 for right in rights]) < 0.07


def test_folds_test_every_row_once_and_widen_the_interval():
    found = pruning.repeat("glass", ["BEST", "V"], 2, folds=3, **TREES)
    assert found.runs[["seed", "fold"]].to_numpy().tolist() == 2 * [*map(list, np.ndindex(2, 3))]
    runner = pruning.Experiment("glass").runner
    splits = [runner.source(run.settings).split for run in found.comparison.first.runs]
    assert sorted(np.concatenate([split.test for split in splits[:3]])) == list(range(214))
    assert splits[0].test.tolist() != splits[3].test.tolist()
    for split in splits:
        assert sorted([*split.training, *split.selection, *split.test]) == list(range(214))
    gaps, row = differences(found, "V", "BEST"), found.summary.iloc[1]
    margin = stats.t.ppf(0.975, 5) * gaps.std(ddof=1) * np.sqrt(1 / 6 + 1 / 2)
    assert (row["gap"], row["gap_high"] - row["gap"]) == pytest.approx((gaps.mean(), margin))


def test_a_study_with_folds_holds_the_runs_of_repeat():
    study = parse_store(as_store(run_study(planned(SMALL + "folds = 2"))), "mine")
    found = pruning.repeat("glass", ["BTACC"], 2, folds=2, library="homogeneous", models=8)
    runs = run_table(study).query("dataset == 'glass' and method == 'BTACC'")
    columns = ["seed", "fold", "size", "test_accuracy"]
    assert runs[columns].to_numpy().tolist() == found.runs[columns].to_numpy().tolist()
    tables = Tables.of(study, "homogeneous")
    assert "2 repeats · 2 folds" in tables.describe()
    by_seed = runs.groupby("seed")["test_accuracy"].mean()
    assert tables.deviation.loc["glass", "BTACC"] == pytest.approx(by_seed.std())


def test_a_sweep_of_generated_data_is_repeated_by_its_study():
    found = pruning.sweep("xor", "FSFSD", {"selection_rows": [10, 200]}, 2, library="small")
    study, columns = (
        run_study(planned(study_settings(found, 2))),
        ["selection_rows", "test_accuracy"],
    )
    assert run_table(study)[columns].to_numpy().tolist() == found.runs[columns].to_numpy().tolist()
    assert [effect.title for effect in effects(study)] == ["Effect of selection rows on FSFSD"]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: pruning.sweep("iris", "V", {"overlap": [0, 1]}), "is for generated data"),
        (lambda: pruning.sweep("xor", "V", {"selection_share": None}), "draws new ones"),
        (lambda: pruning.repeat("iris", train_rows=50), "is for generated data"),
        (lambda: planned(SMALL + "overlap = 0.5"), "iris has fixed rows"),
        (lambda: pruning.repeat("xor", folds=5), "Leave out folds"),
        (lambda: pruning.repeat("iris", folds=5, test_share=0.3), "Leave out test_share"),
        (lambda: planned(SMALL + "folds = 1"), "folds must be a whole number from 2"),
        (lambda: pruning.sweep("iris", "V", reference=1), "need a grid"),
    ],
)
def test_what_does_not_apply_is_refused_with_the_cause(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_the_overview_has_each_settings_gaps_with_the_largest_first():
    found = pruning.sweep("xor", library="small", seeds=4)
    sizes = [max(abs(gap.difference) for gap, _ in each.gaps.values()) for each in found.effects]
    assert sizes == sorted(sizes, reverse=True)
    assert len(sizes) == 8
    noise = pruning.sweep("xor", "FSFSD", {"label_noise": [0, 0.3]}, 4, library="small").summary
    row = found.summary.set_index(["setting", "value"]).loc["Label noise", "0.3"]
    assert (row["gap"], row["gap_low"]) == (noise["gap"][1], noise["gap_low"][1])
    assert "label noise" in found.verdict


def test_a_result_that_shows_nothing_says_what_it_could_have_and_becomes_a_study():
    grid = {"label_noise": [0, 0.05], "models": [2, 6]}
    found = pruning.sweep("breast-cancer", "V", grid, 3, **TREES)
    margin = 100 * (found.summary["gap_high"] - found.summary["gap"]).dropna().iloc[-1]
    assert f"about {margin:.1f} points to be seen" in found.notes[-1]
    assert "With label noise 0, library size 6, on seed 0: Always answering" in found.notes[-2]
    across = planned(study_settings(found, 3, across_datasets=True)).plan
    assert len(across.datasets) > 10
    check_limits(across)


def test_the_study_page_takes_what_the_sweep_page_saves():
    grid = {"label_noise": None, "models": None}
    found = pruning.sweep("iris", "V", grid, 1, library="homogeneous", models=50)
    plan = planned(study_settings(found, 5)).plan
    assert plan.cells == 180
    check_limits(plan)
