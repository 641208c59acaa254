"""The field's usual figures of an ensemble, drawn when they are asked for."""

from dataclasses import replace

import streamlit as st

from pruning.charts.chart import Chart
from pruning.charts.run.search import search_chart
from pruning.experiment.result import Result
from pruning.ui.shell import runs
from pruning.ui.widgets import figures

_TITLE = "Diversity and margins"


def show(result: Result, step: int | None) -> None:
    """For the ensemble at a step, counted from 0; None is the one that is kept."""

    def draw() -> Chart:
        chart = search_chart(result, panels=["kappa_error", "diversity", "margins"])
        caption = chart.caption_at(step)
        return replace(chart.at(step), title=_TITLE, caption=caption, animation=None)

    with (folded := st.expander(_TITLE, key="diversity", on_change="rerun")):
        if folded.open:
            st.caption(
                "Members that err little and seldom agree mend each other's mistakes. An example's "
                "margin is the true class's share of the vote, less that of its closest rival."
            )
            figures.show(runs.cached((result, step, "diversity"), draw), "diversity")
