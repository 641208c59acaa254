"""A search as plain numbers and words, from which its chart, the explorer and exports are drawn."""

from dataclasses import dataclass

import numpy as np

from pruning.charts import theme
from pruning.charts.run.members import model_colours
from pruning.experiment.result import Result
from pruning.explain.move import model_name
from pruning.explain.narration import counted
from pruning.search.metrics import ACCURACY, Metric


@dataclass(frozen=True)
class Curve:
    """A score at each step, as a number and as it is written."""

    values: list[float]
    texts: list[str]


@dataclass(frozen=True)
class WrittenStanding:
    """How one ensemble does. `interval` is the 95% interval of the test score."""

    size: int
    evaluation: float
    test: float
    interval: tuple[float, float]
    evaluation_text: str
    test_text: str
    interval_text: str


@dataclass(frozen=True)
class Groups:
    """The families of a library. `counts` and `shares` of the vote have a row for each step."""

    heading: str
    names: list[str]
    colours: list[str]
    totals: list[int]
    library_shares: list[float]
    counts: list[list[int]]
    shares: list[list[float]]


@dataclass(frozen=True)
class Lineup:
    """Each model alone, the best on the evaluation set first."""

    names: list[str]
    colours: list[str]
    is_kept: list[bool]
    evaluation: Curve
    test: Curve


@dataclass(frozen=True)
class RoundedBand:
    """The middle 90% of the test scores of random orders, at each size from 1."""

    low: list[float]
    high: list[float]


@dataclass(frozen=True)
class GreedyPath:
    """Forward selection by accuracy, on the axis of the search that it is drawn beside."""

    positions: list[float]
    evaluation: list[float]
    test: list[float]


@dataclass(frozen=True)
class SearchRecord:
    """A step lies at its entry of `positions` on the `axis`, such as "size" or "episode".

    Scores are in the metric that `metric_title` names. A method that takes no steps has a `lineup`.
    `rows` names the evaluation set, and `ceiling` is the best possible test score if that is known.
    Text is plain, and may be a user's.
    """

    name: str
    title: str
    caption: str
    metric_label: str
    metric_title: str
    is_share: bool
    axis: str
    positions: list[int]
    sizes: list[int]
    moves: list[str]
    evaluation: Curve
    test: Curve
    chosen: int
    pruned: WrittenStanding
    baselines: dict[str, WrittenStanding]
    weak_models: int
    groups: Groups
    chance: RoundedBand | None
    lineup: Lineup | None
    rows: str
    ceiling: Curve | None
    greedy: GreedyPath | None

    @property
    def is_backward(self) -> bool:
        return self.positions[0] > self.positions[-1]


def record_of(result: Result) -> SearchRecord:
    selection, settings, metric = result.selection, result.settings, result.metric
    standings = {name: _standing(metric, *each) for name, each in result.standings.items()}
    evaluation, test = (_curve(metric, scores) for scores in result.scores_by_step)
    best = settings.best_accuracy if metric == ACCURACY else None
    has_steps = len(selection.ensembles) > 1
    return SearchRecord(
        name=f"{settings.dataset}-{settings.method}",
        title=result.label,
        caption=settings.describe(),
        metric_label=metric.label,
        metric_title=metric.title,
        is_share=metric.is_share,
        axis=selection.axis,
        positions=selection.positions.tolist(),
        sizes=np.count_nonzero(selection.ensembles, axis=1).tolist(),
        moves=_moves(result),
        evaluation=evaluation,
        test=test,
        chosen=int(selection.chosen),
        pruned=standings.pop("Pruned"),
        baselines=standings,
        weak_models=result.weak_models,
        groups=_groups(result),
        chance=_chance(result) if has_steps and selection.axis == "size" else None,
        lineup=None if has_steps else _lineup(result),
        rows=settings.need.rows,
        ceiling=_curve(metric, np.array([best])) if best else None,
        greedy=_greedy(result),
    )


def write_interval(metric: Metric, low: float, high: float) -> str:
    """The unit is written once. Next to a minus sign a dash would be hard to read."""
    start, end = metric.write(low), metric.write(high)
    return f"{start} to {end}" if low < 0 else f"{start.rstrip('%')}–{end}"


def _curve(metric: Metric, values: np.ndarray) -> Curve:
    return Curve(values.round(6).tolist(), [metric.write(value) for value in values.tolist()])


def _standing(
    metric: Metric, size: int, evaluation: float, test: float, interval: tuple[float, float]
) -> WrittenStanding:
    texts = metric.write(evaluation), metric.write(test), write_interval(metric, *interval)
    return WrittenStanding(size, evaluation, test, interval, *texts)


def _greedy(result: Result) -> GreedyPath | None:
    if (path := result.selection.greedy) is None:
        return None
    both = result.library.evaluation, result.library.test
    curves = (result.metric.curve(rows, path.ensembles).round(6).tolist() for rows in both)
    return GreedyPath(path.positions.tolist(), *curves)


def _chance(result: Result) -> RoundedBand | None:
    band = result.chance_band
    return band and RoundedBand(band.low.round(4).tolist(), band.high.round(4).tolist())


def _groups(result: Result) -> Groups:
    library, ensembles = result.library, result.selection.ensembles
    names, group = library.groups()
    in_group = (group[:, np.newaxis] == np.arange(len(names))).astype(float)
    votes = ensembles @ in_group
    return Groups(
        f"Selected {'trees by depth' if library.is_all_trees else 'models by family'}",
        names,
        theme.group_colours(names, library.is_all_trees),
        np.bincount(group).tolist(),
        in_group.mean(axis=0).round(4).tolist(),
        ((ensembles > 0) @ in_group).astype(int).tolist(),
        (votes / votes.sum(axis=1, keepdims=True)).round(3).tolist(),
    )


def _lineup(result: Result) -> Lineup:
    library, metric = result.library, result.metric
    evaluation, test = (metric.of_each_model(on) for on in (library.evaluation, library.test))
    order = np.argsort(-metric.sign * evaluation, kind="stable")
    return Lineup(
        [model_name(library, model) for model in order],
        model_colours(library)[order].tolist(),
        (result.weights[order] > 0).tolist(),
        _curve(metric, evaluation[order]),
        _curve(metric, test[order]),
    )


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
