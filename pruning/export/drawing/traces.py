"""Plotly's traces, annotations and shapes as Matplotlib's artists."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import blended_transform_factory

from pruning.charts import theme
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace
from pruning.errors import InputError
from pruning.export.drawing.style import SYMBOLS, Pen, colour
from pruning.export.drawing.text import Note

STEPS = {"linear": "default", "hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
_HATCHES = ("", "/////", "", "\\" * 5, "xxxx", "....", "-----", "|||||")
# Plotly piles traces by their type first, and by their order within it.
_LAYERS = {"heatmap": 1.6, "bar": 2, "scatter": 3, "scattergl": 3}
_SHADES = ("white", theme.TEST)
_FEW_POINTS = 20  # Plotly marks the points of a line that has fewer.
_MOST_DRAWN_CELLS = 2500


def resolved(panel: Panel, layout: Any) -> Panel:
    """With what Plotly works out for itself: the traces' colours and layers."""
    traces = [dict(trace) for trace in panel.traces if trace.get("visible", True) is True]
    palette = layout.get("colorway", theme.PALETTE)
    for turn, trace in enumerate(traces):
        has_names = any(isinstance(next(iter(trace.get(letter, ())), 0), str) for letter in "xy")
        if has_names or trace["type"] not in _LAYERS:
            raise InputError(
                f"This {trace['type']} trace cannot be drawn. Use scatter, bar and heatmap traces "
                "whose x and y are numbers, or save the figure as HTML."
            )
        trace |= {"own": palette[turn % len(palette)], "layer": _LAYERS[trace["type"]] + turn / 1e4}
        if "base" in trace and "name" in trace:  # A part of a stack.
            trace["hatch"] = _HATCHES[turn % len(_HATCHES)]
    return replace(panel, traces=traces)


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
    known = {name: colour(name if isinstance(name, str) else default) for name in set(names)}
    fills = np.array([known[name] for name in names])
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
    if trace.get("fill") == "toself":
        fill = colour(trace["fillcolor"], opacity) if "fillcolor" in trace else colour(shade, 0.5)
        yield ax.add_collection(PolyCollection([np.c_[x, y]], facecolors=[fill], linewidths=0))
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
    if "text" in mode:
        yield from _labels(ax, trace, np.c_[x, y], pen, has_marks)


def _labels(ax: Axes, trace: Trace, points: Any, pen: Pen, has_marks: bool) -> Iterator[Artist]:
    role = next((name for name in ("in_margin", "avoids_marks") if trace.get(name)), "point")
    gap = np.max(trace.get("marker", {}).get("size", 6)) / 1.6 + 1
    # Beside a mark, a text is among the lines, and hides those that cross it.
    halo = {"facecolor": ax.get_facecolor(), "alpha": 0.75, "linewidth": 0, "pad": 0.5}
    font, count = trace.get("textfont", {}), len(points)
    parts = trace.get("text"), trace.get("textposition", "middle center"), font.get("color")
    for point, text, side, shade in zip(points, *(_each(p, count) for p in parts), strict=True):
        if text and np.isfinite(point).all():
            look = _font(font | {"color": shade}, pen) | beside(side, pen.points(gap))
            is_among_lines = (has_marks or role == "avoids_marks") and side != "middle center"
            yield _add(ax, Note(text, point, role, bbox=halo if is_among_lines else None, **look))


def beside(side: str, gap: float) -> dict[str, Any]:
    """How a text is held to stand on one of Plotly's sides of its point, such as "top left"."""
    up, across = side.split()
    right, above = ["left", "center", "right"].index(across), ["bottom", "middle", "top"].index(up)
    held = {"ha": ("right", "center", "left")[right], "va": ("top", "center", "bottom")[above]}
    return held | {"xytext": (gap * (right - 1), gap * (above - 1))}


def _font(font: Trace, pen: Pen) -> dict[str, Any]:
    shade = font.get("color") or theme.INK
    ink = rcParams["text.color"] if shade == theme.INK else colour(shade)
    return {"fontsize": pen.font_size(np.max(font.get("size", theme.FONT_SIZE))), "color": ink}


def _add(ax: Axes, note: Note) -> Artist:
    note.set(zorder=4.9, clip_on=False, in_layout=note.role in ("in_margin", "note"))
    return ax.add_artist(note)


def _bars(ax: Axes, trace: Trace, pen: Pen) -> Iterator[Artist]:
    across, along = "yx" if trace.get("orientation") == "h" else "xy"
    lengths, order = _numbers(trace[along]), slice(None, None, 1 if along == "x" else -1)
    places = _numbers(trace.get(across, range(len(lengths))))[: len(lengths)]
    width = _numbers(trace.get("width", 0.8 * min(np.diff(np.unique(places)), default=1)))
    near, start = places - width / 2, _numbers(trace.get("base", 0)) + 0 * lengths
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
    for text, box in zip(_each(trace.get("text"), len(boxes)), boxes, strict=True):
        yield from _inside(ax, text, box[::2], _font(trace.get("textfont", {}), pen))


def _inside(ax: Axes, text: Any, corners: Any, font: dict[str, Any]) -> Iterator[Artist]:
    if text:
        look = font | beside("middle center", 0)
        yield _add(ax, Note(text, np.mean(corners, axis=0), "boxed", corners, **look))


def _heatmap(ax: Axes, trace: Trace, pen: Pen) -> Iterator[Artist]:
    z = np.atleast_2d(_numbers(trace["z"]))
    x, y = _edges(trace, "x", z.shape[1]), _edges(trace, "y", z.shape[0])
    stops = [(at, colour(name)) for at, name in trace.get("colorscale", enumerate(_SHADES))]
    look: Trace = {"cmap": LinearSegmentedColormap.from_list("scale", stops, N=1024)}
    look |= {"vmin": trace.get("zmin"), "vmax": trace.get("zmax")}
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
    font = _font(trace.get("textfont", {}), pen)
    for row, texts in enumerate(trace.get("text", ()) if "texttemplate" in trace else ()):
        for column, text in enumerate(texts):
            yield from _inside(ax, text, np.c_[x[column : column + 2], y[row : row + 2]], font)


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
    opacity = shape.get("opacity", 1.0)
    look = pen.stroke(shape.get("line", {}), theme.INK, opacity)
    look |= {"transform": _transform(ax, shape), "in_layout": False}
    look["zorder"] = 0.4 if shape.get("layer") == "below" else 4
    if shape.get("type") == "line":
        ax.add_artist(Line2D([left, right], [low, high], **look))
        return
    look |= {"ec": look.pop("color"), "fc": colour(shape.get("fillcolor", theme.CLEAR), opacity)}
    ax.add_artist(Rectangle((left, low), right - left, high - low, **look))


def _transform(ax: Axes, mark: Trace) -> Any:
    refs = (mark.get(f"{letter}ref", letter) for letter in "xy")
    return blended_transform_factory(
        *(ax.transAxes if "domain" in r else ax.transData for r in refs)
    )
