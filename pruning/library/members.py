"""A library is its members' descriptions and their predictions. It holds no fitted model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pruning.errors import InputError
from pruning.search.predictions import PredictionMatrix, read_only
from pruning.search.voting import Vote

FAMILIES = {
    "mlp": "Neural net",
    "knn": "k-NN",
    "svm": "SVM",
    "bayes": "Naive Bayes",
    "tree": "Tree",
    "ensemble": "Ensemble",
    "rules": "Rules",
    "random_forest": "Random forest",
    "extra_trees": "Extra trees",
    "boosted_trees": "Boosting",
    "logistic_regression": "Logistic",
}
# As many as there are colours that everyone can tell apart.
MOST_GROUPS = 7
_SYMBOLS = {"gamma": "γ", "ccp_alpha": "pruning α"}
_MOST_DEPTH_GROUPS = 5
_LONGEST_NAME = 30
_BYTES_A_MEMBER = 600


@dataclass(frozen=True, eq=False)
class Member:
    """One model: the `parameters` that define it, and the `facts` that training found.

    `microseconds` is its estimated time to predict a row, if that is known. The same model in
    another training is equal to it.
    """

    family: str
    parameters: Mapping[str, Any]
    facts: Mapping[str, Any] = field(default_factory=dict)
    microseconds: float | None = None

    @property
    def family_label(self) -> str:
        return FAMILIES.get(self.family, self.family)

    @cached_property
    def description(self) -> str:
        """Its parameters and facts in a few words."""
        return ", ".join(_phrase(*item) for item in {**self.parameters, **self.facts}.items())

    @cached_property
    def identity(self) -> str:
        """A name for the model that does not depend on its training."""
        return repr((self.family, sorted(self.parameters.items())))

    def without(self, parameter: str) -> "Member":
        return Member(self.family, {k: v for k, v in self.parameters.items() if k != parameter})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __str__(self) -> str:
        return f"{self.family_label} ({self.description})"


def _phrase(name: str, value: Any) -> str:
    words = _SYMBOLS.get(name, name.replace("_", " "))
    if name == "kind":
        return str(value)
    if isinstance(value, bool):
        return words if value else f"no {words}"
    return f"{words} {value:.3g}" if isinstance(value, float) else f"{words} {value}"


@dataclass(frozen=True, eq=False)
class MemberPredictions:
    """What training yields and the cache keeps: `votes` has a row a member, a column a row."""

    members: tuple[Member, ...]
    votes: np.ndarray
    probabilities: np.ndarray | None = None  # Left out where they would be too large.
    notes: tuple[str, ...] = ()
    complete: bool = True  # False if a model failed to fit.
    seconds: float = 0.0  # Of processor time, in training.

    def __post_init__(self) -> None:
        object.__setattr__(self, "votes", read_only(self.votes))
        object.__setattr__(self, "probabilities", read_only(self.probabilities))

    @property
    def nbytes(self) -> int:
        arrays = self.votes.nbytes + getattr(self.probabilities, "nbytes", 0)
        return arrays + _BYTES_A_MEMBER * len(self.members)

    def columns(self, rows: slice) -> "MemberPredictions":
        return self._at(self.members, (slice(None), rows))

    def only(self, members: tuple[Member, ...]) -> "MemberPredictions":
        position = {member: index for index, member in enumerate(self.members)}
        return self._at(members, [position[member] for member in members])

    def scored(
        self,
        truth: np.ndarray,
        test_rows: int,
        classes: np.ndarray,
        weights: np.ndarray | None = None,
        strengths: np.ndarray | None = None,
    ) -> "TrainedLibrary":
        """The library, given the true codes of all its rows, of which the last are for testing."""

        def predictions(rows: slice) -> PredictionMatrix:
            part, codes = self.columns(rows), truth[rows].astype(self.votes.dtype)
            own = None if weights is None else weights[rows]
            return PredictionMatrix(
                part.votes.copy(), codes, classes, part.probabilities, own, strengths
            )

        cut, notes = len(truth) - test_rows, self.notes
        evaluation, test = predictions(slice(cut)), predictions(slice(cut, None))
        for name, part in {"evaluation": evaluation, "test": test}.items():
            if len(np.unique(part.truth)) == 1 < len(classes):
                notes += (
                    f"Every {name} row is of the class {str(classes[part.truth[0]])!r}, so {name} "
                    "scores say nothing of the others. Add rows of the rare classes.",
                )
        return TrainedLibrary(self.members, evaluation, test, notes)

    @staticmethod
    def side_by_side(parts: "Sequence[MemberPredictions]") -> "MemberPredictions":
        """Join predictions that the same members made on different rows."""
        probabilities = [part.probabilities for part in parts if part.probabilities is not None]
        return MemberPredictions(
            parts[-1].members,
            np.hstack([part.votes for part in parts]),
            np.hstack(probabilities) if len(probabilities) == len(parts) else None,
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        )

    @staticmethod
    def averaged(parts: "Sequence[MemberPredictions]") -> "MemberPredictions":
        """Each member as the mean of its probabilities in the parts, which share their rows."""
        if len(parts) == 1:
            return parts[0]
        probabilities = [part.probabilities for part in parts if part.probabilities is not None]
        if len(probabilities) < len(parts):
            raise InputError(
                "This library is too large to keep the probabilities that a fold average needs. "
                "Set testing to 'refit', or use fewer models."
            )
        mean = sum(probabilities, np.zeros(())) / len(parts)
        votes = np.array([Vote(soft=True).decide(rows) for rows in mean], parts[0].votes.dtype)
        return MemberPredictions(parts[0].members, votes, mean.astype(np.float32), parts[0].notes)

    def _at(self, members: tuple[Member, ...], index: Any) -> "MemberPredictions":
        probabilities = None if self.probabilities is None else self.probabilities[index]
        return replace(self, members=members, votes=self.votes[index], probabilities=probabilities)


@dataclass(frozen=True, eq=False)
class TrainedLibrary:
    """Trained members with their votes on the evaluation rows and on the test rows."""

    members: tuple[Member, ...]
    evaluation: PredictionMatrix
    test: PredictionMatrix
    notes: tuple[str, ...] = ()
    fold_accuracies: np.ndarray | None = None
    seconds: float = 0.0  # Of processor time, in training.
    # What results have worked out from it and share: chance bands and decision maps.
    derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def only(self, models: np.ndarray) -> "TrainedLibrary":
        folds = None if self.fold_accuracies is None else self.fold_accuracies[models]
        members = tuple(self.members[model] for model in models.tolist())
        both = self.evaluation.only(models), self.test.only(models)
        return TrainedLibrary(members, *both, self.notes, folds, self.seconds)

    def __len__(self) -> int:
        return len(self.members)

    @property
    def nbytes(self) -> int:
        """With the tables that searches have derived from the predictions."""
        held = [*vars(self.evaluation).copy().values(), *vars(self.test).copy().values()]
        held += [getattr(each, "maps", None) for each in self.derived.copy().values()]
        return sum(getattr(value, "nbytes", 0) for value in held)

    @cached_property
    def names(self) -> list[str]:
        """Each model's short name: the one that its owner gave it, or its family and position."""
        given = [
            member.parameters["kind"] if member.parameters.keys() == {"kind"} else None
            for member in self.members
        ]
        return [
            name if name and len(name) <= _LONGEST_NAME else f"{member.family_label} {position}"
            for position, (name, member) in enumerate(zip(given, self.members, strict=True))
        ]

    @property
    def is_all_trees(self) -> bool:
        return are_all_trees(self.members)

    def groups(self) -> tuple[list[str], np.ndarray]:
        return group_members(self.members)


def are_all_trees(members: Sequence[Member]) -> bool:
    return all(member.family == "tree" and "depth" in member.facts for member in members)


def group_members(members: Sequence[Member]) -> tuple[list[str], np.ndarray]:
    """The names of a few telling groups, and each member's group: family, or else depth."""
    if are_all_trees(members):
        return _depth_groups(np.array([member.facts["depth"] for member in members]))
    labels = [member.family_label for member in members]
    if len(set(labels)) > MOST_GROUPS:
        common = dict(Counter(labels).most_common(MOST_GROUPS - 1))
        labels = [label if label in common else "Other" for label in labels]
    names = sorted(dict.fromkeys(labels), key=lambda name: name == "Other")
    return names, np.array([names.index(label) for label in labels])


def _depth_groups(depths: np.ndarray) -> tuple[list[str], np.ndarray]:
    tops = np.unique(depths)
    if len(tops) > _MOST_DEPTH_GROUPS:
        cuts = np.linspace(0, 1, _MOST_DEPTH_GROUPS + 1)[1:]
        tops = np.unique(np.quantile(depths, cuts, method="lower"))
    group = np.searchsorted(tops, depths)
    lows = [depths[group == index].min() for index in range(len(tops))]
    names = [
        f"Depth {top}" if low == top else f"Depth {low}–{top}"
        for low, top in zip(lows, tops, strict=True)
    ]
    return names, group
