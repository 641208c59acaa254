"""Do the papers' conclusions hold across datasets?"""

import streamlit as st

from pruning.ui.shell.text import literal
from pruning.ui.study.picker import explain_names, pick_library
from pruning.ui.study.source import SOURCE, analysis_of
from pruning.ui.study.views import VIEWS
from pruning.ui.widgets import controls, sidebar

sidebar.hide()  # A study has its own datasets and libraries.
top = st.container(horizontal=True, vertical_alignment="bottom")
with top:
    source = controls.control(SOURCE, width=260)

analysis = analysis_of(source)
with top:
    tables = pick_library(analysis)
    explain_names(tables)
    done, planned = analysis.study.finished, analysis.study.plan.cells
    unfinished = f" · {done:,} of {planned:,} cells finished" if done < planned else ""
    st.caption(literal(tables.describe() + unfinished), width="stretch")

view = controls.pick(
    "study_view",
    "View",
    "Which of the papers' kinds of figure and table to show.",
    {name: view.label for name, view in VIEWS.items() if view.applies(analysis, tables)},
    make=st.segmented_control,
    required=True,
    label_visibility="collapsed",
)
VIEWS[view].show(analysis, tables)
