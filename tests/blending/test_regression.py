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
