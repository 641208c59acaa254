"""The published orderings against their slow definitions, and the plain baselines."""

import ast
import inspect
import math
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import pruning
from pruning.methods import orderings
from tests.samples import awkward_predictions, random_predictions

each_seed = pytest.mark.parametrize("seed", range(4))


@each_seed
def test_orientation_orders_by_the_angle_to_the_reference(seed):
    predictions, y = random_predictions(12, 60, 3, seed)
    signatures, diagonal = 2.0 * (predictions == y) - 1, np.ones(60)
    ensemble = signatures.mean(axis=0)
    reference = diagonal - (diagonal @ ensemble) / (ensemble @ ensemble) * ensemble
    assert reference @ ensemble == pytest.approx(0)
    angles = [
        math.acos(c @ reference / math.hypot(*c) / math.hypot(*reference)) for c in signatures
    ]
    order = sorted(range(12), key=angles.__getitem__)
    mean = np.mean([angle for angle in angles if angle < math.pi / 2])
    assert orderings.orientation(predictions, y).tolist() == order
    assert orderings.orientation(predictions, y, cut=True).tolist() == [
        m for m in order if angles[m] < mean
    ]


@each_seed
def test_kappa_pruning_takes_the_least_agreeing_pairs(seed):
    predictions, y = random_predictions(8, 60, 3, seed)
    pairs = sorted(
        combinations(range(8), 2), key=lambda pair: cohen_kappa_score(*predictions[[*pair]])
    )
    assert orderings.kappa(predictions, y) == list(dict.fromkeys(m for pair in pairs for m in pair))


@each_seed
@pytest.mark.parametrize("rho", [0.2, 0.5, 1])
def test_drep_is_the_papers_algorithm_on_two_classes(seed, rho):
    predictions, y = random_predictions(11, 50, 2, seed)
    h, signs = 2 * predictions - 1, 2 * y - 1

    def error(members):
        return np.mean((1 - np.sign(h[members].sum(axis=0) * signs)) / 2)

    chosen = [min(range(11), key=lambda model: error([model]))]
    while left := [model for model in range(11) if model not in chosen]:
        left.sort(key=lambda model: h[model] @ h[chosen].sum(axis=0))
        tried = left[: math.ceil(round(rho * len(left), 9))]
        chosen.append(min(tried, key=lambda model: error([*chosen, model])))
    assert orderings.diversity_regularized(predictions, y, rho) == chosen


@pytest.mark.parametrize("case", awkward_predictions())
@pytest.mark.parametrize(
    "order", [orderings.orientation, orderings.kappa, orderings.diversity_regularized]
)
def test_awkward_models_still_get_an_order(order, case):
    predictions, y = awkward_predictions()[case]
    assert sorted(order(predictions, y)) == list(range(len(predictions)))


def test_they_need_only_public_names():
    imports = [
        n
        for n in ast.walk(ast.parse(inspect.getsource(orderings)))
        if isinstance(n, ast.ImportFrom)
    ]
    ours = [
        (n.module, name.name) for n in imports for name in n.names if n.module.startswith("pruning")
    ]
    assert ours == [("pruning", "Ordering")]


def test_the_plain_baselines(experiment):
    predictions, y = experiment.predictions()
    hits = (predictions == y).sum(axis=1)
    assert hits[experiment.run("TOPK", size=5).selected].tolist() == sorted(hits)[::-1][:5]
    drawn = {
        tuple(experiment.run("RANDOM", size=5, search_seed=s).selected) for s in (0, 0, 1, None)
    }
    assert len(drawn) == 2


def test_no_modern_model_is_useless_and_each_refits_to_what_it_predicted():
    experiment = pruning.Experiment("iris", "modern", 21)
    result, rows = experiment.run("V", voting="soft"), experiment.split.test
    assert (result.members["family"].nunique(), result.notes) == (7, ())
    assert result.members["test_accuracy"].min() > 0.7
    shares = result.to_estimator().predict_proba(experiment.data.features.iloc[rows])
    assert shares == pytest.approx(result.library.test.probabilities.mean(axis=0), abs=1e-4)
    assert len(set(result.settings.parts.library.members(60, 30))) == 60


def test_constant_models_among_those_kept_are_remarked():
    result = pruning.Experiment("credit-g", models=30).run("KAPPA", size=10)
    assert "4 of the 10 kept models gave one answer for every" in " ".join(result.notes)


def test_a_lone_model_is_scored_by_its_probabilities_and_a_hard_vote_says_that_it_is_not():
    experiment = pruning.Experiment("heart-statlog", models=12)
    best, (said, y) = experiment.run("BEST"), experiment.predictions("test", probabilities=True)
    expected = pytest.approx(roc_auc_score(y, said[best.selected[0], :, 1]))
    assert best.score("roc_auc") == best.test_roc_area == best.best_single.test_roc_area == expected
    hard = experiment.run("FSFSD", metric="log_loss")
    assert "set voting to 'soft'" in hard.notes[0]
    assert "hard vote" in repr(hard)
