"""What does this method do on this data, step by step, and why that model?"""

from pathlib import Path

import streamlit as st

from pruning.ui.explore import explorer, inspector
from pruning.ui.shell.state import Visit, in_session
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import diversity, members, optimum, sidebar

if (visit := in_session(Visit)).is_new is None:
    visit.is_new = not st.query_params
if visit.is_new:
    offer = "New to ensembles? Start in the playground, and make three poor models into a good one."
    st.container(key="welcome").page_link(
        Path(__file__).with_name("learn.py"), label=offer, icon=":material/school:"
    )

result, display = explorer.show(sidebar.settings())

# Everything below would give the answer away.
if not display.hides_test(result):
    # A page waits for one job at a time, and what is above comes first.
    is_free = inspector.show(result, display.position)
    with st.container():
        try:
            if is_free and (best := optimum.find(result)):
                optimum.show(result, best)
        except NotReady:
            is_free = False
    diversity.show(result, display.position)
    members.show(result, may_wait=is_free)
