"""A few of a forest's trees, with their leaves refitted to imitate the whole forest.

Equally good trees cannot be told apart on a few held-out labels, but the forest can label as many
made-up rows as we like.
"""

from copy import copy, deepcopy
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import Pipeline

from pruning.errors import InputError
from pruning.estimator.ensembles import FORESTS, take_rows, taken_apart
from pruning.library.fitted import as_fitted_on
from pruning.parameters import SEED

_TREES = 10
# `python -m benchmarks.shrinking --choose` compares these with their neighbours.
_MADE_UP, _MADE_UP_A_ROW, _NEIGHBOURS, _PULL, _SWEEPS = 40_000, 3, 50, 2.0, 6
_CLOSE_VOTE = 0.3
# Bounds on the rows among which neighbours are sought, on the search, and on a block's cells.
_MOST_NEIGHBOURS, _FEWEST_SEARCHED, _MOST_SEARCHED, _CELLS_A_BLOCK = 10_000, 5000, 2**24, 2**22
_KEPT_ASIDE, _FEWEST_TO_KEEP_ASIDE = 0.25, 20


def shrink(
    forest: Any,
    X: Any,
    trees: int | None = None,
    *,
    agreement: float | None = None,
    random_state: int = 0,
) -> Any:
    """A small forest that predicts much as a large one does.

    Rows are made up from `X`, and the forest labels them. Trees are picked one at a time for
    how well they can imitate it there, and their leaves are then refitted to do so.

    Parameters
    ----------
    forest : RandomForestClassifier, ExtraTreesClassifier, or a Pipeline that ends in one
        It must be fitted, and is left as it is.
    X : array-like, sparse matrix or DataFrame
        Any rows that it takes, such as those that it was trained on. No labels are needed.
    trees : int, default=10
        How many trees to keep.
    agreement : float, optional
        In place of `trees`: keep the fewest that give the forest's answer this often, on a quarter
        of the rows that is kept aside and on rows made up from those.
    random_state : int, default=0
        Fixes the result.

    Returns
    -------
    estimator
        A plain scikit-learn object of the same class, which needs nothing of this package.

    References
    ----------
    Buciluă, Caruana and Niculescu-Mizil, "Model compression", 2006.
    Buschjäger and Morik, "Joint leaf-refinement and ensemble pruning through L1 regularization".

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> small = shrink(RandomForestClassifier(50, random_state=0).fit(X, y), X, trees=3)
    >>> len(small.estimators_), small.score(X, y) > 0.95
    (3, True)
    """
    steps, whole = taken_apart(forest)
    _check_forest(whole)
    _check_goal(trees, agreement, len(whole.estimators_))
    rows, seed = _forests_rows(steps, whole, X), SEED.check(random_state)
    if agreement is None:
        small = Imitation(whole, rows, seed).forest_of(trees or min(_TREES, len(whole.estimators_)))
    else:
        small = _fewest_that_agree(whole, rows, agreement, seed)
    return _in_place_of_the_forest(forest, small)


class Imitation:
    """What all sizes share: made-up rows, the forest's answers there, and an order of its trees."""

    def __init__(self, forest: Any, X: Any, seed: int = 0) -> None:
        self._forest, random = forest, np.random.default_rng(seed)
        self._values = [tree.tree_.value[:, 0] for tree in forest.estimators_]
        count = max(_MADE_UP, _MADE_UP_A_ROW * X.shape[0])
        self._leaves = _leaves(forest, X, count, random)
        self._target = self.mean(self._values, self._leaves)
        # An error changes the answer only where the forest's vote is close.
        weights = np.exp(-np.ptp(np.sort(self._target)[:, -2:], axis=1) / _CLOSE_VOTE)
        self._weights = weights / weights.mean()
        trees, classes = len(self._values), self._target.shape[1]
        self._searched = slice(-max(_FEWEST_SEARCHED, _MOST_SEARCHED // (trees * classes)), None)
        self._candidates = {tree: self._by_leaf(tree, self._searched) for tree in range(trees)}
        self._unexplained = self._target[self._searched].copy()
        self._kept: list[int] = []

    def kept(self, trees: int) -> list[int]:
        """The positions of so many trees in the forest."""
        if trees == len(self._values):
            return list(range(trees))
        while len(self._kept) < trees:
            self._kept.append(self._next_tree())
        return self._kept[:trees]

    def forest_of(self, trees: int) -> Any:
        small = clone(self._forest).set_params(n_estimators=trees)
        for name, value in vars(self._forest).items():
            if name not in vars(small) and name != "estimators_" and not name.startswith("oob_"):
                # Other arrays of real numbers are about the training rows, such as their weights.
                is_real = isinstance(value, np.ndarray) and value.dtype.kind == "f"
                setattr(small, name, None if is_real and name != "classes_" else deepcopy(value))
        small.estimators_ = deepcopy([self._forest.estimators_[tree] for tree in self.kept(trees)])
        for tree, values in zip(small.estimators_, self.refitted(trees), strict=True):
            tree.tree_.value[:, 0] = values
        return small

    def refitted(self, trees: int) -> list[np.ndarray]:
        """The kept trees' values: least squares, one tree at a time, pulled towards the old."""
        kept = self.kept(trees)
        old, leaves = [self._values[tree] for tree in kept], self._leaves[kept]
        new, lacking = list(old), trees * (self._target - self.mean(old, leaves))
        by_leaf = [self._by_leaf(tree, slice(None)) for tree in kept]
        for _ in range(_SWEEPS if trees < len(self._values) else 0):
            for tree, (at, (members, counts)) in enumerate(zip(leaves, by_leaf, strict=True)):
                wanted = members @ lacking + counts * new[tree] + _PULL * old[tree]
                values = _nearest_probabilities(wanted / (counts + _PULL))
                lacking -= (values - new[tree])[at]
                new[tree] = values
        return new

    def _next_tree(self) -> int:
        """The one whose leaves, refitted, explain most of what the kept trees leave."""

        def explained(tree: int) -> float:
            members, counts = self._candidates[tree]
            return np.sum((members @ self._unexplained) ** 2 / (counts + _PULL))

        members, counts = self._candidates.pop(best := max(self._candidates, key=explained))
        by_leaf = members @ self._unexplained / (counts + _PULL)
        self._unexplained -= by_leaf[self._leaves[best, self._searched]]
        return best

    def _by_leaf(self, tree: int, rows: slice) -> tuple[sparse.csc_array, np.ndarray]:
        """The matrix that sums these rows' weighted values by leaf, and each leaf's weight."""
        at, nodes = self._leaves[tree, rows], len(self._values[tree])
        starts = np.arange(len(at) + 1, dtype=at.dtype)
        members = sparse.csc_array((self._weights[rows], at, starts), (nodes, len(at)))
        return members, np.bincount(at, self._weights[rows], nodes)[:, np.newaxis]

    @staticmethod
    def mean(values: list[np.ndarray], leaves: np.ndarray) -> np.ndarray:
        """The probabilities that trees with these values give the rows in these leaves."""
        pairs = zip(values, leaves, strict=True)
        return sum((own[at] for own, at in pairs), np.zeros(())) / len(values)


def _fewest_that_agree(forest: Any, X: Any, agreement: float, seed: int) -> Any:
    if X.shape[0] < _FEWEST_TO_KEEP_ASIDE:
        raise InputError(
            f"X has {X.shape[0]} rows, too few to keep some aside. Give at least "
            f"{_FEWEST_TO_KEEP_ASIDE}, or give trees in place of agreement."
        )
    random = np.random.default_rng([seed, 1])
    aside, rest = np.split(random.permutation(X.shape[0]), [round(_KEPT_ASIDE * X.shape[0])])
    imitation = Imitation(forest, take_rows(X, rest), seed)
    # A forest is sure of the rows that it was trained on, so those alone would flatter.
    leaves = _leaves(forest, take_rows(X, aside), max(5000, len(aside)), random)
    answers = imitation.mean([tree.tree_.value[:, 0] for tree in forest.estimators_], leaves)

    def agrees(trees: int) -> bool:
        own = imitation.mean(imitation.refitted(trees), leaves[imitation.kept(trees)])
        same = own.argmax(axis=1) == answers.argmax(axis=1)
        return min(same[: len(aside)].mean(), same[len(aside) :].mean()) >= agreement

    # Agreement grows with the trees, but for small ripples, so doubling and halving find it.
    too_few, enough, everyone = 0, 1, len(forest.estimators_)
    while enough < everyone and not agrees(enough):
        too_few, enough = enough, min(2 * enough, everyone)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if agrees(middle) else (middle, enough)
    return imitation.forest_of(enough)


def _leaves(forest: Any, X: Any, made_up: int, random: np.random.Generator) -> np.ndarray:
    """A row a tree: the leaf of each row of X, and of so many more that are made up from them.

    Each is a row with about half of its columns taken from one of its near neighbours.
    """
    count, parts = X.shape[0], [forest.apply(X).T.astype(np.int32)]
    neighbours = _neighbours(X, forest.feature_importances_, random)
    block = max(1, min(20_000, _CELLS_A_BLOCK // X.shape[1]))
    for start in range(0, made_up, block):
        own = random.integers(count, size=min(block, made_up - start))
        other = neighbours[own, random.integers(neighbours.shape[1], size=len(own))]
        parts.append(forest.apply(_mixed(X, own, other, random)).T.astype(np.int32))
    return np.hstack(parts)


def _neighbours(X: Any, importances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Near in the columns that the forest goes by, whatever their units."""
    if sparse.issparse(X):
        points = X @ sparse.diags_array(
            np.sqrt(importances) / abs(X).max(axis=0).toarray().ravel().clip(1e-300)
        )
    else:
        # Ranks take any dtype, and no wild value stretches them.
        ranks = pd.DataFrame(X).rank(pct=True).fillna(0.5)
        points = ranks.to_numpy(np.float32) * np.sqrt(importances, dtype=np.float32)
    pool = random.permutation(X.shape[0])[:_MOST_NEIGHBOURS]
    finder = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, len(pool)), algorithm="brute")
    return pool[finder.fit(points[pool]).kneighbors(points, return_distance=False)]


def _mixed(X: Any, own: np.ndarray, other: np.ndarray, random: np.random.Generator) -> Any:
    first, second = take_rows(X, own), take_rows(X, other)
    is_own = random.random(first.shape, np.float32) < 0.5
    if sparse.issparse(X):
        return sparse.csr_array(first.multiply(is_own) + second.multiply(~is_own))
    if isinstance(X, pd.DataFrame):
        return first.reset_index(drop=True).where(is_own, second.reset_index(drop=True))
    return np.where(is_own, first, second)


def _nearest_probabilities(values: np.ndarray) -> np.ndarray:
    """Each row's projection on to the simplex."""
    descending = -np.sort(-values, axis=1)
    excess = (descending.cumsum(axis=1) - 1) / np.arange(1, values.shape[1] + 1)
    return (values - excess.max(axis=1, keepdims=True)).clip(0, 1)


def _forests_rows(steps: tuple[Pipeline, ...], forest: Any, X: Any) -> Any:
    """X as the forest itself gets it."""
    try:
        for step in steps:
            X = step.transform(as_fitted_on(step, X))
        X = as_fitted_on(forest, X)
        if sparse.issparse(X):
            X = sparse.csr_array(X)
        elif not isinstance(X, pd.DataFrame):
            names = getattr(forest, "feature_names_in_", None)
            X = np.asarray(X) if names is None else pd.DataFrame(np.asarray(X), columns=names)
        forest.apply(X[:1])
    except (ValueError, TypeError, KeyError, IndexError) as error:
        raise InputError(
            f"The forest cannot predict X ({' '.join(str(error).split()):.300}). Give at least "
            "one row, with the columns that it was fitted on."
        ) from error
    return X


def _in_place_of_the_forest(model: Any, small: Any) -> Any:
    if isinstance(model, FORESTS):
        return small
    twin = copy(model)
    if isinstance(model, Pipeline):
        *first, (name, last) = model.steps
        twin.steps = [*deepcopy(first), (name, _in_place_of_the_forest(last, small))]
    else:  # It is frozen.
        twin.estimator = _in_place_of_the_forest(model.estimator, small)
    return twin


def _check_forest(forest: Any) -> None:
    name = type(forest).__name__
    if isinstance(forest, BaseEstimator) and is_regressor(forest):
        raise InputError(f"{name} is made for regression. Give a forest that predicts classes.")
    if not isinstance(forest, FORESTS):
        why = ": each round of boosting corrects the ones before it" if "Boost" in name else ""
        raise InputError(
            f"{name} cannot be shrunk{why}. Give a RandomForestClassifier, an "
            "ExtraTreesClassifier, or a Pipeline that ends in one."
        )
    if not hasattr(forest, "estimators_"):
        raise InputError(f"This {name} is not fitted. Fit it first.")
    if forest.n_outputs_ > 1:
        raise InputError(f"This {name} predicts several targets. Fit a forest for each.")
    if forest.monotonic_cst is not None and np.any(forest.monotonic_cst):
        raise InputError(
            "Refitted leaves would break this forest's monotonic constraints. Use "
            "PrunedEnsembleClassifier, which leaves trees as they are."
        )


def _check_goal(trees: Any, agreement: Any, everyone: int) -> None:
    if np.ndim(trees):
        raise InputError("shrink takes no labels. Leave out y, as in shrink(forest, X, trees=10).")
    if trees is not None and agreement is not None:
        raise InputError("Give either trees or agreement, not both.")
    is_count = isinstance(trees, Integral) and not isinstance(trees, bool)
    if trees is not None and not (is_count and 1 <= trees <= everyone):
        raise InputError(f"trees must be a whole number from 1 to {everyone}, not {trees!r}.")
    if agreement is not None and not (isinstance(agreement, Real) and 0 < float(agreement) <= 1):
        raise InputError(
            f"agreement must be above 0 and at most 1, such as 0.98, not {agreement!r}."
        )
