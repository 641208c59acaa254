r"""
# Homework

Enter your student number, and answer these by exploring. You have {{models}} models for
*{{dataset}}*.

1. Which model is best on the selection set, and what is its test accuracy?
2. How many models does forward search by focused diversity keep, and what is their test accuracy?
3. Go to the search's third step. How many examples does that member fix and break?
4. Press *Clear*, and pick the three models with the highest scores. What does their vote score on
   the selection set? Why is that less than the search's first three score?
5. What is the test accuracy of all the models together? Use one example's ballot to explain it.

## Note

Each number has its own data and models. They were screened to be instructive: the search keeps
three models or more, beats the three best models, and on the test set beats both the best single
model and all of them. That does not always happen.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explain.move import Move
from pruning.lessons.commentary import percent
from pruning.library.cache import Cache

NAME = "homework"
_SHAPES = ("rings", "xor", "wave")
_FIRST_SEED = 1000  # Beyond the playground's.
_CLEAR_GAIN = 0.01


def variants() -> Iterator[tuple[Runner, Result, dict[str, object]]]:
    """Instructive searches without end, each with its answers. A number always gets the same."""
    for seed in count(_FIRST_SEED):
        runner, settings = (
            Runner(cache=Cache()),
            Settings(_SHAPES[seed % len(_SHAPES)], "small", 24, seed),
        )
        result = runner.run(settings)
        hits, test = result.library.evaluation.hits, result.test_accuracy
        ranked = np.argsort(-hits)
        best_three = runner.run(settings.with_method("HAND", picked=ranked[:3]))
        is_unambiguous = hits[ranked[0]] > hits[ranked[1]] and hits[ranked[2]] > hits[ranked[3]]
        rivals = result.best_single.test_accuracy, result.all_models.test_accuracy
        is_instructive = (
            result.size >= 3
            and result.steps["evaluation_accuracy"][2] > best_three.evaluation_accuracy
            and test > max(rivals) + _CLEAR_GAIN
        )
        if is_unambiguous and is_instructive:
            yield runner, result, _answers(result, best_three)


def _answers(result: Result, best_three: Result) -> dict[str, object]:
    third = Move.at(result, 2).evaluation
    return {
        "dataset": result.settings.dataset,
        "seed": result.settings.seed,
        "1 best model": result.library.names[best_three.selected[0]],
        "1 test accuracy": percent(result.best_single.test_accuracy),
        "2 models kept": result.size,
        "2 test accuracy": percent(result.test_accuracy),
        "3 fixed": np.count_nonzero(third.fixed),
        "3 broken": np.count_nonzero(third.broken),
        "4 three best": percent(best_three.evaluation_accuracy),
        "4 first three of the search": percent(result.steps["evaluation_accuracy"][2]),
        "5 all models": percent(result.all_models.test_accuracy),
    }
