"""Several methods on the same splits: the Compare page, in Python."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from pruning.comparison import sentences
from pruning.comparison.findings import LOCAL_APP, Findings, check_options, prepare, run_over_seeds
from pruning.comparison.method_entries import settings_by_label
from pruning.errors import check_among
from pruning.experiment.settings import Settings
from pruning.search.metrics import METRIC

if TYPE_CHECKING:
    from pruning.charts.chart import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Repeat(Findings):
    """What `repeat` returns."""

    @property
    def sentences(self) -> tuple[str, str]:
        return sentences.leader(self.comparison), sentences.gaps(self.comparison, self.reference)

    @property
    def charts(self) -> Mapping[str, Callable[[], Chart | None]]:
        from pruning.charts.comparison import heat, standings, tradeoff

        return {
            "gaps": partial(standings.gap_chart, self.comparison, self.reference),
            "curves": partial(tradeoff.curves_chart, self.comparison),
            "times": partial(tradeoff.curves_chart, self.comparison, "microseconds"),
            "pareto": partial(tradeoff.pareto_chart, self.comparison),
            "variants": partial(heat.variants_chart, self.comparison),
            "mix": partial(standings.mix_chart, self.comparison),
            "optimism": partial(standings.optimism_chart, self.comparison),
        }

    def _identify(self, name: str) -> dict[str, Any]:
        return {"method": name}


def repeat(
    data: Any,
    methods: Any = (Settings.method, "BEST"),
    seeds: int | Sequence[int] | None = None,
    *,
    folds: int | None = None,
    metric: str = METRIC.default,
    reference: Any = None,
    app: str = LOCAL_APP,
    **arguments: Any,
) -> Repeat:
    """Run methods on the same splits, and say which gaps between them are more than noise.

    Parameters
    ----------
    data : str, Dataset, Predictions or Experiment
    methods : list or dict
        Names or your own methods. For options, give a pair such as `("FSMAR", {"o": 0.05})` or
        the text "FSMAR o=0.05". A dict's keys are the labels.
    seeds : int or list of int, default=5, or 10 on generated data
        How many splits, counting up from `seed`, or the seeds themselves.
    folds : int, optional
        Cross-validate: each seed tests on each of so many folds, and so on every row once.
    metric : str, default="accuracy"
        What sets the sizes and is compared: any that `Experiment.run` takes.
    reference : str or method, optional
        What the gaps are measured from: by default the first method.
    app : str
        The address of the app, for the links.
    **arguments
        Those of `Experiment`, such as `library` and `models`, and options such as `size`, which
        go to every method that has them.

    Returns
    -------
    Repeat
        With `runs`, `summary`, `verdict`, `notes` and `plot()`. A method that cannot run is left
        out, and named in the notes.

    Examples
    --------
    >>> found = repeat("iris", ["FSFSD", "BEST"], seeds=[3, 7], models=20)
    >>> found.runs[["method", "seed"]].to_numpy().tolist()
    [['FSFSD', 3], ['FSFSD', 7], ['BEST', 3], ['BEST', 7]]
    """
    experiment, settings, options = prepare(data, metric, folds, arguments)
    variants = settings_by_label(settings, methods, options)
    check_options(options, variants.values())
    if reference is not None:
        reference = check_among("reference", getattr(reference, "name", reference), variants)
    comparison = run_over_seeds(experiment, variants, seeds)
    reference = comparison.reference_for(reference)
    origin = experiment.source.data.origin
    return Repeat(comparison=comparison, reference=reference, app=app, origin=origin)
