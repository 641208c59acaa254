"""What a visitor's session keeps from one run of a page to the next.

Only this file touches Streamlit's untyped store. A module that has something to keep declares a
dataclass for it, and asks for the visitor's own with `in_session`.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


def in_session(kind: type[Value]) -> Value:
    """This visitor's one object of a class, which starts with its defaults."""
    name = f"{kind.__module__}.{kind.__qualname__}"
    if name not in st.session_state:
        st.session_state[name] = kind()
    return st.session_state[name]


@dataclass
class Visit:
    """What one page leaves for another. No link can say either."""

    is_new: bool | None = None  # It began without a link, and has yet to open Learn.
    study_to_run: str = ""  # The settings that the Study page is to start on.


@dataclass
class _Latest:
    by_name: dict[Hashable, tuple[object, Any]] = field(default_factory=dict)


def remembered(name: Hashable, source: object, make: Callable[[], Value]) -> Value:
    """What `make` gave under this name, for as long as its `source` stays the same."""
    latest = in_session(_Latest).by_name
    if name not in latest or latest[name][0] != source:
        latest[name] = source, make()
    return latest[name][1]


def has_changed(name: Hashable, value: object) -> bool:
    """Whether `value` differs from the one that was last given under this name, if any was."""
    latest = in_session(_Latest).by_name
    before, latest[name] = latest.get(name, (value, None))[0], (value, None)
    return before != value


def widget_value(key: str, default: Any = None) -> Any:
    return st.session_state.get(key, default)


def set_widget(key: str, value: Any) -> None:
    """Call it before the widget is drawn."""
    st.session_state[key] = value
