"""Whether the visitor's screen is as narrow as a phone's, which only their browser knows."""

from pathlib import Path

import streamlit as st

from pruning.charts.browser.scripts import joined
from pruning.ui.shell.state import widget_value

_KEY = "screen"


def measure() -> None:
    """Once a run. On a narrow screen this runs the page again."""
    probe = st.components.v2.component(_KEY, js=joined(Path(__file__).with_name("screen.js")))
    probe(key=_KEY, data={"is_narrow": is_narrow()}, on_is_narrow_change=lambda: None)


def is_narrow() -> bool:
    return bool(widget_value(_KEY, {}).get("is_narrow"))
