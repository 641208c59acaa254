"""`blend`, and what it returns."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pruning.blending import diagnostics, inputs
from pruning.blending.metrics import best_threshold, find_metric, metric_for
from pruning.data.predictions import Predictions, by_class, lone_class
from pruning.data.reading.limits import check_predictions
from pruning.data.reading.predictions.values import as_probabilities
from pruning.data.wording import counted, quoted
from pruning.errors import InputError
from pruning.progress import Progress
from pruning.search.caruana import grow
from pruning.search.metrics import Metric
from pruning.search.metrics.candidates import Candidates
from pruning.search.predictions import check_weights
from pruning.search.voting import Vote

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from pruning.charts.chart import Chart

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
    threshold, threshold_score : float or None
        For two classes and a metric of labels: the probability above which to answer the second,
        and the score when the other folds choose both that and the weights.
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
    threshold: float | None
    threshold_score: float | None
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
        """The blend of the test files, if any were read: their ids, and then the predictions."""
        return self.submission()

    def submission(self, labels: bool | None = None) -> pd.DataFrame | None:
        """Make `test_predictions`, of `labels` or not. By default it is as the sample has it."""
        if (test := self.data.unlabelled) is None:
            return None
        data, classes = self.data, self.data.classes
        mean = _mix(data, test.outputs, self.weights.to_numpy())
        heading = next(iter(test.headings)) if len(test.headings) == 1 else data.target
        if labels is None:  # A sample of zeros may well stand for probabilities.
            is_plain = len(classes) > 2 or classes.dtype == object or self._metric.is_of_labels
            labels = test.holds_labels and is_plain
        if not len(classes):
            table = pd.DataFrame({heading: mean[:, 0]})
        elif labels:
            cut = self.threshold
            places = (
                Vote(soft=True).decide(by_class(mean)) if cut is None else 1 * (mean[:, 0] > cut)
            )
            table = pd.DataFrame({heading: classes[places]})
        else:
            each = {str(label): place for place, label in enumerate(classes)}
            lone = {heading: test.headings.get(heading)}
            wanted = test.headings if len(test.headings) > 1 else lone if len(each) == 2 else each
            shares, usual = by_class(mean), lone_class(data.layouts)
            table = pd.DataFrame(
                {n: shares[:, usual if c is None else c] for n, c in wanted.items()}
            )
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
            Probabilities shaped as one model's were: (rows,) or (rows, classes). Or numbers.

        Examples
        --------
        >>> said = {"a": [0.1, 0.5, 0.9, 0.5] * 5, "b": [0.5, 0.1, 0.5, 0.9] * 5}
        >>> blend(said, [0, 0, 1, 1] * 5).apply({"a": [0.25, 0.5], "b": [0.75, 1.0]})
        array([0.5 , 0.75])
        """
        weights = self.weights.to_numpy()
        test = inputs.read_test(test_predictions, self.data, weights > 0, self._transposed)
        mean, layouts = _mix(self.data, test.outputs, weights[weights > 0]), self.data.layouts
        if self._metric.is_regression:
            return mean[:, 0]
        shares = by_class(mean)
        is_lone = shares.shape[1] == 2 and any(layout.is_lone for layout in layouts)
        return shares[:, lone_class(layouts)] if is_lone else shares

    def chart(self) -> Chart:
        """What `plot` and `pruning.save` draw."""
        from pruning.charts.blend import blend_chart

        return blend_chart(self, self._metric)

    def plot(self) -> go.Figure:
        """The weights, beside the blend's scores and those of the baselines."""
        return self.chart().playable()

    @property
    def title(self) -> str:
        """The metric's name in words."""
        return self._metric.title

    def write(self, score: float) -> str:
        """A score of this metric, as text."""
        return diagnostics.write_score(self._metric, score)

    def __repr__(self) -> str:
        summary = f"<Blend of {len(self.members)} of {len(self._models)} models. {self.verdict}>"
        return "\n".join([summary, *self.warnings])


def blend(
    predictions: Any,
    y: Any = None,
    metric: str | Metric | Callable[..., float] | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    roles: Mapping[str, str] | None = None,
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
    metric : str or callable, optional
        "roc_auc", which is the default for classes, "log_loss", "brier_score",
        "average_precision", "accuracy", "balanced_accuracy", "f1", "f1_macro" or
        "matthews_corrcoef"; for regression "rmse", the default, or "mae"; or `f(truth, predicted)`.
    sample_weight : array-like of shape (rows,), optional
        How much each row counts, in the order of `y` or by a Series' index. Whole numbers give
        the weights that repeated rows would.
    roles : mapping, optional
        Corrections to how files and columns are read, as for `read_predictions`.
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
    progress, known = progress or Progress(), None if metric is None else find_metric(metric)
    regression = known.is_regression if isinstance(known, Metric) else None
    data, names = inputs.read_labelled(predictions, y, roles, regression, progress)
    chosen, notes = metric_for(data, known)
    outputs, used, fold_of, weights = _prepare(data, inputs.align(sample_weight, data))
    folds = [used[fold_of == fold] for fold in range(fold_of.max() + 1)]
    progress.begin("Blending", (len(folds) + 1) * STEPS)

    def select(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _select(chosen.candidates(chosen, outputs, rows, data.codes, weights), progress)

    def scored(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        return data.codes[rows], None if weights is None else weights[rows]

    def score(mean: np.ndarray, rows: np.ndarray = used) -> float:
        return chosen.of_mean(mean[rows], *scored(rows))

    def cut(mean: np.ndarray, rows: np.ndarray) -> float:
        return best_threshold(chosen, mean[rows, 0], *scored(rows))

    final, each_alone = select(used)
    best, has_cut = (
        int((chosen.sign * each_alone).argmax()),
        chosen.is_of_labels and len(data.classes) == 2,
    )
    mixed, single = _mix(data, outputs, final), _mix(data, [outputs[best]], np.ones(1))
    equal = _mix(data, outputs, np.full(len(outputs), 1 / len(outputs)))
    held_out, decided, by_average = np.empty((3, *single.shape))
    for fold, own in enumerate(folds):
        mean = _mix(data, outputs, select(others := used[fold_of != fold])[0])
        held_out[own] = mean[own]
        if has_cut:
            decided[own] = mean[own] > cut(mean, others)
            by_average[own] = equal[own] > cut(equal, others)
    gains = chosen.sign * np.array([score(held_out, own) - score(single, own) for own in folds])
    honest, alone = score(held_out), score(single)
    average = score(equal)
    verdict = diagnostics.verdict(chosen, honest, alone, average, data.models[best], gains)
    threshold, at_threshold = (cut(mixed, used), score(decided)) if has_cut else (None, None)
    if at_threshold is not None:
        verdict += (
            f" Answering {quoted(data.classes[1])} above a threshold of {threshold:.3g}, not 0.5, "
            f"scores {diagnostics.write_score(chosen, at_threshold)}, also cross-validated, and "
            f"the equal average at its own {diagnostics.write_score(chosen, score(by_average))}."
        )
    warnings = diagnostics.leak_notes(outputs, data, used)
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
        threshold,
        at_threshold,
        verdict,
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
    check_predictions(len(data.codes), len(data.models) * (classes if classes > 2 else 1))
    outputs = data.outputs or [as_probabilities(votes, classes) for votes in data.votes]
    weights = check_weights(
        data.weights if sample_weight is None else sample_weight, len(data.codes)
    )
    counts = np.ones(len(data.codes), dtype=bool) if data.is_test is None else ~data.is_test
    used = np.flatnonzero(counts if weights is None else counts & (weights > 0))
    if not len(used) or not np.ptp(data.codes[used]):
        raise InputError("The rows that count are all of one class. Give some of another a weight.")
    strata = data.codes if classes else np.zeros(len(data.codes), np.uint8)
    used = used[strata[used].argsort(kind="stable")]
    if data.folds is not None and np.ptp(data.folds[used]):
        return (
            outputs,
            used,
            np.unique(data.folds[used], return_inverse=True)[1] % _MOST_FOLDS,
            weights,
        )
    return outputs, used, _deal_folds(strata, outputs, used), weights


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
        if utilities[model] > best + _LEAST_GAIN * min(1, abs(utilities[model]) * 100):
            weights, best = candidates.counts / candidates.counts.sum(), utilities[model]
    return weights, alone


def _mix(data: Predictions, outputs: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Take the weighted mean, shaped (rows, classes), or (rows, 1) for two classes or none."""
    total: Any = 0.0
    for output, weight in zip(outputs, weights, strict=True):
        if weight:
            total += weight * (output[:, 1:] if output.shape[1] == 2 else output)
    return total.clip(0, 1) if len(data.classes) else total
