"""The kinds of member, label and row that trip pruning libraries up."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import pruning
from pruning import PrunedEnsembleClassifier as Pruned

X, CODES = make_classification(240, 8, n_informative=5, n_classes=3, random_state=0)
WORDS = np.array(["low", "high", "mid"])[CODES]
FRAME = pd.DataFrame(X, columns=list("abcdefgh"))
NOTES = FRAME.assign(
    note=[f"rather {word}" for word in WORDS], kind=np.where(X[:, 0] > 0, "x", "y")
)
ENSEMBLES = {
    "forest": RandomForestClassifier(8, min_samples_leaf=3, random_state=0),
    "extra trees": ExtraTreesClassifier(8, random_state=0),
    "some columns": BaggingClassifier(max_features=3, random_state=0),
    "repeated columns": BaggingClassifier(GaussianNB(), bootstrap_features=True, random_state=0),
    "some classes": BaggingClassifier(KNeighborsClassifier(1), max_samples=3, random_state=0),
    "no probabilities": BaggingClassifier(RidgeClassifier(), max_features=3, random_state=0),
    "vote": VotingClassifier(
        [("a", GaussianNB()), ("b", "drop"), ("c", LogisticRegression())], voting="soft"
    ),
}


def everyone(library, rows, y, voting="soft"):
    return Pruned(library, "V", voting=voting, prefit=True).fit(rows, y)


@pytest.mark.parametrize("prefit", [False, True])
@pytest.mark.parametrize("kind", ["forest", "bagging", "list"])
@pytest.mark.parametrize(
    "labels",
    [
        [3, 11],
        [-1, 1],
        [1, 2],
        [False, True],
        [2.0, 5.0],
        ["10", "2"],
        np.array(["n", "y"], object),
    ],
    ids=str,
)
def test_any_labels_give_what_0_and_1_do(labels, kind, prefit):
    def predictions(y):
        library = {
            "forest": RandomForestClassifier(4, random_state=0),
            "bagging": BaggingClassifier(n_estimators=4, max_features=4, random_state=0),
            "list": [GaussianNB(), DecisionTreeClassifier(max_depth=3, random_state=0)],
        }[kind]
        for model in (library if kind == "list" else [library]) * prefit:
            model.fit(X[:100], y[:100])
        return Pruned(library, size=2, prefit=prefit).fit(X[100:], y[100:]).predict(X)

    labels, codes = np.asarray(labels), CODES % 2
    said = predictions(labels[codes])
    assert said.tolist() == labels[predictions(codes)].tolist()
    assert said.dtype == labels.dtype


@pytest.mark.parametrize("rows", [X, FRAME], ids=["array", "frame"])
@pytest.mark.parametrize("name", ENSEMBLES)
def test_with_every_member_kept_it_is_the_ensemble_itself(name, rows):
    ensemble = ENSEMBLES[name].fit(rows[:120], WORDS[:120])
    pruned = everyone(ensemble, rows[120:], WORDS[120:])
    np.testing.assert_allclose(pruned.predict_proba(rows), ensemble.predict_proba(rows), atol=1e-6)


@pytest.mark.parametrize("labels", [["a", "b", "c"], [3, 11, 12], [1, 2, 3]])
def test_a_forests_bare_trees_are_not_taken_at_their_word(labels):
    y = np.array(labels)[CODES]
    trees = RandomForestClassifier(3).fit(X, y).estimators_
    with pytest.raises(pruning.InputError, match="give that ensemble, not its estimators_"):
        Pruned(trees, prefit=True).fit(X, y)


def test_a_member_that_never_saw_a_class_gives_it_nothing():
    seen = WORDS != "high"  # The first class, so the other columns must move.
    blind, whole = GaussianNB().fit(X[seen], WORDS[seen]), GaussianNB().fit(X, WORDS)
    expected = (np.insert(blind.predict_proba(X), 0, 0, axis=1) + whole.predict_proba(X)) / 2
    shares = everyone([blind, whole], X, WORDS).predict_proba(X)
    np.testing.assert_allclose(shares, expected, atol=1e-6)


def test_a_class_that_the_selection_rows_lack_is_still_predicted():
    forest, seen = RandomForestClassifier(5, random_state=0).fit(X, WORDS), WORDS != "high"
    pruned = Pruned(forest, prefit=True).fit(X[seen], WORDS[seen])
    assert pruned.classes_.tolist() == ["high", "low", "mid"]
    assert pruned.score(X[~seen], WORDS[~seen]) > 0.7


@pytest.mark.parametrize("method", ["FSFSD", "FCMXE", "SF", "AUTO"])
@pytest.mark.parametrize("library", [RandomForestClassifier(4), [GaussianNB(), RidgeClassifier()]])
def test_a_class_of_one_row(library, method):
    y = np.where(np.arange(len(X)) == 7, "a rare one", WORDS)
    assert Pruned(library, method).fit(X, y).predict_proba(X).shape == (len(X), 4)


@pytest.mark.parametrize("voting", ["plurality", "soft"])
def test_a_member_without_probabilities_is_sure_of_its_vote(voting):
    ridge = RidgeClassifier().fit(X, WORDS)
    shares = everyone([ridge], X, WORDS, voting).predict_proba(X)
    assert shares.tolist() == (ridge.predict(X)[:, None] == ridge.classes_).tolist()


def test_a_member_needs_no_more_than_predict():
    class Rule:
        def predict(self, rows):
            return np.where(rows[:, 0] > 0, "low", "mid")

    truth = Rule().predict(X)
    pruned = Pruned([GaussianNB().fit(X, truth), Rule()], "FSACC", size=1, prefit=True)
    assert pruned.fit(X, truth).selected_.tolist() == [1]
    with pytest.raises(pruning.InputError, match="Rule predicted 'low', which is neither in y"):
        Pruned([Rule()], prefit=True).fit(X, CODES)
    with pytest.raises(pruning.InputError, match="set prefit=True"):
        Pruned([Rule()]).fit(X, truth)


@pytest.mark.parametrize(
    ("method", "named"),
    [
        ("FSFSD", {"size": 2}),
        ("FSFSD", {"size": 4, "voting": "weighted"}),
        ("FCFSD", {"size": 2}),
        ("V", {"voting": "soft"}),
        ("CARUANA", {}),
        ("SMT", {}),
    ],
)
def test_predict_is_the_peak_of_predict_proba(method, named):
    pruned = Pruned(RandomForestClassifier(6, min_samples_leaf=2), method, **named).fit(X, WORDS)
    far_and_near = np.random.default_rng(0).normal(0, 3, (500, 8))
    shares = pruned.predict_proba(far_and_near)
    assert pruned.predict(far_and_near).tolist() == pruned.classes_[shares.argmax(1)].tolist()
    assert shares.min() >= 0
    np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_a_tie_spoiled_by_rounding_still_goes_to_the_first_class():
    y = CODES % 2
    leaning = [DummyClassifier().fit(X[:2], [0, 1], [1, 1 + 1e-8])]
    pruned = everyone(leaning, X, y)
    assert pruned.predict(X[:1]).tolist() == [0] == pruned.predict_proba(X[:1]).argmax(1).tolist()


def test_a_member_votes_by_its_own_predict():
    y = CODES % 2
    wary = FixedThresholdClassifier(GaussianNB(), threshold=0.9).fit(X, y)
    assert (wary.predict(X) != wary.predict_proba(X).argmax(axis=1)).any()
    assert everyone([wary], X, y, "plurality").predict(X).tolist() == wary.predict(X).tolist()


@pytest.mark.parametrize("prefit", [False, True])
@pytest.mark.parametrize("kind", ["forest", "bagging", "list", "pipeline"])
def test_the_file_holds_only_the_selected_members(kind, prefit):
    library = (BaggingClassifier if kind == "bagging" else RandomForestClassifier)(n_estimators=40)
    library.fit(X, CODES)
    library = {"list": library.estimators_, "pipeline": make_pipeline(library)}.get(kind, library)
    pruned = Pruned(library, size=2, prefit=prefit).fit(X, CODES)
    file = pickle.dumps(pruned)
    assert len(file) < len(pickle.dumps(library)) / 8
    assert pickle.loads(file).predict(X).tolist() == pruned.predict(X).tolist()
    assert pruned.estimator is library


def test_a_loaded_model_can_be_fitted_again_or_says_what_it_lacks():
    forest = RandomForestClassifier(5).fit(X, CODES)
    fresh, prefit = (
        pickle.loads(pickle.dumps(Pruned(forest, size=2, prefit=prefit).fit(X, CODES)))
        for prefit in (False, True)
    )
    assert fresh.set_params(size=5).fit(X, CODES).size_ == 5
    with pytest.raises(pruning.InputError, match="keeps only those it selected"):
        prefit.fit(X, CODES)


def test_members_fitted_on_different_forms_of_a_frame_each_get_theirs():
    views = [FRAME, FRAME[["h", "c"]], X]
    models = [LogisticRegression().fit(view, WORDS) for view in views]
    expected = np.mean([m.predict_proba(v) for m, v in zip(models, views, strict=True)], axis=0)
    shares = everyone(models, FRAME, pd.Series(WORDS, dtype="category")).predict_proba(FRAME)
    np.testing.assert_allclose(shares, expected, atol=1e-6)


def test_a_forests_columns_are_matched_by_name():
    forest, reordered = ENSEMBLES["forest"].fit(FRAME, WORDS), FRAME.iloc[:, ::-1]
    shares = everyone(forest, reordered, WORDS).predict_proba(reordered)
    np.testing.assert_allclose(shares, forest.predict_proba(FRAME), atol=1e-6)
    with pytest.raises(pruning.InputError, match="lacks the column 'c'"):
        everyone(forest, FRAME.rename(columns={"c": "z"}), WORDS)
    with pytest.raises(
        pruning.InputError, match="has 9 features, but the ensemble was fitted on 8"
    ):
        everyone(ENSEMBLES["some columns"].fit(X, WORDS), np.c_[X, X[:, 0]], WORDS)


@pytest.mark.parametrize("method", ["FSFSD", "FCMXE"])
@pytest.mark.parametrize("form", ["list", "pipeline"])
def test_pipelines_get_their_text_columns(form, method):
    encode = make_column_transformer((CountVectorizer(), "note"), (OneHotEncoder(), ["kind"]))
    library = {
        "list": [
            ("words", make_pipeline(encode, MultinomialNB())),
            ("guess", make_pipeline(encode, DummyClassifier())),
        ],
        "pipeline": make_pipeline(encode, RandomForestClassifier(5)),
    }[form]
    shuffled = NOTES.set_axis(np.arange(len(NOTES))[::-1])
    assert Pruned(library, method).fit(shuffled, WORDS).score(NOTES, WORDS) == 1


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
@pytest.mark.filterwarnings("ignore:.*also stand among the training rows")
def test_rows_may_be_plain_documents(form):
    documents, model = (
        form(NOTES["note"].tolist()),
        make_pipeline(CountVectorizer(), MultinomialNB()),
    )
    assert Pruned([model, model]).fit(documents, WORDS).score(documents, WORDS) == 1


@pytest.mark.skipif(
    "categorical_features" not in RandomForestClassifier().get_params(),
    reason="Forests take categories from scikit-learn 1.10 on.",
)
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")  # From the forest's fit.
def test_a_forest_that_encodes_its_own_categories():
    rows, y = NOTES[["a", "b", "kind"]].astype({"kind": "category"}), np.array([3, 11])[CODES % 2]
    forest = RandomForestClassifier(30, categorical_features="from_dtype").fit(rows, y)
    shares = everyone(forest, rows, y).predict_proba(rows)
    np.testing.assert_allclose(shares, forest.predict_proba(rows), atol=1e-6)
    pruned = Pruned(forest, size=2, prefit=True).fit(rows, y)
    assert len(pickle.dumps(pruned)) < len(pickle.dumps(forest)) / 5


def test_gaps_and_sparse_rows_reach_members_that_take_them():
    for rows in (np.where(X > 2, np.nan, X), sparse.csr_array(X.clip(0))):
        ensemble = BaggingClassifier(max_features=4, random_state=0).fit(rows, WORDS)
        shares = everyone(ensemble, rows, WORDS).predict_proba(rows)
        np.testing.assert_allclose(shares, ensemble.predict_proba(rows), atol=1e-6)


def test_gaps_reach_a_pipeline_that_fills_them():
    pruned = Pruned([make_pipeline(SimpleImputer(), GaussianNB())]).fit(X, WORDS)
    assert pruned.score(np.where(X > 3, np.nan, X), WORDS) > 0.5
