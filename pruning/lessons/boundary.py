r"""
# Why fewer can beat all

Here {{models}} simple models try to learn four squares. A tree can follow the corners, but a
straight line never will: {{weak}} of the models score under {{weak_below}}.

Forward search lets them join the vote one at a time, the most useful first. The colour is the
class that wins the vote, and it fades where the vote is close.

**Press Play**, and watch what the latecomers do to the corners.

## Reading

With {{members}} the vote scores **{{accuracy}}** on the test set, {{versus_all}} all {{models}}.
The newest member, {{newest}}, scores {{newest_accuracy}} alone. It fixes {{fixed}} test rows and
breaks {{broken}}.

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

Every model has as much data as the others, and one vote. The weak ones miss the same corners, so
their mistakes add up instead of cancelling. Over {{seeds}} seeds the pruned ensemble averages
{{mean_pruned}}, the best single model {{mean_best}}, and all the models {{mean_all}}.

## Link

Open this search in Explore

## Note

The data is generated, with 5,000 test rows. Seed {{seed}} is drawn because its search keeps few
models. Pruning beats the vote of all on {{seeds_won}} of the first {{seeds}} seeds.
"""

from dataclasses import dataclass

import numpy as np

from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.move import Move
from pruning.lessons.commentary import Commentary, percent, run_seeds, versus
from pruning.lessons.lesson import Lesson
from pruning.progress import Progress

SETTINGS = Settings("xor", "small", 40, seed=6, method="FSFSD")
_SEEDS = 10
_WEAK_BELOW = 0.65


@dataclass(frozen=True, eq=False)
class Boundary:
    results: list[Result]

    @property
    def result(self) -> Result:
        return self.results[SETTINGS.seed]

    def read(self, step: int | None) -> Commentary:
        result, library = self.result, self.result.library
        move, alone = Move.at(result, step), library.test.accuracies
        accuracy, (newest,) = result.steps["test_accuracy"][move.step], move.added
        pruned, everyone, best = np.transpose(
            [[score.test_accuracy for score in run.scores.values()] for run in self.results]
        )
        facts = {
            "models": len(library),
            "members": counted(move.step + 1, "member"),
            "accuracy": percent(accuracy),
            "versus_all": versus(accuracy, result.all_models.test_accuracy),
            "newest": library.names[newest],
            "newest_accuracy": percent(alone[newest]),
            "fixed": np.count_nonzero(move.test.fixed),
            "broken": np.count_nonzero(move.test.broken),
            "weak": np.count_nonzero(alone < _WEAK_BELOW),
            "weak_below": f"{_WEAK_BELOW:.0%}",
            "seed": result.settings.seed,
            "seeds": len(self.results),
            "seeds_won": np.count_nonzero(pruned > everyone),
            "mean_pruned": percent(pruned.mean()),
            "mean_all": percent(everyone.mean()),
            "mean_best": percent(best.mean()),
        }
        case = {None: "result", 0: "first", len(library) - 1: "all"}.get(step, "")
        return Commentary(facts, result.settings, case, None if step is None else step + 1)


def prepare(progress: Progress) -> Boundary:
    return Boundary(run_seeds([SETTINGS], _SEEDS, progress)[SETTINGS])


LESSON = Lesson("boundary", "Fewer beat all", prepare)
