"""The step inspector: why the search moved this model, and what came of it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st

from pruning.charts.candidates import candidates_chart
from pruning.charts.votes import votes_chart
from pruning.experiment.result import Result
from pruning.explain import narration
from pruning.explain.contest import Contest, contest_of, deciding_measure
from pruning.explain.move import Move
from pruning.ui.explore import formula
from pruning.ui.shell import example, runs, url
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady
from pruning.ui.widgets import controls, figures, tables

_STYLE = Path(__file__).with_name("inspector.css")


def show(result: Result, step: int | None, step_name: str) -> bool:
    """Inspect a step, counted from 0; None is the chosen one. False while scores are awaited.

    Its controls move the step that the URL keeps under `step_name`, and so the player too.
    """
    light, dark = (st.get_option(f"theme.{mode}.backgroundColor") for mode in ("light", "dark"))
    colour = f".st-key-inspector {{ --page-colour: light-dark({light}, {dark}); }}"
    st.html(f"<style>{colour}{_STYLE.read_text(encoding='utf-8')}</style>")
    with st.container(key="inspector"):
        return _show(result, step, step_name)


def _show(result: Result, step: int | None, step_name: str) -> bool:
    move, contest, is_ready = Move.at(result, step), None, False
    asked = result.selection.chosen if step is None else step
    st.subheader("Why this model?" if move.model is not None else "Inside the vote", anchor=False)
    if len(result.selection.ensembles) > 1:
        _step_controls(result, step, step_name)

    # Every part has a place of its own, so that late scores shift nothing else in the browser.
    with st.container(key="why"), suppress(NotReady):
        contest, is_ready = _contest(move), True
        st.markdown(literal(narration.unchanged(move, asked) + narration.why(move, contest)))
        if contest and (tie := narration.tie(contest)):
            st.markdown(f":orange-badge[Decided by a tie] {literal(tie)}")
    with st.container():
        if contest:
            key = result, move.step, "candidates"
            figures.show(runs.kept(key, partial(candidates_chart, contest)), "candidates")
    with st.container():
        if not move.is_start:
            _show_details(move, contest)
    ranked = contest.ranked if contest and contest.measure else None
    votes = runs.kept((result, move.step, "votes", is_ready), partial(votes_chart, move, ranked))
    figures.show(votes, "votes")
    return is_ready


def _contest(move: Move) -> Contest | None:
    if example.holds(move.result):
        return example.contest(move)
    if deciding_measure(move) is None:
        return contest_of(move)
    return runs.shared((move.result, move.step), lambda _: contest_of(move))


def _step_controls(result: Result, step: int | None, name: str) -> None:
    selection = result.selection
    number, last = (selection.chosen if step is None else step) + 1, len(selection.ensembles)
    go_to = partial(url.write, name)

    def button(label: str, purpose: str, icon: str, target: int) -> None:
        st.button(
            label,
            help=purpose,
            icon=f":material/{icon}:",
            on_click=go_to,
            args=(target,),
            disabled=not 1 <= target <= last,
        )

    size = narration.counted(int(result.steps["size"][number - 1]), "model")
    with st.container(horizontal=True, vertical_alignment="center", key="steps"):
        button("Previous", "Inspect the step before this one.", "chevron_left", number - 1)
        button("Next", "Inspect the step after this one.", "chevron_right", number + 1)
        controls.widget(
            st.slider,
            name,
            number,
            go_to,
            label=f"Step {number} of {last}, with {size}",
            help="The step to inspect; the player under the figure above moves with it.",
            min_value=1,
            max_value=last,
        )
        st.button(
            "Chosen step",
            help="Return to the step that made the ensemble which is kept.",
            on_click=url.forget,
            args=(name,),
            disabled=step is None,
        )


def _show_details(move: Move, contest: Contest | None) -> None:
    if contest and contest.measure:
        left, right = st.columns(2)
        with left.container(border=True, height="stretch", key="formula"):
            formula.show(contest, contest.measure)
    else:
        right = st.container()
    with right.container(border=True, height="stretch", key="effect"):
        _show_effect(move)


def _show_effect(move: Move) -> None:
    effect, classes = move.evaluation, move.result.library.evaluation.classes
    st.markdown(
        f"**Evaluation set:** {narration.outcome(move, 'evaluation')}  \n"
        f"**Test set**, unseen by the search: {narration.outcome(move, 'test')}"
    )
    changed = np.append(np.flatnonzero(effect.fixed), np.flatnonzero(effect.broken))
    if not len(changed):
        moved = np.count_nonzero(~np.isclose(move.margins(move.after), move.margins(move.before)))
        st.caption(
            "No evaluation example changed between right and wrong. The lead of the true class "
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
