"""Waiting for a background job on a page: progress, time left, partial results and Cancel."""

import concurrent.futures
import time
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st
from cachetools import LRUCache

from pruning.library.cache import Cache, bytes_of
from pruning.progress import Progress
from pruning.ui.shell import url
from pruning.ui.shell.jobs import TRAINING, Job, Lane
from pruning.ui.shell.state import in_session
from pruning.ui.shell.text import literal

Value = TypeVar("Value")

# Work that ends this soon is waited for in silence, so that no progress bar flashes.
_QUIET_SECONDS = 0.25
# Drawing a page takes time from the work, so partial results are shown at most this often.
_REDRAW_SECONDS = 1.5
_LIVE_SECONDS = 0.5
_TICK_SECONDS = 0.3
_VISITORS_AT_FULL_PACE = 12
_KEPT_BYTES = 64 * 2**20

_present: set[uuid.UUID] = set()


class NotReady(Exception):
    """Ends a page's run early. What stands in for the rest has been drawn."""


def _size(value: Any) -> float:
    """So that a visitor keeps twelve results at most, but always the four that a page may need."""
    return min(max(bytes_of(value), _KEPT_BYTES / 12), _KEPT_BYTES / 4)


@dataclass
class _Visitor:
    identity: uuid.UUID = field(default_factory=uuid.uuid4)
    job: Job | None = None
    stopped: Job | None = None
    finished: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(_KEPT_BYTES, _size))

    def turn_to(self, job: Job | None) -> None:
        if self.job and self.job is not job:
            self.job.leave(self.identity)
        self.job = job

    def attend(self, key: Hashable, work: Callable[[Progress], Any], lane: Lane) -> Job | None:
        """The job that is still at work on `key` or was cancelled; None once it has finished."""
        if key in self.finished:
            return None
        if self.stopped and self.stopped.key == key:
            return self.stopped
        job, self.stopped = self.job, None
        if not (job and job.key == key and job.watch(self.identity)):
            job = lane.join(key, work, self.identity)
            self.turn_to(job)
            age = time.monotonic() - job.asked_at
            concurrent.futures.wait([job.future], max(0, _QUIET_SECONDS - age))
        # Two runs of a page can overlap, and the other may have turned to another job meanwhile.
        if not job.future.done() or job.is_abandoned:
            return job
        if self.job is job:
            self.turn_to(None)
        self.finished[key] = job.future.result()
        return None

    def receive(self, key: Hashable, value: Any) -> None:
        """What another visitor has had made already."""
        self.turn_to(None)
        self.finished[key], self.stopped = value, None


def wait_for(
    key: Hashable,
    work: Callable[[Progress], Value],
    lane: Lane = TRAINING,
    *,
    cache: Cache | None = None,
    meanwhile: Callable[[], None] | None = None,
    on_stop: Callable[[], None] | None = None,
) -> Value:
    """The value of `work`, run in the background. Until it is there, raises `NotReady`.

    `work` runs outside the session, so it must not call Streamlit. `key` must name all that it
    depends on. A `cache` keeps the value for later visitors, so none may change it. `meanwhile`
    draws under the bar, again and again. With `on_stop`, the button reads Stop, and what happens
    to the unfinished work is up to that function.
    """

    def share(progress: Progress) -> Value:
        return cache.get(key, lambda: work(progress), progress) if cache else work(progress)

    visitor = _visitor()
    if cache and key not in visitor.finished and (made := cache.peek(key)) is not None:
        visitor.receive(key, made)
    value, is_final = follow(
        key, share, lane, meanwhile=meanwhile, on_stop=on_stop, shows_parts=False
    )
    if not is_final:
        raise NotReady
    return cast(Value, value)


def follow(
    key: Hashable,
    work: Callable[[Progress], Value],
    lane: Lane = TRAINING,
    *,
    meanwhile: Callable[[], None] | None = None,
    on_stop: Callable[[], None] | None = None,
    shows_parts: bool = True,
) -> tuple[Value | None, bool]:
    """Run `work` while the page goes on. Returns a value, and whether it is the final one.

    Until the work ends, and after Cancel, the value is the last that it gave `Progress.publish`,
    or None. The page is run again as new ones arrive.
    """
    visitor = _visitor()
    job = visitor.attend(key, work, lane)
    if job is None:
        return visitor.finished[key], True
    shown, since = job.progress.partial, None

    def has_news() -> bool:
        nonlocal since
        since = since or time.monotonic()  # From when the page was drawn, however long that took.
        rested = not shown or time.monotonic() - since > _REDRAW_SECONDS
        return shows_parts and rested and job.progress.partial is not shown

    if job is not visitor.stopped:
        _show_progress(job, lane, has_news, on_stop)
        if meanwhile:
            st.fragment(meanwhile, run_every=_paced(_LIVE_SECONDS))()
    elif shows_parts:
        _show_stopped("Cancelled. What had finished is kept.", "Continue", key)
    else:
        _show_stopped("Cancelled. Change a setting, or start again.", "Start again", key)
    return shown, False


def resume(key: Hashable) -> None:
    """Let work that was stopped, or that has ended, go on at the page's next run."""
    visitor = _visitor()
    visitor.stopped = None
    visitor.finished.pop(key, None)


def forget_finished() -> None:
    """Drop this visitor's results, which keep alive the data that they came from."""
    _visitor().finished.clear()


def _visitor() -> _Visitor:
    visitor = in_session(_Visitor)
    _while_connected(visitor)
    return visitor


def _depart(visitor: _Visitor) -> None:
    _present.discard(visitor.identity)
    visitor.turn_to(None)


@st.cache_resource(scope="session", show_spinner=False, on_release=_depart)
def _while_connected(_visitor: _Visitor) -> _Visitor:
    """Streamlit releases it when the tab closes, and the work for that tab then stops."""
    _present.add(_visitor.identity)
    return _visitor


def _paced(seconds: float) -> float:
    """One thread answers every timer and sends every page, so in a crowd timers must slow down."""
    return seconds * max(1, len(_present) / _VISITORS_AT_FULL_PACE)


def _show_progress(
    job: Job, lane: Lane, has_news: Callable[[], bool], on_stop: Callable[[], None] | None
) -> None:
    visitor, is_drawn = _visitor(), False

    def stop() -> None:
        visitor.turn_to(None)
        if on_stop:
            on_stop()
        else:
            visitor.stopped = job

    @st.fragment(run_every=_paced(_TICK_SECONDS))
    def bar() -> None:
        if is_drawn and (job.future.done() or not job.watch(visitor.identity) or has_news()):
            url.rerun()
        place = lane.place(job)
        words = (
            f"The server is busy · place {place} in the queue" if place else job.progress.describe()
        )
        st.progress(job.progress.fraction, literal(words))

    with st.container(border=True, horizontal=True, vertical_alignment="center", key="progress"):
        with st.container():
            bar()
        label = "Stop" if on_stop else "Cancel"
        st.button(label, on_click=stop, help="Stop this work; what is finished is kept.")
    is_drawn = True


def _show_stopped(words: str, action: str, key: Hashable) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="cancelled"):
        st.markdown(words, width="stretch")
        st.button(
            action,
            on_click=resume,
            args=[key],
            type="primary",
            help="Run these settings after all.",
        )
