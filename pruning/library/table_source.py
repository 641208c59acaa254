"""Other people's predictions, with no models behind them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from pruning.data.predictions import Predictions
from pruning.data.split import halves
from pruning.errors import InputError
from pruning.library.cache import Cache
from pruning.library.members import MOST_GROUPS, Member, MemberPredictions, TrainedLibrary
from pruning.library.source import Chosen, Source
from pruning.library.training_need import EVALUATION_SET, TrainingNeed
from pruning.progress import Progress

_FIRST_WORD = re.compile(r"[^\W\d_]{1,16}(?![^\W\d_])")


@dataclass(eq=False)
class TableSource(Source):
    """The first `models` of a table. A cache serves one table only."""

    data: Predictions
    models: int
    seed: int

    def __post_init__(self) -> None:
        self.classes = self.data.classes

    def library(self, need: TrainingNeed, cache: Cache, progress: Progress) -> TrainedLibrary:
        if need.evaluation_set != "S":
            raise InputError(
                f"Scoring by {EVALUATION_SET.labels[need.evaluation_set].lower()} needs the models "
                "to be trained again, and this table holds only their predictions. Choose a method "
                "that uses the selection set, such as FSFSD, EPRL, BEST, or V for all the models."
            )
        return cache.get(("table", self.models, self.seed), self._deal, progress)

    def refit(self, need: TrainingNeed, chosen: Chosen, progress: Progress) -> NoReturn:
        raise InputError(
            "A table of predictions holds no models to fit. Pick the selected ones from your own."
        )

    def _deal(self) -> TrainedLibrary:
        data, models = self.data, self.models
        is_test = halves(data.codes, self.seed) if data.is_test is None else data.is_test
        rows = np.argsort(is_test, kind="stable")
        shares = None if data.probabilities is None else data.probabilities[:models, rows]
        given = MemberPredictions(_members(data.models)[:models], data.votes[:models, rows], shares)
        weights = None if data.weights is None else data.weights[rows]
        return given.scored(data.codes[rows], int(is_test.sum()), data.classes, weights)


def _members(names: Sequence[str]) -> tuple[Member, ...]:
    """Names such as svm_1, svm_2 and forest_1 make families, if that leaves few enough to draw."""
    families = [word[0].lower() if (word := _FIRST_WORD.match(name)) else "other" for name in names]
    if not 1 < len(set(families)) <= MOST_GROUPS:
        families = ["Model"] * len(names)
    # A member's "kind" is described by its value alone.
    return tuple(map(Member, families, ({"kind": name} for name in names)))
