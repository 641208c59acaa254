"""One view feeds the link and every export."""

import json
import re

import pytest

import pruning
from pruning.experiment.settings import Settings
from pruning.explorer.message import Display
from pruning.explorer.pins import read_pin, write_pin
from pruning.export.formats import FORMATS
from tests.export.reading import csv_rows, squeezed, svg_text


def files(result, display, pins, *endings):
    view = display.for_export(result, pins)
    return [FORMATS[ending].render(view.chart_of(result), view) for ending in endings]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("FSFSD", {}),
        ("BTMAR", {"size": 1.0, "o": 0.25}),
        ("FSBEN", {"costs": [[0, 1, 2], [1, 0, 1], [5, 1, 0]]}),
        ("ALL", {}),
    ],
)
def test_a_pin_is_a_runs_whole_settings(method, options):
    run = Settings("iris", models=9, seed=4, label_noise=0.1, metric="log_loss", subset=5)
    run = run.with_method(method, **options)
    elsewhere = Settings("glass", "homogeneous", models=30, test_share=0.3)
    assert "," not in write_pin(run)
    assert read_pin(write_pin(run), elsewhere) == run


def test_a_pin_is_in_the_picture_the_page_and_the_table(experiment):
    result, pin = experiment.run("FSACC"), experiment.run("FSFSD")
    drawing, page, table = files(result, Display(), [pin], "svg", "html", "csv")
    assert squeezed(f"FSFSD · {pin.test_accuracy:.1%}") in svg_text(drawing)
    traces = json.loads(re.search(r"Plotly\).load\((.*)\);\n", page.decode())[1])["figure"]["data"]
    [ghost] = [trace for trace in traces if trace.get("name", "").startswith("FSFSD")]
    assert ghost["y"] == pytest.approx(pin.steps["test_accuracy"], abs=1e-6)
    headings, *rows = csv_rows(table)
    assert [float(row[headings.index("FSFSD")]) for row in rows] == pytest.approx(ghost["y"])


def test_a_hidden_answer_is_in_no_file(experiment):
    result, pin = experiment.run("FSACC"), experiment.run("FSFSD")
    drawing, table = files(result, Display(3, hide="answer"), [pin], "svg", "csv")
    text = svg_text(drawing)
    assert "FSFSD" in text
    assert not re.search("kept|Test|Allmodels|Bestsingle|Random", text)
    headings, *rows = csv_rows(table)
    assert len(rows) == 3
    assert not any(heading.startswith("test") for heading in headings)


def test_hide_later_prints_no_baseline(experiment, tmp_path):
    result = experiment.run("FSFSD")
    pruning.save(result, tmp_path / "step.svg", step=3, hide_later=True)
    assert not re.search(
        "kept|Allmodels|Bestsingle", svg_text((tmp_path / "step.svg").read_bytes())
    )
