"""Every chart, in every format and size. The samples are in tests/charts/gallery."""

import ast
import html
import inspect
import io
import json
import re
import traceback
import warnings
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest import mock

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

import pruning.charts
from pruning.charts.chart import Chart
from pruning.export import gif_pacing, images
from pruning.export.formats import FORMATS, View
from pruning.export.presets import PRESETS, Preset
from tests.export.reading import csv_rows, pdf_text, pixels, squeezed, svg_text
from tests.export.sheets import faults_of, laid_out

GALLERY = Path(__file__).parents[1] / "charts" / "gallery"
NAMES = sorted(path.stem for path in GALLERY.glob("*.py"))
QUICK = View(preset=Preset("quick", "", pixels=1040, inches=10.4, dpi=100))


@cache
def samples(name, experiment):
    """A gallery's charts, and every function that had a hand in making one."""
    makers, make = set(), Chart.__init__

    def make_and_note(*arguments, **named):
        for frame, _ in traceback.walk_stack(inspect.currentframe()):
            makers.add((Path(frame.f_code.co_filename), frame.f_code.co_name))
        make(*arguments, **named)

    with mock.patch.object(Chart, "__init__", make_and_note):
        return import_module(f"tests.charts.gallery.{name}").charts(experiment), makers


@pytest.fixture(params=NAMES)
def charts(request, experiment):
    found, _ = samples(request.param, experiment)
    assert found
    return found


@cache
def stills(name, experiment):
    """Each of a gallery's charts with its files, all from one painting."""
    kinds, (found, _) = ("png", "svg", "pdf"), samples(name, experiment)
    assert found
    return [(chart, images.stills(kinds, QUICK.applied(chart), QUICK)) for chart in found]


def words_of(chart):
    """What a reader must find in a file: the heading, the legend and the axes' titles."""
    layout = chart.figure.layout.to_plotly_json()
    axes = [axis for name, axis in layout.items() if "axis" in name and axis.get("visible", True)]
    marked = [axis.get("title", {}).get("text") or "" for axis in axes]
    marked += [trace.name for trace in chart.figure.data if trace.showlegend and trace.name]
    plain = [html.unescape(re.sub("<[^>]*>", "", text)) for text in marked]
    return [squeezed(text) for text in (chart.title, chart.caption, *plain)]


def line_colours(chart):
    lines = [t for t in chart.figure.data if t.type == "scatter" and "lines" in (t.mode or "")]
    solid = [t for t in lines if (t.line.width or 2) >= 2 and t.opacity in (None, 1)]
    drawn = [t.line.color for t in solid if len(set(zip(t.x, t.y, strict=False))) > 1]
    return {colour for colour in drawn if colour and colour.startswith("#")}


def test_every_chart_function_has_a_sample(experiment):
    sampled = set().union(*(samples(name, experiment)[1] for name in NAMES))
    folder = Path(pruning.charts.__file__).parent
    functions = {
        (path, node.name)
        for path in folder.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef) and ast.unparse(node.returns).startswith("Chart")
    }
    assert (folder / "run" / "search.py", "search_chart") in functions
    assert sorted(f"{path.stem}.{name}" for path, name in functions - sampled) == []


@pytest.mark.parametrize("name", NAMES)
def test_png(name, experiment):
    for chart, files in stills(name, experiment):
        picture = pixels(files["png"])
        assert (picture[len(picture) // 3 :] < 250).any(axis=2).mean() > 0.01, chart.name
        for colour in line_colours(chart):
            distance = np.abs(picture - 255 * np.array(to_rgb(colour))).max(axis=2)
            assert distance.min() < 40, (chart.name, colour)


@pytest.mark.parametrize(("ending", "read"), [("svg", svg_text), ("pdf", pdf_text)])
@pytest.mark.parametrize("name", NAMES)
def test_drawings_have_real_text(name, ending, read, experiment):
    for chart, files in stills(name, experiment):
        text = read(files[ending])
        assert [words for words in words_of(chart) if words not in text] == [], chart.name


def test_html(charts):
    for chart in charts:
        page = FORMATS["html"].render(chart, View()).decode()
        payload = json.loads(re.search(r"Plotly\).load\((.*)\);\n", page)[1])
        assert len(payload["figure"]["data"]) == len(chart.figure.data)
        assert bool(payload["animation"]) == bool(chart.animation)
        assert html.escape(chart.caption) in page
        assert not re.search(r"""(src|href)=["']?(http|//)""", page)


def test_csv(charts):
    for chart in charts:
        headings, *rows = csv_rows(FORMATS["csv"].render(chart, View()))
        assert rows, chart.name
        assert headings == [str(heading) for heading in chart.table]
        for cells, values in zip(zip(*rows, strict=True), chart.table.values(), strict=True):
            if np.asarray(values).dtype.kind in "if":
                read = [float(cell or "nan") for cell in cells]
                np.testing.assert_allclose(read, np.asarray(values), rtol=1e-6)


def test_gif(charts, monkeypatch):
    monkeypatch.setattr(gif_pacing, "_MOST_FRAMES", 3)
    monkeypatch.setattr(images, "_GIF_WIDTH", 520)
    for chart in charts:
        assert FORMATS["gif"].suits(chart) == bool(chart.animation)
        if chart.animation:
            film = Image.open(io.BytesIO(FORMATS["gif"].render(chart, QUICK)))
            first = np.asarray(film.convert("RGB"))
            film.seek(film.n_frames - 1)
            below_heading = slice(film.height // 4, None)
            assert (first != np.asarray(film.convert("RGB")))[below_heading].any(), chart.name


@pytest.mark.parametrize("preset", PRESETS)
def test_text_is_legible_inside_the_page_and_covers_no_other(charts, preset):
    faults = []
    for chart in charts:
        sheet, texts = laid_out(chart, View.of(preset))
        faults += [f"{chart.name}: {fault}" for fault in (*faults_of(sheet, texts), *sheet.faults)]
        assert min(text.get_fontsize() for text, _ in texts) >= 8, chart.name
    assert faults == []


def test_at_an_odd_size_a_figure_is_sound_or_says_what_it_lacks(charts):
    sizes = [(3.3, 2.5, 9), (5.1, 3.7, 10), (9, 2.8, 8)]
    for turn, chart in enumerate(charts):
        width, height, font_size = sizes[turn % len(sizes)]
        view = View.of(width=width, height=height, font_size=font_size)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "constrained_layout not applied")
            sheet, texts = laid_out(chart, view)
        assert sheet.faults or faults_of(sheet, texts) == [], (chart.name, width)


def test_on_a_phone_only_small_panels_stand_side_by_side(charts):
    for chart in charts:
        figure = go.Figure(chart.laid_out(for_a_phone=True))
        assert len(figure.data) == len(chart.figure.data)
        widths = [np.ptp(axis.domain) for axis in figure.select_xaxes()]
        needed = [panel.width for panel in chart.panels]
        assert all(share == 1 or width <= 165 for share, width in zip(widths, needed, strict=True))
