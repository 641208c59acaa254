"""Which settings matter, as a small panel for each on one axis of paired gaps."""

import textwrap

from pruning.charts import theme
from pruning.charts.axes import hidden_axis, padded
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.comparison.standings import gap_marks
from pruning.charts.grid import Panel
from pruning.charts.marks import rule, words
from pruning.comparison.overview import UNCHANGED, Overview


def overview_chart(found: Overview) -> Chart | None:
    """The largest effect comes first. None until some change has a result."""
    if not found.effects:
        return None
    metric, scale = found.comparison.metric, found.comparison.metric.gap_scale
    ends = [end for each in found.effects for gap, _ in each.gaps.values() for end in gap[1:3]]
    span = padded([scale * end for end in (*ends, -0.01, 0.01)], 0.04)
    across = {"range": span, "title": contenders.gap_title(metric, "the run as it is")}
    rows, panels = max(len(each.gaps) for each in found.effects), []
    for axis, gaps, sentence in found.effects:
        traces = []
        for row, (label, judged) in enumerate(gaps.items()):
            text = f"{theme.plain(label)}: {metric.write_gap(judged.gap.difference)}"
            traces += [*gap_marks(row, judged, metric), words([span[0]], [row - 0.4], [text])]
        heading = "<br>".join([f"<b>{axis.title}</b>", *textwrap.wrap(theme.plain(sentence), 44)])
        up, zero = hidden_axis(rows - 0.6, -0.75), [rule("x", 0, theme.BASELINE)]
        name = axis.parameter.name
        panels.append(Panel(name, traces, across, up, heading, 300, 38 * rows, shapes=zero))
    table = found.comparison.standings(UNCHANGED)
    return contenders.chart(found.comparison, "settings", "Which settings matter?", panels, table)
