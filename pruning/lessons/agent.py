r"""
# An agent that learns what to keep

Greedy search follows one path. The method **EPRL** instead plays a game, thousands of times. In
each **episode** its agent walks along the {{models}} models, and takes or leaves each one. Its
**reward** is the accuracy of their vote on {{rows}} selection rows.

The agent keeps a weight $w_i$ for each model, which grows if taking that model tends to pay. It
takes model $i$ when $w_i > 0$, except that it sometimes tosses a coin, to explore. The best subset
that it meets is kept.

**Press Play.** Watch the weights light the wall, and compare the two curves.

## Reading

By episode {{episode}}, the best reward is **{{reward}}**, for {{members}}. On the test set they
score **{{test}}**.

## Reading: result

From episode {{early}} to the end, the best reward goes from {{early_reward}} to **{{reward}}**. The
test score goes from {{early_test}} to **{{test}}**.

## Question

**The reward keeps rising. Why does the test score not follow?**

- [ ] The agent has not played enough episodes
- [ ] The agent forgets its best subset
- [x] Among so many subsets, some fit these few rows by luck

## Answer

The more subsets are tried on the same {{rows}} rows, the luckier the winner. Over {{seeds}} seeds,
the episodes after the first {{early}} take the best reward from {{mean_early_reward}} to
{{mean_reward}}, and the test score from {{mean_early_test}} to {{mean_test}}. More selection rows
would help; more episodes would not.

## Link

Open this run in Explore

## Note

The method is from Partalas, Tsoumakas and Vlahavas, *Pruning an ensemble of classifiers via
reinforcement learning*. The data is generated, with few selection rows on purpose. Seed {{seed}} is
drawn because it shows the effect; on some seeds the test score does rise.
"""

from dataclasses import dataclass

import numpy as np

from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons.commentary import Commentary, percent, run_seeds
from pruning.lessons.lesson import Lesson
from pruning.progress import Progress

SETTINGS = Settings("wave", "small", 24, seed=1, method="EPRL", selection_rows=30, overlap=0.4)
_SEEDS, _EARLY = 10, 20


def early_and_late(result: Result) -> np.ndarray:
    """The best reward and its test score: a row for the early episode, and one for the end."""
    early = np.count_nonzero(result.steps["episode"] <= _EARLY) - 1
    return np.transpose(result.scores_by_step)[np.array([early, -1])]


@dataclass(frozen=True, eq=False)
class Learning:
    results: list[Result]

    @property
    def result(self) -> Result:
        return self.results[SETTINGS.seed]

    def read(self, step: int | None) -> Commentary:
        result, steps = self.result, self.result.steps
        at = result.selection.chosen if step is None else step
        facts = {
            "models": len(result.library),
            "rows": result.library.evaluation.examples,
            "seed": result.settings.seed,
            "seeds": len(self.results),
            "early": _EARLY,
            "episode": f"{steps['episode'][at]:,}",
            "members": counted(steps["size"][at], "model"),
        }
        by_seed = np.array(list(map(early_and_late, self.results)))
        scores = {
            "": [curve[at] for curve in result.scores_by_step],
            "early_": by_seed[SETTINGS.seed, 0],
            "mean_early_": by_seed[:, 0].mean(axis=0),
            "mean_": by_seed[:, 1].mean(axis=0),
        }
        for prefix, (reward, test) in scores.items():
            facts |= {f"{prefix}reward": percent(reward), f"{prefix}test": percent(test)}
        if step is None:
            return Commentary(facts, result.settings, "result")
        return Commentary(facts, result.settings, step=step + 1)


def prepare(progress: Progress) -> Learning:
    return Learning(run_seeds([SETTINGS], _SEEDS, progress)[SETTINGS])


LESSON = Lesson("agent", "The agent", prepare)
