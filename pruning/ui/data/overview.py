"""A dataset in words, charts and its first rows."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pruning.charts.data import balance_chart, missing_chart
from pruning.data.catalogue import Entry
from pruning.data.dataset import Dataset
from pruning.data.predictions import Predictions
from pruning.data.reading.raw_table import Table
from pruning.data.summary import class_counts, describe_shape, left_out, missing_counts, target_name
from pruning.data.wording import listed
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import choices
from pruning.ui.shell.uploads.upload import Reading
from pruning.ui.widgets import figures, tables

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 100, 60
_NOTES_IN_VIEW = 3


def show_entry(entry: Entry) -> None:
    st.subheader(entry.name, anchor=False)
    st.markdown(literal(entry.description))
    words = [entry.credit, entry.terms]
    if entry.differences:
        words.append(f"Unlike the papers' copy: {entry.differences}")
    st.caption(" · ".join(literal(text.rstrip(".")) for text in words))


def show_upload(name: str, reading: Reading) -> None:
    st.subheader(literal(name), anchor=False)
    if reading.data:
        st.markdown(f"{describe_shape(reading.data)}. Every page now works on it.")
    st.caption("It is held in the server's memory for this tab alone, and never written to disk.")


def show_findings(reading: Reading) -> None:
    """What is wrong with an upload, and what was guessed or repaired in it."""
    if reading.regression:
        st.info(reading.problem, icon=":material/info:")
    elif reading.problem:
        st.error(literal(reading.problem), icon=":material/error:")
    row = st.container(horizontal=True) if reading.answers else st.empty()
    for name, role in reading.answers:
        chosen = replace(reading.choices, kinds={**reading.choices.kinds, name: role})
        row.button(literal(f"Read it as: {role}"), on_click=choices.write, args=[chosen])
    source = reading.data or reading.regression or reading.table
    notes = list(source.notes if source else ())
    if reading.data and (dropped := reading.data.dropped):
        notes.insert(
            0, f"{left_out(reading.data, listed(dropped))}; the table of columns says why."
        )
    if not notes:
        return
    with st.container(border=True, gap="xxsmall", key="notes"):
        st.markdown("**How it was read**")
        st.caption(_lines(notes[:_NOTES_IN_VIEW]))
        if rest := notes[_NOTES_IN_VIEW:]:
            st.expander(f"{len(rest)} more", type="compact").caption(_lines(rest))


def show_charts(data: Dataset | Predictions) -> None:
    figures.show(balance_chart(data.name, target_name(data), class_counts(data)), "classes")
    if not data.can_train:
        return
    if chart := missing_chart(data.name, len(data.codes), missing_counts(data)):
        figures.show(chart, "missing")
        st.caption("A gap is filled with the training rows' mean, or their commonest category.")
    else:
        st.caption("No value is missing.")


def show_rows(data: Dataset) -> None:
    rows = pd.concat([data.target.head(_PREVIEW_ROWS), data.features.head(_PREVIEW_ROWS)], axis=1)
    _show_preview(rows, data.name, "First rows, as read")


def show_cells(table: Table) -> None:
    rows = table.preview(_PREVIEW_ROWS)
    _show_preview(rows, table.name, "First rows, as in the file", hide_index=False)


def show_files(reading: Reading) -> None:
    rows = [(table.file, len(table.rows), ", ".join(table.names[:8])) for table in reading.tables]
    files = pd.DataFrame(rows, columns=["File", "Rows", "First columns"])
    tables.show(files, "files", "Files")


def _show_preview(rows: pd.DataFrame, name: str, title: str, hide_index: bool = True) -> None:
    if rows.shape[1] > _PREVIEW_COLUMNS:
        title += f" ({_PREVIEW_COLUMNS} of {rows.shape[1]:,} columns)"
    shown = rows.iloc[:, :_PREVIEW_COLUMNS]
    tables.show(shown, "preview", title, caption=name, hide_index=hide_index, placeholder="")


def _lines(notes: list[str]) -> str:
    return "  \n".join(map(literal, notes))
