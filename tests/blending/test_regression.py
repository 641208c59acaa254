import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pruning
from pruning.blending.blend import STEPS
from tests import naive
from tests.prediction_files import save

RANDOM = np.random.default_rng(0)
Y = RANDOM.normal(50, 10, 120)
SAID = Y + RANDOM.normal(size=(4, 120)) * np.array([[3], [4], [5], [9]])
SCORES = {"rmse": metrics.root_mean_squared_error, "mae": metrics.mean_absolute_error}


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.parametrize("weights", [None, np.arange(120) % 3])
def test_the_search_equals_its_twin(name, weights):
    def error(mean):
        return SCORES[name](Y, mean, sample_weight=weights)

    found, expected = (
        pruning.blend(SAID, Y, name, weights),
        naive.blend(SAID, lambda m: -error(m), STEPS),
    )
    assert found.weights.to_numpy() == pytest.approx(expected)
    assert (found.score, found.best_model_score) == pytest.approx(
        (error(expected @ SAID), error(SAID[0]))
    )
    assert found.apply(SAID[:, :7]) == pytest.approx(expected @ SAID[:, :7])
    assert found.threshold is None


@pytest.mark.parametrize("truth", [Y, (Y / 10).round()])
def test_a_folder_is_told_to_be_regression_and_its_residuals_are_no_model(tmp_path, truth):
    said = SAID[:2] * truth.mean() / Y.mean()
    oof = pd.DataFrame(
        {"y_true": truth, "oak": said[0], "elm": said[1], "residual": truth - said[0]}
    )
    test = pd.DataFrame({"id": range(5), "elm": said[1, :5], "oak": said[0, :5]})
    found = pruning.blend(save(tmp_path, {"oof.csv": oof, "test.csv": test}))
    assert (found.metric, list(found.weights.index)) == ("rmse", ["oak", "elm"])
    assert found.test_predictions["y_true"].tolist() == pytest.approx(found.weights @ said[:, :5])


def test_the_parts_of_a_difference_are_no_models_of_it():
    random = np.random.default_rng(0)
    home, away = random.integers(10, 50, (2, 200))
    table = pd.DataFrame({"home_points": home, "away_points": away, "target": home - away})
    table[["ridge", "forest"]] = table[["target"]].to_numpy() + random.normal(0, 15, (200, 2))
    assert pruning.blend(table, "target", "rmse").weights.index.tolist() == ["ridge", "forest"]


def test_a_row_for_each_model_and_example_is_refused_with_a_remedy_that_works():
    truth = np.random.default_rng(0).integers(0, 1000, 20)
    long = pd.DataFrame({"model": ["a"] * 20 + ["b"] * 20, "id": [*range(20)] * 2})
    long = long.assign(actual=np.tile(truth, 2), prediction=[*(truth + 0.5), *(truth - 0.5)])
    with pytest.raises(pruning.InputError, match="columns='model', values='prediction'"):
        pruning.blend(long)
    wide = long.pivot(index=["id", "actual"], columns="model", values="prediction").reset_index()
    assert pruning.blend(wide).weights.to_dict() == {"a": 0.5, "b": 0.5}


def test_models_of_a_truth_that_is_mostly_zero_are_kept():
    random = np.random.default_rng(0)
    truth = (random.random(400) < 0.1) * random.normal(100, 5, 400)
    table = pd.DataFrame({name: 0.2 * truth + random.normal(8, 1, 400) for name in "ab"})
    assert pruning.blend(table.assign(target=truth), "target", "rmse").weights.index.size == 2
