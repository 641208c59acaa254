"""The controls that say how an upload is read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pruning.data.predictions import Predictions
from pruning.data.reading.predictions import guess_truth
from pruning.data.reading.predictions.finding_truth import guess_split
from pruning.data.reading.raw_table import Table
from pruning.data.reading.target import guess_target
from pruning.data.summary import target_name
from pruning.parameters import Choice
from pruning.ui.shell.uploads import choices, session
from pruning.ui.shell.uploads.choices import Choices
from pruning.ui.shell.uploads.upload import Reading, Upload
from pruning.ui.widgets import controls

_HOLDS = Choice(
    "holds",
    "The columns are",
    "Features to train a library on, or the classes that your own models predicted.",
    "features",
    {"features": "Features", "predictions": "Predictions"},
)
_LISTED = {
    "header": ("The first row holds", "Without names, the columns are numbered."),
    "separator": ("Separator", "What stands between the cells of a text file."),
    "decimal": ("Decimal mark", "Settles whether 1,234 is more than a thousand."),
    "encoding": ("Encoding", "Change it if the letters of a text file look wrong."),
}
# The other options can change the columns' names, and so undo what was said of the columns.
_KEEP_COLUMNS = ("decimal", "missing")
_GUESSED = "Guessed"


def show(upload: Upload, reading: Reading) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if reading.table:
            _pick_columns(reading.table, reading)
        elif reading.tables:
            _pick_among_files(reading)
        if len(upload.files) == 1:
            with st.popover("Reading options", help="The sheet, header, separator and more."):
                _pick_options(upload, reading.choices)
        st.space("stretch")
        st.button(
            "Remove the files" if len(upload.files) > 1 else "Remove the file",
            on_click=session.remove,
            type="tertiary",
            icon=":material/delete:",
            help="Forget the file, and go back to the catalogue.",
        )


def _pick_columns(table: Table, reading: Reading) -> None:
    chosen, data = reading.choices, reading.data or reading.regression

    def switch(holds: str) -> None:
        choices.write(Choices(holds == "predictions", options=chosen.options))

    controls.choose(_HOLDS, "predictions" if reading.is_predictions else "features", switch)
    guess = guess_truth if reading.is_predictions else guess_target
    target = target_name(data) if data else chosen.target or guess(table)
    _pick_target(reading, table.names, target)
    if reading.is_predictions:
        _pick_split(table, reading, target)


def _pick_among_files(reading: Reading) -> None:
    names = dict.fromkeys(name for table in reading.tables if table.header for name in table.names)
    data = reading.predictions
    _pick_target(reading, names, data.target if data else reading.choices.target)


def _pick_target(reading: Reading, names: Iterable[str], target: str | None) -> None:
    _select(
        "target",
        "Truth" if reading.is_predictions else "Target",
        "The column that holds each row's class.",
        {name: name for name in names},
        target,
        lambda name: choices.write(replace(reading.choices, target=name)),
        placeholder="Choose a column",
        width=230,
    )


def _pick_split(table: Table, reading: Reading, target: str | None) -> None:
    chosen, data = reading.choices, reading.data or reading.regression
    left_out = [name for name, kind in chosen.kinds.items() if kind == "left out"]
    if isinstance(data, Predictions):
        split = data.split
    else:
        split = chosen.split or guess_split(table, [target or "", *left_out])

    def on_edit(name: str) -> None:
        # The old one is left out, or it would be guessed again.
        kinds = {**chosen.kinds, **({split: "left out"} if split else {})}
        kinds.pop(name, None)
        choices.write(replace(chosen, split=name or None, kinds=kinds))

    labels = {"": "Half and half, by the seed"} | {n: n for n in table.names if n != target}
    purpose = "The column that marks each row selection or test."
    _select("split", "Split", purpose, labels, split or "", on_edit, width=230)


def _pick_options(upload: Upload, chosen: Choices) -> None:
    def setter(name: str) -> Callable[[Any], None]:
        def on_edit(value: Any) -> None:
            options = {**chosen.options, name: value}
            options = {n: v for n, v in options.items() if v not in (None, "", [])}
            kept = chosen if name in _KEEP_COLUMNS else Choices(chosen.predictions)
            choices.write(replace(kept, options=options))

        return on_edit

    def select(name: str, label: str, purpose: str, labels: Mapping[Any, str]) -> None:
        value = chosen.options.get(name, "")
        _select(name, label, purpose, {"": _GUESSED, **labels}, value, setter(name), width=190)

    sheets = upload.list_sheets()
    with st.container(horizontal=True, width=400):
        if sheets:
            select("sheet", "Sheet", "The sheet that holds the table.", {s: s for s in sheets})
        controls.widget(
            st.number_input,
            "reading-first_row",
            chosen.options.get("first_row"),
            setter("first_row"),
            label="The table starts at row",
            help="As a spreadsheet numbers them, counting the header as part of the table.",
            min_value=1,
            max_value=choices.MOST_FIRST_ROW,
            value=None,
            placeholder=_GUESSED,
            width=190,
        )
        for name, (label, purpose) in _LISTED.items():
            if not (sheets and name in ("separator", "encoding")):
                select(name, label, purpose, choices.LISTED[name])
        missing = chosen.options.get("missing", [])
        controls.widget(
            st.multiselect,
            "reading-missing",
            missing,
            setter("missing"),
            label="Missing values",
            help="Exactly what means a missing value, besides an empty cell; type to add your own.",
            options=list(dict.fromkeys(["?", "NA", "N/A", "-", "-999", *missing])),
            accept_new_options=True,
            select_all=False,
            placeholder=_GUESSED,
            width=190,
        )
    st.button(
        "Guess everything again",
        on_click=choices.write,
        args=[Choices()],
        disabled=chosen == Choices(),
        icon=":material/undo:",
        help="Undo every choice about this file, those of the target and the columns too.",
    )


def _select(
    name: str,
    label: str,
    purpose: str,
    labels: Mapping[Any, str],
    value: Any,
    on_edit: Callable[[Any], None],
    **look: Any,
) -> None:
    """A list in which nothing is chosen if `value`, which may come from a link, is not in it."""
    controls.widget(
        st.selectbox,
        f"reading-{name}",
        value if value in labels else None,
        on_edit,
        label=label,
        help=purpose,
        options=list(labels),
        format_func=labels.get,
        **look,
    )
