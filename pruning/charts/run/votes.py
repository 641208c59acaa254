"""The panel "votes": the members' vote on a map, or else as a grid of members and examples."""

from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import SQUARE, hidden_axis
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, cells, dots, key, words
from pruning.charts.run.members import following, spread
from pruning.charts.run.model_tiles import STRIP_COLOURS, STRIP_LEGEND
from pruning.experiment.result import Result
from pruning.explain.ballots import Ballots, Verdicts, ballots_of, joining_order
from pruning.library.source import Plane

_MOST_EXAMPLES, _MOST_ROWS, _MOST_NAMED_ROWS = 300, 100, 14
# One for each class in turn, so that colour is never the only sign.
_SYMBOLS = ("circle", "triangle-up", "square", "diamond")
_CHANGES = {"fixed": "Fixed by the move", "broken": "Broken by it"}


def vote_panels(result: Result) -> tuple[list[Panel], dict[str, Any]]:
    ballots, selection = ballots_of(result, _MOST_EXAMPLES), result.selection
    verdicts, count = ballots.verdicts(selection.ensembles, selection.combiner), len(ballots.truth)
    is_right = verdicts.classes[:, :count] == ballots.truth
    was_right = np.vstack([is_right[:1], is_right[:-1]])
    states = np.array([["wrong", "broken"], ["fixed", "right"]])[1 * is_right, 1 * was_right]
    labels = ballots.predictions.classes
    table = {"example": ballots.examples, "class": labels[ballots.truth]}
    table["vote"] = labels[verdicts.classes[selection.chosen, :count]]
    table["lead"] = verdicts.lead[selection.chosen, :count]
    if ballots.plane:
        return [_map(result, ballots, ballots.plane, verdicts, states)], table
    return _grid(result, ballots, states), table


def _map(
    result: Result, ballots: Ballots, plane: Plane, verdicts: Verdicts, states: np.ndarray
) -> Panel:
    """The colour is the class that wins, and it fades where the vote is close."""
    labels, (low, high) = ballots.predictions.classes, plane.bounds
    colours, points = theme.class_colours(len(labels)), plane.points[ballots.examples]
    across, up = (low + np.outer(np.arange(plane.side) + 0.5, high - low) / plane.side).T
    # Each class has a stretch of the scale. The first two meet at their faint ends, and so blend.
    scale = [
        [(code + end) / len(labels), theme.faded(colour, 0.1 if end != code % 2 else 0.58)]
        for code, colour in enumerate(colours)
        for end in (0, 1)
    ]

    def regions(step: int) -> Trace:
        codes, lead = (each[step, len(points) :].reshape(plane.side, -1)[::-1] for each in verdicts)
        z = codes + np.where(codes % 2, lead, 1 - lead).clip(0.01, 0.99)
        smooth = "best" if len(labels) == 2 else False
        return cells(
            z.round(2), [], 0, len(labels), x=across, y=up, colorscale=scale, zsmooth=smooth
        )

    def rings(state: str, name: str, colour: str) -> Trace:
        def at(step: int) -> Trace:
            x, y = points[states[step] == state].T
            return dots([*x, None], [*y, None], colour, 15, "circle-open", name=name)

        return following(result, at, "x", "y")

    traces = [following(result, regions, "z")]
    for code in np.unique(ballots.truth):
        x, y = points[ballots.truth == code].T
        name = theme.plain(f"Class {labels[code]}")
        traces.append(dots(x, y, colours[code], 8, _SYMBOLS[code % len(_SYMBOLS)], name=name))
        traces[-1]["marker"]["line"] = {"color": "white", "width": 0.8}
    traces.append(rings("wrong", "Mistake", theme.INK))
    if len(states) > 1:
        traces += [rings(state, name, theme.VERDICTS[state]) for state, name in _CHANGES.items()]
    plain = {"showticklabels": False, "showgrid": False, "showline": False, "constrain": "domain"}
    x, y = (
        plain | {"title": theme.plain(feature), "range": ends}
        for feature, ends in zip(plane.features, plane.bounds.T.tolist(), strict=True)
    )
    y |= SQUARE | {"scaleratio": float(np.divide(*(high - low)))}
    return Panel("votes", traces, x, y, "<b>Their vote</b>, faint where it is close", 340, 350)


def _grid(result: Result, ballots: Ballots, states: np.ndarray) -> list[Panel]:
    is_right, count = 1 * (ballots.predictions.votes == ballots.truth), len(ballots.truth)
    kinds = ["wrong", "right", *_CHANGES]
    shades = [*STRIP_COLOURS, *(theme.VERDICTS[state] for state in _CHANGES)]

    def members_at(step: int) -> np.ndarray:
        order = joining_order(result, step) or np.flatnonzero(result.selection.ensembles[step])
        return spread(np.asarray(order), _MOST_ROWS)

    def edges_of(members: np.ndarray) -> np.ndarray:
        return np.arange(len(members) + 1) / max(len(members), 3)

    def vote(step: int) -> Trace:
        return cells([list(map(kinds.index, states[step]))], shades, 0, 3)

    def rows(step: int) -> Trace:
        members = members_at(step)
        gap = 2 if len(members) <= 2 * _MOST_NAMED_ROWS else 0
        return cells(is_right[members], STRIP_COLOURS, 0, 1, y=edges_of(members), ygap=gap)

    def names(step: int) -> Trace:
        members, edges = members_at(step), edges_of(members_at(step))
        named = members if len(members) <= _MOST_NAMED_ROWS else members[:0]
        texts = [theme.plain(result.library.names[model][:16]) for model in named]
        return words(
            [-0.5] * len(texts), (edges[:-1] + edges[1] / 2)[: len(texts)], texts, "middle left"
        )

    x = {"range": [-0.42 * count, count - 0.5], "showticklabels": False, "showline": False}
    x["title"] = f"{count} examples, from the hardest to the easiest"
    top = [
        following(result, vote, "z"),
        words([-0.5], [0], ["<b>Together</b>"], "middle left"),
        *STRIP_LEGEND,
    ]
    if len(states) > 1:
        top += [key(name, theme.VERDICTS[state]) for state, name in _CHANGES.items()]
    below = [following(result, rows, "z", "y", "ygap"), following(result, names, "x", "y", "text")]
    return [
        Panel("votes", top, x, hidden_axis(0.5, -0.5), "<b>Their vote</b>", 380, 28),
        Panel("votes", below, x, hidden_axis(1, 0), width=380, height=220, is_below=True),
    ]
