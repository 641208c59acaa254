"""A user's fitted models, each given the rows it expects and read in one set of class codes.

Saved ensembles hold these classes, so their fields keep their names.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import check_array
from sklearn.utils.validation import has_fit_parameter

from pruning.errors import InputError
from pruning.library.members import Member, MemberPredictions
from pruning.library.timing import microseconds_a_row
from pruning.parameters import SEED
from pruning.search.predictions import code_type

_NO_REGRESSION = "Regression is not supported: give classifiers, which predict classes."


@dataclass(frozen=True, eq=False)
class FittedModel:
    """If it was taught codes, as an ensemble's members are, it predicts positions in `labels`.
    It may have seen only some `columns`."""

    model: Any
    labels: np.ndarray | None = None
    columns: np.ndarray | None = None

    @property
    def classes(self) -> np.ndarray:
        """The labels that it can predict, as far as it tells."""
        if self.labels is not None:
            return self.labels
        return np.asarray(getattr(self.model, "classes_", ()))

    def votes(self, X: Any, classes: np.ndarray) -> np.ndarray:
        predicted = self._predict(X, classes)
        if predicted.ndim == 1:
            return self._codes(predicted, classes)
        return self._widened(predicted, classes).argmax(axis=1)

    def probabilities(self, X: Any, classes: np.ndarray) -> np.ndarray:
        """0 for a class that it never saw. A model that gives none is sure of its vote."""
        if hasattr(self.model, "predict_proba"):
            return self._widened(self.model.predict_proba(self._its_part(X)), classes)
        predicted = self._predict(X, classes)
        if predicted.ndim == 1:
            return np.arange(len(classes)) == self._codes(predicted, classes)[:, np.newaxis]
        return self._widened(predicted, classes)

    def _predict(self, X: Any, classes: np.ndarray) -> np.ndarray:
        """Labels or, from a network whose `predict` gives them, a column of shares a class."""
        predicted = np.asarray(self.model.predict(self._its_part(X)))
        columns = predicted.reshape(len(predicted), -1)
        is_real = predicted.dtype.kind == "f" and not len(self.classes)
        if is_real and ((columns >= 0) & (columns <= 1)).all():
            if columns.shape[1] == len(classes) > 1:
                return columns
            is_label = predicted.ndim == 1 and set(predicted.tolist()) <= set(classes.tolist())
            if len(classes) == 2 and columns.shape[1] == 1 and not is_label:
                return np.hstack([1 - columns, columns])
        if columns.shape[1] > 1:
            if is_real:
                raise InputError(
                    f"{type(self.model).__name__} predicts {columns.shape[1]} numbers a row. Give "
                    f"a model that predicts a label, or {len(classes)} probabilities from 0 to 1."
                )
            return columns
        if is_real and (columns % 1).any():
            raise InputError(f"{type(self.model).__name__} predicts quantities. {_NO_REGRESSION}")
        return columns[:, 0]

    def _widened(self, own: np.ndarray, classes: np.ndarray) -> np.ndarray:
        widened = np.zeros((len(own), len(classes)))
        widened[:, self._codes(np.asarray(getattr(self.model, "classes_", classes)), classes)] = own
        return widened

    def _its_part(self, X: Any) -> Any:
        return as_fitted_on(self.model, X) if self.columns is None else X[:, self.columns]

    def _codes(self, predicted: np.ndarray, classes: np.ndarray) -> np.ndarray:
        code_of = {label: code for code, label in enumerate(classes.tolist())}
        if self.labels is not None:
            return np.array([code_of[label] for label in self.labels.tolist()])[
                predicted.astype(int)
            ]
        distinct, inverse = np.unique(predicted, return_inverse=True)
        if strange := [label for label in distinct.tolist() if label not in code_of]:
            raise InputError(
                f"{type(self.model).__name__} predicted {strange[0]!r}, which is neither in y nor "
                "in any model's classes_. Give models that predict the labels of y."
            )
        return np.array([code_of[label] for label in distinct.tolist()])[inverse]


@dataclass(frozen=True, eq=False)
class EnsembleInput:
    """The plain array that a forest or a bagging ensemble makes of the rows for its members."""

    width: int
    names: np.ndarray | None
    dtype: type | None

    def of(self, X: Any) -> Any:
        if self.names is not None and _column_names(X):
            if missing := [name for name in self.names if name not in X.columns]:
                raise InputError(
                    f"X lacks the column {missing[0]!r}. Give those the ensemble was fitted on."
                )
            X = X[list(self.names)]
        X = check_array(X, accept_sparse="csr", dtype=self.dtype, ensure_all_finite=False)
        if X.shape[1] != self.width:
            raise InputError(
                f"X has {X.shape[1]} features, but the ensemble was fitted on {self.width}. "
                "Give the same columns."
            )
        return X


@dataclass(frozen=True, eq=False)
class FittedModels:
    """Fitted models, with the preparation of the rows that they share."""

    voters: tuple[FittedModel, ...]
    steps: tuple[Pipeline, ...] = ()
    matrix: EnsembleInput | None = None

    @property
    def members(self) -> tuple[Member, ...]:
        names = (type(fitted.model).__name__ for fitted in self.voters)
        return tuple(Member(name, {"position": position}) for position, name in enumerate(names))

    def only(self, positions: Any) -> "FittedModels":
        kept = np.arange(len(self.voters))[positions]
        return replace(self, voters=tuple(self.voters[position] for position in kept))

    def predict(
        self, X: Any, classes: np.ndarray, *, votes: bool, probabilities: bool, timed: bool = False
    ) -> MemberPredictions:
        """Without `votes`, `predict` is not called, and the likeliest classes stand in for them."""
        for step in self.steps:
            X = step.transform(as_fitted_on(step, X))
        X = self.matrix.of(X) if self.matrix else X
        shares = None
        if probabilities:
            shares = np.array([model.probabilities(X, classes) for model in self.voters], float)
        if votes or shares is None:
            predicted = np.array([model.votes(X, classes) for model in self.voters])
        else:
            predicted = shares.argmax(axis=2)
        members = self.members
        if timed:  # By the process's clock, since a model may predict on threads of its own.
            jobs = (partial(model.votes, classes=classes) for model in self.voters)
            times = (microseconds_a_row(job, X, clock=time.process_time) for job in jobs)
            members = tuple(replace(m, microseconds=t) for m, t in zip(members, times, strict=True))
        return MemberPredictions(members, predicted.astype(code_type(len(classes))), shares)

    def classes_with(self, y: np.ndarray) -> np.ndarray:
        """The labels of `y` and any more that the models know, once it is clear that they match."""
        given = set(np.unique(y).tolist())
        known = {frozenset(model.classes.tolist()) for model in self.voters} - {frozenset()}
        for labels in known:
            if not labels & given or (labels != given and labels == set(range(len(given)))):
                raise InputError(
                    f"A model predicts {sorted(labels)!r:.60}, but y holds {sorted(given)!r:.60}. "
                    "Give y in the labels that the models were fitted on. The members of a fitted "
                    "ensemble predict codes, so give that ensemble, not its estimators_."
                )
        return np.array(sorted(given.union(*known)), None if y.dtype.kind == "U" else y.dtype)


def check_classifiers(models: Sequence[Any], to_be_fitted: bool) -> None:
    for position, model in enumerate(models):
        entry = f"Entry {position} of the list, {model!r:.60},"
        if isinstance(model, BaseEstimator) and is_regressor(model):
            raise InputError(f"{entry} is made for regression. {_NO_REGRESSION}")
        if isinstance(model, type) or not hasattr(model, "predict"):
            raise InputError(
                f"{entry} is not a classifier. Give objects whose predict method returns classes."
            )
        if to_be_fitted and not hasattr(model, "get_params"):
            raise InputError(
                f"{type(model).__name__} has no get_params, so it cannot be copied and fitted. "
                "Fit it yourself, give it to PrunedEnsembleClassifier and set prefit=True."
            )


def unfitted_copy(model: Any) -> Any:
    try:
        return clone(model)
    except RuntimeError as error:
        raise InputError(
            f"scikit-learn cannot copy {type(model).__name__}, because a constructor changes a "
            f"parameter ({str(error).rpartition(' ')[2]}). Give a list such as CatBoost's "
            "cat_features as a tuple, or fit the models yourself and set prefit=True."
        ) from error


def seeded(model: Any, random: np.random.Generator) -> BaseEstimator:
    """An unfitted copy with every open seed fixed, so that it is the same model in each fold."""
    model = unfitted_copy(model)
    seeds = {
        name: int(random.integers(int(SEED.high)))
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return model.set_params(**seeds)


def weight_argument(model: Any, weights: np.ndarray | None) -> dict[str, np.ndarray]:
    """What gives the rows' weights to a model's `fit`. It is empty if the model takes none."""
    if weights is None:
        return {}
    if steps := getattr(model, "steps", None):
        if any(hasattr(step, "fit_resample") for _, step in steps):  # It changes the rows.
            return {}
        return {
            f"{steps[-1][0]}__{name}": weights for name in weight_argument(steps[-1][1], weights)
        }
    if isinstance(model, VotingClassifier):
        takes = all(
            m == "drop" or has_fit_parameter(m, "sample_weight") for _, m in model.estimators
        )
    else:
        takes = has_fit_parameter(model, "sample_weight")
    return {"sample_weight": weights} if takes else {}


def fit_copy(model: Any, X: Any, y: np.ndarray, weights: np.ndarray | None = None) -> FittedModel:
    """The user's own labels come first, as a `class_weight` names them. XGBoost wants codes."""
    weighing = weight_argument(model, weights)
    try:
        return FittedModel(clone(model).fit(X, y, **weighing))
    except ValueError:
        labels, codes = np.unique(y, return_inverse=True)
        try:
            if labels.tolist() != list(range(len(labels))):
                return FittedModel(clone(model).fit(X, codes, **weighing), labels)
        except ValueError:
            pass
        raise


def as_fitted_on(model: Any, X: Any) -> Any:
    """Of a DataFrame, the columns that `model` was fitted on, or an array if it saw no names."""
    columns = _column_names(X)
    if not columns or not isinstance(model, BaseEstimator):
        return X
    if not hasattr(model, "feature_names_in_"):
        return np.asarray(X) if hasattr(model, "n_features_in_") else X
    names = list(model.feature_names_in_)
    return X[names] if names != columns and set(names) <= set(columns) else X


def _column_names(X: Any) -> list[str]:
    columns = list(getattr(X, "columns", ()))
    return columns if all(isinstance(name, str) for name in columns) else []
