"""Three methods from later papers, written as a user would write them: with public names only."""

import math
from typing import Annotated

import numpy as np

from pruning import Ordering


def orientation(
    predictions: np.ndarray,
    y: np.ndarray,
    cut: Annotated[
        bool, "Drop the models past the paper's mean angle; size 1.0 keeps the rest."
    ] = False,
) -> np.ndarray:
    """Orders models by how well their right answers point where the whole ensemble is weak
    (Martínez-Muñoz and Suárez, Pruning in Ordered Bagging Ensembles)."""
    signatures = np.where(predictions == y, 1.0, -1.0)
    ensemble = signatures.mean(axis=0)
    # The first diagonal, less its part along the ensemble's own signature.
    reference = 1 - ensemble * ensemble.sum() / (ensemble @ ensemble or 1)
    if np.allclose(reference, 0):  # Every example is as easy as every other.
        reference = np.ones(len(y))
    cosines = signatures @ reference / (np.linalg.norm(reference) * math.sqrt(len(y)))
    angles = np.arccos(cosines.round(12).clip(-1, 1))
    order, acute = angles.argsort(kind="stable"), angles[angles < np.pi / 2]
    if not (cut and len(acute)):
        return order
    return order[: max(1, np.count_nonzero(angles < acute.mean()))]


def kappa(predictions: np.ndarray, y: np.ndarray) -> list[int]:
    """Adds the pairs of models that agree least beyond chance, whether or not they are right
    (Margineantu and Dietterich, Pruning Adaptive Boosting)."""
    models, examples = predictions.shape
    observed, expected = np.zeros((2, models, models))
    for label in np.unique(predictions):
        says = (predictions == label).astype(float)
        observed += examples * says @ says.T
        expected += np.outer(says.sum(axis=1), says.sum(axis=1))
    room = examples**2 - expected  # None for two models that always give the same one answer.
    kappas = np.divide(observed - expected, room, out=np.ones_like(room), where=room > 0)
    pairs = np.column_stack(np.triu_indices(models, 1))
    return list(dict.fromkeys(pairs[kappas[tuple(pairs.T)].argsort(kind="stable")].flat)) or [0]


def diversity_regularized(
    predictions: np.ndarray,
    y: np.ndarray,
    rho: Annotated[
        float, "The share of candidates, the most diverse, that each step may add."
    ] = 0.5,
) -> list[int]:
    """Among the candidates that agree least with the members, adds the one that leaves the least
    error (Li, Yu and Zhou, Diversity Regularized Ensemble Pruning)."""
    labels, codes = np.unique(np.vstack([y, predictions]), return_inverse=True)
    truth, votes = codes.reshape(-1, len(y))[0], codes.reshape(-1, len(y))[1:]
    rows, tally = np.arange(len(y)), np.zeros((len(y), len(labels)), dtype=int)
    order = [int((votes == truth).sum(axis=1).argmax())]
    while len(left := np.setdiff1d(np.arange(len(votes)), order)):
        tally[rows, votes[order[-1]]] += 1
        agreement = tally[rows, votes[left]].sum(axis=1)
        tried = left[
            agreement.argsort(kind="stable")[: max(1, math.ceil(round(rho * len(left), 9)))]
        ]
        scores = [_share_right(tally, votes[model], truth) for model in tried]
        order.append(int(tried[np.argmax(scores)]))
    return order


def _share_right(tally: np.ndarray, vote: np.ndarray, truth: np.ndarray) -> float:
    """After one more vote. A tie of two classes is half right, as in the paper."""
    after = tally + (np.arange(tally.shape[1]) == vote[:, np.newaxis])
    leaders = after == after.max(axis=1, keepdims=True)
    return round(float((leaders[np.arange(len(truth)), truth] / leaders.sum(axis=1)).mean()), 12)


OO = Ordering(orientation, "OO")
KAPPA = Ordering(kappa, "KAPPA")
DREP = Ordering(diversity_regularized, "DREP")
