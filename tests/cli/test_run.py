import json

import pytest
from PIL import Image

import pruning
from pruning.paths import APP_ROOT
from pruning.search.metrics import intervals


def test_json_is_all_of_standard_output_and_equals_the_library(command, tmp_path, empty_cache):
    words = "run glass --models 30 --seed 5 --method bsmar --option size=4 --option o=0.1 --json"
    code, output, errors = command(*words.split(), "--export", tmp_path / "a.png")
    expected = pruning.Experiment("glass", models=30, seed=5).run("BSMAR", size=4, o=0.1)
    assert code == 0
    assert (
        json.loads(output).items()
        >= {
            "dataset": "glass",
            "library": "heterogeneous",
            "method": "BSMAR",
            "seed": 5,
            "size": 4,
            "selected": expected.selected.tolist(),
            "evaluation_accuracy": expected.evaluation_accuracy,
            "test_accuracy": expected.test_accuracy,
        }.items()
    )
    assert "Training 30 models" in errors
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.format == "PNG"


def test_plain_output_sets_the_result_beside_its_rivals(command):
    _, output, _ = command("run", "iris", "--models", 12, "--method", "CARUANA")
    assert all(word in output for word in ("Pruned", "All models", "Best single", "ROC", "Weight"))


def test_an_interval_from_below_zero_has_no_dash_beside_its_minus(command, monkeypatch):
    monkeypatch.setattr(intervals, "interval", lambda *_: (-0.1, 0.3))
    monkeypatch.setenv("COLUMNS", "120")
    _, output, _ = command("run", "iris", "--models", 12, "--metric", "matthews_corrcoef")
    assert "−0.100 to 0.300" in output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("irish", "iris"),
        ("iris --method NOPE", "Unknown method"),
        ("iris --library forest", "heterogeneous, homogeneous"),
        ("iris --library given", "heterogeneous, homogeneous"),
        pytest.param("x" * 300, "Unknown dataset", id="long name"),
        pytest.param(f"iris --export {'x' * 300}/a.png", "no folder", id="long folder"),
        ("iris --models 0", "from 1 to 2,000"),
        ("iris --option size", "NAME=VALUE"),
        ("iris --option size=999", "count from 1 to 200"),
        ("iris --export chart.bmp", "png, svg"),
        ("iris --export nowhere/chart.png", "no folder"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(command, words, message):
    code, output, errors = command("run", *words.split())
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_methods_are_listed_from_the_table(command):
    _, output, _ = command("methods")
    assert all(word in output for word in ("FSD", "MXE", "EPRL", "CARUANA", "epsilon_decay"))


def test_the_version_is_the_packages_and_the_citations(command):
    version = command("--version")[1].strip()
    assert version == pruning.__version__
    assert f"\nversion: {version}\n" in (APP_ROOT / "CITATION.cff").read_text("utf-8")


def test_the_catalogue_is_listed_with_its_sizes(command):
    lines = command("datasets")[1].splitlines()
    assert next(line for line in lines if "waveform" in line).split()[1:4] == ["5,000", "40", "3"]
