"""A user's methods that see all the predictions once: an order, weights, or whole ensembles."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.methods.method import SearchInput
from pruning.methods.selection import Selection
from pruning.methods.user_function import (
    UserFunction,
    UserMethod,
    find_evaluation_set,
    set_parameters,
)
from pruning.parameters import Parameter
from pruning.search.measures.user import as_given
from pruning.search.parameters import SIZE, VOTING
from pruning.search.voting import Vote

_MOST_ENSEMBLES = 2000


class _OnAllPredictions(UserMethod):
    function: UserFunction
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
        own = self.function = UserFunction(function, "predictions, y", probabilities)
        letter = find_evaluation_set(evaluation_set)
        voting = replace(VOTING, default="soft" if probabilities else VOTING.default)
        parameters = (*self._PARAMETERS, voting, *set_parameters(letter), *own.parameters)
        words = f"{self._KIND} · {own.name.replace('_', ' ')}"
        name = name or own.name.upper()
        super().__init__(name, words, own.summary, "", letter, self._select, parameters)

    @property
    def fingerprint(self) -> str:
        return self._fingerprint()

    def _select(self, inputs: SearchInput, /, **options: Any) -> Selection:
        raise NotImplementedError

    def _ask(self, inputs: SearchInput, options: dict[str, Any]) -> Any:
        given = as_given(inputs.predictions, self.function.probabilities)
        options = options | self.function.requested(inputs.seed, inputs.members)
        return self.function.stopped_by(inputs.progress)(*map(np.array, given), **options)

    def _numbers(self, answer: Any, wanted: str) -> np.ndarray:
        """An answer as a flat array of finite numbers."""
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


class Ordering(_OnAllPredictions):
    """Your own order of the models, of which the size rule keeps the first.

    Parameters
    ----------
    function : callable
        `g(predictions, y)` gets every model's labels, shaped (models, examples), and the truth.
        It returns model positions, best first, and may leave some out. Its keyword parameters
        become options of the method, and it may ask for `rng` or `times`, as in `Search`.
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

    def _select(self, inputs: SearchInput, /, **options: Any) -> Selection:
        predictions, size, voting = inputs.predictions, options.pop("size"), options.pop("voting")
        wanted = f"positions from 0 to {predictions.models - 1}, best first, and none twice"
        order = self._numbers(self._ask(inputs, options), wanted)
        if len(np.intersect1d(order, np.arange(predictions.models))) < len(order):
            raise self._refusal(order.tolist(), wanted)
        vote = Vote.named(voting, predictions)
        found = Selection.ordered(order.astype(int), size, predictions, vote, inputs.metric)
        votes = predictions.votes[found.selected]
        if not (constant := np.count_nonzero((votes == votes[:, :1]).all(axis=1))):
            return found
        note = (
            f"{constant} of the {len(votes)} kept models gave one answer for every evaluation row. "
            "Such a model can look diverse, but it only adds a fixed vote for that class."
        )
        return replace(found, notes=(note,))


class Weighting(_OnAllPredictions):
    """Your own weight for each model in the vote. A model of weight 0 is pruned.

    Parameters
    ----------
    function : callable
        `h(predictions, y)` gets every model's labels, shaped (models, examples), and the truth.
        It returns a weight for each model, 0 or more. Its keyword parameters become options of
        the method, and it may ask for `rng` or `times`, as in `Search`.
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

    def _select(self, inputs: SearchInput, /, **options: Any) -> Selection:
        predictions, voting = inputs.predictions, options.pop("voting")
        wanted = f"{predictions.models} weights, none negative and at least one above 0"
        weights = self._numbers(self._ask(inputs, options), wanted)
        if len(weights) != predictions.models or weights.min() < 0 or not weights.any():
            raise self._refusal(weights.tolist(), wanted)
        if weights.max() < 2**31 and not (weights % 1).any():
            weights = weights.astype(int)
        return Selection.single(weights, combiner=Vote.named(voting, predictions))


class Search(_OnAllPredictions):
    """Your own search, which offers several ensembles. The smallest that scores best is kept.

    Parameters
    ----------
    function : callable
        `f(predictions, y)` gets every model's labels, shaped (models, examples), and the truth.
        It returns ensembles, such as a front or the best of each generation, each a list of model
        positions. A position that is repeated has that many votes. Its keyword parameters become
        options of the method. With a keyword `rng` that has no default, it gets a NumPy generator
        seeded by the run, and with `times`, each model's microseconds to predict a row.
    name : str, optional
        By default the function's own, in capitals.
    evaluation_set : {"selection", "training", "cross-validation"}
        The rows that the function sees.
    probabilities : bool, default=False
        Give it probabilities shaped (models, examples, classes), and `y` as column numbers.

    Examples
    --------
    >>> import pruning
    >>> def lottery(predictions, y, *, rng, draws=20):
    ...     return [rng.choice(len(predictions), 3, replace=False) for _ in range(draws)]
    >>> result = pruning.Experiment("iris", models=20).run(Search(lottery), draws=5)
    >>> len(result.curves), result.size
    (5, 3)
    """

    _KIND = "Search"

    def _select(self, inputs: SearchInput, /, **options: Any) -> Selection:
        predictions, voting = inputs.predictions, options.pop("voting")
        models = predictions.models
        wanted = f"from 1 to {_MOST_ENSEMBLES:,} ensembles, each a list of positions below {models}"
        answer = self._ask(inputs, options)
        offered = list(islice(answer, _MOST_ENSEMBLES + 1)) if isinstance(answer, Iterable) else []
        if not 0 < len(offered) <= _MOST_ENSEMBLES:
            raise self._refusal(answer, wanted)
        ensembles = []
        for each in offered:
            positions = self._numbers(sorted(each) if isinstance(each, Set) else each, wanted)
            is_mask = np.asarray(each).dtype == bool
            if is_mask or not np.isin(positions, np.arange(models)).all():
                raise self._refusal(each, f"{wanted}; for a mask, use np.flatnonzero")
            ensembles.append(np.bincount(positions.astype(int), minlength=models))
        vote = Vote.named(voting, predictions)
        return Selection.best_of(np.array(ensembles), predictions, vote, inputs.metric)
