from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning.explain.ballots import ballots_of, joining_order


@pytest.mark.parametrize(
    ("method", "options"), [("FSFSD", {}), ("BTACC", {"voting": "soft"}), ("FCCON", {})]
)
def test_the_map_of_the_vote_is_what_the_fitted_ensemble_predicts(method, options):
    iris = pruning.load_dataset("iris")
    features = iris.features.iloc[:, :2].mask(np.eye(150, 2, dtype=bool))
    experiment = pruning.Experiment(replace(iris, features=features), "small", subset=9)
    result = experiment.run(method, size=4, **options)
    ballots = ballots_of(result, 20)
    plane, centres = ballots.plane, (np.arange(ballots.plane.side) + 0.5) / ballots.plane.side
    (left, bottom), (right, top) = plane.bounds
    cells = [
        (left + x * (right - left), top - y * (top - bottom)) for y in centres for x in centres
    ]
    said = ballots.verdicts(result.weights[None], result.selection.combiner).classes[0, 20:]
    predicted = result.to_estimator().predict(pd.DataFrame(cells, columns=features.columns))
    assert (iris.classes[said] == predicted).mean() > 0.999
    assert (np.diff((ballots.predictions.votes[:, :20] == ballots.truth).sum(axis=0)) >= 0).all()


def test_each_point_is_the_example_that_was_voted_on():
    experiment = pruning.Experiment("moons", "small")
    result = experiment.run()
    ballots = ballots_of(result, 1000)
    points = pd.DataFrame(ballots.plane.points[ballots.examples], columns=["x1", "x2"])
    right = result.to_estimator().predict(points) == experiment.classes[ballots.truth]
    assert right.mean() == result.evaluation_accuracy
    assert joining_order(result, 2) == result.ranking[:3].tolist()
    assert joining_order(experiment.run("BSFSD"), 2) is None


def test_data_with_more_features_has_no_plane():
    assert ballots_of(pruning.Experiment("iris", models=5).run(), 10).plane is None
