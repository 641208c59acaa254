"""A playground, and short lessons that each have something to move."""

import streamlit as st

from pruning.lessons.course import LESSONS, OPEN_LESSON
from pruning.ui.learn import challenge, lesson
from pruning.ui.shell import url
from pruning.ui.shell.state import Visit, in_session
from pruning.ui.widgets import controls, explore_link, sidebar

if url.peek(OPEN_LESSON.name) == challenge.NAME:
    url.forget(OPEN_LESSON.name)
    explore_link.open_explore(challenge.explore_query(sidebar.settings()))

sidebar.hide()
# A link that names a lesson's control, and no lesson, means that one.
meant = [name for name, each in LESSONS.items() if url.came_by_link(each.link_name)]
if meant and not url.came_by_link(OPEN_LESSON.name):
    url.complete(OPEN_LESSON.name, meant[0])
with st.container(horizontal=True, vertical_alignment="center"):
    name = controls.control(
        OPEN_LESSON,
        make=st.segmented_control,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        width="stretch",
    )
    menu = st.container(width=90)
in_session(Visit).is_new = False
lesson.show(name, menu)
