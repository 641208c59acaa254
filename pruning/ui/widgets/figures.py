"""A chart on a page, with its heading, its export menu and, if it moves, its player."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from plotly.offline import get_plotlyjs_version
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pruning.charts.browser import page
from pruning.charts.browser.bundling import joined
from pruning.charts.chart import Chart
from pruning.export.view import View
from pruning.parameters import Number
from pruning.ui.shell import url
from pruning.ui.shell.state import in_session, widget_value
from pruning.ui.shell.text import literal
from pruning.ui.widgets import export_menu

if TYPE_CHECKING:
    from pruning.comparison.findings import Findings

_SCRIPT = Path(__file__).with_name("figures.js")
PLOTLY_SCRIPT = f"plotly-{get_plotlyjs_version()}.js"


@dataclass
class _Screen:
    is_narrow: bool = False  # As a phone's, which only the browser can tell.


def show(chart: Chart, key: str, step_name: str = "step", found: "Findings | None" = None) -> None:
    """Draw a chart. `key` is unique on the page, and made of letters, digits and hyphens.

    An animation plays in the browser. Exports show the step at which it comes to rest, and the URL
    keeps that under `step_name`. With what was `found`, the export menu offers its notebook.
    """
    step = _resting_step(chart, step_name)
    with st.container(border=True, key=f"chart-{key}", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{literal(chart.title)}**", width="stretch")
            with st.container(width="content"):
                export_menu.show(chart, View(step), key, found)
        plot(chart, key, step, step_name)


def plot(chart: Chart, key: str, step: int | None = None, step_name: str = "step") -> None:
    """Draw the figure alone."""
    screen, key = in_session(_Screen), f"plot-{key}"

    def note_step() -> None:
        if (settled := widget_value(key).get("settled")) and settled["id"] == page.chart_id(chart):
            url.write(step_name, None if settled["step"] is None else settled["step"] + 1)

    def note_width() -> None:
        if (is_narrow := widget_value(key).get("narrowed")) is not None:
            screen.is_narrow = is_narrow

    data = {"script": PLOTLY_SCRIPT, "title": chart.title, "is_narrow": screen.is_narrow}
    data["playback"] = page.playback(chart, step, screen.is_narrow)
    # Plotly puts its styles in the page's head, from which they would not reach a shadow root.
    draw = st.components.v2.component(
        "chart", js=joined(_SCRIPT), css=page.PLAYER_CSS, isolate_styles=False
    )
    draw(key=key, data=data, on_settled_change=note_step, on_narrowed_change=note_width)


def plotly_route() -> Route:
    """Serves Plotly's script beside the pages, wherever those are."""

    def send(_: Request) -> Response:
        headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000"}
        return Response(page.packed_plotly(), headers=headers, media_type="text/javascript")

    return Route("/{folder:path}" + PLOTLY_SCRIPT, send)


def _resting_step(chart: Chart, name: str) -> int | None:
    """The step in the URL, which counts from 1. A step of another chart means nothing here."""
    if chart.animation is None:
        return None
    url.forget_on_change(name, chart=page.chart_id(chart))
    steps = Number(name, "Step", "", None, 1, len(chart.animation.labels), 1)
    step = url.read(name, steps.parse, None, optional=True)
    return None if step is None else step - 1
