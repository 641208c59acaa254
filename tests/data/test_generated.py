import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

import pruning
from pruning.data.catalogue import GENERATED
from pruning.data.generated import SHAPES, best_accuracy, draw
from pruning.experiment.experiment import open_experiment
from tests.samples import untidy_dataset


def parts(seed=0, train_rows=30, selection_rows=20, overlap=0.2, label_noise=0.2):
    data, split = draw("moons", seed, train_rows, selection_rows, overlap, label_noise)
    table = np.column_stack([data.features, split.labels])
    return [table[rows] for rows in (split.training, split.selection, split.test)]


def test_more_rows_extend_the_same_draw_and_leave_the_test_rows_alone():
    for few, many in zip(parts(), parts(train_rows=70, selection_rows=55), strict=True):
        assert (many[: len(few)] == few).all()


def test_no_row_stands_in_two_sets_or_two_seeds():
    rows = np.vstack([*parts(overlap=0), *parts(seed=1, overlap=0)])
    assert len(np.unique(rows, axis=0)) == len(rows) == 2 * 5050


def test_label_noise_spoils_its_share_and_no_test_label():
    data, split = draw("waveform", 0, 2000, 2000, 0.2, 0.3)
    is_wrong = split.labels != data.codes
    assert is_wrong[:4000].mean() == pytest.approx(0.3, abs=0.02)
    assert not is_wrong[split.test].any()


@pytest.mark.parametrize("name", GENERATED)
def test_the_best_accuracy_is_what_the_true_densities_score(name):
    shape, (data, _) = SHAPES[name], draw(name, 0, 10, 10, 0.5, 0)
    assert (data.features.shape[1], len(data.classes)) == GENERATED[name][:2]
    u, v = (np.indices((30, 30)).reshape(2, -1) + 0.5) / 30
    centres = [shape.place(np.full(900, label), u, v).T for label in range(len(shape.classes))]
    squares = [cdist(data.features, each, "sqeuclidean") for each in centres]
    said = np.argmax([logsumexp(-each / 2 / shape.noise(0.5) ** 2, axis=1) for each in squares], 0)
    assert best_accuracy(name, 0.5) == pytest.approx((said == data.codes).mean(), abs=0.015)


def test_the_waveform_is_breimans():
    assert best_accuracy("waveform", 0.2) == pytest.approx(0.86, abs=0.01)


def test_on_rings_a_few_small_models_beat_the_best_one_and_all():
    results = [pruning.Experiment("rings", "small", seed=seed).run() for seed in range(5)]
    pruned, everyone, best = np.mean(
        [[s.test_accuracy for s in r.scores.values()] for r in results], 0
    )
    assert results[0].settings.best_accuracy > pruned > max(everyone, best) + 0.02


def test_an_experiment_with_another_seed_draws_again():
    first = pruning.Experiment(pruning.load_dataset("xor"), "small", selection_rows=50)
    second = open_experiment(first, seed=1)
    assert second.predictions()[0].shape == (24, 50)
    assert second.predictions("test")[0].shape == (24, 5000)
    assert not first.data.features.equals(second.data.features)


def test_a_users_dataset_is_never_replaced_by_a_generated_one_of_its_name():
    own = pruning.Dataset("wave", pd.DataFrame({"x": np.arange(40.0)}), pd.Series([0, 1] * 20))
    experiment = pruning.Experiment(own, "small", selection_share=0.5)
    assert experiment.predictions()[0].shape == (24, 20)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        ("iris", {"train_rows": 200}, "train_rows is for generated data.*rings"),
        ("rings", {"selection_share": 0.3}, "Set train_rows and selection_rows"),
        ("rings", {"overlap": 2}, "from 0.0 to 1.0"),
    ],
)
def test_a_setting_for_the_other_kind_of_data_is_refused(data, arguments, message):
    with pytest.raises(pruning.InputError, match=message):
        pruning.Experiment(data, **arguments)


@pytest.mark.parametrize("data", ["audiology", "moons", untidy_dataset()], ids=str)
def test_the_small_library_suits_any_data_and_refits_to_what_it_recorded(data):
    experiment = pruning.Experiment(data, "small")
    result, test = experiment.run("FSFSD", voting="soft"), experiment.split.test
    assert len(result.library) == 24
    rows = experiment.data.features.iloc[test], experiment.data.target.iloc[test]
    assert result.to_estimator().score(*rows) == result.test_accuracy
