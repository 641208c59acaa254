"""What `save` takes, and what its arguments do."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

import pruning
from pruning.charts.run.optimum import optimum_chart
from pruning.charts.run.search import search_chart
from pruning.export import images
from pruning.export.drawing.unpainted import UnpaintedWarning
from pruning.export.gif_pacing import schedule
from pruning.export.subjects import subject_of
from pruning.export.view import View
from tests.export.reading import csv_rows, pdf_page, pdf_text, squeezed, svg_text
from tests.export.sheets import faults_of, laid_out


@pytest.fixture
def saved(tmp_path):
    def save(thing, ending, **arguments):
        pruning.save(thing, tmp_path / f"file.{ending}", **arguments)
        return (tmp_path / f"file.{ending}").read_bytes()

    return save


def test_a_figure_has_the_size_the_text_and_the_panels_that_were_asked_for(experiment, saved):
    asked = {"width": 3.4, "height": 2.2, "font_size": 9, "title": "", "panels": ["curves"]}
    content, sizes = saved(experiment.run("FSFSD"), "pdf", **asked), set()
    page = pdf_page(content)
    page.extract_text(
        visitor_text=lambda text, *rest: text.strip() and sizes.add(round(rest[-1], 2))
    )
    assert (page.mediabox.width / 72, page.mediabox.height / 72) == pytest.approx((3.4, 2.2))
    assert sizes == {9}
    assert [word for word in ("kept", "family", "glass") if word in pdf_text(content)] == ["kept"]


def test_a_title_replaces_ours_in_pictures_and_pages(experiment, saved):
    result = experiment.run("FSFSD")
    text = svg_text(saved(result, "svg", title="My <b>$1</b>", heading=False, panels="families"))
    assert ("My<b>$1</b>" in text, "seed" in text) == (True, False)
    assert b"<h1>" not in saved(result, "html", heading=False)


def test_a_restyled_figure_keeps_its_style_and_its_numbers(experiment, saved):
    result = experiment.run("FSFSD")
    figure = result.plot().update_layout(title_text="Mine", xaxis_title="k", font_family="serif")
    figure.update_traces(line_color="#ff0000", selector={"name": "Test (never seen)"})
    drawing = saved(figure, "svg", panels=["curves"])
    assert all(part in drawing for part in (b"#ff0000", b">Mine<", b">k<", b"Serif"))
    assert "family" not in svg_text(drawing)
    assert saved(figure, "csv") == saved(result, "csv")
    assert len(figure.frames) > 1  # The caller's own is untouched.


def test_results_are_overlaid_and_named_by_what_differs(experiment, saved):
    results = [experiment.run("FSMAR", o=o) for o in (0.05, 0.25)]
    words = f"o 0.25: {results[1].size} kept, {results[1].test_accuracy:.1%}"
    assert squeezed(words) in svg_text(saved(results, "svg"))
    assert len(csv_rows(saved(results, "csv"))) == 1 + 2 * 40


def test_a_hidden_step_gives_nothing_away(experiment, saved):
    result = experiment.run("FSFSD")
    plain, hidden = (saved(result, "svg", step=2, hide_later=hide) for hide in (False, True))
    assert ("kept" in svg_text(plain), "kept" in svg_text(hidden)) == (True, False)
    chart = search_chart(result).without_spoilers(1).at(1)
    curves = [trace for trace in chart.figure.data if "never seen" in (trace.name or "")]
    assert max(len(trace.x) for trace in curves if trace.visible is not False) == 2


@pytest.mark.parametrize("method", ["FSFSD", "BSFSD"])
def test_a_gif_spends_its_time_as_its_axis_does(experiment, method):
    result = experiment.run(method, size=20)
    sizes, times = result.curves["size"], schedule(search_chart(result), View(seconds=10))
    assert (sum(times.values()), list(times)[-1]) == (10_000, None)
    assert sum(time for step, time in times.items() if step is not None and sizes[step] <= 5) > 3000
    assert times[result.selection.chosen] > 1200
    even = schedule(search_chart(result, "linear"), View(seconds=10))
    assert even[0] == pytest.approx(even[30], abs=10)


def test_a_gif_takes_a_range_of_steps(experiment, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(images, "_GIF_WIDTH", 300)
    saved(experiment.run("FSFSD"), "gif", steps=(2, 4), seconds=3, hide_later=True, panels="curves")
    with Image.open(tmp_path / "file.gif") as film:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    assert (len(durations), sum(durations)) == (3, 3000)


@pytest.mark.parametrize(
    ("width", "height", "panels"), [(3.4, 2.2, 1), (3.4, 3.5, 1), (3.4, 4.5, 2), (5, 2.5, 2)]
)
def test_a_small_figure_has_the_panels_that_fit(experiment, width, height, panels):
    view = View.of(width=width, height=height)
    sheet, texts = laid_out(subject_of(experiment.run()).chart(view), view)
    assert (len(sheet.panels), faults_of(sheet, texts), sheet.faults) == (panels, [], [])


@pytest.mark.parametrize("step", [None, 1, 12, 40])
@pytest.mark.parametrize(("width", "height"), [(3.3, 2.5), (2.4, 1.9)])
def test_the_data_keep_their_room_in_a_small_figure(experiment, width, height, step):
    view = View.of(width=width, height=height, font_size=9, step=step)
    sheet, texts = laid_out(view.chart_of(experiment.run()), view)
    assert faults_of(sheet, texts) == []
    assert sheet.faults == [] or width < 3
    [ax], [label] = sheet.figure.axes, [box for text, box in texts if "kept" in text.get_text()]
    tops = [ax.transData.transform(line.get_xydata())[:, 1].max(initial=0) for line in ax.lines]
    assert max(tops) <= label.y0 + 1


def test_a_figure_with_no_room_says_so(experiment, saved):
    with pytest.warns(UnpaintedWarning, match="too little room for the title"):
        saved(experiment.run(), "png", width=1.8, height=1, font_size=9)


def test_a_paused_figure_gives_the_scores_of_its_step(experiment, saved):
    result = experiment.run("FSFSD", size=1.0)
    text, scores = svg_text(saved(result, "svg", step=3)), result.curves.iloc[2]
    assert f"{scores['evaluation_accuracy']:.1%}{scores['test_accuracy']:.1%}" in text
    assert ("40kept" in text, "kept:" in text, "Pruned" in text) == (True, False, False)


def test_stacked_panels_line_up(experiment):
    sheet, _ = laid_out(search_chart(experiment.run("FSFSD")), View.of("column"))
    upper, lower = (ax.bbox for ax in sheet.figure.axes)
    np.testing.assert_allclose(upper.intervalx, lower.intervalx, atol=1)
    assert lower.y1 < upper.y0


def test_an_optimum_that_never_changes_has_no_tick_above_100_per_cent():
    trees = pruning.Experiment("iris", "homogeneous", models=12)
    layout = optimum_chart(trees.run("FSFSD"), trees.run("OPT")).figure.layout
    for axis in (layout.yaxis, layout.xaxis2):
        assert 0.5 < min(axis.tickvals) <= max(axis.tickvals) <= 1


@pytest.mark.parametrize(
    ("ending", "arguments", "words"),
    [
        ("pdf", {"width": -1}, "width must be"),
        ("pdf", {"width": 1, "font_size": 20}, "no room"),
        ("pdf", {"panels": ["curve"]}, "Did you mean 'curves'"),
        ("pdf", {"panels": []}, "Give names"),
        ("pdf", {"hide_later": True}, "Give the step"),
        ("gif", {"steps": (5, 2)}, "earlier first"),
        ("gif", {"steps": (1, 99)}, "no step 99"),
    ],
)
def test_bad_arguments_say_what_to_do(experiment, saved, ending, arguments, words):
    with pytest.raises(pruning.InputError, match=words):
        saved(experiment.run("FSFSD"), ending, **arguments)


@pytest.mark.parametrize("ending", ["ipynb", "joblib"])
def test_a_list_is_no_single_run(experiment, saved, ending):
    with pytest.raises(pruning.InputError, match="Only a Result"):
        saved([experiment.run("FSFSD")], ending)
