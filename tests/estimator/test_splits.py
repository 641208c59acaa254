"""Splitters, groups, rows that repeat, and measured times."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import pruning
from pruning import InputError, PrunedEnsembleClassifier

MODELS = [KNeighborsClassifier(1), LogisticRegression(), GaussianNB()]
_random = np.random.default_rng(0)
_people = _random.normal(size=(120, 4))
GROUPS = _random.permutation(np.repeat(np.arange(120), 5))
X, y = _people[GROUPS], (_people[:, 0] + _random.normal(0, 0.7, 120) > 0)[GROUPS]


def test_repeated_rows_are_warned_of_and_groups_keep_them_together():
    with pytest.warns(UserWarning, match="100% of the evaluation rows also stand among"):
        fooled = PrunedEnsembleClassifier(MODELS, "BEST").fit(X, y)
    assert (fooled.selected_.tolist(), fooled.evaluation_accuracy_) == ([0], 1)
    for method in ("BEST", "FCACC", "SF"):
        honest = PrunedEnsembleClassifier(MODELS, method).fit(X, y, groups=GROUPS)
        assert honest.evaluation_accuracy_ < 0.95


def test_a_dataset_with_repeated_rows_gets_a_note():

    data = pruning.read_dataset(pd.DataFrame(X).add_prefix("x").assign(label=y), "label")
    experiment = pruning.Experiment(data, "homogeneous", 3)
    assert "also stand among the training rows" in " ".join(experiment.run("V").notes)
    assert "also stand" not in " ".join(experiment.run("ALL").notes)


def test_folds_are_the_splitters_own():
    pruned = PrunedEnsembleClassifier(MODELS[1:2], "FCACC", cv=GroupKFold(3)).fit(
        X, y, None, GROUPS
    )
    expected = cross_val_predict(MODELS[1], X, y, groups=GROUPS, cv=GroupKFold(3))
    assert pruned.evaluation_accuracy_ == (expected == y).mean()
    assert len(pruned.estimators_[0]) == 3


@pytest.mark.parametrize("dropped", [0, 7])
def test_the_selection_set_is_the_last_split(dropped):
    rows, labels, weights = _people, _people[:, 1] > _people[:, 0] ** 2, np.arange(120) >= dropped
    pruned = PrunedEnsembleClassifier(MODELS[2:], cv=TimeSeriesSplit(5)).fit(rows, labels, weights)
    alone = GaussianNB().fit(rows[dropped:100], labels[dropped:100])
    assert pruned.estimators_[0].theta_ == pytest.approx(alone.theta_)
    assert pruned.evaluation_accuracy_ == alone.score(rows[100:], labels[100:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cv": GroupKFold()}, "cv cannot split these rows: .*groups"),
        ({"cv": "five"}, "cv cannot split"),
        ({"cv": []}, "no split"),
        ({"cv": 3, "prefit": True}, "Leave out cv"),
    ],
)
def test_a_bad_splitter_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        PrunedEnsembleClassifier(MODELS, **arguments).fit(X, y)


class Copying(ClassifierMixin, BaseEstimator):
    """It copies a list, as CatBoost does, and so cannot be cloned."""

    def __init__(self, cat_features):
        self.cat_features = list(cat_features)

    def predict(self, X): ...


@pytest.mark.parametrize("use", [pruning.Library, lambda m: PrunedEnsembleClassifier(m).fit(X, y)])
def test_a_model_that_cannot_be_cloned_gets_a_remedy(use):
    with pytest.raises(InputError, match=r"cannot copy Copying.*\(cat_features\).*as a tuple"):
        use([Copying([0])])


class Slow(KNeighborsClassifier):
    def predict(self, X):
        for _ in range(50):
            answers = super().predict(X)
        return answers


def test_a_budget_of_time_holds_for_a_users_models():
    models, labels = [Slow(1), GaussianNB()], _people[:, 0] * _people[:, 1] > 0
    library = pruning.Experiment("iris", models).train()
    slow, quick = (member.microseconds for member in library.members)
    assert slow > quick > 0
    seen = []

    def quickest(predictions, y, *, times):
        seen.append(times)
        return [times.argmin()]

    pruned = PrunedEnsembleClassifier(models, pruning.Ordering(quickest)).fit(_people, labels)
    budget = {"most_microseconds": np.sqrt(seen[0].prod())}
    within = PrunedEnsembleClassifier(models, "AUTO", options=budget).fit(_people, labels)
    assert pruned.selected_.tolist() == within.selected_.tolist() == [1]


def test_a_metric_of_probabilities_on_a_hard_vote_is_remarked():
    def notes(**options):
        pruned = PrunedEnsembleClassifier(MODELS, metric="log_loss", **options)
        return " ".join(pruned.fit(X, y, groups=GROUPS).notes_)

    assert "set voting to 'soft'" in notes()
    assert not notes(voting="soft")
