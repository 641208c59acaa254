"""Taking in a visitor's file, keeping it for their session, and asking for it when it is gone."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import streamlit as st
from starlette.formparsers import MultiPartParser

from pruning.experiment.settings import Settings
from pruning.parameters import as_text
from pruning.paths import APP_ROOT
from pruning.progress import Progress
from pruning.ui.shell import url
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.state import in_session, widget_value
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import choices
from pruning.ui.shell.uploads.upload import Reading, Upload, is_file_name
from pruning.ui.shell.waiting import NotReady, forget_finished, wait_for

PAGE = APP_ROOT / "pages" / "data.py"
_INSTANT_BYTES = 200_000
_HELP = (
    "One table of features, or your models' predictions in one file or several; they stay in the "
    "server's memory, for this tab alone."
)
_ADD_HELP = "The next files join these, as more models, their test predictions or the truth."


class _Refused(NamedTuple):
    upload: Upload
    problem: str
    instead_of: str
    is_mendable: bool


@dataclass
class _Files:
    """`arriving` is not yet read, and comes with whether the choices so far apply to it."""

    upload: Upload | None = None
    reading: Reading | None = None
    arriving: tuple[Upload, bool] | None = None
    refused: _Refused | None = None
    batches: int = 0

    def dismiss(self) -> None:
        self.arriving = self.refused = None


def keep_uploads_in_memory() -> None:
    """The web server would pass any upload over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = sys.maxsize  # Streamlit limits the size of the request.


def upload() -> Upload | None:
    return in_session(_Files).upload


def reading() -> Reading | None:
    """The upload as it is read, while it is the dataset in use."""
    return in_session(_Files).reading


def use(dataset: str) -> Reading | None:
    """Note the dataset in use, and read it if it is the upload."""
    mine, found = upload(), None
    if is_file_name(dataset):
        chosen = choices.read()
        if mine and mine.name == dataset and _is_ready(mine, chosen):
            found = mine.read(chosen)
        else:
            url.keep()  # The page cannot read its settings until the file is read.
    in_session(_Files).reading = found
    return found


def query_of(settings: Settings) -> dict[str, str]:
    """The link of a run on Explore. On an upload, it also says how to read the file."""
    query = settings.as_query(in_full=True) | {"step": as_text(None)}
    if found := reading():
        query[choices.NAME] = str(found.choices)
    return query


def offer(dataset: str, label: str) -> None:
    """Draw the uploader. Files that arrive together become the dataset in use, if they can be."""
    state, found = in_session(_Files), reading()
    key = f"uploader-{state.batches}"

    def receive() -> None:
        if files := {file.name: file.getvalue() for file in widget_value(key) or ()}:
            mine = upload() if widget_value(f"add-to-{key}") else None
            keeps_choices = mine is not None or (is_file_name(dataset) and not found)
            state.arriving = Upload((mine.files if mine else {}) | files), keeps_choices
            state.batches += 1  # Only a new key empties an uploader.
            state.refused = None

    st.file_uploader(label, key=key, on_change=receive, help=_HELP, accept_multiple_files=True)
    if found and (found.is_predictions or found.problem):
        st.checkbox("Add to the files that are here", key=f"add-to-{key}", help=_ADD_HELP)
    if state.arriving:
        _take_in(dataset, *state.arriving)
    if state.refused and state.refused.instead_of == dataset:
        _show_refusal(state.refused)


def remove() -> None:
    """Forget the upload that is in use. Call it from a widget's callback."""
    in_session(_Files).upload = in_session(_Files).refused = None
    forget_finished()
    url.forget(choices.NAME)
    url.forget("dataset")


def ask_for(dataset: str) -> NoReturn:
    """Stand in for a page whose dataset is a file that is not here, or cannot be read."""
    found, mine = reading(), upload()
    if not found and mine and mine.name == dataset:
        _wait_for(mine, choices.read())
        url.rerun()
    with st.container(border=True, key="file-wanted", width=720):
        if found:
            st.markdown(f"**{literal(dataset)} cannot be used yet**")
            st.error(literal(found.problem), icon=":material/error:")
            st.page_link(PAGE, label="Change how it is read", icon=":material/table:")
        else:
            st.markdown(f"**This link needs the file {literal(dataset)}**")
            st.caption(
                "An upload lasts only as long as its tab, and a link holds only the settings. "
                "Upload the file to go on, or choose another dataset in the sidebar."
            )
            offer(dataset, "The link's file")
    raise NotReady


def _take_in(dataset: str, new: Upload, keeps_choices: bool) -> None:
    """Files that cannot be used take the place of no others, and of no link's choices."""
    is_awaited, old = is_file_name(dataset) and reading() is None, upload()
    state, is_linked = in_session(_Files), is_awaited and new.name == dataset
    chosen = choices.read() if keeps_choices else choices.Choices()
    found = _wait_for(new, chosen, on_stop=state.dismiss)
    if is_awaited and keeps_choices and not (is_linked or new.is_usable):
        state.arriving = new, False  # The link's choices were about another file.
        url.rerun()
    state.arriving = None
    if new.is_usable or (is_linked and found.tables) or not (is_awaited or (old and old.is_usable)):
        _adopt(new, chosen)
        url.rerun()
    state.refused = _Refused(new, found.problem, dataset, found.is_mendable)


def _adopt(new: Upload, chosen: choices.Choices) -> None:
    in_session(_Files).upload, in_session(_Files).refused = new, None
    forget_finished()
    url.write("dataset", new.name)
    choices.write(chosen)


def _show_refusal(refused: _Refused) -> None:
    words = f"{refused.upload.name} cannot be used, so nothing was changed. {refused.problem}"
    st.error(literal(words), icon=":material/error:")
    with st.container(horizontal=True):
        if refused.is_mendable:
            st.button(
                "Use it anyway",
                on_click=_adopt,
                args=[refused.upload, choices.Choices()],
                help="Give up what is here, and say on the Data page how to read the new file.",
            )
        st.button("Dismiss", on_click=in_session(_Files).dismiss, type="tertiary")


def _is_ready(mine: Upload, chosen: choices.Choices) -> bool:
    return mine.size <= _INSTANT_BYTES or mine.has_read(chosen)


def _wait_for(
    mine: Upload, chosen: choices.Choices, on_stop: Callable[[], None] | None = None
) -> Reading:
    """A large file is read in the background, with a bar and a way to stop."""

    def work(progress: Progress) -> None:
        mine.read(chosen, progress)

    if not _is_ready(mine, chosen):
        # A key is never used twice, since the upload remembers only its last reading.
        wait_for(
            ("reading", mine.identity, str(chosen), mine.readings), work, SEARCHING, on_stop=on_stop
        )
    return mine.read(chosen)
