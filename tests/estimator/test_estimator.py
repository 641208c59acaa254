"""`PrunedEnsembleClassifier` as a scikit-learn estimator, with every kind of method."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import pruning
from pruning import PrunedEnsembleClassifier as Pruned
from pruning.methods.registry import named_methods

X, Y = make_classification(450, 8, n_informative=5, flip_y=0.05, random_state=0)
TRAIN, SELECT, TEST = (slice(start, start + 150) for start in (0, 150, 300))
METHODS = [method.name for method in named_methods()] + ["FSFSD", "BTCON", "FSMXE", "BSLFT"]


def listed():
    trees = [DecisionTreeClassifier(max_depth=depth) for depth in (1, 3, None)]
    return [*trees, GaussianNB(), LogisticRegression(), KNeighborsClassifier(3)]


class Spy(GaussianNB):
    """Notes the rows that it is fitted on, by their first column."""

    def fit(self, X, y):
        self.rows_ = set(X[:, 0])
        return super().fit(X, y)


@pytest.fixture(scope="module")
def forest():
    return RandomForestClassifier(20, random_state=0).fit(X[TRAIN], Y[TRAIN])


@pytest.mark.filterwarnings("ignore:.*also stand among the training rows")
@parametrize_with_checks(
    [
        Pruned(RandomForestClassifier(4)),
        Pruned(BaggingClassifier(n_estimators=3), "BTCON", voting="soft"),
        Pruned([DecisionTreeClassifier(max_depth=3), GaussianNB()], "FCACC"),
    ],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "Repeating rows changes the random split"
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_scikit_learns_check_of_column_names():
    check_dataframe_column_names_consistency("Pruned", Pruned(RandomForestClassifier(4)))


@pytest.mark.parametrize("method", [*METHODS, "FCFSD", "BCRMS"])
@pytest.mark.parametrize("library", [listed(), RandomForestClassifier(8)], ids=["list", "forest"])
def test_every_method_fits_and_selects(library, method):
    pruned = Pruned(library, method).fit(X[:300], Y[:300])
    assert pruned.size_ == len(pruned.estimators_) == len(set(pruned.selected_)) > 0
    assert pruned.score(X[TEST], Y[TEST]) > 0.65


@pytest.mark.parametrize("method", METHODS)
def test_prefit_predicts_what_the_search_scored_and_fits_nothing(forest, method):
    before = pickle.dumps(forest)
    pruned = Pruned(forest, method, prefit=True).fit(X[SELECT], Y[SELECT])
    assert pruned.score(X[SELECT], Y[SELECT]) == pruned.evaluation_accuracy_
    assert pruned.estimators_ == [forest.estimators_[index] for index in pruned.selected_]
    assert pickle.dumps(forest) == before


@pytest.mark.parametrize("voting", ["plurality", "weighted", "soft"])
def test_it_selects_what_greedy_does(forest, voting):
    said = [tree.predict_proba(X[SELECT]) for tree in forest.estimators_]
    found = pruning.greedy(said, Y[SELECT], direction="backward", measure="con", voting=voting)
    pruned = Pruned(forest, "BSCON", voting=voting, prefit=True).fit(X[SELECT], Y[SELECT])
    assert pruned.selected_.tolist() == found.selected.tolist()
    assert pruned.score(X[SELECT], Y[SELECT]) == found.curve[found.size - 1]


def test_each_evaluation_set_trains_on_its_own_rows():
    def fitted(method, **named):
        return Pruned([Spy()], method, **named).fit(X[:100], Y[:100])

    def accuracy_elsewhere(model):
        unseen = [row for row in range(100) if X[row, 0] not in model.rows_]
        return model.score(X[unseen], Y[unseen])

    held_out = fitted("FSACC", selection_share=0.4)
    assert len(held_out.estimators_[0].rows_) == 60
    assert held_out.evaluation_accuracy_ == accuracy_elsewhere(held_out.estimators_[0])
    assert len(fitted("FTACC").estimators_[0].rows_) == 100
    assert len(fitted("FCACC", options={"testing": "refit"}).estimators_[0].rows_) == 100

    averaged = fitted("FCACC", voting="soft")
    (folds,) = averaged.estimators_
    assert [len(model.rows_) for model in folds] == [80] * 5
    assert averaged.evaluation_accuracy_ == pytest.approx(
        np.mean([*map(accuracy_elsewhere, folds)])
    )
    mean = np.mean([model.predict_proba(X[TEST]) for model in folds], axis=0)
    np.testing.assert_allclose(averaged.predict_proba(X[TEST]), mean, atol=1e-6)


def test_the_seed_decides_everything_and_the_given_models_are_untouched():
    models = [DecisionTreeClassifier(max_features=1) for _ in range(6)]

    def shares(**named):
        return Pruned(models, "V", **named).fit(X, Y).predict_proba(X).tolist()

    assert shares() == shares(n_jobs=1) != shares(random_state=1)
    assert all(model.random_state is None and not hasattr(model, "tree_") for model in models)


def test_in_a_pipeline_in_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), Pruned(RandomForestClassifier()))
    grid = {"size": [1, 5], "estimator__n_estimators": [6]}
    grid = {f"prunedensembleclassifier__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, Y)
    assert search.best_estimator_[-1].size_ == 5
    assert search.best_estimator_[-1].selected_.max() < 6


@pytest.mark.parametrize("form", ["forest", "list", "frozen", "frozen list"])
def test_fitted_models_survive_a_grid_search(forest, form):
    library = {
        "forest": forest,
        "list": forest.estimators_,
        "frozen": FrozenEstimator(forest),
        "frozen list": [FrozenEstimator(tree) for tree in forest.estimators_],
    }[form]
    pipeline = make_pipeline("passthrough", Pruned(library, prefit="frozen" not in form))
    grid = {"prunedensembleclassifier__size": [7, 9]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X[SELECT], Y[SELECT])
    best = search.best_estimator_[-1]
    direct = Pruned(forest, size=best.size, prefit=True).fit(X[SELECT], Y[SELECT])
    assert best.selected_.tolist() == direct.selected_.tolist()
    assert best.predict(X).tolist() == direct.predict(X).tolist()


def test_a_clone_keeps_fitted_models_on_its_way_to_another_process(forest):
    sent = pickle.loads(pickle.dumps(clone(Pruned(forest, prefit=True).fit(X, Y))))
    assert not hasattr(sent, "selected_")
    assert cross_val_score(sent, X[SELECT], Y[SELECT], cv=2, error_score="raise").min() > 0.65


def test_a_fitted_models_parameters_cannot_be_searched(forest):
    pruned = Pruned(forest, prefit=True)
    assert pruned.set_params(**pruned.get_params()) is pruned
    with pytest.raises(pruning.InputError, match="no effect on a fitted model"):
        clone(pruned).set_params(estimator__max_depth=1)
    assert forest.max_depth is None


@pytest.mark.parametrize(
    ("library", "named", "message"),
    [
        (None, {"method": "FCFSD", "prefit": True}, "on folds.*Use FSFSD"),
        (None, {"method": "EPRL", "size": 3}, "no option 'size'.*periods"),
        (None, {"method": "FSFDS"}, "Unknown method"),
        (None, {"size": 21}, "count from 1 to 20"),
        (None, {"selection_share": 1}, "selection_share must be"),
        (None, {"options": "soft"}, "must be a dict"),
        (None, {"prefit": "yes"}, "True or False"),
        (RandomForestClassifier(10**9), {"method": "OPT"}, "takes at most"),
        (AdaBoostClassifier(), {}, "AdaBoostClassifier is not a vote.*list of classifiers"),
        (RandomForestRegressor(), {}, "regression, so it cannot be pruned"),
        ([], {}, "empty"),
        ([GaussianNB(), LinearRegression()], {}, "Entry 1.*regression"),
        ([GaussianNB], {}, "Entry 0.*not a classifier"),
    ],
)
def test_what_cannot_apply_says_why(forest, library, named, message):
    with pytest.raises(pruning.InputError, match=message):
        Pruned(forest if library is None else library, **named).fit(X, Y)


@pytest.mark.parametrize("library", [RandomForestClassifier(), [GaussianNB()]])
def test_prefit_refuses_unfitted_models(library):
    with pytest.raises(NotFittedError, match="Fit it first, or set prefit=False"):
        Pruned(library, prefit=True).fit(X, Y)
