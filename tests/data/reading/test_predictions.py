import io

import numpy as np
import pytest

from pruning import InputError, read_predictions
from pruning.data.reading.formats import read_table
from pruning.data.reading.predictions import holds_predictions
from tests.tables import AWKWARD, MODEL_NAMES, as_csv, fruit, predictions

HALVES = ["validation", "test"] * 30


def read(table, *target, **options):
    return read_predictions(io.BytesIO(as_csv(table)), *target, **options)


@pytest.mark.parametrize("labels", [["b", "a", "c"], [11, 3, 7], ["AA", "Aa", "aa"], AWKWARD])
def test_every_cell_keeps_its_label(labels):
    table = predictions(labels=labels)
    data = read(table)
    assert data.classes.tolist() == sorted(labels)
    assert data.models == tuple(MODEL_NAMES)
    assert data.classes[data.codes].tolist() == table["truth"].tolist()
    assert data.classes[data.votes].tolist() == table[MODEL_NAMES].T.to_numpy().tolist()


def test_a_label_is_one_class_however_a_model_spells_it():
    words, numbers = predictions(), predictions(labels=[0, 1])
    assert (read(words.assign(svm_1=words.svm_1.str.upper())).votes == read(words).votes).all()
    assert (read(numbers.assign(svm_1=numbers.svm_1 * 1.0)).votes == read(numbers).votes).all()


def test_a_class_that_is_only_predicted_is_kept_and_noted():
    table = predictions()
    table.loc[3, "svm_2"] = "fig"
    data = read(table)
    assert data.classes[data.votes[1, 3]] == "fig"
    assert data.classes[data.codes].tolist() == table["truth"].tolist()
    assert "'fig'" in data.notes[-1]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("id", range(60), "not a model"),
        ("fold", [0, 1] * 30, "numbers the runs"),
        ("chance", np.linspace(0, 1, 60), "probabilities"),
        ("mostly sure", [0, 1] * 29 + [0.4, 0.7], "probabilities"),
        ("in words", ["no", "yes"] * 30, "not classes"),
        ("cut short", [0, 1] * 29 + [1, None], "nothing in row 61"),
        ("blank", None, "empty"),
    ],
)
def test_what_is_no_model_is_left_out_with_its_reason(name, values, reason):
    data = read(predictions(labels=[0, 1], **{name: values}))
    assert data.models == tuple(MODEL_NAMES)
    assert reason in data.dropped[name]


def test_rows_without_a_truth_are_dropped_from_every_column():
    table = predictions(split=HALVES)
    table.loc[[0, 7], "truth"] = None
    data, kept = read(table), table.dropna()
    assert data.classes[data.votes[0]].tolist() == kept["svm_1"].tolist()
    assert data.is_test.tolist() == (kept["split"] == "test").tolist()
    assert any("Dropped 2 rows" in note for note in data.notes)


def test_the_split_is_found_by_its_words_unless_it_is_left_out():
    table = predictions(use=[word.title() for word in HALVES])
    assert read(table).is_test.tolist() == [False, True] * 30
    assert read(table, leave_out=["use"]).is_test is None


def test_training_rows_select_only_if_no_others_do():
    table = predictions(split=["train", "val", "test"] * 20)
    three, two = read(table), read(predictions(split=["train", "test"] * 30))
    assert three.classes[three.codes].tolist() == table.query("split != 'train'").truth.tolist()
    assert "Dropped 20 rows" in three.notes[-1]
    assert len(two.codes) == 60
    assert "out of fold" in two.notes[-1]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (predictions().rename(columns={"truth": "answer"}), {}, "--target choose from 'answer'"),
        (predictions(split=["a", "b"] * 30), {}, "'a' in row 2"),
        (predictions(split=[*HALVES[1:], None]), {}, "nothing in row 61"),
        (predictions(split="test"), {}, "no selection rows"),
        (predictions(split="val"), {}, "no test rows"),
        (predictions(), {"split": "truth"}, "both the target and the split"),
        (predictions(), {"leave_out": MODEL_NAMES[1:]}, "Only one column"),
        (predictions(), {"leave_out": "svm_3"}, "Unknown column"),
        (predictions(rows=5), {}, "Too few rows"),
        (fruit(), {"target": "fruit"}, "No column predicts"),
    ],
)
def test_what_cannot_be_used_says_why(table, options, message):
    with pytest.raises(InputError, match=message):
        read(table, **options)


def test_only_a_truth_with_its_predictions_is_taken_for_predictions():
    assert holds_predictions(read_table(predictions()))
    assert not holds_predictions(read_table(predictions().rename(columns={"truth": "class"})))
    assert not holds_predictions(read_table(fruit().rename(columns={"fruit": "truth"})))
