"""The two methods that the EPRL paper sets beside voting and forward selection."""

import numpy as np

from pruning.methods.method import Method, SearchInput
from pruning.methods.selection import Selection
from pruning.parameters import Number
from pruning.search.parameters import VOTING
from pruning.search.voting import Vote

SIGNIFICANCE = Number(
    "significance",
    "Significance level",
    "Of Tukey's test; a higher level tells more models from the best, and keeps fewer.",
    0.05,
    0.001,
    0.5,
    0.01,
)


def _fuse(inputs: SearchInput, significance: float, voting: str) -> Selection:
    from pruning.search.selective_fusion import (
        as_good_as_best,  # Late, because SciPy is slow to import.
    )

    folds, notes = inputs.fold_accuracies, []
    if folds is None:
        given = inputs.predictions
        right, weights = given.votes == given.truth, given.weighted(np.ones(given.examples))
        rows = np.flatnonzero(weights)
        parts = [rows[fold::5] for fold in range(min(5, len(rows)))]
        folds = np.column_stack([np.average(right[:, part], 1, weights[part]) for part in parts])
        notes.append(
            "These models cannot be retrained, so the folds are parts of the selection set."
        )
    kept = as_good_as_best(folds, significance)
    return Selection.single(kept, tuple(notes), Vote.named(voting, inputs.predictions))


def _stack(inputs: SearchInput) -> Selection:
    from pruning.search.stacking import Stack  # Late, because Numba is slow to import.

    everyone = np.ones(inputs.predictions.models, dtype=bool)
    return Selection.single(everyone, combiner=Stack.learn(inputs.predictions, inputs.progress))


COMBINING = (
    Method(
        "SF",
        "Selective Fusion",
        "Keeps the models whose cross-validated accuracy Tukey's test cannot tell from the best.",
        "Tsoumakas, Angelis and Vlahavas, Selective Fusion of Heterogeneous Classifiers",
        "S",
        _fuse,
        (SIGNIFICANCE, VOTING),
        needs_fold_accuracies=True,
    ),
    Method(
        "SMT",
        "Stacking with model trees",
        "Keeps every model, and learns on the selection set how to combine their probabilities.",
        "Džeroski and Ženko, "
        "Is Combining Classifiers with Stacking Better than Selecting the Best One?",
        "S",
        _stack,
    ),
)
