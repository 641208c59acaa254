r"""
# Why backward seems to keep more

Backward search tends to return larger ensembles than forward search. Is it worse at pruning?

Accuracy on {{rows}} rows moves in steps of {{one_row}}, so **many sizes can tie** for the best
score: they are the dots on the curves. The usual rule keeps the first one that the search meets.
Forward search arrives from the small end, and backward search from the large end.

**Change the rule.** The searches and their curves stay exactly the same.

## Reading

Backward search has {{tied_sizes}} at its peak and keeps **{{backward_kept}}**; forward keeps
**{{forward_kept}}**. Over {{seeds}} seeds they keep **{{backward_mean}}** and **{{forward_mean}}**
on average, and backward keeps more on {{backward_larger}} of them.

## Question

**What happens to the gap in size if both searches keep their smallest best ensemble?**

- [ ] It stays: backward search needs more models
- [x] Backward search stops being the larger one
- [ ] It grows

## Answer

Backward search goes from {{first_peak_size}} models to {{smallest_peak_size}} on average, while
forward search stays at {{forward_mean}}. The gap came from the tie rule, not from the direction.
The smaller ensembles score {{smallest_peak_test}} on the test set, against {{first_peak_test}} for
the larger.

## Link

Open this backward search in Explore

## Note

Libraries of {{models}} bagged trees on {{dataset}}, chosen because its small selection set makes
long plateaus. The curves are of seed {{seed}}. With more rows there are fewer ties, and less of a
gap.
"""

from dataclasses import dataclass

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, dots, line, strokes, tint, words
from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons.commentary import Commentary, percent, run_seeds
from pruning.lessons.lesson import Lesson
from pruning.lessons.parts import DIRECTION_COLOURS
from pruning.methods.greedy import greedy_name
from pruning.parameters import Choice
from pruning.progress import Progress
from pruning.search.parameters import DIRECTION, PEAKS

TIE_RULE = Choice(
    "tie_rule",
    "Among equally accurate sizes, keep the",
    "Keep the first best ensemble that the search meets, as the papers do, or the smallest.",
    "first-peak",
    PEAKS,
)
_BASE = Settings("ionosphere", "homogeneous", 50)
_SEEDS = 10


def peak_sizes(result: Result) -> np.ndarray:
    """The sizes at which a search reaches its highest evaluation accuracy."""
    curve = result.steps["evaluation_accuracy"]
    return result.steps["size"][curve == curve.max()]


@dataclass(frozen=True, eq=False)
class Ties:
    """`results[direction, rule]` holds a result for each seed. The first seed's are drawn."""

    results: dict[tuple[str, str], list[Result]]

    def sizes(self, direction: str, rule: str) -> np.ndarray:
        return np.array([result.size for result in self.results[direction, rule]])

    def read(self, rule: str) -> Commentary:
        backward = self.results["backward", rule]
        shown = backward[0]
        facts = {
            "dataset": shown.settings.dataset,
            "models": len(shown.library),
            "rows": shown.library.evaluation.examples,
            "one_row": f"{100 / shown.library.evaluation.examples:.1f} points",
            "seed": shown.settings.seed,
            "seeds": len(backward),
            "tied_sizes": counted(len(peak_sizes(shown)), "size"),
            "backward_larger": np.count_nonzero(
                self.sizes("backward", rule) > self.sizes("forward", rule)
            ),
        }
        for direction in DIRECTION.labels:
            facts[f"{direction}_kept"] = self.sizes(direction, rule)[0]
            facts[f"{direction}_mean"] = f"{self.sizes(direction, rule).mean():.1f}"
        for name, peak in [("first", "first-peak"), ("smallest", "smallest-peak")]:
            tests = [result.test_accuracy for result in self.results["backward", peak]]
            facts[f"{name}_peak_size"] = f"{self.sizes('backward', peak).mean():.1f}"
            facts[f"{name}_peak_test"] = percent(float(np.mean(tests)))
        return Commentary(facts, shown.settings, rule)


def prepare(progress: Progress) -> Ties:
    variants = {
        (direction, rule): _BASE.with_method(greedy_name(direction, "S", "acc"), size=rule)
        for direction in DIRECTION.labels
        for rule in TIE_RULE.labels
    }
    results = run_seeds(list(variants.values()), _SEEDS, progress)
    return Ties({key: results[settings] for key, settings in variants.items()})


_HEADINGS = {"forward": "Forward search walks →", "backward": "← Backward search walks"}
_SYMBOLS = {"forward": "triangle-right", "backward": "triangle-left"}


def ties_chart(lesson: Ties, rule: str) -> Chart:
    shown = {direction: lesson.results[direction, rule][0] for direction in _HEADINGS}
    sizes = {direction: lesson.sizes(direction, rule).tolist() for direction in _HEADINGS}
    seeds, settings = list(range(len(sizes["forward"]))), shown["forward"].settings
    curves = [result.steps["evaluation_accuracy"] for result in shown.values()]
    low, high = min(map(min, curves)), max(map(max, curves))
    largest = max(lesson.sizes(*key).max() for key in lesson.results)

    along = {"title": "Models in the ensemble", "range": [0, settings.models + 1]}
    along["tickvals"] = [1, *range(10, settings.models + 1, 10)]
    accuracy = {"title": "Evaluation accuracy", "tickformat": ".0%", "nticks": 3}
    accuracy["range"] = [low - 0.1 * (high - low), high + 0.35 * (high - low)]
    panels = [
        Panel(way, _search(shown[way], way), along, accuracy, f"<b>{name}</b>", 420, 140, True)
        for way, name in _HEADINGS.items()
    ]
    gaps = [[(sizes[direction][seed], seed) for direction in sizes] for seed in seeds]
    traces = [strokes(gaps, {"color": theme.OUTLINE})] + [
        dots(
            sizes[way],
            seeds,
            DIRECTION_COLOURS[way],
            13,
            symbol,
            hover=f"{way.title()} keeps %{{x}}",
        )
        for way, symbol in _SYMBOLS.items()
    ]
    x = {"title": "Models kept", "range": [0, largest + 2], "showline": True}
    y, drawn = row_axis([f"Seed {seed}" for seed in seeds]), settings.seed
    heading, shapes = f"<b>On {len(seeds)} seeds</b>", [tint("y", drawn - 0.5, drawn + 0.5)]
    panels.append(Panel("seeds", traces, x, y, heading, 210, 220, shapes=shapes))
    return Chart(
        f"lesson-ties-{rule}",
        f"Both searches, keeping the {TIE_RULE.labels[rule].lower()}",
        f"{settings.describe_library()} · measure accuracy · size {rule}",
        panels,
        {"seed": seeds} | {f"{direction}_size": kept for direction, kept in sizes.items()},
    )


def _search(result: Result, direction: str) -> list[Trace]:
    colour, peaks, top = (
        DIRECTION_COLOURS[direction],
        peak_sizes(result),
        result.evaluation_accuracy,
    )
    curve = result.steps["size"], result.steps["evaluation_accuracy"]
    return [
        line(*curve, {"color": colour, "width": 2}, hover="%{x} models: %{y:.1%}"),
        dots(peaks, [top] * len(peaks), colour, 7),
        dots([result.size], [top], theme.TEST, 17, "star"),
        words([result.size], [top], [f"<b>{result.size} kept</b>"], "top center", 14, gap=17),
    ]


LESSON = Lesson("ties", "Ties", prepare, ties_chart, TIE_RULE)
