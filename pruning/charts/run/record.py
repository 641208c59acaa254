"""A search as plain numbers and words, from which its chart, the explorer and exports are drawn."""

from dataclasses import dataclass

import numpy as np

from pruning.charts import theme
from pruning.charts.run.members import model_colours
from pruning.experiment.result import Result, Standing
from pruning.explain.move import model_name
from pruning.explain.narration import counted
from pruning.methods.selection import Selection
from pruning.search.metrics import ACCURACY, Metric


class SearchRecord:
    """A step lies at its entry of `positions` on the `axis`, such as "size" or "episode".

    Scores are in the metric that `metric_title` names. A method that takes no steps has a `lineup`.
    `rows` names the evaluation set, and `ceiling` is the best possible test score if that is known.
    Text is plain, and may be a user's.
    """

    def __init__(self, result: Result) -> None:
        selection, settings, metric = result.selection, result.settings, result.metric
        self.name = f"{settings.dataset}-{settings.method}"
        self.title, self.caption, self.rows = result.label, settings.describe(), settings.need.rows
        self.metric_label, self.metric_title = metric.label, metric.title
        self.is_share = metric.is_share
        self.axis, self.chosen = selection.axis, int(selection.chosen)
        self.positions: list[int] = selection.positions.tolist()
        self.sizes: list[int] = np.count_nonzero(selection.ensembles, axis=1).tolist()
        self.moves = _moves(result)
        self.evaluation, self.test = (Curve(metric, scores) for scores in result.scores_by_step)
        self.baselines = {k: WrittenStanding(metric, v) for k, v in result.standings.items()}
        self.pruned = self.baselines.pop("Pruned")
        self.weak_models, self.groups = result.weak_models, Groups(result)
        self.lineup = Lineup(result) if len(selection.ensembles) == 1 else None
        band = result.chance_band if not self.lineup and selection.axis == "size" else None
        self.chance = band and RoundedBand(band.low.round(4).tolist(), band.high.round(4).tolist())
        best = settings.best_accuracy if metric == ACCURACY else None
        self.ceiling = Curve(metric, np.array([best])) if best else None
        self.greedy = selection.greedy and GreedyPath(result, selection.greedy)

    @property
    def is_backward(self) -> bool:
        return self.positions[0] > self.positions[-1]


class Curve:
    """A score at each step, as a number and as it is written."""

    def __init__(self, metric: Metric, scores: np.ndarray) -> None:
        self.values: list[float] = scores.round(6).tolist()
        self.texts = [metric.write(score) for score in scores.tolist()]


class WrittenStanding:
    """How one ensemble does. `interval` is the 95% interval of the test score."""

    def __init__(self, metric: Metric, standing: Standing) -> None:
        self.size, self.evaluation, self.test, self.interval = standing
        self.evaluation_text, self.test_text = map(metric.write, (self.evaluation, self.test))
        self.interval_text = write_interval(metric, *self.interval)


class Groups:
    """The families of a library. `counts` and `shares` of the vote have a row for each step."""

    def __init__(self, result: Result) -> None:
        library, ensembles = result.library, result.selection.ensembles
        self.heading = (
            f"Selected {'trees by depth' if library.is_all_trees else 'models by family'}"
        )
        self.names, group = library.groups()
        self.colours = theme.group_colours(self.names, library.is_all_trees)
        in_group = (group[:, np.newaxis] == np.arange(len(self.names))).astype(float)
        votes = ensembles @ in_group
        self.totals = np.bincount(group).tolist()
        self.library_shares = in_group.mean(axis=0).round(4).tolist()
        self.counts = ((ensembles > 0) @ in_group).astype(int).tolist()
        self.shares = (votes / votes.sum(axis=1, keepdims=True)).round(3).tolist()


class Lineup:
    """Each model alone, the best on the evaluation set first."""

    def __init__(self, result: Result) -> None:
        library, metric = result.library, result.metric
        evaluation, test = (metric.of_each_model(on) for on in (library.evaluation, library.test))
        order = np.argsort(-metric.sign * evaluation, kind="stable")
        self.names = [model_name(library, model) for model in order]
        self.colours = model_colours(library)[order].tolist()
        self.is_kept = (result.weights[order] > 0).tolist()
        self.evaluation, self.test = Curve(metric, evaluation[order]), Curve(metric, test[order])


@dataclass(frozen=True)
class RoundedBand:
    """The middle 90% of the test scores of random orders, at each size from 1."""

    low: list[float]
    high: list[float]


class GreedyPath:
    """Forward selection by accuracy, on the axis of the search that it is drawn beside."""

    def __init__(self, result: Result, path: Selection) -> None:
        self.positions = path.positions.tolist()
        self.evaluation, self.test = (
            result.metric.curve(rows, path.ensembles).round(6).tolist()
            for rows in (result.library.evaluation, result.library.test)
        )


def write_interval(metric: Metric, low: float, high: float) -> str:
    """The unit is written once. Next to a minus sign a dash would be hard to read."""
    start, end = metric.write(low), metric.write(high)
    return f"{start} to {end}" if low < 0 else f"{start.rstrip('%')}–{end}"


def _moves(result: Result) -> list[str]:
    selection, names = result.selection, result.library.names
    ensembles, labels = 1 * selection.ensembles, []
    for step, position in enumerate(selection.positions.tolist()):
        label = counted(int(np.count_nonzero(ensembles[step])), "model")
        change = ensembles[step] - ensembles[max(step - 1, 0)]
        moved = np.flatnonzero(change)
        if selection.axis == "episode":
            label = f"Episode {position:,}: best so far has {label}"
        elif len(moved) == 1 and (weight := ensembles[step, moved[0]]) > 1:
            label += f": weight {weight} for {names[moved[0]]}"
        elif len(moved) == 1:
            label += f": {'added' if weight else 'removed'} {names[moved[0]]}"
        elif len(moved):
            label += f": {np.count_nonzero(change > 0)} in, {np.count_nonzero(change < 0)} out"
        labels.append(label)
    return labels
