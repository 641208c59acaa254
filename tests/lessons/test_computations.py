"""Each lesson's numbers against a slow twin, and its prose against its numbers."""

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier

import pruning
from pruning.data.catalogue import load_dataset
from pruning.export.presets import PRESETS
from pruning.lessons import agent, measures, shrinking, voting
from pruning.lessons.commentary import versus
from pruning.lessons.lattice import lattice_chart, path_of
from scripts import make_forest_lesson
from tests import naive
from tests.lessons.prepared import prepared


def arrays(predictions):
    return predictions.votes, predictions.truth


def naive_accuracy(predictions, members):
    return naive.hits(predictions.votes[list(members)], predictions.truth) / predictions.examples


def test_three_independent_voters_give_the_textbook_answer():
    assert voting.majority_accuracy(3, 0) == pytest.approx(0.7**3 + 3 * 0.7**2 * 0.3)
    assert voting.majority_accuracy(101, 1) == pytest.approx(0.7)


@pytest.mark.parametrize("correlation", [0.05, 0.3, 0.95])
def test_correlated_voters_are_beta_binomial_and_tend_to_their_ceiling(correlation):
    spread = 1 / correlation - 1
    expected = stats.betabinom.pmf(np.arange(16), 15, 0.7 * spread, 0.3 * spread)
    assert voting.right_votes(15, correlation) == pytest.approx(expected)
    both_right = voting.right_votes(2, correlation)[2]
    assert (both_right - 0.7**2) / (0.7 * 0.3) == pytest.approx(correlation)
    crowd = voting.majority_accuracy(2001, correlation)
    assert crowd == pytest.approx(voting.ceiling(correlation), abs=0.002)


@pytest.mark.parametrize("correlation", [0.0, 0.3, 1.0])
def test_the_drawn_panel_has_the_stated_accuracies(correlation):
    panel = voting.Voting().panel(correlation)
    assert panel.mean(axis=1) == pytest.approx(voting.SKILL, abs=0.04)
    majority = (panel.sum(axis=0) > voting.PANEL / 2).mean()
    assert majority == pytest.approx(voting.majority_accuracy(voting.PANEL, correlation), abs=0.01)


def test_a_few_independent_voters_beat_any_number_of_correlated_ones():
    assert voting.majority_accuracy(5, 0) > voting.ceiling(0.3)


def test_fewer_do_beat_all_and_the_third_member_repairs_the_first_two():
    lesson = prepared("boundary")
    test, order = lesson.result.library.test, lesson.result.ranking
    for step in (0, 6, len(order) - 1):
        accuracy = naive_accuracy(test, order[: step + 1])
        assert lesson.read(step).facts["accuracy"] == f"{accuracy:.1%}"
    assert lesson.read(2).facts["fixed"] > 2 * lesson.read(2).facts["broken"]
    assert all(run.test_accuracy > run.all_models.test_accuracy for run in lesson.results)


def test_the_agents_reward_rises_and_its_test_score_does_not_follow():
    lesson = prepared("agent")
    for results in ([lesson.result], lesson.results):
        early, late = np.mean([agent.early_and_late(result) for result in results], axis=0)
        reward_gain, test_gain = late - early
        assert reward_gain > 0.05
        assert test_gain < 0.01


def test_the_lattice_holds_every_subset_and_both_greedy_paths():
    lesson = prepared("lattice")
    predictions = lesson.searches["forward"][0].library.evaluation
    for subset in range(1, 32):
        members = [model for model in range(5) if subset >> model & 1]
        assert lesson.accuracy[subset] == naive_accuracy(predictions, members)
    for direction, results in lesson.searches.items():
        ranking, _ = naive.greedy(*arrays(predictions), direction, "acc")
        path = np.cumsum([2**model for model in ranking]).tolist()
        assert path_of(results[0]) == (path if direction == "forward" else path[::-1])
    for move in lesson.moves:
        assert move.path[-1] in move.options
        assert lesson.accuracy[move.path[-1]] == lesson.accuracy[move.options].max()


def test_the_lattices_text_fits_its_tiles_in_a_papers_column():
    figure, column = lattice_chart(prepared("lattice")).figure, PRESETS["column"]
    [texts] = [trace.text for trace in figure.data if trace.text]
    points_a_unit = 72 * column.inches / np.ptp(figure.layout.xaxis.range)
    for text, tile in zip(texts, figure.layout.shapes, strict=True):
        name, score = text.removeprefix("<b>").split("</b>")
        # Arial's widths: a bold capital takes 0.72 em at most, a digit 0.56, the rest 0.28.
        ems = 0.72 * len(name) + sum(0.56 if sign.isdigit() else 0.28 for sign in score)
        assert ems * column.font_size < (tile.x1 - tile.x0) * points_a_unit


def test_forward_search_does_miss_the_optimum_that_is_drawn():
    lesson = prepared("lattice")
    assert lesson.searches["forward"][0].evaluation_accuracy < lesson.accuracy.max()
    assert 0 < lesson.read(None).facts["forward_successes"] < len(lesson.accuracies)


@pytest.mark.parametrize("measure", measures.MEASURE.labels)
def test_the_price_list_ranks_candidates_as_the_measure_does(measure):
    judgement, members = prepared("measures").judgements[measure], list(range(measures.MEMBERS))
    votes = np.vstack([np.c_[members] < measures.MEMBERS_RIGHT, measures.IS_RIGHT]).astype(int)
    truth, candidates = np.ones(votes.shape[1], dtype=int), range(len(members), len(votes))
    exact = np.array([float(naive.score(votes, truth, members, m, measure)) for m in candidates])
    assert judgement.scores == pytest.approx(np.sqrt(exact) if measure == "mar" else exact)
    merits = -exact if measure == "mar" else exact
    assert judgement.winner == merits.argmax() == judgement.collected.argmax()
    assert np.corrcoef(merits, judgement.collected)[0, 1] == pytest.approx(1)


def test_every_measure_has_a_winner_of_its_own_and_accuracy_passes_over_the_strongest():
    winners = {name: each.winner for name, each in prepared("measures").judgements.items()}
    assert len(set(winners.values())) == len(winners)
    assert winners["acc"] != measures.IS_RIGHT.sum(axis=1).argmax()


def test_the_training_set_ruins_mixed_models_and_not_bagged_trees():
    lesson = prepared("overfitting")
    direct = pruning.Experiment("ionosphere", models=30, seed=2).run("FTACC")
    shown = lesson.accuracies("mixed", "training")[:, 2]
    assert shown.tolist() == [direct.evaluation_accuracy, direct.test_accuracy]

    def loss(library):
        held_out, reused = (lesson.accuracies(library, on)[1] for on in ("selection", "training"))
        return held_out.mean() - reused.mean()

    assert loss("mixed") > 0.03
    assert loss("trees") < 0.01


def test_the_tie_rule_alone_makes_backward_search_keep_more():
    lesson = prepared("ties")
    predictions = lesson.results["backward", "first-peak"][0].library.evaluation
    ranking = lesson.results["backward", "first-peak"][0].ranking
    curve = np.array([naive_accuracy(predictions, ranking[:size]) for size in range(1, 51)])
    peaks = np.flatnonzero(curve == curve.max()) + 1
    assert lesson.sizes("backward", "first-peak")[0] == peaks.max()
    assert lesson.sizes("backward", "smallest-peak")[0] == peaks.min()

    forward = lesson.sizes("forward", "first-peak")
    assert forward.tolist() == lesson.sizes("forward", "smallest-peak").tolist()
    assert lesson.sizes("backward", "first-peak").mean() > 2 * forward.mean()
    assert lesson.sizes("backward", "smallest-peak").mean() < forward.mean() + 1


def test_the_forests_curves_are_those_of_the_public_functions():
    data, trial, at = load_dataset(shrinking.DATASET), prepared("shrinking").trials[1], 3
    X, y, size = data.features.to_numpy(float), data.codes, shrinking.SIZES[at]
    training, test = make_forest_lesson.split(len(y), seed=1)
    held_out, rest = np.split(training, [shrinking.HELD_OUT])

    def forest(trees, rows):
        return RandomForestClassifier(trees, random_state=1).fit(X[rows], y[rows])

    whole, other = forest(shrinking.FOREST, training), forest(shrinking.FOREST, rest)
    pruned = pruning.PrunedEnsembleClassifier(other, size=size, voting="soft", prefit=True)
    for drawn, model in [
        (trial.whole, whole),
        (trial.first[at], forest(size, training)),
        (trial.selection[at], pruned.fit(X[held_out], y[held_out])),
        (trial.imitation[at], pruning.shrink(whole, X[training], size, random_state=1)),
    ]:
        assert drawn == model.score(X[test], y[test])


def test_imitation_beats_choosing_among_equals_whose_promise_is_luck():
    lesson = prepared("shrinking")
    first, imitation, selection, promised, unselected = (
        lesson.by_seed(name).mean(axis=0)[-len(shrinking.TREES.labels) :]
        for name in ("first", "imitation", "selection", "promised", "unselected")
    )
    assert (imitation > np.maximum(first, selection)).all()
    assert (abs(selection - first) < 0.015).all()
    assert (selection > unselected).all()
    assert (promised > selection + 0.04).all()
    assert (selection < lesson.by_seed("whole").mean() - 0.01).all()


def test_a_gap_in_words_is_that_of_the_figures_shown():
    assert versus(0.8049, 0.7951) == "1.0 points above"
    assert versus(0.7, 0.75) == "5.0 points below"
    assert versus(0.80004, 0.8) == "level with"
