"""The Sweep page's overview: a card for each main setting, which opens its sweep."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pruning.comparison.overview import Overview, one_at_a_time
from pruning.comparison.sentences import interval_kind
from pruning.experiment.settings import Settings
from pruning.export.view import View
from pruning.ui.shell import url
from pruning.ui.shell.text import literal
from pruning.ui.sweep.axis_picker import EVERY
from pruning.ui.widgets import comparing, export_menu, figures

_CARDS_A_ROW = 3


def offer() -> None:
    purpose = "Change each main setting in turn, and see the effects side by side."
    st.button("Which settings matter?", on_click=partial(url.write, "sweep", EVERY), help=purpose)


def show(settings: Settings, seeds: int) -> None:
    variants = one_at_a_time(settings)
    comparison, is_complete = comparing.gather(variants, seeds)
    found = Overview(comparison=comparison, settings=settings, origin=comparing.origin())
    comparing.show_verdict(found, seeds, len(variants), is_complete)
    if not (chart := found.charts["settings"]()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{chart.title}** Click one to see more of its values.", width="stretch")
        with st.container(width="content"):
            export_menu.show(chart, View(), "settings", found)
    for place, ((axis, _, sentence), panel) in enumerate(
        zip(found.effects, chart.panels, strict=True)
    ):
        if not place % _CARDS_A_ROW:
            columns = st.columns(_CARDS_A_ROW)
        with columns[place % _CARDS_A_ROW].container(border=True, gap=None, height="stretch"):
            st.button(
                f"**{axis.title}**",
                f"open-{panel.name}",
                "Open the sweep of this setting.",
                partial(url.write, "sweep", panel.name),
                type="tertiary",
                icon=":material/arrow_forward:",
                icon_position="right",
            )
            st.caption(literal(sentence))
            figures.plot(replace(chart, panels=[replace(panel, heading="")]), panel.name)
    st.caption(literal(interval_kind(comparison)))
