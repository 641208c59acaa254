"""One method at several values of its parameters: the Sweep page, in Python."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pruning.comparison import sentences
from pruning.comparison.axes import Axis, cell_name, combinations, find_axis, method_axis, variants
from pruning.comparison.comparison import Comparison
from pruning.comparison.findings import LOCAL_APP, Findings, check_options, prepare, run_over_seeds
from pruning.comparison.overview import Overview, one_at_a_time
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.search.metrics import METRIC

if TYPE_CHECKING:
    from pruning.charts.chart import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(Findings):
    """What `sweep` returns. `reference` and `row` are labels, of the first axis and of the rest."""

    settings: Settings
    axes: tuple[Axis, ...]
    row: str | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def rows(self) -> dict[str, Comparison]:
        """For each value of the other parameters, a sweep of the first one alone."""
        across, *others = self.axes
        rows = {
            cell_name(*labels): self.comparison.only(
                {cell_name(column, *labels): column for column in across.labels}
            )
            for labels in combinations(others)
        }
        return {name: row for name, row in rows.items() if row.entries}

    @property
    def in_focus(self) -> Comparison:
        return self.rows[self._row]

    @property
    def sentences(self) -> tuple[str, str]:
        row, axis = self.in_focus, self.axes[0]
        where = f"With {self.phrase(self._row)} · " if self._row else ""
        effect = where + sentences.effect(row, axis)
        return effect, sentences.gaps(row, self.reference_in(row), axis)

    @property
    def caveats(self) -> list[str]:
        """For each axis, what else changes with its parameter, or nothing."""
        cells = [entry.settings for entry in self.comparison.entries.values()]
        return [axis.caveat(cells) for axis in self.axes]

    @property
    def notes(self) -> tuple[str, ...]:
        pairs = zip(self.axes, self.caveats, strict=True)
        return (*(f"{axis.title}: {words}." for axis, words in pairs if words), *super().notes)

    @property
    def charts(self) -> Mapping[str, Callable[[], Chart | None]]:
        from pruning.charts.comparison import heat, searches, standings, sweep

        row, (axis, *others) = self.in_focus, self.axes
        charts: dict[str, Callable[[], Chart | None]] = {
            "scores": partial(sweep.sweep_chart, self),
            "differences": partial(sweep.sweep_chart, self, differences=True),
            "searches": partial(searches.searches_chart, row, axis),
            "gaps": partial(standings.gap_chart, row, self.reference_in(row), axis),
        }
        if len(others) == 1:
            charts["grid"] = partial(heat.grid_chart, self.comparison, axis, others[0])
        return charts

    @property
    def keys(self) -> list[str]:
        return [axis.parameter.name for axis in self.axes]

    def phrase_of(self, name: str) -> str:
        return ", ".join(filter(None, [self.axes[0].phrase(name), self.phrase(self._row)]))

    def phrase(self, row: str) -> str:
        """One of the `rows`, as it reads in a sentence or a legend."""
        labels = next(each for each in combinations(self.axes[1:]) if cell_name(*each) == row)
        return ", ".join(map(Axis.phrase, self.axes[1:], labels))

    @property
    def _row(self) -> str:
        return self.row if self.row in self.rows else next(iter(self.rows))

    def _identify(self, name: str) -> dict[str, Any]:
        values = next(v for k, v in combinations(self.axes).items() if cell_name(*k) == name)
        plain = {name: getattr(value, "name", value) for name, value in values.items()}
        return plain | {"method": self.comparison.entries[name].settings.method}


def sweep(
    data: Any,
    method: Any = Settings.method,
    grid: Mapping[str, Sequence[Any] | None] | None = None,
    seeds: int | Sequence[int] | None = None,
    *,
    folds: int | None = None,
    metric: str = METRIC.default,
    reference: Any = None,
    app: str = LOCAL_APP,
    **arguments: Any,
) -> Sweep | Overview:
    """Run a method at every combination of some values, and show what each parameter does.

    Parameters
    ----------
    data : str, Dataset, Predictions or Experiment
    method : str, Greedy, Ordering, Weighting, or a list of them
        Several methods get a line each.
    grid : dict, optional
        Values by parameter, or None for suggested ones. A parameter is an option of the method,
        a greedy method's "direction", "evaluation_set" or "measure", or "library", "models",
        "selection_share", "label_noise" or, on generated data, "train_rows", "selection_rows" or
        "overlap". Sizes of library are nested subsets of one library. With no grid, each of the
        main settings is changed in turn, to show which of them matter.
    seeds : int or list of int, default=5, or 10 on generated data
        How many splits, counting up from `seed`, or the seeds themselves.
    folds : int, optional
        Cross-validate: each seed tests on each of so many folds, and so on every row once.
    metric : str, default="accuracy"
        What sets the sizes and is compared: any that `Experiment.run` takes.
    reference : optional
        The value of the first parameter that gaps are measured from: by default the one in use,
        or else the first.
    app : str
        The address of the app, for the links.
    **arguments
        Those of `Experiment`, and options that stay fixed for every method that has them.

    Returns
    -------
    Sweep
        With `runs`, `summary`, `verdict`, `notes` and `plot()`. The tables have a column for each
        parameter.

    Examples
    --------
    >>> found = sweep("iris", "FSMAR", {"o": [0.05, 0.25]}, seeds=2, models=20)
    >>> found.summary[["o", "verdict"]].to_numpy().tolist()
    [[0.05, 'within noise'], [0.25, 'reference']]
    """
    experiment, settings, options = prepare(data, metric, folds, arguments)
    origin = experiment.source.data.origin
    if grid is None:
        if reference is not None or isinstance(method, list | tuple):
            raise InputError(
                "A reference or several methods need a grid. Give one, or leave them out."
            )
        settings = settings.with_any_of(method, options)
        check_options(options, [settings])
        comparison = run_over_seeds(experiment, one_at_a_time(settings), seeds)
        return Overview(comparison=comparison, settings=settings, app=app, origin=origin)
    if not (isinstance(grid, Mapping) and grid):
        raise InputError(
            f'grid cannot be {grid!r:.60}. Give a dict such as {{"size": [1, 5, 25]}}.'
        )
    several = [method_axis(method)] if isinstance(method, list | tuple) else []
    settings = settings.with_any_of(several[0].values[0] if several else method, options)
    everyone = [settings.with_method(each) for axis in several for each in axis.values]
    axes = (*(find_axis(name, grid[name], everyone or [settings]) for name in grid), *several)
    (across, *others), cells = axes, variants(settings, axes, options)
    check_options(options, cells.values())
    return Sweep(
        reference=across.usual(settings) if reference is None else across.label_of(reference),
        comparison=run_over_seeds(experiment, cells, seeds),
        row=cell_name(*(axis.usual(settings) for axis in others)),
        settings=settings,
        axes=axes,
        fixed=options,
        app=app,
        origin=origin,
    )
