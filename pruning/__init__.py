"""Ensemble pruning: choose, from many trained classifiers, the few that vote best together.

The names in `__all__` are the public interface. They load on first use, because pandas,
scikit-learn and Numba take seconds to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pruning import moved

if TYPE_CHECKING:
    from pruning.blending.blend import blend as blend
    from pruning.comparison.ranks import compare as compare
    from pruning.comparison.repeat import repeat as repeat
    from pruning.comparison.sweep import sweep as sweep
    from pruning.data.catalogue import load_dataset as load_dataset
    from pruning.data.dataset import Dataset as Dataset
    from pruning.data.predictions import Predictions as Predictions
    from pruning.data.reading import read_dataset as read_dataset
    from pruning.data.reading import read_predictions as read_predictions
    from pruning.errors import InputError as InputError
    from pruning.estimator.classifier import PrunedEnsembleClassifier as PrunedEnsembleClassifier
    from pruning.estimator.shrinking import shrink as shrink
    from pruning.experiment.experiment import Experiment as Experiment
    from pruning.experiment.experiment import (
        PredictionExperiment as PredictionExperiment,
    )
    from pruning.experiment.result import Result as Result
    from pruning.explorer.widget import explore as explore
    from pruning.export.saving import save as save
    from pruning.export.to_matplotlib import to_matplotlib as to_matplotlib
    from pruning.library.estimators import Library as Library
    from pruning.methods.greedy import Greedy as Greedy
    from pruning.methods.user_methods import Ordering as Ordering
    from pruning.methods.user_methods import Search as Search
    from pruning.methods.user_methods import Weighting as Weighting
    from pruning.search.eprl import eprl as eprl
    from pruning.search.greedy import greedy as greedy

__version__ = "0.2.0"

_HOMES = {
    "Dataset": "data.dataset",
    "Experiment": "experiment.experiment",
    "Greedy": "methods.greedy",
    "InputError": "errors",
    "Library": "library.estimators",
    "Ordering": "methods.user_methods",
    "PredictionExperiment": "experiment.experiment",
    "Predictions": "data.predictions",
    "PrunedEnsembleClassifier": "estimator.classifier",
    "Result": "experiment.result",
    "Search": "methods.user_methods",
    "Weighting": "methods.user_methods",
    "blend": "blending.blend",
    "compare": "comparison.ranks",
    "eprl": "search.eprl",
    "explore": "explorer.widget",
    "greedy": "search.greedy",
    "load_dataset": "data.catalogue",
    "read_dataset": "data.reading",
    "read_predictions": "data.reading",
    "repeat": "comparison.repeat",
    "save": "export.saving",
    "shrink": "estimator.shrinking",
    "sweep": "comparison.sweep",
    "to_matplotlib": "export.to_matplotlib",
}
__all__ = list(_HOMES)

moved.forward()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
