"""What a repeat and a sweep share: a table of runs, a summary, a verdict and charts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from pruning.comparison.axes import cell_name, explain_misplaced
from pruning.comparison.comparison import SCORES, Comparison
from pruning.comparison.limits import FOLD_COUNT, seeds_for
from pruning.comparison.run import PairedRun
from pruning.comparison.scheduling import run_cells, schedule, seeds_from
from pruning.comparison.sentences import resolution
from pruning.errors import InputError, check_among
from pruning.experiment.experiment import BaseExperiment, open_experiment
from pruning.experiment.settings import Settings
from pruning.library.registry import LIBRARIES
from pruning.methods.registry import METHODS
from pruning.parameters import OF_A_DRAW, SEED, Number

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from pruning.charts.chart import Chart
    from pruning.data.dataset import Origin

LOCAL_APP = "http://localhost:8501"
_COUNT = Number("seeds", "", "", 5, 1, 10_000, 1)
_OF_AN_EXPERIMENT = frozenset(
    ["library", "models", "seed", "selection_share", "test_share", "label_noise", "subset", "cache"]
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings(ABC):
    """`app` is the address that links lead to, and `origin` how the data was read."""

    comparison: Comparison
    reference: str
    app: str = LOCAL_APP
    origin: Origin | None = None

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with its link to the app."""
        import pandas as pd  # Late, because it is slow to import.

        return pd.DataFrame(
            beside(self._identify(entry.name), self._columns(run))
            for entry in self.comparison.entries.values()
            for run in entry.runs
        )

    @property
    def summary(self) -> pd.DataFrame:
        """The means over the seeds, with each paired gap from the reference and its verdict."""
        import pandas as pd  # Late, because it is slow to import.

        lines = []
        for name, row in self.rows.items():
            table = pd.DataFrame(row.headed(row.standings(self.reference_in(row))))
            for line in table.to_dict("records"):
                own = self._identify(cell_name(line.pop("name"), *filter(None, [name])))
                lines.append(beside(own, line))
        return pd.DataFrame(lines)

    @property
    def rows(self) -> dict[str, Comparison]:
        """The sets of entries within which gaps are measured, by name."""
        return {"": self.comparison}

    @property
    def keys(self) -> list[str]:
        """The columns of its tables that tell the entries apart."""
        return list(self._identify(self.comparison.first.name))

    def reference_in(self, row: Comparison) -> str:
        return row.reference_for(self.reference)

    @property
    @abstractmethod
    def sentences(self) -> tuple[str, str]:
        """What it found, and whether that is more than noise."""

    @property
    def verdict(self) -> str:
        """What it found, in two sentences."""
        return " ".join(self.sentences)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out, what to know of the first run, and how small a gap would be missed."""
        first = self.in_focus.first.runs[0]
        others = (note for note in first.notes if note not in first.metric_notes)
        notes = *self.comparison.describe_refusals(), *others, *self.metric_notes, self.resolution
        return tuple(filter(None, notes))

    @property
    def resolution(self) -> str:
        """How large a gap could have been seen, if none was."""
        return resolution(self.in_focus, self.reference_in(self.in_focus))

    @property
    def metric_notes(self) -> list[str]:
        """Where the metric misleads, each with the run that it speaks of."""
        first = self.in_focus.first
        where = f"With {self.phrase_of(first.name)}, on seed {first.runs[0].seed}"
        return [f"{where}: {note}" for note in first.runs[0].metric_notes]

    @property
    def in_focus(self) -> Comparison:
        """The row that the verdict and the closer charts are of."""
        return self.comparison

    def phrase_of(self, name: str) -> str:
        """An entry of the row in focus, as it reads in a sentence."""
        return name

    @property
    @abstractmethod
    def charts(self) -> Mapping[str, Callable[[], Chart | None]]:
        """What draws each of its charts, by name, the main one first."""

    def chart(self, name: str | None = None) -> Chart:
        name = next(iter(self.charts)) if name is None else name
        if (chart := self.charts[check_among("chart", name, self.charts)]()) is None:
            raise InputError(
                f"These methods have nothing to show as {name!r}. Choose another chart."
            )
        return chart

    def plot(self, chart: str | None = None) -> go.Figure:
        """One of the page's charts, by default the main one.

        Parameters
        ----------
        chart : str, optional
            Of a repeat: "gaps", "curves", "times" (the curves against prediction time), "pareto",
            "variants", "mix" or "optimism". Of a sweep: "scores", "differences", "searches", "gaps"
            or, with two parameters, "grid". With no grid there is only "settings".

        Returns
        -------
        plotly.graph_objects.Figure
        """
        return self.chart(chart).playable()

    @abstractmethod
    def _identify(self, name: str) -> dict[str, Any]:
        """The columns that say which entry a row is of."""

    def _columns(self, run: PairedRun) -> dict[str, Any]:
        names = ("size", "test_accuracy", "evaluation_accuracy", *SCORES)
        scores = self.comparison.headed({name: getattr(run, name) for name in names})
        where = {"seed": run.seed} | ({"fold": run.fold} if run.settings.fold else {})
        return where | scores | {"link": self._link(run.settings)}

    def _link(self, settings: Settings) -> str | None:
        """The run in the app, unless it is of a fold, or the app knows another part by its name."""
        library, method, _ = settings.parts
        for known, own in ((METHODS, method), (LIBRARIES, library)):
            if settings.fold or (known.lookup(own.name) or own).fingerprint != own.fingerprint:
                return None
        return f"{self.app.rstrip('/')}/?{urlencode(settings.as_query())}"

    def _repr_html_(self) -> str:
        from pruning.export.findings_html import findings_html

        return findings_html(self)

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *self.notes, self.summary.round(4).to_string(index=False)])


def beside(parameters: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    """A row of a table. Where the size is a parameter, what came of it is `models_kept`."""
    return parameters | {"models_kept" if k in parameters else k: v for k, v in found.items()}


def prepare(
    data: Any, metric: Any, folds: Any, arguments: Mapping[str, Any]
) -> tuple[BaseExperiment, Settings, dict[str, Any]]:
    """The experiment and its settings, and those of `arguments` that are options of methods."""
    own = {name: value for name, value in arguments.items() if name in _OF_AN_EXPERIMENT}
    experiment = open_experiment(data, **own)
    # On other data these names are free for a user's options.
    if experiment.settings.is_generated and any(each.name in arguments for each in OF_A_DRAW):
        own |= {each.name: arguments[each.name] for each in OF_A_DRAW if each.name in arguments}
        experiment = open_experiment(data, **own)
    options = {name: value for name, value in arguments.items() if name not in own}
    fold = None if folds is None else (0, FOLD_COUNT.check(folds))
    return experiment, replace(experiment.settings, metric=metric, fold=fold), options


def check_options(options: Mapping[str, Any], variants: Collection[Settings]) -> None:
    taken = {name for one in variants for name, _ in one.options}
    if strange := options.keys() - taken:
        explain_misplaced(min(strange), next(iter(variants)))
        raise InputError(
            f"{min(strange)!r} is neither an argument of Experiment nor an option of these "
            f"methods, whose options are: {', '.join(sorted(taken)) or 'none'}."
        )


def run_over_seeds(
    experiment: BaseExperiment, variants: Mapping[str, Settings], seeds: Any
) -> Comparison:
    """With a progress bar. `seeds` is a count from the experiment's own, or a list."""
    from pruning.terminal import progress_bar  # Late, because Rich is slow to import.

    seeds = seeds_for(experiment.settings).default if seeds is None else seeds
    if isinstance(seeds, Iterable) and not isinstance(seeds, Integral | str):
        seeds = list(dict.fromkeys(map(SEED.check, seeds)))
        _COUNT.check(len(seeds))
    else:
        seeds = seeds_from(experiment.settings.seed, _COUNT.check(seeds))
    seeds = seeds[:1] if experiment.runner.has_fixed_split else seeds
    with progress_bar(or_lines=False) as progress:
        # No run is remembered, since a user's function may change before the next call.
        outcomes = run_cells(experiment.runner, schedule(variants.values(), seeds), progress)
    comparison = Comparison.of(variants, seeds, outcomes)
    if not comparison.entries:
        raise InputError(next(iter(comparison.refusals.values())))
    return comparison
