"""Nothing that a caller or another thread does changes a later answer."""

import gc
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning.comparison.run import Run
from pruning.library import cache
from pruning.progress import Progress


def small(data="iris", **arguments):
    return pruning.Experiment(data, "homogeneous", 6, **arguments)


@pytest.mark.usefixtures("empty_cache")
def test_edited_data_is_other_data():
    clean, data = small(seed=1, cache=False).run().curves, pruning.load_dataset("iris")
    begun = small(data, seed=1)
    small(data).run()
    data.features.iloc[:, :] = begun.data.features.iloc[:, :] = 0.0
    assert small(data, seed=1).run().test_accuracy < 0.5
    assert begun.run().curves.equals(clean)
    cache.SHARED.clear()
    assert small(seed=1).run().curves.equals(clean)


def test_what_is_handed_out_is_a_copy_or_cannot_be_written(experiment):
    result, found = (
        experiment.run("BSFSD", size=9),
        pruning.greedy(*experiment.predictions(), size=9),
    )
    ranking, curves = result.ranking.tolist(), result.curves.copy()
    for array in (result.selected, result.ranking, result.weights, found.selected):
        array.sort()
    for array in (*experiment.predictions(probabilities=True), *experiment.predictions()):
        array[:] = array.flat[0]
    (edited := result.curves).iloc[:, :2] = 0
    for same in (result, experiment.run("BSFSD", size=9)):
        assert (same.ranking.tolist(), same.curves.equals(curves)) == (ranking, True)
    assert not edited.equals(curves)
    assert found.ranking[:9].tolist() != sorted(found.ranking[:9])
    evaluation = result.library.evaluation
    for array in (
        evaluation.votes,
        evaluation.probabilities,
        evaluation.hits,
        experiment.split.test,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_concurrent_methods_train_each_key_once(trainings):
    experiment = small()
    jobs = [("FCACC", "average"), ("FCACC", "refit")] * 2
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: experiment.run(job[0], testing=job[1]), jobs))
    assert len(trainings) == len({recipe.key for recipe in trainings}) == 6


@pytest.mark.usefixtures("empty_cache")
def test_a_library_on_disk_counts_as_trained():
    small().run()
    cache.SHARED.clear()
    assert (small().is_trained("S"), small().is_trained("T")) == (True, False)


def test_a_result_keeps_only_its_own_library_alive():
    experiment = small(cache=False)
    other, result = weakref.ref(experiment.train("T")), experiment.run("FSFSD")
    del experiment
    gc.collect()
    assert other() is None
    assert len(result.to_estimator().predict(pruning.load_dataset("iris").features)) == 150


def test_a_warning_filter_set_during_a_training_outlasts_it():
    def listen(progress):
        if progress.fraction == 1:
            warnings.filterwarnings("ignore", "set meanwhile")

    pruning.Experiment("iris", "homogeneous", 1, cache=False).train("S", Progress(listen))
    assert any(rule[1] and rule[1].pattern == "set meanwhile" for rule in warnings.filters)


def test_a_study_does_not_count_another_threads_time(monkeypatch):
    monkeypatch.setattr("time.process_time", lambda: pytest.fail("The whole process's clock."))
    assert Run.of(small(cache=False).run()).training_seconds > 0


def test_the_smallest_peak_is_that_of_the_measure():
    result = pruning.Experiment("glass", "homogeneous", 20).run("FSMXE")
    by_accuracy = result.curves["evaluation_accuracy"].argmax() + 1
    assert Run.of(result).smallest_peak == result.size != by_accuracy


def test_a_class_of_one_row_in_sixty_is_said_to_be_untested():
    features = pd.DataFrame({"x": np.arange(60.0)})
    data = pruning.Dataset("rare", features, pd.Series(["no"] * 59 + ["yes"]))
    result = pruning.Experiment(data, models=12).run("AUTO")
    assert len(result.library) == 12
    assert "Every test row is of the class 'no'" in " ".join(result.notes)
    assert "Error" not in " ".join(result.notes)
    assert result.to_estimator().predict(features[:2]).tolist() == ["no", "no"]
