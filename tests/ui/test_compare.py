import pytest

import pruning
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.methods.registry import PAPER_VARIANTS
from pruning.paths import APP_ROOT
from tests.ui.driving import figures, open_app, session_of, settle

SMALL = {"dataset": "iris", "models": 10, "seeds": 2}
COMPARE = SMALL | {"methods": "FSFSD,BEST"}


def words(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def table(app):
    return app.dataframe[-1].value.set_index("name")


def mean_test_accuracy(method, seeds, models=10, **options):
    runs = [pruning.Experiment("iris", models=models, seed=s).run(method, **options) for s in seeds]
    return pytest.approx(100 * sum(run.test_accuracy for run in runs) / len(runs))


def test_a_compare_link_restores_methods_options_and_reference():
    link = SMALL | {"methods": "BSMAR,FSRMS,V", "seed": 3, "size": 4, "o": 0.1, "reference": "V"}
    app = open_app("compare", **link)
    assert table(app)["test_accuracy"].tolist() == [
        mean_test_accuracy("BSMAR", [3, 4], size=4, o=0.1),
        mean_test_accuracy("FSRMS", [3, 4], size=4),
        mean_test_accuracy("V", [3, 4]),
    ]
    assert table(app)["verdict"]["V"] == "reference"
    assert {name: str(value) for name, value in link.items()}.items() <= app.query_params.items()
    assert "With 4 of the 10 models, BSMAR needs" in words(app.markdown)
    assert not app.warning


@pytest.mark.parametrize(
    ("page", "bad"),
    [
        ("compare", {"methods": "FSFSD,XYZ"}),
        ("compare", {"seeds": 31}),
        ("compare", {"reference": "EPRL"}),
        ("sweep", {"sweep": "alpha"}),
        ("sweep", {"size_values": "0,1"}),
        ("sweep", {"against": "size"}),
    ],
)
def test_a_malformed_link_falls_back_and_says_so(page, bad):
    app = open_app(page, **COMPARE | bad)
    assert f"link's {next(iter(bad))} is not valid" in words(app.warning)
    assert len(table(app)) > 1


def test_a_link_cannot_ask_for_too_much():
    app = open_app("sweep", models=2000, seeds=30, sweep="label_noise")
    assert "the limit is 60,000" in words(app.error)


def test_the_variants_are_one_click_away_and_the_list_can_be_emptied():
    app = open_app("compare", **COMPARE | {"reference": "BEST", "seeds": 1})
    assert "With one seed" in words(app.caption)
    settle(next(button for button in app.button if button.label == "The 20 variants").click().run())
    assert set(table(app).index) == {*PAPER_VARIANTS, "ALL", "BSM"}
    assert not app.warning
    settle(app.multiselect("widget-methods").set_value([]).run())
    assert "Add some methods" in words(app.info)


def test_what_cannot_be_run_or_fitted_is_said_in_place(monkeypatch):
    def refuse(*_):
        raise InputError("This result holds predictions only.")

    monkeypatch.setattr(Result, "to_estimator", refuse)
    app = open_app("compare", **SMALL | {"models": 21, "methods": "BEST,OPT"})
    assert "Left out OPT" in words(app.warning)
    assert "predictions only" in words(app.info)
    assert list(table(app).index) == ["BEST"]


def test_a_sweep_of_two_parameters_shows_the_chosen_row():
    link = {
        "size_values": "1,7",
        "against": "models",
        "models_values": "10,12",
        "against_value": 12,
    }
    app = open_app("sweep", **SMALL | link)
    assert "Ensemble size × Library size" in words(app.markdown)
    assert table(app)["test_accuracy"].to_dict() == {
        str(size): mean_test_accuracy("FSFSD", [0, 1], models=12, size=size) for size in (1, 7)
    }


def test_another_methods_parameter_switches_the_method():
    app = open_app("sweep", **SMALL)
    settle(app.selectbox("widget-sweep").set_value("o").run())
    assert app.query_params["method"] == "FSMAR"
    assert "0.25" in table(app).index
    settle(app.selectbox("widget-method").set_value("BEST").run())
    assert app.query_params["sweep"] == "models"
    assert not app.warning


def test_a_reference_does_not_follow_to_another_parameter():
    app = open_app("sweep", **SMALL, size_values="1,2", reference_value="2", models_values="2,10")
    app = settle(app.selectbox("widget-sweep").set_value("models").run())
    assert app.selectbox("widget-reference_value").value == "10"


def test_bad_typed_values_change_nothing():
    app = open_app("sweep", **SMALL | {"size_values": "1,3"})
    settle(app.text_input("widget-size_values").set_value("1, many").run())
    assert "size cannot be 'many'" in words(app.toast)
    assert list(table(app).index) == ["1", "3"]
    settle(app.text_input("widget-size_values").set_value("").run())
    assert list(table(app).index) == ["1", "2", "5", "10"]
    assert not app.toast


def test_an_old_address_sent_by_a_timer_is_no_link():
    app = open_app("sweep", **SMALL)
    old = dict(app.query_params)
    settle(app.number_input("widget-seeds").set_value(1).run())
    app.query_params.update(old)
    session_of(app, "_State").is_rerun = True  # As `url.rerun` leaves it.
    assert settle(app.run()).query_params["seeds"] == "1"
    app.query_params.update(old)
    assert settle(app.run()).number_input("widget-seeds").value == 2  # This is Back.


def test_a_choice_that_no_longer_suits_is_reset_in_plain_words():
    app = open_app("compare", **COMPARE | {"size": 8})
    settle(app.number_input("widget-models").set_value(5).run())
    assert words(app.warning).startswith("Your choice of size (8) no longer suits")


def test_a_method_is_added_at_a_second_setting():
    app = open_app("compare", **SMALL | {"methods": "FSMAR,fsmar o=0.075"})
    assert table(app)["test_accuracy"].to_dict() == {
        "FSMAR": mean_test_accuracy("FSMAR", [0, 1]),
        "FSMAR o=0.075": mean_test_accuracy("FSMAR", [0, 1], o=0.075),
    }


def press(app, label):
    return settle(next(each for each in app.button if label in each.label).click().run())


def test_one_click_shows_which_settings_matter_and_another_opens_one():
    app = press(open_app("sweep", dataset="xor", library="small", seeds=2), "Which settings matter")
    assert sum(name.startswith("xaxis") for name in figures(app)[0]["layout"]) == 8
    assert press(app, "Label noise").query_params["label_noise_values"].startswith("0.0,0.1")


def test_data_that_cannot_tell_offers_generated_data_and_a_study(monkeypatch):
    monkeypatch.setattr("pruning.study.from_comparison._MOST_ROWS", 160)
    link = SMALL | {"library": "homogeneous", "sweep": "selection_share"}
    link["selection_share_values"] = "0.1,0.3"
    app = open_app("sweep", **link)
    assert "to be seen here" in words(app.markdown)
    query = press(app, "Ask generated data").query_params
    assert (query["dataset"], query["sweep"]) == ("wave", "selection_rows")
    study = next(e for e in open_app("sweep", **link).button if e.label == "Ask many datasets")
    app = study.click().run().switch_page(APP_ROOT / "pages" / "study.py")
    app.query_params["study"] = "run"
    assert "across the datasets" in words(settle(app.run()).markdown)


def test_choosing_a_metric_of_probabilities_chooses_the_soft_vote_but_a_link_does_not():
    assert open_app("sweep", **SMALL, metric="log_loss").query_params["voting"] == "plurality"
    app = open_app("sweep", **SMALL)
    for metric, voting in (("log_loss", "soft"), ("accuracy", "plurality")):
        settle(app.selectbox(key="widget-metric").set_value(metric).run())
        assert app.query_params["voting"] == voting
