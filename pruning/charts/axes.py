"""The kinds of axis that charts share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pruning.charts.marks import SMALL
from pruning.round_numbers import round_numbers, round_step
from pruning.search.metrics import Metric

# Scores closer than this are not stretched over a whole axis or colour scale.
LEAST_SPAN = 0.05
# For a vertical axis whose unit is as long as that of the horizontal one.
SQUARE = {"scaleanchor": "x", "constrain": "domain", "constraintoward": "top"}


def hidden_axis(low: float, high: float) -> dict[str, Any]:
    return {"range": [low, high], "visible": False}


def score_axis(
    metric: Metric, values: Any, title: str, padding: float = 0.08, least_span: float = LEAST_SPAN
) -> dict[str, Any]:
    """An axis around `values`, with round ticks and none beyond what the metric can be."""
    low, high = float(np.min(values)), float(np.max(values))
    room = max(high - low, least_span) * (0.5 + padding)
    low, high = (low + high) / 2 - room, (low + high) / 2 + room
    step = round_step(high - low, 6, least=0.01)
    marks = (round(count * step, 9) for count in range(int(low // step), int(high // step) + 1))
    least, most = max(low, metric.bounds[0]), min(high, metric.bounds[1])
    ticks = [mark for mark in marks if least <= mark <= most]
    short, full = (".0%", ".1%") if metric.is_share else (".2f", ".3f")
    texts = [format(tick, short).replace("-", "−") for tick in ticks]
    look = {"tickformat": short, "hoverformat": full, "title": title}
    return {"range": [low, high], "tickvals": ticks, "ticktext": texts, **look}


def count_axis(most: float, title: str, padding: float = 0.02, least: float = 1) -> dict[str, Any]:
    """A log axis from `least` to `most`."""
    low, high = math.log10(least), math.log10(max(2 * least, most))
    span = [low - padding * (high - low), high + padding * (high - low)]
    ticks = [
        tick for tick in round_numbers(min(1, least)) if span[0] <= math.log10(tick) <= span[1]
    ]
    return {"type": "log", "title": title, "range": span, "tickvals": ticks, "tickformat": ",d"}


def row_axis(names: Sequence[str], above: float = 0.5, **more: Any) -> dict[str, Any]:
    """A named row at 0, 1, … from the top down, with room `above` the middle of the first."""
    return column_axis(names, **{"range": [len(names) - 0.5, -above]} | more)


def column_axis(names: Sequence[str], **more: Any) -> dict[str, Any]:
    """A named column at 0, 1, … from the left."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "showgrid": False}
    return ticks | {"range": [-0.5, len(names) - 0.5], "tickfont": {"size": SMALL}} | more


def padded(values: Any, share: float) -> list[float]:
    """A range around the values."""
    low, high = float(np.min(values)), float(np.max(values))
    room = share * (high - low) or 0.5
    return [low - room, high + room]
