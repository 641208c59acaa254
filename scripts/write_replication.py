"""Rewrite the generated part of docs/replication.md from the stored studies."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import fill

import pandas as pd

from pruning.comparison.ranks import compare, describe_p
from pruning.study.replication import papers
from pruning.study.replication.claims import verdict_table
from pruning.study.replication.verdicts import ClaimVerdict
from pruning.study.report import chosen_tables, markdown_table, summary_table
from pruning.study.tables import Tables

PAGE = Path(__file__).parents[1] / "docs" / "replication.md"
MARK = "<!-- The rest of this page is written by: python -m scripts.write_replication -->"
GREEDY = "FSACC"
ALPHA = 0.1  # As the page's prose says.
# A long table is cut to its leaders and to the rivals that the page's prose names.
MOST_ROWS, LEADERS, RIVALS = 8, 3, ["TOPK", "BEST", "BSM", "ALL"]


def current_page() -> str:
    prose = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    parts = [part for name in papers.STORED for part in describe_study(name)]
    return "\n\n".join([prose + MARK, *parts]) + "\n"


def describe_study(name: str) -> Iterator[str]:
    study = papers.stored_study(name)
    versions = ", ".join(f"{package} {version}" for package, version in study.software.items())
    yield f"## {name}"
    progress = f"{study.finished} of {study.plan.cells} cells are finished ({versions})"
    yield f"{progress}, on {len(study.plan.datasets)} datasets."
    verdicts, libraries = verdict_table(study), chosen_tables(study, None)
    for tables in libraries:
        if len(libraries) > 1:
            yield f"### The {tables.library} library"
        own = verdicts[verdicts["Library"] == tables.library]
        holds = own["Verdict"] == ClaimVerdict.HOLDS
        if holds.any():
            yield fill(f"These hold. {'. '.join(own['Claim'][holds])}.", 110)
        if not holds.all():
            yield markdown_table(own.loc[~holds, ["Claim", "Verdict", "Paper", "Ours"]])
        yield from describe_methods(tables)
    if name == "searches":
        yield from describe_against_greedy(libraries[0])


def describe_methods(tables: Tables) -> Iterator[str]:
    means = summary_table(tables).iloc[:, :3]  # Its times are those of a busy machine.
    if len(means) > MOST_ROWS:
        means = means[means.index.isin([*means.index[:LEADERS], *RIVALS])]
    if papers.follows_eprl_paper(tables):
        for quantity in ("accuracy", "size"):
            both = papers.beside_published(tables, quantity).loc["Mean"]
            means[f"Paper's {quantity}"] = both.rename(lambda name: name.removesuffix(" paper"))
    yield markdown_table(means.reset_index(), digits=2)
    ranks = tables.compared(ALPHA)
    yield (
        f"For {len(tables.methods)} methods, Friedman's {describe_p(ranks.p_value)} and the "
        f"critical difference is {ranks.critical_difference:.2f}."
    )


def describe_against_greedy(tables: Tables) -> Iterator[str]:
    """Whether a search finds better ensembles, and whether they are better on new rows."""
    columns = {}
    for rows in ("evaluation", "test"):
        scores = tables.mean(rows)
        tests = compare(scores).against(GREEDY)
        columns[f"Points, {rows}"] = 100 * (scores.mean() - scores[GREEDY].mean())[tests.index]
        columns[f"Holm's p, {rows}"] = tests["holm_p_value"]
    table = pd.DataFrame(columns).sort_values("Points, evaluation", ascending=False)
    yield markdown_table(table.reset_index(names=f"Against {GREEDY}"), digits=3)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8", newline="\n")
