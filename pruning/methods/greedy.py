"""Greedy search as a method: by a measure of ours in every variant, or by a user's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pruning.errors import InputError
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection, SizingCurve
from pruning.methods.user_function import (
    UserFunction,
    UserMethod,
    find_evaluation_set,
    set_parameters,
)
from pruning.search.measures import MEASURES, Measure
from pruning.search.measures.user import as_measure
from pruning.search.parameters import DIRECTION, PEAKS, SIZE, VOTING
from pruning.search.voting import Vote

MEASURE = MEASURES.choice(
    "Measure",
    "How each step judges which model to add or remove. The last is made of your own prices.",
    "fsd",
    lambda measure: measure.title,
)


class Greedy(UserMethod):
    """Greedy search by your own measure, to use wherever a method's name is taken.

    Forward search starts from the most accurate model and adds the candidate that scores highest.
    Backward search starts from all and removes the member that scores lowest.

    Parameters
    ----------
    measure : callable or str
        `f(candidate, members, y)` gets one model's labels, the current members' labels shaped
        (size, examples), and the truth. It returns a number, higher for a more useful model. Its
        keyword parameters become options of the method, and it may ask for `rng` or `times`, as in
        `Search`; the times are then the candidate's. Or one of our measures, such as "fsd".
    direction : {"forward", "backward"}
    evaluation_set : {"selection", "training", "cross-validation"}
        The rows that the search is scored on.
    name : str, optional
        By default the function's own, in capitals.
    probabilities : bool, default=False
        Give the function probabilities in place of labels: one more axis, with a column for each
        sorted class. `y` is then column numbers, and the vote is soft by default.
    vectorized : bool, default=False
        Call it once a step with all the candidates along a first axis, for a number each.

    Examples
    --------
    >>> import pruning
    >>> def rescues(candidate, members, y, power=1.0):
    ...     return ((candidate == y) * (members != y).mean(axis=0) ** power).sum()
    >>> pruning.Experiment("iris", models=20).run(Greedy(rescues), power=2, size=3).label
    'Forward · selection set · rescues (RESCUES)'
    """

    direction: str
    measure: Measure

    def __init__(
        self,
        measure: Callable[..., Any] | str | Measure,
        direction: str = DIRECTION.default,
        evaluation_set: str = "selection",
        name: str | None = None,
        *,
        probabilities: bool = False,
        vectorized: bool = False,
    ) -> None:
        direction, letter = DIRECTION.check(direction), find_evaluation_set(evaluation_set)
        self.vectorized = vectorized
        self._varied: dict[tuple[str, str], Greedy] = {}
        if callable(measure):
            self.function = UserFunction(measure, "candidate, members, y", probabilities)
            row, name = self._own_measure(self.function), name or self.function.name.upper()
        elif probabilities or vectorized:
            raise InputError(
                "probabilities and vectorized describe a function of your own. With the name of a "
                "measure, leave them out."
            )
        else:
            row = measure if isinstance(measure, Measure) else MEASURES.find(measure)
            name = name or greedy_name(direction, letter, row.name)
        words = DIRECTION.labels[direction], EVALUATION_SET.labels[letter].lower(), row.label
        voting = replace(VOTING, default=row.usual_voting)
        super().__init__(
            name,
            " · ".join(words),
            row.summary,
            row.source,
            letter,
            self._search,
            (SIZE, voting, *set_parameters(letter), *row.parameters),
            direction,
            row,
        )

    @property
    def fingerprint(self) -> str:
        return self._fingerprint(self.direction, self.measure.name, self.vectorized)

    def varied(self, direction: str | None, evaluation_set: str | None, measure: Any) -> Method:
        """This search with some of its parts replaced. A user's keeps its measure."""
        parts = direction or self.direction, evaluation_set or self.evaluation_set
        if parts == (self.direction, self.evaluation_set):
            return self
        if parts not in self._varied:  # Kept, since runs are remembered by their method.
            own = self.function.function if self.function else self.measure
            how: dict[str, Any] = {
                "probabilities": bool(self.function and self.function.probabilities)
            }
            name = f"{self.name[:37]}-{parts[0][0].upper()}{parts[1]}"
            self._varied[parts] = Greedy(own, *parts, name, vectorized=self.vectorized, **how)
        return self._varied[parts]

    def _own_measure(self, function: UserFunction, inputs: SearchInput | None = None) -> Measure:
        requested = partial(function.requested, inputs.seed, inputs.members) if inputs else None
        measure = as_measure(function, function.probabilities, self.vectorized, requested)
        label, parameters = function.name.replace("_", " "), function.parameters
        return replace(measure, label=label, summary=function.summary, parameters=parameters)

    def _search(self, inputs: SearchInput, /, size: Any, voting: str, **options: Any) -> Selection:
        from pruning.search.greedy import search  # Late, because Numba is slow to import.

        predictions, direction, measure = inputs.predictions, self.direction, self.measure
        if self.function:
            measure = self._own_measure(self.function.stopped_by(inputs.progress), inputs)
        found = search(predictions, direction, measure, size, voting, inputs.progress, **options)
        return replace(
            Selection.nested(found.ranking, found.size, direction),
            combiner=Vote.named(voting, predictions),
            sizing=SizingCurve.of(measure, found.scores[:: 1 if direction == "forward" else -1]),
            peak=size if size in PEAKS else None,
            details=self.function and self._own_measure(self.function, inputs),  # To replay a step.
        )


class Variant(Greedy):
    """One of ours, whose name is spelled from its direction, evaluation set and measure."""

    fingerprint = Method.fingerprint

    def varied(self, direction: str | None, evaluation_set: str | None, measure: Any) -> Method:
        parts = direction or self.direction, evaluation_set or self.evaluation_set
        name = greedy_name(*parts, measure or self.measure.name)
        return next(variant for variant in VARIANTS if variant.name == name)


def greedy_name(direction: str, evaluation_set: str, measure: str) -> str:
    return f"{direction[0]}{evaluation_set}{measure}".upper()


VARIANTS = tuple(
    Variant(measure, direction, letter)
    for direction in DIRECTION.labels
    for letter in EVALUATION_SET.labels
    for measure in MEASURES.values()
)
