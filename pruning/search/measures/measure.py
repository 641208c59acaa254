"""What a row of the measure table holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pruning.errors import InputError
from pruning.parameters import Parameter, checked_values
from pruning.search.predictions import PredictionMatrix


class Rule(IntEnum):
    """How the compiled search computes one of the study's measures under a plurality vote."""

    CASES = 0
    ACCURACY = 1
    MARGIN = 2


class Points(NamedTuple):
    """What a model earns on an example where NT members are right and NF are wrong."""

    fixed: float = 0
    per_right: float = 0
    per_wrong: float = 0


class Cases(NamedTuple):
    """A model's points in each of the four things that can happen on an example."""

    only_model_right: Points = Points()
    both_right: Points = Points()
    only_ensemble_right: Points = Points()
    both_wrong: Points = Points()


class Prices(NamedTuple):
    """What each of the four `Cases` is worth. With `focus`, times the share of the losing side."""

    only_model: float
    both_right: float
    only_ensemble: float
    both_wrong: float
    focus: bool = False

    @property
    def cases(self) -> Cases:
        if not self.focus:
            return Cases(*map(Points, self[:4]))
        # Where the ensemble is wrong, the losing side is that of its right members.
        return Cases(
            Points(per_right=self.only_model),
            Points(per_wrong=self.both_right),
            Points(per_wrong=self.only_ensemble),
            Points(per_right=self.both_wrong),
        )


@dataclass(frozen=True)
class Measure:
    """`score(moves, **options)` gives each candidate of the `Moves` its score.

    `formula` is LaTeX: h is the model, S the ensemble, and a prime means after the move.
    A measure that `scores_model` adds its highest scorer and removes its lowest. Any other judges
    the ensemble that a move would leave, and the best move is made in either direction.
    A measure of `performance` also sets the size by its own peak; the rest use accuracy's.
    """

    name: str
    label: str
    summary: str
    formula: str
    source: str
    score: Callable[..., np.ndarray]
    scores_model: bool = False
    performance: bool = False
    lower_is_better: bool = False
    needs_probabilities: bool = False
    needs_two_classes: bool = False
    parameters: tuple[Parameter, ...] = ()
    rule: Rule | None = None
    prices: Callable[..., Prices] | None = None  # Given the options, if it is a price list.

    def prices_under(self, options: Mapping[str, Any]) -> Prices | None:
        return self.prices(**checked_values(self.parameters, options)) if self.prices else None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Ensembles saved by version 0.2 hold a price list as fixed `cases`."""
        from pruning.search.measures import MEASURES

        vars(self).update(vars(MEASURES[state["name"]]) if state.get("cases") else state)

    @property
    def title(self) -> str:
        return self.label[0].upper() + self.label[1:]

    @property
    def usual_voting(self) -> str:
        return "soft" if self.needs_probabilities else "plurality"

    def check_classes(self, classes: int) -> None:
        if self.needs_two_classes and classes != 2:
            raise InputError(
                f"{self.title} needs two classes, and this data has {classes}. "
                "Choose ROC area, F-score or balanced error, which take any number."
            )

    def check_applies(self, predictions: PredictionMatrix) -> None:
        self.check_classes(len(predictions.classes))
        if self.needs_probabilities:
            predictions.require_probabilities(self.title)
