"""The mean search at each value of a parameter, as a row of small panels."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, key, line
from pruning.comparison.axes import Axis
from pruning.comparison.comparison import Comparison, Contender

_STEPS = {"size": "Models", "episode": "Episode", "microseconds": "Microseconds"}


def searches_chart(comparison: Comparison, axis: Axis) -> Chart | None:
    """The mean search at each value, on shared scales. None for a method that does not search."""
    entries = list(comparison.entries.values())
    if not any(entry.has_curve for entry in entries):
        return None
    panels, table = search_panels(entries, axis.parameter.name, axis.heading, height=130)
    title = f"{axis.title}: the mean search at each value"
    return contenders.chart(comparison, f"searches-{axis.parameter.name}", title, panels, table)


def search_panels(
    entries: Sequence[Contender], column: str, heading: Callable[[str], str], height: int
) -> tuple[list[Panel], dict[str, Any]]:
    """A panel of each entry's mean curves and bands, and a table that names them in `column`."""
    curves, metric = {entry: entry.curves() for entry in entries}, entries[0].metric
    table = contenders.curves_table(column, f"at_{entries[0].runs[0].axis}", curves)
    shown = [table[name] for name in ("evaluation", "evaluation_high", "test", "test_low")]
    up, panels = score_axis(metric, shown, metric.title, padding=0.14), list[Panel]()
    for entry, curve in curves.items():
        step = entry.runs[0].axis
        places = np.concatenate([c.positions for e, c in curves.items() if e.runs[0].axis == step])
        across = count_axis(places.max(), _STEPS.get(step, "Step"), least=min(1, places.min()))
        ticks = across["tickvals"][:: 3 if len(across["tickvals"]) < 10 else 6]
        across |= {"tickvals": ticks, "tickformat": ",~g" if places.max() < 5000 else "~s"}
        traces = []
        for rows, style in {"evaluation": theme.EVALUATION_LINE, "test": theme.TEST_LINE}.items():
            name, scores = rows.title(), getattr(curve, rows).round(5)
            look = {"name": name, "showlegend": not panels, "hover": f"{name} %{{y}} at %{{x}}"}
            look["mode"] = "lines" if len(scores) > 1 else "markers"
            traces.append(contenders.spread(curve, rows, style["color"], opacity=0.16))
            traces.append(line(curve.positions, scores, style | {"width": 1.8}, **look))
        # Each seed stops at its own peak, so the mean stop is marked at the foot, off the curves.
        stop = [entry.mean("chosen_position")], [np.interp(0.04, [0, 1], up["range"])]
        traces.append(
            dots(*stop, theme.TEST, 9, "triangle-down", name="Mean stop", showlegend=not panels)
        )
        if not panels and (curve.test_low < curve.test_high).any():
            traces.append(key("Middle 80% of the runs", theme.INTERVAL))
        words = f"<b>{theme.plain(heading(entry.name))}</b><br>"
        words += f"{entry.describe_size().split()[0]} kept · {metric.write(entry.mean('test'))}"
        panels.append(Panel(entry.name, traces, across, up, words, 150, height))
    return panels, table
