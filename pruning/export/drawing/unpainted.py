"""What a restyled figure asks of Plotly that its file will not show."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pruning.charts.chart import Chart
from pruning.charts.marks import OWN_KEYS
from pruning.export.drawing.style import SYMBOLS
from pruning.export.drawing.traces import STEPS

# The names of the attributes that are drawn, or that matter only under a mouse.
_KNOWN = re.compile(
    r"mode|name|visible|opacity|[xyz]|[xy][01]|[xy](ref|anchor|shift|gap)|width|size|color"
    r"|dash|base|orientation|fillcolor|layer|text(position|angle)?|align|title|insidetextanchor"
    r"|z(min|max|smooth)|colorscale|range(mode)?|autorange|n?ticks|autotickangles|zeroline|mirror"
    r"|tick(vals|text|format|angle|prefix|suffix)|show(grid|line|ticklabels|legend)|legend\w+"
    r"|(grid|line|zeroline)color|cliponaxis|scale(anchor|ratio)|constrain\w*|.*hover.*|customdata"
    r"|meta|uid|standoff|automargin|fixedrange|" + "|".join(OWN_KEYS)
)
# These are drawn only with some of their values.
_VALUES: dict[str, Any] = {
    "type": ["scatter", "scattergl", "bar", "heatmap", "rect", "line", "linear", "log"],
    "symbol": list(SYMBOLS),
    "shape": list(STEPS),
    "fill": ["none", "toself"],
    "texttemplate": ["%{text}"],
    "showarrow": [False],
    "showscale": [False],
    "barmode": ["overlay"],
}


class UnpaintedWarning(UserWarning):
    """A static file lacks something of its figure: a style of Plotly's, or room for its text."""


def unpainted(chart: Chart) -> list[str]:
    """The paths of those attributes, such as "scatter.line.shape"."""
    parts: list[tuple[str, Mapping[str, Any]]] = [(trace["type"], trace) for trace in chart.traces]
    parts.append(("layout", {"barmode": chart.layout.get("barmode", "overlay")}))
    for panel in chart.panels:
        parts += [("layout.xaxis", panel.x), ("layout.yaxis", panel.y)]
        parts += [("layout.annotations", note) for note in panel.notes]
        parts += [("layout.shapes", shape) for shape in panel.shapes]
    return sorted({path for name, part in parts for path in _unknown(name, part)})


def _unknown(path: str, part: Mapping[str, Any]) -> Iterator[str]:
    for name, value in part.items():
        if isinstance(value, Mapping) and not _KNOWN.fullmatch(name):
            yield from _unknown(f"{path}.{name}", value)
        elif (name == "color" and np.asarray(value).dtype.kind in "if") or not (
            value in _VALUES[name] if name in _VALUES else _KNOWN.fullmatch(name)
        ):  # Places on a scale.
            yield f"{path}.{name}"
