"""A chart, defined once for the page, the notebook and every file format."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import plotly.graph_objects as go

from pruning.charts.grid import PHONE, WIDE, Panel, plotly_figure
from pruning.charts.marks import Trace
from pruning.errors import InputError, check_among

_BYTES_A_FIGURE = 200_000


def with_columns(table: Mapping[str, Any], more: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """`table` and then `more`, whose names are the user's. One that is taken gains its `kind`."""
    joined = dict(table)
    for name, values in more.items():
        heading = name
        while heading in joined or (heading != name and heading in more):
            heading += f" ({kind})"
        joined[heading] = values
    return joined


def frame_of(trace: Trace, step: int | None) -> Trace:
    """The attributes of a trace that move, at a step counted from 0, or at None when finished."""
    changes = trace.get("steps", {})
    if step is None:
        return {name: trace[name] for name in (*changes, *(["x"] if trace.get("grows") else []))}
    # Plotly draws as many points as the shorter of x and y has.
    grown = {"x": trace["x"][: step + 1]} if trace.get("grows") else {}
    return grown | {name: values[step] for name, values in changes.items()}


@dataclass(frozen=True)
class Animation:
    """The words for each step, and for the finished figure. The traces say how they move."""

    labels: Sequence[str]
    final_label: str
    chosen: int | None = None  # The step at which the finished figure rests, if at any.


@dataclass(frozen=True, eq=False)
class Chart:
    """Panels with their words and their numbers. `title` and `caption` are plain text.

    `layout` is what Plotly is told of the whole figure, and `narrow` has other panels for a phone,
    if stacking these would not do.
    """

    name: str
    title: str
    caption: str
    panels: Sequence[Panel]
    table: Mapping[str, Any]
    animation: Animation | None = None
    layout: Mapping[str, Any] = field(default_factory=dict)
    narrow: Sequence[Panel] = ()
    width: int = WIDE  # Of its place on a page, in pixels.

    def laid_out(self, for_a_phone: bool = False) -> dict[str, Any]:
        """The finished figure, as Plotly's script takes it."""
        if for_a_phone:
            return plotly_figure(self.narrow or self.panels, PHONE, **self.layout)
        return plotly_figure(self.panels, self.width, **self.layout)

    @property
    def figure(self) -> go.Figure:
        return go.Figure(self.laid_out())

    @property
    def traces(self) -> list[Trace]:
        """In the order of the figure's."""
        return [trace for panel in self.panels for trace in panel.traces]

    @property
    def nbytes(self) -> int:
        """Roughly, for a cache: the figure holds the table's numbers over again."""
        return _BYTES_A_FIGURE + 16 * sum(map(len, self.table.values()))

    def only(self, names: Collection[str] | None) -> "Chart":
        """The chart with these of its panels, or with all."""
        own = dict.fromkeys(panel.name for panel in self.panels)
        wanted = [check_among("panel", name, own) for name in names or own]
        return replace(self, panels=[panel for panel in self.panels if panel.name in wanted])

    def with_traces(self, change: Callable[[Trace], Trace | None]) -> "Chart":
        """The chart with each trace changed, or left out where `change` gives None."""
        panels = [replace(p, traces=[*filter(None, map(change, p.traces))]) for p in self.panels]
        return replace(self, panels=panels)

    def without_spoilers(self, step: int | None) -> "Chart":
        """A chart in which no step shows what comes after it, and whose table ends at `step`."""
        chart = self.with_traces(lambda trace: None if trace.get("is_spoiler") else trace)
        if self.animation is None:
            return chart
        has_steps = all(len(column) == len(self.animation.labels) for column in self.table.values())
        end = step + 1 if has_steps and step is not None else None
        table = {name: column[:end] for name, column in self.table.items()}
        return replace(chart, table=table, animation=Animation(self.animation.labels, ""))

    def at(self, step: int | None) -> "Chart":
        """The chart as it stands at a step, counted from 0; None is the finished figure."""
        return self.with_traces(lambda trace: trace | frame_of(trace, step))

    def step_label(self, step: int | None) -> str:
        if self.animation is None:
            return ""
        return self.animation.final_label if step is None else self.animation.labels[step]

    def caption_at(self, step: int | None) -> str:
        return self.caption if step is None else f"{self.caption} · {self.step_label(step)}"

    def check_step(self, step: int) -> Animation:
        """The animation, if it has this step."""
        steps = len(self.animation.labels) if self.animation else 0
        if self.animation is None or not 0 <= step < steps:
            remedy = f"Choose one from 1 to {steps}." if steps else "It is not animated."
            raise InputError(f"This chart has no step {step + 1}. {remedy}")
        return self.animation

    def playable(self) -> go.Figure:
        """The figure for a notebook, with its title and its controls."""
        from pruning.export.notebook_figure import playable  # Late, as it can also be a picture.

        return playable(self)

    def sampled_steps(self, most: int) -> list[int]:
        """At most `most` steps, evenly spread from the first to the last."""
        last = len(self.animation.labels) - 1 if self.animation else -1
        count = min(most, last + 1)
        return [round(index * last / max(1, count - 1)) for index in range(count)]
