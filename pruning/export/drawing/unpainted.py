"""What a restyled figure asks of Plotly that its file will not show."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pruning.charts.chart import Chart
from pruning.charts.marks import OWN_KEYS
from pruning.export.drawing.style import SYMBOLS
from pruning.export.drawing.traces import STEPS

# The names of the attributes that are drawn, or that matter only under a mouse.
_KNOWN = re.compile(
    r"type|mode|name|visible|opacity|[xyz]|[xy][01]|[xy](ref|anchor|shift|gap)|width|size|color"
    r"|dash|base|offset|orientation|fillcolor|layer|text(template|position|angle)?|align|title"
    r"|insidetextanchor|[cz](min|mid|max)|zsmooth|colorscale|(reverse|show)scale|array(minus)?"
    r"|range(mode)?|autorange|n?ticks|tick(vals|text|format|angle|prefix|suffix)|autotickangles"
    r"|show(grid|line|ticklabels|legend)|(grid|line|zeroline)color|zeroline|mirror|legend\w+"
    r"|cliponaxis|scale(anchor|ratio)|constrain\w*|.*hover.*|customdata|meta|uid|standoff|automargin|fixedrange|"
    + "|".join(OWN_KEYS)
)
_VALUES: dict[str, Any] = {
    "symbol": list(SYMBOLS),
    "shape": list(STEPS),
    "fill": ["none", "toself", "tozeroy"],
    "showarrow": [False],
}


class UnpaintedWarning(UserWarning):
    """A static file lacks something of its figure: a style of Plotly's, or room for its text."""


def unpainted(chart: Chart) -> list[str]:
    """The paths of those attributes, such as "scatter.line.shape"."""
    parts: list[tuple[str, Mapping[str, Any]]] = [(trace["type"], trace) for trace in chart.traces]
    for panel in chart.panels:
        parts += [("layout.xaxis", panel.x), ("layout.yaxis", panel.y)]
        parts += [("layout.annotations", note) for note in panel.notes]
        parts += [("layout.shapes", shape) for shape in panel.shapes]
    return sorted({path for name, part in parts for path in _unknown(name, part)})


def _unknown(path: str, part: Mapping[str, Any]) -> Iterator[str]:
    for name, value in part.items():
        if isinstance(value, Mapping) and not _KNOWN.fullmatch(name):
            yield from _unknown(f"{path}.{name}", value)
        elif not (value in _VALUES[name] if name in _VALUES else _KNOWN.fullmatch(name)):
            yield f"{path}.{name}"
