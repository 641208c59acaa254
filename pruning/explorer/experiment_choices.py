"""What a notebook's explorer can change beside the method: dataset, library, seed and metric."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pruning.data.catalogue import catalogue
from pruning.errors import InputError
from pruning.experiment.experiment import BaseExperiment
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.library.base import BaseLibrary
from pruning.library.registry import LIBRARIES, LIBRARY
from pruning.parameters import MODELS, SEED, Choice, Parameter
from pruning.progress import Progress
from pruning.search.metrics import METRIC


class Setup:
    """An experiment's own data and library stand among the bundled ones, under their names."""

    def __init__(self, experiment: BaseExperiment) -> None:
        self._experiment, self._catalogue = experiment, Runner(cache=experiment.runner.cache)
        own = experiment.settings.parts.library
        self._libraries: dict[str, BaseLibrary] = dict(LIBRARIES) | {own.name: own}

    def runner(self, settings: Settings) -> Runner:
        is_own = settings.dataset == self._experiment.settings.dataset
        return self._experiment.runner if is_own else self._catalogue

    def controls(self, settings: Settings) -> list[Parameter]:
        if not settings.can_train:
            return [SEED, METRIC]
        bundled = (name for name, entry in catalogue().items() if entry.bundled)
        names = sorted({*bundled, self._experiment.settings.dataset, settings.dataset})
        libraries = {name: library.label for name, library in self._libraries.items()}
        return [
            Choice("dataset", "Dataset", "Yours, or a bundled one.", "", {n: n for n in names}),
            replace(LIBRARY, labels=libraries),
            settings.parts.library.models,
            SEED,
            METRIC,
        ]

    def edited(self, settings: Settings, view: Mapping[str, str]) -> Settings:
        """With the controls' values. A new library keeps only an unusual number of models."""
        values = {each.name: each.parse(view[each.name]) for each in self.controls(settings)}
        if LIBRARY.name in values:
            old, new = settings.parts.library, self._libraries[values[LIBRARY.name]]
            is_usual = new.name != old.name and values[MODELS.name] == old.usual_size
            models = new.usual_size if is_usual else min(values[MODELS.name], new.most_models)
            values |= {LIBRARY.name: new, MODELS.name: models}
        return replace(settings.with_dataset(values.get("dataset", settings.dataset)), **values)

    def adopt(self, result: Result, progress: Progress) -> None:
        """Raise unless the controls could have led to this result."""
        settings, own = result.settings, self._experiment.settings
        is_known = settings.dataset == own.dataset or settings.dataset in catalogue()
        if is_known and settings.can_train == own.can_train:
            library = self.runner(settings).train(settings, progress=progress)
            if np.array_equal(library.evaluation.votes, result.library.evaluation.votes):
                self._libraries[settings.library] = settings.parts.library
                return
        raise InputError(
            "This result is of other data than the explorer's. Give its experiment to "
            "pruning.explore."
        )
