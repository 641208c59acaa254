"""The main figure's left panel: the scores along a search, or else those of each model alone."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from pruning.charts import theme
from pruning.charts.chart import MARGIN, SPOILER
from pruning.charts.parts import QUIET, AnimatedPanel, Trace, label, legend_entry
from pruning.charts.pins import Pin
from pruning.charts.run.axes import (
    CHANCE_NAME,
    EVALUATION_NAME,
    TEST_NAME,
    PositionAxis,
    position_axis,
    score_range,
)
from pruning.charts.run.record import Lineup, RoundedBand, SearchRecord
from pruning.round_numbers import round_step

_LINE_HEIGHT = 0.0625  # Of a label, as a share of the panel's height.
_BASELINE_DASHES = ("2px,3px", "9px,3px,2px,3px")


def curves_panel(
    record: SearchRecord,
    scale: str,
    pins: Sequence[Pin],
    without: Collection[str],
    hide_later: bool,
    end: float,
) -> AnimatedPanel:
    """The panel from the figure's left edge to `end`, with its labels to the right of that."""
    axis, ghosts = position_axis(record, scale), [pin for pin in pins if pin.shares_metric(record)]
    ends = [score for each in (record, *(p.record for p in ghosts)) for score in score_range(each)]
    span = max(ends) - min(ends)
    low, high = min(ends) - 0.08 * span, max(ends) + 0.14 * span  # Room for the result's label.
    chosen = axis.last if record.lineup else record.positions[record.chosen]
    panel = AnimatedPanel(
        layout={
            "xaxis": _horizontal(axis, end),
            "yaxis": _vertical(record, low, high),
            "hovermode": "closest" if record.lineup else "x unified",
        },
        annotations=[]
        if hide_later
        else _margin_labels(record, axis.share(chosen) > 0.85, low, high, end),
        still=[],
    )
    if record.chance and not hide_later and "chance" not in without:
        panel.still.append(_band(record.chance, axis.last))
    for pin in pins:
        pin.draw(panel, record, axis, hide_later)
    if not hide_later:
        panel.still += [
            QUIET
            | {"x": [axis.low, axis.high], "y": [each.test] * 2}
            | {"mode": "lines", "line": theme.BASELINE | {"dash": dash}}
            | {"name": name, "meta": MARGIN, "legendrank": 1500}
            for (name, each), dash in zip(record.baselines.items(), _BASELINE_DASHES, strict=True)
        ]
        panel.still += _result(record, chosen, axis.share(chosen), low, high)
    if record.lineup:
        panel.still += _each_alone(record.lineup)
    for key, name, curve, line in [
        ("evaluation", EVALUATION_NAME, record.evaluation, theme.EVALUATION_LINE),
        ("test", TEST_NAME, record.test, theme.TEST_LINE),
    ]:
        if key in without:
            continue
        # In one group, so that the legend hides the curve with its preview and its dot.
        trace: Trace = {"name": name, "legendgroup": name, "hoverinfo": "skip"}
        dot = trace | QUIET | {"mode": "markers", "cliponaxis": False}
        dot["marker"] = {"color": line["color"], "size": 10}
        places = [[chosen]] if record.lineup else [[position] for position in record.positions]
        panel.changing.append((dot, {"x": places, "y": [[value] for value in curve.values]}))
        if not record.lineup:
            line = line | {"shape": "hv" if record.axis == "episode" else "linear"}
            trace |= {"x": record.positions, "y": curve.values, "mode": "lines", "line": line}
            panel.growing.append(trace)
            panel.previews.append(_preview(trace, curve.texts))
    return panel


def _preview(curve: Trace, texts: list[str]) -> Trace:
    """A faint copy of the whole curve, to hover over and click while the curve itself grows."""
    hover = {
        "hovertext": texts,
        "hovertemplate": curve["name"].split()[0] + " %{hovertext}<extra></extra>",
    }
    return (
        curve | hover | {"opacity": 0.15, "showlegend": False, "hoverinfo": None, "meta": SPOILER}
    )


def _band(band: RoundedBand, last: float) -> Trace:
    sizes = list(range(1, min(len(band.low), int(last)) + 1))
    return {
        "name": CHANCE_NAME,
        "x": sizes + sizes[::-1],
        "y": band.low[: len(sizes)] + band.high[: len(sizes)][::-1],
        "mode": "none",
        "fill": "toself",
        "fillcolor": theme.BAND,
        "hoverinfo": "skip",
        "legendrank": 2000,
    }


def _result(record: SearchRecord, x: float, share: float, low: float, high: float) -> list[Trace]:
    """A line at the chosen ensemble, headed by its score, and that score's interval."""
    pruned = record.pruned
    words = f" <b>{pruned.size:,} kept: {pruned.test_text}</b> ({pruned.interval_text}) "
    line = {
        "y": [low, high],
        "mode": "lines+text",
        "line": {"color": theme.OUTLINE, "width": 1.2},
        "text": ["", words],
        "textposition": f"bottom {'left' if share > 0.5 else 'right'}",
    }
    interval: Trace = {"y": list(pruned.interval), "mode": "lines", "legendgroup": TEST_NAME}
    interval["line"] = {"color": theme.INTERVAL, "width": 7}
    return [QUIET | {"x": [x, x], "meta": SPOILER} | trace for trace in (line, interval)]


def _margin_labels(
    record: SearchRecord, ends_at_edge: bool, low: float, high: float, end: float
) -> list[dict[str, Any]]:
    """Dots at the right edge are named too, or they would seem to belong to a baseline."""
    pruned = record.pruned
    remarks = {"All models": [f"{record.weak_models:,} at chance"] * (record.weak_models > 0)}
    rows = [
        (each.test, [name, each.test_text, *remarks.get(name, ())], theme.INK)
        for name, each in record.baselines.items()
    ]
    if ends_at_edge:
        rows.append((pruned.test, ["Pruned", pruned.test_text], theme.TEST))
        rows.append((pruned.evaluation, ["Evaluation", pruned.evaluation_text], theme.INK))
    rows.sort(key=lambda row: row[0])
    wanted = [(score - low) / (high - low) for score, _, _ in rows]
    places = _spread(wanted, [_LINE_HEIGHT * len(lines) / 2 for _, lines, _ in rows])
    return [
        label("<br>".join(lines), end, place, yanchor="middle", align="left")
        | {"font": {"color": colour, "size": 13}}
        | {"name": MARGIN if lines[0] in record.baselines else f"{MARGIN} {SPOILER}"}
        for (_, lines, colour), place in zip(rows, places, strict=True)
    ]


def _spread(wanted: list[float], reach: list[float]) -> list[float]:
    """Rising places from 0 to 1, each near the one wanted and out of its neighbours' reach."""
    places = list(wanted)
    for _ in range(30):
        for below, above in pairwise(range(len(places))):
            push = max(0.0, reach[below] + reach[above] - places[above] + places[below]) / 2
            places[below] = max(places[below] - push, reach[below])
            places[above] = min(places[above] + push, 1 - reach[above])
    return places


def _each_alone(lineup: Lineup) -> list[Trace]:
    def dots(are_kept: bool) -> Trace:
        models = [model for model, is_kept in enumerate(lineup.is_kept) if is_kept == are_kept]
        marker = {"size": 10 if len(lineup.names) <= 60 else 7}
        return {
            "x": [model + 1 for model in models],
            "y": [lineup.test.values[model] for model in models],
            "mode": "markers",
            "marker": marker | {"color": [lineup.colours[model] for model in models]},
            "opacity": 1 if are_kept else 0.28,
            "showlegend": False,
            "hovertext": [
                f"{theme.plain(lineup.names[model])}<br>Test {lineup.test.texts[model]}"
                for model in models
            ],
            "hoverinfo": "text",
        }

    line = {
        "name": "Evaluation",
        "x": list(range(1, len(lineup.names) + 1)),
        "y": lineup.evaluation.values,
        "mode": "lines",
        "line": theme.EVALUATION_LINE,
        "hoverinfo": "skip",
    }
    drawn = [line, dots(True), legend_entry("Test, kept", theme.EVALUATION, "circle")]
    if not all(lineup.is_kept):
        drawn += [dots(False), legend_entry("Test, left out", theme.GRID, "circle")]
    return drawn


def _horizontal(axis: PositionAxis, end: float) -> dict[str, Any]:
    ends = [axis.low, axis.high]
    return {
        "domain": [0, end],
        "showline": True,
        "showgrid": False,
        "title": {"text": axis.title},
        "type": "log" if axis.is_log else "linear",
        "range": [math.log10(each) for each in ends] if axis.is_log else ends,
        "tickvals": axis.ticks,
        "ticktext": axis.tick_texts,
        "hoverformat": ",d",
    }


def _vertical(record: SearchRecord, low: float, high: float) -> dict[str, Any]:
    """No tick under the result's label, and no share outside 0 to 100% however far it is padded."""
    stride = round_step(high - low, 8, least=0.01)
    marks = range(math.ceil(low / stride), math.floor((high - 0.09 * (high - low)) / stride) + 1)
    ticks = [round(mark * stride, 6) for mark in marks]
    return {
        "title": {"text": record.metric_title},
        "range": [low, high],
        "tickvals": [tick for tick in ticks if 0 <= tick <= 1 or not record.is_share],
        "tickformat": ".0%" if record.is_share else "~g",
    }
