import tracemalloc

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning.library import grids
from pruning.library.families import bayes, knn, svm
from pruning.library.members import Member
from pruning.library.trainer import Problem
from pruning.progress import Progress


def problem_of(rows, features, classes, progress=None):
    table = np.random.default_rng(0).random((rows, features))
    return Problem(
        table, np.arange(rows) % classes, np.arange(classes), table[:200], 0, progress or Progress()
    )


def test_neighbours_are_sought_in_a_sample_and_say_so(monkeypatch):
    for module in (grids, knn):
        monkeypatch.setattr(module, "MOST_NEIGHBOURS", 40)
    experiment = pruning.Experiment("iris", models=20, cache=False)
    result, test = experiment.run("V"), experiment.split.test
    assert "k-NN models were trained on a sample of 40 of the 90" in result.notes[0]
    assert max(member.parameters.get("k", 0) for member in result.library.members) <= 40
    fitted, rows = result.to_estimator(), experiment.data.features.iloc[test]
    said = fitted[-1].transform(fitted[0].transform(rows))
    assert said.T.tolist() == result.library.test.votes.tolist()


@pytest.mark.parametrize(
    ("trainer", "member"),
    [
        (knn.Neighbours(), Member("knn", {"k": 3, "weights": "uniform"})),
        (svm.SupportVectors(), Member("svm", {"C": 1.0, "kernel": "rbf", "gamma": 1.0})),
    ],
)
def test_progress_moves_within_shared_work(monkeypatch, trainer, member):
    monkeypatch.setattr(knn, "_DISTANCES_A_BLOCK", 6000)
    monkeypatch.setattr(svm, "_CELLS_A_BLOCK", 6000)
    seen = []
    problem = problem_of(300, 3, 2, Progress(lambda progress: seen.append(progress.fraction)))
    problem.progress.begin("Training", trainer.seconds(member, problem))
    list(trainer.predict([member], problem))
    assert len(set(seen)) > 10
    assert seen[-1] == pytest.approx(1)


def test_kernel_bayes_bounds_its_memory():
    problem, trainer = problem_of(300, 3000, 100), bayes.NaiveBayes()
    tracemalloc.start()
    fitted = trainer.fit(Member("bayes", {"density": "kernel"}), problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert fitted.predict(problem.rows[:20]).tolist() == problem.labels[:20].tolist()
    assert "in 27 steps" in trainer.notes(problem)[0]


def test_exported_ensemble_keeps_classes_that_sort_as_numbers():
    sizes = np.linspace(0.5, 3, 60)
    data = pruning.read_dataset(pd.DataFrame({"x": sizes, "class": np.where(sizes > 2, 10.5, 2.5)}))
    fitted = pruning.Experiment(data, "homogeneous", 3).run("V").to_estimator()
    assert fitted.classes_.tolist() == ["2.5", "10.5"]
    assert fitted.predict(data.features.iloc[[0, -1]]).tolist() == ["2.5", "10.5"]
