"""A chart on a page, with its heading, its export menu and, if it moves, its player."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from plotly.offline import get_plotlyjs_version
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pruning.charts import theme
from pruning.charts.browser import page
from pruning.charts.browser.scripts import joined
from pruning.charts.chart import Chart
from pruning.export.view import View
from pruning.parameters import Number
from pruning.ui.shell import screen, url
from pruning.ui.shell.state import widget_value
from pruning.ui.shell.text import literal
from pruning.ui.widgets import export_menu

if TYPE_CHECKING:
    from pruning.comparison.findings import Findings

_SCRIPT = Path(__file__).with_name("figures.js")
PLOTLY_SCRIPT = f"plotly-{get_plotlyjs_version()}.js"


def show(
    chart: Chart, key: str, step_name: str | None = None, found: "Findings | None" = None
) -> int | None:
    """Draw a chart. `key` is unique on the page, and made of letters, digits and hyphens.

    An animation plays in the browser. Where it comes to rest is returned, counted from 0 or None
    for the finished figure. Exports show that step, and the URL keeps it under `step_name`.
    With what was `found`, the export menu offers its notebook.
    """
    step_name, box = step_name or f"{key}_step", f"chart-{key}"
    step = _resting_step(chart, step_name)
    with st.container(border=True, key=box, gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{literal(chart.title)}**", width="stretch")
            with st.container(width="content"):
                export_menu.show(chart, View(step), key, found)
        if chart.animation:
            _play(chart, key, step, step_name)
        else:
            plot(chart, key)
    return step


def plot(chart: Chart, key: str) -> None:
    """The figure alone, laid out for the visitor's screen."""
    figure, key = chart.phone_figure if screen.is_narrow() else chart.figure, f"plot-{key}"
    st.plotly_chart(figure, theme=None, config=theme.PLOTLY_CONFIG, key=key, alt=chart.title)


def _play(chart: Chart, key: str, step: int | None, step_name: str) -> None:
    """The player draws the figure itself, with Plotly's script from this server."""
    # Plotly puts its styles in the page's head, from which they would not reach a shadow root.
    player = st.components.v2.component(
        "player", js=joined(_SCRIPT), css=page.PLAYER_CSS, isolate_styles=False
    )
    data = {"script": PLOTLY_SCRIPT, "title": chart.title}
    player(
        key=f"player-{key}",
        data=data | {"playback": page.playback(chart, step, screen.is_narrow())},
        on_settled_change=partial(_note_step, f"player-{key}", step_name, page.chart_id(chart)),
    )


def plotly_route() -> Route:
    """Serves Plotly's script beside the pages, wherever those are."""

    def send(_: Request) -> Response:
        headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000"}
        return Response(page.packed_plotly(), headers=headers, media_type="text/javascript")

    return Route("/{folder:path}" + PLOTLY_SCRIPT, send)


def _resting_step(chart: Chart, name: str) -> int | None:
    """The step in the URL, which counts from 1. A step of another chart means nothing here."""
    url.forget_on_change(name, chart=page.chart_id(chart))
    if chart.animation is None:
        return None
    steps = Number(name, "Step", "", None, 1, len(chart.animation.labels), 1)
    step = url.read(name, steps.parse, None, optional=True)
    return None if step is None else step - 1


def _note_step(player_key: str, name: str, chart_id: str) -> None:
    settled = widget_value(player_key).get("settled")
    if settled and settled["id"] == chart_id:
        url.write(name, None if settled["step"] is None else settled["step"] + 1)
