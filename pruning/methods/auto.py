"""AUTO: one fixed recipe for each kind of library.

`scripts/choose_auto.py` compares the recipes that these two were chosen from.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.library.timing import times_of
from pruning.library.training_need import TrainingNeed
from pruning.methods.caruana import prepare
from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection
from pruning.parameters import MODELS, Number
from pruning.search.measures import MEASURES
from pruning.search.voting import Vote

MOST_MEMBERS = Number(
    "most_members",
    "Most members",
    "A budget of distinct models; automatic is 15, or a quarter of a library of bagged trees.",
    None,
    1,
    MODELS.high,
    1,
)
MOST_MICROSECONDS = Number(
    "most_microseconds",
    "Most time a row (µs)",
    "A budget of prediction time, estimated or, for your models, measured; automatic is none.",
    None,
    0.0,
    1e9,
    1.0,
)
_STEPS = 25


@dataclass(frozen=True)
class AutoRecipe:
    """Rank the models, and keep the first of them that the budget allows.

    With `bags`, they are ranked and weighted by how often selection with replacement picks them.
    Without, they are ranked by forward search and count alike.
    """

    need: TrainingNeed
    measure: str
    voting: str
    bags: int = 0

    def select(
        self, inputs: SearchInput, most_members: int | None, most_microseconds: float | None
    ) -> Selection:
        predictions = inputs.predictions
        budget = math.inf if most_microseconds is None else most_microseconds
        if most_members is None:
            most_members = 15 if self.bags else max(1, predictions.models // 4)
        # Models that could never fit are left out first, so that the search finds cheaper ones.
        times = np.zeros(predictions.models) if budget == math.inf else times_of(inputs.members)
        if not len(cheap := np.flatnonzero(times <= budget)):
            raise InputError(
                f"No model predicts a row within {budget:g} µs. "
                f"Set most_microseconds to at least {times.min():g}."
            )
        order, weights = self._rank(replace(inputs, predictions=predictions.only(cheap)))
        places = _within(times[cheap[order]], budget)[:most_members]
        kept, weights = cheap[order[places]], weights[order[places]]
        ensembles = np.zeros((len(kept), predictions.models), dtype=np.int64)
        ensembles[:, kept] = np.tri(len(kept), dtype=np.int64) * weights

        vote, chosen = Vote.named(self.voting, predictions), len(kept) - 1
        return Selection(ensembles, chosen, "size", np.arange(len(kept)) + 1, combiner=vote)

    def _rank(self, inputs: SearchInput) -> tuple[np.ndarray, np.ndarray]:
        from pruning.search.caruana import with_replacement
        from pruning.search.greedy import search  # Late, because Numba is slow to import.

        predictions, progress = inputs.predictions, inputs.progress
        if not self.bags:
            found = search(predictions, "forward", MEASURES[self.measure], progress=progress)
            return found.ranking, np.ones(predictions.models, dtype=np.int64)
        scorer, vote = prepare(inputs, self.measure, self.voting)
        path = with_replacement(
            predictions, scorer, vote, _STEPS, progress, bags=self.bags, seed=inputs.seed
        )
        weights = path.ensembles[-1]
        return np.lexsort((-predictions.hits, -weights))[: np.count_nonzero(weights)], weights


def _within(times: np.ndarray, budget: float) -> list[int]:
    """The places in `times`, without those that would take the total past the budget."""
    places = []
    for place, time in enumerate(times.tolist()):
        if time <= budget:
            places.append(place)
            budget -= time
    return places


def recipe_for(is_homogeneous: bool) -> AutoRecipe:
    if is_homogeneous:
        return AutoRecipe(TrainingNeed("T"), "mar", "soft")
    return AutoRecipe(TrainingNeed("C", "refit"), "mxe", "soft", bags=1)


class _Auto(Method):
    def need(self, options: Mapping[str, Any], is_homogeneous: bool = False) -> TrainingNeed:
        return recipe_for(is_homogeneous).need


AUTO = _Auto(
    "AUTO",
    "Recommended recipe",
    "A fixed recipe for a small, accurate ensemble, with an optional budget of members or time.",
    "This project, from the parts of the other methods",
    "C",
    lambda inputs, **budget: recipe_for(inputs.is_homogeneous).select(inputs, **budget),
    (MOST_MEMBERS, MOST_MICROSECONDS),
)
