import gc
import io
import json
import weakref

import pandas as pd
import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser

import pruning
from pruning.data.reading.limits import MAX_BYTES
from pruning.experiment.runner import Runner
from pruning.library import storage
from pruning.library.cache import SHARED
from pruning.library.training_need import TrainingNeed
from pruning.paths import APP_ROOT
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import session
from tests.prediction_files import arrays, file_a_model, save, wide
from tests.tables import AWKWARD, MODEL_NAMES, as_csv, fruit, predictions
from tests.ui.driving import explored, figures, follow, open_app, session_of, settle

FRUIT = as_csv(fruit())
SMALL = {"dataset": "iris", "models": 12}


def upload(app, content=FRUIT, name="fruit.csv"):
    return settle(app.file_uploader[0].set_value((name, content, "text/csv")).run())


def upload_files(app, folder):
    files = [(path.name, path.read_bytes(), "text/csv") for path in folder.iterdir()]
    return settle(app.file_uploader[0].set_value(files).run())


def press(app, label):
    return settle(next(button for button in app.button if button.label == label).click().run())


def uploaded(content=FRUIT, name="fruit.csv"):
    return upload(open_app("data", **SMALL), content, name)


def go(app, page):
    return settle(app.switch_page(APP_ROOT / "pages" / f"{page}.py").run())


def pick(app, name, value):
    return settle(app.selectbox(f"widget-{name}").set_value(value).run())


def texts(app):
    kinds = (app.subheader, app.markdown, app.caption, app.error, app.warning, app.info)
    return [element.value for kind in kinds for element in kind]


def words(app):
    return " ".join(texts(app)).replace("\\", "").replace("\u2060", "")


def kinds(app):
    return dict(app.dataframe[0].value[["column", "kind"]].to_numpy())


def selected(app):
    return app.dataframe[-1].value["model"].tolist()


def expected(table, *target, **options):
    data = pruning.read_dataset(table, *target, **options)
    return pruning.Experiment(data, models=12, cache=False).run().selected.tolist()


def test_a_catalogue_dataset_is_described_and_credited():
    app = open_app("data", dataset="labor")
    assert all(text in words(app) for text in ("Canadian", "CC BY", "Class balance", "Missing"))
    assert kinds(app) == pruning.load_dataset("labor").kinds
    assert app.dataframe[-1].value.shape == (57, 17)


def test_an_upload_shows_what_was_guessed_and_left_out():
    app = uploaded()
    assert app.selectbox("widget-reading-target").value == "fruit"
    assert (kinds(app)["id"], kinds(app)["ripe"]) == ("left out", "categorical")
    assert "identifier" in app.dataframe[0].value["holds"][0]
    assert app.selectbox("widget-dataset").options[0] == "fruit.csv (file)"


def test_the_chosen_target_is_what_other_pages_use():
    app = go(pick(uploaded(), "reading-target", "ripe"), "explore")
    assert selected(app) == expected(fruit(), "ripe")
    assert selected(pick(pick(app, "dataset", "iris"), "dataset", "fruit.csv")) == selected(app)


@pytest.mark.parametrize("content", [FRUIT, as_csv(predictions())], ids=["rows", "predictions"])
def test_an_upload_works_on_every_page_and_goes_with_its_visitor(content, monkeypatch):
    ran, run = [], Runner.run
    monkeypatch.setattr(
        Runner, "run", lambda r, s, *rest: ran.append(s.dataset) or run(r, s, *rest)
    )
    app = uploaded(content)
    assert explored(go(app, "explore"))["answer"]["record"]["caption"].startswith("fruit.csv · ")
    assert app.error.values + app.warning.values == []
    for page in ("compare", "sweep", "eprl"):
        ran.clear()
        assert figures(go(app, page))
        assert "fruit.csv" in ran
        assert app.error.values + app.warning.values == []
    app.switch_page(APP_ROOT / "pages" / "learn.py").query_params["lesson"] = "challenge"
    caption = explored(settle(app.run()))["answer"]["record"]["caption"]
    assert caption.startswith("fruit.csv · ")
    assert "HAND" in caption
    data = weakref.ref(session_of(app, "_Files").reading.data)
    del app
    st.cache_resource.clear()  # A server releases a session's resources when its tab closes.
    open_app(**SMALL)  # The test harness holds on to its latest session.
    gc.collect()
    assert data() is None


def test_a_file_named_like_the_opening_example_is_not_mistaken_for_it():
    app = go(upload(open_app("data"), as_csv(predictions()), "vehicle"), "explore")
    assert set(app.dataframe[-1].value["parameters"]) <= set(MODEL_NAMES)


def test_an_upload_reaches_no_disk_and_no_shared_cache(monkeypatch):
    keys = []
    for owner, name in ((storage, "keep"), (storage, "fetch"), (SHARED, "put")):
        real = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda key, *rest, f=real: keys.append(key) or f(key, *rest)
        )
    app = follow(go(uploaded(), "explore"), method="ALL")
    runner, settings = session_of(app, "_Files").reading.runner, session_of(app, "_Shown").settings
    assert runner.is_trained(settings, "T")
    source = runner.source(settings)
    assert not (source.keys(TrainingNeed("S")) | source.keys(TrainingNeed("T"))) & set(keys)
    assert MultiPartParser.spool_max_size > 2 * MAX_BYTES


def test_visitors_with_files_of_one_name_see_only_their_own():
    other = fruit(90).drop(columns="fruit")
    first, second = go(uploaded(), "explore"), go(uploaded(as_csv(other)), "explore")
    assert selected(settle(first.run())) == expected(fruit()) != expected(other) == selected(second)
    assert "fruit" not in " ".join(open_app(**SMALL).selectbox("widget-dataset").options)


def test_a_link_asks_for_its_file_and_then_restores_every_setting():
    link = {"dataset": "fruit.csv", "models": "12", "method": "BSACC", "size": "3"}
    link["reading"] = json.dumps({"target": "ripe", "kinds": {"crate": "categorical"}})
    owner, guest = uploaded(), open_app(**link)
    assert "needs the file fruit.csv" in words(guest)
    assert (owner.query_params["dataset"], guest.query_params["method"]) == ("fruit.csv", "BSACC")
    assert not guest.dataframe

    data = pruning.read_dataset(fruit(), "ripe", kinds={"crate": "categorical"})
    result = pruning.Experiment(data, models=12).run("BSACC", size=3)
    assert selected(upload(guest, name="fruit (1).csv")) == result.selected.tolist()


def test_no_link_reads_a_file_of_the_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fruit.csv").write_bytes(FRUIT)
    assert "needs the file" in words(open_app("data", dataset="fruit.csv"))
    assert "dataset is not valid" in words(open_app("data", dataset=tmp_path / "fruit.csv"))


@pytest.mark.parametrize(
    "reading", ["[", "[]", '{"path":"a"}', '{"kinds":{"a":1}}', '{"encoding":"rot13"}']
)
def test_a_malformed_link_falls_back_and_says_so(reading):
    assert "reading is not valid" in words(open_app(dataset="fruit.csv", reading=reading))


def test_a_file_that_cannot_be_used_says_why_and_can_be_put_right():
    app = pick(uploaded(), "reading-target", "weight")
    assert "is continuous" in words(app)
    assert "cannot be used yet" in words(go(app, "explore"))
    assert not pick(go(app, "data"), "reading-target", "ripe").error
    assert "empty" in upload(app, b"", "nothing.csv").error[0].value


def test_another_sheet_is_read_afresh():
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        fruit().to_excel(writer, sheet_name="2024", index=False)
        fruit(45).drop(columns="ripe").to_excel(writer, sheet_name="2025", index=False)
    app = pick(uploaded(workbook.getvalue(), "fruit.xlsx"), "reading-target", "ripe")
    assert "45 rows" in words(pick(app, "reading-sheet", "2025"))


def test_a_removed_file_is_no_longer_offered():
    app = uploaded()
    settle(next(b for b in app.button if b.label == "Remove the file").click().run())
    assert "fruit" not in " ".join(app.selectbox("widget-dataset").options)
    assert app.query_params["dataset"] == "vehicle"


def test_predictions_are_recognised_and_explored_without_training():
    table = predictions(use=["val", "test"] * 30)
    app = uploaded(as_csv(table), "said.csv")
    assert kinds(app) == {"truth": "truth", **dict.fromkeys(MODEL_NAMES, "model"), "use": "split"}
    assert app.selectbox("widget-reading-split").value == "use"
    result = pruning.PredictionExperiment(pruning.read_predictions(table)).run()
    assert selected(go(app, "explore")) == result.selected.tolist()
    assert "With one seed" in words(go(app, "compare"))
    assert "trained again" in follow(go(app, "explore"), method="ALL").error[0].value
    assert kinds(pick(go(app, "data"), "reading-split", ""))["use"] == "left out"


@pytest.mark.parametrize("label", ["A first look", " variants", "The EPRL paper"])
def test_the_sets_of_methods_offered_for_predictions_all_run(label):
    app = go(uploaded(as_csv(predictions(use=["val", "test"] * 30)), "said.csv"), "compare")
    settle(next(button for button in app.button if label in button.label).click().run())
    assert not app.warning
    assert set(app.dataframe[0].value["name"]) == set(app.multiselect("widget-methods").value)


def test_names_and_labels_stay_text():
    table = predictions(names=AWKWARD, labels=AWKWARD, **{f"{AWKWARD[3]} id": range(60)})
    app = uploaded(as_csv(table), "<i>$a$ :blue[b].csv")
    assert list(kinds(app))[1:-1] == AWKWARD
    assert literal("<i>$a$ :blue[b].csv") in texts(app)
    for page in ("data", "explore", "compare", "sweep", "eprl"):
        markdown = " ".join(texts(go(app, page)))
        charts = json.dumps(figures(app))
        assert not any(text in markdown for text in ("<b>x", "<i>$", ":red[", ":blue[", " $5"))
        assert not any(text in charts for text in ("<b>x", "$5"))


@pytest.mark.parametrize("instant_bytes", [10**6, -1], ids=["small", "in the background"])
@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(range(20)) * 9])
def test_a_bad_second_upload_loses_nothing(monkeypatch, content, instant_bytes):
    monkeypatch.setattr(session, "_INSTANT_BYTES", instant_bytes)
    app = upload(pick(uploaded(), "reading-target", "ripe"), content, "bad.png")
    assert "nothing was changed" in app.error[0].value
    assert app.query_params["dataset"] == "fruit.csv"
    assert app.selectbox("widget-reading-target").value == "ripe"
    assert "Use it anyway" not in [button.label for button in app.button]
    app = upload(app, b"Results\n" + as_csv(fruit().assign(fruit="pear")), "pears.csv")
    assert press(app, "Use it anyway").query_params["dataset"] == "pears.csv"


def test_a_links_choices_serve_only_a_file_that_they_fit():
    reading = json.dumps({"target": "ripe"}, separators=(",", ":"))
    app = upload(open_app("data", dataset="fruit.csv", reading=reading), b"", "empty.csv")
    assert (app.query_params["dataset"], app.query_params["reading"]) == ("fruit.csv", reading)
    assert upload(app, name="fruit (1).csv").selectbox("widget-reading-target").value == "ripe"
    app = open_app("data", dataset="fruit.csv", reading=reading)
    app = upload(app, as_csv(predictions()), "b.csv")
    assert not app.error
    assert app.selectbox("widget-reading-target").value == "truth"


@pytest.mark.parametrize("files", [file_a_model, arrays])
def test_several_files_are_blended_and_work_on_the_other_pages(tmp_path, files):
    app = upload_files(open_app("data", blend_metric="log_loss"), save(tmp_path, files()))
    assert f"{pruning.blend(tmp_path, metric='log_loss').cross_validated_score:.5f}" in words(app)
    for page in ("compare", "sweep", "eprl", "explore"):
        assert go(app, page).error.values + app.warning.values == []


def test_a_question_about_a_column_is_settled_by_a_button():
    table = wide().replace({"Actual_Churn": {0: "no", 1: "yes"}}).rename(columns={"xgb": "prob_no"})
    app = uploaded(as_csv(table), "oof.csv")
    assert "do not agree" in words(app)
    assert (
        kinds(press(app, literal("Read it as: probability of yes")))["prob_no"]
        == "probability of yes"
    )


def test_regression_is_blended_and_the_other_pages_say_that_they_are_for_classifiers():
    table = wide().assign(Actual_Churn=lambda own: own.cat + own.lgb / 7)
    app = uploaded(as_csv(table), "oof.csv")
    assert f"its RMSE is {pruning.blend(table).cross_validated_score:.5f}" in words(app)
    assert "are for classifiers" in words(go(app, "explore"))


def test_files_can_be_added_to_those_that_are_here(tmp_path):
    files = arrays()
    truth = files.pop("train.csv")
    app = upload_files(open_app("data"), save(tmp_path, files))
    assert "No file holds the true classes" in words(app)
    app.checkbox[0].check().run()
    assert "80 rows · 3 models" in words(upload(app, as_csv(truth), "train.csv"))
    assert app.query_params["dataset"] == "oof_cat.npy and 8 more"
