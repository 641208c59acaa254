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
    count = st.column_config.NumberColumn(format="localized", width=70)
    picked = st.dataframe(
        table,
        key=_KEY,
        height=480,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        column_config={
            **dict.fromkeys(["Rows", "Features", "Classes"], count),
            "About": st.column_config.TextColumn(width=720),  # For the longest description.
        },
    )
    for row, _ in picked.selection.cells:
        url.write("dataset", entries[row].name)
        url.rerun()
