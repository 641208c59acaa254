"""A figure that a user got from `plot()`, and may have restyled, as a chart again."""

import html
import re
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from pruning.charts.chart import MADE_FROM, Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import OWN_KEYS, Trace

# What a template such as "simple_white" says of axes, and a file can show.
_OF_A_TEMPLATE = ("showgrid", "showline", "mirror", "ticks", "linecolor")
_OF_THE_GRID = re.compile(r"[xy]axis\d*|annotations|shapes|title|sliders|updatemenus|height|margin")


def restyled_chart(figure: go.Figure) -> Chart:
    """Each pair of axes is a panel. Its heading becomes the chart's, and its controls go."""
    made: Chart | None = getattr(figure, MADE_FROM, None)
    traces, layout = [trace.to_plotly_json() for trace in figure.data], figure.layout
    if made and _kinds(figure)[: len(made.traces)] != _kinds(made.figure):
        made = None
    for trace, original in zip(traces, made.traces if made else (), strict=False):
        trace |= {name: value for name, value in original.items() if name in OWN_KEYS}
    pairs = [(trace.pop("xaxis", "x"), trace.pop("yaxis", "y")) for trace in traces]
    panels: list[Panel] = []
    for number, pair in enumerate(dict.fromkeys(pairs or [("x", "y")])):
        own = [trace for trace, other in zip(traces, pairs, strict=True) if other == pair]
        x, y = (_axis(layout, name) for name in pair)
        notes, shapes = (
            _on(pair, each, not panels) for each in (layout.annotations, layout.shapes)
        )
        if made and number < len(made.panels):
            panel = made.panels[number]
            notes = [note for note in notes if note.get("text") != panel.heading]
            y = dict(panels[-1].y) if panels and panel.y == made.panels[number - 1].y else y
        else:
            panel = Panel(str(number + 1), [])
        panels.append(replace(panel, traces=own, x=x, y=y, notes=notes, shapes=shapes))
    rest = {k: v for k, v in layout.to_plotly_json().items() if not _OF_THE_GRID.fullmatch(k)}
    title, caption = _unmarked(layout.title.text), _unmarked(layout.title.subtitle.text)
    chart = made or Chart("figure", "", "", [], _points(traces))
    return replace(chart, title=title, caption=caption, panels=panels, layout=rest, narrow=())


def _axis(layout: go.Layout, name: str) -> Trace:
    kind = f"{name[0]}axis"
    axis = layout.to_plotly_json().get(kind + name[1:], {})
    usual = {
        k: v for k in _OF_A_TEMPLATE if (v := layout.template.layout[kind][k]) not in (None, "")
    }
    own = {k: v for k, v in axis.items() if k not in ("domain", "anchor")}
    return usual | own | {"title": axis.get("title", {}).get("text", "")}


def _on(pair: tuple[str, str], marks: Any, takes_paper: bool) -> list[Trace]:
    """The annotations or shapes of these axes. Those of the whole figure go to its first panel."""
    found = []
    for mark in (each.to_plotly_json() for each in marks if each.visible is not False):
        refs = [mark.get(f"{letter}ref", letter) for letter in "xy"]
        named = {ref.split()[0] for ref in refs} - {"paper"}
        if named <= set(pair) and (named or takes_paper):
            for letter, ref in zip("xy", refs, strict=True):
                mark[f"{letter}ref"] = letter if ref in pair else f"{letter} domain"
            found.append(mark)
    return found


def _kinds(figure: go.Figure) -> list[tuple[str, str | None]]:
    return [(trace.type, getattr(trace, "xaxis", None)) for trace in figure.data]


def _unmarked(markup: str | None) -> str:
    return html.unescape(re.sub(r"</?\w+[^>]*>", "", re.sub(r"<br\s*/?>", " ", markup or "")))


def _points(traces: list[Trace]) -> dict[str, list[Any]]:
    """A row for each point of each named trace."""
    rows = [
        (_unmarked(trace["name"]), x, y)
        for trace in traces
        if trace["type"] in ("scatter", "bar") and {"name", "x", "y"} <= trace.keys()
        for x, y in zip(trace["x"], trace["y"], strict=False)
    ]
    return {name: [row[at] for row in rows] for at, name in enumerate(["trace", "x", "y"])}
