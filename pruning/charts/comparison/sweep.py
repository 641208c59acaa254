"""The chart of a sweep: the score and the size across one parameter's values."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import score_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, Trace, band, note, strokes
from pruning.charts.run.axes import CEILING_NAME
from pruning.comparison.axes import Axis, cell_name, combinations
from pruning.comparison.comparison import BAND_PERCENTILES, Comparison, means
from pruning.comparison.sweep import Sweep
from pruning.search.metrics import Metric
from pruning.search.parameters import SIZE

_ALONE = Look("Test", theme.TEST, "circle", "solid")
_CONTEXT = {
    "evaluation": Look("Evaluation", theme.EVALUATION, "diamond", "6px,3px"),
    "best_single": Look("Best single", "#D55E00", "square-open", "2px,3px"),
    "all_models": Look("All of these models", "#1B9E8A", "circle-open", "9px,3px,2px,3px"),
}
_BEST = {"best_possible": Look(CEILING_NAME, theme.EVALUATION, "square", "solid")}
_LEAST_SPAN = 0.02
_MOST_STRETCH = 2  # How much of the effect's own span the axis may take, to hold a baseline.
_WIDE_RATIO = 20  # From here, a linear axis would crowd the small values.
_PIXELS_A_DIGIT = 7.5


def sweep_chart(found: Sweep, differences: bool = False) -> Chart:
    """A line for each value of any other parameters, of scores or of paired `differences`.

    The axis fits the effect. A baseline that lies far from it is named at the edge.
    """
    axis, metric, rows = found.axes[0], found.comparison.metric, found.rows
    across, places = value_axis(axis, found.caveats[0])
    is_alone, seeds = len(found.axes) == 1, found.comparison.seeds
    traces: list[Trace] = []
    sizes: list[Trace] = []
    tables = []
    for turn, (name, row) in enumerate(rows.items()):
        look = _ALONE if is_alone else Look.nth(found.phrase(name), turn)
        # Side by side where there is no line, or where intervals would hide each other.
        shift = 0.0 if axis.is_numeric else 0.6 * (turn + 0.5) / len(rows) - 0.3
        x = [places[label] + shift for label in row.entries]
        table = _table(row, found.reference_in(row))
        quantity, scale = ("gap", metric.gap_scale) if differences else ("test", 1)
        low, middle, high = (
            scale * np.array(table[quantity + end]) for end in ("_low", "", "_high")
        )
        if (is_alone and seeds > 1) or differences:
            words = "95% interval" if differences else f"Middle 80% of {seeds} seeds"
            spread = _band(x, low, high, look, axis)
            traces.append(spread | {"name": words, "showlegend": not turn, "legendrank": 2})
        if is_alone and seeds > 1 and not differences:
            sizes.append(_band(x, table["size_low"], table["size_high"], look, axis))
        texts = list(map(contenders.summary, row.entries.values()))
        traces.append(_line(x, middle, look, axis, hover=texts, legendrank=1))
        sizes.append(_line(x, table["size"], look, axis, hover=texts, showlegend=False))
        labels = next(each for each in combinations(found.axes[1:]) if cell_name(*each) == name)
        others = {
            a.parameter.name: [at] * len(x) for a, at in zip(found.axes[1:], labels, strict=True)
        }
        tables.append({axis.parameter.name: table.pop("name")} | others | contenders.as_kept(table))

    shown = [y for trace in traces for y in trace["y"] if y is not None]
    notes: list[dict[str, Any]] = []
    if differences:
        title = contenders.gap_title(metric, axis.phrase(found.reference_in(found.in_focus)))
        reach = max(np.ptp(shown), _LEAST_SPAN * metric.gap_scale)
        up = {"title": title, "zeroline": True, "zerolinecolor": theme.OUTLINE}
        up["range"] = [min(shown) - 0.1 * reach, max(shown) + 0.1 * reach]
    else:
        x = [places[label] for label in found.in_focus.entries]
        context, notes = _context(found.in_focus, x, shown, axis, metric) if is_alone else ([], [])
        traces = context + traces
        shown += [y for trace in context for y in trace["y"]]
        title = metric.title if is_alone else f"Test {metric.label}"
        up = score_axis(metric, shown, title, 0.08 + 0.06 * len(notes), _LEAST_SPAN)

    # Size against size would say nothing.
    sizes = [] if axis.parameter is SIZE and axis.is_numeric else sizes
    panels = value_panels(axis, across, Panel("scores", traces, y=up, notes=notes), sizes)
    subject = f"paired gaps in {metric.label}" if differences else metric.label
    subject += " and size" if sizes else ""
    table = {name: [cell for part in tables for cell in part[name]] for name in tables[0]}
    name = f"sweep-{axis.parameter.name}{'-gaps' * differences}"
    chart = contenders.chart(found.comparison, name, f"{axis.title}: {subject}", panels, table)
    # What else changes with another parameter is no fact about this axis.
    pairs = zip(found.axes[1:], found.caveats[1:], strict=True)
    remarks = [f"{other.title.lower()}: {caveat}" for other, caveat in pairs if caveat]
    return replace(chart, caption=" · ".join([chart.caption, *remarks]))


def _table(row: Comparison, reference: str) -> dict[str, list[Any]]:
    entries, gaps = list(row.entries.values()), row.standings(reference)
    table = means(entries, "test", *_CONTEXT, "size")
    for quantity in ("test", "size"):
        ends = np.percentile([entry.each(quantity) for entry in entries], BAND_PERCENTILES, axis=1)
        table[f"{quantity}_low"], table[f"{quantity}_high"] = ends.tolist()
    return table | {
        name: [gap or 0.0 for gap in gaps[name]] for name in ("gap", "gap_low", "gap_high")
    }


def _context(
    row: Comparison, x: list[float], effect: list[float], axis: Axis, metric: Metric
) -> tuple[list[Trace], list[dict[str, Any]]]:
    """The evaluation score and the baselines: as lines if they are near, or else as notes."""
    table, traces = means(list(row.entries.values()), *_CONTEXT), []
    table["best_possible"] = contenders.ceilings(row.entries.values())
    looks = _CONTEXT | (_BEST if table["best_possible"] else {})
    room = _MOST_STRETCH * max(np.ptp(effect), 2 * _LEAST_SPAN)
    held, far = list(effect), {"top": list[str](), "bottom": list[str]()}
    for name in sorted(looks, key=lambda name: np.ptp(effect + table[name])):
        look, scores = looks[name], table[name]
        # On generated data the gaps from these two are what there is to see.
        is_wanted = name in ("evaluation", *_BEST) and len(looks) > len(_CONTEXT)
        if is_wanted or np.ptp(held + scores) <= room:
            held += scores
            texts = [f"{look.legend}: {metric.write(score)}" for score in scores]
            rank = 3 + list(looks).index(name)
            traces.append(_line(x, scores, look, axis, 1.4, 7, hover=texts, legendrank=rank))
        else:
            span = " to ".join(dict.fromkeys(map(metric.write, (min(scores), max(scores)))))
            edge = "top" if np.mean(scores) > np.mean(effect) else "bottom"
            far[edge].append(f"{'▲' if edge == 'top' else '▼'} {look.legend}: {span}")
    return traces, [
        note("    ".join(names), 0.005, int(edge == "top"), f"{edge} left")
        for edge, names in far.items()
        if names
    ]


def _line(
    x: Any, y: Any, look: Look, axis: Axis, width: float = 2.5, size: int = 9, **more: Any
) -> Trace:
    """Categories have nothing between them, so they are not joined."""
    if axis.is_numeric:
        return look.line(x, y, width, size, **more)
    return look.line(x, y, width, size + 2, mode="markers", **more)


def value_axis(axis: Axis, caveat: str) -> tuple[dict[str, Any], dict[str, float]]:
    """The horizontal axis, and where each value lies on it."""
    title, places = axis.title, list(range(len(axis.values)))
    scale: dict[str, Any] = {"range": [-0.5, len(places) - 0.5]}
    if axis.is_numeric and len(places) > 1:
        least, most = min(abs(value) for value in axis.values if value), axis.values[-1]
        if most >= _WIDE_RATIO * least and axis.values[0] <= 0:
            title += " (evenly spaced)"  # A log scale has no place for 0.
        else:
            is_log, places = most >= _WIDE_RATIO * least, list(axis.values)
            low, high = (math.log10(end) if is_log else end for end in (places[0], most))
            room = 0.05 * (high - low)
            scale = {"type": "log" if is_log else "linear", "range": [low - room, high + room]}
    ticks = {"tickvals": places, "ticktext": list(map(theme.plain, axis.labels))}
    look: dict[str, Any] = {"title": f"{title} ({caveat})" if caveat else title}
    # Slanted the other way, the last name would run off the figure, and Plotly would hide it.
    look["autotickangles"] = [0, -30, -90]
    return scale | ticks | look, dict(zip(axis.labels, places, strict=True))


def value_panels(axis: Axis, across: Trace, scores: Panel, sizes: list[Trace]) -> list[Panel]:
    """The panel of scores along the values, and beside it that of any sizes."""
    panels = [replace(scores, x=_legible(across, 440 if sizes else 700), width=440)]
    if sizes:
        most = max(4, *(y for trace in sizes for y in trace["y"] if y is not None))
        x = _legible(across, 180) | {"title": axis.title}
        y = {"title": "Models kept", "range": [0, 1.1 * most]}
        panels.append(Panel("sizes", sizes, x, y, width=180, height=170))
    return panels


def _legible(across: dict[str, Any], pixels: int) -> dict[str, Any]:
    """The axis for a panel of this width, less the numbers that would touch a neighbour."""
    kind, (low, high) = across.get("type"), across["range"]
    texts, free_from = [], -math.inf
    for value, text in zip(across["tickvals"], across["ticktext"], strict=True):
        share = ((math.log10(value) if kind == "log" else value) - low) / (high - low)
        middle, reach = share * pixels / _PIXELS_A_DIGIT, (len(text) + 1) / 2
        fits = kind is None or middle - reach >= free_from
        texts.append(text if fits else "")
        free_from = middle + reach if fits else free_from
    return across | {"ticktext": texts}


def _band(x: list[float], low: Any, high: Any, look: Look, axis: Axis) -> Trace:
    """A filled band or, between categories, which have nothing between them, a bar at each."""
    if axis.is_numeric and len(x) > 1:
        return band(x, low, high, look.colour, opacity=0.16)
    ends = ([(at, start), (at, end)] for at, start, end in zip(x, low, high, strict=True))
    return strokes(ends, {"color": look.colour, "width": 11}, opacity=0.25)
