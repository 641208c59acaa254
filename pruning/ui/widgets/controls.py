"""A widget for any parameter, kept in the URL."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from pruning.parameters import Choice, Number, Parameter, as_text
from pruning.search.parameters import PEAKS, SizeRule
from pruning.ui.shell import url
from pruning.ui.shell.state import has_changed, remembered, set_widget, widget_value
from pruning.ui.shell.text import literal

_MOST_SEGMENTS = 3


def widget(
    make: Callable[..., Any],
    key: str,
    value: Any,
    on_edit: Callable[[Any], None],
    /,
    **arguments: Any,
) -> None:
    """Draw a widget that shows `value`, and passes each edit to `on_edit` before the next run."""
    # `replaced` has what each widget held before the page last gave it another value.
    key, replaced = f"widget-{key}", remembered("replaced", None, dict[str, str])
    # Setting it again on every run would wipe what the user is halfway through typing.
    if is_stale := (held := repr(widget_value(key, ...))) != repr(value):
        replaced[key] = held
    # The browser remembers a choice by its label, so it must be told again when labels change.
    labels = list(map(arguments.get("format_func", str), arguments.get("options", ())))
    if has_changed((key, "labels"), labels) or is_stale:
        set_widget(key, value)
    arguments = _starting_at(make, value, arguments.get("options", ())) | arguments

    def on_change() -> None:
        # With Back, a busy browser sends the value that it has yet to replace. Nobody chose that.
        if not (repr(widget_value(key)) == replaced.get(key) and url.has_moved()):
            on_edit(widget_value(key))

    make(key=key, on_change=on_change, **arguments)


def _starting_at(make: Callable[..., Any], value: Any, options: Iterable[Any]) -> dict[str, Any]:
    """A browser that is still loading shows a widget's default, whatever its state has been."""
    accepted = inspect.signature(make).parameters
    if "index" in accepted:
        return {"index": list(options).index(value)} if value in options else {}
    return {"default" if "default" in accepted else "value": value}


def arguments_of(parameter: Parameter) -> dict[str, Any]:
    """What any widget is told of a parameter: its words, and its choices or its range."""
    arguments: dict[str, Any] = {"label": parameter.label, "help": parameter.help}
    if isinstance(parameter, Choice):
        arguments |= {"options": list(parameter.labels), "format_func": parameter.labels.get}
    elif isinstance(parameter, Number):
        kind = type(parameter.step)
        arguments |= {"min_value": kind(parameter.low), "max_value": kind(parameter.high)}
        arguments |= {"step": parameter.step, "format": "%d" if kind is int else "%g"}
    return arguments


def choose(
    choice: Choice, value: str, on_edit: Callable[[str], None], *, compact: bool = True, **look: Any
) -> None:
    """Buttons side by side for a few choices, if `compact`, or else a list."""
    make: Callable[..., Any] = st.selectbox
    if compact and len(choice.labels) <= _MOST_SEGMENTS:
        make, look = st.segmented_control, look | {"required": True, "size": "medium"}
    widget(make, choice.name, value, on_edit, **arguments_of(choice), **look)


def read_among(choice: Choice) -> str:
    """The value of a choice whose options come and go. Only in a link is a lost one a mistake."""

    def parse(text: str) -> str:
        is_stale = text not in choice.labels and not url.came_by_link(choice.name)
        return choice.default if is_stale else choice.parse(text)

    return url.read(choice.name, parse, choice.default)


def pick(
    name: str, label: str, help: str, names: Iterable[str], usual: str = "", **look: Any
) -> str:
    """Draw a choice of `names`, which may map to labels. It starts on `usual`, or the first."""
    labels = names if isinstance(names, dict) else {each: each for each in names}
    choice = Choice(name, label, help, usual if usual in labels else next(iter(labels)), labels)
    value, make = read_among(choice), look.pop("make", st.selectbox)
    widget(make, name, value, partial(url.write, name), **arguments_of(choice), **look)
    return value


def control(
    parameter: Parameter,
    optional: bool = False,
    make: Callable[..., Any] | None = None,
    **look: Any,
) -> Any:
    """Draw the widget `make`, or the usual one if the parameter has any, and return its value."""
    value = url.read(parameter.name, parameter.parse, parameter.default, optional=optional)
    on_edit = partial(url.write, parameter.name)
    if make:
        widget(make, parameter.name, value, on_edit, **arguments_of(parameter) | look)
    elif isinstance(parameter, Choice):
        choose(parameter, as_text(value), on_edit, **look)
    elif isinstance(parameter, Number):
        _number(parameter, value, on_edit, **look)
    return value


def refuse(words: str) -> None:
    """Say why an edit was not taken. Call it from `on_edit`."""
    st.toast(literal(words), icon=":material/error:", duration="long")


def download(label: str, content: Any, name: str, help: str | None, **look: Any) -> None:
    """A button for a file, which is made on the click if `content` is a function."""
    look.setdefault("icon", ":material/download:")
    st.download_button(label, content, name, help=help, on_click="ignore", **look)


def size_control(rule: SizeRule, models: int) -> str | int | float:
    """A list of the size rules, with a number beside it for the two that need one."""
    size = url.read(rule.name, lambda text: rule.check(rule.parse(text), models), rule.default)
    kind = {int: "count", float: "share"}.get(type(size), size)
    kinds = Choice(
        rule.name, rule.label, rule.help, kind, PEAKS | {"count": "Count", "share": "Share"}
    )
    starts = {"count": min(10, models), "share": 0.1}
    choose(kinds, kind, lambda new: url.write(rule.name, starts.get(new, new)))
    if kind in starts:
        count = Number("size-count", "Keep", "How many models to keep.", 1, 1, models, 1)
        share = Number("size-share", "Keep", "The share to keep, rounded up.", 1, 0.0001, 1.0, 0.05)
        _number(count if kind == "count" else share, size, partial(url.write, rule.name))
    return size


def _number(number: Number, value: Any, on_edit: Callable[[Any], None], **look: Any) -> None:
    value = value if value is None else type(number.step)(value)
    # Only a widget that starts empty can be emptied again, which is how "automatic" is chosen.
    empty = {"value": None, "placeholder": "automatic"} if number.default is None else {}
    widget(st.number_input, number.name, value, on_edit, **arguments_of(number), **empty, **look)
