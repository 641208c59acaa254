"""Weights for uploaded probabilities, and the blended test file."""

from functools import partial

import streamlit as st

from pruning.blending.blend import STEPS, Blend, blend
from pruning.blending.metrics import BLEND_METRICS, metric_for, suits
from pruning.data.predictions import Predictions
from pruning.export.naming import file_name
from pruning.export.submission import submission
from pruning.export.tables import as_csv, columns_of
from pruning.parameters import Choice
from pruning.search.measures import MEASURES
from pruning.search.metrics import METRICS
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import session
from pruning.ui.shell.uploads.upload import Reading, Upload
from pruning.ui.shell.waiting import follow
from pruning.ui.widgets import controls, explore_link, figures, sidebar


def show(upload: Upload, reading: Reading, data: Predictions) -> None:
    titles = {name: each.title for name, each in BLEND_METRICS.items() if suits(each, data)}
    purpose = "The score that the weights are chosen to improve."
    name = "blend_metric" if len(data.classes) else "blend_error"
    choice = Choice(name, "Blend by", purpose, metric_for(data, None)[0].name, titles)
    row = st.container(horizontal=True, vertical_alignment="bottom", key="blend")
    with row:
        metric = controls.control(choice, optional=True, compact=False, width=230)
    key = ("blend", upload.identity, str(reading.choices), metric)
    found, _ = follow(key, lambda progress: blend(data, metric=metric, progress=progress))
    if found is None:
        return
    with row.container(horizontal=True, vertical_alignment="center"):
        _offer_files(found)
        if len(data.classes):
            _offer_search(metric, len(data.classes))
    for warning in found.warnings:
        st.warning(literal(warning), icon=":material/warning:")
    outcome, _, evidence = found.verdict.partition(". ")
    st.markdown(f"**{literal(outcome)}.** {literal(evidence)}")
    for note in BLEND_METRICS[metric].class_notes(found.data.classes.tolist()):
        st.caption(literal(note))
    figures.show(found.chart(), "blend")


def _offer_files(found: Blend) -> None:
    offer = partial(
        st.download_button, mime="text/csv", on_click="ignore", icon=":material/download:"
    )
    has_test = found.data.unlabelled is not None
    offer(
        "Blended test predictions",
        lambda: submission(found.test_predictions),
        "submission.csv",
        type="primary",
        disabled=not has_test,
        help="With their ids, in the test file's row order."
        if has_test
        else "Add each model's test predictions, in files named like test_xgb.csv.",
    )
    offer(
        "Weights",
        lambda: as_csv(columns_of(found.weights.reset_index())),
        file_name(found.data.name, "csv", "-weights"),
        help="A row for each model.",
    )


def _offer_search(metric: str, classes: int) -> None:
    measure = BLEND_METRICS[metric].measure
    measure = "roc" if MEASURES[measure].needs_two_classes and classes > 2 else measure
    settings = sidebar.settings().with_metric(metric if metric in METRICS else "f1_macro")
    explore_link.to_explore(
        label="Watch the search",
        icon=":material/play_circle:",
        help="On Explore, which keeps some rows back for testing, so its weights may differ.",
        query=session.query_of(settings.with_method("CARUANA", measure=measure, steps=STEPS)),
    )
