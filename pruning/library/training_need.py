"""What a method needs trained."""

from dataclasses import dataclass

from pruning.parameters import Choice

EVALUATION_SET = Choice(
    "evaluation_set",
    "Evaluation set",
    "Score the search on a held-out selection set, on the rows that the models trained on, or "
    "on out-of-fold predictions of five trainings.",
    "S",
    {"S": "Selection set", "T": "Training set", "C": "Cross-validation"},
)
TESTING = Choice(
    "testing",
    "Model at test time",
    "Average the probabilities of a member's five fold models, or refit it on all their rows.",
    "average",
    {"average": "Fold average", "refit": "Refitted"},
)


@dataclass(frozen=True)
class TrainingNeed:
    """`testing` matters for the cross-validated set alone. With `fold_accuracies`, the members are
    also cross-validated on their own training rows."""

    evaluation_set: str = EVALUATION_SET.default
    testing: str = TESTING.default
    fold_accuracies: bool = False

    @property
    def rows(self) -> str:
        """The evaluation set's name in a sentence."""
        return {"S": "selection set", "T": "training set", "C": "folds"}[self.evaluation_set]

    @classmethod
    def of(cls, need: "TrainingNeed | str") -> "TrainingNeed":
        return need if isinstance(need, TrainingNeed) else cls(EVALUATION_SET.check(need))
