"""A blend's weights, beside its scores and those of the baselines."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pruning.charts import theme
from pruning.charts.axes import hidden_axis
from pruning.charts.chart import Chart
from pruning.charts.data import named_bars, shortened
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, strokes, words

if TYPE_CHECKING:
    from pruning.blending.blend import Blend
    from pruning.search.metrics import Metric

_MOST_BARS = 12


def blend_chart(blend: Blend, metric: Metric) -> Chart:
    members, data = blend.members, blend.data
    labels, weights = [*map(str, members.index)], members["weight"].tolist()
    if len(labels) > _MOST_BARS:
        labels[_MOST_BARS - 1 :] = [f"{len(labels) - _MOST_BARS + 1} others"]
        weights[_MOST_BARS - 1 :] = [sum(weights[_MOST_BARS - 1 :])]
    amounts = [f"<b>{weight:.1%}</b>" for weight in weights]
    bars = named_bars("weights", labels, weights, amounts, theme.TEST, "")
    panels = [replace(bars, heading="<b>Weights</b>"), _scores(blend, metric)]
    caption = (
        f"{data.name} · {len(data.codes):,} rows · {len(members)} of {len(data.models):,} models"
    )
    table = {"model": list(members.index), **{name: members[name].tolist() for name in members}}
    return Chart(f"{data.name}-blend", f"Blend by {metric.label}", caption, panels, table)


def _scores(blend: Blend, metric: Metric) -> Panel:
    """Dots, not bars: the axis does not start at 0. The score to trust is the coloured one."""
    names, scores = list(blend.scores), list(blend.scores.values())
    names[2] += f": {theme.plain(shortened(str(blend.best_model)))}"
    rows, spread = range(len(names)), max(scores) - min(scores) or 0.01
    left, stem = min(scores) - 0.08 * spread, {"color": theme.OUTLINE, "width": 1}
    traces = [
        strokes(([(left, row), (score, row)] for row, score in enumerate(scores)), stem),
        dots(scores, rows, [theme.TEST, *[theme.EVALUATION] * (len(names) - 1)], 11, hover=names),
        words([left] * len(rows), [row - 0.36 for row in rows], names, gap=0),
        words(scores, rows, [f"<b>{blend.write(score)}</b>" for score in scores], gap=14),
    ]
    axes = hidden_axis(left, left + 1.6 * spread), hidden_axis(len(scores) - 0.6, -0.7)
    heading = f"<b>{metric.title}</b>, {'lower' if metric.lower_is_better else 'higher'} is better"
    return Panel("scores", traces, *axes, heading, width=280, height=46 * len(scores))
