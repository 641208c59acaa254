"""A library trained on a dataset. Its predictions are cached, and its models are not kept."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.data.split import Split, split_by_fold, split_rows
from pruning.library.base import BaseLibrary
from pruning.library.cache import Cache
from pruning.library.members import MemberPredictions, TrainedLibrary
from pruning.library.recipe import Recipe
from pruning.library.source import Chosen, Fit, Plane, TrainableSource
from pruning.library.training_need import TrainingNeed
from pruning.progress import Progress

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

    from pruning.data.dataset import Dataset

# The more models, the coarser their decision maps.
_CELLS_OF_ALL_MAPS, _SHORTEST_SIDE, _LONGEST_SIDE = 600_000, 24, 120


@dataclass(eq=False)
class DatasetSource(TrainableSource):
    """The fields after `design` are the library's parameters. Nobody else may hold `data`."""

    data: Dataset
    design: BaseLibrary
    size: int
    seed: int
    selection_share: float
    label_noise: float
    test_share: float
    subset: int | None
    drawn: Split | None = None  # Generated data comes with its split.
    fold: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        self.classes, self.models = self.data.classes, self.subset or self.size
        self.is_homogeneous = self.design.is_homogeneous

    @cached_property
    def split(self) -> Split:  # type: ignore[override]
        shares = self.selection_share, self.label_noise, self.test_share
        if self.fold:
            return split_by_fold(self.data.codes, self.seed, *self.fold, *shares[:2])
        return self.drawn or split_rows(self.data.codes, self.seed, *shares)

    def library(self, need: TrainingNeed, cache: Cache, progress: Progress) -> TrainedLibrary:
        def make() -> TrainedLibrary:
            if self.subset is None:
                return TrainableSource.library(self, need, cache, progress)
            whole = replace(self, subset=None).library(need, cache, progress)
            order = np.random.default_rng([self.seed, 4]).permutation(len(whole))
            return whole.only(np.sort(order[: self.subset]))

        return cache.get(self._key(need), make, progress)

    def is_trained(self, need: TrainingNeed, cache: Cache) -> bool:
        return self._key(need) in cache or all(key in cache for key in self.keys(need))

    def keys(self, need: TrainingNeed) -> set[str]:
        """What the cache calls the trainings that `need` takes."""
        return {self.recipe(fit).key for fit in self.fits(need)}

    def refit(self, need: TrainingNeed, chosen: Chosen, progress: Progress) -> Pipeline:
        from pruning.library.refit import refit  # Late, because scikit-learn is slow to import.

        recipes = [self.recipe(fit) for fit in self.final_fits(need)]
        return refit(recipes, chosen.members, chosen.weights, chosen.combiner, progress)

    def plane(
        self, need: TrainingNeed, library: TrainedLibrary, progress: Progress
    ) -> Plane | None:
        if list(self.data.kinds.values()) != ["numeric", "numeric"]:
            return None
        from pruning.library.training import train  # Late, because scikit-learn is slow to import.

        features = self.data.features.fillna(self.data.features.mean()).fillna(0)
        low, high = np.quantile(features, [0.002, 0.998], axis=0)
        margin = np.where(high > low, 0.05 * (high - low), 1)
        low, high = low - margin, high + margin
        side = int(np.clip((_CELLS_OF_ALL_MAPS / self.size) ** 0.5, _SHORTEST_SIDE, _LONGEST_SIDE))
        across, up = (low + np.outer(np.arange(side) + 0.5, high - low) / side).T
        cells = np.dstack(np.meshgrid(across, up[::-1])).reshape(-1, 2)
        # Training is deterministic, so these are the models that made the library's predictions.
        recipes = [replace(self.recipe(fit), points=cells) for fit in self.final_fits(need)]
        maps = [train(each, progress, " for their maps").only(library.members) for each in recipes]
        rows = np.hstack([fit.held_out for fit in self.fits(need)])[: library.evaluation.examples]
        points = features.to_numpy()[rows].clip(low, high)
        names = str(features.columns[0]), str(features.columns[1])
        return Plane(names, np.array([low, high]), points, side, MemberPredictions.averaged(maps))

    def recipe(self, fit: Fit | None = None) -> Recipe:
        """By default, that of the models which a selection set chooses from."""
        fit = fit or self.final_fits(TrainingNeed())[0]
        queries = np.hstack([fit.held_out, self.split.test])
        labels = self.split.labels[fit.training]
        members = self.design.members(self.size, fit.fewest_rows)
        return Recipe(self.data, fit.training, labels, queries, self.design, members, self.seed)

    def _features(self) -> Any:
        return self.data.features

    def _predict(self, fit: Fit, cache: Cache, progress: Progress) -> MemberPredictions:
        def make() -> MemberPredictions:
            from pruning.library.training import train  # Late: a cached library needs no trainer.

            return train(recipe, progress, fit.which)

        recipe = self.recipe(fit)
        return cache.get(recipe.key, make, progress)

    def _key(self, need: TrainingNeed) -> tuple[object, ...]:
        data = self.data.fingerprint, repr(self.classes.tolist())
        design = self.design.name, self.design.fingerprint, self.size, self.subset
        return (
            *data,
            *design,
            self.seed,
            self.selection_share,
            self.label_noise,
            self.test_share,
            self.drawn and len(self.drawn.training),
            self.fold,
            need,
        )
