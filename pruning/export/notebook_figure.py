"""The Plotly figure that `plot()` returns, and the chart that it is once a user has restyled it."""

import html
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from pruning.charts import theme
from pruning.charts.chart import Chart, frame_of
from pruning.charts.grid import Panel
from pruning.charts.marks import OWN_KEYS, Trace
from pruning.errors import InputError
from pruning.export.formats import picture_of

_MOST_FRAMES = 200
# What a template such as "simple_white" says of axes, and a file can show.
_OF_A_TEMPLATE = ("showgrid", "showline", "mirror", "ticks", "linecolor")


class NotebookFigure(go.Figure):
    """A figure that also leaves a picture in a notebook, for where Plotly does not run."""

    _chart: Chart | None = None

    def show(self, *arguments: Any, **options: Any) -> None:
        if arguments or options or not (bundle := self._repr_mimebundle_()):
            return super().show(*arguments, **options)
        from IPython.display import display

        if len(bundle) > 1:
            bundle.pop("text/html", None)  # nbconvert would prefer it, and it needs the network.
        with suppress(InputError), warnings.catch_warnings(action="ignore"):  # Nobody asked for it.
            bundle["image/png"] = picture = picture_of(restyled(self))
            if "text/html" in bundle:  # As on Colab.
                source, gives_way = f"data:image/png;base64,{picture}", "window.Plotly && remove()"
                bundle["text/html"] += f'<img src="{source}" onload="{gives_way}">'
        return display(bundle, raw=True)

    _ipython_display_ = show


def playable(chart: Chart) -> NotebookFigure:
    """The figure with its title, and with Plotly's own frames and controls."""
    figure, place = NotebookFigure(chart.laid_out()), {"x": 0.01, "y": 1, "pad": {"t": 24}}
    heading = {"text": theme.plain(chart.title), "subtitle": {"text": theme.plain(chart.caption)}}
    figure.update_layout(paper_bgcolor="white", title=heading | place | {"yanchor": "top"})
    for side, pixels in {"t": 84, "b": 80 if chart.animation else 0}.items():
        figure.layout.height += pixels
        figure.layout.margin[side] += pixels
    for number, trace in enumerate(figure.data):
        trace.uid = str(number)
    if chart.animation:
        steps = {str(step + 1): step for step in chart.sampled_steps(_MOST_FRAMES)} | {"end": None}
        moving = {at: trace for at, trace in enumerate(chart.traces) if frame_of(trace, None)}
        figure.frames = [
            {
                "name": name,
                "traces": list(moving),
                "data": [{"type": t["type"]} | frame_of(t, step) for t in moving.values()],
            }
            for name, step in steps.items()
        ]
        figure.update_layout(_controls(list(steps)))
    figure._chart = chart
    return figure


def _controls(names: list[str]) -> dict[str, Any]:
    def animate(label: str, frames: list[Any] | None, milliseconds: int) -> dict[str, Any]:
        timing = {"frame": {"duration": milliseconds}, "transition": {"duration": 0}}
        options = timing | {"mode": "immediate", "fromcurrent": frames is None}
        return {"label": label, "method": "animate", "args": [frames, options]}

    below = {"y": 0, "yanchor": "top", "xanchor": "left", "pad": {"t": 60}}
    buttons = [animate("Play", None, 150), animate("Fast", None, 20), animate("Pause", [None], 0)]
    menu = {"type": "buttons", "direction": "left", "buttons": buttons, "showactive": False, "x": 0}
    slider = {"steps": [animate(name, [name], 0) for name in names], "active": len(names) - 1}
    slider |= {"currentvalue": {"visible": False}, "minorticklen": 0, "x": 0.27, "len": 0.73}
    return {"updatemenus": [menu | below], "sliders": [slider | below]}


def restyled(figure: go.Figure) -> Chart:
    """The figure as a chart. Each pair of axes is a panel, and its controls go."""
    made = getattr(figure, "_chart", None) or Chart("figure", "", "", [], _points(figure))
    originals = {str(number): trace for number, trace in enumerate(made.traces)}
    by_axes: dict[tuple[str, str], list[Trace]] = {}
    for trace in (each.to_plotly_json() for each in figure.data):
        trace |= {k: v for k, v in originals.get(trace.get("uid"), {}).items() if k in OWN_KEYS}
        by_axes.setdefault((trace.pop("xaxis", "x"), trace.pop("yaxis", "y")), []).append(trace)
    layout, panels = figure.layout.to_plotly_json(), list[Panel]()
    for pair, traces in (by_axes or {("x", "y"): []}).items():
        number = int(pair[0][1:] or 1)
        panel = made.panels[number - 1] if number <= len(made.panels) else Panel(str(number), [])
        x, y = (_axis(layout, name) for name in pair)
        if panels and number <= len(made.panels) and panel.y == made.panels[number - 2].y:
            y = dict(panels[-1].y)  # With the labels that the two share.
        notes, shapes = (
            _on(pair, layout.get(k, ()), not panels) for k in ("annotations", "shapes")
        )
        notes = [note for note in notes if note.get("text") != panel.heading]
        panels.append(replace(panel, traces=traces, x=x, y=y, notes=notes, shapes=shapes))
    title, caption = map(_unmarked, (figure.layout.title.text, figure.layout.title.subtitle.text))
    of_the_grid = re.compile(
        r"[xy]axis\d*|annotations|shapes|title|sliders|updatemenus|height|margin"
    )
    rest = {name: value for name, value in layout.items() if not of_the_grid.fullmatch(name)}
    return replace(made, title=title, caption=caption, panels=panels, layout=rest, narrow=())


def _axis(layout: Trace, name: str) -> Trace:
    usual = layout.get("template", {}).get("layout", {}).get(f"{name[0]}axis", {})
    own = layout.get(f"{name[0]}axis{name[1:]}", {})
    axis = {k: usual[k] for k in _OF_A_TEMPLATE if k in usual} | own
    axis["title"] = own.get("title", {}).get("text", "")
    return {k: v for k, v in axis.items() if k not in ("domain", "anchor")}


def _on(pair: tuple[str, str], marks: list[Trace], takes_paper: bool) -> list[Trace]:
    """The annotations or shapes of these axes. Those of the whole figure go to its first panel."""
    found = []
    for mark in (each for each in marks if each.get("visible", True)):
        refs = {f"{letter}ref": mark.get(f"{letter}ref", letter) for letter in "xy"}
        named = {ref.split()[0] for ref in refs.values()} - {"paper"}
        if named <= set(pair) and (named or takes_paper):
            found.append(
                mark | {k: k[0] if v in pair else f"{k[0]} domain" for k, v in refs.items()}
            )
    return found


def _unmarked(markup: str | None) -> str:
    return html.unescape(re.sub(r"</?\w+[^>]*>", "", re.sub(r"<br\s*/?>", " ", markup or "")))


def _points(figure: go.Figure) -> dict[str, list[Any]]:
    """A row for each point of each named trace."""
    rows = [
        (_unmarked(trace["name"]), x, y)
        for trace in (each.to_plotly_json() for each in figure.data)
        if {"name", "x", "y"} <= trace.keys()
        for x, y in zip(trace["x"], trace["y"], strict=False)
    ]
    return {name: [row[at] for row in rows] for at, name in enumerate(["trace", "x", "y"])}
