"""What does this method do on this data, step by step, and why that model?"""

import streamlit as st

from pruning.ui.explore import explorer, inspector
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import members, optimum, sidebar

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
    members.show(result, may_wait=is_free)
