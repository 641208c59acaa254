"""Backfitting and Caruana's selection as named methods."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection, SizingCurve
from pruning.parameters import Choice, Number
from pruning.search.measures import MEASURES
from pruning.search.measures.costs import COSTS
from pruning.search.measures.greedy_paper import BOOSTING_PAPER
from pruning.search.measures.performance import CARUANA_PAPER
from pruning.search.parameters import SEARCH_SEED, SIZE, VOTING
from pruning.search.voting import Vote

if TYPE_CHECKING:
    from pruning.search.caruana import SearchPath
    from pruning.search.scorer import Scorer

MEASURE = Choice(
    "measure",
    "Measure",
    "What each step tries to improve on the evaluation set; its peak sets the size.",
    "acc",
    {name: row.title for name, row in MEASURES.items() if row.performance},
)
STEPS = Number("steps", "Steps", "How many additions to try; the best step is kept.", 50, 1, 500, 1)
SORTED_START = Number(
    "sorted_start",
    "Sorted start",
    "Begin with this many of the best models, which guards against overfitting.",
    1,
    1,
    100,
    1,
)
BAGS = Number(
    "bags",
    "Bags",
    "Above 1, search this many random halves of the library and pool their picks.",
    1,
    1,
    50,
    1,
)


def prepare(inputs: SearchInput, measure: str, voting: str, **options: Any) -> tuple[Scorer, Vote]:
    from pruning.search.scorer import Scorer  # Late, because Numba is slow to import.

    MEASURES[measure].check_applies(inputs.predictions)
    return Scorer.of(MEASURES[measure], **options), Vote.named(voting, inputs.predictions)


def at_peak(path: SearchPath, scorer: Scorer, vote: Vote, axis: str, last: int) -> Selection:
    """The path's first best ensemble. Its final step lies at `last` on the axis."""
    from pruning.search.scorer import first_best

    positions = np.arange(last - len(path.utilities), last) + 1
    sizing = SizingCurve.of(scorer.measure, scorer.sign * path.utilities)
    return Selection(
        path.ensembles,
        first_best(path.utilities),
        axis,
        positions,
        combiner=vote,
        sizing=sizing,
        peak=SIZE.default,
    )


def _backfit(inputs: SearchInput, steps: int, **options: Any) -> Selection:
    from pruning.search.caruana import backfit

    scorer, vote = prepare(inputs, **options)
    path = backfit(inputs.predictions, scorer, vote, steps, inputs.progress)
    return at_peak(path, scorer, vote, "size", len(path.utilities))


def _caruana(
    inputs: SearchInput, steps: int, sorted_start: int, bags: int, **options: Any
) -> Selection:
    from pruning.search.caruana import with_replacement

    scorer, vote = prepare(inputs, **options)
    path = with_replacement(
        inputs.predictions,
        scorer,
        vote,
        steps,
        inputs.progress,
        sorted_start,
        bags,
        inputs.seed,
    )
    return at_peak(path, scorer, vote, "step", steps)


BACKFIT = Method(
    "BACKFIT",
    "Backfitting",
    "After each addition, swaps any member for an outsider that would do strictly better.",
    BOOSTING_PAPER,
    "S",
    _backfit,
    (MEASURE, replace(STEPS, default=25), VOTING, COSTS),
)
CARUANA = Method(
    "CARUANA",
    "Selection with replacement",
    "Adds the most helpful model at each step, even one that is a member, whose weight then grows.",
    CARUANA_PAPER,
    "S",
    _caruana,
    (MEASURE, STEPS, SORTED_START, BAGS, replace(VOTING, default="soft"), COSTS, SEARCH_SEED),
)
