"""A user's Python function as a measure."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.errors import InputError, describe_value
from pruning.search.measures.measure import Measure
from pruning.search.predictions import PredictionMatrix, read_only

if TYPE_CHECKING:
    from pruning.search.moves import Moves

UserMeasure = Callable[..., Any]


def as_given(
    predictions: PredictionMatrix, probabilities: bool, models: Any = slice(None)
) -> tuple[np.ndarray, np.ndarray]:
    """Some models' predictions and the truth, in the user's labels or as probabilities."""
    predictions = predictions.repeated
    if probabilities:
        shares = predictions.require_probabilities("Your function")[models].astype(float)
        return read_only(shares), read_only(predictions.truth.astype(int))
    classes = np.array(predictions.classes.tolist())  # Text compares faster than objects do.
    return read_only(classes.take(predictions.votes[models])), read_only(classes[predictions.truth])


def as_measure(
    function: UserMeasure,
    probabilities: bool = False,
    vectorized: bool = False,
    requested: Callable[[int], dict[str, Any]] | None = None,
) -> Measure:
    """`function(candidate, members, y)`, applied as `com` is.

    `requested` gives its further keywords at a step. Of any `times`, it gets its candidates' alone.
    """
    score = _Score(function, probabilities, vectorized)
    score.requested = requested
    words = "user", "your measure", "", "", ""
    return Measure(*words, score, scores_model=True, needs_probabilities=probabilities)


class _Score:
    requested: Callable[[int], dict[str, Any]] | None = None

    def __init__(self, function: UserMeasure, probabilities: bool, vectorized: bool) -> None:
        self._function, self._probabilities, self._vectorized = function, probabilities, vectorized

    def __call__(self, moves: Moves, /, **options: Any) -> np.ndarray:
        inside, function = moves.ensemble.weights > 0, self._function
        members, y = as_given(moves.predictions, self._probabilities, inside)
        candidates, _ = as_given(moves.predictions, self._probabilities, moves.candidates)
        more = self.requested(len(members)) if self.requested else {}
        times = more.pop("times", None)

        def ask(which: Any) -> Any:
            own = {} if times is None else {"times": times[moves.candidates[which]]}
            return function(candidates[which], members, y, **options, **more, **own)

        answers = ask(slice(None)) if self._vectorized else list(map(ask, range(len(candidates))))
        if (scores := _numbers(answers)).shape != (len(candidates),):
            if not self._vectorized:
                answers = next(a for a in answers if _numbers([a]).shape != (1,))
            remedy = "end it with return" if answers is None else "sum or average over the examples"
            raise InputError(
                f"The measure returned {describe_value(answers)}. It must return one number for "
                f"each candidate, higher for a more useful model; {remedy}."
            )
        if np.isnan(scores).any():
            raise InputError(
                f"The measure returned nan for an ensemble of {len(members)}. Look for 0 / 0, the "
                "mean of no examples, or the correlation of a constant, and return a number there."
            )
        return scores


def _numbers(answers: Any) -> np.ndarray:
    """Empty unless they are all numbers."""
    try:
        values = np.asarray(answers)
    except ValueError:
        return np.empty(0)
    return values.astype(float) if values.dtype.kind in "biuf" else np.empty(0)
