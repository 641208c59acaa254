"""Ensemble Pruning Explorer. Start it with `pruning app`."""

import streamlit as st

from pruning.paths import APP_ROOT
from pruning.ui.shell import frame
from pruning.ui.shell.uploads.session import keep_uploads_in_memory
from pruning.ui.widgets import figures, sidebar

PAGES = {
    "explore": ("Explore", ":material/travel_explore:"),
    "learn": ("Learn", ":material/school:"),
    "compare": ("Compare", ":material/compare_arrows:"),
    "sweep": ("Sweep", ":material/tune:"),
    "eprl": ("EPRL", ":material/neurology:"),
    "study": ("Study", ":material/science:"),
    "data": ("Data", ":material/table:"),
}


@frame.in_turn()
def main() -> None:
    st.set_page_config("Ensemble Pruning Explorer", frame.ICON, "wide", initial_sidebar_state=260)
    pages = [
        st.Page(APP_ROOT / "pages" / f"{name}.py", title=title, icon=icon)
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    with frame.page_frame(page.title):
        sidebar.show()
        page.run()


keep_uploads_in_memory()
# As a plain script, a deep link to a new server would run its page without this file.
app = st.App(main, routes=[figures.plotly_route()])
