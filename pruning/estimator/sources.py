"""A user's own models as sources of predictions, on rows in whatever form they take."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, check_cv

from pruning.data.split import Split
from pruning.data.wording import listed
from pruning.errors import InputError
from pruning.estimator.ensembles import ModelList, SklearnEnsemble, take_rows
from pruning.library.cache import Cache
from pruning.library.fitted import FittedModels, weight_argument
from pruning.library.members import MemberPredictions, TrainedLibrary
from pruning.library.source import Chosen, Fit, Source, TrainableSource
from pruning.library.training_need import TrainingNeed
from pruning.progress import Progress
from pruning.search.predictions import check_weights

Splits = list[list[np.ndarray]]


class FittedSource(Source):
    """Models that are fitted already. Whatever the need, all the rows are for selecting."""

    def __init__(
        self,
        given: ModelList | SklearnEnsemble,
        X: Any,
        y: np.ndarray,
        seed: int,
        wanted: dict[str, bool],
    ) -> None:
        self._fitted, self._X, self._y, self._wanted = given.as_fitted(), X, y, wanted
        self.classes, self.models = self._fitted.classes_with(y), len(self._fitted.voters)
        self.seed, self.is_homogeneous = seed, given.is_homogeneous
        self.strengths = given.strengths

    def library(self, need: TrainingNeed, cache: Cache, progress: Progress) -> TrainedLibrary:
        predicted = self._fitted.predict(self._X, self.classes, votes=True, **self._wanted)
        truth = np.searchsorted(self.classes, self._y)
        return predicted.scored(truth, 0, self.classes, self.row_weights, self.strengths)

    def refit(self, need: TrainingNeed, chosen: Chosen, progress: Progress) -> list[FittedModels]:
        return [self._fitted.only(chosen.kept)]


@dataclass(eq=False)
class EstimatorSource(TrainableSource):
    """Unfitted models, of which it fits copies. It serves one need, and keeps their fits."""

    given: ModelList | SklearnEnsemble
    X: Any
    classes: np.ndarray
    split: Split
    seed: int
    wanted: dict[str, bool]  # What it asks of the fitted models beside their votes.
    n_jobs: int | None
    splits: Splits | None  # The user's folds.
    _fitted: dict[str, FittedModels] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.models, self.is_homogeneous = len(self.given), self.given.is_homogeneous
        self.strengths = self.given.strengths

    def refit(self, need: TrainingNeed, chosen: Chosen, progress: Progress) -> list[FittedModels]:
        return [
            self._fitted[fit.which].only(chosen.kept)
            if fit.which in self._fitted
            else self._fit(fit, chosen.kept)
            for fit in self.final_fits(need)
        ]

    def _predict(self, fit: Fit, cache: Cache, progress: Progress) -> MemberPredictions:
        fitted = self._fitted[fit.which] = self._fit(fit)
        rows = take_rows(self.X, fit.held_out)
        return fitted.predict(rows, self.classes, votes=True, **self.wanted)

    def _features(self) -> Any:
        return self.X

    def _folds(self, rows: np.ndarray, fewest_rows: int) -> list[Fit]:
        if self.splits is None:
            return super()._folds(rows, fewest_rows)
        within = ([np.intersect1d(side, rows) for side in split] for split in self.splits)
        folds = [Fit(a, b, 0, f"fold {n}") for n, (a, b) in enumerate(within) if len(a) and len(b)]
        if not folds:
            raise InputError("This method needs folds of the training rows. Give cv more splits.")
        return folds

    def _fit(self, fit: Fit, only: Any = slice(None)) -> FittedModels:
        y = self.classes[self.split.labels[fit.training]]
        weights = None if self.row_weights is None else self.row_weights[fit.training]
        return self.given.fit(take_rows(self.X, fit.training), y, weights, self.n_jobs, only)


def weighed_rows(
    X: Any, y: np.ndarray, sample_weight: Any, splits: Splits | None
) -> tuple[Any, np.ndarray, np.ndarray | None, Splits | None]:
    """The rows that count, their weights, and the splits as positions among them."""
    weights = check_weights(sample_weight, len(y))
    if weights is None or weights.all():
        return X, y, weights, splits
    rows = np.flatnonzero(weights)
    splits = splits and [[np.flatnonzero(np.isin(rows, side)) for side in each] for each in splits]
    return take_rows(X, rows), y[rows], weights[rows], splits


def splits_of(cv: Any, X: Any, y: np.ndarray, groups: Any, seed: int) -> Splits:
    """The training and the held-out rows of each split. A count of folds keeps groups together."""
    try:
        if groups is not None and isinstance(cv, Integral):
            cv = StratifiedGroupKFold(cv, shuffle=True, random_state=seed)
        return [list(each) for each in check_cv(cv, y, classifier=True).split(X, y, groups)]
    except (ValueError, TypeError) as error:
        raise InputError(f"cv cannot split these rows: {error}") from error


def unweighted_notes(models: Sequence[Any], weights: np.ndarray | None) -> tuple[str, ...]:
    names = {type(model).__name__: None for model in models if not weight_argument(model, weights)}
    if weights is None or not names:
        return ()
    return (
        f"{listed(names)} cannot be fitted with sample_weight, so it guides only the selection.",
    )
