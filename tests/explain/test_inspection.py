from dataclasses import replace

import numpy as np
import pytest

import pruning
from pruning.charts.run.candidates import candidates_chart
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain import narration
from pruning.explain.candidate_scores import contest_by_cases, contest_of
from pruning.explain.move import Move
from pruning.library.members import Member, TrainedLibrary
from pruning.methods.registry import METHODS, PAPER_VARIANTS
from pruning.methods.selection import Selection
from pruning.search.greedy import search
from pruning.search.predictions import encode_predictions
from tests import naive
from tests.samples import WORKED_MODELS, WORKED_TRUTH, awkward_predictions, random_predictions


def searched(predictions, y, name):
    """The Result of a greedy method on bare predictions, which serve as the test set too."""
    predictions, method = encode_predictions(predictions, y), METHODS[name]
    found = search(predictions, method.direction, method.measure)
    members = tuple(Member("knn", {"k": model}) for model in range(predictions.models))
    selection = Selection.nested(found.ranking, found.size, method.direction)
    return Result(
        Settings(method=name), TrainedLibrary(members, predictions, predictions), selection
    )


def worked(name, step):
    move = Move.at(searched(WORKED_MODELS, WORKED_TRUTH, name), step)
    return move, contest_of(move)


RUNS = [(name, {"o": 0.1} if name.endswith("MAR") else {}) for name in PAPER_VARIANTS] + [
    ("FSFSD", {"voting": "weighted"}),
    ("BSACC", {"voting": "soft"}),
    ("FSRMS", {}),
    ("BSROC", {}),
    ("BSDIF", {}),
    ("FSKWV", {}),
    ("AID", {}),
    ("CARUANA", {"steps": 15}),
    ("CARUANA", {"steps": 15, "measure": "mxe"}),
]


@pytest.mark.parametrize(("name", "options"), RUNS)
def test_the_scores_shown_are_those_that_the_search_used(experiment, name, options):
    result = experiment.run(name, **options)
    for step in range(1, len(result.selection.ensembles)):
        move = Move.at(result, step)
        contest = contest_of(move)
        score, measure, guide = contest.scores[move.model], contest.measure, result.selection.sizing
        assert contest.ranked[0] == move.model
        if prices := measure.prices_under(options):
            points = move.case_points(move.model, prices.cases).sum()
            assert score == pytest.approx(points / (move.before.sum() if prices.focus else 1))
            plain = contest_by_cases(move, measure)
            np.testing.assert_equal((plain.scores, plain.tied), (contest.scores, contest.tied))
        elif measure.performance:
            reached = guide.values if guide else result.steps["evaluation_accuracy"]
            assert score == pytest.approx(reached[step])
        accuracy = (move.evaluation.after == move.evaluation.truth).mean()
        assert accuracy == result.steps["evaluation_accuracy"][step]
    table = candidates_chart(contest).table
    assert table["score"].tolist() == contest.scores[table["model"]].tolist()


def test_fixed_and_broken_examples_are_those_whose_vote_changed():
    predictions, y = random_predictions(9, 60, 4)
    result = searched(predictions, y, "FSCON")
    for step in range(1, 9):
        before, after = (naive.vote(predictions[result.ranking[:k]]) == y for k in (step, step + 1))
        effect = Move.at(result, step).evaluation
        assert effect.fixed.tolist() == (after & ~before).tolist()
        assert effect.broken.tolist() == (before & ~after).tolist()


def test_the_worked_example_in_words():
    move, contest = worked("FSACC", 2)
    assert narration.why(move, contest) == (
        "k-NN 0 joins: of the 4 candidates, that gives the ensemble the highest accuracy. "
        "It is right on 1 of the ensemble's 1 mistake."
    )
    assert narration.tie_break(contest) is None
    assert narration.outcome(move, "evaluation") == (
        "it fixes 1 example and breaks 0, and accuracy goes from 90.0% to 100.0%"
    )


def test_a_move_is_told_by_the_results_metric(experiment):
    result = experiment.run("FSFSD", metric="log_loss", voting="soft")
    before, after = map(result.metric.write, result.curves.test_log_loss[1:3])
    assert narration.outcome(Move.at(result, 2), "test").endswith(f"from {before} to {after}")


@pytest.mark.parametrize("name", ["OO", "RANDOM"])
def test_accuracy_is_not_given_as_the_reason_for_a_first_pick_by_another_rule(name):
    move = Move.at(pruning.Experiment("iris", models=1).run(name), 0)
    assert "accuracy" not in narration.why(move, contest_of(move))


def test_a_tie_is_owned_up_to():
    move, contest = worked("FSFSD", 1)
    assert "joint highest" in narration.why(move, contest)
    assert narration.tie_break(contest).startswith(
        "All 5 candidates have exactly this score. The most"
    )
    identical = searched(*awkward_predictions()["identical"], "BSCON")
    assert narration.tie_break(contest_of(Move.at(identical, 1))).endswith(
        "The least accurate of them is taken, and as 5 tie for that too, "
        "the one with the lowest number."
    )


def test_with_no_step_given_it_is_the_one_that_made_the_chosen_ensemble(experiment):
    result = experiment.run("EPRL", epsilon_decay=0.01)
    chosen, last = Move.at(result, None), Move.at(result, len(result.selection.ensembles) - 1)
    assert chosen.after.tolist() == result.weights.tolist()
    assert last.step == chosen.step
    episode = result.selection.details.records[-1].episode + 1
    assert narration.why(last, contest_of(last)).startswith(f"Episode {episode} meets a subset")


def test_any_two_ensembles_can_be_inspected():
    weights = np.array([[1, 1, 0, 0, 0, 0], [2, 0, 1, 1, 0, 0]])
    selection = Selection(weights, 1, "step", np.array([1, 2]))
    move = Move.at(replace(worked("FSACC", 0)[0].result, selection=selection), None)
    assert narration.why(move, contest_of(move)) == (
        "From the previous step's ensemble, this one adds k-NN 2, k-NN 3 and drops k-NN 1 and "
        "gives more weight to k-NN 0."
    )
    expected = naive.vote(WORKED_MODELS[[0, 0, 2, 3]])
    assert move.result.library.evaluation.classes[move.evaluation.after].tolist() == list(expected)
