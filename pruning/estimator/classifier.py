"""Any method as a scikit-learn classifier, over the user's own models."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import (
    Tags,
    assert_all_finite,
    check_array,
    check_random_state,
    column_or_1d,
    get_tags,
    indexable,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pruning.data.split import FOLDS, Split, split_rows
from pruning.errors import InputError, check_among, check_type
from pruning.estimator.ensembles import ModelList, SklearnEnsemble, given_models, open_library
from pruning.estimator.sources import (
    EstimatorSource,
    FittedSource,
    Splits,
    splits_of,
    unweighted_notes,
    weighed_rows,
)
from pruning.library.cache import Cache
from pruning.library.estimators import named_estimators
from pruning.library.fitted import FittedModels
from pruning.library.members import MemberPredictions, TrainedLibrary
from pruning.library.source import REPEATED, Source
from pruning.library.training_need import TESTING, TrainingNeed
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.methods.selection import Selection
from pruning.parameters import SEED, Number
from pruning.progress import Progress
from pruning.search.metrics import ACCURACY, METRICS
from pruning.search.parameters import VOTING
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import Vote

_SELECTION_SHARE = Number("selection_share", "", "", 0.25, 0.01, 0.9, 0.01)


class PrunedEnsembleClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Keep the few members of an ensemble that vote best together.

    Parameters
    ----------
    estimator : estimator or list of estimators
        A random forest, extra trees, a `BaggingClassifier`, a `VotingClassifier`, a `Pipeline`
        that ends in one of them, a list of classifiers or of (name, classifier) pairs, a dict of
        them, or a `Library`. A `VotingClassifier`'s weights and soft vote carry over.
    method : str, Greedy, Ordering, Weighting or Search, default="FSFSD"
        Any name that `pruning methods` lists, or your own. Its evaluation set decides how `fit`
        uses the rows: a held-out selection set (S), the training rows (T), or five folds (C).
    size : {"first-peak", "smallest-peak"}, int or float, optional
        For a greedy method: a peak of the evaluation curve, a count, or a share of the models.
    voting : {"plurality", "weighted", "soft"}, optional
        By default, the method's own.
    metric : str, default="accuracy"
        The score whose peak on the evaluation rows is the size: any that `Experiment.run` takes.
    options : dict, optional
        The method's other options, such as `{"periods": 2}` for "EPRL".
    prefit : bool, default=False
        If true, nothing is fitted, and all the rows given to `fit` are used to select. `clone`
        then keeps the fitted models. If false, copies of the models are fitted.
    selection_share : float, default=0.25
        The share of rows held out by a method that uses a selection set.
    cv : int, splitter or iterable, optional
        How to split the rows, as anywhere in scikit-learn. A method that uses a selection set holds
        out the last split's rows, and one that uses folds takes all the splits.
    n_jobs : int, optional
        How many models of a list are fitted at once.
    random_state : int, RandomState or None, default=0
        Fixes the split, any random search, and every model whose own `random_state` is None.

    Attributes
    ----------
    selected_ : ndarray of shape (size_,)
        The positions of the kept models, in ranked order if the method ranks them.
    estimators_ : list
        Those models. One taken from an ensemble still predicts positions in that one's
        `classes_`. Under a fold average, each entry is a tuple of one model's five fits.
    weights_ : ndarray of shape (size_,)
        How much each counts in the vote.
    size_ : int
        How many were kept.
    evaluation_accuracy_ : float
        Accuracy on the rows that guided the choice, and so an optimistic figure.
    notes_ : tuple of str
        What a user should know about the choice, such as ties.
    classes_ : ndarray
        The labels of `y`, and any more that prefitted models know.
    n_features_in_ : int
    feature_names_in_ : ndarray
        Only if `X` has column names.

    Notes
    -----
    A pickle of the fitted classifier holds the kept models and no others.

    References
    ----------
    Partalas, Tsoumakas and Vlahavas, "A Study on Greedy Algorithms for Ensemble Pruning", 2012.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> from sklearn.model_selection import train_test_split
    >>> X, X_test, y, y_test = train_test_split(*load_wine(return_X_y=True), random_state=0)
    >>> pruned = PrunedEnsembleClassifier(RandomForestClassifier(50), size=7).fit(X, y)
    >>> len(pruned.estimators_)
    7
    >>> pruned.score(X_test, y_test) > 0.85
    True
    """

    metric, cv = ACCURACY.name, None  # For a saved model that has neither.

    def __init__(
        self,
        estimator: Any,
        method: str | Method = "FSFSD",
        *,
        size: str | int | float | None = None,
        voting: str | None = None,
        metric: str = ACCURACY.name,
        options: Mapping[str, Any] | None = None,
        prefit: bool = False,
        selection_share: float = _SELECTION_SHARE.default,
        cv: Any = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.size = size
        self.voting = voting
        self.metric = metric
        self.options = options
        self.prefit = prefit
        self.selection_share = selection_share
        self.cv = cv
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit the models, unless `prefit`, and select among them.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_samples, n_features)
            Whatever the models take.
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts, in the selection and in fitting the models that take it.
        groups : array-like of shape (n_samples,), optional
            Rows of one group, such as a person, are never on both sides of a split.

        Returns
        -------
        self
        """
        given, method = open_library(self.estimator), find_method(self.method)
        options, metric = self._checked_options(method, given), METRICS.find(self.metric)
        X, y = self._checked_data(X, y)
        seed = int(check_random_state(self.random_state).randint(int(SEED.high)))
        need, progress = method.need(options, given.is_homogeneous), Progress()
        splits = self._splits(X, y, groups, need, seed)
        X, y, weights, splits = weighed_rows(X, y, sample_weight, splits)
        probabilities = method.may_use_probabilities(options) or metric.needs_probabilities
        wanted = {"probabilities": probabilities, "timed": _uses_times(method, options)}
        if self._is_prefit:
            source: Source = FittedSource(given, X, y, seed, wanted)
        else:
            last = splits[-1] if splits and need.evaluation_set == "S" else None
            classes, split = self._split(y, seed, last)
            models = given.seeded(np.random.default_rng(seed))
            source = EstimatorSource(models, X, classes, split, seed, wanted, self.n_jobs, splits)
        source.row_weights = weights
        library, selection = method.run(source, Cache(), options, metric, progress)
        self._adopt(
            library, selection, source.refit(need, selection.among(library.members), progress)
        )
        unfitted = [] if self._is_prefit else given_models(self.estimator)
        warned = given.notes + _unused_by(method, given) + unweighted_notes(unfitted, weights)
        self.notes_ += selection.coarse_vote_notes(metric) + warned
        for note in (*warned, *(note for note in library.notes if REPEATED in note)):
            warnings.warn(note, stacklevel=2)
        # So that what is valid input does not depend on which models happen to be kept.
        self._refuses_gaps = any(map(_refuses_gaps, given_models(self.estimator)))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the vote, or its mean probability if the vote is soft.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The first maximum of each row is the class that `predict` gives.
        """
        check_is_fitted(self)
        if getattr(X, "ndim", None) == 1 and hasattr(self, "n_features_in_"):
            check_array(X, dtype=None)  # Its refusal tells how to reshape.
        validate_data(self, X, reset=False, skip_check_array=True)
        if self._refuses_gaps and isinstance(X, np.ndarray):
            assert_all_finite(X, input_name="X")

        by_labels = self._by_labels
        predicted = MemberPredictions.averaged(
            [
                fitted.predict(X, self.classes_, votes=by_labels, probabilities=not by_labels)
                for fitted in self._panels
            ]
        )
        predictions = PredictionMatrix(
            predicted.votes, np.empty(0), self.classes_, predicted.probabilities
        )
        support = next(self._combiner.supports(predictions, self.weights_[np.newaxis]))
        return _as_shares(support, self._combiner.decide(support))

    def predict(self, X: Any) -> np.ndarray:
        """The class that wins the vote. A tie goes to the first in `classes_`.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, without those of prefitted models, which cannot change."""
        params = super().get_params(deep and not self._is_prefit)
        for name, model in self._named().items() if deep and not self._is_prefit else ():
            own = model.get_params() if hasattr(model, "get_params") else {}
            params[f"estimator__{name}"] = model
            params |= {f"estimator__{name}__{key}": value for key, value in own.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters, but not those of prefitted models, which clones share."""
        inner = {
            name: params.pop(name) for name in sorted(params) if name.startswith("estimator__")
        }
        if inner and params.get("prefit", self.prefit):
            raise InputError(f"{min(inner)} has no effect on a fitted model. Set prefit=False.")
        super().set_params(**params)
        if not (inner and (named := self._named())):
            return super().set_params(**inner)
        for path, value in inner.items():
            _, name, *rest = path.split("__", 2)
            check_among("estimator", name, named)
            named[name] = named[name].set_params(**{rest[0]: value}) if rest else value
        self.estimator = named if isinstance(self.estimator, dict) else list(named.items())
        return self

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy keeps the whole library."""
        twin = object.__new__(type(self))
        twin.__dict__.update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(deepcopy(vars(self), memo))
        return twin

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        if self._is_prefit:
            twin.estimator = self.estimator
        return twin

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "selected_")

    def __sklearn_tags__(self) -> Tags:
        tags, models = super().__sklearn_tags__(), given_models(self.estimator)
        takes = [get_tags(model).input_tags for model in models if isinstance(model, BaseEstimator)]
        tags.input_tags.sparse = all(each.sparse for each in takes)
        tags.input_tags.allow_nan = all(each.allow_nan for each in takes)
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if self.__sklearn_is_fitted__():  # The parameter would bring back all that was pruned.
            state["estimator"] = None if self._is_prefit else clone(self.estimator, safe=False)
        return state

    @property
    def _is_prefit(self) -> bool:
        frozen = [isinstance(model, FrozenEstimator) for model in given_models(self.estimator)]
        return self.prefit is True or all(frozen)

    @property
    def _by_labels(self) -> bool:
        is_hard = isinstance(self._combiner, Vote) and not self._combiner.soft
        return is_hard and len(self._panels) == 1

    def _named(self) -> dict[str, Any]:
        """The models by name, if `estimator` is a dict or a list of pairs with distinct names."""
        if not isinstance(self.estimator, dict | list | tuple):
            return {}
        named = dict(named_estimators(self.estimator))
        return named if "" not in named and len(named) == len(self.estimator) else {}

    def _checked_options(
        self, method: Method, given: ModelList | SklearnEnsemble
    ) -> dict[str, Any]:
        if not isinstance(self.prefit, bool):
            raise InputError(f"prefit must be True or False, not {self.prefit!r}.")
        if not isinstance(self.options, Mapping | None):
            raise InputError(f"options must be a dict of the method's own, not {self.options!r}.")
        check_type("n_jobs", self.n_jobs, Integral | None, "a count, or -1 for all the cores")
        seeds = Integral | np.random.RandomState | None
        check_type("random_state", self.random_state, seeds, "a whole number or a RandomState")
        if self._is_prefit and TESTING in method.parameters and method.evaluation_set == "C":
            raise InputError(
                f"{method.name} fits every model on folds, and these are already fitted. "
                f"Use {method.name.replace('C', 'S', 1)}, or unfitted models with prefit=False."
            )
        inherited = {VOTING.name: given.voting} if given.voting and _has_a_vote(method) else {}
        named = {"size": self.size, "voting": self.voting}
        own = {name: value for name, value in named.items() if value is not None}
        return method.check({**inherited, **(self.options or {}), **own})

    def _checked_data(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        """X is left as it is, for the models to judge: theirs may be text."""
        validate_data(self, X, y, skip_check_array=True)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        if not len(y):
            raise InputError("X and y have no rows. Give at least one of each class.")
        return indexable(X, y)

    def _splits(
        self, X: Any, y: np.ndarray, groups: Any, need: TrainingNeed, seed: int
    ) -> Splits | None:
        if self.cv is None and groups is None:
            return None
        if self._is_prefit:
            raise InputError("Fitted models select on all the rows. Leave out cv and groups.")
        share = _SELECTION_SHARE.check(self.selection_share)
        usual = FOLDS if need.evaluation_set == "C" else max(2, round(1 / share))
        splits = splits_of(usual if self.cv is None else self.cv, X, y, groups, seed)
        if not (splits and all(len(side) for split in splits for side in split)):
            raise InputError("cv gave no split, or one with an empty side. Give another.")
        return splits

    def _split(self, y: np.ndarray, seed: int, given: Any) -> tuple[np.ndarray, Split]:
        """The classes, and the training and selection rows: those `given`, or a random share."""
        classes, codes = np.unique(y, return_inverse=True)
        if len(y) == len(classes):
            raise InputError(
                f"With n_samples={len(y)}, each class has one row, and none is left to select on. "
                "Give more rows."
            )
        if given:
            return classes, Split(np.array(given[0]), np.array(given[1]), np.arange(0), codes)
        return classes, split_rows(codes, seed, _SELECTION_SHARE.check(self.selection_share), 0, 0)

    def _adopt(
        self, library: TrainedLibrary, selection: Selection, fitted: list[FittedModels]
    ) -> None:
        weights, combiner, kept = selection.weights, selection.combiner, selection.selected
        self.evaluation_accuracy_ = ACCURACY.of(library.evaluation, weights, combiner)
        if isinstance(combiner, Vote):  # Its strengths are for the whole library.
            weights, combiner = combiner.vote_weights(weights), Vote(combiner.soft)
        self._combiner, self._panels = combiner, fitted  # Saved models know them by these names.

        fits = [[member.model for member in fold.voters] for fold in fitted]
        self.estimators_ = fits[0] if len(fits) == 1 else list(zip(*fits, strict=True))
        self.classes_ = library.evaluation.classes.copy()
        self.notes_ = library.notes + selection.notes
        self.selected_, self.weights_, self.size_ = kept, weights[kept], len(kept)


def _has_a_vote(method: Method) -> bool:
    return any(parameter.name == VOTING.name for parameter in method.parameters)


def _uses_times(method: Method, options: Mapping[str, Any]) -> bool:
    """Whether the models must be timed, which takes a few milliseconds each."""
    is_asked = "times" in getattr(getattr(method, "function", None), "requests", ())
    return (
        is_asked
        or options.get("minimise") == "time"
        or options.get("most_microseconds") is not None
    )


def _unused_by(method: Method, given: ModelList | SklearnEnsemble) -> tuple[str, ...]:
    if _has_a_vote(method) or (given.voting is None and given.strengths is None):
        return ()
    return (
        f"{method.name} combines the models in its own way, and may not follow the "
        "VotingClassifier's weights and voting. A greedy method, V or CARUANA does.",
    )


def _refuses_gaps(model: Any) -> bool:
    """Only a simple model's tags can be trusted: a pipeline's do not tell that it imputes."""
    if not isinstance(model, BaseEstimator):
        return False
    tags = get_tags(model)
    is_simple = not any(isinstance(part, BaseEstimator) for part in model.get_params().values())
    return is_simple and not (tags.input_tags.allow_nan or tags.no_validation)


def _as_shares(support: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """Rows that sum to 1 and peak at the winner, though it won a near tie or with no support."""
    shares = support.clip(0)
    shares[np.arange(len(shares)), winners] = shares.max(axis=1).clip(np.finfo(float).eps)
    return shares / shares.sum(axis=1, keepdims=True)
