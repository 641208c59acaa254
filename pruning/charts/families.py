"""The main figure's right panel: the families of the models selected at each step."""

from typing import Any

from pruning.charts import theme
from pruning.charts.parts import QUIET, AnimatedPanel, Trace, label
from pruning.charts.run.axes import SHARES_TITLE
from pruning.charts.run.record import SearchRecord


def families_panel(record: SearchRecord, start: float) -> AnimatedPanel:
    """The panel from `start` to the figure's right edge. From 0 it takes the first pair of axes."""
    groups, pair = record.groups, "2" if start else ""
    rows, on_axes = range(len(groups.names)), QUIET | {"xaxis": f"x{pair}", "yaxis": f"y{pair}"}

    def bars(**style: Any) -> Trace:
        return on_axes | {"type": "bar", "orientation": "h", "y": [r + 0.12 for r in rows], **style}

    def captions(x: int, side: str) -> Trace:
        place = {"x": [x] * len(rows), "y": [row - 0.27 for row in rows], "cliponaxis": False}
        return on_axes | place | {"mode": "text", "textposition": f"middle {side}"}

    outline = {"color": theme.CLEAR, "line": {"color": theme.OUTLINE, "width": 1.2}}
    counts = [
        [f"<b>{count}</b> of {total}" for count, total in zip(row, groups.totals, strict=True)]
        for row in groups.counts
    ]
    shares_axis = {
        "domain": [start, 1],
        "anchor": f"y{pair}",
        "range": [0, 1],
        "tickvals": [0, 0.5, 1],
        "tickformat": ".0%",
        "showgrid": False,
        "showline": True,
        "title": {"text": SHARES_TITLE},
    }
    rows_axis = {"anchor": f"x{pair}", "range": [max(len(rows), 4) - 0.45, -0.6], "visible": False}
    return AnimatedPanel(
        layout={f"xaxis{pair}": shares_axis, f"yaxis{pair}": rows_axis, "barmode": "overlay"},
        annotations=[label(f"<b>{groups.heading}</b>", start, 1.01)],
        still=[
            bars(x=groups.library_shares, width=0.4, marker=outline),
            captions(0, "right") | {"text": [theme.plain(name) for name in groups.names]},
        ],
        changing=[
            (bars(width=0.24, marker={"color": groups.colours}), {"x": groups.shares}),
            (captions(1, "left"), {"text": counts}),
        ],
    )
