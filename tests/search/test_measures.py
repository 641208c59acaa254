import numpy as np
import pytest

import pruning
from pruning.methods.thinning import ACCURACY_IN_DIVERSITY
from pruning.progress import Progress
from pruning.search.caruana import backfit, with_replacement
from pruning.search.greedy import candidate_scores, search
from pruning.search.measures import MEASURES, STUDY_MEASURES
from pruning.search.predictions import encode_predictions
from pruning.search.scorer import Scorer
from pruning.search.voting import Vote
from tests import naive
from tests.samples import awkward_predictions, random_predictions, random_probabilities

VOTINGS = ("plurality", "weighted", "soft")
OF_ENSEMBLES = [name for name, measure in MEASURES.items() if not measure.scores_model]


def awkward_probabilities(classes):
    """Identical, perfect, always-wrong and constant models, each of them certain."""
    some, y = random_predictions(1, 14, classes, seed=1)
    kinds = [some[0], y, (y + 1) % classes, 0 * y]
    libraries = [[kind] * 4 for kind in kinds] + [kinds]
    return [(np.eye(classes)[np.array(library)], y) for library in libraries]


def assert_scores_match_twin(measure, probabilities, y, voting, **options):
    predictions = encode_predictions(probabilities, y)
    for direction, members in [("forward", [0, 2]), ("backward", [0, 1, 3]), ("backward", [1, 2])]:
        inside = np.isin(range(len(probabilities)), members)
        scores = candidate_scores(predictions, inside, direction, measure, voting=voting, **options)
        for model in [1, 3] if direction == "forward" else members[:2]:
            after = sorted(set(members) ^ {model})
            expected = naive.ensemble_score(measure, probabilities, y, after, voting, **options)
            assert scores[model] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("measure", OF_ENSEMBLES)
@pytest.mark.parametrize("voting", VOTINGS)
def test_each_measure_equals_its_twin(measure, voting):
    for classes in [2] if MEASURES[measure].needs_two_classes else [2, 4]:
        assert_scores_match_twin(measure, *random_probabilities(5, 37, classes), voting)


@pytest.mark.parametrize("measure", OF_ENSEMBLES)
def test_each_measure_equals_its_twin_on_awkward_models(measure):
    for probabilities, y in awkward_probabilities(2 if MEASURES[measure].needs_two_classes else 3):
        assert_scores_match_twin(measure, probabilities, y, MEASURES[measure].usual_voting)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_no_measure_gives_nan_even_with_one_class_or_one_model(measure, direction):
    probabilities, y = random_probabilities(4, 9, 2)
    for case in [(probabilities, 0 * y), (probabilities[:1], y), *awkward_probabilities(2)]:
        for voting in VOTINGS:
            found = pruning.greedy(*case, direction=direction, measure=measure, voting=voting)
            assert np.isfinite(found.scores).all()
            assert sorted(found.ranking) == list(range(len(case[0])))


def test_benefit_follows_the_costs():
    costs = [[0, 1, 4], [9, -1, 2], [3, 3, 0]]
    assert_scores_match_twin("ben", *random_probabilities(5, 37, 3), "plurality", costs=costs)


@pytest.mark.parametrize("measure", STUDY_MEASURES, ids=lambda measure: measure.name)
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_the_general_search_agrees_with_the_compiled_one(measure, direction):
    # The soft vote of certain models is their plurality vote, but takes the general path.
    for predictions, y in [random_predictions(40, 90, 3), awkward_predictions()["all sorts"]]:
        compiled = pruning.greedy(predictions, y, direction=direction, measure=measure.name)
        general = pruning.greedy(
            np.eye(3)[predictions], y, direction=direction, measure=measure.name, voting="soft"
        )
        assert general.ranking.tolist() == compiled.ranking.tolist()
        assert general.curve.tolist() == compiled.curve.tolist()
        assert general.size == compiled.size


@pytest.mark.parametrize("measure", ["mxe", "ber", "roc", "dis", "dft"])
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_each_move_is_the_best_and_the_right_peak_sets_the_size(measure, direction):
    probabilities, y = random_probabilities(6, 40, 3)
    row, found = (
        MEASURES[measure],
        pruning.greedy(probabilities, y, direction=direction, measure=measure),
    )
    ranking, voting = found.ranking.tolist(), row.usual_voting

    def utility(members):
        return (-1 if row.lower_is_better else 1) * naive.ensemble_score(
            measure, probabilities, y, members, voting
        )

    for size in range(1, 6):
        before, after = (ranking[:size], ranking[: size + 1])[
            :: 1 if direction == "forward" else -1
        ]
        moves = ranking[size:] if direction == "forward" else before
        assert utility(after) == pytest.approx(
            max(utility(sorted({*before} ^ {move})) for move in moves)
        )
    accuracy = [
        (naive.decide(probabilities, y, ranking[:k], voting) == y).mean() for k in range(1, 7)
    ]
    peaks = [utility(ranking[:k]) for k in range(1, 7)] if row.performance else accuracy
    assert found.curve.tolist() == accuracy
    assert peaks[found.size - 1] == max(peaks)


@pytest.mark.parametrize("seed", range(3))
def test_aid_thinning_matches_its_twin(seed):
    predictions, y = random_predictions(11, 50, 2, seed)
    members, hits = list(range(11)), (predictions == y).sum(1)
    for removed in search(
        encode_predictions(predictions, y), "backward", ACCURACY_IN_DIVERSITY
    ).ranking[:0:-1]:
        assert removed == min(
            members,
            key=lambda m: (naive.accuracy_where_unsure(predictions, y, members, m, 2), hits[m]),
        )
        members.remove(removed)


def cross_entropy_problem(seed):
    probabilities, y = random_probabilities(12, 30, 3, seed)

    def utility(members):
        return np.log(probabilities[sorted(members)].mean(0)[range(30), y]).mean()

    return (
        encode_predictions(probabilities, y),
        Scorer.of(MEASURES["mxe"]),
        Vote(soft=True),
    ), utility


@pytest.mark.parametrize("seed", range(4))
def test_backfitting_matches_its_twin(seed):
    problem, utility = cross_entropy_problem(seed)
    path = backfit(*problem, 20, Progress())
    expected = naive.backfit(utility, 12, 12)
    assert [np.flatnonzero(row).tolist() for row in path.ensembles] == expected
    assert path.utilities == pytest.approx([utility(members) for members in expected])


@pytest.mark.parametrize(("start", "bags"), [(1, 1), (4, 1), (2, 3)])
def test_selection_with_replacement_matches_its_twin(start, bags):
    problem, utility = cross_entropy_problem(0)
    random = np.random.default_rng([7, 2])
    pools = [range(12)] if bags == 1 else [random.permutation(12)[:6] for _ in range(bags)]
    picks = np.array([naive.with_replacement(utility, pool, 15, start) for pool in pools])
    path = with_replacement(*problem, 15, Progress(), start, bags, seed=7)
    expected = [
        np.bincount(picks[:, :step].ravel(), minlength=12).tolist() for step in range(start, 16)
    ]
    assert path.ensembles.tolist() == expected
    assert path.ensembles.max() > 1


@pytest.mark.parametrize(
    ("labels", "arguments", "message"),
    [
        (True, {"measure": "mxe"}, "Cross-entropy needs class probabilities"),
        (True, {"voting": "soft"}, "Soft voting needs class probabilities"),
        (False, {"measure": "lft"}, "Lift needs two classes, and this data has 3"),
        (False, {"measure": "ben", "costs": "0,1;1,0"}, "2 rows, but the data has 3 classes"),
        (False, {"measure": "ben", "costs": [[0, 1]]}, "square table of finite numbers"),
        (False, {"voting": "loud"}, "plurality, weighted, soft"),
    ],
)
def test_a_measure_says_where_it_cannot_apply(labels, arguments, message):
    probabilities, y = random_probabilities(4, 20, 3)
    with pytest.raises(pruning.InputError, match=message):
        pruning.greedy(probabilities.argmax(2) if labels else probabilities, y, **arguments)


def test_decision_values_are_not_taken_for_probabilities():
    probabilities, y = random_probabilities(4, 20, 3)
    with pytest.raises(pruning.InputError, match="negative or do not sum to 1"):
        pruning.greedy(np.log(probabilities), y, voting="soft")
