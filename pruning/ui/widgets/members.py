"""The selected models of a Result, as a table and as a file to use elsewhere."""

import threading
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from pruning.comparison.sentences import describe_bytes
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.export import ensemble
from pruning.progress import Progress
from pruning.ui.shell import runs
from pruning.ui.shell.state import remembered
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady, wait_for
from pruning.ui.widgets import controls, tables


def show(result: Result, may_wait: bool = True, caption: str | None = None) -> None:
    """A page waits for one job at a time, so `may_wait` is false while it has another."""
    _show_table(result, caption or result.settings.describe())
    if not result.settings.can_train:  # There are only predictions, and no models to fit.
        return
    with st.container(border=True, key="ensemble", gap="xsmall"), suppress(NotReady):
        try:
            _offer_ensemble(result, may_wait)
        except InputError as error:
            st.info(literal(error), icon=":material/info:")


def _show_table(result: Result, caption: str) -> None:
    members = result.members
    is_weighted = (members["weight"] != 1).any()
    shown = {
        "model": st.column_config.NumberColumn(
            "No.", help="Its position in the library, from 0.", width=50
        ),
        "family": st.column_config.TextColumn("Family"),
        "parameters": st.column_config.TextColumn("Parameters", width=250),
        "weight": st.column_config.NumberColumn("Votes") if is_weighted else None,
    }
    for name, rows in {"evaluation": result.settings.need.rows, "test": "test set"}.items():
        members[f"{name}_accuracy"] *= 100
        shown[f"{name}_accuracy"] = st.column_config.NumberColumn(
            f"On the {rows}", help="The accuracy of this model alone.", format="%.1f%%"
        )
    tables.show(members, "members", "Selected models", caption=caption, column_config=shown)


def _offer_ensemble(result: Result, may_wait: bool) -> None:
    runner, settings = runs.runner(), result.settings
    # With the weights, as a run that was stopped has the settings of one that was not.
    key = (runner.key(settings), settings, result.weights.tobytes(), "ensemble")

    def pack(progress: Progress) -> ensemble.EnsembleFile:
        # The stored opening example and the EPRL page's results come without their source.
        return ensemble.pack(replace(result, source=runner.source(settings)), progress)

    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(
        "**Use this ensemble** · one scikit-learn pipeline, from raw rows to labels, "
        "that holds only the selected models.",
        width="stretch",
    )
    wanted = remembered("ensemble wanted", key, threading.Event)
    if not (wanted.is_set() and may_wait):
        row.button(
            "Prepare the file",
            on_click=wanted.set,
            icon=":material/deployed_code:",
            help="Fit the selected models again, as the library keeps only their predictions.",
            disabled=not may_wait,
        )
        return

    packed = wait_for(key, pack)
    purpose = "A joblib file. Like any pickle, load it only if you trust where it came from."
    label = f"Download ({describe_bytes(len(packed.content))})"
    with row:
        look = {"key": "ensemble-file", "type": "primary"}
        controls.download(label, lambda: packed.content, packed.name, purpose, **look)
    st.code(packed.usage)
    st.caption(literal(packed.needs))
