"""Where the Study page's results come from: shipped, uploaded, or run here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import pandas as pd
import streamlit as st

from pruning.comparison.ranks import Ranks
from pruning.errors import InputError
from pruning.parameters import Choice
from pruning.study.effects import Effect, effects
from pruning.study.replication import papers
from pruning.study.replication.claims import verdict_table
from pruning.study.store import parse_store
from pruning.study.study import Study
from pruning.study.tables import Tables
from pruning.ui.shell import url, waiting
from pruning.ui.shell.state import in_session, remembered
from pruning.ui.shell.text import literal
from pruning.ui.study import running

SOURCE = Choice(
    "study",
    "Study",
    "Our stored studies, a small one run now, or a file of your own results.",
    "greedy-2012",
    {
        "greedy-2012": "Greedy algorithms (2012)",
        "eprl-2009": "Reinforcement learning (2009)",
        "auto": "AUTO against its rivals",
        "modern": "The greedy study on modern models",
        "searches": "Other searches against greedy search",
        "run": "Run a study here",
        "upload": "Load your results",
    },
)
_MOST_UPLOAD_MB = 20
_MOST_DRAWN = {"datasets": 200, "libraries": 150, "methods": 150, "families": 20}


class Analysis:
    """A study with what has been worked out from it, so that a rerun of the page is instant."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.tables = lru_cache(8)(partial(Tables, study))
        self.ranks: Callable[[Tables, float], Ranks] = lru_cache(8)(Tables.compared)

    def all_of(self, library: str) -> Tables:
        return self.tables(library, Tables.of(self.study, library).methods)

    @cached_property
    def effects(self) -> list[Effect]:
        return effects(self.study)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        return verdict_table(self.study)


def analysis_of(source: str) -> Analysis:
    """Draws what the source needs from the visitor. Until there are results, raises `NotReady`."""
    if source in papers.STORED:
        return _stored(source)
    study = running.show() if source == "run" else _uploaded()
    if study is None:
        raise waiting.NotReady
    if study.failures:
        st.warning("  \n".join(map(literal, study.failures[:5])), icon=":material/warning:")
    if study.skipped_lines:
        st.warning(f"Damaged lines were skipped: {study.skipped_lines}.", icon=":material/warning:")
    for words in study.plan.describe_missing_plug_ins():
        st.info(literal(words), icon=":material/extension:")
    if not study.cells:
        st.caption("No cell of this study has finished yet.")
        raise waiting.NotReady
    return remembered("analysis", id(study), lambda: Analysis(study))


@cache
def _stored(name: str) -> Analysis:
    return Analysis(papers.stored_study(name))


@dataclass
class _Loaded:
    file_id: str = ""
    study: Study | None = None


def _uploaded() -> Study | None:
    file = st.file_uploader(
        "Results of `pruning study run`",
        type=["jsonl", "gz"],
        key="study-results",
        max_upload_size=_MOST_UPLOAD_MB,
        help="A .jsonl or .jsonl.gz file, finished or not; it stays in memory, for you alone.",
    )
    # Kept apart from the widget, which forgets its file when the visitor leaves the page.
    loaded = in_session(_Loaded)
    if file and file.file_id != loaded.file_id:
        try:
            _check_drawable(new := parse_store(file.getvalue(), file.name, _MOST_UPLOAD_MB << 20))
            loaded.file_id, loaded.study = file.file_id, new
        except InputError as error:
            st.error(literal(error), icon=":material/error:")
    if (study := loaded.study) and study.finished < study.plan.cells:
        running.offer_to_continue(study, on_start=lambda: url.write(SOURCE.name, "run"))
    return study


def _check_drawable(study: Study) -> None:
    plan = study.plan
    amounts = {
        "datasets": len(plan.datasets),
        "libraries": len(plan.libraries),
        "methods": max(len(library.methods) for library in plan.libraries),
        "families": len({family for run in study.runs for family in run.families}),
    }
    for what, most in _MOST_DRAWN.items():
        if amounts[what] > most:
            raise InputError(
                f"These results have {amounts[what]:,} {what}, and the page draws up to {most}. "
                "Use the command pruning study report."
            )
