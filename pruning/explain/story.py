"""A sentence for each step of a search, for a player to show as it goes."""

from collections.abc import Callable, Iterable

import numpy as np

from pruning.experiment.result import Result
from pruning.explain import narration
from pruning.explain.candidate_scores import Contest, contest_of
from pruning.explain.move import Move
from pruning.progress import Progress

_MOST_SENTENCES = 300


def story(
    result: Result,
    steps: Iterable[int] | None = None,
    progress: Progress | None = None,
    contest: Callable[[Move], Contest | None] = contest_of,
) -> dict[int, str]:
    """By default every step is told, or in a long search those of the smallest ensembles."""
    if steps is None:
        sizes = np.count_nonzero(result.selection.ensembles, axis=1)
        steps = np.argsort(sizes, kind="stable")[:_MOST_SENTENCES].tolist()
    progress, by_move, sentences = progress or Progress(), {}, {}
    for step in sorted(steps):
        progress.check()
        move = Move.at(result, step)
        if move.step not in by_move:
            by_move[move.step] = narration.why(move, contest(move))
        sentences[step] = narration.unchanged(move, step) + by_move[move.step]
    return sentences
