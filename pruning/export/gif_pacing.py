"""Which steps a GIF shows, and for how long."""

import numpy as np

from pruning.charts.chart import Chart
from pruning.export.view import View

_MOST_FRAMES = 120
_USUAL_SECONDS, _SECONDS_A_STEP, _SECONDS_OF_RESTS = 15, 0.7, 3
# Shares of the whole, for which it rests on the chosen step and on its last frame.
_HOLD, _END = 0.12, 0.18
# A GIF counts in hundredths of a second, and browsers slow down frames shorter than two.
_SHORTEST_TICKS = 4


def schedule(chart: Chart, view: View) -> dict[int | None, int]:
    """Milliseconds by step. The curve's tip crosses its axis at an even speed, so that on a log
    scale the small ensembles get the time. Unless it is cut short, it ends on the finished figure.
    """
    animation = chart.check_step(0)
    first, last = view.steps or (0, len(animation.labels) - 1)
    usual = min(_USUAL_SECONDS, _SECONDS_OF_RESTS + _SECONDS_A_STEP * (last - first + 1))
    ticks = 100 * (view.seconds or usual)
    chosen = animation.chosen
    held = {chosen: _HOLD * ticks} if chosen is not None and first <= chosen <= last else {}
    moving = (1 - _END) * ticks - sum(held.values())
    strides = _strides(chart, len(animation.labels))[first : last + 1]
    wanted = moving * strides / strides.sum()
    shortest = max(_SHORTEST_TICKS, moving / _MOST_FRAMES)

    shown: dict[int | None, float] = {}
    current = first
    for step, time in enumerate(wanted.tolist(), start=first):
        if step in (first, last, *held) or shown[current] >= shortest:
            current = step
        shown[current] = shown.get(current, 0) + time + held.get(step, 0)
    closing = last if view.steps or view.hide_later else None
    shown[closing] = shown.get(closing, 0) + _END * ticks
    lengths = np.maximum(2, np.diff(np.cumsum([0, *shown.values()]).round()))
    lengths[lengths.argmax()] -= lengths.sum() - round(ticks)
    return dict(zip(shown, (10 * lengths).astype(int).tolist(), strict=True))


def _strides(chart: Chart, steps: int) -> np.ndarray:
    """How much of the axis each step stands for."""
    even = np.ones(steps)
    growing = [(p.x, trace) for p in chart.panels for trace in p.traces if trace.get("grows")]
    if not growing or len(even) < 2:
        return even
    axis, trace = growing[-1]
    places = np.array(trace["x"][: len(even)], dtype=float)
    if axis.get("type") == "log":
        places = np.log(np.maximum(places, 0.5))
    strides = np.abs(np.gradient(places))
    return strides if len(strides) == len(even) and (strides > 0).all() else even
