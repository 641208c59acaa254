"""The views of the Study page."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from pruning.charts import study as charts
from pruning.charts.comparison.ranks import MOST_PAIRED, critical_difference_chart, pairs_chart
from pruning.comparison.ranks import USUAL_ALPHA
from pruning.export.journal_tables import ranks_table
from pruning.export.latex import as_latex
from pruning.export.naming import file_name
from pruning.export.tables import as_csv, columns_of
from pruning.parameters import Choice
from pruning.study.replication import papers
from pruning.study.replication.verdicts import RULES, ClaimVerdict
from pruning.study.report import summary_table
from pruning.study.store import as_store
from pruning.study.tables import Tables, dataset_table, run_table
from pruning.ui.shell.text import literal
from pruning.ui.study.picker import pick_methods
from pruning.ui.study.source import Analysis
from pruning.ui.widgets import controls, figures, tables

SIGNIFICANCE = Choice(
    "significance",
    "Significance α",
    "The risk of calling a difference real when it is luck; the papers use 0.10.",
    "0.1",
    {"0.1": "0.10", "0.05": "0.05", "0.01": "0.01"},
)
_BEST_CELL = "background-color: rgba(99, 102, 241, 0.22); font-weight: 600"
_BADGES = dict(zip(ClaimVerdict, (":green-badge[✓", ":gray-badge[?", ":red-badge[✗"), strict=True))


@dataclass(frozen=True)
class StudyView:
    label: str
    show: Callable[[Analysis, Tables], None]
    applies: Callable[[Analysis, Tables], Any] = lambda analysis, everything: True


def _verdicts_of(analysis: Analysis, everything: Tables) -> pd.DataFrame:
    return analysis.verdicts[analysis.verdicts["Library"] == everything.library]


def _verdicts(analysis: Analysis, everything: Tables) -> None:
    rows = _verdicts_of(analysis, everything)[["Verdict", "Claim", "Paper", "Ours"]]
    tally = " · ".join(f"{one}: {(rows['Verdict'] == one).sum()}" for one in ClaimVerdict)
    title = f"The paper's conclusions on this library ({tally})"
    tables.show(rows, "verdicts", title, caption=everything.describe(), draw=_draw_verdicts)
    st.caption(RULES)


def _draw_verdicts(rows: pd.DataFrame, **_: Any) -> None:
    """A data grid would cut the sentences short, and cannot stack them on a phone."""
    for verdict, claim, paper, ours in rows.itertuples(index=False):
        left, right = st.container(border=True).columns([2, 3], gap="xsmall")
        left.markdown(f"**{literal(claim)}**  \n{_BADGES[verdict]} {verdict}]")
        right.markdown(f":gray[Paper:] {literal(paper)}  \n:gray[Ours:] {literal(ours)}")


def _ranks(analysis: Analysis, everything: Tables) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = pick_methods(analysis, everything)
        alpha = float(controls.control(SIGNIFICANCE))
    ranks = analysis.ranks(chosen, alpha)
    st.markdown(literal(ranks.describe()))
    figures.show(critical_difference_chart(ranks), "critical-difference")
    if len(chosen.methods) <= MOST_PAIRED:
        figures.show(pairs_chart(ranks), "pairs")
    else:
        st.caption(f"Choose up to {MOST_PAIRED} methods to see the test of each pair.")


def _factors(analysis: Analysis, everything: Tables) -> None:
    for quantity in ("rank", "size"):
        figures.show(charts.factors_chart(everything, quantity), f"{quantity}-by-factor")


def _size(analysis: Analysis, everything: Tables) -> None:
    chosen = pick_methods(analysis, everything)
    figures.show(charts.rank_against_size_chart(chosen), "rank-against-size")
    summary = summary_table(chosen)
    _numbers(summary, "summary", "Means over the datasets", chosen, digits=2)
    st.caption("Both times are processor time: to train the method's library, and to prune it.")


def _families(analysis: Analysis, everything: Tables) -> None:
    if everything.variants["measure"].nunique() > 1:
        figures.show(charts.family_mix_chart(everything, by_measure=True), "mix-by-measure")
    figures.show(charts.family_mix_chart(everything), "mix-by-method")


def _curves(analysis: Analysis, everything: Tables) -> None:
    with st.container(horizontal=True, width=420):
        datasets = list(everything.cells)
        dataset = controls.pick("curves_dataset", "Dataset", "Whose curves to draw.", datasets)
        words = "A greedy method is drawn beside its twin of the other direction."
        method = controls.pick("curves_method", "Method", words, everything.methods, "FSFSD")
    variants, twins = everything.variants.drop(columns="direction"), [method]
    if method in variants.index:
        twins = list(variants.index[(variants == variants.loc[method]).all(axis=1)])
    figures.show(charts.curves_chart(everything, dataset, twins[:2]), "curves")


def _periods(analysis: Analysis, everything: Tables) -> None:
    figures.show(
        charts.periods_chart(everything, *papers.learner_and_baselines(everything)), "periods"
    )
    st.caption("Only EPRL's answer changes: the other methods' ranks move because it passes them.")


def _effects(analysis: Analysis, everything: Tables) -> None:
    with st.container(horizontal=True, width=420):
        names = {effect.parameter: effect.words for effect in analysis.effects}
        name = controls.pick("effect_of", "Parameter", "One that the study varies.", names)
        series = {effect.series: effect for effect in analysis.effects if effect.parameter == name}
        words = "With all else that stays fixed."
        effect = series[controls.pick("effect_on", "Method", words, list(series))]
    st.markdown(literal(effect.describe()))
    figures.show(charts.effect_chart(effect), "effect")
    _numbers(effect.summary(), "effect", effect.title, everything, effect.decimals)


def _tables(analysis: Analysis, everything: Tables) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = pick_methods(analysis, everything)
        if chosen.can_be_compared:
            controls.download(
                "For a journal (LaTeX)",
                lambda: as_latex(ranks_table(analysis.ranks(chosen, USUAL_ALPHA))),
                file_name(f"{analysis.study.plan.name}-scores", "tex"),
                "Mean ± standard deviation, the best in bold, mean ranks and win/tie/loss.",
            )
    metric, scale = chosen.metric, chosen.metric.gap_scale
    heading = f"Test {metric.label}{', per cent' if metric.is_share else ''}"
    top = "min" if metric.lower_is_better else "max"
    spread = f"Standard deviation of {metric.label} between repeats"
    for key, title, table, best in (
        ("accuracy", heading, scale * chosen.scores, top),
        ("rank", "Rank", chosen.ranks, "min"),
        ("size", "Models kept", chosen.size, "min"),
        ("deviation", spread, scale * chosen.deviation, ""),
    ):
        mean = table.mean().to_frame("(Mean)" if "Mean" in table.index else "Mean").T
        table = pd.concat([table, mean]).rename_axis(index="Dataset", columns="Method")
        marks = table.eq(table.agg(best, axis=1), axis=0) if best else None
        if len(table.columns) > len(table):  # A page has more room downwards.
            table, marks = table.T, None if marks is None else marks.T
        _numbers(table, key, title, chosen, 1 if key == "size" else 2, marks)
    st.caption("Shading marks each dataset's best score, best rank and smallest ensemble.")


def _published(analysis: Analysis, everything: Tables) -> None:
    for quantity, title in (("accuracy", "Test accuracy, per cent"), ("size", "Models kept")):
        both = papers.beside_published(everything, quantity).rename_axis("Dataset")
        _numbers(both, f"published-{quantity}", f"{title}: paper and ours", everything, 1)
    st.caption("The paper used Weka's models and its own splits, so rows differ by chance too.")


def _data(analysis: Analysis, everything: Tables) -> None:
    study = analysis.study
    rows = dataset_table(study).drop(columns="Note", errors="ignore")
    tables.show(rows, "datasets", "Datasets", caption=study.plan.name, height="content")
    notes = [f"**{literal(d.name)}:** {literal(d.note)}" for d in study.datasets.values() if d.note]
    st.caption("  \n".join(notes))
    if study.plan.name == "greedy-2012" and "gina" not in study.datasets:
        st.caption("The paper's fourteenth dataset, gina, was not run.")
    with st.container(horizontal=True):
        name, purpose = file_name(study.plan.name, ""), "A row for each method in each cell."
        controls.download(
            "Every run (.csv)", lambda: as_csv(columns_of(run_table(study))), f"{name}csv", purpose
        )
        name, purpose = f"{name}jsonl.gz", "These results, to load here again."
        controls.download(
            "The store (.jsonl.gz)", lambda: gzip.compress(as_store(study)), name, purpose
        )


def _numbers(
    table: pd.DataFrame, key: str, title: str, source: Tables, digits: int, marks: Any = None
) -> None:
    style = table.style.format(precision=digits, na_rep="")
    if marks is not None:
        style.apply(lambda _: marks.map({True: _BEST_CELL, False: ""}.get), axis=None)
    number = st.column_config.NumberColumn(format=f"%.{digits}f")
    names = st.column_config.Column(width=24 + 7 * max(8, *map(len, table.index)))
    tables.show(
        style,
        key,
        title,
        caption=source.describe(),
        hide_index=False,
        height="content",
        row_height=28,
        column_config={"_index": names} | dict.fromkeys(table, number),
    )


VIEWS = {
    "verdicts": StudyView("Verdicts", _verdicts, lambda *both: len(_verdicts_of(*both))),
    "ranks": StudyView("Ranks", _ranks, lambda _, found: found.can_be_compared),
    "effects": StudyView("Parameters", _effects, lambda analysis, _: analysis.effects),
    "factors": StudyView("Factors", _factors, lambda _, found: len(found.variants) > 1),
    "size": StudyView("Size", _size),
    "families": StudyView("Families", _families, lambda _, found: len(found.families) > 1),
    "curves": StudyView(
        "Curves", _curves, lambda _, found: any(map(found.with_curves, found.cells))
    ),
    "periods": StudyView("Periods", _periods, lambda _, found: found.periods),
    "tables": StudyView("Tables", _tables),
    "published": StudyView(
        "Beside the paper", _published, lambda _, t: papers.follows_eprl_paper(t)
    ),
    "datasets": StudyView("Datasets", _data),
}
