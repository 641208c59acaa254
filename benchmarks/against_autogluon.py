"""Forward selection and Caruana's selection against AutoGluon's `EnsembleSelection`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from autogluon.core import metrics
from autogluon.core.models.greedy_ensemble.ensemble_selection import EnsembleSelection

import pruning
from benchmarks.timing import heading, made_up_library, race
from pruning.progress import Progress
from pruning.search.caruana import with_replacement
from pruning.search.measures import MEASURES
from pruning.search.predictions import encode_predictions
from pruning.search.scorer import Scorer
from pruning.search.voting import Vote

STEPS = 200


def bare_accuracy(y: np.ndarray, said: np.ndarray) -> float:
    return (y == said).mean()


def bare_cross_entropy(y: np.ndarray, probabilities: np.ndarray) -> float:
    return -np.log(probabilities[np.arange(len(y)), y]).mean()


def theirs(probabilities: np.ndarray, y: np.ndarray, metric: Any, steps: int = STEPS) -> list[int]:
    selection = EnsembleSelection(steps, "multiclass", metric)
    selection.use_best = False
    return [int(pick) for pick in selection.fit(list(probabilities), y).indices_]


def ours(probabilities: np.ndarray, y: np.ndarray, steps: int = STEPS) -> list[int]:
    predictions, scorer = encode_predictions(probabilities, y), Scorer.of(MEASURES["mxe"])
    path = with_replacement(predictions, scorer, Vote(soft=True), steps, Progress())
    return np.diff(path.ensembles, axis=0, prepend=0).argmax(axis=1).tolist()


def compare_picks(probabilities: np.ndarray, y: np.ndarray, metric: Any) -> None:
    """AutoGluon rounds scores to six decimals, which makes ties of its own once gains are small."""
    both = theirs(probabilities, y, metric), ours(probabilities, y)
    same = next((step for step in range(STEPS) if both[0][step] != both[1][step]), STEPS)
    print(f"\nThe first {same} of {STEPS} picks by cross-entropy are the same.")
    losses = [bare_cross_entropy(y, probabilities[picks[: same + 1]].mean(0)) for picks in both]
    print("After the next, AutoGluon's loss is {:.8f} and ours {:.8f}.".format(*losses))


def main() -> None:
    labels, y = made_up_library(200, 1000, 3)
    noise = np.random.default_rng(0).dirichlet(np.ones(3), labels.shape)
    probabilities = 0.51 * np.eye(3)[labels] + 0.49 * noise
    bare = {
        "acc": metrics.make_scorer("bare", bare_accuracy, needs_class=True),
        "mxe": metrics.make_scorer(
            "bare", bare_cross_entropy, optimum=0, greater_is_better=False, needs_proba=True
        ),
    }
    forward = partial(pruning.greedy, labels.astype(np.int64), y, measure="acc")
    caruana = partial(ours, probabilities, y)
    forward(), caruana()

    heading("200 × 1,000 × 3, 200 steps", "AutoGluon", "This", "Speed-up")
    races: list[tuple[str, Any, Callable[[], object], int, int]] = [
        ("Forward accuracy, its own scorer", metrics.accuracy, forward, 1, 51),
        ("Forward accuracy, a bare NumPy scorer", bare["acc"], forward, 3, 51),
        ("Caruana, cross-entropy, its own scorer", metrics.log_loss, caruana, 1, 5),
        ("Caruana, cross-entropy, a bare NumPy scorer", bare["mxe"], caruana, 3, 5),
    ]
    for name, metric, work, rounds, repeats in races:
        print(race(partial(theirs, probabilities, y, metric), work, rounds, repeats).row(name))

    compare_picks(probabilities, y, bare["mxe"])


if __name__ == "__main__":
    main()
