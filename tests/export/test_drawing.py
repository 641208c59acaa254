"""The translator puts things where Plotly would, and owns up to what it cannot draw."""

import io

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

from pruning.charts import theme
from pruning.charts.chart import Animation, Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, line, moving, words
from pruning.charts.run.search import search_chart
from pruning.errors import InputError
from pruning.export import images
from pruning.export.drawing.text import fill_in, number, unmarked
from pruning.export.drawing.unpainted import UnpaintedWarning
from pruning.export.formats import FORMATS, View
from pruning.export.notebook_figure import restyled
from pruning.export.presets import PRESETS
from tests.export.reading import pdf_page, pixels, squeezed, svg_text
from tests.export.sheets import laid_out

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
BARE = {"showgrid": False}


def chart_of(traces, **layout):
    return restyled(go.Figure(traces, {"template": {}, "xaxis": BARE, "yaxis": BARE} | layout))


class Picture:
    """A drawn figure, to look at by the coordinates of its first panel."""

    def __init__(self, traces, preset="screen", **layout):
        chart = traces if isinstance(traces, Chart) else chart_of(traces, **layout)
        sheet, texts = laid_out(chart, View.of(preset, heading=False))
        sheet.figure.savefig(file := io.BytesIO(), format="png")
        self.texts = [text.get_text() for text, _ in texts]
        self.boxes = {text.get_text(): box for text, box in texts}
        self.pixels, self.axes = pixels(file.getvalue()), sheet.figure.axes

    def place(self, x, y):
        return self.axes[0].transData.transform((x, y))

    def at(self, x, y):
        across, up = self.place(x, y)
        return tuple(self.pixels[-1 - int(up), int(across)])


def bars(**more):
    return [
        {"type": "bar", "x": ["a", "b"], "y": [1, 2], "marker": {"color": "red"}} | more,
        {"type": "bar", "x": ["a", "b"], "y": [3, -1], "marker": {"color": "blue"}} | more,
    ]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("group", {(-0.2, 0.5): RED, (0.2, 0.5): BLUE, (-0.2, 2): WHITE, (0.2, 2.9): BLUE}),
        ("stack", {(0, 0.5): RED, (0, 3.9): BLUE, (1, 0.9): RED, (0, 4.1): WHITE}),
        ("overlay", {(0, 0.5): BLUE, (0.45, 0.5): WHITE, (0, 3.1): WHITE, (1, 1): RED}),
    ],
)
def test_bars_are_grouped_stacked_or_overlaid(mode, expected):
    picture = Picture(bars(), barmode=mode)
    assert {point: picture.at(*point) for point in expected} == expected


def test_horizontal_bars_on_a_reversed_axis_hold_their_text_if_it_fits():
    bar = {"type": "bar", "orientation": "h", "y": ["a", "b"], "x": [10, 0.1]}
    picture = Picture(
        [bar | {"text": ["long", "short"], "textposition": "inside"}],
        yaxis={"autorange": "reversed"},
    )
    assert picture.boxes["a"].y0 > picture.boxes["b"].y1
    assert picture.boxes["long"].x1 < picture.place(10, 0)[0]
    assert "short" not in picture.boxes


def test_a_heatmap_has_its_colours_gaps_text_and_colour_bar():
    heatmap = {
        "type": "heatmap",
        "z": [[-4, None], [0, 2]],
        "zmid": 0,
        "colorscale": [[0, "red"], [0.5, "black"], [1, "blue"]],
        "texttemplate": "%{z:+.1f}",
        "xgap": 6,
        "colorbar": {"title": {"text": "Gain"}},
    }
    picture = Picture([heatmap])
    assert picture.at(0.2, 0.2) == RED
    assert picture.at(1.2, 1.2) == pytest.approx((0, 0, 128), abs=1)
    assert picture.at(1.2, 0.2) == picture.at(0.5, 1) == WHITE
    assert picture.boxes["+2.0"].contains(*picture.place(1, 1))
    assert picture.boxes["Gain"].x0 > picture.axes[0].bbox.x1


def test_a_smooth_heatmap_blends_values_and_not_colours():
    scale = [[0, "red"], [0.24, "red"], [0.26, "blue"], [1, "blue"]]
    smooth = {"type": "heatmap", "z": [[0, 1], [1, 1]], "zsmooth": "best", "colorscale": scale}
    picture = Picture([smooth])
    expected = {(-0.4, -0.4): RED, (0.2, 0): RED, (0.3, 0): BLUE, (0, 1): BLUE}
    assert {point: picture.at(*point) for point in expected} == expected


def test_points_gaps_fills_error_bars_and_shapes_on_a_log_axis():
    thick, each = {"color": "red", "width": 6}, {"color": ["red", "blue"], "size": [30, 10]}
    picture = Picture(
        [
            {"x": [1, 10, None, 100, 1000], "y": [1, 1, 1, 1, 1], "mode": "lines", "line": thick},
            {
                "x": [10, 100],
                "y": [3, 3],
                "mode": "markers",
                "marker": each | {"symbol": "square"},
                "error_y": {
                    "array": [None, 1],
                    "arrayminus": [None, 0.5],
                    "color": "red",
                },
            },
            {"x": [1, 3, 3, 1], "y": [2, 2, 4, 4], "mode": "none"}
            | {"fill": "toself", "fillcolor": "blue"},
        ],
        xaxis=BARE | {"type": "log"},
        shapes=[{"type": "rect", "x0": 300, "x1": 1000, "y0": 2, "y1": 4, "fillcolor": "red"}],
    )
    expected = {(0.5, 1): RED, (1.5, 1): WHITE, (2.5, 1): RED, (1, 3): RED}
    expected |= {(2, 3.9): RED, (2, 2.6): RED, (2, 2.3): WHITE, (0.2, 3): BLUE, (2.7, 3): RED}
    assert {(x, y): picture.at(10**x, y) for x, y in expected} == expected


@pytest.mark.parametrize(
    ("trace", "layout", "path"),
    [
        ({"line": {"shape": "spline"}}, {}, "scatter.line.shape"),
        ({"marker": {"symbol": "bowtie"}}, {}, "scatter.marker.symbol"),
        ({"fill": "tonexty"}, {}, "scatter.fill"),
        ({"type": "bar", "marker": {"pattern": {"shape": "/"}}}, {}, "bar.marker.pattern.shape"),
        ({}, {"annotations": [{"text": "a", "showarrow": True}]}, "layout.annotations.showarrow"),
        ({}, {"yaxis": {"tickson": "boundaries"}}, "layout.yaxis.tickson"),
    ],
)
def test_nothing_is_dropped_in_silence(trace, layout, path):
    with pytest.warns(UnpaintedWarning, match=f"leaves out: {path}.$"):
        FORMATS["svg"].render(chart_of([{"x": [0, 1], "y": [0, 1]} | trace], **layout), View())


def test_an_unknown_type_of_trace_is_refused():
    with pytest.raises(InputError, match="violin"):
        Picture([{"type": "violin", "y": [1, 2]}])


def test_a_column_stacks_panels_and_gives_each_the_ticks_that_they_shared():
    y = {"range": [0, 1], "tickvals": [0, 1], "ticktext": ["low", "high"]}
    panels = [Panel(name, [line([0, 1], [0, 1], {})], y=y) for name in "ab"]
    wide, narrow = (Picture(Chart("", "", "", panels, {}), size) for size in ("screen", "column"))
    (left, right), (upper, lower) = ([ax.bbox for ax in each.axes] for each in (wide, narrow))
    assert (left.x1 < right.x0, left.y0, upper.y0 > lower.y1) == (True, right.y0, True)
    assert (wide.texts.count("high"), narrow.texts.count("high")) == (1, 2)


def test_a_points_name_keeps_off_a_line():
    point, level = ([0.5], [0.5]), line([0, 1], [0.55, 0.55], {})
    traces = [level, dots(*point, "red"), words(*point, ["name"], avoids_marks=True)]
    chart = Chart("", "", "", [Panel("a", traces, {"range": [0, 1]}, {"range": [0, 1]})], {})
    picture = Picture(chart)
    assert picture.boxes["name"].y1 < picture.place(0.5, 0.55)[1]
    assert chart.figure.data[2].textposition == ("bottom center",)


def test_crowded_names_are_turned_and_never_left_out():
    names = [f"method number {number}" for number in range(20)]
    picture = Picture([{"type": "bar", "x": names, "y": [1] * 20}], "column")
    assert set(names) <= set(picture.boxes)


@pytest.mark.parametrize(("preset", "inches", "points"), [("column", 3.4, 8), ("slide", 13.33, 14)])
def test_a_pdf_has_its_real_size(experiment, preset, inches, points):
    chart, sizes = search_chart(experiment.run("FSFSD")), []
    page = pdf_page(FORMATS["pdf"].render(chart, View(preset=PRESETS[preset], heading=False)))
    page.extract_text(visitor_text=lambda text, *rest: text.strip() and sizes.append(rest[-1]))
    assert page.mediabox.width / 72 == pytest.approx(inches, abs=0.01)
    assert round(min(sizes), 2) >= max(8, points - 1.5)
    assert np.median(sizes) >= points - 0.5


def test_a_still_shows_the_step_and_says_which(experiment):
    chart = search_chart(experiment.run("FSFSD"))
    text = svg_text(FORMATS["svg"].render(chart, View(step=2)))
    assert squeezed(chart.animation.labels[2]) in text
    counts = [chart.table[name][2] for name in experiment.train().groups()[0]]
    assert sum(counts) == 3
    assert f"{counts[0]}of" in text


def test_each_frame_of_a_gif_is_the_still_of_its_step(monkeypatch):
    heights = [[1, 2], [3, 1], [2, 2]]
    panel = Panel(
        "bars", [moving(bars()[0], 0, y=heights), bars(width=0.2)[1]], y={"range": [-2, 8]}
    )
    chart = Chart(
        "bars", "Bars", "Settings", [panel], {}, Animation(["one", "two", "three"], "end")
    )
    monkeypatch.setattr(images, "_GIF_WIDTH", 2080)  # As wide as a PNG.
    film = Image.open(io.BytesIO(FORMATS["gif"].render(chart, View())))
    assert film.n_frames == 4
    for step in range(3):
        film.seek(step)
        still = pixels(FORMATS["png"].render(chart, View(step)))
        assert np.abs(np.asarray(film.convert("RGB")) - still).max() < 48


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.256, ".0%", "26%"),
        (1234.0, ",d", "1,234"),
        (-0.001, "+.1f", "+0.0"),
        (-2.5, "", "−2.5"),
        (0.1 + 0.2, "", "0.3"),
        (1.5, ".2~f", "1.5"),
        (0.5, ".1~%", "50%"),
        (20_000, "~s", "20k"),
    ],
)
def test_numbers_are_written_as_d3_does(value, pattern, text):
    assert number(value, pattern) == text


def test_tags_go_and_escaped_tags_are_text():
    assert unmarked("<b>3</b> of x<br>" + theme.plain("<b>$</b>")) == "3 of x\n<b>\\$</b>"
    assert fill_in("%{customdata[1]:.0%} %{text}", {"customdata": [0, 0.5], "text": "a"}) == "50% a"
