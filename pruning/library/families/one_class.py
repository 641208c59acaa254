"""What every model comes to when its training rows hold one class."""

from sklearn.dummy import DummyClassifier

from pruning.library.members import Member
from pruning.library.trainer import Problem, Trainer


class Constant(Trainer):
    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 1

    def fit(self, member: Member, problem: Problem) -> DummyClassifier:
        return DummyClassifier().fit(problem.rows, problem.labels)

    def notes(self, problem: Problem) -> list[str]:
        return [
            "One fold's training rows hold a single class, so its models always predict that one. "
            "Add rows of the rare classes."
        ]
