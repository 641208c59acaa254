"""Every setting lives here as text, and the URL shows those that the page has read.

Streamlit's own binding would put labels into links, and forget a setting on another page.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from pruning.charts.browser.bundling import joined
from pruning.errors import InputError
from pruning.parameters import as_text
from pruning.ui.shell import link_names
from pruning.ui.shell.state import has_changed, in_session


@dataclass
class _State:
    texts: dict[str, str] = field(default_factory=dict)
    published: dict[str, str] = field(default_factory=dict)
    # Streamlit does not hear of an address that was completed in place, and sends this one.
    uncompleted: dict[str, str] = field(default_factory=dict)
    runs: int = 0
    page: str = ""
    defaults: dict[str, str] = field(default_factory=dict)
    edited: bool = False
    is_rerun: bool = False
    # These two last until the next link or edit, as a page that waits is run many times.
    linked: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    # These five are of the current run.
    follows_edit: bool = False
    query: dict[str, str] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    optional: set[str] = field(default_factory=set)
    shown: dict[str, str] = field(default_factory=dict)


def begin(page: str) -> None:
    """Take in a link. After an edit the browser's URL may lag behind, so it is not believed.

    On another `page` it is, for a link there may be clicked while an edit is on its way. A link
    changes only what it names, and every other choice lasts.
    """
    state, query = in_session(_State), st.query_params.to_dict()
    may_lag = (state.edited or state.is_rerun) and page == state.page
    if is_link := has_moved() and not may_lag:
        state.uncompleted, state.edited = query, False
    # But a page's own address leaves some settings out at their default, to which Back returns.
    for name in state.optional if is_link and query and page == state.page else ():
        state.texts.pop(name, None)
    state.page, state.follows_edit = page, state.edited
    state.query, state.is_rerun = query if is_link else state.published, False
    if is_link or state.edited:
        state.linked, state.problems = set(query if is_link else ()), []
        state.texts.update({name: query[name] for name in state.linked})
    else:
        state.linked -= state.asked
    state.asked, state.optional, state.shown = set(), set(), {}


def read(name: str, parse: Callable[[str], Any], default: Any, *, optional: bool = False) -> Any:
    """A setting's value. If it is `optional`, the URL leaves it out while it has its default."""
    state, value = in_session(_State), default
    state.asked.add(name)
    if optional:
        state.optional.add(name)
    # A default can depend on other settings, as voting does on the measure. A value that only
    # spelled out the old default follows the new one.
    old_default, state.defaults[name] = state.defaults.get(name), as_text(default)
    if name not in state.linked and state.texts.get(name) == old_default != as_text(default):
        state.texts.pop(name, None)
    if name in state.texts:
        try:
            value = parse(state.texts[name])
        except InputError as error:
            state.problems.append(_complaint(name, state.texts.pop(name), error))
    if optional and value == default:
        state.shown.pop(name, None)
    else:
        state.shown[name] = as_text(value)
    return value


def rerun() -> NoReturn:
    """Run the page again. A fragment's timer may have sent an old address, which is no link."""
    in_session(_State).is_rerun = True
    st.rerun()


def peek(name: str) -> str:
    """The unchecked text of a setting that cannot be read yet."""
    return in_session(_State).texts.get(name, "")


def write(name: str, value: Any) -> None:
    """Change a setting. Call it from a widget's callback, or before the setting is read."""
    state = in_session(_State)
    state.texts[name], state.edited = as_text(value), True


def complete(name: str, text: str) -> None:
    """Say a setting in other words. This is no edit, so it adds no step of history."""
    in_session(_State).texts[name] = text


def has_moved() -> bool:
    """Whether the browser's address is a new one, as after Back. A widget's callback may ask."""
    state = in_session(_State)
    return st.query_params.to_dict() not in (state.published, state.uncompleted)


def forget(name: str) -> None:
    """Return a setting to its default."""
    state = in_session(_State)
    state.texts.pop(name, None)
    state.edited = True


def forget_on_change(name: str, **owners: object) -> None:
    """Forget a setting when something that it belongs to changes, unless a link just brought it."""
    changes = [has_changed((name, kind), owner) for kind, owner in owners.items()]
    if any(changes) and not came_by_link(name):
        forget(name)


def keep() -> None:
    """Leave the whole link in the URL, though this run will not read all of it."""
    state = in_session(_State)
    if not state.edited:
        state.shown = state.query | state.shown


def came_by_link(name: str) -> bool:
    return name in in_session(_State).linked


def publish() -> list[str]:
    """Update the URL, and say what was wrong with it. Only an edit adds a step of history."""
    state = in_session(_State)
    if state.follows_edit or not st.context.url:  # With no browser there is no history.
        st.query_params.from_dict(state.shown)
        state.uncompleted = dict(state.shown)
    else:
        state.runs += 1  # The script runs only when its data change.
        script = joined(Path(__file__).with_name("address.js"))
        complete = st.components.v2.component("address", js=script)
        complete(key="address", data={"query": urlencode(state.shown), "run": state.runs})
    state.published, state.edited = dict(state.shown), False
    return link_names.complaints(state.linked - state.asked) + state.problems


def _complaint(name: str, text: str, error: InputError) -> str:
    if came_by_link(name):
        return f"The link's {name} is not valid, so the default is used. {error}"
    # It was valid when it was chosen, so something else has changed since.
    words = name.replace("_", " ")
    return f"Your choice of {words} ({text}) no longer suits the other settings, so it was reset."
