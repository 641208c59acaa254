"""The explorer on its page: what it shows is what the link says, and the other way round."""

import zlib
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from pruning.charts.browser.bundling import joined
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.story import story
from pruning.explorer import searches
from pruning.explorer.control_descriptions import form_of
from pruning.explorer.handout import handout
from pruning.explorer.message import Display, listed, view_of
from pruning.explorer.models import with_models
from pruning.explorer.pins import read_pin
from pruning.methods.method import Method
from pruning.methods.registry import METHODS
from pruning.progress import Progress
from pruning.search.measures.costs import COSTS
from pruning.ui.explore import link
from pruning.ui.shell import example, runs, url
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import cost_editor, export_menu

_KEY = "explorer-component"
_SCRIPT = Path(__file__).with_name("host.js")


def show(setup: Settings) -> tuple[Result, Display]:
    """The Result on screen. Until it is there, keeps the old picture and raises `NotReady`."""
    box = st.container(key="explorer", gap=None)
    place = box.container()
    waiting, unseen = box.container(key="waiting"), box.container(key="unseen")
    message: dict[str, Any] = {
        "setup": link.follow_setup(setup),
        "heard": link.request(_KEY).get("ticket"),
    }
    method = link.method(setup)
    options, result, is_complete = link.options(method, setup), None, False
    classes: tuple[object, ...] = ()
    with waiting, suppress(NotReady):
        try:
            if COSTS in method.parameters:
                classes = cost_editor.classes_of(setup)
                options[COSTS.name] = cost_editor.read(classes)
            result = runs.result_of(setup.with_method(method, **options))
        except InputError as error:
            st.error(literal(error), icon=":material/error:")
    display = link.display(setup, None if result is None else len(result.selection.ensembles))
    pins = None
    if result is not None:
        with waiting, suppress(NotReady):
            pins = _pinned(display, setup)
            key = tuple(runs.key_of(pin.settings) for pin in pins)
            message["pinned"] = runs.cached((key, "pinned"), partial(searches.pinned, pins))
        with unseen:
            # A page waits for one job at a time.
            is_free = pins is not None and link.is_drawn(_KEY)
            found, is_complete = _searches(result) if is_free else (_at_once(result), False)
        message |= found
        if "ready" in found:
            message["ready_id"] = zlib.crc32(found["ready"].encode())
            if message["ready_id"] == link.request(_KEY).get("holds"):
                del message["ready"]
    message["form"] = _form(tuple(METHODS.values()), setup.usable_models, classes)
    message["view"] = view_of(method, options, display)
    with place:
        component = st.components.v2.component("explorer", js=joined(_SCRIPT))
        component(
            key=_KEY,
            data=message,
            on_request_change=lambda: link.take_request(_KEY),
            on_drawn_change=lambda: None,
        )

    if result is not None and pins is not None and link.is_drawn(_KEY):
        with box.container(key="explorer-export", width="content"):
            _offer_exports(result, display, pins)
    if result is None or not is_complete:
        raise NotReady
    return result, display


def _pinned(display: Display, setup: Settings) -> list[Result]:
    results = []
    for text in listed(display.pins):
        try:
            results.append(runs.result_of(read_pin(text, setup)))
        except InputError as error:
            st.error(literal(f"A pinned run cannot be shown. {error}"), icon=":material/error:")
            url.complete("pins", ",".join(pin for pin in listed(display.pins) if pin != text))
    return results


def _offer_exports(result: Result, display: Display, pins: list[Result]) -> None:
    write_handout = partial(handout, runs.runner(), result, display, pins=pins)
    export_menu.show(result, display.for_export(result, pins), "search", result, write_handout)


def _searches(result: Result) -> tuple[dict[str, str], bool]:
    """The picture waits neither for its sentences nor for the other searches."""
    if example.holds(result):
        _rerun_when_warm()
        return {"answer": _opening()}, True
    runner, settings = runs.runner(), result.settings

    def work(progress: Progress) -> dict[str, str]:
        answer = searches.answer(runner, result, progress)
        return {"answer": answer, "ready": searches.ready(runner, settings, progress)}

    try:
        return runs.shared((runs.key_of(settings), runs.is_warm(), "searches"), work), True
    except NotReady:
        return _at_once(result), False


def _at_once(result: Result) -> dict[str, str]:
    def pack() -> str:
        sentences = None
        if example.holds(result):
            sentences = story(result, [result.selection.chosen], contest=example.contest)
        return searches.pack_searches([searches.described(result, sentences)])

    return {"answer": runs.cached((runs.key_of(result.settings), "at once"), pack)}


@cache
def _opening() -> str:
    result = example.load()
    sentences = story(result, contest=example.contest)
    search = with_models(searches.described(result, sentences), result, Progress())
    return searches.pack_searches([search])


@st.fragment(run_every=0.5)
def _rerun_when_warm() -> None:
    """So that the first visitor gets the other searches without having to ask for one."""
    if runs.is_warm():
        url.rerun()


@lru_cache(16)
def _form(methods: tuple[Method, ...], models: int, classes: tuple[object, ...]) -> str:
    return searches.packed(form_of(methods, models, classes=classes, has_downloads=False))
