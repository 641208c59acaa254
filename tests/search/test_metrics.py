from functools import partial

import numpy as np
import pytest
from sklearn import metrics

import pruning
from pruning.search.metrics import ACCURACY, METRICS, intervals
from pruning.search.predictions import PredictionMatrix, encode_predictions
from pruning.search.voting import PLURALITY, Vote
from tests.samples import random_predictions, random_probabilities

THEIRS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1_macro": partial(metrics.f1_score, average="macro"),
    "matthews_corrcoef": metrics.matthews_corrcoef,
    "roc_auc": partial(metrics.roc_auc_score, multi_class="ovr"),
    "average_precision": metrics.average_precision_score,
    "log_loss": metrics.log_loss,
    "brier_score": metrics.brier_score_loss,
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", THEIRS)
def test_a_metric_equals_scikit_learns(name, classes, soft, weighted):
    probabilities, y = random_probabilities(3, 80, classes)
    weights = np.random.default_rng(1).random(80) * 3 if weighted else None
    votes = probabilities.argmax(axis=2)
    given = PredictionMatrix(votes, y, np.arange(classes), probabilities, weights)
    shares = (probabilities if soft else np.eye(classes)[votes]).mean(axis=0)
    answers = shares[:, 1] if classes == 2 else shares
    answers = answers if METRICS[name].needs_probabilities else shares.argmax(axis=1)
    ours = METRICS[name].of(given, np.ones(3, dtype=int), Vote(soft))
    assert ours == pytest.approx(THEIRS[name](y, answers, sample_weight=weights))


def test_an_interval_is_wilsons_or_the_bootstraps():
    assert intervals.wilson_interval(0.8, 100) == pytest.approx((0.7112, 0.8666), abs=1e-4)
    given, members = encode_predictions(*random_predictions(5, 2000, 2)), np.ones(5, dtype=int)
    # On balanced classes the two metrics nearly agree, and so should their intervals.
    assert intervals.interval(
        METRICS["balanced_accuracy"], given, members, PLURALITY
    ) == pytest.approx(intervals.interval(ACCURACY, given, members, PLURALITY), abs=0.006)


def test_the_chance_band_holds_nine_random_orders_in_ten():
    given, random = encode_predictions(*random_predictions(30, 400, 3)), np.random.default_rng(5)
    low, high = intervals.chance_band(ACCURACY, given, PLURALITY)
    for size in (1, 3, 10):
        scores = ACCURACY.curve(
            given, np.array([random.permutation(30) < size for _ in range(400)])
        )
        assert 0.8 < np.mean((low[size - 1] <= scores) & (scores <= high[size - 1])) < 0.98
    assert low[-1] == high[-1] == ACCURACY.of(given, np.ones(30, dtype=int))


def test_the_class_that_average_precision_finds_is_named():
    result = pruning.Experiment("breast-w", "homogeneous", 5).run("FSAPR")
    assert any("the rarer class, 'malignant'" in note for note in result.notes)
