"""A study's results as Markdown."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from pruning.comparison.ranks import USUAL_ALPHA
from pruning.errors import unknown
from pruning.study.effects import effects
from pruning.study.replication import papers
from pruning.study.replication.claims import verdict_table
from pruning.study.study import Study
from pruning.study.tables import Tables, dataset_table, mean_table


def summary_table(tables: Tables) -> pd.DataFrame:
    """A row a method, best first: its means over the datasets."""
    table = mean_table(tables.metric, tables.scores, tables.size)
    table.insert(0, "Mean rank", table.pop("Mean rank"))
    # Medians, since in a store before version 3 a process's first cell paid for loading code.
    table["Training (s)"] = tables.table(lambda e: np.median(e.each("training_seconds"))).mean()
    table["Choosing (ms)"] = 1000 * tables.table(lambda e: np.median(e.each("seconds"))).mean()
    if (times := tables.mean("microseconds")).notna().all(axis=None):
        table["Predicting (µs a row)"] = times.mean()
    return table.loc[tables.mean_ranks.index].rename_axis("Method")


def read_methods(study: Study, text: str) -> list[str]:
    """The labels in a list such as "FS,EPRL", in any letter case. A label may hold a comma."""
    labels = {m.label.lower(): m.label for library in study.plan.libraries for m in library.methods}
    pieces, found = text.split(","), []
    while pieces:
        joined = (",".join(pieces[:count]).strip().lower() for count in range(len(pieces), 0, -1))
        if (name := next((each for each in joined if each in labels), None)) is None:
            raise unknown("method", pieces[0].strip(), labels.values())
        found.append(labels[name])
        del pieces[: name.count(",") + 1]
    return found


def chosen_tables(study: Study, methods: Collection[str] | None) -> list[Tables]:
    """For each library that has results of these methods, or with None of any."""
    each = (Tables.of(study, library.label) for library in study.plan.libraries)
    each = (one.only([m for m in one.methods if methods is None or m in methods]) for one in each)
    return [tables for tables in each if tables.methods and tables.cells]


def markdown_report(
    study: Study,
    alpha: float = USUAL_ALPHA,
    methods: Collection[str] | None = None,
    reference: str | None = None,
) -> str:
    """The verdicts, each library's methods, the published figures beside ours, and the data."""
    return "\n\n".join(_sections(study, alpha, methods, reference)) + "\n"


def _sections(
    study: Study, alpha: float, methods: Collection[str] | None, reference: str | None
) -> Iterator[str]:
    yield f"## {_text(study.plan.name)}"
    versions = ", ".join(f"{name} {version}" for name, version in study.software.items())
    yield f"{study.finished:,} of {study.plan.cells:,} cells are finished ({versions})."
    yield from map(_text, [*study.failures, *study.plan.describe_missing_plug_ins()])
    if len(verdicts := verdict_table(study)):
        yield "### Verdicts"
        yield markdown_table(verdicts)
    for tables in chosen_tables(study, methods):
        yield f"### Methods: {_text(tables.library)}"
        if methods is not None:
            yield _text(tables.describe())
        yield markdown_table(summary_table(tables).reset_index(), digits=2)
        if tables.can_be_compared:
            yield _text((ranks := tables.compared(alpha)).describe())
            if reference in tables.methods:
                yield f"### Against {_text(reference)}: {_text(tables.library)}"
                yield markdown_table(ranks.against(reference).reset_index(), digits=3)
        for quantity in ("accuracy", "size") if papers.follows_eprl_paper(tables) else ():
            yield f"### {quantity.capitalize()} beside the paper's: {_text(tables.library)}"
            both = papers.beside_published(tables, quantity)
            yield markdown_table(both.reset_index(names="Dataset"), digits=1)
    for effect in effects(study):
        yield f"### {_text(effect.title)}"
        yield markdown_table(effect.summary().reset_index(), digits=effect.decimals)
        yield _text(effect.describe() + (f" Note: {effect.caveat}." if effect.caveat else ""))
    yield "### Datasets"
    yield markdown_table(dataset_table(study))


def _text(value: object) -> str:
    """On one line, with nothing that Markdown would act on. Names are the user's."""
    return re.sub(r"[\\`*_\[\]|$&~]|<(?=\S)", r"\\\g<0>", " ".join(str(value).split()))


def markdown_table(table: pd.DataFrame, digits: int = 0) -> str:
    def write(value: object) -> str:
        if pd.isna(value):
            return ""
        return f"{value:.{digits}f}" if isinstance(value, float) else _text(value)

    rule = ["--:" if pd.api.types.is_numeric_dtype(kind) else "---" for kind in table.dtypes]
    rows = [list(table), rule, *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(write, row))} |" for row in rows)
