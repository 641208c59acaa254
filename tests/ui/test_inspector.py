import subprocess
import sys

import pytest

import pruning
from pruning.explain.story import story
from pruning.export import ensemble
from pruning.paths import APP_ROOT
from tests.ui.driving import open_app, settle

SMALL = {"dataset": "glass", "models": 12}
QUICK = SMALL | {"epsilon_decay": 0.005}


def words(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption]).replace("\\", "")


def press(app, label):
    return settle(next(button for button in app.button if button.label == label).click().run())


def test_the_opening_page_is_inspected_in_full_with_no_compiler():
    code = """
import sys
from pruning.ui.widgets import figures
from pruning.ui.shell import runs
from tests.ui.driving import open_app

def show(chart, key, *arguments, show=figures.show, **options):
    print(key, *sorted({"numba", "pandas", "sklearn"} & set(sys.modules)))
    return show(chart, key, *arguments, **options)

figures.show, runs.warm_up = show, lambda: None
open_app()
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=APP_ROOT)
    assert output.replace("pandas", "").split() == ["candidates"]


def test_the_inspector_follows_the_link_and_leaves_the_step_to_the_explorer():
    result = pruning.Experiment("glass", models=12).run("FSCON")
    app = open_app(**SMALL, method="FSCON", step=4)
    assert f"How {result.library.names[result.ranking[3]]} is scored" in words(app)
    assert "On the selection set" in words(app)
    assert not app.slider


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"method": "FSFSD", "step": 1}, "comes first"),
        ({"method": "FSFSD", "step": 2}, "Decided by a tie"),
        ({"method": "BSMAR", "step": 1}, "starts with all 12 models"),
        ({"method": "BSMAR", "step": 2}, "that gives the ensemble the"),
        ({"method": "ALL"}, "in one go"),
        ({"method": "SMT"}, "in one go"),
        ({"method": "AID", "step": 3}, "lowest accuracy in diversity"),
        ({"method": "FSRMS", "step": 3}, "lowest RMS error"),
        ({"method": "CARUANA", "step": 50}, "gets another vote"),
        ({"method": "CARUANA", "bags": 3, "step": 9}, "From the previous step"),
        ({"method": "BACKFIT", "step": 1}, "comes first"),
        ({"method": "EPRL", "step": 1}, "first subset on record"),
        ({"method": "OPT"}, "of the 4,095 subsets"),
        ({"method": "FSACC", "models": 1}, "comes first"),
    ],
)
def test_every_kind_of_step_is_explained(link, said):
    app = open_app(**SMALL | link)
    options = {name: value for name, value in link.items() if name not in ("step", "models")}
    result = pruning.Experiment("glass", models=link.get("models", 12)).run(**options)
    assert said in words(app) + story(result)[link.get("step", 1) - 1]
    assert not [*app.error, *app.warning]


def test_only_small_libraries_show_the_optimum():
    best = pruning.Experiment("glass", models=12).run("OPT")
    assert f"optimum scores {best.evaluation_accuracy:.1%}" in words(open_app(**SMALL))
    assert "optimum" not in words(open_app(dataset="glass", models=21))
    assert "optimum" not in words(open_app(**SMALL, voting="soft"))


def test_the_eprl_page_continues_from_a_link_as_a_longer_run_would_have():
    app = open_app("eprl", **QUICK, stop_episode=7)
    assert "Stopped at episode 7." in words(app)
    assert "export-reward-pdf" not in [button.key for button in app.get("download_button")]
    app.session_state["export-reward"] = True  # Its menu is opened.
    assert "export-reward-pdf" in [button.key for button in app.run().get("download_button")]
    press(press(app, "Continue"), "One more period")
    whole = pruning.Experiment("glass", models=12).run("EPRL", periods=2, epsilon_decay=0.005)
    assert app.dataframe[-1].value["model"].tolist() == whole.selected.tolist()
    assert f"best of {len(whole.selection.details.rewards):,} tries" in words(app)
    assert "True optimum" in words(app)
    assert app.query_params["periods"] == "2"
    assert "stop_episode" not in app.query_params


def test_the_ensemble_file_is_of_the_stopped_run_on_screen(monkeypatch):
    packed, pack = [], ensemble.pack
    monkeypatch.setattr(ensemble, "pack", lambda result, _: packed.append(result) or pack(result))
    app = press(open_app("eprl", **QUICK, stop_episode=1), "Prepare the file")
    whole = pruning.Experiment("glass", models=12).run("EPRL", epsilon_decay=0.005)
    shown = app.dataframe[-1].value["model"].tolist()
    assert packed[0].selected.tolist() == shown != whole.selected.tolist()


def test_a_stop_is_forgotten_with_the_run_that_it_stopped():
    app = open_app("eprl", **QUICK, stop_episode=7)
    settle(app.number_input("widget-trace_decay").set_value(0.5).run())
    assert "Stopped" not in words(app)


@pytest.mark.parametrize(
    "bad", [{"stop_episode": 0}, {"episode": "x"}, {"periods": 51}, {"decision": 13}]
)
def test_a_malformed_eprl_link_falls_back_and_says_so(bad):
    app = open_app("eprl", **QUICK | bad)
    assert f"link's {next(iter(bad))} is not valid" in app.warning[0].value.replace("\\", "")
    assert "mean reward" in words(app)


@pytest.mark.parametrize(
    "link",
    [
        {"stop_episode": 1},
        {"alpha": 0.0},
        {"alpha": 1.0},
        {"models": 1},
        {"epsilon": 0.05, "include_chance": 0.001},
    ],
)
def test_the_eprl_page_stands_up_to_extreme_runs(link):
    app = open_app("eprl", **QUICK | link)
    assert "decision by decision" in words(app)
    assert ("overflowed" in str([w.value for w in app.warning])) == (link.get("alpha") == 1.0)
