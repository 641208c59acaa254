"""A chart, defined once for the page, the notebook and every file format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import plotly.graph_objects as go

from pruning.charts import theme
from pruning.errors import InputError

_MOST_FRAMES = 200
_BYTES_A_FIGURE = 200_000
HEADING_HEIGHT, CONTROLS_HEIGHT = 84, 80
# Where a figure from `playable` keeps its chart. Plotly allows only names that start so.
MADE_FROM = "_pruning_chart"
# Marks, in the `meta` of a trace or the `name` of an annotation. A spoiler gives away how an
# animation ends. A note in the margin names a trace, as a legend could.
SPOILER, MARGIN = "spoiler", "margin"


def with_columns(table: Mapping[str, Any], more: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """`table` and then `more`, whose names are the user's. One that is taken gains its `kind`."""
    joined = dict(table)
    for name, values in more.items():
        heading = name
        while heading in joined or (heading != name and heading in more):
            heading += f" ({kind})"
        joined[heading] = values
    return joined


@dataclass(frozen=True)
class Animation:
    """How a figure's traces look at each step. The figure itself is the state after the last.

    Each `growing` trace shows one more point a step. `changes[trace][attribute]` holds a value for
    each step. All of it is plain lists, small to send, from which a player makes its own frames.
    """

    labels: Sequence[str]
    final_label: str
    growing: Sequence[int] = ()
    changes: Mapping[int, Mapping[str, Sequence[Any]]] = field(default_factory=dict)
    clickable: Sequence[int] = ()  # Traces whose n-th point stands for the n-th step.
    chosen: int | None = None  # The step at which the finished figure rests, if at any.


@dataclass(frozen=True, eq=False)
class Chart:
    """A Plotly figure with its words and its numbers. `title` and `caption` are plain text.

    `panels` names the parts that can be drawn alone, each with its horizontal axis, such as "x2".
    """

    name: str
    title: str
    caption: str
    figure: go.Figure
    table: Mapping[str, Any]
    animation: Animation | None = None
    draw_narrow: Callable[[], go.Figure] | None = None  # For a phone, if stacking would not do.
    panels: Mapping[str, str] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        """Roughly, for a cache: the figure holds the table's numbers over again."""
        return _BYTES_A_FIGURE + 16 * sum(map(len, self.table.values()))

    def without_spoilers(self, step: int | None) -> "Chart":
        """A chart in which no step shows what comes after it, and whose table ends at `step`."""
        figure = go.Figure(self.figure)
        figure.update_traces(visible=False, selector={"meta": SPOILER})
        figure.update_annotations(visible=False, selector=lambda note: SPOILER in (note.name or ""))
        if self.animation is None:
            return replace(self, figure=figure)
        has_steps = all(len(column) == len(self.animation.labels) for column in self.table.values())
        end = step + 1 if has_steps and step is not None else None
        table = {name: column[:end] for name, column in self.table.items()}
        animation = replace(self.animation, final_label="", chosen=None)
        return replace(self, figure=figure, table=table, animation=animation)

    def without_margin(self) -> "Chart":
        """The same for a narrow place: the legend names what the margin did."""
        figure = go.Figure(self.figure)
        figure.update_traces(showlegend=True, selector={"meta": MARGIN})
        figure.update_annotations(visible=False, selector=lambda note: MARGIN in (note.name or ""))
        return replace(self, figure=figure)

    def at(self, step: int | None) -> go.Figure:
        """The still figure at a step, counted from 0; None is the finished figure."""
        still = go.Figure(self.figure)
        if step is not None:
            for trace, attributes in self._frame(step).items():
                still.data[trace].update(attributes)
        return still

    def traces_at(self, step: int | None, only: Iterable[int] = ()) -> dict[int, dict[str, Any]]:
        """The traces of `at`, or `only` those that move, as dictionaries, which are quick."""
        data = self.figure.data
        traces = {index: data[index].to_plotly_json() for index in only or range(len(data))}
        for trace, attributes in ({} if step is None else self._frame(step)).items():
            for path, value in attributes.items():
                *parents, name = path.split(".")
                owner = traces[trace]
                for parent in parents:
                    owner = owner.setdefault(parent, {})
                owner[name] = value
        return traces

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
        """The figure with its title, and with Plotly's own frames and controls, for notebooks."""
        playable, layout = self.at(None), self.figure.layout
        heading = {"text": theme.plain(self.title), "subtitle": {"text": theme.plain(self.caption)}}
        playable.update_layout(
            title=heading | {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 24}},
            height=layout.height + HEADING_HEIGHT,
            margin={"t": layout.margin.t + HEADING_HEIGHT},
            paper_bgcolor="white",
        )
        if self.animation:
            steps = self.sampled_steps(_MOST_FRAMES)
            frames = {str(step + 1): self._frame(step) for step in steps}
            frames["end"] = {
                trace: {name: self.figure.data[trace][name] for name in attributes}
                for trace, attributes in frames["1"].items()
            }
            playable.frames = [
                {
                    "name": name,
                    "traces": list(frame),
                    "data": [{"type": playable.data[i].type, **frame[i]} for i in frame],
                }
                for name, frame in frames.items()
            ]
            playable.update_layout(
                _plotly_controls(list(frames)),
                height=playable.layout.height + CONTROLS_HEIGHT,
                margin={"b": layout.margin.b + CONTROLS_HEIGHT},
            )
        setattr(playable, MADE_FROM, self)
        return playable

    def sampled_steps(self, most: int) -> list[int]:
        """At most `most` steps, evenly spread from the first to the last."""
        last = len(self.animation.labels) - 1 if self.animation else -1
        count = min(most, last + 1)
        return [round(index * last / max(1, count - 1)) for index in range(count)]

    def _frame(self, step: int) -> dict[int, dict[str, Any]]:
        animation = self.check_step(step)
        # Plotly draws as many points as the shorter of x and y has.
        frame = {i: {"x": self.figure.data[i].x[: step + 1]} for i in animation.growing}
        for trace, attributes in animation.changes.items():
            frame.setdefault(trace, {}).update({name: at[step] for name, at in attributes.items()})
        return frame


def _plotly_controls(names: list[str]) -> dict[str, Any]:
    def animate(label: str, frames: list[Any] | None, milliseconds: int) -> dict[str, Any]:
        timing = {
            "frame": {"duration": milliseconds, "redraw": True},
            "transition": {"duration": 0},
        }
        options = timing | {"mode": "immediate", "fromcurrent": frames is None}
        return {"label": label, "method": "animate", "args": [frames, options]}

    below = {"y": 0, "yanchor": "top"}
    buttons = [animate("Play", None, 150), animate("Fast", None, 20), animate("Pause", [None], 0)]
    menu = {"type": "buttons", "direction": "left", "buttons": buttons, "showactive": False}
    slider = {
        "steps": [animate(name, [name], 0) for name in names],
        "active": len(names) - 1,
        "currentvalue": {"visible": False},
        "minorticklen": 0,
    }
    return {
        "updatemenus": [menu | below | {"x": 0, "xanchor": "left", "pad": {"t": 60}}],
        "sliders": [slider | below | {"x": 0.27, "len": 0.73, "pad": {"t": 62}}],
    }
