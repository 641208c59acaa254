"""The panel "models": a tile for each model, in rows by family, with the members lit."""

import math
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import SQUARE, hidden_axis, row_axis
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, cells, dots, key, strokes, words
from pruning.charts.run.members import following, model_names
from pruning.experiment.result import Result
from pruning.explain.ballots import ballots_of, joining_order

_MOST_EXAMPLES, _CELLS_ACROSS, _MOST_LABELLED_COLUMNS = 200, 360, 7
_VEIL = ["rgba(255, 255, 255, 0)", "rgba(255, 255, 255, 0.68)"]
STRIP_COLOURS = [
    theme.faded(theme.VERDICTS["wrong"], 0.9),
    theme.faded(theme.VERDICTS["right"], 0.5),
]
STRIP_LEGEND = key("Right", STRIP_COLOURS[1]), key("Wrong", STRIP_COLOURS[0])


def wall_panels(result: Result) -> tuple[list[Panel], dict[str, Any]]:
    """With two features a tile is a decision map, and otherwise a strip of right and wrong."""
    library, ballots = result.library, ballots_of(result, _MOST_EXAMPLES)
    (families, family), plane = library.groups(), ballots.plane
    shape = 1.0 if plane else 0.4  # A tile's height, for a width of 1.
    counts = np.bincount(family)
    # As many columns as make the wall about square.
    columns = next(n for n in range(1, 999) if shape * np.ceil(counts / n).sum() <= 1.1 * n)
    columns = max(columns, min(counts.max(), 6))
    first_rows = np.append(0, np.cumsum(np.ceil(counts / columns))).astype(int)
    turn = (np.cumsum(family[:, np.newaxis] == np.arange(len(counts)), axis=0) - 1)[
        range(len(family)), family
    ]
    row, column = first_rows[family] + turn // columns, turn % columns

    examples, is_labelled = len(ballots.examples), columns <= _MOST_LABELLED_COLUMNS
    if plane:
        tiles = ballots.predictions.votes[:, examples:].reshape(-1, plane.side, plane.side)
        colours = [
            theme.faded(colour, 0.72)
            for colour in theme.class_colours(max(2, len(library.evaluation.classes)))
        ]
    else:
        tiles, colours = (ballots.predictions.votes == ballots.truth)[:, np.newaxis], STRIP_COLOURS
    # The wall is one picture, measured in its cells.
    wide = max(4, _CELLS_ACROSS // columns * 9 // 10)
    tall, gap = max(2, round(shape * wide)), math.ceil(wide / 10)
    across, down = wide + gap, tall + gap + (round(0.28 * wide) if is_labelled else 0)
    picture = np.full((first_rows[-1] * down, columns * across), None)
    picks = np.ix_(
        *(
            np.arange(new) * old // new
            for new, old in zip((tall, wide), tiles.shape[1:], strict=True)
        )
    )
    left, top = column * across, row * down
    for tile, x, y in zip(tiles.astype(int), left, top, strict=True):
        picture[y : y + tall, x : x + wide] = tile[picks]
    left, top = left - 0.5, top - 0.5
    about = np.full((2 * first_rows[-1], columns), "", dtype=object)  # A row of tiles, then a gap.
    about[2 * row, column] = model_names(library)
    edges = np.add.outer(np.arange(first_rows[-1] + 1) * down, [0, tall]).ravel()[:-1]
    slots = {"x": np.arange(columns + 1) * across - 0.5, "y": edges - 0.5}

    def veil(step: int) -> Trace:
        is_out = np.zeros(about.shape, dtype=int)
        is_out[2 * row, column] = result.selection.ensembles[step] == 0
        return cells(is_out, _VEIL, 0, 1, hover=about, **slots)

    def frames(step: int) -> Trace:
        corners = np.array([(0, 0), (wide, 0), (wide, tall), (0, tall), (0, 0)])
        members = np.flatnonzero(result.selection.ensembles[step])
        outlines = ((corners + np.array([left[m], top[m]])).tolist() for m in members)
        style = {"color": theme.TEST, "width": 2.5 if is_labelled else 1.5}
        return strokes(outlines, style, cliponaxis=False, name="Member")

    def numbers(step: int) -> Trace:
        order = joining_order(result, step) or []
        texts = [f"<b>{place}</b>" for place in range(1, len(order) + 1)]
        look = {"mode": "markers+text", "text": texts, "textfont": {"color": "white", "size": 11}}
        return (
            dots(left[order] + 0.1 * wide, top[order] + 0.1 * wide, theme.TEST, 18, "square") | look
        )

    traces = [
        cells(picture, colours, 0, len(colours) - 1),
        following(result, veil, "z"),
        *(() if plane else STRIP_LEGEND),
        following(result, frames, "x", "y"),
    ]
    accuracies = library.evaluation.accuracies
    if is_labelled:
        captions = [f"{accuracy:.0%}" for accuracy in accuracies]
        traces.append(words(left + wide / 2, top + tall, captions, "bottom center", gap=2))
        traces.append(following(result, numbers, "x", "y", "text"))
    middles = first_rows[:-1] * down + tall / 2
    y = row_axis(
        list(map(theme.plain, families)), tickvals=middles.tolist(), range=[len(picture), -gap]
    )
    x, height = hidden_axis(-gap, picture.shape[1] - 1), 420 * len(picture) // picture.shape[1]
    heading = "<b>The models</b>" + (", each with its accuracy" if is_labelled else "")
    panel = Panel(
        "models", traces, x | {"constrain": "domain"}, y | SQUARE, heading, 420, max(height, 120)
    )
    table = {
        "model": np.arange(len(library)),
        "name": library.names,
        "evaluation_accuracy": accuracies,
    }
    return [panel], table | {"weight": result.weights}
