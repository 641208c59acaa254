"""Charts of what an ensemble's size buys and costs."""

from dataclasses import replace
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, hidden_axis, row_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import HALF, Panel
from pruning.charts.marks import Trace, bars, line, merged, words
from pruning.charts.run.axes import CEILING_NAME
from pruning.comparison.comparison import Comparison, means
from pruning.comparison.savings import Savings
from pruning.comparison.sentences import describe_bytes, describe_seconds

# With more points, a name may find no room, and the legend is needed.
_MOST_WITHOUT_LEGEND = 6
READING_THE_CURVES = "A band holds the middle 80% of the runs. A mark at the foot is the mean kept."
_COSTS = {"size": "Models in the ensemble", "microseconds": "Microseconds to predict a row"}


def pareto_chart(comparison: Comparison) -> Chart:
    """Size against test score, with the front of methods that none beats on both."""
    entries, front = list(comparison.entries.values()), comparison.pareto_front()
    table = means(entries, "size", "test") | {"on_the_front": [one in front for one in entries]}
    most, metric = max(run.models for one in entries for run in one.runs), comparison.metric
    steps = means(front, "size", "test")
    edge = [*steps["size"], most], [*steps["test"], steps["test"][-1]]
    traces = [line(*edge, {"color": theme.OUTLINE, "width": 2, "shape": "hv"}, name="Pareto front")]
    named = means([*front, *(entry for entry in entries if entry not in front)], "size", "test")
    names = list(map(theme.plain, named["name"]))
    traces.append(words(named["size"], named["test"], names, gap=10, avoids_marks=True))
    looks, shown = contenders.looks(entries), {"showlegend": len(entries) > _MOST_WITHOUT_LEGEND}
    for look in dict.fromkeys(looks.values()):
        own = [entry for entry in entries if looks[entry.name] == look]
        place, hover = means(own, "size", "test"), list(map(contenders.summary, own))
        traces.append(look.line(place["size"], place["test"], mode="markers", hover=hover, **shown))
    across = count_axis(most, "Models kept (log scale)", padding=0.08)
    up = score_axis(metric, table["test"], f"Test {metric.label}", padding=0.14)
    panel = Panel("pareto", traces, across, up, height=max(260, 16 * len(entries)))
    chart = contenders.chart(comparison, "pareto", f"Size against {metric.label}", [panel], table)
    return replace(chart, width=HALF)


def curves_chart(comparison: Comparison, cost: str = "size") -> Chart | None:
    """The mean curves against "size" or "microseconds", with a point for a method that has none.

    None if no method has a curve, or if the times are not known.
    """
    entries, metric = comparison.entries.values(), comparison.metric
    if not all(getattr(run, cost) for entry in entries for run in entry.runs):
        return None
    curves = {entry: entry.against(cost) for entry in entries}
    if not (lines := [entry for entry, curve in curves.items() if len(curve.positions) > 1]):
        return None
    table, best = contenders.curves_table("name", cost, curves), contenders.ceilings(entries)[:1]
    shown = [*table["evaluation"], *table["evaluation_high"], *table["test_low"], *best]
    up, ends = score_axis(metric, shown, metric.title, 0.1), (table[cost].min(), table[cost].max())
    across = count_axis(ends[1], _COSTS[cost], 0.04, ends[0]) | {"tickformat": ",~g"}
    looks, foot, panels = contenders.looks(entries), np.interp(0.03, [0, 1], up["range"]), []
    width = 2.2 if len(lines) < 8 else 1.4
    for rows, remark in [("evaluation", "guides the search"), ("test", "never seen")]:
        traces: list[Trace] = []
        for entry, curve in curves.items():
            look, x, y = looks[entry.name], curve.positions, getattr(curve, rows).round(5)
            about: Trace = {"showlegend": False, "hover": [contenders.summary(entry)]}
            faint = {"opacity": 0.4 / (2 + len(lines)) if entry in lines else 0.25}
            traces.insert(
                0, contenders.spread(curve, rows, look.colour, legendgroup=look.legend, **faint)
            )
            if entry in lines:
                hover = f"<b>{contenders.full_name(entry)}</b><br>%{{y}} at %{{x}}"
                traces.append(look.line(x, y, width, mode="lines", showlegend=False, hover=hover))
                # At the foot, since each seed stops at its own peak, off the mean curve.
                traces.append(look.line([entry.mean(cost)], [foot], **about))
            else:
                label = words(x, y, [theme.plain(entry.name)], gap=12, avoids_marks=True)
                traces += [look.line(x, y, **about), label]
        if rows == "test":
            traces += [
                look.line([None], [None], width) for look in {looks[e.name]: e for e in lines}
            ]
            traces += [line(ends, [y, y], contenders.CEILING, name=CEILING_NAME) for y in best]
        heading = f"<b>{rows.title()}</b> ({remark})"
        panels.append(Panel(rows, merged(traces), across, up, heading, 290, 280))
    name, what = ("curves", "size") if cost == "size" else ("times", "prediction time")
    chart = contenders.chart(comparison, name, f"{metric.title} against {what}", panels, table)
    return replace(chart, caption=f"{chart.caption}. {READING_THE_CURVES.removesuffix('.')}")


def savings_chart(savings: Savings) -> Chart:
    """Models, prediction time and memory, each as a share of what all the models need."""
    pruned, everyone = savings.pruned, savings.all_models
    measures: list[tuple[str, str, Any]] = [
        ("models", "Models", "{:,}".format),
        ("seconds", f"Time to predict<br>{pruned.rows} rows", describe_seconds),
        ("memory", "Memory", describe_bytes),
    ]
    traces: list[dict[str, Any]] = []
    for name, cost, colour, shift in [
        ("All models voting", everyone, theme.OUTLINE, -0.19),
        (f"Pruned by {theme.plain(savings.settings.method)}", pruned, theme.TEST, 0.19),
    ]:
        shares = [getattr(cost, field) / getattr(everyone, field) for field, _, _ in measures]
        rows, hover = np.arange(len(measures)) + shift, "%{x:.1%} of all"
        texts = [write(getattr(cost, field)) for field, _, write in measures]
        traces.append(bars(rows, shares, colour, 0.34, orientation="h", name=name, hover=hover))
        traces.append(words(shares, rows, texts, size=theme.FONT_SIZE))
    x = hidden_axis(0, 1.2 * max(max(trace["x"]) for trace in traces))
    panel = Panel("savings", traces, x, row_axis([label for _, label, _ in measures]), height=180)
    table = {"ensemble": ["pruned", "all models"]} | {
        field: [getattr(pruned, field), getattr(everyone, field)] for field in pruned._fields
    }
    name = f"{savings.settings.dataset}-{savings.settings.method}-savings"
    return Chart(name, "Measured on the fitted models", savings.settings.describe(), [panel], table)
