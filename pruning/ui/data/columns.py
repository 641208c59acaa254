"""The table of a dataset's columns, in which the kinds of an upload's can be changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from pruning.charts import theme
from pruning.data.dataset import Dataset
from pruning.data.predictions import COLUMN_ROLES, FILE_ROLES, LEFT_OUT, Line
from pruning.data.reading.kinds import KINDS, guess_kinds
from pruning.data.reading.raw_table import Table
from pruning.data.wording import counted
from pruning.ui.shell.state import has_changed, in_session, widget_value
from pruning.ui.shell.uploads import choices
from pruning.ui.shell.uploads.upload import Reading
from pruning.ui.widgets import tables

_FEW_ROWS, _MOST_ROWS, _ROW_HEIGHT = 6, 13, 33
_MOST_STYLED = 300  # Styling thousands of rows takes seconds.
_EXAMPLES = 4
_OPEN = "not settled"
_FIXED = ("column", "holds")


class _Row(NamedTuple):
    column: str
    kind: str
    holds: str


def show(data: Dataset) -> None:
    # With gaps, two charts stand beside it.
    has_gaps = data.features.isna().any(axis=None)
    _show(_rows_of(data), "columns", data.name, in_view=_MOST_ROWS if has_gaps else _FEW_ROWS)


def edit(reading: Reading) -> None:
    """Show the kind of each of an upload's columns or, for predictions, the plan of roles."""
    chosen, table = reading.choices, reading.tables[0]
    if reading.is_predictions:
        rows, options = _plan_rows(reading)
    else:
        found = (
            _rows_of(reading.data)
            if isinstance(reading.data, Dataset)
            else _guessed_rows(table, reading)
        )
        place = {name: position for position, name in enumerate(table.names)}
        rows, options = sorted(found, key=lambda row: place[row.column]), list(KINDS)
    key = f"columns-{_edition(rows)}"

    def on_edit() -> None:
        edits = widget_value(f"rows-{key}")["edited_rows"]
        kinds = {rows[int(row)].column: cells["kind"] for row, cells in edits.items()}
        kinds = {name: kind for name, kind in {**chosen.kinds, **kinds}.items() if kind != _OPEN}
        choices.write(replace(chosen, kinds=kinds))

    word = "role" if reading.is_predictions else "kind"
    kind = st.column_config.SelectboxColumn(
        word.title(),
        options=options,
        required=True,
        width=max(104, 7 * max(len(row.kind) for row in rows)),
        help="Double-click a cell to change it.",
    )
    _show(rows, key, table.name, kind, draw=st.data_editor, on_change=on_edit, disabled=_FIXED)
    st.caption(f"Double-click a {word} to change it, or to bring back a column that is left out.")


def _plan_rows(reading: Reading) -> tuple[list[_Row], list[str]]:
    """Make a row of each line of the plan, or with no plan of each file and column."""
    data, is_lone = reading.predictions, len(reading.tables) == 1
    holds: dict[str, str] = {}
    if data and len(data.classes):
        shares = zip(data.models, (data.votes == data.codes).mean(axis=1), strict=True)
        holds = {model: f"{model} is right in {share:.1%} of all rows" for model, share in shares}
    rows = []
    for file, column, role, remark in data.plan if data else _undecided(reading):
        name = column if is_lone else ":".join(filter(None, [file, column]))
        role = role or reading.choices.kinds.get(name, _OPEN)
        rows.append(_Row(name, role, holds.get(remark, remark)))
    classes, models = (data.classes, data.models) if data else ((), ())
    roles = [*COLUMN_ROLES, *(f"probability of {label}" for label in classes)]
    roles += [] if is_lone else [*FILE_ROLES, *(f"test of {model}" for model in models)]
    return rows, list(dict.fromkeys([*roles, *(row.kind for row in rows)]))


def _undecided(reading: Reading) -> Iterator[Line]:
    for table in reading.tables:
        file, first = table.file or "", table.preview(_EXAMPLES)
        if reading.tables[1:]:
            yield Line(file, "", "", counted(len(table.rows), "row"))
        yield from (Line(file, name, "", f"{', '.join(first[name])}, …") for name in first)


@dataclass
class _Edition:
    number: int = 0


def _edition(rows: list[_Row]) -> int:
    """A number that changes when the editor's remembered edits would hide what the rows say.

    A new editor forgets where it was scrolled to, so the old one is kept as long as it can be.
    """
    edition = in_session(_Edition)
    edits = widget_value(f"rows-columns-{edition.number}", {}).get("edited_rows", {})
    is_other = has_changed("columns", [row.column for row in rows])
    if is_other or any(rows[int(n)].kind != cells["kind"] for n, cells in edits.items()):
        edition.number += 1
    return edition.number


def _show(
    rows: list[_Row],
    key: str,
    name: str,
    kind: Any = None,
    in_view: int = _MOST_ROWS,
    **editing: Any,
) -> None:
    shown = {
        "column": st.column_config.TextColumn("Column"),
        "kind": kind or st.column_config.TextColumn("Kind", width=104),
        "holds": st.column_config.TextColumn("Values, or why it is left out" if kind else "Values"),
    }
    frame = pd.DataFrame(rows, columns=_Row._fields)
    is_short = len(rows) <= _MOST_STYLED
    faded = (frame.index[frame["kind"] == LEFT_OUT], list(_FIXED))
    tables.show(
        frame.style.set_properties(faded, color=theme.EVALUATION) if is_short else frame,
        key,
        "Columns",
        caption=name,
        column_config=shown,
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * (in_view + 1) if len(rows) > in_view else "content",
        **editing,
    )


def _rows_of(data: Dataset) -> list[_Row]:
    dropped = [_Row(name, LEFT_OUT, reason) for name, reason in data.dropped.items()]
    return [_Row(n, data.kinds[n], _describe(v)) for n, v in data.features.items()] + dropped


def _guessed_rows(table: Table, reading: Reading) -> list[_Row]:
    """For a file that cannot be used as it is. The target is here too, since it may be at fault."""
    rows, first = [], table.preview(_EXAMPLES)
    for name, guess in guess_kinds(table).items():
        kind = reading.choices.kinds.get(name, guess.kind)
        reason = guess.reason if kind == LEFT_OUT else ""
        rows.append(_Row(name, kind, reason or f"{', '.join(first[name])}, …"))
    return rows


def _describe(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        labels = list(values.cat.categories)
        some = ", ".join(labels[:_EXAMPLES])
        return some if len(labels) <= _EXAMPLES else f"{len(labels):,} values: {some}, …"
    numbers = values.to_numpy()  # On thousands of columns, pandas' own minimum is slow.
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return "none" if np.isnan(low) else f"{_short(low)} to {_short(high)}"


def _short(number: float) -> str:
    return (f"{number:,.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:,.6g}").replace("-", "−")
