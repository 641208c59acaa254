"""What a method is: a name, its parameters, and a way to choose an ensemble."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.library.cache import Cache
from pruning.library.members import Member, TrainedLibrary
from pruning.library.source import Source
from pruning.library.training_need import TESTING, TrainingNeed
from pruning.methods.selection import Selection
from pruning.parameters import Parameter, checked_values
from pruning.progress import Progress
from pruning.search.measures import MEASURES, Measure
from pruning.search.measures.costs import COSTS
from pruning.search.measures.performance import class_notes
from pruning.search.metrics import ACCURACY, Metric
from pruning.search.parameters import SEARCH_SEED, SIZE
from pruning.search.predictions import PredictionMatrix

STUDY_PAPER = "Partalas, Tsoumakas and Vlahavas, A Study on Greedy Algorithms for Ensemble Pruning"
EPRL_PAPER = (
    "Partalas, Tsoumakas and Vlahavas, "
    "Pruning an ensemble of classifiers via reinforcement learning"
)
# Goes before the name of a user's option where a link or a table already uses that name.
OWN = "own_"


@dataclass(frozen=True, eq=False)
class SearchInput:
    """All that a method may look at. The test rows are not here."""

    predictions: PredictionMatrix
    members: tuple[Member, ...]
    seed: int
    progress: Progress
    fold_accuracies: np.ndarray | None = None
    is_homogeneous: bool = False
    metric: Metric = ACCURACY


@dataclass(frozen=True, eq=False, repr=False)
class Method:
    """A named way to choose an ensemble: `select(inputs, **options)` does the choosing.

    A nested search also has the `direction` that it moves in and the `measure` that it moves by.
    A user's method has the `fingerprint` of their code.
    """

    name: str
    words: str
    summary: str
    source: str
    evaluation_set: str
    select: Callable[..., Selection]
    parameters: tuple[Parameter, ...] = ()
    direction: str | None = None
    measure: Measure | None = None
    needs_fold_accuracies: bool = False
    most_models: int | None = None

    @property
    def label(self) -> str:
        return f"{self.words} ({self.name})"

    @property
    def fingerprint(self) -> str:
        """What its code does now, if that is a user's. Empty for one of ours."""
        return ""

    def parameter(self, name: str) -> Parameter:
        by_name = {parameter.name: parameter for parameter in self.parameters}
        if found := by_name.get(name) or by_name.get(f"{OWN}{name}"):
            return found
        remedy = f"Its options are: {', '.join(by_name)}." if by_name else "It takes none."
        raise InputError(f"{self.name} has no option {name!r}. {remedy}")

    def check(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """A checked value for every parameter: the one in `options`, or else the default."""
        given = {self.parameter(name).name: value for name, value in options.items()}
        return checked_values(self.parameters, given)

    def check_applies(self, options: Mapping[str, Any], models: int, classes: int) -> None:
        """Raise if it cannot run on so many models and classes."""
        if self.most_models and models > self.most_models:
            raise InputError(
                f"{self.label} takes at most {self.most_models} models, and this library has "
                f"{models}. Choose a smaller library or another method."
            )
        SIZE.check(options.get(SIZE.name, SIZE.default), models)
        if measure := self.measure_under(options):
            measure.check_classes(classes)
            if COSTS in measure.parameters:
                COSTS.for_classes(options.get(COSTS.name), classes)

    def measure_under(self, options: Mapping[str, Any]) -> Measure | None:
        """Its own measure, or the one that its options choose."""
        return MEASURES[options["measure"]] if "measure" in options else self.measure

    def may_use_probabilities(self, options: Mapping[str, Any]) -> bool:
        """They take far more memory than votes, so need not be gathered where plainly unused."""
        measure = self.measure_under(options)
        return measure is None or measure.needs_probabilities or options.get("voting") == "soft"

    def need(self, options: Mapping[str, Any], is_homogeneous: bool = False) -> TrainingNeed:
        """What must be trained."""
        testing = options.get(TESTING.name, TESTING.default)
        return TrainingNeed(self.evaluation_set, testing, self.needs_fold_accuracies)

    def run(
        self,
        source: Source,
        cache: Cache,
        options: Mapping[str, Any],
        metric: Metric,
        progress: Progress,
    ) -> tuple[TrainedLibrary, Selection]:
        """The one way that a method runs, whatever the source. `options` have been checked."""
        self.check_applies(options, source.models, len(source.classes))  # Before any training.
        library = source.library(self.need(options, source.is_homogeneous), cache, progress)
        progress.begin("Searching")
        started = time.thread_time()
        seed = source.seed if options.get(SEARCH_SEED.name) is None else options[SEARCH_SEED.name]
        about = seed, progress, library.fold_accuracies, source.is_homogeneous, metric
        inputs = SearchInput(library.evaluation, library.members, *about)
        own = {k: v for k, v in options.items() if k not in (TESTING.name, SEARCH_SEED.name)}
        selection = self.select(inputs, **own)
        if selection.peak and metric != ACCURACY:
            selection = selection.at_peak_of(metric, library.evaluation)
        notes = (*selection.notes, *class_notes(self.measure_under(options), library.evaluation))
        return library, replace(selection, notes=notes, seconds=time.thread_time() - started)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """One of ours goes to another process by its name."""
        from pruning.methods.registry import METHODS, find_method

        is_ours = METHODS.holds(self) and not self.fingerprint
        return (find_method, (self.name,)) if is_ours else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Method {self.label}>"
