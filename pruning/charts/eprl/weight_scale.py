"""A square-root scale for weights, on which a few large ones do not flatten the rest."""

from typing import Any

import numpy as np

from pruning.round_numbers import round_numbers


def rooted(weights: Any) -> np.ndarray:
    return np.sign(weights) * np.sqrt(np.abs(weights))


def rooted_axis(weights: np.ndarray, most_ticks: int, title: str) -> dict[str, Any]:
    """Round ticks, well apart, for an axis that holds `rooted(weights)`."""
    low, high = min(0.0, float(rooted(weights).min())), max(0.0, float(rooted(weights).max()))
    span, marks = (high - low) or 1.0, [0.0]
    for mark in (sign * size for size in round_numbers(0, 500)[::-1] for sign in (1, -1)):
        is_apart = np.abs(rooted(marks) - rooted(mark)).min() > span / most_ticks
        if is_apart and low <= rooted(mark) <= high:
            marks.append(mark)
    return {
        "title": title,
        "range": [low - 0.04 * span, high + 0.04 * span],
        "tickvals": rooted(marks).tolist(),
        "ticktext": [f"{mark:g}".replace("-", "−") for mark in marks],
    }
