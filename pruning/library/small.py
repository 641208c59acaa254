"""The small library: simple models that have each seen so few rows that they err differently."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pruning.library.base import BaseLibrary
from pruning.library.members import Member

if TYPE_CHECKING:
    from pruning.library.trainer import Trainer

_FAMILIES = ("logistic_regression", "tree", "knn", "bayes")


class Small(BaseLibrary):
    def members(self, models: int, training_rows: int) -> tuple[Member, ...]:
        """As many of each family as can be. A larger library holds a smaller one."""
        return tuple(
            Member(family, {"sample": turn // len(_FAMILIES) + 1})
            for first, family in enumerate(_FAMILIES)
            for turn in range(first, models, len(_FAMILIES))
        )

    def trainer(self, member: Member) -> Trainer:
        from pruning.library.families.simple_models import (
            SIMPLE,  # Late: scikit-learn is slow to import.
        )

        return SIMPLE


SMALL = Small("small", "Small", 24)
