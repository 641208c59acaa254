"""Which of these methods is better here, at what size, and is the gap real?"""

import streamlit as st

from pruning.charts.comparison.standings import mix_chart, optimism_chart
from pruning.charts.comparison.tradeoff import pareto_chart
from pruning.comparison import sentences
from pruning.comparison.repeat import Repeat
from pruning.ui import compare
from pruning.ui.shell.text import literal
from pruning.ui.widgets import comparing, figures, sidebar

methods, seeds, reference = compare.pick_methods(sidebar.settings())
comparison, is_complete = comparing.gather(methods, seeds)
with st.container():
    reference = comparing.stand_in(comparison, reference)

found = Repeat(comparison=comparison, reference=reference, origin=comparing.origin())
comparing.show_verdict(found, seeds, len(methods), is_complete)
comparing.show_gaps(found)

st.subheader("Which choices matter, and how small can it be?", anchor=False)
left, right = st.columns(2)
with left:
    compare.show_variants(comparison)
with right:
    figures.show(pareto_chart(comparison), key="pareto")
    st.caption(literal(sentences.front(comparison)))
with st.container():
    compare.show_curves(comparison)

st.subheader("What does each keep, and can its own score be trusted?", anchor=False)
left, right = st.columns(2)
with left:
    figures.show(mix_chart(comparison), key="mix")
with right:
    figures.show(optimism_chart(comparison), key="optimism")
    st.caption(literal(sentences.optimism(comparison)))
comparing.show_table(comparison, reference)

st.subheader("What does pruning save?", anchor=False)
compare.show_savings(methods, is_complete)
