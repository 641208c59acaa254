"""Selective Fusion: the models that a statistical test cannot tell from the best."""

from functools import lru_cache

import numpy as np
from scipy.stats import studentized_range


def as_good_as_best(fold_accuracies: np.ndarray, significance: float) -> np.ndarray:
    """A mask of the models (rows) within Tukey's honest difference of the best mean."""
    (models, folds), means = fold_accuracies.shape, fold_accuracies.mean(axis=1)
    if models < 2 or folds < 2:
        return np.ones(models, dtype=bool)
    standard_error = np.sqrt(fold_accuracies.var(axis=1, ddof=1).mean() / folds)
    honest_difference = _critical_range(significance, models, folds) * standard_error
    return means.max() - means <= honest_difference + 1e-12


@lru_cache
def _critical_range(significance: float, models: int, folds: int) -> float:
    return float(studentized_range.isf(significance, models, models * (folds - 1)))
