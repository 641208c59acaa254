"""A link to Explore that works in this tab, in a new one, and when it is copied."""

from collections.abc import Mapping
from typing import Any, NoReturn

import streamlit as st

from pruning.paths import APP_ROOT


class _Home(st.Page):
    """The first page's path is empty, and a browser takes "?…" alone to mean the current page."""

    @property
    def url_path(self) -> str:
        return "./"


def to_explore(
    label: str, query: Mapping[str, str], icon: str = ":material/travel_explore:", **look: Any
) -> None:
    """A click stays in this tab, which is the only one that holds an upload."""
    explore = _Home(APP_ROOT / "pages" / "explore.py")
    st.page_link(explore, label=label, icon=icon, query_params=dict(query), **look)


def open_explore(query: Mapping[str, str]) -> NoReturn:
    st.switch_page(APP_ROOT / "pages" / "explore.py", query_params=dict(query))
