import gzip

import pytest

from pruning.paths import APP_ROOT
from pruning.study.run import run_study
from pruning.study.store import as_store
from pruning.ui.study import running
from pruning.ui.study.views import VIEWS
from tests.study.studies import SMALL, planned
from tests.ui.driving import figures, open_app, session_of, settle


def views(app):
    return app.button_group(key="widget-study_view")


def has_verdicts(app):
    return any("-badge[" in text.value for text in app.markdown)


def visit_every_view(app):
    """The names of the views on offer, each of which has drawn something."""
    names = [name for name, view in VIEWS.items() if view.label in views(app).options]
    for name in names:
        settle(views(app).set_value(name).run())
        assert not app.error, name
        assert app.dataframe or figures(app) or has_verdicts(app), name
    return set(names)


def upload(app, key, name, content):
    app.file_uploader(key=key).set_value((name, content, "application/octet-stream"))
    return settle(app.run())


def problem(app):
    return app.error[0].value.replace("\\", "")


def test_it_opens_on_the_verdicts_and_the_stored_studies_fill_every_view():
    app = open_app("study")
    assert any("A selection set beats the training set" in text.value for text in app.markdown)
    seen = visit_every_view(app)
    settle(app.selectbox(key="widget-study").set_value("eprl-2009").run())
    assert seen | visit_every_view(app) == set(VIEWS) - {"effects"}


def test_only_the_papers_reruns_open_on_a_subset_of_their_methods():
    links = [open_app("study", study=name, study_view="size") for name in ("auto", "greedy-2012")]
    assert [app.query_params["study_group"] for app in links] == ["all-methods", "greedy-variants"]


def test_a_link_chooses_the_methods_to_rank():
    link = {"study_view": "tables", "study-library": "homogeneous", "study_group": "chosen"}
    app = open_app("study", **link, study_methods="ALL|BSM")
    ranks = app.dataframe[1].value
    assert ranks.sum(axis=1).tolist() == pytest.approx([3] * 14)


def test_a_link_with_an_unknown_method_falls_back_and_says_so():
    app = open_app("study", study_view="ranks", study_group="chosen", study_methods="ALL|XYZ")
    assert "Unknown method 'XYZ'" in app.warning[0].value.replace("\\", "")
    assert figures(app)


def test_a_link_names_no_file_and_starts_no_study():
    assert "not valid" in open_app("study", study="quick.toml").warning[0].value.replace("\\", "")
    assert session_of(open_app("study", study="run"), "_Own").run is None


@pytest.mark.parametrize("datasets", ['"iris", "glass"', '"iris"'])
def test_uploaded_results_are_drawn_and_bad_ones_explained(datasets):
    study = run_study(planned(SMALL.replace('"iris", "glass"', datasets)))
    app = open_app("study", study="upload")
    upload(app, "study-results", "mine.jsonl.gz", gzip.compress(as_store(study)))
    seen = visit_every_view(app)
    assert {"size", "tables", "datasets"} <= seen
    assert ("ranks" in seen) == ("glass" in datasets)
    upload(app, "study-results", "other.jsonl", b"a,b\n1,2\n")
    assert "does not hold the results of a study" in problem(app)
    assert app.dataframe  # The first file is still there.


def test_uploaded_settings_run_in_the_background():
    app = upload(open_app("study", study="run"), "study-settings", "mine.toml", SMALL.encode())
    settle(app.button(key="study-start").click().run())
    settle(views(app).set_value("datasets").run())
    assert app.dataframe[0].value["Repeats"].tolist() == ["2 of 2", "2 of 2"]


def test_a_study_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(running, "MOST_MINUTES", 0)
    app = open_app("study", study="run")
    settle(app.button(key="study-start").click().run())
    assert "stopped after 0 minutes" in app.warning[0].value


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("repeats = 2", "repeats = 700", "4,200 runs"),
        ("models = 8", f"models = {[*range(1990, 2000), *range(1900, 1910)]}", "models to train"),
        ("iris", "sylva", "rows in a dataset"),
        ("iris", "iris.csv", "only use datasets of the catalogue"),
    ],
)
def test_settings_past_the_limits_are_refused(old, new, words):
    settings = SMALL.replace(old, new).encode()
    app = upload(open_app("study", study="run"), "study-settings", "mine.toml", settings)
    assert words in problem(app)
    assert "study-start" not in [button.key for button in app.button]


def press(app, label):
    return settle(next(button for button in app.button if button.label == label).click().run())


def test_ones_own_study_opens_with_all_its_methods_and_its_parameters():
    settings = SMALL.replace(
        '"BEST"', '"BEST", "ALL", "FSACC", { method = "FSMAR", o = [0.05, 0.5] }'
    )
    app = open_app("study", study="upload", study_view="ranks")
    upload(app, "study-results", "mine.jsonl", as_store(run_study(planned(settings))))
    settle(views(app).set_value("ranks").run())
    assert any("7 methods" in text.value for text in app.markdown)
    settle(views(app).set_value("effects").run())
    assert list(app.dataframe[0].value.index) == ["0.05", "0.5"]


def test_finished_cells_stay_through_a_reload_and_other_settings_until_discarded():
    app = upload(open_app("study", study="run"), "study-settings", "mine.toml", SMALL.encode())
    settle(app.button(key="study-start").click().run())
    again = open_app("study", **dict(app.query_params) | {"study_view": "datasets"})
    assert again.dataframe[0].value["Repeats"].tolist() == ["2 of 2", "2 of 2"]
    assert again.code[0].value.strip() == SMALL.strip()

    upload(again, "study-settings", "other.toml", SMALL.replace("glass", "ecoli").encode())
    assert "Discard it first" in problem(again)
    upload(again, "study-settings", "more.toml", SMALL.replace("= 2", "= 3").encode())
    assert press(again, "Run 2 cells").dataframe[0].value["Repeats"].tolist() == ["3 of 3"] * 2
    assert not press(again, "Discard").dataframe


def test_a_loaded_store_that_is_unfinished_is_continued_and_a_stopped_one_stays_stopped():
    cut = b"".join(as_store(run_study(planned())).splitlines(keepends=True)[:-1])
    app = upload(open_app("study", study="upload"), "study-results", "mine.jsonl", cut)
    settle(views(app).set_value("datasets").run())
    assert app.dataframe[0].value["Repeats"].tolist() == ["1 of 2", "2 of 2"]
    assert (
        press(app, "Continue this study").dataframe[0].value["Repeats"].tolist() == ["2 of 2"] * 2
    )

    run = session_of(app, "_Own").run
    run.study.cells.popitem()
    run.shown, run.attempt = run.study.snapshot(), None
    for page in ("data", "study"):
        settle(app.switch_page(APP_ROOT / "pages" / f"{page}.py").run())
    assert run.study.finished == 3
    press(app, "Continue")
    assert run.study.finished == 4
