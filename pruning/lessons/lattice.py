r"""
# Greedy search takes one path

Just {{models}} trees can form {{subsets}} ensembles, and here they all are. A line joins two that
differ by one tree, and a stronger colour is a higher accuracy.

Forward search starts on the left and adds a tree at each step. Backward search starts on the right
and removes one. Both take the best next step, never turn back, and keep the best ensemble that they
passed.

**Press Play, or step through**, to see how few of them each search compares.

## Reading: result

No subset beats **{{optimum}}**, at {{optimum_accuracy}}. Forward search keeps
**{{forward_subset}}**, {{forward_versus_optimum}} it. Backward search keeps
**{{backward_subset}}**, {{backward_versus_optimum}} it.

## Reading: forward start

Forward search compares {{options}} and starts from the most accurate tree, **{{subset}}**, at
{{accuracy}}. Every ensemble without {{subset}} is now out of its reach.

## Reading: forward

With {{options}} in reach, forward search adds {{moved}}. That makes **{{subset}}**, at
{{accuracy}}.

## Reading: backward start

Backward search starts from all the trees, **{{subset}}**, at {{accuracy}}.

## Reading: backward

With {{options}} in reach, backward search removes {{moved}}. That leaves **{{subset}}**, at
{{accuracy}}.

## Question

**Forward search always takes the best next step. Must it find the best subset?**

- [ ] Yes, best steps add up to the best subset
- [ ] Yes, if it runs to the last tree
- [x] No, an early step can lead away from it

## Answer

The best pair need not be part of the best trio. Forward search reaches the best accuracy on
{{forward_successes}} of {{seeds}} seeds, and backward search on {{backward_successes}}. The reward
for that risk is speed: with {{large_library}} models a greedy search scores about {{large_greedy}}
ensembles, while the number of subsets has {{large_subsets_digits}} digits.

## Link

Open this search in Explore

## Note

Bagged trees on {{dataset}}, seed {{seed}}, chosen because the two paths differ and forward search
misses the best subset. It often finds it: the answer counts how often, over the first {{seeds}}
seeds. Pairs do badly because each disagreement is a tied vote, which goes to the class that sorts
first.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import column_axis, hidden_axis
from pruning.charts.chart import Animation, Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, moving, strokes, words
from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons.commentary import Commentary, percent, run_seeds, versus
from pruning.lessons.lesson import Lesson
from pruning.lessons.parts import DIRECTION_COLOURS
from pruning.parameters import MODELS
from pruning.progress import Progress

# A subset is a number: the sum of 2 ** model over its members.

_FORWARD = Settings("vehicle", "homogeneous", 5, method="FSACC")
_BACKWARD = _FORWARD.with_method("BSACC")
_SEEDS = 20


class LatticeStep(NamedTuple):
    """One step of a search: its path so far, and the subsets among which it chose the last."""

    direction: str
    path: list[int]
    options: list[int]


def subset_name(subset: int) -> str:
    return "".join(
        ascii_uppercase[model] for model in range(subset.bit_length()) if subset >> model & 1
    )


def path_of(result: Result) -> list[int]:
    return (result.selection.ensembles @ 2 ** np.arange(len(result.library))).tolist()


@dataclass(frozen=True, eq=False)
class Lattice:
    """The searches on each seed, by direction, and `accuracies[seed, subset]`. Seed 0 is drawn."""

    searches: dict[str, list[Result]]
    accuracies: np.ndarray

    @property
    def accuracy(self) -> np.ndarray:
        return self.accuracies[0]

    @property
    def models(self) -> int:
        return len(self.accuracy).bit_length() - 1

    @property
    def optima(self) -> list[int]:
        """The subsets of the highest accuracy, smallest first."""
        best = np.flatnonzero(self.accuracy == self.accuracy.max())
        return sorted(best.tolist(), key=int.bit_count)

    def neighbours(self, subset: int, direction: str) -> list[int]:
        """The subsets with one model more, going forward, or one fewer."""
        flipped = [subset ^ 1 << model for model in range(self.models)]
        return [
            other for other in flipped if other and (other > subset) == (direction == "forward")
        ]

    @property
    def moves(self) -> list[LatticeStep]:
        """The whole forward search, then the whole backward one."""
        moves = []
        for direction, results in self.searches.items():
            path = path_of(results[0])
            options = self.neighbours(0, direction) or path[:1]
            for steps, subset in enumerate(path, start=1):
                moves.append(LatticeStep(direction, path[:steps], options))
                options = self.neighbours(subset, direction)
        return moves

    def read(self, step: int | None) -> Commentary:
        move = self.moves[-1 if step is None else step]
        subset, best = move.path[-1], self.accuracy.max()
        before = move.path[-2] if len(move.path) > 1 else 0
        forward = self.searches["forward"][0]
        facts = {
            "models": self.models,
            "subsets": len(self.accuracy) - 1,
            "dataset": forward.settings.dataset,
            "seed": forward.settings.seed,
            "seeds": len(self.accuracies),
            "subset": subset_name(subset),
            "accuracy": percent(self.accuracy[subset]),
            "moved": subset_name(subset ^ before),
            "options": counted(len(move.options), "option"),
            "optimum": subset_name(self.optima[0]),
            "optimum_accuracy": percent(best),
            "large_library": MODELS.default,
            "large_subsets_digits": len(str(2**MODELS.default - 1)),
            "large_greedy": f"{MODELS.default * (MODELS.default + 1) // 2:,}",
        }
        for direction, results in self.searches.items():
            found = np.array([result.evaluation_accuracy for result in results])
            facts |= {
                f"{direction}_subset": subset_name(
                    path_of(results[0])[results[0].selection.chosen]
                ),
                f"{direction}_versus_optimum": versus(found[0], best),
                f"{direction}_successes": np.count_nonzero(found == self.accuracies.max(axis=1)),
            }
        if step is None:
            return Commentary(facts, forward.settings, "result")
        case = move.direction if before else f"{move.direction} start"
        return Commentary(facts, self.searches[move.direction][0].settings, case, len(move.path))


def prepare(progress: Progress) -> Lattice:
    from pruning.search.exhaustive import exhaustive  # Late, because Numba is slow to import.

    results = run_seeds([_FORWARD, _BACKWARD], _SEEDS, progress)
    predictions = [result.library.evaluation for result in results[_FORWARD]]
    return Lattice(
        {"forward": results[_FORWARD], "backward": results[_BACKWARD]},
        np.array([exhaustive(each).hits / each.examples for each in predictions]),
    )


# Across, the unit is one letter: a tile is as wide as its text, so that it fits a paper's column.
_SCORE_WIDTH, _GAP, _HALF_HEIGHT = 4.0, 2.0, 0.36
_Places = dict[int, tuple[float, float]]
_Line = list[tuple[float, float]]


def lattice_chart(lesson: Lattice) -> Chart:
    places, moves, accuracy = _places(lesson.models), lesson.moves, lesson.accuracy
    every_edge = [
        _edge(places, subset, larger)
        for subset in places
        for larger in lesson.neighbours(subset, "forward")
    ]
    traces = [strokes(every_edge, {"color": theme.GRID, "width": 1})]
    for direction, results in lesson.searches.items():
        colour = DIRECTION_COLOURS[direction]
        mine = [
            move if move.direction == direction else LatticeStep(direction, [], [])
            for move in moves
        ]
        whole = LatticeStep(direction, path_of(results[0]), [])
        path = {
            "color": colour,
            "width": 3,
            "dash": "solid" if direction == "forward" else "7px,3px",
        }
        for draw, style, look in [
            (_options, {"color": colour, "width": 1.2}, {}),
            (_path, path, {"name": f"{direction.capitalize()} search"}),
        ]:
            frames = [strokes(draw(places, move), style) for move in mine]
            steps = {axis: [frame[axis] for frame in frames] for axis in "xy"}
            traces.append(moving(strokes(draw(places, whole), style, **look), None, **steps))

    texts = [f"<b>{subset_name(subset)}</b> {100 * accuracy[subset]:.1f}" for subset in places]
    corners = [np.add(places[best], [_half_width(best), -_HALF_HEIGHT]) for best in lesson.optima]
    centres, stars = np.transpose(list(places.values())), np.transpose(corners)
    traces += [
        words(centres[0], centres[1], texts, "middle center", 13),
        dots(stars[0], stars[1], theme.TEST, 15, "star", name="Best of all subsets"),
    ]
    sizes, reach = range(1, lesson.models + 1), max(y for _, y in places.values()) + 0.55
    x = column_axis([counted(size, "model") for size in sizes], tickvals=list(map(_centre, sizes)))
    x |= {
        "range": [-0.2, _centre(lesson.models) + _half_width(max(places)) + 0.2],
        "showline": False,
    }
    tiles = _tiles(places, accuracy)
    panel = Panel("subsets", traces, x, hidden_axis(reach, -reach), height=365, shapes=tiles)
    labels = [
        f"{move.direction.capitalize()}, step {len(move.path)}: {subset_name(move.path[-1])}"
        for move in moves
    ]
    table: dict[str, Any] = {
        "subset": list(map(subset_name, places)),
        "evaluation_accuracy": accuracy[list(places)],
    }
    for direction, results in lesson.searches.items():
        table[f"on_{direction}_path"] = np.isin(list(places), path_of(results[0]))
    return Chart(
        "lesson-lattice",
        f"All {len(places)} ensembles, with their accuracy on the selection set in percent",
        lesson.searches["forward"][0].settings.describe_library(),
        [panel],
        table,
        Animation(labels, "Both paths"),
    )


def _half_width(subset: int) -> float:
    return (subset.bit_count() + _SCORE_WIDTH) / 2


def _centre(size: int) -> float:
    before = sum(letters + _SCORE_WIDTH + _GAP for letters in range(1, size))
    return before + (size + _SCORE_WIDTH) / 2


def _places(models: int) -> _Places:
    places: _Places = {}
    for size in range(1, models + 1):
        column = [
            sum(2**model for model in members) for members in combinations(range(models), size)
        ]
        places |= {
            subset: (_centre(size), row - (len(column) - 1) / 2)
            for row, subset in enumerate(column)
        }
    return places


def _tiles(places: _Places, accuracy: np.ndarray) -> list[dict[str, Any]]:
    shades = (accuracy - accuracy[1:].min()) / np.ptp(accuracy[1:])
    return [
        {
            "type": "rect",
            "x0": x - _half_width(subset),
            "x1": x + _half_width(subset),
            "y0": y - _HALF_HEIGHT,
            "y1": y + _HALF_HEIGHT,
            "fillcolor": theme.faded(theme.TEST, 0.05 + 0.37 * shades[subset] ** 2),
            "line": {"width": 0},
            "layer": "below",
        }
        for subset, (x, y) in places.items()
    ]


def _edge(places: _Places, one: int, other: int) -> _Line:
    smaller, larger = sorted([one, other])
    (left, start), (right, end) = places[smaller], places[larger]
    return [(left + _half_width(smaller), start), (right - _half_width(larger), end)]


def _outline(places: _Places, subset: int) -> _Line:
    x, y = places[subset]
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [(x + right * _half_width(subset), y + down * _HALF_HEIGHT) for right, down in corners]


def _path(places: _Places, move: LatticeStep) -> list[_Line]:
    edges = [_edge(places, *pair) for pair in pairwise(move.path)]
    return edges + [_outline(places, subset) for subset in move.path]


def _options(places: _Places, move: LatticeStep) -> list[_Line]:
    others = [option for option in move.options if option not in move.path]
    edges = [_edge(places, start, option) for start in move.path[-2:-1] for option in others]
    return edges + [_outline(places, option) for option in others]


LESSON = Lesson("lattice", "Greedy paths", prepare, lattice_chart)
