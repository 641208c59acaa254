"""The mean search at each value of a parameter, as a row of small panels."""

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, line
from pruning.comparison.axes import Axis
from pruning.comparison.comparison import Comparison, Curves

_STEPS = {"size": "Models", "episode": "Episode", "step": "Step"}


def searches_chart(comparison: Comparison, axis: Axis) -> Chart | None:
    """The mean search at each value, on shared scales. None for a method that does not search."""
    curves = {entry: entry.curves() for entry in comparison.entries.values()}
    if all(len(run.positions) == 1 for entry in curves for run in entry.runs):
        return None
    stacked = Curves.end_to_end(curves.values())
    metric, step_name = comparison.metric, comparison.first.runs[0].axis
    across = count_axis(stacked.positions.max(), _STEPS[step_name]) | {"tickformat": "~s"}
    across["tickvals"] = across["tickvals"][:: 3 if len(across["tickvals"]) < 10 else 6]
    up = score_axis(metric, [stacked.evaluation, stacked.test], metric.title, padding=0.14)
    panels: list[Panel] = []
    for entry, curve in curves.items():
        traces = [
            line(curve.positions, values.round(5), style | {"width": 1.8}, name=name)
            | {"mode": "lines" if len(values) > 1 else "markers"}
            | {"hovertemplate": f"{name} %{{y}} at %{{x:,d}}<extra></extra>"}
            for name, values, style in [
                ("Evaluation", curve.evaluation, theme.EVALUATION_LINE),
                ("Test", curve.test, theme.TEST_LINE),
            ]
        ]
        # Each seed stops at its own peak, so the mean stop is marked at the foot, off the curves.
        stop = [entry.mean("chosen_position")], [np.interp(0.04, [0, 1], up["range"])]
        about = {"name": "Mean stop", "hover": [contenders.summary(entry)]}
        traces.append(dots(*stop, theme.TEST, 9, "triangle-down", **about))
        heading = f"<b>{theme.plain(axis.heading(entry.name))}</b><br>"
        heading += f"{entry.describe_size().split()[0]} kept · {metric.write(entry.mean('test'))}"
        traces = [trace | {"showlegend": not panels} for trace in traces]
        panels.append(Panel(entry.name, traces, across, up, heading, width=150, height=130))
    table = {
        axis.parameter.name: [e.name for e, curve in curves.items() for _ in curve.positions],
        f"at_{step_name}": stacked.positions,
        "evaluation": stacked.evaluation,
        "test": stacked.test,
    }
    title = f"{axis.title}: the mean search at each value"
    return contenders.chart(comparison, f"searches-{axis.parameter.name}", title, panels, table)
