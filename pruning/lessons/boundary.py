r"""
# Why fewer can beat all

Here {{models}} models of mixed kinds try to tell two spirals apart. Some follow the curves. Others
are far too smooth: {{weak}} of them score under {{weak_below}}.

Forward search lets them join the vote one at a time, the most useful first. The colour is the
class that wins the vote, and it fades where the vote is close.

**Press Play**, and watch what the latecomers do to the spiral.

## Reading

With {{members}} the vote scores **{{accuracy}}** on the test set, {{versus_all}} all {{models}}.
The newest member scores {{newest_accuracy}} alone.

## Reading: result

The search keeps {{members}}. They score **{{accuracy}}** on the test set, {{versus_all}} the vote
of all {{models}}.

## Reading: first

The search starts from the best model on the selection set, {{newest}}. It scores **{{accuracy}}**
on the test set, {{versus_all}} the vote of all {{models}}.

## Reading: all

All {{models}} vote, and score **{{accuracy}}** on the test set. The good models are still there,
but they are outvoted.

## Question

**The good models never leave. Why does the vote of all {{models}} do worse?**

- [ ] A large ensemble overfits the training rows
- [x] The weak models make the same mistakes, and outvote the good ones
- [ ] The later models were given less data

## Answer

Every model has the same data and one vote. The smooth ones miss the same bends, so their mistakes
add up instead of cancelling. Over {{seeds}} seeds the pruned ensemble averages {{mean_pruned}} and
all models {{mean_all}}. The best single model averages {{mean_best}}: here the gain comes from
dropping bad models, not from combining good ones.

## Link

Open this search in Explore

## Note

The spirals are generated, and were chosen because they show the effect clearly; seed {{seed}} is
drawn because its search keeps several models. Pruning beats the vote of all on {{seeds_won}} of the
first {{seeds}} seeds.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import hidden_axis
from pruning.charts.chart import Animation, Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, cells, dots, line, moving, words
from pruning.charts.theme import faded
from pruning.data.wording import counted
from pruning.experiment.experiment import Experiment
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons.commentary import Commentary, percent, run_seeds, versus
from pruning.lessons.lesson import Lesson
from pruning.library.dataset_source import DatasetSource
from pruning.progress import Progress

SETTINGS = Settings("spirals", "heterogeneous", 40, seed=4, method="FSFSD")
_SEEDS = 5
_CELLS = 56
_WEAK_BELOW = 0.75


@dataclass(frozen=True, eq=False)
class Boundary:
    """`maps[model]` is that model's class at each point of the square grid `ticks` × `ticks`."""

    results: list[Result]
    test_points: np.ndarray
    ticks: np.ndarray
    maps: np.ndarray

    @property
    def result(self) -> Result:
        return self.results[SETTINGS.seed]

    @property
    def order(self) -> np.ndarray:
        """The models in the order in which they join."""
        return np.asarray(self.result.ranking)

    def read(self, step: int | None) -> Commentary:
        result, library = self.result, self.result.library
        size = result.size if step is None else step + 1
        accuracy, newest = result.steps["test_accuracy"][size - 1], self.order[size - 1]
        alone = library.test.accuracies
        pruned, everyone, best = np.array(
            [
                (run.test_accuracy, run.all_models.test_accuracy, run.best_single.test_accuracy)
                for run in self.results
            ]
        ).T
        facts = {
            "models": len(library),
            "members": counted(size, "member"),
            "accuracy": percent(accuracy),
            "versus_all": versus(accuracy, result.all_models.test_accuracy),
            "all_accuracy": percent(result.all_models.test_accuracy),
            "newest": library.members[newest],
            "newest_accuracy": percent(alone[newest]),
            "weak": np.count_nonzero(alone < _WEAK_BELOW),
            "weak_below": f"{_WEAK_BELOW:.0%}",
            "seed": result.settings.seed,
            "seeds": len(self.results),
            "seeds_won": np.count_nonzero(pruned > everyone),
            "mean_pruned": percent(pruned.mean()),
            "mean_all": percent(everyone.mean()),
            "mean_best": percent(best.mean()),
        }
        cases = {None: "result", 0: "first", len(library) - 1: "all"}
        return Commentary(
            facts, result.settings, cases.get(step, ""), None if step is None else size
        )


def prepare(progress: Progress) -> Boundary:
    results = run_seeds([SETTINGS], _SEEDS, progress)[SETTINGS]
    experiment = Experiment(SETTINGS.dataset, **SETTINGS.library_arguments)
    points = experiment.data.features.to_numpy()
    reach = np.abs(points).max()
    ticks = np.linspace(-reach, reach, _CELLS)
    grid = np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2)
    maps = predictions_at(grid, experiment, progress).reshape(-1, _CELLS, _CELLS)
    return Boundary(results, points[experiment.split.test], ticks, maps)


def predictions_at(points: np.ndarray, experiment: Experiment, progress: Progress) -> np.ndarray:
    """What each model of the experiment says at new points. Training again gives the same ones."""
    import pandas as pd

    from pruning.library.training import train

    recipe = cast(DatasetSource, experiment.source).recipe()
    data = recipe.data
    extra = pd.DataFrame(points, columns=data.features.columns)
    # The new rows are only asked about, so any label will do.
    labels = data.target.iloc[np.zeros(len(points), dtype=int)]
    longer = replace(
        data,
        features=pd.concat([data.features, extra], ignore_index=True),
        target=pd.concat([data.target, labels], ignore_index=True),
    )
    rows = len(data.features) + np.arange(len(points))
    return train(replace(recipe, data=longer, query_rows=rows), progress).votes


_CLASS_COLOURS = ("#E69F00", "#3B8FD9")
_CLASS_SYMBOLS = ("circle", "triangle-up")


def boundary_chart(lesson: Boundary) -> Chart:
    result, maps = lesson.result, lesson.maps[lesson.order]
    library, steps = result.library, result.steps
    sizes, test = steps["size"].tolist(), steps["test_accuracy"].round(4).tolist()
    members = [library.members[model] for model in lesson.order]
    alone = library.test.accuracies[lesson.order]
    # In whole percent, less part of a vote, because a tie goes to the first class.
    shares = 100 * (maps.cumsum(axis=0) - 0.25) / np.reshape(sizes, (-1, 1, 1))
    shares = np.where(shares > 50, np.ceil(shares), np.floor(shares)).astype(int)

    chosen, plane = result.selection.chosen, hidden_axis(lesson.ticks[0], lesson.ticks[-1])
    vote = [moving(_map(lesson, 100), chosen, z=shares.clip(0).tolist()), *_test_points(lesson)]
    names = [
        [f"{member.family_label}<br><b>{accuracy:.1%}</b> alone"]
        for member, accuracy in zip(members, alone, strict=True)
    ]
    newest = [
        moving(_map(lesson, 1), chosen, z=maps.tolist()),
        moving(words([lesson.ticks[-1]], [0], [], size=14, gap=14), chosen, text=names),
    ]
    places = {"x": [[size] for size in sizes], "y": [[accuracy] for accuracy in test]}
    curve = [
        line(sizes, test, theme.TEST_LINE, hover="%{x} members: %{y:.1%}", picks_step=True),
        moving(dots([], [], theme.TEST, 11), chosen, **places),
    ]
    half = hidden_axis(lesson.ticks[0], 3 * lesson.ticks[-1])
    axes = {"title": "Members", "range": [0, len(sizes) + 1]}, {"tickformat": ".0%", "nticks": 4}
    panels = [
        Panel("vote", vote, plane, plane, "<b>The ensemble</b>", 340, 340),
        Panel("newest", newest, half, dict(plane), "<b>Its newest member</b>", 290, 150),
        Panel("curve", curve, *axes, "<b>Test accuracy of the ensemble</b>", 290, 150, True),
    ]
    animation = Animation(
        [
            f"{counted(size, 'member')}: added {member}"
            for size, member in zip(sizes, members, strict=True)
        ],
        f"Result: {counted(result.size, 'model')} kept",
    )
    return Chart(
        "lesson-boundary",
        "The vote, as members join one by one",
        result.settings.describe(),
        panels,
        steps | {"added": list(map(str, members)), "added_test_accuracy": alone},
        animation,
    )


def _map(lesson: Boundary, high: float) -> Trace:
    first, second = _CLASS_COLOURS
    ticks = lesson.ticks.round(4)
    return cells(
        [],
        _CLASS_COLOURS,
        0,
        high,
        x=ticks,
        y=ticks,
        zsmooth="best",
        # The jump in the middle is what draws the boundary.
        colorscale=[
            [0, faded(first, 0.5)],
            [0.499, faded(first, 0.2)],
            [0.501, faded(second, 0.2)],
            [1, faded(second, 0.5)],
        ],
    )


def _test_points(lesson: Boundary) -> list[Trace]:
    test = lesson.result.library.test
    return [
        dots(
            lesson.test_points[test.truth == code, 0],
            lesson.test_points[test.truth == code, 1],
            None,
            name=f"Test rows of class {theme.plain(test.classes[code])}",
            marker={
                "color": colour,
                "symbol": symbol,
                "size": 9,
                "line": {"color": "white", "width": 1},
            },
        )
        for code, (colour, symbol) in enumerate(zip(_CLASS_COLOURS, _CLASS_SYMBOLS, strict=True))
    ]


LESSON = Lesson("boundary", "Fewer beat all", prepare, boundary_chart)
