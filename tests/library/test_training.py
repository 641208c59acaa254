import threading
import warnings
from collections import Counter

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

import pruning
from pruning.library import training
from pruning.library.families import mlp, svm
from pruning.library.grids import grid
from pruning.library.training_need import TrainingNeed
from pruning.progress import Cancelled, Progress
from tests.samples import untidy_dataset


def families(members):
    return list(Counter(member.family for member in members).values())


def test_the_papers_grids():
    study = grid("heterogeneous", 200, 600)
    assert families(study) == [28, 66, 100, 2, 4]
    assert families(grid("heterogeneous", 100, 600)) == [32, 32, 30, 2, 4]
    assert grid("mixed", 250, 600)[:200] == study
    assert study[1].parameters == {"hidden": 1, "momentum": 0.2}
    assert study[93].parameters == {"k": 600, "weights": "1-d"}
    assert [member.parameters["C"] for member in study[94:194:10]] == [
        10.0**power for power in range(-7, 3)
    ]
    assert pruning.Experiment("iris", "mixed").settings.models == 250


@pytest.mark.parametrize("kind", ["homogeneous", "heterogeneous", "mixed"])
@pytest.mark.parametrize("models", [1, 2, 10, 99, 201, 777])
def test_any_size_has_that_many_distinct_models(kind, models):
    members = grid(kind, models, 600)
    assert len({member.identity for member in members}) == len(members) == models
    if kind == "heterogeneous":
        assert abs(sum(member.family == "svm" for member in members) - models / 2) <= 1


@pytest.mark.parametrize(
    "data", ["breast-cancer", untidy_dataset()], ids=["two classes, many ties", "untidy"]
)
def test_shared_work_predicts_what_each_estimator_does_alone(data):
    experiment = pruning.Experiment(data, "mixed")
    library = experiment.train("S")
    problem, _ = training.encode_problem(experiment.source.recipe(), Progress())
    rows = problem.queries[-library.test.examples :]
    assert len(library) == 250
    for index, member in enumerate(library.members):
        if member.family in ("mlp", "ensemble") and index % 7:
            continue
        trainer = training.TRAINERS[member.family]
        fitted = trainer.fit(member, problem)
        assert fitted.predict(rows).tolist() == library.test.votes[index].tolist(), member
        probabilities = trainer.with_probabilities(fitted, problem).predict_proba(rows)
        # A twin of a training row weighs 1/d with d near 0, where rounding shows.
        tolerance = 1e-3 if member.family == "knn" else 1e-5
        assert probabilities == pytest.approx(library.test.probabilities[index], abs=tolerance), (
            member
        )


def test_neighbours_equal_plain_scikit_learn_where_nothing_ties():
    experiment = pruning.Experiment("diabetes", models=30)
    library, (problem, _) = (
        experiment.train("S"),
        training.encode_problem(experiment.source.recipe(), Progress()),
    )
    weights = {
        "uniform": "uniform",
        "1/d": "distance",
        "1-d": lambda d: (1 - d / np.sqrt(8)).clip(0),
    }
    neighbours = [
        (m.parameters, v)
        for m, v in zip(library.members, library.test.votes, strict=True)
        if m.family == "knn"
    ]
    assert {parameters["weights"] for parameters, _ in neighbours} == set(weights)
    for parameters, votes in neighbours:
        plain = KNeighborsClassifier(parameters["k"], weights=weights[parameters["weights"]])
        assert (
            plain.fit(problem.rows, problem.labels).predict(problem.queries[-len(votes) :]) == votes
        ).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_gradient_descent_matches_its_twin_in_scikit_learn(classes):
    random = np.random.default_rng(0)
    rows, labels = random.random((75, 4), np.float32), random.integers(classes, size=75)
    twin = MLPClassifier(
        (5,),
        "logistic",
        solver="sgd",
        alpha=0,
        batch_size=32,
        learning_rate_init=1e-30,
        momentum=0,
        shuffle=False,
    ).partial_fit(rows, labels, classes=range(classes))
    weights = tuple(np.vstack(layer) for layer in zip(twin.coefs_, twin.intercepts_, strict=True))
    # Without warm_start's help the optimiser is made afresh, with the new rate and no velocity.
    twin.set_params(
        warm_start=True, learning_rate_init=0.3, momentum=0.5, nesterovs_momentum=False, max_iter=4
    )
    with pytest.warns(UserWarning, match="Maximum iterations"):
        twin.fit(rows, labels)

    targets = np.eye(classes, dtype=np.float32)[labels][:, classes == 2 :].copy()
    mlp.descend(
        rows,
        targets,
        np.tile(np.arange(75), (4, 1)),
        weights,
        tuple(map(np.zeros_like, weights)),
        0.5,
    )
    for ours, *theirs in zip(weights, twin.coefs_, twin.intercepts_, strict=True):
        assert ours == pytest.approx(np.vstack(theirs), abs=1e-4)


def test_a_model_that_fails_is_reported_and_the_rest_go_on(monkeypatch):
    fit = svm.SVC.fit

    def fail_at_high_cost(machine, *data):
        if machine.C == 100:
            raise MemoryError("no room")
        return fit(machine, *data)

    monkeypatch.setattr(svm.SVC, "fit", fail_at_high_cost)
    result = pruning.Experiment("iris", cache=False).run("V")
    assert result.size == 190
    assert (
        "and 9 more, which failed to fit (MemoryError: no room, at test_training.py"
        in result.notes[0]
    )


def test_large_data_gets_sampled_svms_and_says_so(monkeypatch):
    monkeypatch.setattr(svm, "MOST_ROWS", 30)
    experiment = pruning.Experiment(untidy_dataset(), models=10, cache=False)
    result, test = experiment.run("V"), experiment.split.test
    assert "a sample of 30 of the 54" in result.notes[0]
    assert (
        result.to_estimator().score(
            experiment.data.features.iloc[test], experiment.data.target.iloc[test]
        )
        == result.test_accuracy
    )


def test_a_library_too_large_for_probabilities_still_votes(monkeypatch):
    expected = pruning.Experiment("iris", models=20).run("FSFSD").ranking
    monkeypatch.setattr(training, "MOST_PROBABILITIES", 100)
    experiment = pruning.Experiment("iris", models=20, cache=False)
    assert experiment.run("FSFSD").ranking.tolist() == expected.tolist()
    with pytest.raises(pruning.InputError, match="needs class probabilities"):
        experiment.run("FSMXE")


def test_cancelled_training_leaves_nothing_and_can_start_again(empty_cache):
    experiment = pruning.Experiment("iris", seed=77)
    progress = Progress(lambda progress: progress.fraction > 0.2 and progress.cancel())
    with pytest.raises(Cancelled):
        experiment.train("S", progress)
    assert progress.fraction < 1
    assert len(experiment.train("S")) == 200


def test_out_of_fold_predictions_are_not_memorised():
    experiment = pruning.Experiment("glass", "homogeneous", 10)
    accuracy = {letter: experiment.train(letter).evaluation.hits.mean() / 171 for letter in "TC"}
    assert experiment.train("C").evaluation.examples == 171
    assert accuracy["C"] < accuracy["T"] - 0.1
    refitted = experiment.train(TrainingNeed("C", "refit"))
    assert refitted.test.votes.tolist() == experiment.train("T").test.votes.tolist()
    assert refitted.evaluation.votes.tolist() == experiment.train("C").evaluation.votes.tolist()


@pytest.mark.parametrize("library", ["mixed", "modern"])
def test_training_leaves_the_warning_filters_as_they_were(library, monkeypatch):
    models = {"mixed": 100, "modern": 7}[library]  # So many that every family has one.
    experiment = pruning.Experiment("labor", library, models, cache=False)
    experiment.train("T")  # A library may add a filter of its own when it is first imported.
    before, restore = list(warnings.filters), warnings.catch_warnings.__exit__

    def lose_every_race(*arguments):
        if not threading.current_thread().name.startswith("pruning-train"):
            restore(*arguments)

    monkeypatch.setattr(warnings.catch_warnings, "__exit__", lose_every_race)
    assert len(experiment.train("S")) == models
    assert warnings.filters == before


def test_training_leaves_none_of_its_own_warning_filters():
    pruning.Experiment("labor", "heterogeneous", 10, cache=False).train("S")
    messages = " ".join(rule[1].pattern for rule in warnings.filters if rule[1])
    assert "Solver terminated" not in messages
    assert "unique classes" not in messages
