"""Where predictions come from: a dataset's library, a user's models, fitted or not, or a table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pruning.data.split import Split
from pruning.library.cache import Cache
from pruning.library.members import Member, MemberPredictions, TrainedLibrary
from pruning.library.training_need import TrainingNeed
from pruning.progress import Progress
from pruning.search.voting import Combiner

REPEATED = "also stand among the training rows"
_MANY_REPEATS = 0.25


class Chosen(NamedTuple):
    """An ensemble of a library's `members`: the positions `kept`, and a weight for every one."""

    members: Sequence[Member]
    kept: np.ndarray
    weights: np.ndarray
    combiner: Combiner


class Plane(NamedTuple):
    """Data of two numeric features, with what each model says in each cell of a square grid.

    The cells run along the first feature, in rows from the top down.
    """

    features: tuple[str, str]
    bounds: np.ndarray  # The lowest and the highest corner.
    points: np.ndarray  # Of the evaluation examples, within the bounds.
    side: int
    maps: MemberPredictions


class Source(ABC):
    """It holds no predictions itself, so a result may keep it to refit its members."""

    classes: np.ndarray
    models: int
    seed: int
    is_homogeneous = False
    row_weights: np.ndarray | None = None
    strengths: np.ndarray | None = None  # How much their owner counts each model.

    @abstractmethod
    def library(self, need: TrainingNeed, cache: Cache, progress: Progress) -> TrainedLibrary:
        """The members, with their predictions on the evaluation rows and on the test rows."""

    @abstractmethod
    def refit(self, need: TrainingNeed, chosen: Chosen, progress: Progress) -> Any:
        """The chosen members, fitted and ready for new rows."""

    def is_trained(self, need: TrainingNeed, cache: Cache) -> bool:
        """Whether `library` would train nothing."""
        return True

    def plane(
        self, need: TrainingNeed, library: TrainedLibrary, progress: Progress
    ) -> Plane | None:
        """The decision maps of its `library`, if the data has just two numeric features."""
        return None


class Fit(NamedTuple):
    """One training of a library. It predicts the `held_out` rows, and then the test rows."""

    training: np.ndarray
    held_out: np.ndarray
    fewest_rows: int  # The folds and the refit need the same members, so k-NN's k suits the least.
    which: str = ""  # For the progress bar.


class TrainableSource(Source):
    """The protocol: which trainings each evaluation set takes, and how they are put together."""

    split: Split

    def library(self, need: TrainingNeed, cache: Cache, progress: Progress) -> TrainedLibrary:
        fits, tests = self.fits(need), len(self.split.test)
        parts = [self._predict(fit, cache, progress) for fit in fits]
        if need.evaluation_set == "C":
            trained, rows = _out_of_fold(parts, fits, tests), np.hstack([f.held_out for f in fits])
        else:
            trained, rows = parts[0], fits[0].held_out
        rows = np.hstack([rows, self.split.test])
        weights = None if self.row_weights is None else self.row_weights[rows]
        library = trained.scored(
            self.split.labels[rows], tests, self.classes, weights, self.strengths
        )
        notes = library.notes + (() if need.evaluation_set == "T" else self._repeats_note(fits[0]))
        library = replace(library, notes=notes, seconds=sum(part.seconds for part in parts))
        if not need.fold_accuracies:
            return library
        accuracies = self._fold_accuracies(library.members, parts[1:], fits[1:])
        return replace(library, fold_accuracies=accuracies)

    def fits(self, need: TrainingNeed) -> list[Fit]:
        """Every training that the library takes."""
        if need.evaluation_set == "C":
            # With no test rows, only the chosen members will need to be refitted.
            is_refitted = need.testing == "refit" and len(self.split.test) > 0
            return self.final_fits(TrainingNeed("C")) + (
                self.final_fits(need) if is_refitted else []
            )
        (fit,) = self.final_fits(need)
        return [fit, *(self._folds(fit.training, fit.fewest_rows) if need.fold_accuracies else ())]

    def final_fits(self, need: TrainingNeed) -> list[Fit]:
        """The trainings whose models predict new rows. Several are averaged."""
        training, evaluation = self.split.rows_for(need.evaluation_set)
        if need.evaluation_set != "C":
            return [Fit(training, evaluation, len(training))]
        fewest = len(training) - max(map(len, self.split.folds(training, self.seed)))
        if need.testing == "refit":
            return [Fit(training, training[:0], fewest, " on all the folds")]
        return self._folds(training, fewest)

    @abstractmethod
    def _predict(self, fit: Fit, cache: Cache, progress: Progress) -> MemberPredictions: ...

    @abstractmethod
    def _features(self) -> Any: ...

    def _repeats_note(self, fit: Fit) -> tuple[str, ...]:
        """A warning if a model could do well on the evaluation rows by memory alone."""
        keys = row_keys(self._features())
        share = 0 if keys is None else np.isin(keys[fit.held_out], keys[fit.training]).mean()
        note = (
            f"{share:.0%} of the evaluation rows {REPEATED}, which flatters models that memorise. "
            "If several rows are of one person or thing, give groups to PrunedEnsembleClassifier's "
            "fit, or keep one row of each."
        )
        return (note,) if share >= _MANY_REPEATS else ()

    def _folds(self, rows: np.ndarray, fewest_rows: int) -> list[Fit]:
        folds = self.split.folds(rows, self.seed)
        return [
            Fit(np.setdiff1d(rows, fold), fold, fewest_rows, f", fold {number} of {len(folds)}")
            for number, fold in enumerate(folds, start=1)
        ]

    def _fold_accuracies(
        self, members: Sequence[Member], parts: Sequence[MemberPredictions], folds: Sequence[Fit]
    ) -> np.ndarray:
        """A row a member and a column a fold. A member that fails to fit gets nothing right."""
        columns = []
        for part, (_, rows, *_) in zip(parts, folds, strict=True):
            right = part.votes[:, : len(rows)] == self.split.labels[rows]
            weights = None if self.row_weights is None else self.row_weights[rows]
            accuracy = dict(zip(part.members, np.average(right, 1, weights), strict=True))
            columns.append([accuracy.get(member, 0.0) for member in members])
        return np.transpose(columns)


def _out_of_fold(
    parts: Sequence[MemberPredictions], fits: Sequence[Fit], tests: int
) -> MemberPredictions:
    """The folds' held-out rows, then the test rows as the refit or the folds' mean sees them."""
    shared = set.intersection(*(set(part.members) for part in parts))
    members = tuple(member for member in parts[-1].members if member in shared)
    held_out, on_test = [], []
    for part, fit in zip(parts, fits, strict=True):
        held_out.append(part.only(members).columns(slice(len(fit.held_out))))
        on_test.append(part.only(members).columns(slice(len(fit.held_out), None)))
    on_test = on_test if len(fits[-1].held_out) else on_test[-1:]
    return MemberPredictions.side_by_side(
        [*held_out, MemberPredictions.averaged(on_test)] if tests else held_out
    )


def row_keys(X: Any) -> np.ndarray | None:
    """A number for each row that equal rows share, or None if X is no table of plain values."""
    import pandas as pd  # Late, because it is slow to import.

    if hasattr(X, "tocsr"):
        return X.tocsr() @ np.random.default_rng(0).random(X.shape[1])
    try:
        return pd.util.hash_pandas_object(pd.DataFrame(X), index=False).to_numpy()
    except (TypeError, ValueError):
        return None
