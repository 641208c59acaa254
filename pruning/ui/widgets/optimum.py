"""The optimum that a search is chasing, where the library is small enough to know it."""

from dataclasses import replace

import streamlit as st

from pruning.charts.run.optimum import optimum_chart
from pruning.experiment.result import Result
from pruning.methods.exhaustive import OPT, best_of_each_size
from pruning.search.exhaustive_limit import MOST_EXHAUSTIBLE
from pruning.search.voting import Vote
from pruning.ui.shell import runs
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.waiting import wait_for
from pruning.ui.widgets import figures

OPTIMUM = "True optimum"


def find(result: Result) -> Result | None:
    """The best subset of the result's own library, if it can be found. May raise `NotReady`."""
    settings, library = result.settings, result.library
    combiner, method = result.selection.combiner, settings.parts.method
    if method is OPT:
        return result
    # Under another rule of voting, the best plurality vote is no ceiling.
    if len(library) > MOST_EXHAUSTIBLE or not (
        isinstance(combiner, Vote) and combiner.is_plurality
    ):
        return None
    selection = wait_for(
        (runs.runner().key(settings), settings.need, OPTIMUM),
        lambda progress: best_of_each_size(library.evaluation, progress),
        SEARCHING,
    )
    return Result(settings.with_method(OPT), library, selection)


def show(result: Result, optimum: Result, caption: str | None = None) -> None:
    """The result's ensembles under the best of each size, and how many subsets beat its choice."""
    chart = optimum_chart(result, optimum)
    figures.show(replace(chart, caption=caption or chart.caption), "optimum")
    census = optimum.selection.details
    hits = round(result.evaluation_accuracy * result.library.evaluation.examples)
    better = census[hits + 1 :].sum()
    verdict = (
        f"{better:,} of the {census.sum():,} subsets beat{'s' * int(better == 1)}"
        if better
        else f"None of the {census.sum():,} subsets beats"
    )
    st.caption(
        f"{verdict} this method's {result.evaluation_accuracy:.1%} on the evaluation set. The "
        f"optimum scores {optimum.evaluation_accuracy:.1%} there with {optimum.size} of the "
        f"models. On the test set, where nothing makes it the best, it scores "
        f"{optimum.test_accuracy:.1%} against this method's {result.test_accuracy:.1%}."
    )
