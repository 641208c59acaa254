"""What does this one parameter do?"""

import streamlit as st

from pruning.charts.comparison.heat import grid_chart
from pruning.comparison.axes import variants
from pruning.comparison.comparison import quantity_choice
from pruning.comparison.sweep import Sweep
from pruning.ui.shell.waiting import NotReady
from pruning.ui.sweep import axis_picker, overview
from pruning.ui.widgets import comparing, controls, figures, method_picker, sidebar

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    settings = method_picker.pick(sidebar.settings())
with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    axes = axis_picker.pick_axes(settings)
    seeds = comparing.pick_seeds(settings, width=130)
    if axes:
        overview.offer()
if not axes:
    overview.show(settings, seeds)
    raise NotReady
with st.container():
    axis_picker.show_problems(axes, settings)

(axis, *others), cells = axes, variants(settings, axes)
comparison, is_complete = comparing.gather(cells, seeds)
verdict, main = st.container(), st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = controls.control(axis_picker.VIEW, optional=True)
    reference = axis_picker.pick_reference(axis, settings)
    row = axis_picker.pick_row(others[0], settings) if others else None
    st.caption(axis_picker.explanation(axis), width="stretch")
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
axis_picker.offer_study(found, seeds)
