"""Settings in, Result out."""

from __future__ import annotations

import uuid
from collections.abc import Hashable
from typing import TYPE_CHECKING

from pruning.data.catalogue import catalogue, load_dataset
from pruning.data.generated import draw
from pruning.data.predictions import Predictions
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.library.cache import MEBIBYTE, SHARED, Cache
from pruning.library.dataset_source import DatasetSource
from pruning.library.members import TrainedLibrary
from pruning.library.registry import find_library
from pruning.library.table_source import TableSource
from pruning.library.training_need import TrainingNeed
from pruning.progress import Progress

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset

# Small, because every visitor with an upload has a runner.
_PRIVATE_BYTES = 128 * MEBIBYTE


class Runner:
    """Runs settings on the catalogue, or on `data` that nobody will edit. Any thread may use it.

    Unless it is given a cache, nothing of its own data leaves this object.
    """

    def __init__(
        self, data: Dataset | Predictions | None = None, cache: Cache | None = None
    ) -> None:
        self.data, self._identity = data, uuid.uuid4()
        self.cache = cache or (SHARED if data is None else Cache(_PRIVATE_BYTES))

    @property
    def has_fixed_split(self) -> bool:
        """Whether every seed has the same library and test rows, so that repeats tell nothing."""
        return self.data is not None and not self.data.can_train and self.data.split is not None

    def key(self, settings: Settings) -> Hashable:
        """Equal for settings that share their models, and never equal between two runners."""
        library = *settings.library_arguments.items(), settings.parts.library.fingerprint
        return self._identity, settings.dataset, library, settings.fold

    def source(self, settings: Settings) -> DatasetSource | TableSource:
        """A dataset of the catalogue may have to be downloaded for this."""
        name, s = settings.dataset, settings
        rest = s.models, s.seed, s.selection_share, s.label_noise, s.test_share, s.subset
        if s.is_generated:
            how = name, s.seed, s.train_rows, s.selection_rows, s.overlap, s.label_noise
            drawn, split = self.cache.get(how, lambda: draw(*how), Progress())
            return DatasetSource(drawn, find_library(s.parts.library), *rest, split)
        data = self.data or SHARED.get(("dataset", name), lambda: load_dataset(name), Progress())
        if data.can_train:
            return DatasetSource(data, find_library(s.parts.library), *rest, fold=s.fold)
        if s.can_train:
            raise InputError(
                f"This trains a {s.library} library, and {name} holds only predictions. "
                "Choose another dataset."
            )
        return TableSource(data, s.models, s.seed)

    def is_trained(self, settings: Settings, need: TrainingNeed | str | None = None) -> bool:
        """Whether its library is in memory or on disk. This downloads and trains nothing."""
        name = settings.dataset
        if not (self.data or catalogue()[name].bundled or ("dataset", name) in SHARED):
            return False
        return self.source(settings).is_trained(TrainingNeed.of(need or settings.need), self.cache)

    def train(
        self,
        settings: Settings,
        need: TrainingNeed | str | None = None,
        progress: Progress | None = None,
    ) -> TrainedLibrary:
        need, progress = TrainingNeed.of(need or settings.need), progress or Progress()
        return self.source(settings).library(need, self.cache, progress)

    def run(self, settings: Settings, progress: Progress | None = None) -> Result:
        _, method, metric = settings.parts
        settings = settings.with_method(method, **dict(settings.options))
        source, options = self.source(settings), dict(settings.options)
        library, selection = method.run(source, self.cache, options, metric, progress or Progress())
        return Result(settings, library, selection, source, source.data.origin)
