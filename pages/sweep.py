"""What does this one parameter do?"""

import streamlit as st

from pruning.charts.comparison.heat import grid_chart
from pruning.comparison.axes import variants
from pruning.comparison.comparison import quantity_choice
from pruning.comparison.sweep import Sweep
from pruning.ui import sweep
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import comparing, controls, figures, method_picker, sidebar

with (top := st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")):
    settings = method_picker.pick(sidebar.settings())
    seeds = comparing.pick_seeds(settings)
with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    axes = sweep.pick_axes(settings)
if not axes:
    sweep.show_overview(settings, seeds)
    raise NotReady
with top:
    st.space("stretch")
    sweep.offer_overview()

(axis, *others), cells = axes, variants(settings, axes)
comparison, is_complete = comparing.gather(cells, seeds)
verdict, main = st.container(), st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = controls.control(sweep.VIEW, optional=True)
    reference = sweep.pick_reference(axis, settings)
    row = sweep.pick_row(others[0], settings) if others else None
    st.caption(sweep.explanation(axis), width="stretch")
found = Sweep(
    comparison=comparison,
    reference=reference,
    row=row,
    settings=settings,
    axes=tuple(axes),
    origin=comparing.origin(),
)
with verdict:
    reference = comparing.stand_in(found.in_focus, reference)
    comparing.show_verdict(found, seeds, len(cells), is_complete)
with main:
    figures.show(found.chart(view), key="sweep", found=found)

with st.container():
    if others:
        heat_map = st.container()
        quantity = controls.control(quantity_choice(comparison.metric), width=220)
        with heat_map:
            figures.show(grid_chart(comparison, axis, others[0], quantity), key="grid")
with st.container():
    if searches := found.charts["searches"]():
        figures.show(searches, key="searches")

st.subheader("Is the effect more than noise?", anchor=False)
comparing.show_gaps(found)
comparing.show_table(found.in_focus, reference, axis)
sweep.offer_study(found, seeds)
