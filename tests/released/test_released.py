"""What a release stored still opens, and what it answered is still the answer.

Each folder here was written by scripts/freeze_release.py. Trained models differ between versions
of scikit-learn and between kinds of machine, so elsewhere only the form of such an answer counts.
"""

import json
import os
import platform
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import joblib
import pandas as pd
import pytest
from sklearn.base import clone

import pruning
from tests.released import questions

ANSWERS = {
    file.parent: json.loads(file.read_text("utf-8"))
    for file in sorted(Path(__file__).parent.glob("*/answers.json"))
}
each_release = pytest.mark.parametrize("release", ANSWERS, ids=lambda release: release.name)


def each(kind):
    cases = [
        pytest.param(release, question, answer, id=f"{release.name}-{question[:40]}")
        for release, answers in ANSWERS.items()
        for question, answer in answers.get(kind, {}).items()
    ]
    return pytest.mark.parametrize(("release", "question", "answer"), cases)


def trains_alike(release):
    return ANSWERS[release]["environment"] == questions.environment()


def cannot_check(reason):
    """CI installs what the releases had, so that these checks never lapse in silence."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_its_scikit_learn(release):
    version = ANSWERS[release]["environment"]["scikit-learn"]
    if version != questions.environment()["scikit-learn"]:
        cannot_check(f"This file is for scikit-learn {version}.")


def assert_holds(today, released, exactly=True):
    """Today's answer may have more keys."""
    if isinstance(released, dict):
        for key in released:
            assert_holds(today[key], released[key], exactly)
    elif not exactly:
        assert type(today) is type(released)
    elif isinstance(released, list):
        for ours, theirs in zip(today, released, strict=True):
            assert_holds(ours, theirs)
    else:
        assert today == pytest.approx(released, abs=1e-6)


@pytest.fixture
def in_a_copy(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "copy"))


def test_there_is_a_release_to_keep():
    assert ANSWERS


@each("pickles")
def test_a_pickle_predicts_the_same(release, question, answer):
    need_its_scikit_learn(release)
    model = joblib.load(release / f"{question}.joblib")
    assert_holds(questions.behaviour(model, answer["dataset"]), answer["says"])


@each_release
@pytest.mark.parametrize("name", ["pruned-forest", "pruned-list", "pruned-folds"])
def test_a_pickle_can_be_stored_again_and_fitted_again(release, name, tmp_path):
    need_its_scikit_learn(release)
    joblib.dump(joblib.load(release / f"{name}.joblib"), tmp_path / "again.joblib")
    model, iris = joblib.load(tmp_path / "again.joblib"), pruning.load_dataset("iris")
    says = ANSWERS[release]["pickles"][name]["says"]
    assert_holds(questions.behaviour(model, "iris"), says)
    assert_holds(questions.behaviour(clone(model).fit(iris.features, iris.target), "iris"), says)


@each_release
@pytest.mark.parametrize("data", questions.EXPERIMENTS)
def test_every_method_selects_the_same(release, data):
    if data != "table" and not trains_alike(release):
        pytest.skip(f"These models were trained with {ANSWERS[release]['environment']}.")
    experiment = questions.EXPERIMENTS[data](release)
    released = ANSWERS[release][f"selections on {data}"]
    assert {method: questions.selection(experiment, method) for method in released} == released


@each("calls")
def test_a_call_returns_the_same(release, question, answer):
    exactly = trains_alike(release) or question.startswith("blend")
    if question == "blend by average_precision":  # The release broke a tie in single precision.
        answer["scores"]["Blend, cross-validated"] = 0.9311092966
    assert_holds(questions.call(question, release), answer, exactly)


@each("reports")
@pytest.mark.usefixtures("in_a_copy")
def test_a_report_has_the_same_numbers(release, question, answer):
    assert answer
    assert_holds(questions.report(question), answer)


@each("commands")
@pytest.mark.usefixtures("in_a_copy")
def test_a_command_prints_the_same_json(release, question, answer):
    exactly = trains_alike(release) or question.startswith("inspect")
    assert_holds(json.loads(questions.command(question)), answer, exactly)


@each_release
@pytest.mark.usefixtures("in_a_copy")
def test_a_notebook_runs(release):
    outcome = questions.notebook_outcome(release / "run.ipynb")
    assert_holds(outcome, ANSWERS[release]["notebook"], trains_alike(release))


@each("links")
def test_a_link_opens_with_its_settings(release, question, answer):
    given = parse_qs(urlsplit(question).query)
    today, released = questions.visit(question), answer["settings"]
    assert today["complaints"] == answer["complaints"] == []
    if "pins" in released:  # A pin now spells out the settings that it takes from its page.
        pins = [pin.split("~") for pin in today["settings"]["pins"].split(",")]
        taken = {f"{name}.{released[name]}" for name in {*given, "size"} - {"method", "pins"}}
        assert all(set(settings) == taken for _, *settings in pins)
        today["settings"]["pins"] = ",".join(method for method, *_ in pins)
    # A default that the link leaves out need not be spelled out, but it must not change.
    names = {name for name in released if name in today["settings"] or name in given}
    assert {name: today["settings"].get(name) for name in names} == {
        name: released[name] for name in names
    }


@each_release
@pytest.mark.usefixtures("in_a_copy")
def test_a_study_opens_whole(release):
    assert "4 of 4 cells are finished" in questions.command("study report study.jsonl")
    questions.command("study export study.jsonl small.jsonl.gz")
    questions.command("study export small.jsonl.gz today.csv")
    released, today = pd.read_csv("runs.csv"), pd.read_csv("today.csv")
    pd.testing.assert_frame_equal(today[released.columns], released, atol=1e-6)


@each_release
@pytest.mark.usefixtures("in_a_copy")
def test_a_study_is_resumed(release):
    need_its_scikit_learn(release)
    store = Path("study.jsonl")
    store.write_bytes(b"".join(store.read_bytes().splitlines(keepends=True)[:-1]))
    assert "4 of 4 cells are finished" in questions.command("study run study.toml --workers 1")
    questions.command("study export study.jsonl today.csv")
    released, today = pd.read_csv("runs.csv"), pd.read_csv("today.csv")
    untimed = [name for name in released if not name.endswith("seconds")]
    pd.testing.assert_frame_equal(today[untimed], released[untimed], atol=1e-6)


@pytest.mark.parametrize("release", [r for r in ANSWERS if (r / "grid.jsonl").exists()])
@pytest.mark.usefixtures("in_a_copy")
def test_a_study_of_an_unchanged_plug_in_is_resumed(release):
    need_its_scikit_learn(release)
    if list(platform.python_version_tuple()[:2]) != ANSWERS[release]["python"]:
        pytest.skip("Another Python compiles the plug-in to other code.")
    store = Path("grid.jsonl")
    store.write_bytes(b"".join(store.read_bytes().splitlines(keepends=True)[:-1]))
    assert "8 of 8 cells are finished" in questions.run_grid()
    questions.command("study export grid.jsonl today.csv")
    released, today = pd.read_csv("grid.csv"), pd.read_csv("today.csv")
    untimed = [name for name in released if not name.endswith("seconds")]
    pd.testing.assert_frame_equal(today[untimed], released[untimed], atol=1e-6)
