import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import pruning
from pruning.estimator import shrinking

EVERY, CODES = make_classification(2300, 8, n_informative=6, n_classes=3, random_state=0)
X, FRESH, WORDS = EVERY[:300], EVERY[300:], np.array(["low", "high", "mid"])[CODES[:300]]
FRAME = pd.DataFrame(np.where(X > 2, np.nan, X), columns=list("abcdefgh"))
NOTES = FRAME.assign(kind=np.where(X[:, 0] > 0, "x", "y"), note=[f"so {w}" for w in WORDS])


@pytest.fixture(autouse=True)
def fewer_rows(monkeypatch):
    monkeypatch.setattr(shrinking, "_MADE_UP", 6000)


@pytest.fixture(scope="module")
def forest():
    return RandomForestClassifier(60, oob_score=True, random_state=0).fit(X, WORDS)


def agreement(model, forest):
    return (model.predict(FRESH) == forest.predict(FRESH)).mean()


def test_it_imitates_the_forest_far_better_than_its_first_trees(forest):
    before, small = pickle.dumps(forest), pruning.shrink(forest, X, trees=6)
    first = np.mean([tree.predict_proba(FRESH) for tree in forest.estimators_[:6]], axis=0)
    errors = [
        np.mean((own - forest.predict_proba(FRESH)) ** 2)
        for own in (small.predict_proba(FRESH), first)
    ]
    assert errors[0] < 0.5 * errors[1]
    assert pickle.dumps(forest) == before
    assert (small.n_estimators, len(small.estimators_), hasattr(small, "oob_score_")) == (
        6,
        6,
        False,
    )


def test_each_tree_picked_lowers_the_error_of_a_ridge_fit_most(monkeypatch):
    monkeypatch.setattr(shrinking, "_MADE_UP", 300)
    monkeypatch.setattr(shrinking, "_MADE_UP_A_ROW", 1)
    few = RandomForestClassifier(9, max_leaf_nodes=12, random_state=0).fit(X, WORDS)
    imitation = shrinking.Imitation(few, X)
    lacking, weights, picks = imitation._target, imitation._weights, []
    ridge = Ridge(shrinking._PULL, fit_intercept=False)
    for _ in range(5):
        losses = {}
        for tree in sorted({*range(9)} - {*picks}):
            in_leaf = pd.get_dummies(imitation._leaves[tree]).to_numpy(float)
            rest = lacking - ridge.fit(in_leaf, lacking, weights).predict(in_leaf)
            losses[(weights @ rest**2).sum() + ridge.alpha * (ridge.coef_**2).sum()] = tree, rest
        tree, lacking = losses[min(losses)]
        picks.append(tree)
    assert [imitation.kept(2), imitation.kept(5)] == [picks[:2], picks]


def test_its_large_arrays_do_not_wait_for_the_garbage_collector(forest):
    imitation = shrinking.Imitation(forest, X)
    imitation.forest_of(2)
    held = weakref.ref(imitation)
    del imitation
    assert held() is None


def test_a_seed_fixes_it(forest):
    one, same, other = (
        pruning.shrink(forest, X, 3, random_state=s).predict_proba(X) for s in (1, 1, 2)
    )
    assert one.tolist() == same.tolist() != other.tolist()


def test_all_the_trees_are_the_forest(forest):
    whole = pruning.shrink(forest, X[:1], trees=60)
    np.testing.assert_allclose(whole.predict_proba(FRESH), forest.predict_proba(FRESH))


def test_more_agreement_takes_more_trees_and_holds_on_fresh_rows(forest):
    few, more = (pruning.shrink(forest, X, agreement=goal) for goal in (0.8, 0.93))
    assert few.n_estimators < more.n_estimators < 60
    assert agreement(few, forest) > 0.76
    assert agreement(more, forest) > 0.9


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (ExtraTreesClassifier(12), X.tolist()),
        (RandomForestClassifier(12, class_weight={"low": 9}), FRAME),
        (
            RandomForestClassifier(12, class_weight="balanced_subsample"),
            sparse.csr_array(X.clip(0)),
        ),
        (
            make_pipeline(
                make_column_transformer((OneHotEncoder(), ["kind"]), ("passthrough", [*"abcd"])),
                RandomForestClassifier(12),
            ),
            NOTES,
        ),
        (make_pipeline(CountVectorizer(), RandomForestClassifier(12)), NOTES["note"].tolist()),
    ],
    ids=["list", "names, gaps and weights", "sparse", "columns", "text"],
)
def test_the_result_is_a_plain_model_of_the_same_kind(model, rows):
    seeds = {name: 0 for name in model.get_params() if name.endswith("random_state")}
    model.set_params(**seeds).fit(rows, WORDS)
    file = pickle.dumps(pruning.shrink(model, rows, trees=4))
    small = pickle.loads(file)
    assert (type(small), b"pruning" in file) == (type(model), False)
    assert len(file) < 0.6 * len(pickle.dumps(model))
    assert (small.predict(rows) == model.predict(rows)).mean() >= 0.9
    assert small.predict_proba(rows).min() >= 0
    np.testing.assert_allclose(small.predict_proba(rows).sum(axis=1), 1)


def test_the_projection_is_the_nearest_valid_probabilities():
    for point in np.random.default_rng(0).normal(0, 1, (5, 4)):
        nearest = optimize.minimize(
            lambda p, point=point: np.sum((p - point) ** 2),
            np.full(4, 0.25),
            bounds=[(0, 1)] * 4,
            tol=1e-12,
            constraints=optimize.LinearConstraint(np.ones(4), 1, 1),
        )
        assert shrinking._nearest_probabilities(point[None])[0] == pytest.approx(
            nearest.x, abs=1e-4
        )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda f: pruning.shrink(GradientBoostingClassifier(), X), "boosting corrects"),
        (lambda f: pruning.shrink(RandomForestRegressor(), X), "regression"),
        (lambda f: pruning.shrink(RandomForestClassifier(), X), "not fitted"),
        (lambda f: pruning.shrink(f, X[:, :5]), "5 features.*columns that it was fitted on"),
        (lambda f: pruning.shrink(f, X[:0]), "at least one row"),
        (
            lambda f: pruning.shrink(RandomForestClassifier(2).fit(FRAME, WORDS), NOTES[[*"ab"]]),
            "missing",
        ),
        (lambda f: pruning.shrink(RandomForestClassifier(2).fit(X, X[:, :2] > 0), X), "several"),
        (lambda f: pruning.shrink(f, X, WORDS), "takes no labels"),
        (lambda f: pruning.shrink(f, X, 61), "from 1 to 60"),
        (lambda f: pruning.shrink(f, X, 5, agreement=0.9), "not both"),
        (lambda f: pruning.shrink(f, X, agreement=98), "at most 1"),
        (lambda f: pruning.shrink(f, X[:9], agreement=0.9), "too few"),
    ],
)
def test_anything_else_is_refused_with_its_cause(forest, attempt, message):
    with pytest.raises(pruning.InputError, match=message):
        attempt(forest)


def test_a_shrunk_forest_holds_nothing_about_each_training_row():
    X = np.random.default_rng(0).random((20_000, 2))
    forest = RandomForestClassifier(9, max_depth=2, class_weight="balanced", random_state=0)
    small = pruning.shrink(forest.fit(X, 1.0 * (X[:, 0] > 0.9)), X[:200], trees=2)
    assert len(pickle.dumps(small)) < 8000
    assert (small.predict(X) == forest.predict(X)).mean() > 0.95
