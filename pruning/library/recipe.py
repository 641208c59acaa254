"""Everything that decides a library's predictions, and nothing about a search."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from pruning.library.base import BaseLibrary
from pruning.library.members import Member

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset

# Raise this with any change to the encoder or a trainer that could alter a prediction.
TRAINER_VERSION = 2


@dataclass(frozen=True, eq=False)
class Recipe:
    """Train `members` on some rows of `data`, and predict others."""

    data: Dataset
    training_rows: np.ndarray
    training_labels: np.ndarray
    query_rows: np.ndarray
    library: BaseLibrary
    members: tuple[Member, ...]
    seed: int
    points: np.ndarray | None = None  # Raw features to predict in place of the query rows.

    @cached_property
    def key(self) -> str:
        """The name of its predictions in the cache."""
        arrays = (self.training_rows, self.training_labels, self.query_rows)
        parts = (
            self.data.fingerprint,
            [hashlib.sha256(array.astype("<i8").tobytes()).hexdigest() for array in arrays],
            [(member.family, member.parameters) for member in self.members],
            # A user's models see the labels themselves.
            self.library.fingerprint and (self.library.fingerprint, self.data.classes.tolist()),
            self.seed,
            software(),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def software() -> dict[str, str]:
    """The versions that decide a library's predictions."""
    return {"trainers": str(TRAINER_VERSION), "scikit-learn": version("scikit-learn")}
