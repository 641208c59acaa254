r"""
# Why voting helps

Take {{voters}} classifiers that are each right only {{skill}} of the time, and follow the majority.
It is wrong only when most of them are wrong **on the same example**.

If their mistakes are scattered, that is rare. For three independent voters, each right with chance
$p$, the majority is right with chance $p^3 + 3p^2(1 - p)$.
But models that learn from the same data tend to
stumble in the same places.

**Drag the correlation up.** No voter gets worse, yet the mistakes line up into columns, and the
majority falls with them.

## Reading

At correlation {{correlation}}, the {{voters}} voters reach **{{accuracy}}**, which is
{{versus_one}} one voter. Even endless voters would reach only {{ceiling}}.

## Reading: independent

With independent mistakes, the {{voters}} voters reach **{{accuracy}}**, which is {{versus_one}} one
voter. With more voters the majority tends to {{ceiling}}.

## Reading: identical

The voters are now copies of each other. Their majority scores **{{accuracy}}**, just as one of them
does, and more copies change nothing.

## Question

**Which group of voters is right more often?**

- [ ] {{crowd}} voters with correlation {{question_correlation}}
- [x] {{few}} independent voters
- [ ] They are the same

## Answer

The {{few}} independent voters reach {{independent_few}}, and the {{crowd}} correlated ones
{{correlated_crowd}}. No number of the latter passes {{correlated_ceiling}}. Which models vote
matters more than how many, and that is why pruning can work.

## Link

See real voters in Explore: bagged trees on {{dataset}}

## Note

Nothing is trained here. The curves are exact for two classes, with the number of right votes
following a beta-binomial distribution, and the grid shows examples in those proportions.
"""

from dataclasses import dataclass

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import count_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, line, words
from pruning.experiment.settings import Settings
from pruning.lessons import parts
from pruning.lessons.commentary import Commentary, percent, versus
from pruning.lessons.lesson import Lesson
from pruning.parameters import Number

# Each example has its own chance that a voter gets it right, drawn from a beta distribution. The
# wider that distribution, the more the voters' mistakes coincide, while each stays as accurate.

CORRELATION = Number(
    "correlation",
    "Correlation between the voters' mistakes",
    "At 0 the voters err independently; at 1 they all err on the same examples.",
    0.0,
    0.0,
    1.0,
    0.05,
    on_steps_only=True,
)
SKILL = 0.7
PANEL, CROWD = 15, 101
SIZES = np.arange(1, CROWD + 1, 2)  # Odd, so that no vote is tied.
_EXAMPLES = 60
_QUESTION_CORRELATION, _QUESTION_FEW = 0.3, 5
_REAL_VOTERS = Settings("tic-tac-toe", "homogeneous", CROWD, method="FSACC")


def right_votes(voters: int, correlation: float) -> np.ndarray:
    """The chance that exactly 0, 1, … `voters` are right, by Pólya's urn."""
    chances = np.array([1 - SKILL, SKILL])
    for seen in range(1, voters):
        pull = (1 - correlation) * SKILL + correlation * np.arange(seen + 1)
        next_right = pull / (1 - correlation + correlation * seen)
        chances = np.append(chances * (1 - next_right), 0) + np.append(0, chances * next_right)
    return chances


def majority_accuracy(voters: int, correlation: float) -> float:
    return float(right_votes(voters, correlation)[voters // 2 + 1 :].sum())


def ceiling(correlation: float) -> float:
    """What the majority's accuracy tends to as voters are added without end."""
    from scipy.special import betaincc

    if correlation in (0, 1):
        return SKILL if correlation else 1.0
    spread = 1 / correlation - 1
    return float(betaincc(SKILL * spread, (1 - SKILL) * spread, 0.5))


@dataclass(frozen=True)
class Voting:
    def curve(self, correlation: float) -> np.ndarray:
        """The majority's accuracy for each of `SIZES`."""
        return np.array([majority_accuracy(size, correlation) for size in SIZES.tolist()])

    def panel(self, correlation: float) -> np.ndarray:
        """Who is right, shaped (voters, examples), in as near the exact proportions as fit."""
        random = np.random.default_rng(0)
        quantiles = (random.permutation(_EXAMPLES) + 0.5) / _EXAMPLES
        right = np.searchsorted(right_votes(PANEL, correlation).cumsum(), quantiles)
        panel = np.zeros((PANEL, _EXAMPLES), dtype=bool)
        for example, voters in enumerate(right):
            # Those who are behind tend to come first, so that all end about equally accurate.
            queue = np.argsort(panel.sum(axis=1) + random.uniform(0, 3, PANEL))
            panel[queue[:voters], example] = True
        return panel

    def read(self, correlation: float) -> Commentary:
        accuracy = majority_accuracy(PANEL, correlation)
        facts = {
            "skill": f"{SKILL:.0%}",
            "voters": PANEL,
            "crowd": CROWD,
            "correlation": f"{correlation:g}",
            "accuracy": percent(accuracy),
            "versus_one": versus(accuracy, SKILL),
            "ceiling": percent(ceiling(correlation)),
            "question_correlation": _QUESTION_CORRELATION,
            "correlated_crowd": percent(majority_accuracy(CROWD, _QUESTION_CORRELATION)),
            "correlated_ceiling": percent(ceiling(_QUESTION_CORRELATION)),
            "few": _QUESTION_FEW,
            "independent_few": percent(majority_accuracy(_QUESTION_FEW, 0)),
            "dataset": _REAL_VOTERS.dataset,
        }
        case = {0.0: "independent", 1.0: "identical"}.get(correlation, "")
        return Commentary(facts, _REAL_VOTERS, case)


def voting_chart(lesson: Voting, correlation: float) -> Chart:
    panel, curve = lesson.panel(correlation), lesson.curve(correlation)
    independent = lesson.curve(0)
    majority = panel.sum(axis=0, keepdims=True) > PANEL / 2
    accuracy = curve[PANEL // 2]
    dot, hover = ([PANEL], [accuracy]), "%{x} voters: %{y:.1%}"
    curves = [
        line(SIZES, independent, theme.EVALUATION_LINE, name="If independent"),
        line(SIZES, curve, theme.TEST_LINE, name=f"At correlation {correlation:g}", hover=hover),
        dots(*dot, theme.TEST, 11),
        words(*dot, [f"<b>{accuracy:.1%}</b> with {PANEL}"], "bottom right", 14, gap=11),
    ]
    examples = {"title": "Examples", "showticklabels": False, "showgrid": False}
    voters = row_axis([""] * PANEL, tickvals=[0, PANEL - 1], ticktext=["Voter 1", f"Voter {PANEL}"])
    sizes = count_axis(CROWD, "Voters (log scale)") | {"tickvals": [1, 5, PANEL, CROWD]}
    shares = {"range": [SKILL - 0.04, 1.01], "tickformat": ".0%", "tickvals": [0.7, 0.8, 0.9, 1]}
    grid, vote = [parts.vote_grid(panel), *parts.VOTE_LEGEND], [parts.vote_grid(majority)]
    panels = [
        Panel("voters", grid, examples, voters, "<b>Who gets which example right</b>", 360, 255),
        Panel("vote", vote, examples, row_axis(["<b>Majority</b>"]), height=25, is_below=True),
        Panel("accuracy", curves, sizes, shares, "<b>Accuracy of the majority</b>", 260, 220),
    ]
    return Chart(
        "lesson-voting",
        f"Voters that are each right {SKILL:.0%} of the time",
        f"Beta-binomial voters · two classes · correlation {correlation:g}",
        panels,
        {"voters": SIZES, "accuracy": curve, "accuracy_if_independent": independent},
    )


LESSON = Lesson("voting", "Voting", lambda _: Voting(), voting_chart, CORRELATION)
