"""What a comparison keeps of a Result."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.library.members import Member, are_all_trees
from pruning.search.metrics import ACCURACY
from pruning.search.voting import vote


@dataclass(frozen=True, eq=False)
class Run:
    """Scores are by its settings' metric; `all_models` and `best_single` are on the test rows.

    `samples` let two runs on the same test rows be compared: for accuracy, whether it was right
    on each row, and otherwise its score on each of the same bootstrap samples.
    """

    settings: Settings
    size: int
    evaluation: float
    test: float
    all_models: float
    best_single: float
    evaluation_accuracy: float
    test_accuracy: float
    test_rows: int
    samples: np.ndarray
    axis: str
    positions: np.ndarray  # Ascending, whichever way the search went.
    evaluation_curve: np.ndarray
    test_curve: np.ndarray
    chosen_position: int
    members: tuple[Member, ...]
    kept: np.ndarray
    notes: tuple[str, ...]
    metric_notes: tuple[str, ...]  # Those of the notes that say that the metric misleads.
    fingerprint: str

    @classmethod
    def of(cls, result: Result) -> Run:
        test, selection, metric = result.library.test, result.selection, result.metric
        order, chosen = np.argsort(selection.positions, kind="stable"), result.ensemble("Pruned")
        evaluation_curve, test_curve = result.scores_by_step
        return cls(
            result.settings,
            int(result.steps["size"][selection.chosen]),
            float(evaluation_curve[selection.chosen]),
            float(test_curve[selection.chosen]),
            metric.of(test, *result.ensemble("All models")),
            metric.of(test, *result.ensemble("Best single")),
            result.score(ACCURACY, "evaluation"),
            result.score(ACCURACY),
            test.examples,
            vote(test, *chosen) == test.truth
            if metric == ACCURACY
            else metric.resampled(test, *chosen),
            selection.axis,
            selection.positions[order],
            evaluation_curve[order],
            test_curve[order],
            int(selection.positions[selection.chosen]),
            result.library.members,
            result.weights > 0,
            result.notes,
            result.metric_notes,
            selection.fingerprint,
        )

    @property
    def optimism(self) -> float:
        """How much better the evaluation set made it look than the test set found it."""
        return self.settings.parts.metric.sign * (self.evaluation - self.test)

    @property
    def is_all_trees(self) -> bool:
        return are_all_trees(self.members)

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))
