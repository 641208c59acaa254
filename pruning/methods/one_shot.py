"""A user's methods that see all the predictions once: an order of the models, or their weights."""

from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.methods.method import Evidence
from pruning.methods.own import OwnFunction, OwnMethod, find_evaluation_set, set_parameters
from pruning.methods.selection import Selection
from pruning.parameters import Parameter
from pruning.search.measures.user import as_given
from pruning.search.parameters import SIZE, VOTING
from pruning.search.voting import Vote


class _OneShot(OwnMethod):
    function: OwnFunction
    _KIND: str
    _PARAMETERS: tuple[Parameter, ...] = ()

    def __init__(
        self,
        function: Callable[..., Any],
        name: str | None = None,
        *,
        evaluation_set: str = "selection",
        probabilities: bool = False,
    ) -> None:
        own = self.function = OwnFunction(function, "predictions, y", probabilities)
        letter = find_evaluation_set(evaluation_set)
        voting = replace(VOTING, default="soft" if probabilities else VOTING.default)
        parameters = (*self._PARAMETERS, voting, *set_parameters(letter), *own.parameters)
        words = f"{self._KIND} · {own.name.replace('_', ' ')}"
        name = name or own.name.upper()
        super().__init__(name, words, own.summary, "", letter, self._select, parameters)

    @property
    def fingerprint(self) -> str:
        return self._fingerprint()

    def _select(self, evidence: Evidence, /, **options: Any) -> Selection:
        raise NotImplementedError

    def _ask(self, evidence: Evidence, options: dict[str, Any], wanted: str) -> np.ndarray:
        """The function's answer, as a flat array of finite numbers."""
        given = as_given(evidence.predictions, self.function.probabilities)
        answer = self.function.stopped_by(evidence.progress)(*map(np.array, given), **options)
        try:
            values = np.array([] if isinstance(answer, Mapping | Set) else list(answer), float)
        except (TypeError, ValueError):
            values = np.empty(0)
        if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
            raise self._refusal(answer, wanted)
        return values

    def _refusal(self, answer: object, wanted: str) -> InputError:
        shown = " ".join(repr(answer).split())
        return InputError(f"{self.function.name} returned {shown:.60}. It must return {wanted}.")


class Ordering(_OneShot):
    """Your own order of the models, of which the size rule keeps the first.

    Parameters
    ----------
    function : callable
        `g(predictions, y)` gets every model's labels, shaped (models, examples), and the truth.
        It returns model positions, best first, and may leave some out. Its keyword parameters
        become options of the method.
    name : str, optional
        By default the function's own, in capitals.
    evaluation_set : {"selection", "training", "cross-validation"}
        The rows that the function sees.
    probabilities : bool, default=False
        Give it probabilities shaped (models, examples, classes), and `y` as column numbers.

    Examples
    --------
    >>> import pruning
    >>> def best_first(predictions, y):
    ...     return (predictions != y).sum(axis=1).argsort(kind="stable")
    >>> pruning.Experiment("iris", models=20).run(Ordering(best_first), size=3).size
    3
    """

    _KIND, _PARAMETERS = "Ordering", (SIZE,)

    def _select(self, evidence: Evidence, /, **options: Any) -> Selection:
        predictions, size, voting = evidence.predictions, options.pop("size"), options.pop("voting")
        wanted = f"positions from 0 to {predictions.models - 1}, best first, and none twice"
        order = self._ask(evidence, options, wanted)
        if len(np.intersect1d(order, np.arange(predictions.models))) < len(order):
            raise self._refusal(order.tolist(), wanted)
        vote = Vote.named(voting, predictions)
        found = Selection.ordered(order.astype(int), size, predictions, vote, evidence.metric)
        votes = predictions.votes[found.selected]
        if not (constant := np.count_nonzero((votes == votes[:, :1]).all(axis=1))):
            return found
        note = (
            f"{constant} of the {len(votes)} kept models gave one answer for every evaluation row. "
            "Such a model can look diverse, but it only adds a fixed vote for that class."
        )
        return replace(found, notes=(note,))


class Weighting(_OneShot):
    """Your own weight for each model in the vote. A model of weight 0 is pruned.

    Parameters
    ----------
    function : callable
        `h(predictions, y)` gets every model's labels, shaped (models, examples), and the truth.
        It returns a weight for each model, 0 or more. Its keyword parameters become options of
        the method.
    name : str, optional
        By default the function's own, in capitals.
    evaluation_set : {"selection", "training", "cross-validation"}
        The rows that the function sees.
    probabilities : bool, default=False
        Give it probabilities shaped (models, examples, classes), and `y` as column numbers.

    Examples
    --------
    >>> import pruning
    >>> def above(predictions, y, floor=0.5):
    ...     return ((predictions == y).mean(axis=1) - floor).clip(0)
    >>> result = pruning.Experiment("iris", models=20).run(Weighting(above), floor=0.9)
    >>> bool(result.members["evaluation_accuracy"].min() > 0.9)
    True
    """

    _KIND = "Weighting"

    def _select(self, evidence: Evidence, /, **options: Any) -> Selection:
        predictions, voting = evidence.predictions, options.pop("voting")
        wanted = f"{predictions.models} weights, none negative and at least one above 0"
        weights = self._ask(evidence, options, wanted)
        if len(weights) != predictions.models or weights.min() < 0 or not weights.any():
            raise self._refusal(weights.tolist(), wanted)
        if weights.max() < 2**31 and not (weights % 1).any():
            weights = weights.astype(int)
        return Selection.single(weights, combiner=Vote.named(voting, predictions))
