"""Grow and shrink the forests of the lesson on forests, and store their scores."""

import json
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from pruning import PrunedEnsembleClassifier, load_dataset
from pruning.estimator.shrinking import Imitation
from pruning.lessons.shrinking import DATASET, FILE, FOREST, HELD_OUT, SIZES, TRAINING, SeedScores

SEEDS = 3


def split(rows: int, seed: int) -> list[np.ndarray]:
    """The training rows, of which selection holds out the first, and the test rows."""
    return np.split(np.random.default_rng(seed).permutation(rows), [TRAINING])


def scores_of(X: np.ndarray, y: np.ndarray, seed: int) -> SeedScores:
    training, test = split(len(y), seed)
    held_out, rest = np.split(training, [HELD_OUT])
    whole, other = (
        RandomForestClassifier(FOREST, random_state=seed).fit(X[rows], y[rows])
        for rows in (training, rest)
    )
    imitation = Imitation(whole, X[training], seed)
    pruned = PrunedEnsembleClassifier(other, "FSFSD", size=max(SIZES), voting="soft", prefit=True)
    selected = pruned.fit(X[held_out], y[held_out]).selected_

    def curve(trees: list[Any], rows: np.ndarray) -> np.ndarray:
        totals = np.cumsum([tree.predict_proba(X[rows]) for tree in trees[: max(SIZES)]], axis=0)
        return (totals.argmax(axis=2) == y[rows]).mean(axis=1)[np.subtract(SIZES, 1)]

    def alone(rows: np.ndarray) -> np.ndarray:
        return np.array([np.mean(tree.predict(X[rows]) == y[rows]) for tree in other.estimators_])

    return SeedScores(
        whole=whole.score(X[test], y[test]),
        first=curve(whole.estimators_, test),
        imitation=np.array([imitation.forest_of(size).score(X[test], y[test]) for size in SIZES]),
        selection=curve(pruned.estimators_, test),
        promised=curve(pruned.estimators_, held_out),
        unselected=curve(other.estimators_, test),
        selected=selected,
        alone_held_out=alone(held_out),
        alone_test=alone(test),
    )


if __name__ == "__main__":
    data = load_dataset(DATASET)
    seeds = [scores_of(data.features.to_numpy(float), data.codes, seed) for seed in range(SEEDS)]
    stored = [scores._asdict() for scores in seeds]
    FILE.write_text(json.dumps(stored, default=np.ndarray.tolist) + "\n", encoding="utf-8")
