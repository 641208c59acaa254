"""The linear model at a node of a model tree: least squares, less the terms that do not pay."""

from typing import NamedTuple

import numpy as np

from pruning.jit import kernel, subroutine

# A term is redundant if the terms before it leave less than this share of its variance.
_REDUNDANT = 1e-8
# A standardised coefficient above this is one of several that cancel each other. Weka's limit.
_LARGEST_COEFFICIENT = 1.5
# Shares of a variance, or of a value, that differ by less than this differ by rounding.
_ROUNDING = 1e-10
# Dividing by a smaller range could overflow. Naive Bayes gives probabilities like 1e-310.
_SMALLEST_RANGE = 1e-100


class LinearModel(NamedTuple):
    attributes: np.ndarray
    coefficients: np.ndarray
    intercept: float
    squared_error: float  # Summed over the rows.


def penalty(rows: int, parameters: int) -> float:
    """How many times larger than on its own rows a model's error is expected to be."""
    return (rows + 2 * parameters) / (rows - parameters) if rows > parameters else 10.0


def fit(
    columns: np.ndarray, attributes: np.ndarray, rows: np.ndarray, y: np.ndarray
) -> LinearModel:
    """Regress `y[rows]` on those of `attributes` that are worth a term."""
    target = y[rows]
    mean = float(target.mean())
    residuals = target - mean
    if len(attributes) == 0:
        return LinearModel(attributes, np.empty(0), mean, float(residuals @ residuals))

    values = columns[np.ix_(attributes, rows)]
    varies = np.ptp(values, axis=1) > _ROUNDING * np.abs(values[:, 0]) + _SMALLEST_RANGE
    attributes, values = attributes[varies], values[varies]
    means = values.mean(axis=1)
    centred = np.vstack([values - means[:, np.newaxis], residuals])
    products = centred @ centred.T
    lengths = np.sqrt(products.diagonal())

    coefficients = select_terms(products / np.outer(lengths, lengths), len(rows))
    coefficients *= lengths[-1] / lengths[:-1]
    residuals -= coefficients @ centred[:-1]
    kept = coefficients != 0
    intercept = mean - float(coefficients @ means)
    return LinearModel(
        attributes[kept], coefficients[kept], intercept, float(residuals @ residuals)
    )


@kernel
def select_terms(matrix: np.ndarray, rows: int) -> np.ndarray:
    """Standardised coefficients, 0 for a dropped term, from correlations with the target last.

    `matrix` is overwritten. With the model's terms swept, its last column holds their
    coefficients and the unexplained variance, so no candidate needs a regression of its own.
    """
    last = len(matrix) - 1
    used = np.zeros(last, np.bool_)
    terms = 0
    for term in range(last):
        # One row is kept spare, or a perfect fit would prove nothing.
        if matrix[term, term] > _REDUNDANT and terms + 2 < rows:
            _sweep(matrix, term)
            used[term] = True
            terms += 1

    allowance = -1.0
    while terms:
        largest, size, cheapest, cost = -1, _LARGEST_COEFFICIENT, -1, np.inf
        for term in range(last):
            if used[term]:
                coefficient = abs(matrix[term, last])
                if coefficient > size + _ROUNDING:
                    largest, size = term, coefficient
                rise = coefficient * coefficient / matrix[term, term]
                if rise < cost - _ROUNDING:
                    cheapest, cost = term, rise
        if largest < 0:
            if allowance < 0:
                # Akaike's criterion: a term must explain twice the full model's noise variance.
                allowance = 2 * max(matrix[last, last], 0.0) / (rows - terms - 1) + _ROUNDING
            if cost > allowance:
                break
        dropped = cheapest if largest < 0 else largest
        _sweep(matrix, dropped)
        used[dropped] = False
        terms -= 1

    coefficients = np.zeros(last)
    for term in range(last):
        if used[term]:
            coefficients[term] = matrix[term, last]
    return coefficients


@subroutine
def _sweep(matrix: np.ndarray, term: int) -> None:
    """Bring a term into the regression, or take it out again: the sweep is its own inverse."""
    pivot_row, pivot = matrix[term], matrix[term, term]
    pivot_row[term] = 1.0
    for column in range(len(matrix)):
        pivot_row[column] /= pivot
    for other in range(len(matrix)):
        if other != term:
            row, factor = matrix[other], matrix[other, term]
            row[term] = 0.0
            for column in range(len(matrix)):
                row[column] -= factor * pivot_row[column]
