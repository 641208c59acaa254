"""What every kind of library tells: which models it holds, and who trains them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pruning.library.members import Member
from pruning.parameters import (
    GIVEN,
    LABEL_NOISE,
    MODELS,
    SEED,
    SELECTION_SHARE,
    SUBSET,
    TEST_SHARE,
    Number,
)

if TYPE_CHECKING:
    from pruning.library.trainer import Trainer


@dataclass(frozen=True, eq=False, repr=False)
class BaseLibrary:
    """A library of `usual_size` models, or of any number up to `most_models`."""

    name: str
    label: str
    usual_size: int = MODELS.default
    most_models: int = int(MODELS.high)
    is_homogeneous: bool = False
    can_train: bool = True

    @property
    def fingerprint(self) -> str:
        """What decides its predictions beside its members' parameters. Empty for the papers'."""
        return ""

    @property
    def models(self) -> Number:
        """The parameter of its size."""
        return replace(MODELS, default=self.usual_size, high=self.most_models)

    @property
    def parameters(self) -> tuple[Number, ...]:
        """Those that mean something for it."""
        if not self.can_train:
            return self.models, SEED
        return self.models, SEED, SELECTION_SHARE, LABEL_NOISE, TEST_SHARE, SUBSET

    def members(self, models: int, training_rows: int) -> tuple[Member, ...]:
        """Its members in order, which decides ties."""
        raise NotImplementedError

    def trainer(self, member: Member) -> Trainer:
        from pruning.library.training import TRAINERS  # Late, as scikit-learn is slow to import.

        return TRAINERS[member.family]

    def __repr__(self) -> str:
        return f"<Library {self.name}: {self.usual_size} models>"


# Stands for a library where a user's table holds the predictions, and nothing is trained.
TABLE = BaseLibrary(GIVEN, "Given", can_train=False)
