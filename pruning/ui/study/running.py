"""A study run on the page. Its finished cells stay until the visitor discards them."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from cachetools import LRUCache

from pruning.comparison.limits import MOST_MODELS_TRAINED
from pruning.comparison.scheduling import in_this_thread
from pruning.data.catalogue import catalogue
from pruning.data.wording import counted
from pruning.errors import InputError
from pruning.library.recipe import software
from pruning.parameters import MODELS, SUBSET
from pruning.progress import Progress
from pruning.study.plan import Plan
from pruning.study.resuming import grown
from pruning.study.run import run_study
from pruning.study.settings_file import PRESET_FOLDER, parse_plan
from pruning.study.study import Study
from pruning.ui.shell import url, waiting
from pruning.ui.shell.jobs import REPEATING
from pruning.ui.shell.state import Visit, in_session
from pruning.ui.shell.text import literal

MOST_RUNS, MOST_METHODS, MOST_ROWS, MOST_FEATURES, MOST_MINUTES = 4000, 150, 5000, 100, 10
LIMITS = (
    f"Here a study may have {MOST_RUNS:,} runs, {MOST_METHODS} methods a library, "
    f"{MOST_MODELS_TRAINED:,} models to train, and catalogue datasets of up to {MOST_ROWS:,} rows "
    f"and {MOST_FEATURES} features. It stops after {MOST_MINUTES} minutes."
)
_ELSEWHERE = "Make it smaller, or use the command pruning study run, which has no limits."
_TOKEN, _HANDED_NAME = "study_run", "across datasets"


@dataclass(eq=False)
class _Run:
    """It outlives its jobs and its visitor's session, and so does a pause."""

    study: Study
    settings: str
    is_paused: bool = False

    def __post_init__(self) -> None:
        self.shown = self.study.snapshot()

    def work(self, progress: Progress) -> bool:
        def publish(_: object) -> None:
            self.shown = self.study.snapshot()
            progress.publish(self.shown)

        workers = partial(in_this_thread, most_seconds=60 * MOST_MINUTES)
        run_study(self.study, progress, workers, listener=publish)
        return True

    def pause(self) -> None:
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused = False
        waiting.resume(self)


@dataclass
class _Own:
    token: str | None = None
    run: _Run | None = None


# By a token in the address that nobody can guess, so that a reload finds its study again.
_RUNS: LRUCache[str, _Run] = LRUCache(128)
_lock = threading.Lock()


def show() -> Study | None:
    """Draws the settings and the progress. Returns the results so far."""
    run = _current()
    if (handed := in_session(Visit).study_to_run) and not (run and run.shown.cells):
        check_limits(plan := parse_plan(handed.encode(), _HANDED_NAME))
        _keep(_Run(Study(plan, software()), handed))
        url.rerun()
    with st.expander("Settings", expanded=run is None or bool(handed)):
        _show_settings(run)
    if run is None:
        return None
    is_over = not run.is_paused and waiting.follow(run, run.work, REPEATING, on_stop=run.pause)[1]
    study = run.shown
    is_whole = study.finished == study.plan.cells
    if is_over and not (is_whole or study.failures):
        st.warning(f"The study was stopped after {MOST_MINUTES} minutes. {_ELSEWHERE}")
    if is_over or run.is_paused:
        with st.container(horizontal=True, vertical_alignment="center"):
            if not is_whole:
                purpose = "Run the cells that are missing."
                st.button("Continue", on_click=run.resume, type="primary", help=purpose)
            st.button("Discard", on_click=_discard, help="Forget these results for good.")
            st.caption(
                "This address holds the results while the server runs. To keep them for longer, "
                "download the store under Datasets."
            )
    return study


def offer_to_continue(study: Study, on_start: Callable[[], None]) -> None:
    """A button that runs what a loaded store lacks, or why it cannot be run here."""
    try:
        if study.plan.describe_missing_plug_ins():
            return
        if any(record.source == "file" for record in study.datasets.values()):
            raise InputError("It uses files of your own. Run its command again to finish it.")
        check_limits(study.plan)
        resumed = grown(study, study.plan, software())
    except InputError as error:
        st.caption(literal(f"This unfinished study cannot be continued here: {error}"))
        return

    def start() -> None:
        _keep(_Run(resumed, "# The settings are those of the store that you loaded."))
        on_start()

    is_taken = bool((run := _current()) and run.shown.cells)
    purpose = "First discard the study that you ran here." if is_taken else "Run the missing cells."
    st.button(
        "Continue this study", on_click=start, type="primary", disabled=is_taken, help=purpose
    )


def _current() -> _Run | None:
    own = in_session(_Own)

    def find(token: str) -> str:
        with _lock:
            run = own.run if token == own.token else _RUNS.get(token)
        if run is None:
            raise InputError(
                "This server no longer holds that study. If you downloaded its store, choose "
                "“Load your results” under Study. Otherwise run it again."
            )
        own.token, own.run = token, run
        return token

    url.read(_TOKEN, find, own.token, optional=own.token is None)
    return own.run


def _keep(run: _Run) -> None:
    in_session(Visit).study_to_run = ""
    with _lock:
        _RUNS[token := uuid.uuid4().hex] = run
    url.write(_TOKEN, token)


def _discard() -> None:
    own = in_session(_Own)
    with _lock:
        _RUNS.pop(own.token or "", None)
    own.token = own.run = None
    url.forget(_TOKEN)


def _show_settings(run: _Run | None) -> None:
    left, right = st.columns(2)
    file: Any = left.file_uploader(
        "Settings of your own",
        type=["toml"],
        key="study-settings",
        max_upload_size=1,
        help="A file like the one shown, naming datasets of the catalogue.",
    )
    left.caption(LIMITS)
    handed = in_session(Visit).study_to_run.encode()
    content = file.getvalue() if file else handed or (PRESET_FOLDER / "quick.toml").read_bytes()
    text = run.settings if run and not (file or handed) else content[:3000].decode(errors="replace")
    right.code(text, "toml", wrap_lines=True)
    if run and text == run.settings:
        return
    try:
        plan = parse_plan(content, file.name.removesuffix(".toml") if file else "quick")
        check_limits(plan)
        study = _on_top_of(run, plan)
    except InputError as error:
        left.error(literal(error), icon=":material/error:")
        return
    left.button(
        f"Run {counted(plan.cells - study.finished, 'cell')}",
        key="study-start",
        type="primary",
        on_click=lambda: _keep(_Run(study, text)),
        help="Train and prune in the background; the figures fill in as cells finish.",
    )


def _on_top_of(run: _Run | None, plan: Plan) -> Study:
    if not (run and run.shown.cells):
        return Study(plan, software())
    try:
        return grown(run.shown, plan, software())
    except InputError as error:
        raise InputError(
            f"These settings do not add to the study below, as {error} Discard it first."
        ) from error


def check_limits(plan: Plan) -> None:
    """Refuse a study that is too large for a shared server."""
    if strange := [each.name for each in plan.datasets if each.name not in catalogue()]:
        raise InputError(f"{strange[0]} is not in the catalogue. {_ELSEWHERE}")
    entries = [catalogue()[dataset.name] for dataset in plan.datasets]
    splits = plan.cells // len(plan.libraries)
    # Libraries that are subsets of one are trained once.
    trained = {
        repr({**x.arguments, SUBSET.name: None}): x.arguments[MODELS.name] for x in plan.libraries
    }
    amounts = {
        "runs": (splits * sum(len(x.methods) for x in plan.libraries), MOST_RUNS),
        "models to train": (splits * sum(trained.values()), MOST_MODELS_TRAINED),
        "methods for a library": (max(len(x.methods) for x in plan.libraries), MOST_METHODS),
        "rows in a dataset": (max(entry.rows for entry in entries), MOST_ROWS),
        "features in a dataset": (max(entry.features for entry in entries), MOST_FEATURES),
    }
    for what, (amount, most) in amounts.items():
        if amount > most:
            raise InputError(
                f"This study has {amount:,} {what}, and the limit here is {most:,}. {_ELSEWHERE}"
            )
