"""What every method returns."""

from __future__ import annotations

import html
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pruning.errors import InputError, check_among
from pruning.experiment.settings import Settings
from pruning.library.members import TrainedLibrary
from pruning.library.source import Source
from pruning.methods.method import Method
from pruning.methods.selection import Selection
from pruning.progress import Progress
from pruning.search.metrics import ACCURACY, METRICS, Metric, intervals
from pruning.search.voting import PLURALITY, Combiner, Vote

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    from sklearn.pipeline import Pipeline

# A class is a majority to speak of when it has this many times its even share of the rows.
_IMBALANCE = 1.2
_ABOUT_AS_WELL = 0.05
_LONE_MODELS = ("BEST", "BSM")
_ENSEMBLES = ("Pruned", "All models", "Best single")


class Standing(NamedTuple):
    """How one ensemble does by the result's metric, with the 95% interval of its test score."""

    size: int
    evaluation: float
    test: float
    interval: tuple[float, float]


class Score(NamedTuple):
    """How one ensemble does.

    `test_interval` is Wilson's 95% interval of the accuracy. The ROC area ranks examples by what
    the ensemble itself goes by: shares of the vote, or mean probabilities if the vote is soft.
    """

    size: int
    evaluation_accuracy: float
    test_accuracy: float
    test_interval: tuple[float, float]
    test_balanced_error: float
    test_roc_area: float

    def describe_interval(self) -> str:
        low, high = self.test_interval
        return f"{100 * low:.1f}–{high:.1%}"


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A method's ensembles on one library, with their scores. `Experiment.run` makes it.

    Attributes
    ----------
    settings : Settings
        Everything that decided it.
    library, selection, source, origin, steps, standings, scores_by_step, chance_band
        The raw material of charts and exports, which is not part of the public interface.

    Examples
    --------
    >>> import pruning
    >>> result = pruning.Experiment("iris", models=20).run("FSFSD", size=3)
    >>> len(result.selected), result.score("accuracy") == result.test_accuracy
    (3, True)
    """

    settings: Settings
    library: TrainedLibrary
    selection: Selection
    source: Source | None = None
    origin: Any = None

    @property
    def method(self) -> Method:
        return self.settings.parts.method

    @property
    def metric(self) -> Metric:
        return self.settings.parts.metric

    @property
    def nbytes(self) -> int:
        return self.library.nbytes + self.selection.ensembles.nbytes

    @property
    def label(self) -> str:
        """The method in words."""
        return self.method.label

    @property
    def weights(self) -> np.ndarray:
        """Each model's votes in the chosen ensemble: 0 if it was left out."""
        return self.selection.weights

    @property
    def selected(self) -> np.ndarray:
        """The chosen models' positions in the library, in ranked order if there is one."""
        return self.selection.selected

    @property
    def ranking(self) -> np.ndarray | None:
        """For a nested search, `ranking[:k]` is its ensemble of size k. Otherwise None."""
        return None if self.selection.ranking is None else self.selection.ranking.copy()

    def score(self, metric: str | Metric | None = None, rows: str = "test") -> float:
        """The chosen ensemble's score by any metric.

        A metric of probabilities scores what the ensemble itself goes by: the mean of its members'
        probabilities if the vote is soft, and otherwise each class's share of the vote. A model
        that was chosen to stand alone is scored by its own probabilities.

        Parameters
        ----------
        metric : str, optional
            Any that `Experiment.run` takes. By default the one that it was given.
        rows : {"test", "evaluation"}

        Returns
        -------
        float

        Examples
        --------
        >>> import pruning
        >>> result = pruning.Experiment("iris", models=20).run("FSFSD", voting="soft")
        >>> result.score("roc_auc", rows="evaluation") > 0.9
        True
        """
        check_among("rows", rows, ("test", "evaluation"))
        metric = self.metric if metric is None else METRICS.find(metric)
        return self._score_by(metric, rows, "Pruned")

    @property
    def size(self) -> int:
        """The number of distinct models chosen."""
        return self.pruned.size

    @property
    def evaluation_accuracy(self) -> float:
        """Accuracy on the rows that guided the choice, and so an optimistic figure."""
        return self.pruned.evaluation_accuracy

    @property
    def test_accuracy(self) -> float:
        """Accuracy on rows that played no part in training or choosing."""
        return self.pruned.test_accuracy

    @property
    def test_balanced_error(self) -> float:
        """The mean of the classes' error rates on the test rows."""
        return self.pruned.test_balanced_error

    @property
    def test_roc_area(self) -> float:
        """The area under the ROC curve on the test rows, averaged over the classes."""
        return self.pruned.test_roc_area

    @cached_property
    def pruned(self) -> Score:
        """The chosen ensemble's size and accuracies."""
        return self._score("Pruned")

    @cached_property
    def all_models(self) -> Score:
        """The size and accuracies of the vote of all the models that the method chose from."""
        return self._score("All models")

    @cached_property
    def best_single(self) -> Score:
        """The accuracies of the one model that is best on the evaluation set."""
        return self._score("Best single")

    @property
    def scores(self) -> dict[str, Score]:
        """The pruned ensemble's and its two baselines' accuracies, by their names on screen."""
        return dict(zip(_ENSEMBLES, (self.pruned, self.all_models, self.best_single), strict=True))

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """The pruned ensemble and its two baselines, scored by the result's metric."""
        evaluation, test, metric = self.library.evaluation, self.library.test, self.metric
        return {
            name: Standing(
                int(np.count_nonzero(ensemble[0])),
                metric.of(evaluation, *ensemble),
                metric.of(test, *ensemble),
                intervals.interval(metric, test, *ensemble),
            )
            for name, ensemble in zip(_ENSEMBLES, map(self.ensemble, _ENSEMBLES), strict=True)
        }

    def ensemble(self, name: str) -> tuple[np.ndarray, Combiner]:
        """The member weights and the vote of the pruned ensemble or of a baseline."""
        if name == "Pruned":
            return self.weights, self.selection.combiner
        if name == "All models":
            return np.ones(len(self.library), dtype=int), self.baseline_vote
        evaluation, metric = self.library.evaluation, self.metric
        if metric == ACCURACY:
            return evaluation.best_alone, self.baseline_vote
        best = metric.best_models(evaluation).argmax()
        return np.arange(evaluation.models) == best, metric.lone_vote(evaluation)

    @property
    def chance_band(self) -> intervals.Band | None:
        """The middle 90% of the test scores of random orders of the library, at each size."""
        vote, bands = self.baseline_vote, self.library.derived
        if (key := (self.metric.name, vote.soft, vote.strengths is None)) not in bands:
            bands[key] = intervals.chance_band(self.metric, self.library.test, vote)
        return bands[key]

    @property
    def weak_models(self) -> int:
        """How many models do no better on the evaluation set than guessing its commonest class."""
        evaluation = self.library.evaluation
        right = evaluation.votes == evaluation.truth
        return int(np.count_nonzero(right.sum(axis=1) <= np.bincount(evaluation.truth).max()))

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know: models left out, ties, divergence, a misleading metric."""
        return self.library.notes + self.selection.notes + self.metric_notes

    @property
    def members(self) -> pd.DataFrame:
        """A row for each chosen model: its position, family, parameters and own accuracies."""
        import pandas as pd

        library, selected = self.library, self.selected
        evaluation, test = library.evaluation, library.test
        return pd.DataFrame(
            {
                "model": selected,
                "family": [library.members[model].family_label for model in selected],
                "parameters": [library.members[model].description for model in selected],
                "weight": self.weights[selected],
                "evaluation_accuracy": evaluation.accuracies[selected],
                "test_accuracy": test.accuracies[selected],
            }
        )

    @property
    def curves(self) -> pd.DataFrame:
        """A row for each step, in the order of the search: its size and scores."""
        import pandas as pd

        return pd.DataFrame(self.steps, copy=True)

    def plot(self, scale: str = "log", panels: str | Collection[str] | None = None) -> go.Figure:
        """The animated figure: both curves, and the mix of the selected models.

        Parameters
        ----------
        scale : {"log", "linear", "time"}
            That of the horizontal axis. With "time" it is the time to predict, in place of size.
        panels : list of str, optional
            Which parts to draw, as for `save`.

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> import pruning
        >>> pruning.Experiment("iris", models=20).run("FSFSD").plot().layout.xaxis.type
        'log'
        """
        from pruning.charts.run.search import USUAL_PANELS, check_panels, search_chart

        return search_chart(self, scale, check_panels(panels) or USUAL_PANELS).playable()

    def to_estimator(self, progress: Progress | None = None) -> Pipeline:
        """The chosen models, fitted, as one estimator from raw rows to the original labels.

        Returns
        -------
        sklearn.pipeline.Pipeline

        Examples
        --------
        >>> import pruning
        >>> experiment = pruning.Experiment("iris", models=20)
        >>> experiment.run("FSFSD").to_estimator().predict(experiment.data.features[:1]).tolist()
        ['Iris-setosa']
        """
        if self.source is None:
            raise InputError("This result holds predictions only. Use `selected` to pick models.")
        chosen = self.selection.among(self.library.members)
        return self.source.refit(self.settings.need, chosen, progress or Progress())

    def _repr_html_(self) -> str:
        from pruning.explorer.result_in_notebook import result_html

        return result_html(self)

    def _mime_(self) -> tuple[str, str]:
        """For marimo, which would put the page in a frame too low for its player."""
        frame = 'width="100%" height="640" frameborder="0" onload="__resizeIframe(this)"'
        return "text/html", f'<iframe {frame} srcdoc="{html.escape(self._repr_html_())}"></iframe>'

    def __repr__(self) -> str:
        is_coarse = self.selection.coarse_vote_notes(self.metric)
        remark = " from a hard vote: see notes" if is_coarse else ""
        return (
            f"<Result {self.settings.method} on {self.settings.dataset}: {self.size} of "
            f"{len(self.library)} models, test {self.metric.label} "
            f"{self.metric.write(self.score())}{remark}>"
        )

    @property
    def scores_by_step(self) -> tuple[np.ndarray, np.ndarray]:
        """The evaluation and the test curve, by the result's metric."""
        return self.steps[f"evaluation_{self.metric.name}"], self.steps[f"test_{self.metric.name}"]

    @cached_property
    def steps(self) -> dict[str, np.ndarray]:
        """The columns of `curves`, for callers that must not wait for pandas."""
        selection, ensembles = self.selection, self.selection.ensembles
        scores = {
            f"{rows}_{metric.name}": metric.curve(predictions, ensembles, selection.combiner)
            for metric in dict.fromkeys([ACCURACY, self.metric])
            for rows, predictions in [
                ("evaluation", self.library.evaluation),
                ("test", self.library.test),
            ]
        }
        return {
            selection.axis: selection.positions,
            "size": np.count_nonzero(ensembles, axis=1),
            **scores,
            "chosen": np.arange(len(ensembles)) == selection.chosen,
        } | ({"evaluation_measure": selection.sizing.values} if selection.sizing else {})

    @property
    def baseline_vote(self) -> Vote:
        """How the two baselines vote: as the method does, if it votes at all."""
        return self.selection.combiner if isinstance(self.selection.combiner, Vote) else PLURALITY

    def _score_by(self, metric: Metric, rows: str, name: str) -> float:
        predictions, (weights, combiner) = getattr(self.library, rows), self.ensemble(name)
        is_alone = self.method.name in _LONE_MODELS if name == "Pruned" else name == "Best single"
        if metric.needs_probabilities and is_alone:
            combiner = metric.lone_vote(predictions)
        return metric.of(predictions, weights, combiner)

    def _score(self, name: str) -> Score:
        test, (weights, combiner) = self.library.test, self.ensemble(name)
        return Score(
            int(np.count_nonzero(weights)),
            ACCURACY.of(self.library.evaluation, weights, combiner),
            ACCURACY.of(test, weights, combiner),
            intervals.interval(ACCURACY, test, weights, combiner),
            1 - METRICS["balanced_accuracy"].of(test, weights, combiner),
            self._score_by(METRICS["roc_auc"], "test", name),
        )

    @cached_property
    def metric_notes(self) -> tuple[str, ...]:
        """Where the metric misleads."""
        metric, test = self.metric, self.library.test
        if notes := self.selection.coarse_vote_notes(metric):
            return notes
        counts = np.bincount(self.library.evaluation.truth)
        if metric != ACCURACY or counts.max() * len(test.classes) < _IMBALANCE * counts.sum():
            return ()
        guess = ACCURACY.score(np.full(test.examples, counts.argmax()), test.truth, test.weights)
        if guess < self.test_accuracy - _ABOUT_AS_WELL:
            return ()
        return (
            f"Always answering {str(test.classes[counts.argmax()])!r} would score {guess:.1%}, "
            f"beside this ensemble's {self.test_accuracy:.1%}. On imbalanced "
            "classes accuracy misleads: try the metric balanced accuracy or ROC area.",
        )
