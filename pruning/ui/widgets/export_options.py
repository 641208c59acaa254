"""The export menu's choices of size and content."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pruning.charts.chart import Chart
from pruning.charts.run.search import PANELS, USUAL_PANELS
from pruning.export.presets import FONT_SIZE, HEIGHT, PRESETS, SCREEN, WIDTH
from pruning.export.view import SECONDS, View
from pruning.parameters import Choice, Number
from pruning.ui.shell.state import remembered
from pruning.ui.widgets import controls

_WHY_A_SIZE = "Lays a picture out afresh, so that its text is legible where it will be shown."
_PRESET = Choice("preset", "Size", _WHY_A_SIZE, "", {name: name.capitalize() for name in PRESETS})
# These hold for all charts, and the others for one. They change no result, so no link has them.
_SHARED = ("preset", "heading", WIDTH.name, HEIGHT.name, FONT_SIZE.name)


def ask_for_view(chart: Chart, shown: View, key: str, has_panels: bool) -> View:
    """What is `shown` on screen, at the size and with the words that the visitor chooses."""
    chosen: dict[str, Any] = {}

    def ask(make: Callable[..., Any], name: str, usual: Any, **look: Any) -> None:
        own = remembered(("export", "" if name in _SHARED else key), None, dict[str, Any])
        chosen[name] = own.get(name, usual)
        controls.widget(
            make, f"export-{key}-{name}", chosen[name], lambda new: own.update({name: new}), **look
        )

    def ask_number(number: Number) -> None:
        look = controls.arguments_of(number) | {"placeholder": "auto", "width": 92}
        ask(st.number_input, number.name, None, **look)

    sizes = controls.arguments_of(_PRESET) | {"required": True, "width": "stretch"}
    ask(st.segmented_control, _PRESET.name, SCREEN.name, **sizes)
    st.caption(PRESETS[chosen["preset"]].help)
    words = "Without them, the settings are still kept in the file's properties."
    ask(st.checkbox, "heading", True, label="Title and settings above the picture", help=words)
    usual = list(shown.panels or USUAL_PANELS)
    if has_panels:
        look = {"label": "Panels", "format_func": lambda name: name.replace("_", "–").capitalize()}
        # A choice that was made for the curves does not follow the screen to the models.
        ask(st.pills, f"panels-{usual[0]}", usual, options=PANELS, selection_mode="multi", **look)
        if (panels := chosen.pop(f"panels-{usual[0]}")) and set(panels) != set(usual):
            chosen["panels"] = panels
    with st.expander(f"Exact size, title{', GIF' if chart.animation else ''}", type="compact"):
        with st.container(horizontal=True, gap="xsmall"):
            for number in (WIDTH, HEIGHT, FONT_SIZE):
                ask_number(number)
        words = "In place of the chart's own."
        ask(st.text_input, "title", "", label="Title", help=words, placeholder=chart.title)
        if chart.animation:
            with st.container(horizontal=True, gap="xsmall"):
                ask_number(SECONDS)
                for name, label in (("first", "From step"), ("last", "To step")):
                    ask_number(Number(name, label, f"The GIF's {name} step.", None, 1, 10**6, 1))
    first, last = chosen.pop("first", None), chosen.pop("last", None)
    if chart.animation and (first or last):
        steps = len(chart.animation.labels)
        chosen["steps"] = min(first or 1, steps), min(last or steps, steps)
    chosen["title"] = chosen["title"].strip() or None
    return View.of(**shown.arguments() | chosen, pins=shown.pins)
