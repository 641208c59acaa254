"""The colours and pieces that the lessons' figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pruning.charts.marks import Trace, cells, key, line, strokes
from pruning.charts.theme import faded

RIGHT, WRONG = "#56B4E9", "#D55E00"
DIRECTION_COLOURS = {"forward": "#009E73", "backward": "#E69F00"}
VOTE_LEGEND = key("Right", faded(RIGHT, 0.7)), key("Wrong", WRONG)


def seeds_and_mean(x: Sequence[int], by_seed: np.ndarray, style: Trace, **look: Any) -> list[Trace]:
    """Each seed's curve faintly, and then their mean, which has the `look`."""
    each = (zip(x, curve, strict=True) for curve in by_seed.tolist())
    return [
        strokes(each, {"color": faded(style["color"], 0.25), "width": 1}),
        line(x, by_seed.mean(axis=0), style, **look),
    ]


def vote_grid(is_right: np.ndarray, strong: np.ndarray | bool = True) -> Trace:
    """A cell for each model and example. Rows that are not `strong` are faint."""
    colours = [faded(WRONG, 0.42), faded(RIGHT, 0.24), WRONG, faded(RIGHT, 0.7)]
    shades = is_right + 2 * np.reshape(strong, (-1, 1))
    return cells(shades, colours, 0, 3, xgap=int(is_right.shape[1] <= 100), ygap=2)
