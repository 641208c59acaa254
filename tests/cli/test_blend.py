import json
import re

import numpy as np
import pandas as pd
import pytest

from tests.prediction_files import MODELS, TEST, TEST_IDS, arrays, file_a_model, save, wide


def test_a_folder_becomes_a_submission_again_and_again(command, tmp_path):
    folder = save(tmp_path, file_a_model())
    for _ in range(2):
        code, output, _ = command(
            "blend", str(folder), "--json", "-o", str(folder / "submission.csv")
        )
        found = json.loads(output)
        assert (code, found["metric"], list(found["weights"])) == (0, "roc_auc", MODELS)
        written = pd.read_csv(folder / "submission.csv", dtype={"row_id": str})
        assert written.to_dict("list") == {
            "row_id": TEST_IDS,
            "target": pytest.approx(np.array([*found["weights"].values()]) @ TEST[..., 1]),
        }


def test_files_can_be_given_one_by_one(command, tmp_path, monkeypatch):
    monkeypatch.chdir(save(tmp_path, arrays()))
    files = [f"oof_{model}.npy" for model in MODELS]
    tests = [word for model in MODELS for word in ("--test", f"test_{model}.npy")]
    options = ["--truth", "train.csv", "--target", "Exited", "--metric", "log_loss", "-o", "o.npy"]
    code, output, _ = command("blend", *files, *tests, *options)
    assert (code, np.load("o.npy").shape) == (0, (20,))
    assert all(words in output for words in ("cross-validated", "Equal average", "Best single"))


@pytest.mark.parametrize(
    ("files", "output", "message"),
    [(file_a_model(), "pred_xgb.csv", "it is the input"), ({"a.csv": wide()}, "b.csv", "--test")],
)
def test_an_output_that_cannot_be_written_changes_nothing(
    command, tmp_path, files, output, message
):
    before = {path: path.read_bytes() for path in save(tmp_path, files).iterdir()}
    code, _, errors = command("blend", str(tmp_path), "-o", str(tmp_path / output))
    assert (code, message in errors) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_column_that_gives_the_folds_is_left_out_of_the_models_only(command, tmp_path):
    table = wide()
    folder = save(tmp_path, {"a.csv": table.assign(fold=np.arange(len(table)) % 2)})
    _, _, errors = command("blend", str(folder))
    assert "'fold' holds the folds" in errors
    assert re.search(r"a.csv +fold +fold", errors)


def test_a_role_corrects_the_plan_and_labels_can_be_asked_for(command, tmp_path):
    files = arrays() | {"odd.csv": pd.DataFrame({"p": TEST[2, :, 0]})}
    del files["test_xgb.npy"]
    folder, output = save(tmp_path, files), tmp_path / "submission.csv"
    assert "--role 'NAME=test of xgb'" in " ".join(command("blend", str(folder))[2].split())
    flags = ["--role", "odd.csv=test of xgb, probability of 0", "--labels", "--metric", "f1"]
    found = json.loads(command("blend", str(folder), *flags, "--json", "-o", str(output))[1])
    blended = np.array([*found["weights"].values()]) @ TEST[..., 1]
    assert pd.read_csv(output)["Chance"].tolist() == (blended > found["threshold"]).tolist()
    assert {"odd.csv", "train.csv"} <= {line["file"] for line in found["plan"]}
