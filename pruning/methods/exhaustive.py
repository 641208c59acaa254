"""Exhaustive search as a named method."""

import numpy as np

from pruning.methods.method import Method
from pruning.methods.selection import Selection
from pruning.progress import Progress
from pruning.search.exhaustive_limit import MOST_EXHAUSTIBLE
from pruning.search.predictions import PredictionMatrix


def best_of_each_size(predictions: PredictionMatrix, progress: Progress | None = None) -> Selection:
    """The optimum and its rivals. `details[h]` counts the subsets with h examples right."""
    from pruning.search.exhaustive import exhaustive  # Late, because Numba is slow to import.

    found = exhaustive(predictions, progress)
    census = np.bincount(found.hits[1:])
    note = (
        f"{census[-1]:,} of the {census.sum():,} subsets reach the best evaluation accuracy; "
        "the smallest is kept."
    )
    sizes, notes = np.arange(1, predictions.models + 1), (note,) if census[-1] > 1 else ()
    return Selection(found.best, found.size - 1, "size", sizes, notes=notes, details=census)


OPT = Method(
    "OPT",
    "Exhaustive search",
    f"Tries every subset of up to {MOST_EXHAUSTIBLE} models: no plurality vote of them does "
    "better on the selection set, though any may on the test set.",
    "Complete enumeration",
    "S",
    lambda inputs: best_of_each_size(inputs.predictions, inputs.progress),
    most_models=MOST_EXHAUSTIBLE,
)
