"""Panels on a grid. A chart names its panels once, and the grid sets them wide or stacked.

A panel holds Plotly's traces, axes, annotations and shapes as if it were a figure's only one.
"""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.marks import OWN_KEYS, Trace
from pruning.charts.point_labels import placed_for_plotly

Axis = Mapping[str, Any]
# All in pixels.
WIDE, HALF, PHONE = 900, 540, 330
_LOWEST_ROW, _LINE, _LETTER, _GAP = 170, 19, 7, 22
_UNLABELLED = {"showticklabels": False, "title": ""}


@dataclass(frozen=True)
class Panel:
    """One pair of axes. `width` is the least that it needs, in pixels, and its share of a row.

    One that `is_below` stays under the panel before it. `margins` are for text to its left and
    right. Neighbours that are given equal axes label them once.
    """

    name: str
    traces: Sequence[Trace]
    x: Axis = field(default_factory=dict)
    y: Axis = field(default_factory=dict)
    heading: str = ""
    width: int = 340
    height: int = 300
    is_below: bool = False
    margins: tuple[int, int] = (0, 0)
    notes: Sequence[Trace] = ()
    shapes: Sequence[Trace] = ()

    @property
    def room_above(self) -> int:
        return 8 + _LINE * (self.heading.count("<br>") + 1) if self.heading else 0

    @property
    def room_below(self) -> int:
        ticks, title = _labels(self.x)
        return (
            6 + _LINE * (max((t.count("<br>") + 1 for t in ticks), default=0) + title) + 8 * title
        )

    @property
    def room_left(self) -> int:
        ticks, title = _labels(self.y)
        lines = (re.sub("<[^>]*>", "", line) for tick in ticks for line in tick.split("<br>"))
        return self.margins[0] + _LETTER * max(map(len, lines), default=0) + 26 * title


Row = list[list[Panel]]


def _labels(axis: Axis) -> tuple[Sequence[str], int]:
    """Its ticks' texts, or one as long as a number's, and the lines of its title."""
    if not axis.get("visible", True):
        return [], 0
    ticks = axis.get("ticktext", ["100% "]) if axis.get("showticklabels", True) else []
    return list(map(str, ticks)), len(axis["title"].split("<br>")) if axis.get("title") else 0


def arrange(panels: Sequence[Panel], width: float, height: float = math.inf) -> list[Row]:
    """Rows of stacks of panels: as many in a row as fit, or as the height demands."""
    stacks: Row = []
    for panel in panels:
        if "scaleanchor" in panel.y:  # Its shape is fixed, so a narrow place makes it lower.
            shape = (
                np.ptp(panel.y["range"]) * panel.y.get("scaleratio", 1) / np.ptp(panel.x["range"])
            )
            panel = replace(panel, height=int(min(panel.height, shape * (width - panel.room_left))))
        if panel.is_below and stacks:
            upper = stacks[-1].pop()
            is_shared = upper.x == panel.x
            stacks[-1] += [
                replace(upper, x={**upper.x, **_UNLABELLED}) if is_shared else upper,
                panel,
            ]
        else:
            stacks.append([panel])

    def rows_of(count: int) -> list[Row]:
        across = math.ceil(len(stacks) / count)
        return [stacks[start : start + across] for start in range(0, len(stacks), across)]

    def fits(count: int) -> bool:
        return all(sum(stack[0].width for stack in row) <= width for row in rows_of(count))

    most = max(1, int(min(len(stacks), height / _LOWEST_ROW)))
    rows = rows_of(next(filter(fits, range(1, most)), most))
    return list(map(_with_usual_axes, rows, [*rows[1:], []]))


def _with_usual_axes(row: Row, below: Row) -> Row:
    """With the usual look of an axis: grid lines one way only, and shared labels written once."""

    def styled(panel: Panel, left: Sequence[Panel]) -> Panel:
        has_levels = panel.y.get("showgrid", True)
        is_shared = "range" in panel.y and any(other.y == panel.y for other in left)
        x = {"showgrid": not has_levels, "showline": has_levels, **panel.x}
        x |= {"title": ""} if "range" in x and any(s[-1].x == panel.x for s in below) else {}
        return replace(panel, x=x, y={**panel.y, **_UNLABELLED} if is_shared else panel.y)

    return [[styled(p, left) for p in stack] for left, stack in zip([[], *row], row, strict=False)]


def height_of(stack: Sequence[Panel]) -> int:
    """From the top of its first axes to the foot of its last."""
    outer = sum(panel.room_above + panel.height + panel.room_below for panel in stack)
    return outer - stack[0].room_above - stack[-1].room_below


def plotly_figure(panels: Sequence[Panel], width: int, **layout: Any) -> dict[str, Any]:
    """For a place about `width` pixels wide. The traces keep the order of their panels."""
    rows = arrange(panels, width)
    columns = [
        [p for row in rows for stack in row[at : at + 1] for p in stack]
        for at in range(len(rows[0]))
    ]
    lefts = [max(panel.room_left for panel in column) for column in columns]
    rights = [max(panel.margins[1] for panel in column) for column in columns]
    # Plotly's domains are shares, so the gaps are made for a page that is a little narrower.
    paper = max(0.85 * width - lefts[0] - rights[-1], 0.4 * width)
    gaps = np.add(lefts[1:], rights[:-1]) / paper + _GAP / paper
    shares = np.array([column[0].width for column in columns], dtype=float)
    shares *= (1 - gaps.sum()) / shares.sum()
    starts = np.append(0, np.cumsum(shares[:-1] + gaps))

    places, depth = [], 0.0
    for row in rows:
        depth += max(stack[0].room_above for stack in row)
        inner, foot = max(map(height_of, row)), max(stack[-1].room_below for stack in row)
        for start, share, stack in zip(starts, shares, row, strict=False):
            top, stretch = depth, 1 + (inner - height_of(stack)) / sum(p.height for p in stack)
            for panel, lower in zip(stack, [*stack[1:], stack[0]], strict=True):
                places.append((panel, start, share, top, stretch * panel.height))
                top += stretch * panel.height + panel.room_below + lower.room_above
        depth += inner + foot + 14
    depth -= foot + 14

    traces: list[Trace] = []
    layout |= {"annotations": [], "shapes": []}
    for number, (panel, start, share, top, tall) in enumerate(places, start=1):
        domains = [start, start + share], [1 - (top + tall) / depth, 1 - top / depth]
        suffix = str(number) if number > 1 else ""
        traces += _add(
            panel, suffix, np.clip(domains, 0, 1).round(5), (share * paper, tall), layout
        )
    named: dict[str, Trace] = {}
    for trace in (each for each in traces if each["showlegend"]):  # Panels may share an entry.
        trace["showlegend"] = named.setdefault(trace["name"], trace) is trace
    listed = list(named.values())
    margin = {"l": max(8, min(lefts[0], 56), *(p.margins[0] for p in columns[0])), "b": foot + 2}
    margin |= {"r": max(22, rights[-1]), "t": 34 if listed else 8}
    # A legend that wraps takes its room from the plot.
    legend = _LINE * int(sum(_LETTER * len(trace["name"]) + 50 for trace in listed) / paper)
    usual = {"height": round(depth) + margin["t"] + margin["b"] + legend, "margin": margin}
    layout = {**theme.LAYOUT, **usual, "font": theme.FONT, "showlegend": bool(listed), **layout}
    if any(trace.get("x") == [None] and "legendgroup" not in trace for trace in listed):
        layout["legend"] = layout["legend"] | {"itemclick": False, "itemdoubleclick": False}
    if width <= PHONE:
        traces, layout["font"] = list(map(_for_a_phone, traces)), layout["font"] | {"size": 12}
    return {"data": traces, "layout": layout}


def _for_a_phone(trace: Trace) -> Trace:
    if trace["type"] == "heatmap" and len(trace["z"][0]) > 10:
        return trace | {"texttemplate": ""}  # A tap on a cell still gives its number.
    return trace | {"textfont": trace["textfont"] | {"size": 11}} if "textfont" in trace else trace


def _add(
    panel: Panel, suffix: str, domains: np.ndarray, size: tuple[float, float], layout: Trace
) -> list[Trace]:
    """Put the panel's axes, notes and shapes in `layout`, and return its traces."""
    x, y = f"x{suffix}", f"y{suffix}"
    letters = max(24, int(size[0] / _LETTER) + 8)

    def wrapped(text: str) -> str:
        return text if "<" in text else "<br>".join(textwrap.wrap(text, letters))

    def on_its_axes(mark: Trace) -> Trace:
        across, up = mark.get("xref", "x"), mark.get("yref", "y")
        return mark | {"xref": x + across[1:], "yref": y + up[1:]}

    for axis, name, domain, anchor in zip((panel.x, panel.y), "xy", domains, (y, x), strict=True):
        title = wrapped(axis.get("title", "")) if name == "x" else axis.get("title", "")
        place = {"domain": domain.tolist(), "anchor": anchor, "title": {"text": title}}
        place |= {"scaleanchor": x} if "scaleanchor" in axis else {}
        layout[f"{name}axis{suffix}"] = {**axis, **place}
    notes = [note | {"text": wrapped(note["text"])} for note in all_notes(panel)]
    layout["annotations"] += map(on_its_axes, notes)
    layout["shapes"] += map(on_its_axes, panel.shapes)
    traces = []
    for trace in panel.traces:
        trace = placed_for_plotly(trace, panel.traces, panel.x, panel.y, size)
        has_hover = "hovertemplate" in trace or "hoverinfo" in trace
        usual = {"xaxis": x, "yaxis": y, "showlegend": is_listed(trace)}
        usual |= {} if has_hover else {"hoverinfo": "skip"}
        traces.append(
            {name: value for name, value in trace.items() if name not in OWN_KEYS} | usual
        )
    return traces


def is_listed(trace: Trace) -> bool:
    """A trace with a name is in the legend, unless it says otherwise."""
    return trace.get("showlegend", "name" in trace)


def all_notes(panel: Panel) -> list[Trace]:
    """Its annotations, of which its heading is one."""
    place = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "yshift": 2, "align": "left"}
    heading = {"text": panel.heading, "xanchor": "left", "yanchor": "bottom", **place}
    return [heading, *panel.notes] if panel.heading.strip() else list(panel.notes)
