import pickle
import re

import numpy as np
import pytest

import pruning
from pruning.data.catalogue import catalogue
from pruning.data.encoding import encoding_notes
from pruning.data.outliers import Bounds, bounds_of


def iris(spoil):
    data = pruning.load_dataset("iris")
    return pruning.read_dataset(spoil(data.features.copy()).assign(species=data.target))


def marked(features):
    features.iloc[0], features.iloc[70, 2] = 999999999, -9999
    return features


@pytest.mark.parametrize(
    ("spoil", "note"),
    [(marked, "in 2 rows of 'sepallength'.*999999999"), (lambda x: x * 1e-20, "very near 0")],
    ids=["marked", "tiny"],
)
@pytest.mark.parametrize("library", ["homogeneous", "heterogeneous"])
def test_models_are_not_blinded(spoil, note, library):
    data = iris(spoil)
    experiment = pruning.Experiment(data, library, 10, cache=False)
    result, test = experiment.run("BEST"), experiment.split.test
    assert result.test_accuracy > 0.8
    assert re.search(note, result.notes[0])
    saved = pickle.dumps(result.to_estimator())
    assert b"pruning" not in saved
    said = pickle.loads(saved).predict(data.features.iloc[test])
    assert said.tolist() == data.classes[result.library.test.votes[result.selected[0]]].tolist()


def test_reader_names_the_wild_rows():
    assert "such as '999999999', are in rows 1 and 71" in " ".join(iris(marked).notes)


@pytest.mark.parametrize(
    ("values", "reach"),
    [
        ([0, 10, *[1e9] * 50], Bounds(high=11)),
        ([*range(11), 9999, 1e9, -1e9, np.nan], Bounds(-1, 11)),
        ([0, 1e9], Bounds()),
        ([*[0] * 9, 1, 2, 606], Bounds()),
        (np.geomspace(1, 1e6, 30), Bounds()),
        ([0, 2.0**-70], Bounds(factor=2.0**69)),
    ],
)
def test_reach(values, reach):
    assert bounds_of(np.array(values, dtype=float)) == reach


def test_no_bundled_dataset_is_touched():
    names = [name for name, entry in catalogue().items() if entry.file]
    assert [name for name in names if encoding_notes(pruning.load_dataset(name))] == []
