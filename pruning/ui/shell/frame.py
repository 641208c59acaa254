"""What surrounds every page: its link, its errors, and the warm-up behind it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from pruning.errors import InputError
from pruning.ui.shell import runs, url
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady

ICON = str(Path(__file__).with_name("icon.svg"))
_STYLES = [Path(__file__).with_name(name) for name in ("style.css", "streamlit.css")]
_TURNS = threading.Semaphore(3)
# So that three slow pages cannot hold up everyone.
_LONGEST_WAIT_SECONDS = 20

# A progress bar's timer often fires once more after its page has moved on, which does no harm.
logging.getLogger("streamlit.runtime.app_session").addFilter(
    lambda record: "does not exist anymore" not in str(record.msg)
)


@contextmanager
def in_turn() -> Iterator[None]:
    """A few pages at a time. A hundred would leave no interpreter to the thread that sends them."""
    is_my_turn = _TURNS.acquire(timeout=_LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        if is_my_turn:
            _TURNS.release()


@contextmanager
def page_frame(page: str) -> Iterator[None]:
    url.begin(page)
    st.logo(ICON, size="large")
    for style in _STYLES:
        st.html(style)
    notices = st.empty()
    try:
        yield
    except NotReady:
        url.keep()
    except InputError as error:
        st.error(literal(error), icon=":material/error:")
    if problems := url.publish():
        notices.warning("\n\n".join(map(literal, problems)), icon=":material/link_off:")
    runs.warm_up()
