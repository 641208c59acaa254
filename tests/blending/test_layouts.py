"""One known set of predictions in many layouts: each is read rightly, or refused with its cause."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning.errors import Question
from tests.prediction_files import made_up, save

CLASSES = [
    *([0, 1], [-1, 1], ["no", "yes"], ["B", "M"], ["N", "Y"], ["<=50K", ">50K"], ["churn", "stay"]),
    *([1, 2, 3], ["A", "A+", "A-"]),
]
NAMES = [
    ["oak", "elm", "ash"],
    ["xgb_no_smote", "lgb_no_smote", "knn_n5"],
    ["model_a", "model_b", "model_m"],
    ["svm_0", "svm_1", "svm_2"],
    ["500", "300", "700"],
]


@cache
def known(rows, classes):
    (oof, y), test = made_up(rows, classes), made_up(rows // 3, classes, seed=1)[0]
    return oof, y, test, pruning.blend(oof, y, "log_loss").weights.to_numpy()


def write(folder, seed):
    """Returns the models' names, their weights, and the submission's columns."""
    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    classes, models, rows = pick(*CLASSES), pick(*NAMES), pick(90, 90, 400, 2500)
    oof, y, test, weights = known(rows, len(classes))
    shape, keys = pick("wide", "files", "folders", "arrays"), pick("id", "id", "index", None)
    keys = None if shape == "arrays" else keys
    every = list(range(len(classes)))
    given = every if len(classes) > 2 else pick(every, [1], [1], [0])
    tested = given if len(given) != 2 or shape in ("arrays", "wide") else pick(every, [0], [1])
    is_named = len(given) > 1 or pick(False, False, True)
    ids = pick(np.arange(rows) + 1001, np.array([f"c{n}" for n in range(rows)]))
    test_ids, truth, files = np.arange(len(test[0])) + 9001, np.array(classes)[y], {}
    has_train = shape == "arrays" or pick(True, False)

    def table(said, stems, places, is_oof):
        columns = {
            f"{stem}_{classes[place]}" if is_named else stem: own[:, place]
            for own, stem in zip(said, stems, strict=True)
            for place in places
        }
        if is_oof and not has_train:
            columns["target"] = truth
        if is_oof and len(given) == 1 and pick(False, True):
            mean = said[..., 1].mean(axis=0)
            columns["predicted_label"] = np.array(classes)[mean.round().astype(int)]
            columns |= {"abs_error": abs(y - mean), "confidence": np.maximum(mean, 1 - mean)}
            columns["smoker"] = np.array(classes)[random.integers(2, size=rows)]
        frame = pd.DataFrame(columns).sample(frac=1, axis=1, random_state=random)
        if keys == "id":
            frame.insert(0, "id", ids if is_oof else test_ids)
        frame = frame.sample(frac=1, random_state=random) if keys and pick(True, False) else frame
        return frame.reset_index(names="") if keys == "index" else frame

    for kind, said, places in (("oof", oof, given), ("test", test, tested)):
        if shape == "wide":
            files[f"{kind}.csv"] = table(said, models, places, kind == "oof")
        for model, own in zip(models, said, strict=True):
            if shape == "arrays":
                files[f"{kind}_{model}.npy"] = own[:, places].squeeze()
            elif shape != "wide":
                name = f"{kind}_{model}.csv" if shape == "files" else f"{model}/{kind}.csv"
                files[name] = table(own[np.newaxis], ["prob"], places, kind == "oof")
    if has_train:
        files["train.csv"] = pd.DataFrame(
            {"id": ids, "age": random.random(rows) * 80, "target": truth}
        )
    if pick(True, False):
        files["scores.csv"] = pd.DataFrame(random.random((12, 2)), columns=["auc", "seconds"])
        files["features.csv"] = pd.DataFrame(random.normal(size=(rows, 3))).add_prefix("f")
    wanted = every if len(classes) > 2 else [pick(0, 1)]
    expected = {f"prob_{classes[place]}": weights @ test[..., place] for place in wanted}
    files["sample_submission.csv"] = pd.DataFrame({"id": test_ids} | dict.fromkeys(expected, 0.5))
    save(folder, files)
    return models, weights, pd.DataFrame(expected, test_ids)


def check(folder, seed):
    """Returns whether it was read with no question."""
    models, weights, expected = write(folder, seed)
    try:
        found = pruning.blend(folder, metric="log_loss")
    except Question:
        return False
    by_name = [next(w for name, w in found.weights.items() if name.startswith(m)) for m in models]
    assert (len(found.weights), by_name) == (3, pytest.approx(weights))
    written = found.test_predictions
    written = written.set_index(written["id"].astype(int).to_numpy()).sort_index()
    pd.testing.assert_frame_equal(written.drop(columns="id"), expected)
    return True


def test_every_layout_gives_the_right_blend_or_a_question(tmp_path_factory):
    outcomes = [check(tmp_path_factory.mktemp("layout"), seed) for seed in range(60)]
    assert np.mean(outcomes) > 0.9
