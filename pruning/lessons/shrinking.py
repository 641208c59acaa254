r"""
# Shrink a forest by imitation

A random forest has {{forest}} trees, and you can afford only a few. Why not pick the best?

Because its trees are **equals**: all were grown alike. On {{held_out}} held-out rows some look
better than others, but mostly by luck.

The forest itself can label as many made-up rows as we like. `pruning.shrink` keeps the trees that
can imitate it best there, and refits their leaves to do so.

**Change how many trees are kept.**

## Reading

With {{trees}} trees, imitation scores **{{imitation}}**, the first trees **{{first}}** and
selection on labels **{{selection}}**, against the whole forest's {{whole}}. Imitation beats both on
{{seeds_won}} of the {{seeds}} seeds.

## Question

**The {{trees}} selected trees score {{promised}} on the held-out rows. What do they score on new
rows?**

- [ ] About {{promised}} again
- [ ] As much as the whole forest
- [x] About as much as the forest's first {{trees}}

## Answer

They score {{selection}}, and the first {{trees}} score {{first}}. Trees differ by {{spread}} on the
test set, while the luck of {{held_out}} rows moves a score by {{luck}} (standard deviations). So
the search picks mostly luck. It does end {{versus_unselected}} the first trees of its own forest,
but that forest gave up rows for the search.

## Link

See such a selection in Explore, on bagged trees

## Note

Means over seeds 0 to {{last_seed}} on {{dataset}}, with {{training}} rows to learn from and
{{test}} to test on; faint lines are single seeds. Selection (FSFSD, soft vote) holds its rows out
of the {{training}}. These noisy data were chosen because they show the effect clearly: on others,
selection can help and imitation gain less.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, padded
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, line, words
from pruning.data.catalogue import catalogue
from pruning.experiment.settings import Settings
from pruning.lessons import parts
from pruning.lessons.commentary import Commentary, percent, points, versus
from pruning.lessons.lesson import Lesson
from pruning.parameters import Choice
from pruning.progress import Progress

DATASET, FOREST, TRAINING, HELD_OUT = "waveform-5000", 60, 500, 125
SIZES = (1, 2, 3, 5, 10, 20)
TREES = Choice(
    "kept_trees",
    "Trees to keep",
    "How many of the forest's trees each of the three ways may keep.",
    "10",
    {str(size): str(size) for size in SIZES if size > 2},
)
FILE = Path(__file__).with_suffix(".json")


class SeedScores(NamedTuple):
    """One seed's accuracies, on the test set unless said. A curve has one for each of `SIZES`."""

    whole: float
    first: np.ndarray
    imitation: np.ndarray
    selection: np.ndarray
    # The rest are of the forest that selection chooses from, which never saw the held-out rows.
    promised: np.ndarray  # The curve of `selection` on those rows.
    unselected: np.ndarray  # The curve of its first trees.
    selected: np.ndarray  # The trees in the order in which they join.
    alone_held_out: np.ndarray
    alone_test: np.ndarray


@dataclass(frozen=True, eq=False)
class Shrinking:
    trials: list[SeedScores]
    test_rows: int

    def by_seed(self, name: str) -> np.ndarray:
        return np.array([getattr(trial, name) for trial in self.trials])

    def read(self, trees: str) -> Commentary:
        first, imitation, selection, promised, unselected = (
            self.by_seed(name)[:, SIZES.index(int(trees))]
            for name in ("first", "imitation", "selection", "promised", "unselected")
        )
        alone = self.by_seed("alone_test")
        facts = {
            "dataset": DATASET,
            "forest": FOREST,
            "training": TRAINING,
            "held_out": HELD_OUT,
            "test": f"{self.test_rows:,}",
            "trees": trees,
            "whole": percent(self.by_seed("whole").mean()),
            "first": percent(first.mean()),
            "imitation": percent(imitation.mean()),
            "selection": percent(selection.mean()),
            "promised": percent(promised.mean()),
            "versus_unselected": versus(selection.mean(), unselected.mean()),
            "spread": points(alone.std(axis=1).mean()),
            "luck": points(np.sqrt(alone * (1 - alone) / HELD_OUT).mean()),
            "seeds": len(self.trials),
            "last_seed": len(self.trials) - 1,
            "seeds_won": np.count_nonzero(imitation > np.maximum(first, selection)),
        }
        bagged = Settings(DATASET, "homogeneous", FOREST)
        return Commentary(facts, bagged.with_method("FSFSD", voting="soft", size=int(trees)))


def prepare(progress: Progress) -> Shrinking:
    """The forests take seconds to grow, so `python -m scripts.make_forest_lesson` stores them."""
    stored = json.loads(FILE.read_bytes())
    seeds = [SeedScores._make(map(np.array, scores.values())) for scores in stored]
    return Shrinking(seeds, catalogue()[DATASET].rows - TRAINING)


_SELECTED = theme.PALETTE[0]
_WAYS: dict[str, tuple[str, dict[str, Any]]] = {
    "first": ("The first trees", theme.EVALUATION_LINE),
    "selection": ("Selection on labels", {"color": _SELECTED, "width": 2.5, "dash": "2px,2px"}),
    "imitation": ("Imitation", theme.TEST_LINE),
}


def shrinking_chart(lesson: Shrinking, trees: str) -> Chart:
    size, whole, shown = int(trees), lesson.by_seed("whole"), lesson.trials[0]
    curves = {way: lesson.by_seed(way) for way in _WAYS}
    is_selected = np.isin(np.arange(FOREST), shown.selected[:size])
    level, label = whole.mean(), f"The whole forest: {whole.mean():.1%}"
    together = [
        line([SIZES[0], SIZES[-1]], [level] * 2, {"color": theme.EVALUATION, "width": 1.2}),
        words([SIZES[0]], [level], [label], "top right", 14),
    ]
    for way, (name, style) in _WAYS.items():
        hover = f"{name}: %{{y:.1%}} with %{{x}}"
        together += parts.seeds_and_mean(SIZES, curves[way], style, name=name, hover=hover)
        together.append(
            dots([size], [curves[way][:, SIZES.index(size)].mean()], style["color"], 11)
        )
    held, test = shown.alone_held_out, shown.alone_test
    hover = "%{x:.1%} held out, %{y:.1%} on the test set"
    alone = [
        dots(held[~is_selected], test[~is_selected], theme.OUTLINE, 7, name="A tree", hover=hover),
        dots(
            held[is_selected],
            test[is_selected],
            _SELECTED,
            10,
            "diamond",
            name="Selected",
            hover=hover,
        ),
    ]
    lowest = min(curve.min() for curve in curves.values())
    up = {"title": "Test accuracy", "range": [lowest - 0.01, level + 0.02], "tickformat": ".0%"}
    # One range for both axes, so that the cloud's shape tells which varies more.
    square = {
        "range": padded([held, test], 0.04),
        "tickformat": ".0%",
        "showgrid": True,
        "nticks": 6,
    }
    x, y = (
        square | {"title": f"On {rows}"} for rows in (f"{HELD_OUT} held-out rows", "the test set")
    )
    kept = count_axis(SIZES[-1], "Trees kept (log scale)", 0.03) | {"tickvals": SIZES}
    panels = [
        Panel("together", together, kept, up, "<b>The trees together</b>", 380, 280),
        Panel("alone", alone, x, y, "<b>Each tree alone, on seed 0</b>", 240, 240),
    ]
    seeds = len(lesson.trials)
    return Chart(
        f"lesson-shrinking-{size}",
        f"Three ways to keep {size} of {FOREST} trees",
        f"{DATASET} · random forest of {FOREST} · {TRAINING} rows · seeds 0 to {seeds - 1}",
        panels,
        {"seed": np.repeat(range(seeds), len(SIZES)), "trees": np.tile(SIZES, seeds)}
        | {f"{way}_test_accuracy": curve.ravel() for way, curve in curves.items()}
        | {"whole_test_accuracy": np.repeat(whole, len(SIZES))},
    )


LESSON = Lesson("shrinking", "Forests", prepare, shrinking_chart, TREES)
