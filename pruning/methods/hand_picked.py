"""An ensemble picked by hand, from which a forward search may go on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.library.training_need import EVALUATION_SET, TESTING, TrainingNeed
from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection
from pruning.parameters import Choice, Parameter, as_text
from pruning.search.measures import MEASURES, STUDY_MEASURES, Measure
from pruning.search.parameters import VOTING
from pruning.search.voting import Vote


class _Listed(tuple[int, ...]):
    def __str__(self) -> str:
        return ",".join(map(str, self))


@dataclass(frozen=True)
class Positions(Parameter):
    """Some of a library's models in order, written "0,6,7" in a link."""

    def check(self, value: Any, models: int | None = None) -> tuple[int, ...] | None:
        if value is None:
            return None
        positions = np.ravel(np.array(value, dtype=object)).tolist()
        if not positions or not all(
            isinstance(each, Integral) and not isinstance(each, bool) and int(each) >= 0
            for each in positions
        ):
            raise InputError(
                f"{self.name} cannot be {value!r:.80}. Give the positions of one or more models "
                "in the library, counted from 0, such as 0, 6, 7."
            )
        if len(set(positions)) < len(positions):
            raise InputError(f"{self.name} names a model twice. Each has one vote: name it once.")
        if models and max(positions) >= models:
            raise InputError(
                f"There is no model {max(positions)} in a library of {models}. Pick among 0 to "
                f"{models - 1}."
            )
        return _Listed(map(int, positions))

    def parse(self, text: str) -> tuple[int, ...] | None:
        words = [] if text == as_text(None) else text.strip("[] ").split(",")
        return self.check([int(w) if w.strip().isdecimal() else w for w in words] or None)


PICKED = Positions(
    "picked", "Picked models", "Their positions, from 0; automatic is the most accurate one.", None
)
PICKED_ON = replace(EVALUATION_SET, name="picked_on")
THEN = Choice(
    "then",
    "Then",
    "Keep just the picked models, or let a forward search add to them by a measure.",
    "stop",
    {"stop": "Stop"} | {each.name: f"Search on by {each.label}" for each in STUDY_MEASURES},
)


class _ByHand(Method):
    def need(self, options: Mapping[str, Any], is_homogeneous: bool = False) -> TrainingNeed:
        rows = options.get(PICKED_ON.name, PICKED_ON.default)
        return replace(super().need(options), evaluation_set=rows)

    def measure_under(self, options: Mapping[str, Any]) -> Measure | None:
        return MEASURES.lookup(options.get(THEN.name, THEN.default))

    def check_applies(self, options: Mapping[str, Any], models: int, classes: int) -> None:
        PICKED.check(options.get(PICKED.name), models)


def _picked(
    inputs: SearchInput, picked: tuple[int, ...] | None, picked_on: str, then: str, voting: str
) -> Selection:
    predictions, metric = inputs.predictions, inputs.metric
    ranking = list(PICKED.check(picked, predictions.models) or [int(predictions.hits.argmax())])
    size, vote = len(ranking), Vote.named(voting, predictions)
    if then != THEN.default:
        from pruning.search.greedy import extended  # Late, because Numba is slow to import.

        ranking = extended(predictions, ranking, MEASURES[then], vote, inputs.progress)
    nested = Selection.nested(np.array(ranking), size, "forward", predictions.models)
    # The picked models stay, so only a peak from there on counts.
    scores = metric.curve(predictions, nested.ensembles[size - 1 :], vote)
    return replace(nested, chosen=size - 1 + int((metric.sign * scores).argmax()), combiner=vote)


HAND = _ByHand(
    "HAND",
    "Picked by hand",
    "Keeps the models that you pick, in the order that you picked them.",
    "You",
    "S",
    _picked,
    (PICKED, THEN, PICKED_ON, VOTING, TESTING),
)
