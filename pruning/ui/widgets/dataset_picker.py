"""The catalogue as a table to pick a dataset from."""

import streamlit as st

from pruning.data.catalogue import catalogue
from pruning.ui.shell import url

_KEY = "catalogue"


def offer() -> None:
    """A button that opens the table. Only then is pandas needed."""
    purpose = "Every dataset with its size and subject, to pick from."
    if st.button("Browse the catalogue", type="tertiary", icon=":material/list:", help=purpose):
        _show()


@st.dialog("Pick a dataset", width="large")
def _show() -> None:
    entries = list(catalogue().values())
    table = {
        "Dataset": [entry.name for entry in entries],
        "Rows": [entry.rows for entry in entries],
        "Features": [entry.features for entry in entries],
        "Classes": [entry.classes for entry in entries],
        "About": [entry.about for entry in entries],
    }
    st.caption("Click a dataset to use it on every page, or a heading to sort.")
    picked = st.dataframe(
        table,
        key=_KEY,
        height=480,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        row_height=48,  # Two lines, which the longest descriptions need.
        column_config={
            "Rows": st.column_config.NumberColumn(format="localized"),
            "About": st.column_config.TextColumn(width="large"),
        },
    )
    for row, _ in picked.selection.cells:
        url.write("dataset", entries[row].name)
        url.rerun()
