"""`blend`, and what it returns."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pruning.blending import diagnostics, inputs
from pruning.data.predictions import Predictions, by_class, lone_class
from pruning.data.reading.limits import check_predictions
from pruning.data.reading.predictions.votes import as_probabilities
from pruning.data.wording import counted
from pruning.errors import InputError
from pruning.progress import Progress
from pruning.search.caruana import grow
from pruning.search.metrics import METRICS, Metric
from pruning.search.metrics.candidates import Candidates
from pruning.search.predictions import check_weights

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from pruning.charts.chart import Chart

DEFAULT_METRIC = "roc_auc"
STEPS = 100
_FOLDS, _MOST_FOLDS = 5, 10
_LEAST_GAIN = 1e-9  # A smaller one is no reason for another member.


@dataclass(frozen=True, eq=False, repr=False)
class Blend:
    """Weights for several models' probabilities, as `blend` returns them.

    Attributes
    ----------
    metric : str
    score : float
        On the rows that chose the weights, and so optimistic.
    cross_validated_score : float
        Each row is scored by the weights that the other folds chose.
    best_model
        The name of the best single model.
    best_model_score, average_score : float
        Of that model, and of the equal average of all.
    verdict : str
        Whether blending helped, in a sentence or two.
    warnings : tuple of str
        About models that look scored on their own training rows.
    notes : tuple of str
        The warnings, and then what was guessed in reading.
    data : Predictions
    """

    metric: str
    score: float
    cross_validated_score: float
    best_model: Hashable
    best_model_score: float
    average_score: float
    verdict: str
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    data: Predictions
    _models: pd.DataFrame
    _metric: Metric
    _transposed: bool

    @property
    def weights(self) -> pd.Series:
        """By model name, in the models' order. They sum to 1."""
        return self._models["weight"].copy()

    @property
    def members(self) -> pd.DataFrame:
        """The models that have any weight, the heaviest first, with each one's score alone."""
        return self._models.query("weight > 0").sort_values(
            "weight", ascending=False, kind="stable"
        )

    @property
    def scores(self) -> dict[str, float]:
        """The four scores, by what they are of."""
        return {
            "Blend, cross-validated": self.cross_validated_score,
            "Blend, on its own rows": self.score,
            "Best single model": self.best_model_score,
            "Equal average": self.average_score,
        }

    @property
    def test_predictions(self) -> pd.DataFrame | None:
        """The blend of the test files, if any were read: their ids, and then the probabilities."""
        if (test := self.data.unlabelled) is None:
            return None
        data, shares = self.data, by_class(_mix(test.outputs, self.weights.to_numpy()))
        usual = {str(label): place for place, label in enumerate(data.classes)}
        usual = {data.target: lone_class(data.layouts)} if len(usual) == 2 else usual
        table = pd.DataFrame({name: shares[:, c] for name, c in (test.headings or usual).items()})
        if test.ids is not None:
            table.insert(0, test.ids.name, test.ids, allow_duplicates=True)
        return table

    def apply(self, test_predictions: Any) -> np.ndarray:
        """Blend the same models' predictions for other rows.

        Parameters
        ----------
        test_predictions
            In any form that `blend` takes. Models are found by name, and those with no weight may
            be absent. A bare array has every model, in the order of `weights`.

        Returns
        -------
        ndarray
            Probabilities shaped as one model's were: (rows,) or (rows, classes).

        Examples
        --------
        >>> said = {"a": [0.1, 0.5, 0.9, 0.5] * 5, "b": [0.5, 0.1, 0.5, 0.9] * 5}
        >>> blend(said, [0, 0, 1, 1] * 5).apply({"a": [0.25, 0.5], "b": [0.75, 1.0]})
        array([0.5 , 0.75])
        """
        weights = self.weights.to_numpy()
        test = inputs.read_test(test_predictions, self.data, weights > 0, self._transposed)
        shares, layouts = by_class(_mix(test.outputs, weights[weights > 0])), self.data.layouts
        is_lone = shares.shape[1] == 2 and any(len(layout.columns) == 1 for layout in layouts)
        return shares[:, lone_class(layouts)] if is_lone else shares

    def chart(self) -> Chart:
        """What `plot` and `pruning.save` draw."""
        from pruning.charts.blend import blend_chart

        return blend_chart(self, self._metric)

    def plot(self) -> go.Figure:
        """The weights, beside the blend's scores and those of the baselines."""
        return self.chart().playable()

    def write(self, score: float) -> str:
        """A score of this metric, as text."""
        return diagnostics.write_score(self._metric, score)

    def __repr__(self) -> str:
        summary = f"<Blend of {len(self.members)} of {len(self._models)} models. {self.verdict}>"
        return "\n".join([summary, *self.warnings])


def blend(
    predictions: Any,
    y: Any = None,
    metric: str | Metric = DEFAULT_METRIC,
    sample_weight: ArrayLike | None = None,
    *,
    progress: Progress | None = None,
) -> Blend:
    """Find weights for models' out-of-fold predictions, by selection with replacement.

    Parameters
    ----------
    predictions : DataFrame, dict, array, files or Predictions
        A column for each model, or for each model and class; a dict of arrays by model name; an
        array shaped (models, rows) or (models, rows, classes); or what `read_predictions` takes or
        returns. One number a row is the probability of the second of two sorted classes.
    y : array-like, str or path, optional
        The true classes, the name of their column, or a file that holds them.
    metric : str
        "roc_auc", "log_loss", "brier_score", "average_precision", "accuracy",
        "balanced_accuracy", "f1_macro" or "matthews_corrcoef".
    sample_weight : array-like of shape (rows,), optional
        How much each row counts. Whole numbers give the weights that repeated rows would.
    progress : Progress, optional

    Returns
    -------
    Blend

    References
    ----------
    Caruana, Niculescu-Mizil, Crew and Ksikes, "Ensemble Selection from Libraries of Models", 2004.

    Examples
    --------
    >>> said = {"a": [0.1, 0.5, 0.9, 0.5] * 5, "b": [0.5, 0.1, 0.5, 0.9] * 5, "c": [0.5] * 20}
    >>> blend(said, [0, 0, 1, 1] * 5, metric="log_loss").weights.to_dict()
    {'a': 0.5, 'b': 0.5, 'c': 0.0}
    """
    chosen, progress = METRICS.find(metric), progress or Progress()
    data, names = inputs.read_labelled(predictions, y, progress)
    outputs, used, fold_of, weights = _prepare(data, sample_weight)
    folds = [used[fold_of == fold] for fold in range(fold_of.max() + 1)]
    progress.begin("Blending", (len(folds) + 1) * STEPS)

    def select(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _select(chosen.candidates(chosen, outputs, rows, data.codes, weights), progress)

    def score(mean: np.ndarray, rows: np.ndarray = used) -> float:
        return chosen.of_mean(
            mean[rows], data.codes[rows], weights if weights is None else weights[rows]
        )

    final, each_alone = select(used)
    best = int((chosen.sign * each_alone).argmax())
    mixed, single = _mix(outputs, final), _mix([outputs[best]], np.ones(1))
    held_out = np.empty_like(single)
    for fold, own in enumerate(folds):
        held_out[own] = _mix(outputs, select(used[fold_of != fold])[0], own)
    gains = chosen.sign * np.array([score(held_out, own) - score(single, own) for own in folds])
    honest, alone = score(held_out), score(single)
    average = score(_mix(outputs, np.full(len(outputs), 1 / len(outputs))))
    warnings = diagnostics.leak_notes(outputs, data, used)
    notes = chosen.class_notes(data.classes.tolist())
    if data.is_test is not None:
        tested = diagnostics.write_score(chosen, score(mixed, np.flatnonzero(data.is_test)))
        count = counted(int(data.is_test.sum()), "row")
        notes.insert(0, f"The {count} marked for testing chose nothing, and score {tested}.")
    return Blend(
        chosen.name,
        score(mixed),
        honest,
        names[best],
        alone,
        average,
        diagnostics.verdict(chosen, honest, alone, average, data.models[best], gains),
        tuple(warnings),
        (*warnings, *notes, *data.notes),
        data,
        pd.DataFrame({"weight": final, chosen.name: each_alone}, pd.Index(names, name="model")),
        chosen,
        inputs.has_models_as_columns(predictions, len(names)),
    )


def _prepare(
    data: Predictions, sample_weight: ArrayLike | None
) -> tuple[Sequence[np.ndarray], np.ndarray, np.ndarray, np.ndarray | None]:
    """Find the outputs, the rows that count in the order of their classes, their folds, and the
    weights of all rows."""
    classes = len(data.classes)
    check_predictions(len(data.codes), len(data.models) * (1 if classes == 2 else classes))
    outputs = data.outputs or [as_probabilities(votes, classes) for votes in data.votes]
    weights = check_weights(
        data.weights if sample_weight is None else sample_weight, len(data.codes)
    )
    counts = np.ones(len(data.codes), dtype=bool) if data.is_test is None else ~data.is_test
    used = np.flatnonzero(counts if weights is None else counts & (weights > 0))
    if np.count_nonzero(np.bincount(data.codes[used])) < 2:
        raise InputError("The rows that count are all of one class. Give some of another a weight.")
    used = used[data.codes[used].argsort(kind="stable")]
    if data.folds is not None and np.ptp(data.folds[used]):
        return (
            outputs,
            used,
            np.unique(data.folds[used], return_inverse=True)[1] % _MOST_FOLDS,
            weights,
        )
    return outputs, used, _deal_folds(data.codes, outputs, used), weights


def _deal_folds(truth: np.ndarray, outputs: Sequence[np.ndarray], used: np.ndarray) -> np.ndarray:
    """Give each fold its share of every class, whatever order the rows came in."""
    rows, folds = np.sort(used), np.empty(len(truth), dtype=np.int8)
    rows = rows[np.sum([output[rows, 0] for output in outputs[:4]], axis=0).argsort()]
    rows = np.random.default_rng(0).permutation(rows)
    folds[rows[truth[rows].argsort(kind="stable")]] = np.arange(len(rows)) % _FOLDS
    return folds[used]


def _select(candidates: Candidates, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Find each model's share of the picks up to the best step, and its score alone."""
    sign, best = candidates.metric.sign, -np.inf
    for model, utilities in grow(
        lambda: sign * candidates.scores(), candidates.add, STEPS, progress
    ):
        if candidates.counts.sum() == 1:
            alone = sign * utilities
        if utilities[model] > best + _LEAST_GAIN:
            weights, best = candidates.counts / candidates.counts.sum(), utilities[model]
    return weights, alone


def _mix(
    outputs: Sequence[np.ndarray], weights: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """The weighted mean, shaped (rows, classes), or (rows, 1) for the second of two."""
    total: Any = 0.0
    for output, weight in zip(outputs, weights, strict=True):
        if weight:
            total += weight * (output[rows, 1:] if output.shape[1] == 2 else output[rows])
    return total.clip(0, 1)
