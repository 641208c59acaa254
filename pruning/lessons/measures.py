r"""
# What each measure rewards

An ensemble has {{members}} members, and {{candidates}} candidates want to join. On the examples to
the left the members' vote is lost, in the middle it is tied, and on the right it is won.

A measure is a **price list**: it says what a right vote is worth on each kind of example. A
candidate collects that price wherever it is right, and whoever collects the most joins.

**Switch the measure.** The same candidates give another winner.

## Reading: acc

**Accuracy** pays only where one more vote changes the outcome now, which is on ties. The
**{{winner}}** wins, with {{winner_hits}} of {{examples}} examples right.

## Reading: com

**Complementariness** pays the same wherever the ensemble is wrong, however hopeless the vote, and
nothing elsewhere. The **{{winner}}** wins, with {{winner_hits}} of {{examples}} examples right.

## Reading: con

**Concurrency** pays {{worth_if_lost}} where the ensemble is wrong, and still {{worth_if_won}} where
it is right. The **{{winner}}** wins, with {{winner_hits}} of {{examples}} examples right.

## Reading: fsd

**Focused diversity** pays most on close votes, won or lost, and nothing on unanimous ones. The
**{{winner}}** wins, with {{winner_hits}} of {{examples}} examples right.

## Reading: mar

**Margin distance** wants a margin of {{margin_target}} everywhere, so it pays most on hopeless
votes and charges for adding to a safe lead. The **{{winner}}** wins, with {{winner_hits}} of
{{examples}} examples right.

## Question

**The {{strongest}} is the most accurate candidate. Does the accuracy measure pick it?**

- [ ] Yes, that is what the measure means
- [x] No, it picks a less accurate candidate

## Answer

The measure judges the ensemble that a candidate would make, not the candidate. So it takes the
{{accuracy_winner}}, right on {{accuracy_winner_hits}} of {{examples}} examples, over the
{{strongest}}, right on {{strongest_hits}}. Only {{strongest_picked_by}} picks the {{strongest}}.

## Link

See {{measure}} judge real trees in Explore

## Note

The votes are made up so that every measure has a different winner; on real models they often
agree. The prices come from the search's own scoring, as a right vote's gain over a wrong one (for
margin distance, in squared distance). A tied vote counts as wrong here.
"""

from dataclasses import dataclass

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import hidden_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, bars, note, rule, words
from pruning.experiment.settings import Settings
from pruning.lessons import parts
from pruning.lessons.commentary import Commentary
from pruning.lessons.lesson import Lesson
from pruning.methods.greedy import greedy_name
from pruning.parameters import Choice
from pruning.progress import Progress
from pruning.search.measures import MARGIN_TARGET, MEASURES
from pruning.search.predictions import PredictionMatrix

MEASURE = Choice(
    "lesson_measure",
    "Measure",
    "The rule by which forward search judges the candidates.",
    "acc",
    {name: MEASURES[name].label.capitalize() for name in ("acc", "com", "con", "fsd", "mar")},
)
MEMBERS = 6
GROUP = 4  # There are this many examples with no member right, this many with one, and so on.
# How many examples of each group a candidate gets right. Made so that no two measures agree.
CANDIDATES = {
    "Tie-breaker": (0, 0, 0, 4, 1, 2, 4),
    "Rescuer": (2, 3, 3, 2, 0, 1, 2),
    "All-rounder": (2, 2, 2, 2, 4, 4, 4),
    "Close-caller": (0, 2, 4, 3, 4, 2, 1),
    "Contrarian": (4, 4, 1, 0, 0, 0, 0),
    "Echo": (0, 0, 0, 0, 4, 4, 4),
}
MEMBERS_RIGHT = np.repeat(np.arange(MEMBERS + 1), GROUP)
IS_RIGHT = np.array(
    [[place < hits for hits in row for place in range(GROUP)] for row in CANDIDATES.values()]
)
_REAL_STEP = Settings("tic-tac-toe", "homogeneous", 50)


@dataclass(frozen=True, eq=False)
class Scorecard:
    """One measure's view.

    `worth[k]` is how much better a right vote scores than a wrong one, on an example that k
    members get right. `scores` are the candidates', in the measure's own units.
    """

    worth: np.ndarray
    scores: np.ndarray
    winner: int

    @property
    def collected(self) -> np.ndarray:
        """The worth of all of each candidate's right votes, which ranks them as `scores` does."""
        return IS_RIGHT @ self.worth[MEMBERS_RIGHT]


@dataclass(frozen=True, eq=False)
class Measures:
    judgements: dict[str, Scorecard]

    def read(self, measure: str) -> Commentary:
        names, hits = list(CANDIDATES), IS_RIGHT.sum(axis=1)
        judgement, strongest = self.judgements[measure], hits.argmax()
        by_accuracy = self.judgements["acc"].winner
        fans = [name for name, each in self.judgements.items() if each.winner == strongest]
        facts = {
            "members": MEMBERS,
            "examples": len(MEMBERS_RIGHT),
            "candidates": len(names),
            "winner": names[judgement.winner],
            "winner_hits": hits[judgement.winner],
            "strongest": names[strongest],
            "strongest_hits": hits[strongest],
            "strongest_picked_by": " and ".join(MEASURES[name].label for name in fans),
            "accuracy_winner": names[by_accuracy],
            "accuracy_winner_hits": hits[by_accuracy],
            "worth_if_lost": f"{judgement.worth[0]:.2g}",
            "worth_if_won": f"{judgement.worth[-1]:.2g}",
            "margin_target": MARGIN_TARGET.default,
            "measure": MEASURES[measure].label,
        }
        method = greedy_name("forward", "S", measure)
        return Commentary(facts, _REAL_STEP.with_method(method), measure, MEMBERS + 1)


def prepare(progress: Progress) -> Measures:
    progress.begin("Scoring the candidates")
    return Measures({measure: _judge(measure) for measure in MEASURE.labels})


def _judge(measure: str) -> Scorecard:
    scores = _scores(measure, MEMBERS_RIGHT, IS_RIGHT)
    one_right_one_wrong = np.array([[True], [False]])
    if_right, if_wrong = np.transpose(
        [_scores(measure, np.array([right]), one_right_one_wrong) for right in range(MEMBERS + 1)]
    )
    if MEASURES[measure].lower_is_better:  # A distance adds up over examples once it is squared.
        return Scorecard(if_wrong**2 - if_right**2, scores, int(scores.argmin()))
    return Scorecard(if_right - if_wrong, scores, int(scores.argmax()))


def _scores(measure: str, members_right: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    from pruning.search.greedy import candidate_scores  # Late, because Numba is slow to import.

    # The truth is always the second class, so that a tied vote is a wrong one.
    votes = np.vstack([np.arange(MEMBERS)[:, np.newaxis] < members_right, is_right])
    predictions = PredictionMatrix(
        votes.astype(np.uint8), np.ones(len(members_right), np.uint8), np.arange(2)
    )
    return candidate_scores(predictions, np.arange(len(votes)) < MEMBERS, "forward", measure)[
        MEMBERS:
    ]


# The totals stand to the right of the examples, and are measured in their columns.
_TOTALS_START, _LONGEST_TOTAL, _END = 29, 5, 38


def measures_chart(lesson: Measures, measure: str) -> Chart:
    judgement, names = lesson.judgements[measure], list(CANDIDATES)
    return Chart(
        f"lesson-measures-{measure}",
        f"What each candidate collects under {MEASURE.labels[measure].lower()}",
        f"A made-up ensemble of {MEMBERS} · two classes · a tied vote counts as wrong",
        _panels(judgement),
        {
            "candidate": names,
            "examples_right": IS_RIGHT.sum(axis=1),
            "worth_collected": judgement.collected,
            "score": judgement.scores,
            "picked": np.arange(len(names)) == judgement.winner,
        },
    )


def _panels(judgement: Scorecard) -> list[Panel]:
    worth, collected, rows = judgement.worth, judgement.collected, range(len(CANDIDATES))
    wins = np.equal(rows, judgement.winner)
    centres = GROUP * np.arange(MEMBERS + 1) + (GROUP - 1) / 2
    prices = [
        bars(centres, worth, theme.TEST, GROUP - 0.6),
        words(centres, worth.clip(0), list(map(_number, worth)), "top center"),
    ]
    lengths = _LONGEST_TOTAL * collected / np.ptp([0, *collected])
    zero, colours = _TOTALS_START - min(0, lengths.min()), np.where(wins, theme.TEST, theme.OUTLINE)
    votes = [
        parts.vote_grid(IS_RIGHT, wins),
        bars(rows, lengths, colours, orientation="h", base=zero),
        words(zero + lengths.clip(0), rows, list(map(_number, collected))),
        *parts.VOTE_LEGEND,
    ]
    verdicts = ["lost"] * (MEMBERS // 2) + ["tied"] + ["won"] * (MEMBERS // 2)
    x = {"range": [-0.5, _END], "tickvals": centres.tolist(), "tickangle": 0, "showgrid": False}
    x["ticktext"] = [f"{right}<br>{verdict}" for right, verdict in enumerate(verdicts)]
    x["title"] = f"Examples, by how many of the {MEMBERS} members get them right"
    names = [f"<b>{name}</b>" if won else name for name, won in zip(CANDIDATES, wins, strict=True)]
    divider = {"color": theme.EVALUATION, "width": 1.5}
    lower: Trace = {
        "shapes": [
            rule("x", GROUP * group - 0.5, divider) | {"layer": "above"}
            for group in range(1, MEMBERS + 1)
        ],
        "notes": [note("<b>Collected</b>", _TOTALS_START, 1, xref="x")],
    }
    span = min(0, worth.min()), worth.max() + 0.25 * np.ptp([0, *worth])
    heading = "<b>What one right vote is worth</b>"
    return [
        Panel("worth", prices, hidden_axis(-0.5, _END), hidden_axis(*span), heading, height=115),
        Panel("votes", votes, x, row_axis(names), height=150, is_below=True, **lower),
    ]


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}".replace("-", "−")


LESSON = Lesson("measures", "Measures", prepare, measures_chart, MEASURE)
