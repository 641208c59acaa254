r"""
# The search can fool itself

A search compares hundreds of ensembles on the same rows and keeps the winner. Part of that win is
luck, so its score on those rows is a **promise** that the test set may not keep.

Holding rows out for the search costs training data. It is tempting to hold out fewer, or to reuse
the rows that the models were trained on.

**Change what the search is scored on**, and compare the gap between the lines for the two kinds of
library.

## Reading: selection

On {{rows}} held-out rows, mixed models promise {{mixed_promised}} and deliver
**{{mixed_delivered}}**. Bagged trees promise {{trees_promised}} and deliver
**{{trees_delivered}}**.

## Reading: tiny

With only {{rows}} rows, some ensemble looks near perfect by luck. Mixed models promise
{{mixed_promised}} and deliver **{{mixed_delivered}}**. Bagged trees promise {{trees_promised}} and
deliver **{{trees_delivered}}**.

## Reading: training

On their own {{rows}} training rows, mixed models promise {{mixed_promised}} and deliver
**{{mixed_delivered}}**. Bagged trees promise {{trees_promised}} and deliver
**{{trees_delivered}}**.

## Question

**For which library is it ruinous to score the search on the training set?**

- [ ] Bagged trees
- [x] Mixed models
- [ ] Both alike

## Answer

Mixed models end {{mixed_training_versus_selection}} their result with a selection set. Some of them
memorise: on seed {{seed}}, {{tied_on_training}} models score {{best_on_training}} on the training
rows, so the search stops at the first, {{memoriser}}. Bagged trees end
{{trees_training_versus_selection}} theirs. Each tree was shown only some of the rows, and all
overfit alike, so the training set can still compare them.

## Link

Open the mixed models of seed {{seed}} in Explore

## Note

Libraries of {{models}} on {{dataset}}, chosen because it shows the effect clearly; on other data
the loss can be much smaller. Figures are means over the first {{seeds}} seeds, and faint marks are
single seeds. Rows that are not held out go to training. In Explore, mixed models are the
heterogeneous library, and bagged trees the homogeneous one.
"""

from dataclasses import dataclass, replace

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, dots, strokes, tint
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons import parts
from pruning.lessons.commentary import Commentary, percent, run_seeds, versus
from pruning.lessons.lesson import Lesson
from pruning.parameters import Choice
from pruning.progress import Progress

SCORED_ON = Choice(
    "scored_on",
    "The search is scored on",
    "The rows on which greedy search compares ensembles; the test rows are the same throughout.",
    "selection",
    {
        "selection": "A selection set",
        "tiny": "A tiny selection set",
        "training": "The training set",
    },
)
LIBRARIES = {"mixed": "heterogeneous", "trees": "homogeneous"}
_BASE = Settings("ionosphere", models=30, method="FSACC")
_VARIANTS = {
    "selection": _BASE,
    "tiny": replace(_BASE, selection_share=0.05),
    "training": replace(_BASE, method="FTACC"),
}
_SEEDS = 5


@dataclass(frozen=True, eq=False)
class Overfitting:
    """`results[library, scored_on]` holds a result for each seed."""

    results: dict[tuple[str, str], list[Result]]

    def accuracies(self, library: str, scored_on: str) -> np.ndarray:
        """The kept ensembles' accuracies: a row for evaluation, a row for test, a column a seed."""
        results = self.results[library, scored_on]
        return np.transpose([(run.evaluation_accuracy, run.test_accuracy) for run in results])

    def read(self, scored_on: str) -> Commentary:
        shown, fooled = self.results["mixed", scored_on][0], self.results["mixed", "training"][0]
        hits = fooled.library.evaluation.hits
        facts = {
            "dataset": shown.settings.dataset,
            "models": len(shown.library),
            "seeds": len(self.results["mixed", scored_on]),
            "seed": shown.settings.seed,
            "rows": shown.library.evaluation.examples,
            "tied_on_training": np.count_nonzero(hits == hits.max()),
            "best_on_training": percent(fooled.best_single.evaluation_accuracy),
            "memoriser": fooled.library.names[fooled.selected[0]],
        }
        for library in LIBRARIES:
            promised, delivered = self.accuracies(library, scored_on).mean(axis=1)
            by_training, by_selection = (
                self.accuracies(library, rows)[1].mean() for rows in ("training", "selection")
            )
            facts |= {
                f"{library}_promised": percent(promised),
                f"{library}_delivered": percent(delivered),
                f"{library}_training_versus_selection": versus(by_training, by_selection),
            }
        return Commentary(facts, shown.settings, scored_on)


def prepare(progress: Progress) -> Overfitting:
    variants = {
        (library, scored_on): replace(settings, library=kind)
        for library, kind in LIBRARIES.items()
        for scored_on, settings in _VARIANTS.items()
    }
    results = run_seeds(list(variants.values()), _SEEDS, progress)
    return Overfitting({key: results[settings] for key, settings in variants.items()})


_HEADINGS = {"mixed": "Mixed models", "trees": "Bagged trees"}
_ROWS = {"selection": "Selection set", "tiny": "Tiny set", "training": "Training set"}


def overfitting_chart(lesson: Overfitting, scored_on: str) -> Chart:
    everything = [result for results in lesson.results.values() for result in results]
    lowest = min(result.steps["test_accuracy"].min() for result in everything)
    accuracy = {"range": [lowest - 0.02, 1.02], "tickformat": ".0%", "nticks": 5}
    models, seeds = len(everything[0].library), len(lesson.results["mixed", scored_on])
    sizes = count_axis(models, "Models in the ensemble") | {"tickvals": [1, 2, 5, 10, models]}
    kept = accuracy | {"title": "Accuracy", "showline": True}, row_axis(list(_ROWS.values()))
    row, panels = list(_ROWS).index(scored_on), list[Panel]()
    for library, name in _HEADINGS.items():
        curves = _curves(lesson.results[library, scored_on], is_listed=not panels)
        low: Trace = {"height": 85, "is_below": True, "shapes": [tint("y", row - 0.5, row + 0.5)]}
        panels += [
            Panel(library, curves, sizes, accuracy, f"<b>{name}</b>", 300, 140),
            Panel(
                library, _kept(lesson, library), *kept, "<b>The ensemble that is kept</b>", **low
            ),
        ]
    return Chart(
        f"lesson-overfitting-{scored_on}",
        f"Forward search scored on {SCORED_ON.labels[scored_on].lower()}, on {seeds} seeds",
        f"{everything[0].settings.dataset} · libraries of {models} · seeds 0 to {seeds - 1}",
        panels,
        {
            "library": [result.settings.library for result in everything],
            "scored_on": [rows for (_, rows), runs in lesson.results.items() for _ in runs],
            "seed": [result.settings.seed for result in everything],
            "size": [result.size for result in everything],
            "evaluation_accuracy": [result.evaluation_accuracy for result in everything],
            "test_accuracy": [result.test_accuracy for result in everything],
        },
    )


def _curves(results: list[Result], is_listed: bool) -> list[Trace]:
    sizes, traces = results[0].steps["size"].tolist(), []
    for name, column, style in [
        ("Evaluation: the promise", "evaluation_accuracy", theme.EVALUATION_LINE),
        ("Test: what is delivered", "test_accuracy", theme.TEST_LINE),
    ]:
        curves = np.array([result.steps[column] for result in results])
        look = {"name": name, "showlegend": is_listed, "hover": "%{x} models: %{y:.1%} on average"}
        traces += parts.seeds_and_mean(sizes, curves, style, **look)
    return traces


def _kept(lesson: Overfitting, library: str) -> list[Trace]:
    """A row for each evaluation set: a small mark a seed, and a line between the means."""
    by_row = np.array([lesson.accuracies(library, scored_on) for scored_on in _ROWS])
    means, rows = by_row.mean(axis=2), np.arange(len(_ROWS))
    gaps = ([(x, row) for x in pair] for row, pair in enumerate(means.tolist()))
    traces = [strokes(gaps, {"color": theme.OUTLINE, "width": 2})]
    for side, (name, colour, symbol) in enumerate(
        [("Evaluation", theme.EVALUATION, "diamond"), ("Test", theme.TEST, "circle")]
    ):
        seeds = by_row[:, side].ravel(), np.repeat(rows, by_row.shape[2])
        traces += [
            dots(*seeds, colour, 6, symbol, opacity=0.4),
            dots(means[:, side], rows, colour, 12, symbol, hover=f"{name}: %{{x:.1%}} on average"),
        ]
    return traces


LESSON = Lesson("overfitting", "Overfitting", prepare, overfitting_chart, SCORED_ON)
