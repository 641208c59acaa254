"""A chart as a Matplotlib figure of a preset's size: heading, legend and panels."""

import logging
import math
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.grid import WIDE, Panel, Row, arrange, height_of
from pruning.export.drawing import fonts
from pruning.export.drawing.panels import cells_of, draw_panel, legend_handles
from pruning.export.drawing.style import MUTED, Pen, colour
from pruning.export.drawing.text import printable, unmarked, wrapped
from pruning.export.drawing.ticks import LINE_HEIGHT
from pruning.export.presets import SMALLEST_POINTS, Preset

_STYLE = {
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "axes.titley": 1.0,  # Or each drawing would look for a place for titles that we never have.
    "lines.solid_capstyle": "butt",
    "svg.fonttype": "none",
    "svg.hashsalt": "pruning",
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{letter}tick.major.size": 0 for letter in "xy"},
}
# In ems: a legend's key, the gap after it, and the gap between entries.
_KEY = {"handlelength": 1.7, "handletextpad": 0.4, "columnspacing": 1.0}
# Matplotlib's settings are global, so one thread draws at a time.
_drawing = threading.RLock()
_FONT_LOG = logging.getLogger("matplotlib.font_manager")


@contextmanager
def in_style(chart: Chart) -> Iterator[None]:
    """Hold this while making, drawing or saving a `Sheet`."""
    font = chart.layout.get("font", {})
    ink = colour(font.get("color", theme.INK))
    own = dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], ink)
    parts = [(p.heading, p.x, p.y, p.notes) for p in chart.panels]
    named = [[*map(t.get, ("name", "text")), t.get("steps", {}).get("text")] for t in chart.traces]
    text = repr([chart.title, chart.caption, chart.animation, parts, named, "−…"])
    family = {"font.family": fonts.families(font.get("family", ""), text)}
    with _drawing, matplotlib.style.context(["default", _STYLE | own | family]):
        _FONT_LOG.addFilter(_is_news)
        try:
            yield
        finally:
            _FONT_LOG.removeFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    """That a fallback font has no bold is no reason to fill the log."""
    return "font weight" not in record.getMessage()


class _Top(NamedTuple):
    """What stands above the panels: lines of text with their fonts, and the legend's rows."""

    lines: list[tuple[str, FontProperties]]
    legend: list[list[tuple[Artist, str]]]
    points: float


class Sheet:
    """A chart at a step. Its `faults` say what a fixed size had no room for."""

    def __init__(
        self, chart: Chart, step: int | None, preset: Preset, heading: bool, is_film: bool = False
    ) -> None:
        self.pen = pen = _pen(chart, preset)
        self._margin = pen.points(3 if preset.is_for_print else 20)
        self._pad = pen.points(4 if preset.is_for_print else 9)
        self._width, fixed = 72 * preset.inches - 2 * self._margin, 72 * (preset.height or 0)
        pixels = self._width / pen.points(1), fixed / pen.points(1) - 90 if fixed else math.inf
        rows = arrange([self._sized(panel) for panel in chart.at(step).panels], *pixels)
        plot = pen.points(sum(max(sum(p.height for p in stack) for stack in row) for row in rows))
        frame = pen.points(_height(rows)) - plot + 2 * self._margin
        self.figure = Figure((preset.inches, (fixed or plot + frame) / 72))
        FigureCanvasAgg(self.figure)
        cells = cells_of(rows, self.figure.add_gridspec(1, 1)[0])
        panels = [(panel, len(row) == 1) for row in rows for stack in row for panel in stack]
        self.panels = [
            draw_panel(self.figure.add_subplot(cell), panel, chart.layout, pen, is_alone)
            for cell, (panel, is_alone) in zip(cells, panels, strict=True)
        ]
        # A film leaves room for the longest of its steps' labels.
        steps = [None, *chart.sampled_steps(1000)] if is_film else [step]
        has_step = is_film or (heading and step is not None)
        label = max(map(chart.step_label, steps), key=len) if has_step else ""
        words = [chart.title, chart.caption, label] if heading else ["", "", label]
        tops = self._tops(words, legend_handles(self.panels, chart.layout))
        for top in tops:
            # The data have at least half of the height. The words above them give way if need be.
            height = fixed or max(plot, 1.1 * (frame + top.points)) + frame + top.points
            if top is tops[-1] or not fixed or top.points + 0.8 * frame <= height / 2:
                self._lay_out(height, top.points)
                if not fixed or self.plot_share >= 0.5:
                    break
        self.step_label = self._write(top)
        for each in self.panels:
            each.fitter.fit()
        lacks = {
            "the title": words[0] and not top.lines[0][0],
            "the legend": tops[0].legend and not top.legend,
            "the plot": self.plot_share < 0.5 and fixed,
            "some labels": any(each.fitter.is_crowded for each in self.panels),
        }
        self.faults = [part for part, is_lacking in lacks.items() if is_lacking]

    @property
    def plot_share(self) -> float:
        """How much of the height the axes take."""
        spans = sorted(tuple(each.ax.get_position(original=True).intervaly) for each in self.panels)
        covered = reached = 0.0
        for low, high in spans:
            covered, reached = covered + max(0, high - max(low, reached)), max(reached, high)
        return float(covered)

    def label_step(self, words: str) -> None:
        font = self.step_label.get_fontproperties()
        self.step_label.set_text(wrapped(printable(words), font, self._width))

    def _sized(self, panel: Panel) -> Panel:
        """In print a plot of values can be lower, but rows of text need more room."""
        names = panel.y.get("ticktext", ()) if not panel.y.get("showgrid", True) else ()
        font = FontProperties(size=self.pen.font_size(12))
        lines = [wrapped(unmarked(n), font, 0.4 * self._width).count("\n") + 1.2 for n in names]
        needed = LINE_HEIGHT * font.get_size() * len(lines) * max(lines, default=0)
        has_values = panel.y.get("showgrid", True) and panel.y.get("visible", True)
        share = 1 if not self.pen.is_for_print else 0.78 if has_values else 0.9
        return replace(panel, height=round(max(share * panel.height, needed / self.pen.points(1))))

    def _tops(self, words: list[str], handles: list[Artist]) -> list[_Top]:
        """The ways to head the figure, from the fullest to none at all."""
        pen, (title, caption, step) = self.pen, map(printable, words)
        small = FontProperties(size=pen.font_size(13))
        large = FontProperties(size=pen.font_size(15 if pen.is_for_print else 19), weight="bold")
        names = [str(handle.get_label()) for handle in handles]
        short = [re.sub(r" \([^()]*\)$", "", name) for name in names]
        short = short if len(set(short)) == len(short) else names
        tops = []
        for texts, most, labels in [
            ([title, caption, step], None, names),
            ([title, caption, step], None, short),
            ([title, caption, step], 1, short),
            ([title, "", step], 1, short),
            (["", "", step], 1, short),
            (["", "", ""], 1, short),
            (["", "", ""], 1, []),
        ]:
            pairs = zip(texts, (large, small, small), strict=True)
            lines = [(wrapped(text, font, self._width, most), font) for text, font in pairs]
            legend = self._flow(list(zip(handles, labels, strict=False)))
            points = sum(_depth(*line) for line in lines)
            points += sum(self._row_depth(row) for row in legend)
            tops.append(_Top(lines, legend, points + (2 * self._pad if points else 0)))
        return tops

    def _flow(self, entries: list[tuple[Artist, str]]) -> list[list[tuple[Artist, str]]]:
        font, used = FontProperties(size=self.pen.font_size(13)), math.inf
        rows: list[list[tuple[Artist, str]]] = []
        key = font.get_size() * sum(_KEY.values())
        for handle, name in entries:
            name = wrapped(name, font, self._width - key)
            if (
                used := used + key + fonts.width_of(name, font)
            ) > self._width + font.get_size() / 2:
                rows.append([])
                used = key + fonts.width_of(name, font)
            rows[-1].append((handle, name))
        return rows

    def _row_depth(self, row: list[tuple[Artist, str]]) -> float:
        return max(_depth(name, FontProperties(size=self.pen.font_size(13))) for _, name in row)

    def _lay_out(self, height: float, top: float) -> None:
        """Again if the text wraps otherwise than it did at the size that was first assumed."""
        figure, pad = self.figure, self._pad
        figure.set_figheight(height / 72)
        left, foot = (
            (self._margin - pad) / (72 * figure.get_figwidth()),
            (self._margin - pad) / height,
        )
        room = (left, foot, 1 - 2 * left, 1 - 2 * foot - top / height)
        engine = ConstrainedLayoutEngine(
            h_pad=pad / 72, w_pad=pad / 72, hspace=0, wspace=0.02, rect=room
        )
        shape = [each.fitter.wrap() for each in self.panels]
        for _ in range(3):
            engine.execute(figure)
            if shape == (shape := [each.fitter.wrap() for each in self.panels]):
                break

    def _write(self, top: _Top) -> Any:
        """Returns the label of the step."""
        figure, y = self.figure, 72 * self.figure.get_figheight() - self._margin
        inches = figure.dpi_scale_trans
        for (words, font), ink in zip(top.lines, (None, MUTED, None), strict=True):
            look: dict[str, Any] = {
                "va": "top",
                "fontproperties": font,
                "color": ink,
                "transform": inches,
            }
            text = figure.text(self._margin / 72, y / 72, words, **look)
            y -= _depth(words, font)
        y -= self._pad if top.lines[0][0] else 0
        for row in top.legend:
            look = {"fontsize": self.pen.font_size(13), "borderpad": 0, "borderaxespad": 0, **_KEY}
            look |= {"bbox_to_anchor": (self._margin / 72, y / 72), "bbox_transform": inches}
            figure.legend(
                *zip(*row, strict=True), loc="upper left", ncols=len(row), frameon=False, **look
            )
            y -= self._row_depth(row)
        return text


def _depth(text: str, font: FontProperties) -> float:
    return font.get_size() * (LINE_HEIGHT * (text.count("\n") + 1) + 0.1) if text else 0


def _height(rows: Sequence[Row]) -> int:
    """With the labels above and below each row, in pixels."""
    return sum(max(s[0].room_above + height_of(s) + s[-1].room_below for s in row) for row in rows)


def _pen(chart: Chart, preset: Preset) -> Pen:
    if preset.font_size:
        scale = preset.font_size / (theme.FONT_SIZE * fonts.size_factor())
        return Pen(scale, preset.font_size, preset.is_for_print)
    scale = 72 * preset.inches / preset.pixels
    if preset.height:  # A tall chart gets smaller text rather than a taller slide.
        scale = min(scale, 72 * preset.height / (0.85 * _height(arrange(chart.panels, WIDE)) + 130))
    zoom = chart.layout.get("font", {}).get("size", theme.FONT_SIZE) / theme.FONT_SIZE
    return Pen(zoom * scale, SMALLEST_POINTS)
