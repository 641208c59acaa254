"""What pruning saves, measured on the fitted models themselves."""

from __future__ import annotations

import pickle
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.library.dataset_source import DatasetSource
from pruning.library.timing import MOST_ROWS, seconds_a_call
from pruning.methods.selection import Selection
from pruning.progress import Progress

_TIMED_SECONDS = 0.3


class Cost(NamedTuple):
    """`seconds` is one core's time to predict the rows; `memory` is the serialised bytes."""

    models: int
    rows: int
    seconds: float
    memory: int
    test_accuracy: float


class Savings(NamedTuple):
    settings: Settings
    pruned: Cost
    all_models: Cost


def measure(runner: Runner, settings: Settings, progress: Progress) -> Savings:
    """Fit the chosen models and the whole library, and measure both. Each is measured once."""
    result = runner.run(settings, progress)
    ones, vote = np.ones(len(result.library), dtype=bool), result.baseline_vote
    everyone = replace(result, selection=Selection.single(ones, combiner=vote))
    keys = [
        ("cost", runner.key(settings), settings),
        ("cost", runner.key(settings), settings.need, vote.soft, vote.is_plurality),
    ]
    costs = []
    progress.begin("Measuring", result.size + everyone.size)
    for key, ensemble in zip(keys, (result, everyone), strict=True):
        with progress.part("Measuring time and memory", ensemble.size) as nested:
            costs.append(runner.cache.get(key, partial(_cost, ensemble, nested), nested))
    return Savings(settings, *costs)


def _cost(result: Result, progress: Progress) -> Cost:
    from pruning.library.training_threads import training_conditions

    estimator = result.to_estimator(progress)
    source = cast(DatasetSource, result.source)  # No other has estimators.
    rows = source.data.features.iloc[source.split.test[:MOST_ROWS]]
    progress.begin("Predicting")
    # On this thread alone and by its own clock, so that other work on the machine hardly counts.
    with training_conditions():
        estimator.predict(rows[:1])  # The first call pays for imports.
        seconds = seconds_a_call(partial(estimator.predict, rows), _TIMED_SECONDS)
    scale = _Scale()
    pickle.dump(estimator, scale, protocol=5)
    return Cost(result.size, len(rows), seconds, scale.total, result.test_accuracy)


class _Scale:
    """A file that counts what is written to it, and keeps none of it."""

    total = 0

    def write(self, data: bytes) -> None:
        self.total += memoryview(data).nbytes
