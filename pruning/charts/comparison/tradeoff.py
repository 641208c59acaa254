"""Charts of what an ensemble's size buys and costs."""

from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, hidden_axis, row_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, bars, line, words
from pruning.comparison.comparison import Comparison, Curves, means
from pruning.comparison.savings import Savings
from pruning.comparison.sentences import describe_bytes, describe_seconds

# With more points, a name may find no room, and the legend is needed.
_MOST_WITHOUT_LEGEND = 6


def pareto_chart(comparison: Comparison) -> Chart:
    """Size against test score, with the front of methods that none beats on both."""
    entries, front = list(comparison.entries.values()), comparison.pareto_front()
    table = means(entries, "size", "test") | {"on_the_front": [one in front for one in entries]}
    most, metric = max(len(run.members) for one in entries for run in one.runs), comparison.metric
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
    panel = Panel("pareto", traces, across, up, height=260)
    return contenders.chart(comparison, "pareto", f"Size against {metric.label}", [panel], table)


def curves_chart(comparison: Comparison) -> Chart | None:
    """The mean curves of the searches over size, overlaid. None if no method has one."""
    curves = {
        entry: entry.curves()
        for entry in comparison.entries.values()
        if entry.runs[0].axis == "size" and len(entry.runs[0].positions) > 1
    }
    if not curves:
        return None
    stacked = Curves.end_to_end(curves.values())
    metric = comparison.metric
    up = score_axis(metric, [stacked.evaluation, stacked.test], metric.title, 0.1)
    across = count_axis(stacked.positions.max(), "Models in the ensemble")
    looks, width = contenders.looks(comparison.entries.values()), 2.2 if len(curves) < 8 else 1.4
    listed = dict.fromkeys(looks[entry.name] for entry in curves)
    foot, panels = np.interp(0.03, [0, 1], up["range"]), list[Panel]()
    for rows, remark in [("evaluation", "guides the search"), ("test", "never seen")]:
        traces: list[Trace] = (
            [] if panels else [look.line([None], [None], width) for look in listed]
        )
        for entry, curve in curves.items():
            look, scores = looks[entry.name], getattr(curve, rows).round(5)
            hover = f"<b>{contenders.full_name(entry)}</b><br>%{{y}} at size %{{x}}"
            about = [contenders.summary(entry)]
            traces += [
                look.line(
                    curve.positions, scores, width, mode="lines", showlegend=False, hover=hover
                ),
                # At the foot, since each seed stops at its own peak, off the mean curve.
                look.line([entry.mean("size")], [foot], showlegend=False, hover=about),
            ]
        panels.append(
            Panel(rows, traces, across, up, f"<b>{rows.title()}</b> ({remark})", 290, 280)
        )
    table = {
        "name": [entry.name for entry, curve in curves.items() for _ in curve.positions],
        "size": stacked.positions,
        "evaluation": stacked.evaluation,
        "test": stacked.test,
    }
    title = f"{metric.title} at every size; a mark at the foot is the mean size kept"
    return contenders.chart(comparison, "curves", title, panels, table)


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
