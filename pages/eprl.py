"""What is the agent learning, and is it better than not learning?"""

import streamlit as st

from pruning.charts.eprl.learning import caption, reward_chart, weights_chart
from pruning.ui.eprl import agent, learning
from pruning.ui.shell import runs
from pruning.ui.widgets import figures, members, optimum, sidebar

with st.container(horizontal=True, vertical_alignment="bottom"):
    settings, stop = agent.pick(sidebar.settings())
st.caption(learning.INTRODUCTION)

greedy = runs.result_of(settings.with_method("FS"))
library, baselines = greedy.library, {learning.GREEDY: greedy}
if best := optimum.find(greedy):
    baselines[optimum.OPTIMUM] = best

report = agent.play(settings, stop, baselines)
results = learning.results_of(report, library, settings) | baselines
learning.show_scores(results)
figures.show(reward_chart(report, baselines, settings), "reward")
learning.show_verdict(report, results)

figures.show(weights_chart(report, library, settings), "weights")
st.caption(learning.describe_policy(report, library))
learning.show_episode(report, library, settings)
run = caption(report, settings)
if best:
    optimum.show(results[learning.LEARNER], best, run)
members.show(results[learning.LEARNER], caption=run)
