"""Explore's part of the link, read for the explorer and written as the explorer changes."""

from contextlib import suppress
from typing import Any

import streamlit as st

from pruning.charts.run.axes import SCALE
from pruning.data.catalogue import catalogue
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.explorer.control_descriptions import has_control
from pruning.explorer.message import EXAMPLE, HIDE, TEST_SET, VIEW, Display, listed, step_of
from pruning.explorer.pins import MOST_PINS, read_pin, write_pin
from pruning.export.view import check_without
from pruning.methods.hand_picked import PICKED
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.search.measures.costs import COSTS
from pruning.search.parameters import SIZE
from pruning.ui.shell import runs, url
from pruning.ui.shell.state import has_changed, widget_value
from pruning.ui.shell.uploads.upload import is_file_name


def follow_setup(setup: Settings) -> str:
    """A name for the sidebar's settings. Steps and picks mean nothing on other models."""
    name = repr((runs.runner().key(setup), setup.as_query()))
    url.forget_on_change("step", setup=name)
    for each in (PICKED, EXAMPLE, TEST_SET):
        url.forget_on_change(each.name, library=runs.runner().key(setup))
    return name


def method(setup: Settings) -> Method:
    name = url.read("method", lambda text: find_method(text).name, setup.method)
    # Another page may have changed the method, and left the step of the old one behind.
    url.forget_on_change("step", method=name)
    return find_method(name)


def options(method: Method, setup: Settings) -> dict[str, Any]:
    """The costs are left at their default, as reading them needs the classes."""

    def size(text: str) -> Any:
        rule, most = SIZE.parse(text), setup.usable_models
        is_outgrown = isinstance(rule, int) and not url.came_by_link(SIZE.name)
        return SIZE.check(min(rule, most) if is_outgrown else rule, most)

    parsers = {
        SIZE.name: size,
        PICKED.name: lambda text: PICKED.check(PICKED.parse(text), setup.usable_models),
    }
    return method.check({}) | {
        each.name: url.read(
            each.name, parsers[each.name] if each in (SIZE, PICKED) else each.parse, each.default
        )
        for each in method.parameters
        if has_control(each) and each != COSTS
    }


def display(setup: Settings, steps: int | None) -> Display:
    """`steps` is None while the search is awaited."""
    return Display(
        _step(steps),
        url.read(SCALE.name, SCALE.parse, SCALE.default, optional=True),
        _pins(setup),
        url.read(HIDE.name, HIDE.parse, HIDE.default, optional=True),
        url.read("without", _without, "", optional=True),
        *(url.read(p.name, p.parse, p.default, optional=True) for p in (VIEW, EXAMPLE, TEST_SET)),
    )


def _step(steps: int | None) -> int | None:
    step = step_of(steps or 10**9)
    if steps is None:
        with suppress(InputError):
            return step.parse(url.peek(step.name))
    return url.read(step.name, step.parse, None, optional=True) if steps and steps > 1 else None


def _pins(setup: Settings) -> str:
    """Each pin in full, so that it stays the same run whatever is chosen next."""

    def in_full(text: str) -> str:
        runs_pinned = [read_pin(each, setup) for each in listed(text)[-MOST_PINS:]]
        for run in runs_pinned:
            if run.dataset != setup.dataset and run.dataset not in catalogue():
                raise InputError(f"It pins a run on {run.dataset}, which is not the data in use.")
        return ",".join(dict.fromkeys(map(write_pin, runs_pinned)))

    # A run on a file cannot be made again once the file is gone, or is read in another way.
    if has_changed("pinned with", runs.runner().key(Settings())) and not url.came_by_link("pins"):
        lasting = [pin for pin in listed(url.peek("pins")) if not _is_of_a_file(pin, setup)]
        url.complete("pins", ",".join(lasting))
    url.complete("pins", pins := url.read("pins", in_full, "", optional=True))
    return pins


def _is_of_a_file(pin: str, setup: Settings) -> bool:
    return is_file_name(read_pin(pin, setup).dataset)


def _without(text: str) -> str:
    return ",".join(check_without(listed(text)))


def take_request(key: str) -> None:
    view = request(key).get("view", {})
    for name in vars(Display()):
        url.forget(name)
    for name, text in view.items():
        url.write(name, text)
    has_changed(("step", "method"), view.get("method"))  # This step was chosen with its method.


def request(key: str) -> dict[str, Any]:
    """The explorer's latest view, its ticket, and which ready searches it `holds`."""
    return widget_value(key, {}).get("request") or {}


def is_drawn(key: str) -> bool:
    """Whether the explorer is on screen. Whatever is sent before that would delay it."""
    has_browser = bool(st.context.url)
    return not has_browser or bool(widget_value(key, {}).get("drawn"))
