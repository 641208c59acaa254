"""The modern library: what people train today, with no model that is useless by construction."""

from __future__ import annotations

from itertools import product, zip_longest
from typing import TYPE_CHECKING

from pruning.library.base import BaseLibrary
from pruning.library.members import Member

if TYPE_CHECKING:
    from pruning.library.trainer import Trainer

_FOREST: dict[str, list[object]] = {"features": ["sqrt", 0.2, 0.5], "leaf_rows": [1, 2, 4]}
_GRIDS: dict[str, dict[str, list[object]]] = {
    "random_forest": _FOREST,
    "extra_trees": _FOREST,
    "boosted_trees": {"rate": [0.1, 0.2], "leaves": [4, 16], "leaf_rows": [3, 10]},
    "logistic_regression": {"C": [1.0, 3.0, 10.0, 30.0, 100.0, 300.0]},
    "knn": {"k": [1, 3, 5, 9, 15], "weights": ["uniform", "1/d"]},
    "svm": {"C": [2.0, 10.0, 50.0, 250.0], "narrowness": [0.3, 1.0, 3.0]},
    "mlp": {"hidden": [32, 64, 128], "penalty": [0.001, 0.1]},
}
_ROWS_A_NEIGHBOUR = 5


class Modern(BaseLibrary):
    def members(self, models: int, training_rows: int) -> tuple[Member, ...]:
        """A model of each family in turn, so that a smaller library has them all."""
        grids = _GRIDS | {"knn": _GRIDS["knn"] | {"k": _neighbours(training_rows)}}
        families = [
            [Member(family, dict(zip(grid, row, strict=True))) for row in product(*grid.values())]
            for family, grid in grids.items()
        ]
        return tuple(member for turn in zip_longest(*families) for member in turn if member)[
            :models
        ]

    def trainer(self, member: Member) -> Trainer:
        from pruning.library.families import modern  # Late, because scikit-learn is slow to import.

        return modern.TRAINERS[member.family]


def _neighbours(training_rows: int) -> list[object]:
    """On very few rows, so many neighbours would be most of them."""
    return _GRIDS["knn"]["k"] if training_rows >= 15 * _ROWS_A_NEIGHBOUR else [1, 2, 3, 4, 5]


MODERN = Modern("modern", "Modern", 60, 60)
