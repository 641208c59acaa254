"""What is the agent learning, and is it better than not learning?"""

import streamlit as st

from pruning.charts.eprl import caption, reward_chart, weights_chart
from pruning.ui import eprl
from pruning.ui.shell import runs
from pruning.ui.widgets import figures, members, optimum, sidebar

with st.container(horizontal=True, vertical_alignment="bottom"):
    settings, stop = eprl.pick(sidebar.settings())
st.caption(eprl.INTRODUCTION)

greedy = runs.result_of(settings.with_method("FS"))
library, baselines = greedy.library, {eprl.GREEDY: greedy}
if best := optimum.find(greedy):
    baselines[optimum.OPTIMUM] = best

report = eprl.play(settings, stop, baselines)
results = eprl.results_of(report, library, settings) | baselines
eprl.show_scores(results)
figures.show(reward_chart(report, baselines, settings), "reward")
eprl.show_verdict(report, results)

figures.show(weights_chart(report, library, settings), "weights")
st.caption(eprl.describe_policy(report, library))
eprl.show_episode(report, library, settings)
run = caption(report, settings)
if best:
    optimum.show(results[eprl.LEARNER], best, run)
members.show(results[eprl.LEARNER], caption=run)
