"""The notebook's host, with requests made here as its script would make them."""

import base64

import pytest

import pruning
from pruning import InputError
from pruning.explorer.widget import _now_and_then
from tests.explorer.reading import unpacked

USUAL = {"size": "first-peak", "voting": "plurality"}


@pytest.fixture
def explorer():
    return pruning.explore(pruning.Experiment("iris", models=12))


def ask(explorer, **changes):
    view = USUAL | explorer.state["view"] | changes
    explorer.request = {"view": view, "ticket": str(changes)}
    assert explorer.state["heard"] == str(changes)
    return explorer.result


def test_the_controls_reach_any_setting(explorer):
    result = ask(explorer, dataset="glass", library="homogeneous", seed="2", metric="log_loss")
    expected = pruning.Experiment("glass", "homogeneous", 12, 2).run(metric="log_loss")
    assert (result.settings, result.score()) == (expected.settings, expected.score())
    [shown] = unpacked(explorer.records["answer"])["searches"]
    assert shown["record"]["pruned"]["test_text"] == f"{expected.score():.3f}"
    assert ask(explorer, size="10", models="5").size == 5


def test_a_refusal_is_shown_and_the_result_stays(explorer):
    before = explorer.result
    assert ask(explorer, method="FSMAR", o="1.23") is before
    assert "from 0.0 to 1.0" in explorer.state["status"]["text"]
    assert ask(explorer, method="FSMAR", o="0.12").settings.method == "FSMAR"
    assert not explorer.state.get("status")


def test_a_result_that_is_set_is_the_one_shown_if_it_is_of_this_data(explorer):
    mine = pruning.Ordering(lambda predictions, y: range(len(predictions)), name="AS GIVEN")
    explorer.result = result = pruning.Experiment("iris", models=9, seed=4).run(mine)
    assert explorer.result is result
    assert {"method": "AS GIVEN", "seed": "4"}.items() <= explorer.state["view"].items()
    assert ask(explorer, size="2").selected.tolist() == [0, 1]

    iris = pruning.load_dataset("iris")
    other = pruning.read_dataset(iris.features.assign(kind=iris.target), target="kind")
    with pytest.raises(InputError, match="other data"):
        explorer.result = pruning.Experiment(other, models=9).run()
    with pytest.raises(InputError, match="result"):
        explorer.result = "FSFSD"


def test_a_method_cannot_pass_for_one_of_ours():
    with pytest.raises(InputError, match="already a method called FSFSD"):
        pruning.explore("iris", methods=[pruning.Greedy("acc", name="FSFSD")])


def test_it_is_saved_with_a_still_picture_and_saves_the_step_on_screen(
    explorer, tmp_path, monkeypatch
):
    outputs = []
    monkeypatch.setattr("IPython.display.display_html", lambda text, **_: outputs.append(text))
    monkeypatch.setattr("IPython.display.display", lambda data, **_: outputs.append(data))
    explorer._ipython_display_()
    still, widget = outputs  # Apart, or nbconvert would keep only the widget.
    assert f'data-pruning-still="{explorer.still}"' in still
    assert base64.b64decode(still.split("base64,")[1][:-2])[1:4] == b"PNG"
    assert "application/vnd.jupyter.widget-view+json" in widget
    ask(explorer, step="3")
    explorer.save(tmp_path / "step.svg")
    assert "3 models: added" in (tmp_path / "step.svg").read_text("utf-8")


def test_progress_is_shown_only_for_work_that_lasts(monkeypatch):
    shown = []
    with _now_and_then(shown.append) as progress:
        progress.begin("Quick")
    monkeypatch.setattr("pruning.explorer.widget._SECONDS_BETWEEN_REPORTS", -1)
    with _now_and_then(shown.append) as slow:
        slow.begin("Slow")
    assert shown == [slow, None]
