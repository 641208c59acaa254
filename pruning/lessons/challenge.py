r"""
# Can you beat the search?

Here are {{models}} models for {{dataset}}, which can form {{subsets}} ensembles. On the {{rows}}
selection rows the best single model scores {{best_single}}, and all of them together
{{all_models}}.

**Pick your own ensemble.** When you are content, reveal the test set, and meet greedy search and
the learning agent, EPRL. You get one try.

## Hint

Look for a model that is right where your vote is wrong, even if it is weaker alone. A tied vote
goes to the class that sorts first.

## Reading: noise

You score **{{your_test}}**: {{versus_greedy}} greedy search, and {{versus_eprl}} EPRL. You get
{{only_you}} right that greedy search misses, and it gets {{only_greedy}} that you miss. That split
is **within noise** (McNemar's test at {{level}}).

## Reading: clear

You score **{{your_test}}**: {{versus_greedy}} greedy search, and {{versus_eprl}} EPRL. You get
{{only_you}} right that greedy search misses, and it gets {{only_greedy}} that you miss. That split
is **more than noise** (McNemar's test at {{level}}).

## Reading: same

You score **{{your_test}}**, {{versus_eprl}} EPRL. You and greedy search get exactly the same test
rows right.

## Answer

You went from {{your_evaluation}} on the selection set to {{your_test}} on the test set. The best of
all {{subsets}} ensembles on the selection set went from {{optimum_evaluation}} to {{optimum_test}}.
Only the second figure of each pair is an honest estimate.

## Link

Watch greedy search do it in Explore

## Note

The dataset, split and seed are the sidebar's; this is seed {{seed}}. The library is always a small
one of bagged trees, or the first models of a table of predictions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, strokes, tint, words
from pruning.comparison.paired import LEVEL, mcnemar
from pruning.data.wording import counted
from pruning.errors import InputError
from pruning.experiment.result import Result, Score
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.lessons import parts
from pruning.lessons.commentary import letter, percent, versus
from pruning.library.members import Member, TrainedLibrary
from pruning.methods.selection import Selection
from pruning.parameters import GIVEN
from pruning.progress import Progress
from pruning.search.metrics import METRIC
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import vote

_MODELS = 12
_BASELINES = {"Greedy search": "FSACC", "EPRL": "EPRL", "Exhaustive search": "OPT"}


class _Revealed(NamedTuple):
    your_evaluation: str
    your_test: str
    versus_greedy: str
    versus_eprl: str
    only_you: str
    only_greedy: str
    level: str
    optimum_evaluation: str
    optimum_test: str


# The text may name these before they can be told.
REVEALED_FACTS = _Revealed._fields


def challenge_settings(sidebar: Settings) -> Settings:
    """The visitor's data and seed, by accuracy, with a library small enough to pick from."""
    settings = replace(sidebar, metric=METRIC.default, subset=None).with_method("FSACC")
    if sidebar.library == GIVEN:
        return replace(settings, models=min(sidebar.models, _MODELS))
    return replace(settings, library="homogeneous", models=_MODELS)


@dataclass(frozen=True, eq=False)
class VoteBoard:
    """All that the player sees before the reveal. The test rows are not here."""

    settings: Settings
    members: tuple[Member, ...]
    predictions: PredictionMatrix

    @classmethod
    def of(cls, settings: Settings, library: TrainedLibrary) -> "VoteBoard":
        return cls(settings, library.members, library.evaluation)

    @property
    def letters(self) -> list[str]:
        return [letter(model) for model in range(len(self.members))]

    def parse(self, text: str) -> str:
        """The picks that a link's text stands for: their letters, in order."""
        if not set(text) <= set(self.letters):
            raise InputError(f"Give letters from A to {self.letters[-1]}, such as A or AC.")
        return "".join(sorted(set(text)))

    def mask(self, picks: Sequence[str]) -> np.ndarray:
        return np.array([name in picks for name in self.letters])

    def is_right(self, picks: str) -> np.ndarray:
        """Where the picked models' vote is right. With no picks, nowhere."""
        return (vote(self.predictions, self.mask(picks)) == self.predictions.truth) & bool(picks)

    def facts(self) -> dict[str, object]:
        return {
            "dataset": self.settings.dataset,
            "seed": self.settings.seed,
            "models": len(self.members),
            "subsets": f"{2 ** len(self.members) - 1:,}",
            "rows": f"{self.predictions.examples:,}",
            "best_single": percent(self.predictions.accuracies.max()),
            "all_models": percent(self.is_right("".join(self.letters)).mean()),
        }


def run_baselines(runner: Runner, settings: Settings, progress: Progress) -> dict[str, Result]:
    progress.begin("Running the baselines", len(_BASELINES))
    results = {}
    for name, method in _BASELINES.items():
        with progress.part(name) as nested:
            results[name] = runner.run(settings.with_method(method), nested)
    return results


@dataclass(frozen=True, eq=False)
class Reveal:
    """The player's ensemble, as a mask, beside the baselines' results on the same library."""

    picked: np.ndarray
    baselines: dict[str, Result]

    @property
    def greedy(self) -> Result:
        return self.baselines["Greedy search"]

    @property
    def player(self) -> Result:
        return replace(self.greedy, selection=Selection.single(self.picked))

    @property
    def standings(self) -> dict[str, tuple[str, Score]]:
        """Each contestant's members, as letters, and score."""
        contestants = {"You": self.player, **self.baselines}
        best = letter(int(self.greedy.library.evaluation.hits.argmax()))
        return {
            name: ("".join(map(letter, sorted(result.selected))), result.pruned)
            for name, result in contestants.items()
        } | {
            "Best single": (best, self.greedy.best_single),
            "All models": (f"A to {letter(len(self.picked) - 1)}", self.greedy.all_models),
        }

    def against_greedy(self) -> tuple[int, int, float]:
        """McNemar's test of the player's answers on the test rows against greedy search's."""
        test = self.greedy.library.test
        return mcnemar(*(vote(test, w) == test.truth for w in (self.picked, self.greedy.weights)))

    @property
    def case(self) -> str:
        """Whether McNemar's exact test tells the player from greedy search."""
        won, lost, p_value = self.against_greedy()
        if not won + lost:
            return "same"
        return "clear" if p_value < LEVEL else "noise"

    def facts(self) -> dict[str, object]:
        player, (won, lost, _) = self.player, self.against_greedy()
        optimum = self.baselines["Exhaustive search"]
        return _Revealed(
            your_evaluation=percent(player.evaluation_accuracy),
            your_test=percent(player.test_accuracy),
            versus_greedy=versus(player.test_accuracy, self.greedy.test_accuracy),
            versus_eprl=versus(player.test_accuracy, self.baselines["EPRL"].test_accuracy),
            only_you=counted(won, "test row"),
            only_greedy=str(lost),
            level=str(LEVEL),
            optimum_evaluation=percent(optimum.evaluation_accuracy),
            optimum_test=percent(optimum.test_accuracy),
        )._asdict()


_MOST_COLUMNS = 400


def board_chart(board: VoteBoard, picks: str) -> Chart:
    """Each model's right and wrong votes on the selection set, under the player's own vote."""
    predictions, picked = board.predictions, board.mask(picks)
    is_right, won = predictions.votes == predictions.truth, board.is_right(picks)
    # The player's mistakes come first, and among them those that most models would mend.
    order = np.lexsort([np.where(won, 1, -1) * is_right.sum(axis=0), won])
    columns = min(len(order), _MOST_COLUMNS)
    shown = order[np.linspace(0, len(order) - 1, columns).round().astype(int)]
    alone, mends = predictions.accuracies, is_right[:, ~won].sum(axis=1)
    rows = [
        f"<b>{name} · {accuracy:.1%}</b>" if is_picked else f"{name} · {accuracy:.1%}"
        for name, accuracy, is_picked in zip(board.letters, alone, picked, strict=True)
    ]
    sample = "" if columns == len(order) else f" ({columns} of {len(order):,})"
    sorting = "your mistakes first" if picks else "easiest first"
    x = {"title": f"Selection rows{sample}, {sorting}", "showticklabels": False, "showgrid": False}
    vote = [parts.vote_grid(won[np.newaxis, shown])]
    grid = [parts.vote_grid(is_right[:, shown], picked if picks else True), *parts.VOTE_LEGEND]
    panels = [Panel("vote", vote, x, row_axis(["<b>Your vote</b>"]), height=28)] if picks else []
    panels.append(Panel("models", grid, x, row_axis(rows), height=285, is_below=True))
    return Chart(
        "challenge-board",
        "Who gets which selection row right",
        f"{board.settings.describe_library()} · picked {picks or 'none'}",
        panels,
        {
            "model": board.letters,
            "description": list(map(str, board.members)),
            "picked": picked,
            "evaluation_accuracy": alone,
            "right_where_your_vote_is_not": mends,
        },
    )


def standings_chart(reveal: Reveal) -> Chart:
    """Everyone's evaluation and test accuracy, the best on the test set first."""
    standings = sorted(reveal.standings.items(), key=lambda item: -item[1][1].test_accuracy)
    names = [name for name, _ in standings]
    members, scores = zip(*(entry for _, entry in standings), strict=True)
    evaluation = [score.evaluation_accuracy for score in scores]
    test = [score.test_accuracy for score in scores]
    low, high = np.transpose([score.test_interval for score in scores])
    rows = list(range(len(names)))
    intervals = ([(x, row) for x in scores[row].test_interval] for row in rows)
    promised = [f"{accuracy:.1%}" for accuracy in evaluation]
    traces = [
        strokes(intervals, {"color": theme.faded(theme.TEST, 0.4), "width": 4}),
        dots(evaluation, rows, theme.EVALUATION, 11, "diamond", name="Selection set"),
        words(evaluation, rows, promised, "bottom center", gap=11, colour=theme.EVALUATION),
        dots(test, rows, theme.TEST, 13, name="Test set, with its 95% interval"),
        words(
            test, rows, [f"<b>{accuracy:.1%}</b>" for accuracy in test], "top center", 14, gap=13
        ),
    ]
    reach = [min(*low, *evaluation) - 0.01, max(*high, *evaluation) + 0.01]
    labels = [f"<b>{name}</b><br>{kept}" for name, kept in zip(names, members, strict=True)]
    x, you = {"tickformat": ".0%", "showline": True, "range": reach}, names.index("You")
    panel = Panel(
        "scores", traces, x, row_axis(labels), height=325, shapes=[tint("y", you - 0.5, you + 0.5)]
    )
    return Chart(
        "challenge-standings",
        "You against the methods",
        reveal.greedy.settings.describe_library(),
        [panel],
        {
            "contestant": names,
            "members": members,
            "evaluation_accuracy": evaluation,
            "test_accuracy": test,
            "test_low": low,
            "test_high": high,
        },
    )
