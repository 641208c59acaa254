"""Our stored reruns of the two papers, and the figures that the EPRL paper printed."""

import tomllib
from functools import cache
from pathlib import Path

import pandas as pd

from pruning.library.registry import LIBRARY
from pruning.parameters import MODELS
from pruning.search.metrics import ACCURACY
from pruning.study.store import read_store
from pruning.study.study import Study
from pruning.study.tables import Tables

FOLDER = Path(__file__).with_name("stored")
PAPERS = ("greedy-2012", "eprl-2009")
STORED = (*PAPERS, "auto", "modern", "searches")
EPRL_METHODS = {
    "heterogeneous": ("FS", "EPRL", "SF", "V", "SMT"),
    "homogeneous": ("FS", "EPRL", "V", "SMT"),
}


@cache
def stored_study(name: str) -> Study:
    """The shipped results of a preset. Callers share one object: do not change it."""
    return read_store(FOLDER / f"{name}.jsonl.gz")


@cache
def published(kind: str, quantity: str) -> pd.DataFrame:
    """The EPRL paper's table of "accuracy", in per cent, or of "size", for a kind of library."""
    figures = tomllib.loads((FOLDER / "eprl-2009-published.toml").read_text(encoding="utf-8"))
    return pd.DataFrame(figures[kind][quantity], pd.Index(figures["datasets"], name="dataset"))


def kind_of(tables: Tables) -> str:
    return tables.entry.arguments[LIBRARY.name]


def follows_eprl_paper(tables: Tables) -> bool:
    """Whether the library has that paper's size, its methods and some of its datasets."""
    methods = EPRL_METHODS.get(kind_of(tables))
    return bool(
        methods
        and tables.metric == ACCURACY
        and set(methods) <= set(tables.methods)
        and tables.entry.arguments[MODELS.name] == 100
        and set(tables.cells) & set(published(kind_of(tables), "size").index)
    )


def beside_published(tables: Tables, quantity: str) -> pd.DataFrame:
    """The paper's figure and ours for each method and dataset that both have, and their means."""
    theirs = published(kind_of(tables), quantity)
    ours = 100 * tables.scores if quantity == "accuracy" else tables.size
    shared = [dataset for dataset in ours.index if dataset in theirs.index]
    columns = {
        f"{method} {whose}": table.loc[shared, method]
        for method in theirs
        for whose, table in (("paper", theirs), ("ours", ours))
    }
    both = pd.DataFrame(columns)
    both.loc["Mean"] = both.mean()
    return both


def method_groups(tables: Tables) -> dict[str, tuple[str, ...]]:
    """The sets of methods that the papers compare, by the words for them."""
    groups = {}
    if follows_eprl_paper(tables):
        groups["The paper's methods"] = EPRL_METHODS[kind_of(tables)]
    variants = tables.variants
    if len(variants) > 1:
        groups["Greedy variants"] = tuple(variants.index)
        for name, rows in variants.groupby("set", sort=False):
            groups[f"Variants on the {str(name).lower()}"] = tuple(rows.index)
        order = tables.of_variants.mean_ranks.index
        baselines = [name for name in ("ALL", "BSM", "BEST") if name in tables.methods]
        groups["Best, worst and baselines"] = (order[0], order[-1], *baselines)
    groups["All methods"] = tables.methods
    distinct = {frozenset(methods): words for words, methods in groups.items()}
    return {
        words: methods
        for words, methods in groups.items()
        if distinct[frozenset(methods)] == words and (len(methods) > 1 or methods == tables.methods)
    }


def learner_and_baselines(tables: Tables) -> tuple[str, list[str]]:
    """The method that learns for most periods, and the usual others to rank it among."""
    entries = tables.entry.methods
    usual = next(iter(method_groups(tables).values()))
    others = [entry.label for entry in entries if entry.method != "EPRL" and entry.label in usual]
    return max(tables.periods, key=tables.periods.__getitem__), others
