"""A link outlasts the reruns of a page that has to wait, and its strange names are reported."""

import re
import threading

from streamlit.testing.v1 import AppTest

from pruning.experiment.runner import Runner
from pruning.paths import APP_ROOT
from pruning.ui.shell import link_names
from tests.ui.driving import open_app, settle


def test_a_waiting_page_keeps_its_link_and_its_complaint_until_an_edit(monkeypatch):
    may_train, train = threading.Event(), Runner.train

    def held_back(*arguments, **named):
        may_train.wait(60)
        return train(*arguments, **named)

    monkeypatch.setattr(Runner, "train", held_back)
    app = AppTest.from_file(APP_ROOT / "tests" / "ui" / "entry.py", default_timeout=120)
    app.query_params.update(dataset="iris", models="9", seed="617", size="huge", step="99")
    assert app.run().run().get("progress")
    assert app.query_params["step"] == "99"

    may_train.set()
    complaint = settle(app).warning[0].value.replace("\\", "")
    assert "link's size is not valid" in complaint
    assert "link's step is not valid" in complaint
    assert not settle(app.number_input("widget-seed").set_value(1).run()).warning


def test_a_misspelt_name_is_reported_until_an_edit():
    app = open_app(dataset="iris", models=9, metod="BSACC", direction="backward")
    complaint = app.warning[0].value.replace("\\", "")
    assert "'metod' is not a parameter, so it is ignored. Did you mean 'method'?" in complaint
    assert "The method's name sets it" in complaint
    assert not settle(app.number_input("widget-seed").set_value(1).run()).warning


def test_the_names_of_other_pages_and_methods_raise_no_alarm():
    others = {"seeds": 3, "alpha": 0.1, "o_values": "0.1", "lesson": "ties", "utm_source": "mail"}
    assert not open_app(dataset="iris", models=9, **others).warning


def test_every_documented_name_is_known():
    pages, teaching = (
        (APP_ROOT / "docs" / name).read_text("utf-8") for name in ("pages.md", "teaching.md")
    )
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", pages, re.MULTILINE))
    names = re.findall(r"`([a-z_]+)`", first_cells) + re.findall(r"`(\w+)`: ", teaching)
    queries = "".join(re.findall(r"\?\S+", pages + teaching))  # A site's links have none.
    names += re.findall(r"[?&](\w+)=", queries)
    assert len(set(names)) > 40
    assert not link_names.complaints(names)


def test_a_link_to_another_page_is_followed_though_an_edit_arrives_with_it():
    app = open_app("data", dataset="iris")
    app.number_input(key="widget-models").set_value(9)
    app.switch_page(APP_ROOT / "pages" / "explore.py")
    app.query_params.clear()
    app.query_params.update(dataset="glass", method="BSCON")
    shown = dict(settle(app.run()).query_params)
    assert {"dataset": "glass", "method": "BSCON", "models": "9"}.items() <= shown.items()
