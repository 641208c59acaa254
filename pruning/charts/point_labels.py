"""Names beside the points of a scatter plot, each on the side where it covers least."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from pruning.charts.marks import Trace

SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top right": (1, 1),
    "bottom right": (1, -1),
    "top left": (-1, 1),
    "bottom left": (-1, -1),
}
# In pixels.
_LETTER, _POINT, _SAMPLES = np.array([7.4, 14]), 5, 80
_ATTEMPTS = 4


def choose_sides(
    labels: Trace,
    traces: Sequence[Trace],
    to_pixels: Callable[[np.ndarray], np.ndarray],
    plot: Sequence[float],
    sizes: Sequence[Any],
) -> list[str | None]:
    """A side for each of the `labels`, whose `sizes` are in pixels of a `plot` with these traces.

    Earlier names choose first, and then those that found no room. One that still would cover
    another name or leave the plot wherever it stood gets None.
    """
    spots, marks = to_pixels(_points(labels)), [np.empty((0, 2))]
    for trace in traces:
        points = to_pixels(_points(trace))
        if trace.get("line", {}).get("shape") == "hv":
            points = np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])
        if "lines" in trace["mode"]:
            marks += [np.linspace(*ends, _SAMPLES) for ends in pairwise(points)]
    lines, halves, middle = np.vstack(marks), np.divide(sizes, 2), np.divide(plot, 2)
    choices = []
    for spot, half in zip(spots, halves, strict=True):
        centres, costs = spot + np.array([*SIDES.values()]) * (half + _POINT + 2), []
        for centre in centres:
            covered = (np.abs(spots - centre) < half + _POINT).all(axis=1).sum()
            crosses = (np.abs(lines - centre) < half + 1).all(axis=1).any()
            outside = (np.abs(centre - middle) + half - middle).clip(0).sum()
            costs.append(3 * covered + crosses + outside / 2 if outside < half[1] else np.inf)
        usable = (at for at in np.argsort(costs, kind="stable") if np.isfinite(costs[at]))
        choices.append([([*SIDES][at], centres[at]) for at in usable])

    order, attempts = list(range(len(spots))), []
    for _ in range(_ATTEMPTS):
        taken, sides = np.empty((0, 4)), dict[int, str]()
        for name in order:
            for side, centre in choices[name]:
                if (
                    not (np.abs(taken[:, :2] - centre) < taken[:, 2:] + halves[name])
                    .all(axis=1)
                    .any()
                ):
                    sides[name], taken = side, np.vstack([taken, [*centre, *halves[name]]])
                    break
        attempts.append(sides)
        order.sort(key=sides.__contains__)
    return list(map(max(attempts, key=len).get, range(len(spots))))


def placed_for_plotly(
    trace: Trace,
    traces: Sequence[Trace],
    x: Mapping[str, Any],
    y: Mapping[str, Any],
    plot: tuple[float, float],
) -> Trace:
    """Plotly cannot choose sides as it draws, so they are chosen for a plot of about this size."""
    if not trace.get("avoids_marks"):
        return trace
    low, high = np.transpose([x["range"], y["range"]])

    def to_pixels(points: np.ndarray) -> np.ndarray:
        across = np.log10(points[:, 0]) if x.get("type") == "log" else points[:, 0]
        return (np.column_stack([across, points[:, 1]]) - low) / (high - low) * plot

    lines = [text.split("<br>") for text in trace["text"]]
    sizes = [_LETTER * [max(map(len, each)), len(each)] for each in lines]
    sides = choose_sides(trace, traces, to_pixels, plot, sizes)
    texts = [text if side else "" for text, side in zip(trace["text"], sides, strict=True)]
    return trace | {"text": texts, "textposition": [side or "top center" for side in sides]}


def _points(trace: Trace) -> np.ndarray:
    return np.array([trace["x"], trace["y"]], dtype=float).T
