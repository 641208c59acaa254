"""Plotly's traces, annotations and shapes, as plain dictionaries.

A trace is in the legend if it has a `name`. Its `hover` is a template, or a text for each point.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pruning.charts import theme

Trace = dict[str, Any]
# What a trace may say beside Plotly's attributes. The grid takes these out.
OWN_KEYS = {
    "steps": "attributes that have a value for each step of an animation",
    "grows": "it shows one more point a step",
    "picks_step": "its n-th point stands for the n-th step, and can be clicked",
    "is_spoiler": "it gives away how the animation ends",
    "in_margin": "it is text beside the axes, or a line that such text names",
    "avoids_marks": "its texts choose the side of their points on which they cover least",
}
SMALL = 12
HIGHLIGHT = "rgba(99, 102, 241, 0.13)"
# For methods, Paul Tol's colours: safe for colour blindness, and not those of the families.
METHOD_COLOURS = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377", "#EE7733")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "hexagon")
# One fewer, so that no look returns with the colours.
_DASHES = ("solid", "7px,3px", "2px,3px", "9px,3px,2px,3px", "14px,4px", "4px,6px")


class Look(NamedTuple):
    """A series' name in the legend, and how it is drawn: told apart in grey too."""

    legend: str
    colour: str
    symbol: str
    dash: str

    @classmethod
    def nth(cls, legend: str, turn: int) -> "Look":
        colour, symbol = METHOD_COLOURS[turn % len(METHOD_COLOURS)], _SYMBOLS[turn % len(_SYMBOLS)]
        return cls(theme.plain(legend), colour, symbol, _DASHES[turn % len(_DASHES)])

    def line(self, x: Any, y: Any, width: float = 2, size: int = 11, **more: Any) -> Trace:
        """A line with a mark at each point."""
        style = {"color": self.colour, "width": width, "dash": self.dash}
        usual = {"mode": "lines+markers", "line": style, "name": self.legend}
        return dots(
            x, y, self.colour, size, self.symbol, **usual | {"legendgroup": self.legend} | more
        )


def _trace(kind: str, hover: str | Sequence[Any] | None = None, **attributes: Any) -> Trace:
    if isinstance(hover, str):
        attributes["hovertemplate"] = f"{hover}<extra></extra>"
    elif hover is not None:
        attributes |= {"hovertext": hover, "hovertemplate": "%{hovertext}<extra></extra>"}
    return {"type": kind} | {name: _plain(value) for name, value in attributes.items()}


def _plain(value: Any) -> Any:
    """Lists, which a player can cut and JSON can hold."""
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else value


def line(x: Any, y: Any, style: Trace, **more: Any) -> Trace:
    return _trace("scatter", **{"x": x, "y": y, "mode": "lines", "line": style} | more)


def strokes(lines: Iterable[Iterable[Sequence[Any]]], style: Trace, **more: Any) -> Trace:
    """Several separate lines, each a run of points, as one trace."""
    points = [point for each in lines for point in (*each, (None, None))] or [(None, None)]
    return line([x for x, _ in points], [y for _, y in points], style, **more)


def band(x: Any, low: Any, high: Any, colour: str, **more: Any) -> Trace:
    """The area between two curves."""
    outline = np.append(x, np.flip(x)), np.append(low, np.flip(high))
    return line(*outline, {"width": 0}, mode="none", fill="toself", fillcolor=colour, **more)


def dots(x: Any, y: Any, colour: Any, size: Any = 10, symbol: str = "circle", **more: Any) -> Trace:
    outline = {"width": 2 if symbol.endswith("open") else 0}
    marker = {"color": colour, "size": size, "symbol": symbol, "line": outline, "opacity": 1}
    usual = {"x": x, "y": y, "mode": "markers", "marker": marker, "cliponaxis": False}
    return _trace("scatter", **usual | more)


def words(
    x: Any, y: Any, texts: Any, side: Any = "middle right", size: int = SMALL, **more: Any
) -> Trace:
    """Texts on one side of their points. `gap` is how far from them, in pixels."""
    font = {"size": size, "color": more.pop("colour", theme.INK)}
    look = {"mode": "markers+text", "text": texts, "textposition": side, "textfont": font}
    return dots(
        x, y, theme.CLEAR, more.pop("gap", 4), **look | more
    )  # A clear marker keeps it off.


def bars(places: Any, lengths: Any, colour: Any, width: float = 0.62, **more: Any) -> Trace:
    """Upright bars or, with the orientation "h", bars along rows."""
    x, y = (lengths, places) if more.get("orientation") == "h" else (places, lengths)
    marker = {"color": colour, "line": {"width": 0}}
    return _trace("bar", **{"x": x, "y": y, "width": width, "marker": marker} | more)


def cells(z: Any, colours: Sequence[str], low: float, high: float, **more: Any) -> Trace:
    """A heat map whose colours are spread evenly from `low` to `high`."""
    scale = [[at / (len(colours) - 1), colour] for at, colour in enumerate(colours)]
    look: Trace = {
        "colorscale": scale,
        "zmin": low,
        "zmax": high,
        "showscale": False,
        "hoverongaps": False,
    }
    if "text" in more:
        look |= {"texttemplate": "%{text}", "textfont": {"color": theme.INK, "size": 13}}
    return _trace("heatmap", z=z, **look | more)


def key(name: str, colour: str, symbol: str = "square") -> Trace:
    """An entry of the legend, for something that is drawn with a colour for each point."""
    return dots([None], [None], colour, 11, symbol, name=theme.plain(name))


def merged(traces: Iterable[Trace]) -> list[Trace]:
    """Marks that look alike as one trace, which a browser draws many times sooner."""
    by_point, found = ("x", "y", "text", "hovertext"), dict[str, Trace]()
    for number, trace in enumerate(traces):
        look = repr([(k, None if k in by_point else v) for k, v in trace.items()])
        first = found.setdefault(str(number) if "fill" in trace else look, trace)
        for name in (name for name in by_point if name in trace and first is not trace):
            first[name] = [
                *first[name],
                *([None] if "lines" in trace["mode"] else []),
                *trace[name],
            ]
    return list(found.values())


def moving(trace: Trace, rest: int | None, **steps: Sequence[Any]) -> Trace:
    """The trace with a value of these attributes for each step. Finished, it is at step `rest`."""
    finished = {} if rest is None else {name: values[rest] for name, values in steps.items()}
    return trace | finished | {"steps": trace.get("steps", {}) | steps}


def margin_names(x: float, span: Sequence[float], names: Sequence[tuple[float, str, str]]) -> Trace:
    """Names to the right of `x`, each (height, text, colour), moved apart within the `span`."""
    heights, texts, colours = zip(*sorted(names), strict=True)
    low, high = sorted(span)
    places, reach = list(heights), [0.03 * (high - low) * (t.count("<br>") + 1) for t in texts]
    for _ in range(30):
        for below, above in pairwise(range(len(places))):
            push = max(0.0, reach[below] + reach[above] - places[above] + places[below]) / 2
            places[below] = max(places[below] - push, low + reach[below])
            places[above] = min(places[above] + push, high - reach[above])
    return words([x] * len(texts), places, [*texts], size=13, colour=[*colours], in_margin=True)


def note(text: str, x: float, y: float, corner: str = "bottom left", **more: Any) -> Trace:
    """An annotation whose `corner` is at shares of its panel, unless `xref` or `yref` is given."""
    up, across = corner.split()
    place = {"xref": "x domain", "yref": "y domain", "xanchor": across, "yanchor": up}
    return {"text": text, "x": x, "y": y, "font": {"size": SMALL}} | place | more


def rule(letter: str, at: float, style: Trace) -> Trace:
    """A line across the whole panel, at a value of its axis "x" or "y"."""
    return _spanning(letter, at, at) | {"type": "line", "line": style}


def tint(letter: str, start: float, end: float, colour: str = HIGHLIGHT) -> Trace:
    """A wash across the whole panel, between two values of its axis "x" or "y"."""
    return _spanning(letter, start, end) | {"fillcolor": colour, "line": {"width": 0}}


def _spanning(letter: str, start: float, end: float) -> Trace:
    other = "y" if letter == "x" else "x"
    ends = {f"{letter}0": start, f"{letter}1": end, f"{other}0": 0, f"{other}1": 1}
    return {"type": "rect", f"{other}ref": f"{other} domain", "layer": "below", **ends}
