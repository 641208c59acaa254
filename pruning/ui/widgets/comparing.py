"""What Compare and Sweep share: runs that fill in, the verdict on them, and their table."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from pruning.comparison import limits, scheduling, sentences
from pruning.comparison.axes import Axis
from pruning.comparison.comparison import Comparison
from pruning.comparison.findings import Findings
from pruning.comparison.overview import Overview
from pruning.experiment.settings import Settings
from pruning.parameters import SELECTION_ROWS, SELECTION_SHARE
from pruning.paths import APP_ROOT
from pruning.ui.shell import runs, url
from pruning.ui.shell.jobs import REPEATING
from pruning.ui.shell.state import Visit, in_session
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import session
from pruning.ui.shell.waiting import NotReady, follow
from pruning.ui.widgets import controls, explore_link, figures, tables

if TYPE_CHECKING:
    from pruning.data.dataset import Origin


def pick_seeds(settings: Settings) -> int:
    """Where a table of predictions fixes the test rows, more seeds would only feign certainty."""
    if runs.runner().has_fixed_split:
        return 1
    return controls.control(limits.seeds_for(settings), width=120)


def gather(variants: Mapping[str, Settings], seeds: int) -> tuple[Comparison, bool]:
    """The comparison so far, and whether it is complete. With no run yet, raises `NotReady`."""
    each = scheduling.seeds_from(next(iter(variants.values())).seed, seeds)
    runner, cells = runs.runner(), scheduling.schedule(variants.values(), each)
    limits.check_limits(cells)
    outcomes, is_complete = scheduling.finished(runner, cells), True
    # One container whatever it holds, so that the charts below keep their places as they grow.
    with st.container():
        if len(outcomes) < len(cells):
            key = tuple((runner.key(cell), cell) for cell in cells)
            work = partial(scheduling.run_cells, runner, cells, remember=True)
            latest, is_complete = follow(key, work, REPEATING)
            outcomes |= latest or {}
        comparison = Comparison.of(variants, each, outcomes)
        for refusal in comparison.describe_refusals():
            st.warning(literal(refusal), icon=":material/warning:")
    if not comparison.entries:
        raise NotReady
    return comparison, is_complete


def show_verdict(found: Findings, seeds: int, wanted: int, is_complete: bool) -> None:
    """The findings in words, with how far they have come. `wanted` entries were asked for."""
    comparison, (headline, details) = found.comparison, found.sentences
    if (count := len(comparison.entries)) + len(comparison.refusals) < wanted:
        details += f" Only {count} of the {wanted} have a result so far, so this may change."
    if comparison.seeds < seeds:
        details += f" So far {comparison.seeds} of {seeds} seeds."
    elif 1 < seeds < limits.SEEDS.default:
        details += f" With only {seeds} seeds the intervals are very wide: add more to narrow them."
    with st.container(border=True, gap=None, key="score-pruned"):
        st.markdown(f"**{literal(headline)}**  \n{literal(details)}")
        for note in found.metric_notes:
            st.caption(literal(note))
        if is_complete and (limit := found.resolution):
            _offer_ways_on(found, limit, seeds)


def _offer_ways_on(found: Findings, limit: str, seeds: int) -> None:
    """Where real data cannot tell, generated data or many datasets may."""
    from pruning.study.from_comparison import study_settings  # Late, as few pages need it.

    settings = found.comparison.first.settings
    st.space("xsmall")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(literal(limit), width="stretch")
        if settings.is_generated or not settings.can_train:
            return
        purpose = "The same question where each seed draws new rows, and tests on 5,000."
        st.button("Ask generated data", on_click=_turn_to_generated_data, help=purpose)
        purpose = "Run the same as a study of the small bundled datasets. It takes a minute or two."
        if not isinstance(found, Overview) and st.button("Ask many datasets", help=purpose):
            in_session(Visit).study_to_run = study_settings(found, seeds, across_datasets=True)
            st.switch_page(APP_ROOT / "pages" / "study.py", query_params={"study": "run"})


def _turn_to_generated_data() -> None:
    url.write("dataset", "wave")
    for name in (name for name in ("sweep", "against") if url.peek(name) == SELECTION_SHARE.name):
        url.write(name, SELECTION_ROWS.name)


def stand_in(comparison: Comparison, reference: str) -> str:
    """The reference or, with a word to that effect, the entry that takes its place."""
    if reference not in comparison.entries:
        st.caption(literal(f"{reference} has no result, so gaps are from {comparison.first.name}."))
    return comparison.reference_for(reference)


def origin() -> "Origin | None":
    """How the data was read, if it is an upload."""
    upload = runs.runner().data
    return upload.origin if upload else None


def show_gaps(found: Findings) -> None:
    figures.show(found.chart("gaps"), key="gaps", found=found)
    st.caption(literal(sentences.interval_kind(found.in_focus)))


def show_table(comparison: Comparison, reference: str, axis: Axis | None = None) -> None:
    table, metric = comparison.standings(reference), comparison.metric
    number = st.column_config.NumberColumn
    shown = {
        "name": st.column_config.TextColumn(axis.title if axis else "Method"),
        "size": number("Models kept", format="%.1f"),
        "p_value": number("p", format="%.2g", help="Two-sided, and for this gap alone."),
        "verdict": st.column_config.TextColumn("Verdict"),
    }
    score, gap = ("%.1f%%", "%+.1f") if metric.is_share else ("%.3f", "%+.3f")
    for name, label, pattern in [
        ("evaluation", "Evaluation", score),
        ("test", "Test", score),
        ("gap", "Gap", gap),
        ("gap_low", "95% from", gap),
        ("gap_high", "95% to", gap),
    ]:
        table[name] = metric.gap_scale * np.array(table[name], dtype=float)
        shown[name] = number(label, format=pattern)
    called = axis.phrase(reference) if axis else reference
    tables.show(
        comparison.headed(table),
        "standings",
        f"Mean {metric.label} over the seeds, with gaps from {called}",
        caption=comparison.describe(),
        column_config=comparison.headed(shown),
        placeholder="",
        height="content",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f"Follow seed {comparison.first.settings.seed} step by step:", width="content")
        for name, entry in comparison.entries.items():
            label = literal(axis.heading(name) if axis else name)
            explore_link.to_explore(label, session.query_of(entry.settings))
