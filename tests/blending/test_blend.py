import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pruning
from pruning.blending.blend import STEPS
from pruning.search.metrics import METRICS, Metric
from pruning.search.move_kernels import log_likelihood
from tests import naive
from tests.prediction_files import (
    MODELS,
    OOF,
    TEST,
    TEST_IDS,
    Y,
    arrays,
    file_a_model,
    made_up,
    save,
    wide,
)

BY_NAME = dict(zip(MODELS, OOF[..., 1], strict=True))


def utility(metric, y, weights=None):
    def of(shares):
        answers = shares if metric.needs_probabilities else shares.argmax(axis=1)
        return metric.sign * metric.score(answers, y, weights)

    return of


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_search_equals_its_twin_and_weights_equal_repeated_rows(name, classes):
    shares, y = made_up(150, classes, models=6)
    counts, metric = np.random.default_rng(0).integers(0, 4, 150), METRICS[name]
    for weights, twin in ((None, (shares, y)), (counts, naive.repeated(shares, y, counts))):
        found, score = pruning.blend(shares, y, name, weights), utility(metric, twin[1])
        expected = naive.blend(twin[0], score, STEPS)
        assert found.weights.to_numpy() == pytest.approx(expected)
        assert metric.sign * found.score == pytest.approx(score(np.tensordot(expected, twin[0], 1)))
        assert metric.sign * found.best_model_score == pytest.approx(max(map(score, twin[0])))
        assert metric.sign * found.average_score == pytest.approx(score(twin[0].mean(axis=0)))


@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "log_loss"])
@pytest.mark.parametrize("skew", [1, 12])
def test_histograms_and_tiles_pick_what_the_twin_picks_from_many_rows(name, skew):
    shares, y = made_up(9001, models=5)
    second = shares[..., 1] ** skew
    shares = np.stack([1 - second, second], axis=2)
    expected = naive.blend(shares, utility(METRICS[name], y), STEPS)
    assert pruning.blend(second, y, name).weights.to_numpy() == pytest.approx(expected)


def test_a_metric_of_ones_own():
    squares = Metric("mine", "mine", METRICS["brier_score"].score, True, needs_probabilities=True)
    assert pruning.blend(OOF, Y, squares).weights.equals(
        pruning.blend(OOF, Y, "brier_score").weights
    )


def test_sums_of_logarithms_hold_at_zero_and_one():
    own = np.random.default_rng(0).random(5003) ** 40
    own[:600], own[600:609] = 0, 1
    expected = np.log(own.clip(np.finfo(float).eps)).sum()
    for weights in (None, np.ones(5003)):
        found = log_likelihood(np.zeros(5003), own, 1.0, 1.0, weights)
        assert found == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", ["roc_auc", "average_precision"])
def test_confident_probabilities_keep_their_order(name):
    random = np.random.default_rng(0)
    y = random.random(1500) < 0.3
    logits = np.array([[1.5], [1.0], [0.5]]) * y + random.normal(size=(3, 1500))
    second = 1 / (1 + np.exp(-logits - np.array([[22], [0], [20]])))  # Two are 1 in 32 bits.
    found, score = pruning.blend(second, y, name), getattr(metrics, f"{name}_score")
    assert (found.best_model, found.best_model_score) == (0, pytest.approx(score(y, second[0])))
    assert found.members[name].tolist() == pytest.approx(
        [score(y, second[m]) for m in found.members.index]
    )
    shares = np.stack([1 - second, second], axis=2)
    assert found.weights.to_numpy() == pytest.approx(
        naive.blend(shares, utility(METRICS[name], y), STEPS)
    )
    assert any("takes 'True'" in note for note in found.notes) == (name != "roc_auc")


def test_each_fold_of_the_file_is_scored_by_the_weights_of_the_others():
    folds, held_out = np.arange(80) % 3, np.empty(80)
    for fold in range(3):
        score = partial(metrics.log_loss, Y[folds != fold])
        weights = naive.blend(OOF[:, folds != fold], lambda p, score=score: -score(p), STEPS)
        held_out[folds == fold] = weights @ OOF[:, folds == fold, 1]
    found = pruning.blend(wide(fold=folds), metric="log_loss")
    assert found.cross_validated_score == pytest.approx(metrics.log_loss(Y, held_out))


def test_the_order_of_the_rows_changes_nothing():
    one, other = pruning.blend(wide()), pruning.blend(wide()[::-1])
    assert one.scores == pytest.approx(other.scores)


def test_rows_marked_for_testing_choose_nothing():
    table = wide(split=["val", "val", "val", "test"] * 20)
    spoiled = table.assign(Actual_Churn=np.where(table["split"] == "test", 1 - Y, Y))
    assert pruning.blend(table).scores == pruning.blend(spoiled).scores
    assert "20 rows marked for testing" in pruning.blend(table).notes[0]


def test_the_verdict_says_whether_blending_helped():
    shares, y = made_up(600, models=4)
    noise = np.random.default_rng(0).random((40, 600))
    assert pruning.blend([*shares[..., 1], *noise[:3]], y).verdict.startswith("Blending helped")
    lucky = pruning.blend(noise, y)
    assert lucky.verdict.startswith("Blending did not help")
    assert lucky.score > 0.55 > lucky.cross_validated_score
    assert not any("leak" in note for note in pruning.blend([shares[0, :, 1], *noise], y).notes)


def test_a_model_scored_on_its_training_rows_is_named():
    assert not any("leak" in note for note in pruning.blend(BY_NAME, Y).notes)
    found = pruning.blend(BY_NAME | {"forest": 0.63 * Y + 0.37 * OOF[0, :, 1]}, Y)
    assert "'forest' may have been scored on training rows" in repr(found)


@pytest.mark.parametrize(
    ("form", "shape"),
    [
        (lambda p: p, (20, 2)),
        (lambda p: p[..., 1], (20,)),
        (lambda p: p[..., 1].T, (20,)),
        (lambda p: p[..., 1].tolist(), (20,)),
        (lambda p: list(p.astype(np.float32)), (20, 2)),
        (lambda p: dict(zip(["test", "y", "pred_a"], p[..., 1], strict=True)), (20,)),
        (lambda p: pd.DataFrame(p[..., 1].T), (20,)),
    ],
)
def test_every_form_in_memory_gives_the_same_blend(form, shape):
    expected = pruning.blend(BY_NAME, Y).weights.to_numpy()
    found = pruning.blend(form(OOF), np.array(["cat", "dog"])[Y].tolist())
    assert found.weights.to_numpy() == pytest.approx(expected)
    blended = found.apply(form(TEST))
    assert blended.shape == shape
    assert blended.reshape(20, -1)[:, -1] == pytest.approx(expected @ TEST[..., 1])


def test_models_are_found_by_name_and_rows_by_a_named_index():
    said = {name: pd.Series(p).rename_axis("id") for name, p in BY_NAME.items()}
    said["lgb"], said["bad"] = said["lgb"][::-1], 1 - said["cat"]
    found = pruning.blend(said, pd.Series(Y).rename_axis("id"), "log_loss")
    assert found.weights.to_dict() == {**pruning.blend(BY_NAME, Y, "log_loss").weights, "bad": 0}
    test = pd.DataFrame(TEST[..., 1].T, columns=MODELS)[MODELS[::-1]]
    assert found.apply(test) == pytest.approx(found.weights[MODELS] @ TEST[..., 1])
    with pytest.raises(pruning.InputError, match=repr(found.members.index[0])):
        found.apply(test.drop(columns=found.members.index[0]))


def test_files_give_a_submission_in_the_samples_form(tmp_path):
    found = pruning.blend(save(tmp_path, arrays()))
    assert found.test_predictions.to_dict("list") == {
        "id": TEST_IDS,
        "Chance": pytest.approx(found.weights @ TEST[..., 1]),
    }
    assert found.apply(sorted(tmp_path.glob("test_*"))) == pytest.approx(
        found.weights @ TEST[..., 1]
    )


def test_predicted_classes_are_blended_as_votes():
    votes = OOF.argmax(axis=2)
    found = pruning.blend(votes, Y, "accuracy")
    assert found.score == np.mean((found.apply(votes) > 0.5001) == Y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((OOF,), "Give them as y"),
        ((OOF, Y[1:]), "y has 79 rows"),
        ((OOF, OOF[0, :, 0], "roc_auc"), "regression"),
        ((OOF[:1], Y), "at least two"),
        ((OOF, Y, "rmsle"), "Unknown metric"),
        ((OOF, Y, "roc_auc", Y), "all of one class"),
        ((np.broadcast_to(0.5, (1000, 10**6)), np.arange(10**6) % 2), "200,000,000 predictions"),
    ],
)
def test_what_cannot_be_blended_says_why(arguments, message):
    with pytest.raises(pruning.InputError, match=message):
        pruning.blend(*arguments)


def test_memory_stays_within_three_times_the_input():
    shares, y = made_up(20_000, models=50)
    second = shares[..., 1].astype(np.float32)
    pruning.blend(second[:2, :100], y[:100])
    tracemalloc.start()
    pruning.blend(second, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * second.nbytes


def test_a_submission_is_of_the_class_that_the_files_were_of(tmp_path):
    files = {n: t.replace({"target": {0: "stay", 1: "churn"}}) for n, t in file_a_model().items()}
    found = pruning.blend(save(tmp_path, files))
    assert found.test_predictions["target"].tolist() == pytest.approx(found.weights @ TEST[..., 1])


def test_a_sample_submission_names_and_orders_the_classes(tmp_path):
    (oof, y), test = made_up(90, 3), made_up(12, 3, seed=1)[0]
    files = {
        f"{kind}_{m}.npy": p[m] for kind, p in (("oof", oof), ("test", test)) for m in range(3)
    }
    files["train.csv"] = pd.DataFrame({"status": np.array(["C", "CL", "D"])[y], "sex": [0, 1] * 45})
    sample = {"id": range(12), "Status_D": 0.3, "Status_C": 0.3, "Status_CL": 0.4}
    found = pruning.blend(save(tmp_path, files | {"sample_submission.csv": pd.DataFrame(sample)}))
    written = found.test_predictions
    assert (found.data.target, list(written)) == ("status", list(sample))
    assert written.iloc[:, 1:].to_numpy() == pytest.approx(
        np.tensordot(found.weights, test, 1)[:, [2, 0, 1]]
    )


def rare_positives(rows=600):
    random = np.random.default_rng(0)
    y = random.random(rows) < 0.08
    return 1 / (1 + np.exp(3 - 2 * y + random.normal(size=(3, rows)))), np.where(y, "yes", "no")


def test_a_threshold_is_chosen_within_each_fold_and_labels_follow_the_sample(tmp_path):
    (said, y), folds = rare_positives(), np.arange(600) % 3
    table = pd.DataFrame({"target": y, "fold": folds, **dict(zip(MODELS, said, strict=True))})
    sample = pd.DataFrame({"id": range(600), "answer": "no"})
    files = {"oof.csv": table, "test.csv": table[MODELS], "sample_submission.csv": sample}
    found, decided = pruning.blend(save(tmp_path, files), metric="balanced_accuracy"), y.copy()
    for fold in range(3):
        own = pruning.blend(said[:, folds != fold], y[folds != fold], "balanced_accuracy")
        decided[folds == fold] = np.where(
            own.apply(said[:, folds == fold]) > own.threshold, "yes", "no"
        )
    assert found.threshold_score == pytest.approx(metrics.balanced_accuracy_score(y, decided))
    assert found.threshold_score > found.cross_validated_score + 0.15
    mean, written = found.weights @ said, found.test_predictions["answer"]
    rates = metrics.roc_curve(y == "yes", mean)
    assert metrics.balanced_accuracy_score(y, written) == pytest.approx(
        (1 + max(rates[1] - rates[0])) / 2
    )
    assert found.submission(labels=False)["answer"].tolist() == pytest.approx(mean)


def test_f1_is_scikit_learns_and_needs_two_classes():
    found = pruning.blend(OOF, Y, "f1")
    assert found.score == pytest.approx(metrics.f1_score(Y, found.weights @ OOF[..., 1] > 0.5))
    with pytest.raises(pruning.InputError, match="F1 is not for 3 classes"):
        pruning.blend(*made_up(30, 3), "f1")


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda truth, said: np.mean(truth != said), "accuracy"),
        (lambda truth, shares: np.mean(((truth == "yes") - shares) ** 2), "brier_score"),
    ],
)
def test_a_function_of_ones_own_is_understood_by_trying_it(function, name):
    y = np.array(["no", "yes"])[Y]
    found, expected = pruning.blend(OOF, y, function), pruning.blend(OOF, y, name)
    assert found.weights.equals(expected.weights)
    assert (found.threshold, "lower as better" in found.notes[0]) == (expected.threshold, True)


@pytest.mark.parametrize("index", ["id", None])
def test_series_and_their_weights_are_aligned_by_their_index(index):
    weights, order = np.arange(80) % 4, np.random.default_rng(0).permutation(80)
    said = {name: pd.Series(p).rename_axis(index) for name, p in BY_NAME.items()}
    said["lgb"] = said["lgb"].iloc[order]
    y, shuffled = (pd.Series(each).rename_axis(index) for each in (Y, weights))
    found = pruning.blend(said, y[::-1], "log_loss", shuffled.iloc[order])
    assert found.score == pytest.approx(pruning.blend(BY_NAME, Y, "log_loss", weights).score)


def test_an_index_that_is_left_from_a_shuffle_is_not_followed():
    y = pd.Series(Y, np.random.default_rng(0).permutation(80))
    assert pruning.blend(pd.DataFrame(BY_NAME), y).scores == pruning.blend(BY_NAME, Y).scores
