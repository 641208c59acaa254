import subprocess
import sys

import pytest

import pruning
from pruning.experiment.runner import Runner
from pruning.library import training
from pruning.methods.registry import METHODS, PAPER_VARIANTS
from pruning.ui.shell import example
from tests.explorer.reading import unpacked
from tests.ui.driving import explored, follow, open_app, settle

SMALL = {"dataset": "iris", "models": 12}


def test_the_opening_chart_needs_no_slow_import():
    code = (
        "import sys, app, pruning.cli.main; pruning.cli.main.commands('app');"
        "from pruning.ui.explore import explorer; explorer._opening();"
        "print({'pandas', 'sklearn', 'numba', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_stored_example_is_what_training_gives():
    stored, live = example.load(), Runner().run(example.SETTINGS)
    assert [m.parameters for m in stored.library.members] == [
        m.parameters for m in live.library.members
    ]
    assert stored.library.test.truth.tolist() == live.library.test.truth.tolist()
    # Another processor rounds differently, which can turn a few votes.
    assert (stored.library.test.votes == live.library.test.votes).mean() > 0.995
    predictions = stored.library.evaluation
    assert (
        stored.selected.tolist()
        == pruning.greedy(predictions.votes, predictions.truth).selected.tolist()
    )


def test_a_link_restores_every_setting():
    link = SMALL | {"library": "homogeneous", "seed": 3, "method": "BTMAR", "size": 0.5, "o": 0.1}
    app = open_app(**link)
    result = pruning.Experiment("iris", "homogeneous", 12, 3).run("BTMAR", size=0.5, o=0.1)
    assert app.dataframe[-1].value["model"].tolist() == result.selected.tolist()
    assert result.settings.as_query().items() <= dict(app.query_params).items()
    assert not app.warning


@pytest.mark.parametrize(
    "bad", [{"method": "XYZ"}, {"seed": "-1"}, {"size": 13}, {"step": 99}, {"library": "<b>"}]
)
def test_a_malformed_link_falls_back_and_says_so(bad):
    app = open_app(**SMALL | bad)
    assert f"link's {next(iter(bad))} is not valid" in app.warning[0].value.replace("\\", "")
    assert explored(app)["view"] == {"method": "FSFSD"}


def test_the_variants_of_a_trained_library_are_sent_ahead_and_never_retrain(monkeypatch):
    app = open_app(**SMALL, seed=11)
    sent = [search["query"]["method"] for search in unpacked(explored(app)["ready"])["searches"]]
    assert sorted(sent) == sorted(name for name in PAPER_VARIANTS if name[1] == "S")
    monkeypatch.setattr(training, "train", lambda *_: pytest.fail("It trained again."))
    assert explored(follow(app, method="BSMAR"))["answer"]["query"]["method"] == "BSMAR"


@pytest.mark.parametrize("method", ["EPRL", "ALL", "BSM", "BEST"])
def test_other_methods_are_one_choice_away(method):
    shown = explored(open_app(**SMALL, method=method))
    assert method in unpacked(shown["form"])["methods"]
    assert shown["answer"]["record"]["title"] == METHODS[method].label


def test_going_back_to_an_address_without_a_step_drops_the_step():
    app = open_app(**SMALL, step=3)
    del app.query_params["step"]
    assert "step" not in explored(settle(app.run()))["view"]
    assert "step" not in app.query_params


def test_fewer_models_than_the_size_keep_them_all_without_a_complaint():
    app = open_app(**SMALL, size=10)
    settle(app.number_input("widget-models").set_value(6).run())
    assert (app.query_params["size"], len(app.warning)) == ("6", 0)


def test_a_hidden_answer_is_not_given_away_further_down():
    app = open_app(**SMALL, hide="answer")
    assert not app.dataframe
    assert "Why this model?" not in [heading.value for heading in app.subheader]


def test_a_refusal_leaves_the_controls_on_the_page():
    app = open_app(dataset="iris", models=30, method="OPT")
    assert "takes at most" in app.error[0].value
    assert "explorer" in [each.proto.component_name for each in app.get("bidi_component")]


def pinned(app):
    return [search["record"]["caption"] for search in unpacked(explored(app)["pinned"])["searches"]]


def test_a_pin_stays_the_run_that_was_pinned():
    app = open_app(**SMALL, seed=7, pins="FTFSD,FSACC")
    experiment = pruning.Experiment("iris", models=12, seed=7)
    expected = [experiment.run(name).settings.describe() for name in ("FTFSD", "FSACC")]
    assert pinned(app) == expected
    follow(app, dataset="glass", metric="log_loss", models="9")
    assert pinned(app) == pinned(open_app(**app.query_params)) == expected


@pytest.mark.parametrize("pin", ["FSACC~seed.x", "FSACC~colour.red", "FSACC~dataset.gone.csv"])
def test_a_pin_that_names_no_run_is_reported(pin):
    app = open_app(**SMALL, pins=pin)
    assert "pins is not valid" in app.warning[0].value
    assert pinned(app) == []


def test_a_widget_that_lags_behind_back_chooses_nothing():
    app = open_app(**SMALL, size=7)
    address = dict(app.query_params)
    follow(app, seed="5")
    app.query_params.update(address | {"seed": "3"})
    settle(app.number_input(key="widget-seed").set_value(0).run())
    assert app.query_params["seed"] == "3"
