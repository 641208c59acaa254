"""What each model says on each example, and how a result's ensembles vote there.

The explorer's view of models is drawn from this, and so are the panels "models" and "votes".
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pruning.experiment.result import Result
from pruning.library.source import Plane
from pruning.progress import Progress
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import Combiner


class Verdicts(NamedTuple):
    """A row for each ensemble: the class that wins, and its `lead` as a share of the vote."""

    classes: np.ndarray
    lead: np.ndarray


@dataclass(frozen=True, eq=False)
class Ballots:
    """Some evaluation `examples`, from those that fewest models get right to those that most do.

    `predictions` has a column for each of them, and then one for each cell of the `plane`.
    """

    examples: np.ndarray
    predictions: PredictionMatrix
    plane: Plane | None

    @property
    def truth(self) -> np.ndarray:
        return self.predictions.truth[: len(self.examples)]

    def verdicts(self, ensembles: np.ndarray, combiner: Combiner) -> Verdicts:
        classes, leads = [], []
        for support in combiner.supports(self.predictions, ensembles):
            shares = np.sort(combiner.shares(support), axis=1)
            classes.append(combiner.decide(support))
            leads.append(shares[:, -1] - shares[:, -2:-1].sum(axis=1))
        return Verdicts(np.array(classes), np.array(leads))


def ballots_of(result: Result, most_examples: int, progress: Progress | None = None) -> Ballots:
    """The ballots of an evenly spaced sample, if there are more examples than `most_examples`."""
    evaluation, plane = result.library.evaluation, plane_of(result, progress or Progress())
    order = np.argsort((evaluation.votes == evaluation.truth).sum(axis=0), kind="stable")
    examples = order[np.linspace(0, len(order) - 1, min(most_examples, len(order))).astype(int)]
    votes, truth = evaluation.votes[:, examples], evaluation.truth[examples]
    shares = None if evaluation.probabilities is None else evaluation.probabilities[:, examples]
    if plane:
        votes, truth = np.hstack([votes, plane.maps.votes]), np.pad(truth, (0, plane.side**2))
        on_cells = plane.maps.probabilities
        shares = None if shares is None or on_cells is None else np.hstack([shares, on_cells])
    return Ballots(examples, PredictionMatrix(votes, truth, evaluation.classes, shares), plane)


def plane_of(result: Result, progress: Progress) -> Plane | None:
    """The library's decision maps, which are made once."""
    library = result.library
    if result.source and "plane" not in library.derived:
        library.derived["plane"] = result.source.plane(result.settings.need, library, progress)
    return library.derived.get("plane")


def joining_order(result: Result, step: int) -> list[int] | None:
    """The members at a step in the order that they joined, if they came one at a time."""
    is_member = result.selection.ensembles[: step + 1] > 0
    if result.selection.axis == "episode" or is_member[0].sum() > 1:
        return None
    members = np.flatnonzero(is_member[-1])
    return members[np.argsort(is_member[:, members].argmax(axis=0), kind="stable")].tolist()
