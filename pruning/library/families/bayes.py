"""Naive Bayes, with a Gaussian or a kernel density for each feature and class."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pruning.library.members import Member
from pruning.library.trainer import Problem, Trainer

# A one-hot column that is constant in a class would otherwise have a veto.
_VARIANCE_FLOOR = 0.01
_CELLS, _FEWEST_CELLS = 128, 4
# Of the densities' table, which has a cell for each class, feature and step: 64 MB.
MOST_CELLS = 2**23


class NaiveBayes(Trainer):
    def seconds(self, member: Member, problem: Problem) -> float:
        return 0.005 + 3e-8 * (problem.rows.size + problem.queries.size)

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 100 + problem.rows.shape[1] * (15 + 3 * len(problem.classes))

    def notes(self, problem: Problem) -> list[str]:
        if (cells := _cells(problem)) == _CELLS:
            return []
        return [
            f"Kernel naive Bayes tabulates each density in {cells} steps, not {_CELLS}, "
            "to bound its memory with so many features and classes."
        ]

    def fit(self, member: Member, problem: Problem) -> BaseEstimator:
        # Libraries of over 200 have several of each kind, each smoother than the last.
        smoothing = member.parameters.get("variant", 1)
        if member.parameters["density"] == "kernel":
            return _kernel_density(problem, smoothing)
        if not np.ptp(problem.rows, axis=0).any():
            raise ValueError("every feature is constant in the training rows")
        gaussian = GaussianNB(var_smoothing=_VARIANCE_FLOOR * smoothing)
        return gaussian.fit(problem.rows, problem.labels)


def _cells(problem: Problem) -> int:
    densities = problem.rows.shape[1] * len(problem.classes)
    return min(max(MOST_CELLS // densities, _FEWEST_CELLS), _CELLS)


def _kernel_density(problem: Problem, smoothing: int) -> Pipeline:
    """Densities tabulated on a grid, so that predicting is a look-up whatever the rows' number."""
    cells, features = _cells(problem), problem.rows.shape[1]
    bins = np.linspace(0, 1, cells + 1)[1:-1]
    densities = np.empty((features, len(problem.classes), cells))
    for code, label in enumerate(problem.classes):
        problem.progress.check()
        places = np.digitize(problem.rows[problem.labels == label], bins)
        places += cells * np.arange(features)
        counts = np.bincount(places.ravel(), minlength=features * cells).reshape(features, cells)
        # Weka's bandwidth, range / √rows, and one more row spread evenly so that no cell is empty.
        blurred = gaussian_filter1d(counts, smoothing * cells / np.sqrt(len(places)), output=float)
        densities[:, code] = np.log((blurred + 1 / cells) / (len(places) + 1))
    # Fitted on one blank column, it learns the classes' shares and counts nothing twice.
    table = CategoricalNB().fit(np.zeros((len(problem.labels), 1), int), problem.labels)
    table.feature_log_prob_, table.n_features_in_ = list(densities), features
    table.n_categories_ = np.full(features, cells)
    return make_pipeline(FunctionTransformer(np.digitize, kw_args={"bins": bins}), table)
