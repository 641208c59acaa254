"""Whatever can be saved or drawn becomes a `Subject` here, and nothing later asks what it was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go

from pruning.charts.chart import Chart
from pruning.charts.run.overlay import overlay_chart
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.export.notebook_figure import restyled
from pruning.export.notebooks.cells import findings_notebook, notebook
from pruning.export.tables import CaptionedTable, TableColumn, columns_of
from pruning.export.view import View


@dataclass(frozen=True)
class Subject:
    """Its `table` for LaTeX and its `numbers` for CSV are its chart's unless given."""

    chart: Callable[[View], Chart]
    table: Callable[[], CaptionedTable] | None = None
    notebook: Callable[[View], bytes] | None = None
    result: Result | None = None
    numbers: Callable[[], Sequence[TableColumn]] | None = None


def subject_of(thing: Any) -> Subject:
    if isinstance(thing, Result):
        return Subject(
            lambda view: view.chart_of(thing),
            partial(_results_table, [thing]),
            partial(notebook, thing),
            thing,
        )
    if isinstance(thing, list | tuple) and thing and all(isinstance(r, Result) for r in thing):
        return Subject(
            lambda view: overlay_chart(thing, view.scale, view.panels or ["curves"]),
            partial(_results_table, thing),
        )
    if isinstance(thing, Chart):
        return Subject(lambda _: thing)
    if isinstance(thing, go.Figure):
        return Subject(lambda view: restyled(thing).only(view.panels))
    return _of_many_runs(thing)


def _of_many_runs(thing: Any) -> Subject:
    # Late, so that saving a result waits for neither pandas nor SciPy.
    from pruning.blending.blend import Blend
    from pruning.comparison.findings import Findings
    from pruning.comparison.ranks import Ranks
    from pruning.export import journal_tables

    if isinstance(thing, Ranks):
        table = partial(journal_tables.ranks_table, thing)
        return Subject(partial(_one_of, thing), table=table, numbers=lambda: table().numbers or ())
    if isinstance(thing, Findings):
        return Subject(
            partial(_one_of, thing),
            partial(journal_tables.findings_table, thing),
            partial(findings_notebook, thing),
            numbers=lambda: columns_of(thing.summary),
        )
    if isinstance(thing, Blend):
        return Subject(lambda view: thing.chart().only(view.panels))
    raise InputError(
        f"The result cannot be of type {type(thing).__name__}. Give what an experiment's run "
        "method returns, a list of those, what compare, repeat, sweep or blend returns, or a "
        "figure from their plot methods."
    )


def _results_table(results: Any) -> CaptionedTable:
    from pruning.export.journal_tables import results_table  # Late, as above.

    return results_table(results)


def _one_of(thing: Any, view: View) -> Chart:
    name, *others = view.panels or [None]
    if others:
        raise InputError(
            f"{name!r} and {others[0]!r} are separate charts. Give one at a time, or set them side "
            "by side with to_matplotlib."
        )
    return thing.chart(name)
