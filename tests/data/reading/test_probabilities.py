import numpy as np
import pandas as pd
import pytest

from pruning import InputError, read_predictions
from pruning.data.reading import limits
from pruning.data.reading.formats import read_table
from pruning.data.reading.predictions import holds_predictions
from tests.data.reading.samples import noted
from tests.prediction_files import (
    IDS,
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

COLOURS = np.array(["blue", "green", "red"])
SHARES, CODES = made_up(150, classes=3)
TRAIN = pd.DataFrame({"id": range(150), "colour": COLOURS[CODES]})


def by_class(name=lambda model, colour: f"{model}_{colour}"):
    said = {name(m, COLOURS[c]): SHARES[p, :, c] for p, m in enumerate("abc") for c in (2, 1, 0)}
    return pd.DataFrame({"id": range(150), "y": COLOURS[CODES], **said})


def changed(name, change, files=file_a_model):
    files = files()
    return files | {name: change(files[name])}


def as_submissions():
    """Each file calls its probabilities after the target, which only train.csv holds."""
    files = {
        name: table.iloc[:, [0, -1]].set_axis(["row_id", "target"], axis=1)
        for name, table in file_a_model().items()
    }
    return files | {"train.csv": pd.DataFrame({"row_id": [*IDS, 7], "target": [*Y, 0]})}


def in_folders():
    return {f"{n[-7:-4]}/{n[:-8]}.csv": table for n, table in file_a_model().items()}


def as_parquet():
    return {f"{n[:-4]}.parquet": table.set_index("row_id") for n, table in file_a_model().items()}


def wide_pair():
    test = {f"{model}_pred": TEST[MODELS.index(model), :, 1] for model in MODELS[::-1]}
    return {"oof.csv": wide(), "test.csv": pd.DataFrame({"id": TEST_IDS, **test})}


def with_remarks():
    return changed("pred_xgb.csv", lambda table: table.assign(remarks="checked"))


def with_classes_too():
    return {n: t.assign(pred=t.iloc[:, -1].round()) for n, t in file_a_model().items()}


@pytest.mark.parametrize(
    "files",
    [
        file_a_model,
        arrays,
        as_submissions,
        in_folders,
        as_parquet,
        wide_pair,
        with_remarks,
        with_classes_too,
    ],
)
def test_every_shape_gives_the_same_predictions(tmp_path, files):
    data = read_predictions(save(tmp_path, files()))
    assert (list(data.models), data.codes.tolist()) == (MODELS, Y.tolist())
    assert data.probabilities == pytest.approx(OOF)
    assert data.votes.tolist() == OOF.argmax(axis=2).tolist()
    assert np.array(data.unlabelled.outputs) == pytest.approx(TEST[..., 1:])
    assert data.unlabelled.ids.tolist() == TEST_IDS


def test_bookkeeping_columns_are_recognised_and_said():
    data = read_predictions(wide(kfold=IDS % 4 + 1, sample_weight=IDS % 3 + 0.5))
    assert (data.target, list(data.models)) == ("Actual_Churn", MODELS)
    assert data.folds.tolist() == (IDS % 4).tolist()
    assert data.weights.tolist() == (IDS % 3 + 0.5).tolist()
    assert all(noted(data, words) for words in ("'Actual_Churn'", "'kfold'", "that of '1'"))
    assert holds_predictions(read_table(wide()))
    assert not holds_predictions(read_table(wide().rename(columns={"Actual_Churn": "target"})))


@pytest.mark.parametrize(
    "name",
    ["{}_{}".format, "{1}.{0}".format, "{}_{}_prob".format, lambda m, c: f"{m}{'bgr'.index(c[0])}"],
)
def test_a_column_for_each_model_and_class(name):
    data = read_predictions(by_class(name))
    assert [model[0] for model in data.models] == ["a", "b", "c"]
    assert data.probabilities == pytest.approx(SHARES)


def test_arrays_of_several_classes(tmp_path):
    save(tmp_path, {"oof_a.npy": SHARES[0], "oof_b.npy": np.asfortranarray(SHARES[1], ">f4")})
    data = read_predictions(tmp_path, truth=TRAIN)
    assert data.probabilities == pytest.approx(SHARES[:2], abs=1e-6)
    assert noted(data, "for 'blue', 'green' and 'red', in order")


def test_two_columns_are_one_model_only_if_they_sum_to_one():
    pairs = {f"{m}_{c}": OOF[p, :, c] for p, m in enumerate("ab") for c in (0, 1)}
    table = pd.DataFrame({"y": Y, **pairs, "svm_0": OOF[2, :, 1], "svm_1": OOF[1, :, 1]})
    assert read_predictions(table).models == ("a", "b", "svm_0", "svm_1")


def test_a_model_that_is_always_sure_stands_among_probabilities():
    data = read_predictions(wide(tree=OOF[0, :, 1].round()))
    assert data.probabilities[3, :, 1].tolist() == OOF[0, :, 1].round().tolist()


def test_probabilities_of_the_first_class_are_turned_round_with_their_twins(tmp_path):
    files = {
        name: table.replace({"target": {0: "stay", 1: "churn"}})
        for name, table in file_a_model().items()
    }
    data = read_predictions(save(tmp_path, files))
    assert data.probabilities == pytest.approx(OOF[..., ::-1])
    assert np.array(data.unlabelled.outputs) == pytest.approx(TEST[..., :1])
    assert noted(data, "that of 'churn'")
    assert noted(read_predictions(wide(odd=OOF[0, :, 0])), "worse than chance: 'odd'")


def test_a_large_plain_file_is_read_past_the_usual_limits(tmp_path):
    shares, codes = made_up(limits.ANY_TABLE.rows + 1, models=2)
    said = shares[..., 1].round(4)
    table = pd.DataFrame({"y": codes, "a": said[0], "b": said[1]})
    data = read_predictions(save(tmp_path, {"oof.csv": table}))
    assert np.array_equal(data.probabilities[..., 1], said)
    with (tmp_path / "oof.csv").open("rb") as upload, pytest.raises(InputError, match="200,000"):
        read_predictions(upload)


def without(name):
    return {other: table for other, table in file_a_model().items() if other != name}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (changed("oof_xgb.csv", lambda t: t[t.row_id != 117]), "oof_xgb.csv lacks 1 id.*'117'"),
        (changed("oof_cat.csv", lambda t: t[t.row_id != 117]), "oof_cat.csv lacks 1 id.*'117'"),
        (changed("pred_lgb.csv", lambda t: t[1:]), "pred_lgb.csv lacks 1 id"),
        (changed("oof_lgb.csv", lambda t: t.replace(101, 100)), "oof_lgb.csv repeats the id '100'"),
        (changed("oof_cat.csv", lambda t: t.replace(101, None)), "oof_cat.csv has no id in row 3"),
        (changed("oof_xgb.csv", lambda t: t.assign(target=Y)), "oof_xgb.csv and .* disagree"),
        (changed("oof_xgb.csv", lambda t: t.drop(columns="row_id")), "oof_xgb.csv has no ids"),
        (without("pred_lgb.csv"), "match the model 'lgb'.*'test_lgb'"),
        (changed("oof_xgb.npy", lambda p: p * 4 - 2, arrays), "oof_xgb.npy.*not a probability"),
        (changed("test_xgb.npy", lambda p: p * 100, arrays), "test_xgb.npy.*not a probability"),
        (changed("oof_xgb.npy", lambda p: p[1:], arrays), "oof_xgb.npy has 79 rows.*train.csv"),
        (changed("oof_xgb.npy", lambda p: p.astype(object), arrays), "oof_xgb.npy.*pickled"),
        (changed("train.csv", lambda t: t.assign(Exited=IDS / 7), arrays), "regression"),
        ({"oof_a.npy": OOF[0], "oof_b.npy": OOF[1]}, "No file holds the true classes"),
        ({"a.csv": wide().assign(Actual_Churn=IDS * 1.5)}, "regression"),
        ({"a.csv": wide(cut=[*OOF[0, 1:, 1], None])}, "a.csv: 'cut' has no number in row 81"),
        ({"a.csv": by_class().assign(a_red=0.9)}, "a.csv.*not to 1"),
        ({"a.csv": by_class().drop(columns="b_red")}, "a.csv: The class order is unclear"),
        (
            {"train.csv": TRAIN, "oof_a.npy": SHARES[0], "oof_b.npy": SHARES[1, :, ::-1]},
            "oof_b.npy.*seem to predict 'red', 'green' and 'blue'",
        ),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_predictions(save(tmp_path, files))


def test_an_array_that_is_cut_short_is_refused(tmp_path):
    path = save(tmp_path, arrays()) / "oof_cat.npy"
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(InputError, match=r"oof_cat\.npy.*cut short"):
        read_predictions(tmp_path)


def test_ids_that_join_files_are_not_also_left_out(tmp_path):
    data = read_predictions(save(tmp_path, file_a_model()))
    assert "Joined 3 files by 'row_id'." in data.notes
    assert not data.dropped
    assert list(read_predictions(wide()).dropped) == ["id"]


@pytest.mark.parametrize("empty", [np.nan, 0.0])
@pytest.mark.parametrize("folds", [{}, {"fold": np.repeat([-1, 0, 1, 2], 20)}])
def test_early_rows_that_no_model_predicts_are_dropped(empty, folds):
    table = wide(**folds)
    table.loc[:19, MODELS] = empty
    data = read_predictions(table)
    assert data.probabilities == pytest.approx(OOF[:, 20:])
    assert noted(data, "Dropped 20 rows that no model predicts")


def test_zeros_that_models_mean_are_kept():
    table = wide()
    table.loc[np.flatnonzero(Y == 0)[:20], MODELS] = 0.0
    assert len(read_predictions(table).codes) == 80


def test_the_truth_and_the_folds_may_be_arrays(tmp_path):
    files = {name: said for name, said in arrays().items() if name.startswith("oof")}
    data = read_predictions(save(tmp_path, files | {"y.npy": Y, "folds.npy": IDS % 4}))
    assert (data.codes.tolist(), data.folds.tolist()) == (Y.tolist(), (IDS % 4).tolist())


def test_a_report_that_cannot_be_read_is_passed_over(tmp_path):
    (save(tmp_path, {"oof.csv": wide()}) / "report.csv").write_text("a,b\n1,2\n1,2,3,4\n")
    assert noted(read_predictions(tmp_path), "Passed over 'report.csv'")


def test_a_doubt_is_a_question_that_a_role_answers():
    table = wide(miss=abs(Y - OOF[0, :, 1]))
    with pytest.raises(InputError, match="--role 'miss=left out' or --role 'miss=model'"):
        read_predictions(table)
    assert list(read_predictions(table, roles={"miss": "left out"}).models) == MODELS
    assert len(read_predictions(table, roles={"miss": "model"}).models) == 4


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (wide().assign(Actual_Churn=[*Y[:7], 11, *Y[8:]]), "'11' only in row 8"),
        (
            pd.DataFrame(dict.fromkeys(["truth", "a", "b"], np.arange(303) % 101)),
            "101 classes, and",
        ),
        (wide(smoker=IDS % 2, male=IDS // 2 % 2).drop(columns=MODELS[1:]), "nothing to blend"),
    ],
)
def test_the_cause_is_the_right_one(table, message):
    with pytest.raises(InputError, match=message):
        read_predictions(table)
