"""Plotly's traces, annotations and shapes as Matplotlib's artists."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Rectangle
from matplotlib.transforms import blended_transform_factory

from pruning.charts import theme
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace
from pruning.errors import InputError
from pruning.export.drawing.style import SYMBOLS, Pen, colour, colour_map, legible_on
from pruning.export.drawing.text import Note, fill_in, number, unmarked

STEPS = {"linear": "default", "hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
_HATCHES = ("", "/////", "", "\\" * 5, "xxxx", "....", "-----", "|||||")
# Plotly piles traces by their type first, and by their order within it.
_LAYERS = {"heatmap": 1.6, "bar": 2, "scatter": 3, "scattergl": 3}
_FEW_POINTS = 20  # Plotly marks the points of a line that has fewer.
_MOST_DRAWN_CELLS = 2500


def resolved(panel: Panel, layout: Any) -> Panel:
    """With what Plotly works out for itself: places for categories and bars, colours and layers."""
    traces: list[Trace] = [
        {"type": "scatter"} | t for t in panel.traces if t.get("visible", True) is True
    ]
    if strange := {trace["type"] for trace in traces} - set(_LAYERS):
        raise InputError(
            f"Traces of type {min(strange)} cannot be drawn. Use scatter, bar and heatmap traces, "
            "or save the figure as HTML."
        )
    axes = {"x": dict(panel.x), "y": dict(panel.y)}
    for letter, axis in axes.items():
        if any(isinstance(next(iter(trace.get(letter, ())), 0), str) for trace in traces):
            names = list(dict.fromkeys(name for trace in traces for name in trace.get(letter, ())))
            place, ticks = {name: at for at, name in enumerate(names)}, axis.get("tickvals", names)
            axes[letter] = {"ticktext": ticks, "showgrid": False} | axis
            axes[letter]["tickvals"] = [place[name] for name in ticks]
            for trace in (each for each in traces if letter in each):
                trace[letter] = [place[name] for name in trace[letter]]
    palette, mode = layout.get("colorway", theme.PALETTE), layout.get("barmode", "overlay")
    bars, tops = [trace for trace in traces if trace["type"] == "bar"], 0.0
    for turn, trace in enumerate(traces):
        trace |= {"own": palette[turn % len(palette)], "layer": _LAYERS[trace["type"]] + turn / 1e4}
    for turn, bar in enumerate(bars):
        if mode == "group":
            width = bar.setdefault("width", 0.8 / len(bars))
            bar.setdefault("offset", (turn - len(bars) / 2) * width)
        elif mode != "overlay":
            bar["base"] = tops
            tops = tops + _numbers(bar["x" if bar.get("orientation") == "h" else "y"])
        if "base" in bar and "name" in bar:  # A part of a stack.
            bar["hatch"] = _HATCHES[turn % len(_HATCHES)]
    return replace(panel, traces=traces, x=axes["x"], y=axes["y"])


def draw_trace(ax: Axes, trace: Trace, pen: Pen) -> list[Artist]:
    """The artists of a `resolved` trace. The first stands for it in a legend."""
    draw = {"bar": _bars, "heatmap": _heatmap}.get(trace["type"], _scatter)
    artists = list(draw(ax, trace, pen))
    for artist in artists:
        if not isinstance(artist, Note):
            artist.set(zorder=trace["layer"], in_layout=False)
    return artists


def _numbers(values: Any) -> np.ndarray:
    return np.array(values, dtype=float)


def _each(value: Any, count: int) -> list[Any]:
    """One for each point, from one for all or from a list."""
    is_list = isinstance(value, list | tuple | np.ndarray)
    return [*value, *[None] * count][:count] if is_list else [value] * count


def _colours(trace: Trace, count: int, default: str) -> tuple[np.ndarray, np.ndarray, float]:
    """Each mark's fill, and the colour and width of its outline."""
    marker = trace.get("marker", {})
    names, outline = _each(marker.get("color", default), count), marker.get("line", {})
    if isinstance(names[0], str):
        known = {name: colour(name) for name in set(names)}
        fills = np.array([known[name] for name in names])
    else:
        fills = colour_map(marker, _numbers(names), "c").to_rgba(_numbers(names))
    fills[:, 3] *= trace.get("opacity", 1.0) * _numbers(_each(marker.get("opacity", 1), count))
    return fills, np.array([colour(outline.get("color", theme.INK))]), outline.get("width", 0)


def _scatter(ax: Axes, trace: Trace, pen: Pen) -> Iterator[Artist]:
    y = _numbers(trace.get("y", ()))
    x = _numbers(trace.get("x", range(len(y))))[: len(y)]
    y, marker, line = y[: len(x)], trace.get("marker", {}), trace.get("line", {})
    mode = trace.get("mode", "lines+markers" if len(x) < _FEW_POINTS else "lines")
    own = marker["color"] if isinstance(marker.get("color"), str) else trace["own"]
    shade, opacity = line.get("color", own), trace.get("opacity", 1.0)
    is_clipped = trace.get("cliponaxis", True)
    if trace.get("fill") in ("toself", "tozeroy"):
        fill = colour(trace["fillcolor"], opacity) if "fillcolor" in trace else colour(shade, 0.5)
        foot = [] if trace["fill"] == "toself" else [(x[-1], 0), (x[0], 0)]
        area = PolyCollection([[*zip(x, y, strict=True), *foot]], facecolors=[fill], linewidths=0)
        yield ax.add_collection(area)
    look: dict[str, Any] = {"linestyle": "none"}
    if "lines" in mode:
        look = pen.stroke(line, shade, opacity) | {"drawstyle": STEPS.get(line.get("shape", ""))}
    has_marks = "markers" in mode and own != theme.CLEAR and len(x) > 0
    if has_marks:
        fills, edges, width = _colours(trace, len(x), shade)
        shape, stretch, is_open = SYMBOLS.get(str(marker.get("symbol")), SYMBOLS["circle"])
        sizes = pen.points(stretch * _numbers(_each(marker.get("size", 6), len(x))))
        fills, edges = (0 * fills, fills) if is_open else (fills, edges)
        width = pen.points(max(width, is_open))
        if any(np.ptp(each, axis=0).any() for each in (fills, edges, sizes)):
            paint = {"c": edges} if shape in "+x|_" else {"c": fills, "edgecolors": edges}
            yield ax.scatter(x, y, sizes**2, marker=shape, lw=width, clip_on=is_clipped, **paint)
        else:
            look |= {"marker": shape, "ms": sizes[0], "mew": width}
            look |= {"mfc": tuple(fills[0]), "mec": tuple(edges[0])}
    if look != {"linestyle": "none"}:
        yield ax.add_line(Line2D(x, y, clip_on=is_clipped, **look))
    yield from _error_bars(ax, trace, x, y, pen.stroke({}, shade, opacity))
    if "text" in mode:
        yield from _labels(ax, trace, x, y, pen, has_marks)


def _labels(ax: Axes, trace: Trace, x: Any, y: Any, pen: Pen, has_marks: bool) -> Iterator[Artist]:
    role = next((name for name in ("in_margin", "avoids_marks") if trace.get(name)), "point")
    gap = pen.points(np.max(trace.get("marker", {}).get("size", 6)) / 1.6 + 1)
    # Beside a mark, a text is among the lines, and hides those that cross it.
    halo = {"facecolor": ax.get_facecolor(), "alpha": 0.75, "linewidth": 0, "pad": 0.5}
    sides = _each(trace.get("textposition", "middle center"), len(x))
    for at, (text, font) in enumerate(_texts(trace, x, y, pen)):
        if text and np.isfinite(x[at] + y[at]):
            is_among_lines = (has_marks or role == "avoids_marks") and sides[at] != "middle center"
            look = font | beside(sides[at], gap) | {"bbox": halo if is_among_lines else None}
            yield _add(ax, Note(text, (x[at], y[at]), role, **look))


def beside(side: str, gap: float) -> dict[str, Any]:
    """How a text is held to stand on one of Plotly's sides of its point, such as "top left"."""
    up, across = side.split()
    right, above = ["left", "center", "right"].index(across), ["bottom", "middle", "top"].index(up)
    held = {"ha": ("right", "center", "left")[right], "va": ("top", "center", "bottom")[above]}
    return held | {"xytext": (gap * (right - 1), gap * (above - 1))}


def _texts(trace: Trace, x: Any, y: Any, pen: Pen) -> Iterator[tuple[str, dict[str, Any]]]:
    """What is written at each point, and its font."""
    font, count = trace.get("textfont", {}), len(x)
    texts, data, template = (
        _each(trace.get(k), count) for k in ("text", "customdata", "texttemplate")
    )
    for at, shade in enumerate(_each(font.get("color"), count)):
        point = {"x": x[at], "y": y[at], "text": texts[at], "customdata": data[at]}
        words = fill_in(template[at], point) if template[at] else number(texts[at])
        yield words, _font(font | {"color": shade}, pen)


def _font(font: Trace, pen: Pen) -> dict[str, Any]:
    shade = font.get("color") or theme.INK
    ink = rcParams["text.color"] if shade == theme.INK else colour(shade)
    return {"fontsize": pen.font_size(np.max(font.get("size", theme.FONT_SIZE))), "color": ink}


def _add(ax: Axes, note: Note) -> Artist:
    note.set(zorder=4.9, clip_on=False, in_layout=note.role in ("in_margin", "note"))
    return ax.add_artist(note)


def _error_bars(ax: Axes, trace: Trace, x: Any, y: Any, stroke: Trace) -> Iterator[Artist]:
    for letter in "xy":
        if "array" in (error := trace.get(f"error_{letter}", {})):
            reach = _numbers([error.get("arrayminus", error["array"]), error["array"]])
            look: Trace = {
                "ecolor": colour(error["color"]) if "color" in error else stroke["color"]
            }
            look |= {f"{letter}err": reach, "elinewidth": stroke["linewidth"]}
            yield from ax.errorbar(x, y, fmt="none", **look).get_children()


def _bars(ax: Axes, trace: Trace, pen: Pen) -> Iterator[Artist]:
    across, along = "yx" if trace.get("orientation") == "h" else "xy"
    lengths, order = _numbers(trace[along]), slice(None, None, 1 if along == "x" else -1)
    places = _numbers(trace.get(across, range(len(lengths))))[: len(lengths)]
    width = _numbers(trace.get("width", 0.8 * min(np.diff(np.unique(places)), default=1)))
    near, start = (
        places + trace.get("offset", -width / 2),
        _numbers(trace.get("base", 0)) + 0 * lengths,
    )
    if getattr(ax, f"get_{along}scale")() == "log":
        start = np.maximum(start, 1e-9)  # Zero has no place there.
    end = start + lengths
    corners = [(start, near), (end, near), (end, near + width), (start, near + width)]
    boxes = np.transpose(corners, (2, 0, 1))[:, :, order]
    fills, edges, outline = _colours(trace, max(1, len(boxes)), trace["own"])
    if "hatch" in trace:  # Or in grey the parts of a stack would merge.
        edges, outline = np.ones((1, 4)), 1
    drawn = PolyCollection(list(boxes), facecolors=fills, edgecolors=edges, lw=pen.points(outline))
    drawn.set_hatch(trace.get("hatch", "") if pen.is_for_print else "")
    getattr(drawn.sticky_edges, along).append(0)
    yield ax.add_collection(drawn)
    x, y = (end, near + width / 2)[order]
    yield from _error_bars(ax, trace, x, y, pen.stroke({}, theme.INK))
    for at, (text, font) in enumerate(_texts(trace, x, y, pen)):
        if text and trace.get("textposition") == "inside":
            yield _inside(ax, text, boxes[at, ::2], font)
        elif text and trace.get("textposition") != "none":
            side = beside("middle right" if along == "x" else "top center", pen.points(3))
            yield _add(ax, Note(text, (x[at], y[at]), "point", **font, **side))


def _inside(ax: Axes, text: str, corners: np.ndarray, font: dict[str, Any]) -> Artist:
    centred = beside("middle center", 0)
    return _add(ax, Note(text, corners.mean(axis=0), "boxed", corners, **font, **centred))


def _heatmap(ax: Axes, trace: Trace, pen: Pen) -> Iterator[Artist]:
    z = np.atleast_2d(_numbers(trace["z"]))
    x, y = _edges(trace, "x", z.shape[1]), _edges(trace, "y", z.shape[0])
    shades = colour_map(trace, z, "z")
    look: dict[str, Any] = {"cmap": shades.cmap, "norm": shades.norm}
    # Many even cells are one picture, which is quick to draw and keeps a PDF or an SVG small.
    is_even = np.ptp(np.diff(x)) + np.ptp(np.diff(y)) < 1e-6
    if trace.get("zsmooth") or (is_even and z.size > _MOST_DRAWN_CELLS):
        # Values are blended before they are coloured, as in Plotly, so a jump stays sharp.
        look |= {"interpolation": "bilinear" if trace.get("zsmooth") else "nearest"}
        look |= {"interpolation_stage": "data", "origin": "lower", "aspect": ax.get_aspect()}
        yield ax.imshow(z, extent=(x[0], x[-1], y[0], y[-1]), **look)
    else:
        yield ax.pcolormesh(x, y, z, **look)
    for name, ends in [
        ("xgap", [[(edge, y[0]), (edge, y[-1])] for edge in x]),
        ("ygap", [[(x[0], edge), (x[-1], edge)] for edge in y]),
    ]:
        if gap := pen.points(trace.get(name, 0)):
            yield ax.add_collection(LineCollection(ends, colors="white", linewidths=gap))
    if trace.get("showscale", True):
        title = trace.get("colorbar", {}).get("title", {}).get("text", "")
        ax.figure.colorbar(shades, ax=ax, label=unmarked(title), use_gridspec=False)
    for (row, column), value in np.ndenumerate(z) if "texttemplate" in trace else ():
        cell = {k: trace[k][row][column] for k in ("text", "customdata") if k in trace}
        if text := fill_in(trace["texttemplate"], cell | {"z": None if np.isnan(value) else value}):
            font = {"color": legible_on(shades.to_rgba(value))} | trace.get("textfont", {})
            corners = np.array([(x[column], y[row]), (x[column + 1], y[row + 1])])
            yield _inside(ax, text, corners, _font(font, pen))


def _edges(trace: Trace, letter: str, cells: int) -> np.ndarray:
    places = _numbers(trace.get(letter, range(cells)))
    if len(places) != cells or cells == 1:
        return places if len(places) > cells else places[0] + np.array([-0.5, 0.5])
    middles = (places[1:] + places[:-1]) / 2
    return np.concatenate([[2 * places[0] - middles[0]], middles, [2 * places[-1] - middles[-1]]])


def draw_note(ax: Axes, note: Trace, pen: Pen) -> Artist:
    """Plotly places an annotation on a log axis by its logarithm."""
    at = [
        10 ** note[letter]
        if scale == "log" and note.get(f"{letter}ref", letter) == letter
        else note.get(letter, 0.5)
        for letter, scale in (("x", ax.get_xscale()), ("y", ax.get_yscale()))
    ]
    anchors = {"ha": note.get("xanchor", "center"), "va": note.get("yanchor", "center")}
    held = {k: "center" if side in ("middle", "auto") else side for k, side in anchors.items()}
    shift = pen.points(np.array([note.get("xshift", 0), note.get("yshift", 0)]))
    look = held | _font(note.get("font", {}), pen) | {"rotation": -note.get("textangle", 0)}
    look |= {"xycoords": _transform(ax, note), "xytext": tuple(shift)}
    return _add(ax, Note(note.get("text", ""), at, "note", **look))


def draw_shape(ax: Axes, shape: Trace, pen: Pen) -> None:
    (left, right), (low, high) = ((shape[f"{letter}0"], shape[f"{letter}1"]) for letter in "xy")
    opacity, size = shape.get("opacity", 1.0), (right - left, high - low)
    look = pen.stroke(shape.get("line", {}), theme.INK, opacity)
    look |= {"transform": _transform(ax, shape), "in_layout": False}
    look["zorder"] = 0.4 if shape.get("layer") == "below" else 4
    if shape.get("type") == "line":
        ax.add_artist(Line2D([left, right], [low, high], **look))
        return
    look |= {"ec": look.pop("color"), "fc": colour(shape.get("fillcolor", theme.CLEAR), opacity)}
    if shape.get("type") == "circle":
        ax.add_artist(Ellipse(((left + right) / 2, (low + high) / 2), *size, **look))
    else:
        ax.add_artist(Rectangle((left, low), *size, **look))


def _transform(ax: Axes, mark: Trace) -> Any:
    refs = (mark.get(f"{letter}ref", letter) for letter in "xy")
    return blended_transform_factory(
        *(ax.transAxes if "domain" in r else ax.transData for r in refs)
    )
