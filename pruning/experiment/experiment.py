"""One dataset, library and seed, or one table of predictions, on which any method can be run."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.data.catalogue import load_dataset
from pruning.data.generated import is_sample
from pruning.data.predictions import Predictions
from pruning.errors import InputError, check_among
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.library.cache import SHARED, Cache
from pruning.library.members import TrainedLibrary
from pruning.library.registry import LIBRARY, find_library
from pruning.library.training_need import TrainingNeed
from pruning.methods.method import Method
from pruning.parameters import (
    GIVEN,
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    SEED,
    SELECTION_SHARE,
    TEST_SHARE,
)
from pruning.progress import Progress
from pruning.search.metrics import METRIC, Metric

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset


class BaseExperiment:
    """Settings, and a runner with its own copy of the data."""

    def __init__(self, settings: Settings, runner: Runner) -> None:
        self.settings, self.runner = settings, runner
        self.source = runner.source(settings)
        self.classes = self.source.classes.copy()

    @cached_property
    def data(self) -> Any:
        """A copy of the data. Editing it changes no result."""
        return self.source.data.copy()

    def run(
        self,
        method: str | Method = Settings.method,
        *,
        metric: str | Metric = METRIC.default,
        progress: Progress | None = None,
        **options: Any,
    ) -> Result:
        """Run a method, first training what its evaluation set needs.

        Parameters
        ----------
        method : str, Greedy, Ordering or Weighting, default="FSFSD"
            A name that `pruning methods` lists, in any letter case, or a method of your own.
        metric : str, default="accuracy"
            What the result draws, and whose peak on the evaluation set is the size: "accuracy",
            "balanced_accuracy", "f1_macro", "matthews_corrcoef", "roc_auc", "average_precision",
            "log_loss" or "brier_score".
        **options
            The method's own parameters, such as `size`, `voting` or `periods`.

        Returns
        -------
        Result

        Examples
        --------
        >>> experiment = Experiment("iris", models=20)
        >>> experiment.run("BSCON", size=5, metric="f1_macro").size
        5
        """
        settings = self.settings.with_metric(metric).with_method(method, **options)
        return self.runner.run(settings, progress)

    def train(
        self, need: TrainingNeed | str = "S", progress: Progress | None = None
    ) -> TrainedLibrary:
        """The library for an evaluation set, trained at most once however many threads ask."""
        return self.runner.train(self.settings, need, progress)

    def is_trained(self, need: TrainingNeed | str) -> bool:
        return self.runner.is_trained(self.settings, need)

    def __repr__(self) -> str:
        return f"<Experiment {self.settings.describe_library()}>"


class Experiment(BaseExperiment):
    """A dataset, split by a seed, and a library of models that is trained when first needed.

    Parameters
    ----------
    data : Dataset or str
        A dataset, or the name of one in the catalogue. Later edits to it change nothing here.
    library : str, Library, list or dict, default="heterogeneous"
        "heterogeneous", "homogeneous", "mixed", "modern" or "small", or classifiers of your own.
    models : int, optional
        The size of the library: by default 200, 250 for the mixed one, and all of any other.
    seed : int
        Fixes the split, the training and any random search.
    selection_share, test_share : float, default=0.2
        The shares of rows in the selection set and the test set.
    label_noise : float
        The share of training and selection rows that are given a wrong label.
    subset : int, optional
        Use only so many of the models, drawn by the seed. A larger subset holds a smaller one.
    train_rows, selection_rows : int, default=200
        For generated data, in place of the shares. More rows extend the same draw, and the test
        set always has 5,000.
    overlap : float, default=0.2
        For generated data: how much the classes mix, from 0 to 1.
    cache : bool
        If false, predictions are kept by this object alone: not shared, and never on disk.

    Examples
    --------
    >>> experiment = Experiment("iris", library="homogeneous", models=20)
    >>> experiment.run("FSFSD", size=3).size
    3
    """

    def __init__(
        self,
        data: Dataset | str,
        library: Any = LIBRARY.default,
        models: int | None = None,
        seed: int = SEED.default,
        *,
        selection_share: float = SELECTION_SHARE.default,
        label_noise: float = LABEL_NOISE.default,
        test_share: float = TEST_SHARE.default,
        subset: int | None = None,
        train_rows: int | None = None,
        selection_rows: int | None = None,
        overlap: float | None = None,
        cache: bool = True,
    ) -> None:
        data, library = _own_dataset(data), find_library(library)
        models = library.usual_size if models is None else models
        usual = data.name, library, models, seed, selection_share, label_noise
        own = None if is_sample(data) else data.name
        settings = Settings(*usual, test_share=test_share, subset=subset, own_dataset=own)
        for parameter, value in zip(OF_A_DRAW, (train_rows, selection_rows, overlap), strict=True):
            if value is not None:
                settings.require(parameter)
                settings = replace(settings, **{parameter.name: parameter.check(value)})
        super().__init__(settings, Runner(data, SHARED if cache else Cache()))
        self.split = self.source.split  # type: ignore[union-attr]

    def predictions(
        self, rows: str = "selection", *, probabilities: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """What the models that were trained on the training rows predict, for `greedy` or `eprl`.

        Parameters
        ----------
        rows : {"selection", "test"}
        probabilities : bool, default=False
            Give a column for each of `data.classes`, and the truth as column numbers, which stay
            right when these rows lack a class.

        Returns
        -------
        predictions : ndarray of shape (models, examples) or (models, examples, classes)
        y : ndarray of shape (examples,)

        Examples
        --------
        >>> predictions, y = Experiment("iris", models=20).predictions("test")
        >>> predictions.shape
        (20, 30)
        """
        check_among("rows", rows, ("selection", "test"))
        library = self.train("S")
        given = library.test if rows == "test" else library.evaluation
        if probabilities:
            return given.require_probabilities("This call").copy(), given.truth.astype(int)
        return given.classes[given.votes], given.classes[given.truth]


class PredictionExperiment(BaseExperiment):
    """A table of predictions, on which any method that uses the selection set can be run.

    Parameters
    ----------
    data : Predictions
        What `read_predictions` returns.
    models : int, optional
        Use only the first so many of its models.
    seed : int
        Fixes any random search. If the table has no split, it also deals each class's rows
        evenly to the selection set and the test set.

    Examples
    --------
    >>> import pandas as pd, pruning
    >>> table = pd.DataFrame({"truth": [0, 1] * 6, "always 0": 0, "right": [0, 1] * 6})
    >>> data = pruning.read_predictions(table)
    >>> result = PredictionExperiment(data).run("FSACC")
    >>> [data.models[position] for position in result.selected], result.test_accuracy
    (['right'], 1.0)
    """

    def __init__(
        self, data: Predictions, models: int | None = None, seed: int = SEED.default
    ) -> None:
        if not isinstance(data, Predictions):
            raise InputError(
                f"data is a {type(data).__name__}. Give what pruning.read_predictions returns."
            )
        count = len(data.models)
        models = replace(MODELS, high=count).check(count if models is None else models)
        super().__init__(Settings(data.name, GIVEN, models, seed), Runner(data.copy(), Cache()))


def open_experiment(data: Any, **arguments: Any) -> BaseExperiment:
    """An experiment as it is, or a new one on a dataset, its name, or a table of predictions."""
    if isinstance(data, BaseExperiment):
        if not arguments:
            return data
        own = data.settings.experiment_arguments | {"cache": data.runner.cache is SHARED}
        data, arguments = data.runner.data, own | arguments
    if not isinstance(data, Predictions):
        return Experiment(data, **arguments)
    if extra := arguments.keys() - {"models", "seed", "cache"}:
        raise InputError(f"{min(extra)} is for training, and predictions need none. Leave it out.")
    return PredictionExperiment(data, arguments.get("models"), arguments.get("seed", SEED.default))


def _own_dataset(data: object) -> Dataset:
    from pruning.data.dataset import Dataset  # Late, because pandas is slow to import.

    if isinstance(data, str):
        return load_dataset(data)
    if isinstance(data, Predictions):
        raise InputError("data holds predictions. Give it to pruning.PredictionExperiment.")
    if not isinstance(data, Dataset):
        raise InputError(
            f"data is a {type(data).__name__}. Give the name of a dataset in the catalogue, "
            "or what pruning.read_dataset returns for your file or DataFrame."
        )
    return data.copy()
