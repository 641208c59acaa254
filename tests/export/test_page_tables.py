"""A table's downloads hold what the page shows."""

from unittest import mock

import pandas as pd
import pytest
import streamlit as st

from pruning.ui.widgets import controls, tables
from tests.export.reading import csv_rows


@pytest.fixture
def downloads(monkeypatch):
    """The files of the buttons that were drawn, by name."""
    files, page = {}, mock.MagicMock()
    page.download_button = lambda label, render, name, *_, **__: files.update({name: render()})
    monkeypatch.setattr(tables, "st", page)
    monkeypatch.setattr(controls, "st", page)
    return files


def test_columns_headings_and_number_formats_follow_the_page(downloads):
    frame = pd.DataFrame(
        {"share": [0.123456, None], "hidden": [1, 2], "rows": [12345, 6]},
        pd.Index(["=SUM(A1)", "$5 & 10%_"], name="Dataset"),
    )
    looks = {
        "share": st.column_config.NumberColumn("Share", format="%.3f"),
        "hidden": None,
        "rows": st.column_config.NumberColumn(format="%d rows"),
    }
    named = {"hide_index": False, "column_config": looks, "draw": mock.Mock()}
    tables.show(frame.style, "key", "My table", caption="iris · seed 0", **named)
    assert csv_rows(downloads["iris-key.csv"]) == [
        ["Dataset", "Share", "rows"],
        ["'=SUM(A1)", "0.123456", "12345"],
        ["$5 & 10%_", "", "6"],
    ]
    latex = [line.strip() for line in downloads["iris-key.tex"].decode().splitlines()]
    assert r"\caption{My table (iris $\cdot$ seed 0)}" in latex
    assert [line for line in latex if line.endswith(r"\\")] == [
        r"Dataset & Share & rows \\",
        r"=SUM(A1) & 0.123 & 12345 rows \\",
        r"\$5 \& 10\%\_ & -- & 6 rows \\",
    ]
