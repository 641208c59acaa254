"""What a user may give as a library, and how its members are fitted and taken out of it."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from pruning.errors import InputError
from pruning.library.estimators import Library, named_estimators
from pruning.library.fitted import (
    EnsembleInput,
    FittedModel,
    FittedModels,
    check_classifiers,
    fit_copy,
    seeded,
    weight_argument,
)

FORESTS = (RandomForestClassifier, ExtraTreesClassifier)
_SEVERAL = (list, tuple, dict, Library)
_ENSEMBLES = (*FORESTS, BaggingClassifier, VotingClassifier)
# Divisible by every number up to 16, and by 100.
_FINE = 3_603_600
_CHOICES = (
    "Give a random forest, extra trees, a BaggingClassifier, a VotingClassifier, a Pipeline that "
    "ends in one of them, or a list of classifiers."
)


class ModelList:
    """A list of classifiers, each of which takes the rows as they come."""

    is_homogeneous, voting, strengths = False, None, None

    def __init__(self, models: Sequence[Any]) -> None:
        self._models = list(models)

    def __len__(self) -> int:
        return len(self._models)

    @property
    def notes(self) -> tuple[str, ...]:
        last = taken_apart(self._models[0])[1]
        if len(self) > 1 or not isinstance(last, _ENSEMBLES):
            return ()
        return (
            f"The list holds one {type(last).__name__}, which counts as one model and is kept "
            "whole. To prune its members, give it without the list.",
        )

    def seeded(self, random: np.random.Generator) -> "ModelList":
        check_classifiers(self._models, to_be_fitted=True)
        return ModelList([seeded(model, random) for model in self._models])

    def fit(
        self,
        X: Any,
        y: np.ndarray,
        weights: np.ndarray | None,
        n_jobs: int | None,
        only: Any = slice(None),
    ) -> FittedModels:
        wanted = np.arange(len(self))[only]
        jobs = (delayed(fit_copy)(self._models[index], X, y, weights) for index in wanted)
        return FittedModels(tuple(Parallel(n_jobs)(jobs)))

    def as_fitted(self) -> FittedModels:
        for model in self._models:
            _check_fitted(model)
        return FittedModels(tuple(map(FittedModel, self._models)))


class SklearnEnsemble:
    """One of scikit-learn's ensembles, perhaps at the end of a pipeline."""

    def __init__(self, whole: BaseEstimator) -> None:
        self._whole, self._steps, self.ensemble = whole, *taken_apart(whole)
        self._is_vote = isinstance(self.ensemble, VotingClassifier)
        self.is_homogeneous, self.notes = not self._is_vote, ()
        self.voting = "soft" if self._is_vote and self.ensemble.voting == "soft" else None

    @property
    def strengths(self) -> np.ndarray | None:
        """A vote's own weights in proportion, as whole numbers, so that ties are exact."""
        if not self._is_vote or self.ensemble.weights is None:
            return None
        models, weights = self.ensemble.estimators, np.asarray(self.ensemble.weights, dtype=float)
        if weights.shape != (len(models),) or not (weights.min() >= 0 < weights.max() < np.inf):
            raise InputError("Give the VotingClassifier a weight of 0 or more for each estimator.")
        weights = weights[[model != "drop" for _, model in models]]
        if (weights % 1).any() or not weights.all():
            weights = (weights * _FINE / weights.max()).round().clip(1)
        return weights.astype(np.int64) // np.gcd.reduce(weights.astype(np.int64))

    def __len__(self) -> int:
        if self._is_vote:
            return sum(model != "drop" for _, model in self.ensemble.estimators)
        return self.ensemble.n_estimators

    def seeded(self, random: np.random.Generator) -> "SklearnEnsemble":
        return SklearnEnsemble(seeded(self._whole, random))

    def fit(
        self,
        X: Any,
        y: np.ndarray,
        weights: np.ndarray | None,
        n_jobs: int | None,
        only: Any = slice(None),
    ) -> FittedModels:
        """The ensemble has an `n_jobs` of its own."""
        fitted = clone(self._whole).fit(X, y, **weight_argument(self._whole, weights))
        return SklearnEnsemble(fitted).as_fitted().only(only)

    def as_fitted(self) -> FittedModels:
        ensemble = self.ensemble
        _check_fitted(ensemble)
        if getattr(ensemble, "is_categorical_", None) is not None:
            # Only the forest can encode its categories, so each tree stays in a forest of one.
            forests = (_with_only(tree, ensemble) for tree in ensemble.estimators_)
            return FittedModels(tuple(map(FittedModel, forests)), self._steps)
        columns = getattr(ensemble, "estimators_features_", [None] * len(ensemble.estimators_))
        members = tuple(
            # The ensemble taught its members to say 0, 1, 2, unless they were frozen.
            FittedModel(
                model, None if isinstance(model, FrozenEstimator) else ensemble.classes_, seen
            )
            for model, seen in zip(ensemble.estimators_, columns, strict=True)
        )
        if self._is_vote:
            return FittedModels(members, self._steps)
        names = getattr(ensemble, "feature_names_in_", None)
        dtype = np.float32 if isinstance(ensemble, FORESTS) else None
        return FittedModels(
            members, self._steps, EnsembleInput(ensemble.n_features_in_, names, dtype)
        )


def open_library(estimator: Any) -> ModelList | SklearnEnsemble:
    """The library that the `estimator` parameter stands for."""
    if estimator is None:
        raise InputError(
            "There are no models to prune. A saved model keeps only those it selected, so give "
            "them all again with set_params(estimator=...)."
        )
    if isinstance(estimator, _SEVERAL):
        if not (models := given_models(estimator)):
            raise InputError(f"The list of estimators is empty. {_CHOICES}")
        check_classifiers(models, to_be_fitted=False)
        return ModelList(models)
    library = SklearnEnsemble(estimator)
    if not isinstance(library.ensemble, _ENSEMBLES):
        regresses = isinstance(library.ensemble, BaseEstimator) and is_regressor(library.ensemble)
        fault = (
            "is made for regression" if regresses else "is not a vote of independent classifiers"
        )
        raise InputError(
            f"{type(library.ensemble).__name__} {fault}, so it cannot be pruned. {_CHOICES}"
        )
    return library


def given_models(estimator: Any) -> list[Any]:
    """The estimator itself, or those in a list, a dict or a Library."""
    several = isinstance(estimator, _SEVERAL)
    return [model for _, model in named_estimators(estimator)] if several else [estimator]


def taken_apart(model: Any) -> tuple[tuple[Pipeline, ...], Any]:
    """The steps that prepare the rows, and what they lead to."""
    if isinstance(model, FrozenEstimator):
        return taken_apart(model.estimator)
    if not isinstance(model, Pipeline):
        return (), model
    steps, last = taken_apart(model[-1])
    # A sampler, as in imbalanced-learn, acts only in fitting.
    own = [(name, step) for name, step in model.steps[:-1] if not hasattr(step, "fit_resample")]
    return ((Pipeline(own), *steps) if own else steps), last


def _with_only(tree: BaseEstimator, forest: Any) -> BaseEstimator:
    forest = copy(forest).set_params(n_estimators=1, n_jobs=None)
    forest.estimators_ = [tree]
    return forest


def _check_fitted(model: Any) -> None:
    if not isinstance(model, BaseEstimator) or hasattr(model, "classes_"):
        return
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise NotFittedError(
            f"prefit=True, but this {type(model).__name__} is not fitted. Fit it first, or set "
            "prefit=False. In a parameter grid, wrap fitted models in FrozenEstimator."
        ) from None


def take_rows(X: Any, rows: np.ndarray) -> Any:
    if isinstance(X, list | tuple):
        return [X[row] for row in rows.tolist()]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
