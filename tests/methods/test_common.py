"""What every row of the method table must do."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import tukey_hsd
from sklearn import metrics

import pruning
from pruning.charts.run.search import search_chart
from pruning.library import dataset_source
from pruning.library.training_need import TrainingNeed
from pruning.methods.registry import METHODS, PAPER_VARIANTS, named_methods
from pruning.search.selective_fusion import as_good_as_best
from tests.samples import untidy_dataset


def small_experiment():
    return pruning.Experiment("hepatitis", models=16, cache=False)


@pytest.fixture(scope="module")
def honest():
    return small_experiment()


@pytest.fixture(scope="module")
def shuffled(honest):
    """The same split, with the test labels shuffled in the data itself and in the split."""
    test, rows = honest.split.test, np.arange(len(honest.data.target))
    rows[test] = np.random.default_rng(0).permutation(test)
    data = replace(honest.data, target=honest.data.target.iloc[rows].reset_index(drop=True))
    split = replace(honest.split, labels=data.codes)
    assert (split.labels != honest.split.labels).sum() > 5
    with pytest.MonkeyPatch.context() as patch:
        # The split is stratified, so other labels would move it.
        patch.setattr(dataset_source, "split_rows", lambda *_: split)
        experiment = pruning.Experiment(data, models=16, cache=False)
        for need in (
            "S",
            "T",
            "C",
            TrainingNeed("C", "refit"),
            TrainingNeed("S", fold_accuracies=True),
        ):
            experiment.train(need)
    return experiment


@pytest.mark.parametrize("name", METHODS)
def test_shuffling_the_test_labels_changes_no_selection(name, honest, shuffled):
    result, other = honest.run(name), shuffled.run(name)
    assert (result.library.test.truth != other.library.test.truth).any()
    assert result.selection.ensembles.tolist() == other.selection.ensembles.tolist()
    assert result.weights.tolist() == other.weights.tolist()
    assert result.evaluation_accuracy == other.evaluation_accuracy


@pytest.mark.parametrize("name", METHODS)
def test_a_result_agrees_with_itself(name, honest):
    result = honest.run(name.lower())
    chosen = result.curves.query("chosen").iloc[0]
    assert result.size == chosen["size"] == len(result.members) == len(set(result.selected)) > 0
    assert sorted(result.selected) == np.flatnonzero(result.weights).tolist()
    assert result.test_accuracy == chosen["test_accuracy"]
    assert result.evaluation_accuracy == chosen["evaluation_accuracy"]
    assert np.isfinite(result.curves.to_numpy(float)).all()
    test, combiner = result.library.test, result.selection.combiner
    support = next(combiner.supports(test, result.weights[None]))
    predicted = combiner.decide(support)
    assert result.test_accuracy == metrics.accuracy_score(test.truth, predicted)
    balanced = metrics.balanced_accuracy_score(test.truth, predicted)
    assert result.test_balanced_error == pytest.approx(1 - balanced)
    shares = (
        test.probabilities[result.selected[0]]
        if name in ("BEST", "BSM")
        else combiner.shares(support)
    )
    area = metrics.roc_auc_score(test.truth, shares[:, 1])
    assert result.test_roc_area == pytest.approx(area)


@pytest.mark.parametrize("name", [method.name for method in named_methods()] + ["BTMAR", "FCMXE"])
def test_the_chart_draws_the_curves(name, honest):
    result = honest.run(name)
    traces = search_chart(result).figure.select_traces({"name": "Test (never seen)"})
    curve = max(traces, key=lambda trace: len(trace.y))
    assert curve.y == pytest.approx(result.curves["test_accuracy"].tolist(), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("V", {}),
        ("V", {"voting": "soft"}),
        ("ALL", {"voting": "weighted"}),
        ("CARUANA", {"measure": "mxe", "bags": 3}),
        ("SMT", {}),
        ("FCFSD", {"size": 9}),
        ("FCRMS", {"size": 9}),
        ("BCACC", {"size": 9, "testing": "refit"}),
    ],
)
def test_the_estimator_predicts_what_the_result_recorded(name, options):
    data = untidy_dataset()
    experiment = pruning.Experiment(data, "mixed", 25)
    result, test = experiment.run(name, **options), experiment.split.test
    estimator = pickle.loads(pickle.dumps(result.to_estimator()))
    combiner, predictions = result.selection.combiner, result.library.test
    recorded = combiner.decide(next(combiner.supports(predictions, result.weights[None])))
    assert estimator.predict(data.features.iloc[test]).tolist() == data.classes[recorded].tolist()


def test_ties_in_a_soft_vote_of_trees_survive_the_refit():
    experiment = pruning.Experiment("cmc", "homogeneous", 12)
    rows = (
        experiment.data.features.iloc[experiment.split.test],
        experiment.data.target.iloc[experiment.split.test],
    )
    for size in (2, 3, 4, 6):
        result = experiment.run("FSACC", voting="soft", size=size)
        assert result.to_estimator().score(*rows) == result.test_accuracy


def test_the_same_seed_selects_the_same_in_another_process_with_any_threads():
    code = (
        "import pruning; e = pruning.Experiment('glass', 'mixed', 30, seed=4, cache=False);"
        "print([e.run(m).selected.tolist() for m in ('FSFSD', 'BSMXE', 'EPRL')], "
        "e.train().test.probabilities.sum((0, 1)).tolist())"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ
            | dict.fromkeys(("PRUNING_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"), threads),
        )
        for threads in ("1", "5")
    }
    assert len(outputs) == 1


def test_heterogeneous_results_look_like_the_papers():
    runs = [pruning.Experiment(name) for name in ("credit-g", "car", "vehicle")]
    accuracy = {
        m: np.array([run.run(m).test_accuracy for run in runs])
        for m in ("FS", "EPRL", "ALL", "BSM", "FTACC")
    }
    assert (accuracy["FS"] > accuracy["ALL"]).all()
    assert accuracy["FTACC"].tolist() == accuracy["BSM"].tolist()
    assert abs(accuracy["EPRL"].mean() - accuracy["FS"].mean()) < 0.02


def test_selective_fusion_keeps_what_tukeys_test_cannot_separate():
    random = np.random.default_rng(0)
    folds = np.linspace(0.9, 0.7, 6)[:, None] + random.normal(0, 0.04, (6, 5))
    kept = as_good_as_best(folds, 0.05)
    assert kept.tolist() == (tukey_hsd(*folds).pvalue[folds.mean(1).argmax()] >= 0.05).tolist()
    assert 1 < kept.sum() < 6
    assert as_good_as_best(np.array([[1.0, 1.0], [1.0, 1.0], [0.5, 0.5]]), 0.05).tolist() == [
        True,
        True,
        False,
    ]


def test_the_papers_have_twenty_variants():
    assert len(PAPER_VARIANTS) == 20
    assert {"FSFSD", "BTCON"} <= set(PAPER_VARIANTS)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda e: e.run("FSFDS"), "Unknown method 'FSFDS'.*EPRL.*ACC, COM"),
        (lambda e: e.run("NOT_LOADED"), "pass the object itself in Python"),
        (lambda e: pruning.Experiment("iris", "not_loaded"), "pass the object itself in Python"),
        (lambda e: e.run("FSFSD", size=21), "count from 1 to 20"),
        (lambda e: e.run("FSFSD", periods=2), "no option 'periods'.*size, voting"),
        (lambda e: e.run("FSLFT"), "needs two classes"),
        (lambda e: pruning.Experiment("irish"), "Did you mean 'iris'.*credit-g"),
        (lambda e: pruning.Experiment("iris", "forest"), "heterogeneous, homogeneous"),
        (lambda e: pruning.Experiment("iris", models=0), "from 1 to 2,000"),
        (lambda e: pruning.Experiment(e.data.features), "read_dataset"),
    ],
)
def test_bad_input_is_refused_before_any_training(attempt, message, trainings):
    experiment = pruning.Experiment("iris", models=20)
    with pytest.raises(pruning.InputError, match=message):
        attempt(experiment)
    assert trainings == []
