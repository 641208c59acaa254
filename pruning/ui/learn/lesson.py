"""A lesson or the playground on the Learn page, whose link keeps where the student is."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pruning.charts.browser.bundling import joined
from pruning.explorer.message import Display, step_of
from pruning.explorer.searches import packed
from pruning.export.view import View
from pruning.lessons import playground
from pruning.lessons.course import LESSONS, OPEN_LESSON, after_lesson
from pruning.lessons.lesson import Lesson
from pruning.lessons.pages import Page, Prepared, playground_page
from pruning.parameters import Parameter, as_text
from pruning.progress import Progress
from pruning.ui.shell import url
from pruning.ui.shell.jobs import SEARCHING, TRAINING
from pruning.ui.shell.link_names import OF_A_LESSON
from pruning.ui.shell.state import widget_value
from pruning.ui.shell.waiting import NotReady, wait_for
from pruning.ui.widgets import explore_link, export_menu, figures

_KEY = "lesson-component"
# Lessons depend on no setting, so each is prepared once a server.
_prepared: dict[str, Prepared] = {}


def show(name: str, menu: DeltaGenerator) -> None:
    """The figure's exports go in `menu`."""
    waiting, place = st.container(), st.container(key="lesson")
    lesson, page = LESSONS.get(name), None
    values = {each.name: url.read(each.name, each.parse, each.default) for each in _controls(name)}
    with waiting, suppress(NotReady):
        page = _lesson_page(lesson, values, menu) if lesson else _playground_page(values)
    for other in LESSONS:  # So that a reload keeps every answer.
        url.read(f"{other}_guess", str, "", optional=True)
    view = {each: url.read(f"{name}_{each}", str, "", optional=True) for each in OF_A_LESSON}
    view |= {control: as_text(value) for control, value in values.items()}
    data = {
        "page": page and packed(page),
        "view": {key: text for key, text in view.items() if text},
        "heard": _sent("request").get("ticket"),
        "script": figures.PLOTLY_SCRIPT,
    }
    script = joined(Path(__file__).with_name("host.js"))
    with place:
        sent = st.components.v2.component("lesson", js=script, isolate_styles=False)(
            key=_KEY,
            data=data,
            on_request_change=_take_request,
            on_next_change=lambda: url.write(OPEN_LESSON.name, _sent("next").get("lesson", name)),
            on_explore_change=lambda: None,
        )
    if query := sent.get("explore"):
        explore_link.open_explore(query)
    if page is None:
        raise NotReady
    if (following := LESSONS.get(after_lesson(name))) and following.name not in _prepared:
        TRAINING.join(following, partial(prepare, following), "reading ahead")


def prepare(lesson: Lesson, progress: Progress) -> Prepared:
    if lesson.name not in _prepared:
        _prepared[lesson.name] = Prepared(lesson, progress)
    return _prepared[lesson.name]


def _controls(name: str) -> tuple[Parameter, ...]:
    if name == playground.NAME:
        return playground.CONTROLS
    return (control,) if (control := LESSONS[name].control) else ()


def _playground_page(values: dict[str, Any]) -> Page:
    work = partial(playground_page, list(values.values()), playground.DRAW)
    return wait_for((playground.NAME, *values.values()), work, SEARCHING)


def _lesson_page(lesson: Lesson, values: dict[str, Any], menu: DeltaGenerator) -> Page:
    prepared = _prepared.get(lesson.name) or wait_for(lesson, partial(prepare, lesson))
    steps, step = step_of(len(prepared.positions) - 1), None
    if not lesson.control:
        step = url.read(f"{lesson.name}_step", steps.parse, None, optional=True)
    with menu:
        if lesson.chart:
            chart = prepared.chart(next(iter(values.values()), None))
            export_menu.show(chart, View(step and step - 1), f"lesson-{lesson.name}")
        else:
            result = prepared.numbers.result
            view = Display(step, view="models").for_export(result, [])
            export_menu.show(result, view, f"lesson-{lesson.name}", result)
    return prepared.page()


def _sent(what: str) -> dict[str, Any]:
    return widget_value(_KEY, {}).get(what) or {}


def _take_request() -> None:
    name, view = _sent("request")["name"], _sent("request")["view"]
    names = {each: f"{name}_{each}" for each in OF_A_LESSON} | {
        c.name: c.name for c in _controls(name)
    }
    for key, in_link in names.items():
        url.write(in_link, view[key]) if key in view else url.forget(in_link)
