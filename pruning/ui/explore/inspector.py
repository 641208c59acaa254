"""The step inspector: why the search moved this model, and what came of it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st

from pruning.charts.run.candidates import candidates_chart
from pruning.experiment.result import Result
from pruning.explain import narration
from pruning.explain.candidate_scores import Contest, contest_of, deciding_measure
from pruning.explain.move import Move
from pruning.ui.explore import worked_formula
from pruning.ui.shell import example, runs
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import figures, tables

_STYLE = Path(__file__).with_name("inspector.css")


def show(result: Result, step: int | None) -> bool:
    """Inspect a step, from 0; None is the chosen one. Returns False while scores are awaited."""
    if len(result.selection.ensembles) == 1:
        return True
    st.html(_STYLE)
    move, contest, is_ready = Move.at(result, step), None, False
    name = None if move.model is None else result.library.names[move.model]
    box = st.container(key="inspector")
    box.subheader(literal(f"Why {name}?") if name else "What this step changed", anchor=False)
    # Every part has a place of its own, so that late scores shift nothing else in the browser.
    with box.container(key="why"), suppress(NotReady):
        contest, is_ready = _contest(move), True
        if contest and (tie := narration.tie_break(contest)):
            st.markdown(f":orange-badge[Decided by a tie] {literal(tie)}")
    with box.container():
        if contest:
            key = result, move.step, "candidates"
            figures.show(runs.cached(key, partial(candidates_chart, contest)), "candidates")
    with box.container():
        if not move.is_start:
            _show_details(move, contest)
        elif is_ready and not contest:
            st.caption("This is where the search starts. Go to the next step to see a move.")
    return is_ready


def _contest(move: Move) -> Contest | None:
    if example.holds(move.result):
        return example.contest(move)
    if deciding_measure(move) is None:
        return contest_of(move)
    return runs.shared((move.result, move.step), lambda _: contest_of(move))


def _show_details(move: Move, contest: Contest | None) -> None:
    if contest and contest.measure:
        left, right = st.columns(2)
        with left.container(border=True, height="stretch", key="formula"):
            worked_formula.show(contest, contest.measure)
    else:
        right = st.container()
    with right.container(border=True, height="stretch", key="effect"):
        _show_effect(move)


def _show_effect(move: Move) -> None:
    effect, classes = move.evaluation, move.result.library.evaluation.classes
    rows = move.result.settings.need.rows
    st.markdown(
        f"**On the {rows}** {narration.outcome(move, 'evaluation')}.  \n"
        f"**On the test set**, unseen by the search, {narration.outcome(move, 'test')}."
    )
    changed = np.append(np.flatnonzero(effect.fixed), np.flatnonzero(effect.broken))
    if not len(changed):
        moved = np.count_nonzero(~np.isclose(move.margins(move.after), move.margins(move.before)))
        st.caption(
            "No example changed between right and wrong. The lead of the true class "
            f"moved on {moved:,} of them, which later steps may build on."
        )
        return
    import pandas as pd  # Late, because it is slow to import.

    examples = pd.DataFrame(
        {
            "Example": changed,
            "Effect": np.where(effect.fixed[changed], "Fixed", "Broken"),
            "True class": classes[effect.truth[changed]],
            "Vote before": classes[effect.before[changed]],
            "Vote after": classes[effect.after[changed]],
        }
    )
    effects = st.column_config.MultiselectColumn(options=["Fixed", "Broken"], color=["blue", "red"])
    tables.show(
        examples,
        "changed",
        "Examples fixed and broken",
        caption=f"{move.result.settings.describe()} · step {move.step + 1}",
        height="content" if len(changed) <= 8 else 300,
        column_config={"Effect": effects},
    )
