"""What EPRL's agent earns and learns, and one of its episodes decision by decision."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import row_axis, score_axis
from pruning.charts.chart import Animation, Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, band, bars, dots, line, moving, note, rule
from pruning.charts.run import optimum
from pruning.charts.run.members import family_legend, model_colours, model_names
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.eprl_control import Report
from pruning.explain.move import model_name
from pruning.library.members import TrainedLibrary
from pruning.round_numbers import round_numbers
from pruning.search.metrics import ACCURACY

if TYPE_CHECKING:
    from pruning.search.eprl import Snapshot

_STRETCHES = 150
_MOST_WEIGHT_POINTS = 30_000
_LEARNER = {"color": "#1F86D1", "width": 2.5}
_BAND = "rgba(31, 134, 209, 0.16)"
_BASELINES = (
    {"color": "#D98A00", "dash": "2px,3px"},
    {"color": optimum.COLOUR, "dash": "10px,3px,2px,3px"},
)

# By 2 × explored + included. The first, the commonest by far, leaves no mark.
_DECISIONS = (
    "Left out by weight",
    "Included by weight",
    "Left out at random",
    "Included at random",
)
_MARKS = {1: (10, "circle"), 3: (10, "diamond"), 2: (6, "x-thin-open")}


def reward_chart(report: Report, baselines: Mapping[str, Result], settings: Settings) -> Chart:
    """Reward, ε and the best so far, with and without learning. `baselines` are drawn as levels."""
    table = _stretches(report)
    episodes, last = table["episode"], max(2, report.episodes)
    hover = "Episode %{x:,d}: %{y:.1%}"
    spread = table["reward_low"], table["reward_high"]
    means = [band(episodes, *spread, _BAND, name="Middle 80% of its rewards", legendrank=1001)]
    race = []
    for name, column, run, style in [
        ("EPRL", "mean_reward", report.learned, _LEARNER),
        ("No learning", "mean_reward_without_learning", report.control, theme.EVALUATION_LINE),
    ]:
        means.append(line(episodes, table[column], style, name=name, hover=hover))
        race.append(line(*_improvements(run.rewards), style | {"shape": "hv"}, hover=hover))
    for (name, baseline), look in zip(baselines.items(), _BASELINES, strict=False):
        level = [baseline.evaluation_accuracy] * 2
        race.insert(0, line([1, last], level, look | {"width": 1.8}, name=name, hover="%{y:.1%}"))
    epsilon = line(episodes, table["epsilon"], {"color": theme.EVALUATION}, hover="ε %{y:.2f}")

    lines, labels = _periods(report)
    along = {"title": "Episode", "range": [0, last], "nticks": 5, "tickformat": ",d"}
    accuracy = {"title": "Evaluation accuracy", "tickformat": ".0%"}
    logged = {"title": "Episode (log scale)", "type": "log", "range": [0, math.log10(last)]}
    logged |= {"tickvals": [10**power for power in range(len(str(last)))], "tickformat": "~s"}
    top = math.ceil(10 * table["epsilon"].max()) / 10 or 1  # A low panel has room for two ticks.
    chance = {"title": "ε", "range": [-0.1 * top, 1.05 * top], "tickvals": [0, top]}
    low: Trace = {"height": 60, "is_below": True, "notes": labels, "shapes": lines}
    panels = [
        Panel("reward", means, along, accuracy, "<b>Mean reward</b>", 380, 210, shapes=lines),
        Panel("epsilon", [epsilon], along, chance, **low),
        Panel("best", race, logged, _best_axis(report, baselines), "<b>Best so far</b>", 240, 200),
    ]
    title = "Reward by episode, with and without learning"
    return Chart(f"{settings.dataset}-EPRL-reward", title, caption(report, settings), panels, table)


def weights_chart(report: Report, library: TrainedLibrary, settings: Settings) -> Chart:
    """Each model's weight over time. The members of the best subset stand out."""
    learned, (names, group) = report.learned, library.groups()
    moments = min(150, max(15, _MOST_WEIGHT_POINTS // len(library)))
    snapshots = learned.snapshots[:: -(-len(learned.snapshots) // moments)]
    episodes = [*(snapshot.episode for snapshot in snapshots), report.episodes]
    weights = np.column_stack([*(snapshot.weights for snapshot in snapshots), learned.weights])
    kept = np.isin(np.arange(len(library)), learned.selected)
    colours = theme.group_colours(names, library.is_all_trees)

    thin, faint = (1.5, 0.7) if len(library) <= 30 else (1, 0.45)

    def lines(models: np.ndarray, colour: str, width: float, opacity: float) -> Trace:
        # One trace with gaps draws far sooner than a trace for each model.
        gapped = np.column_stack([weights[models], np.full(models.sum(), np.nan)])
        x, y = np.tile([*episodes, episodes[-1]], models.sum()), _rooted(gapped).ravel().round(4)
        return line(x, y, {"color": colour, "width": width}, opacity=opacity)

    curves = [
        lines(models, colour, width, opacity)
        for among, width, opacity in [(~kept, thin, faint), (kept, 2.6, 1)]
        for index, colour in enumerate(colours)
        if (models := among & (group == index)).any()
    ]
    last = [report.episodes] * len(library), _rooted(learned.weights)
    hover = _weight_hover(library, learned.weights)
    ends = dots(*last, model_colours(library), np.where(kept, 10, 4), hover=hover)
    panel = Panel(
        "weights",
        [*curves, ends, *family_legend(library)],
        {"title": "Episode", "range": [0, 1.01 * report.episodes], "tickformat": ",d"},
        _rooted_axis(weights, 9, "Weight θ (square-root scale)"),
        shapes=[rule("y", 0, {"color": theme.EVALUATION, "width": 1.5}), *_periods(report)[0]],
    )
    table = {
        "model": np.arange(len(library)),
        "group": np.array(names)[group],
        "in_best_subset": kept,
        **{f"weight_after_{episode}": weights[:, at] for at, episode in enumerate(episodes)},
    }
    title = "What the agent thinks of each model (above 0: include; bold: the best subset)"
    return Chart(
        f"{settings.dataset}-EPRL-weights", title, caption(report, settings), [panel], table
    )


def caption(report: Report, settings: Settings) -> str:
    stop = f" · stopped at episode {report.episodes:,}" if report.stopped else ""
    return settings.describe() + stop


def _stretches(report: Report) -> dict[str, np.ndarray]:
    """A row for each stretch of episodes, named by its last. None spans two periods."""
    learned, control = report.learned, report.control
    count = max(_STRETCHES, 8 * len(learned.period_ends))
    even = np.linspace(0, report.episodes, count + 1).round().astype(int)
    ends = np.array(learned.period_ends, dtype=int)
    # An edge next to a period's end would leave a stretch too short to average.
    clear = (np.abs(even[:, np.newaxis] - ends) >= report.episodes / count / 2).all(axis=1)
    edges = np.unique([0, *even[clear], *ends, report.episodes])
    starts, ends = edges[:-1], edges[1:]
    low, high = np.transpose(
        [np.quantile(rewards, [0.1, 0.9]) for rewards in np.split(learned.rewards, ends[:-1])]
    )

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts) / (ends - starts)

    def best(rewards: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.maximum.reduceat(rewards, starts))

    return {
        "episode": ends,
        "epsilon": learned.epsilons[ends - 1],
        "mean_size": mean(learned.sizes),
        "mean_reward": mean(learned.rewards),
        "reward_low": low,
        "reward_high": high,
        "best_so_far": best(learned.rewards),
        "mean_reward_without_learning": mean(control.rewards),
        "best_so_far_without_learning": best(control.rewards),
    }


def _improvements(rewards: np.ndarray) -> tuple[list[int], list[float]]:
    """The corners of the best-so-far curve, at episodes counted from 1."""
    best = np.maximum.accumulate(rewards)
    corners = np.append(np.flatnonzero(np.diff(best, prepend=-1)), len(best) - 1)
    return (corners + 1).tolist(), best[corners].tolist()


def _best_axis(report: Report, baselines: Mapping[str, Result]) -> dict[str, Any]:
    """Close in on the race: the first few episodes may lie far below it."""
    runs = [run.rewards for run in (report.learned, report.control)]
    shown = [run[:first].max() for run in runs for first in (20, None)]
    shown += [baseline.evaluation_accuracy for baseline in baselines.values()]
    return score_axis(ACCURACY, shown, "", 0.1, 0.04)


def _periods(report: Report) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """A line between periods, and a name for each that has room for one."""
    edges = np.unique([0, *report.learned.period_ends, report.episodes]).tolist()
    lines = [rule("x", edge, theme.BASELINE | {"color": theme.OUTLINE}) for edge in edges[1:-1]]
    labels = [
        note(f"Period {number}", end, 1, "top right", xref="x")
        for number, (start, end) in enumerate(pairwise(edges), start=1)
        if end - start > 0.12 * report.episodes
    ]
    return lines, labels


def episode_chart(episode: "Snapshot", library: TrainedLibrary, settings: Settings) -> Chart:
    """The weights that the agent read, what it did with each model, and the vote so far."""
    models, colours = list(range(len(library))), model_colours(library)
    kinds = 2 * episode.explored + episode.included
    so_far = _accuracy_so_far(episode.included, library)
    hover = _weight_hover(library, episode.weights)
    weights = bars(models, _rooted(episode.weights), colours, 0.8, hover=hover, picks_step=True)
    decisions = [
        dots(models, np.where(kinds == kind, row, np.nan), colours, *mark, grows=True)
        for row, (kind, mark) in enumerate(_MARKS.items())
    ]
    style = {"color": theme.EVALUATION, "width": 2.5, "shape": "hv"}
    x = {"range": [-0.6 - 0.008 * len(models), 1.008 * len(models) - 0.4], "showgrid": False}
    x["title"] = "Model, in the order visited"
    x |= {"tickvals": models} if len(models) <= 20 else {}

    def panel(name: str, y: Trace, height: int, *traces: Trace) -> Panel:
        cursor = line([], y["range"], {"color": theme.OUTLINE, "width": 1.5})
        cursor = moving(cursor, -1, x=[[model] * 2 for model in models])
        return Panel(name, [*traces, cursor], x, y, height=height, is_below=True)

    theta = _rooted_axis(episode.weights, 6, "Weight θ")
    rows = row_axis([_DECISIONS[kind] for kind in _MARKS], showgrid=True)
    shares = score_axis(ACCURACY, [0, 1], "Vote so far", 0.02)
    panels = [
        panel("weights", theta, 145, weights, *family_legend(library)),
        panel("decisions", rows, 80, *decisions),
        panel("vote", shares, 100, line(models, so_far.round(6), style, grows=True)),
    ]
    animation = Animation(
        [
            f"{_DECISIONS[kinds[model]]} (θ {episode.weights[model]:+.2g}): "
            + model_name(library, model)
            for model in models
        ],
        f"Reward {so_far[-1]:.1%}, with {episode.included.sum()} of {len(library)} included",
    )
    table = {
        "model": models,
        "weight": episode.weights,
        "random": episode.explored,
        "included": episode.included,
        "evaluation_accuracy_so_far": so_far,
    }
    return Chart(
        f"{settings.dataset}-EPRL-episode-{episode.episode + 1}",
        f"Episode {episode.episode + 1:,}, decision by decision",
        settings.describe(),
        panels,
        table,
        animation if len(library) > 1 else None,
    )


def _accuracy_so_far(included: np.ndarray, library: TrainedLibrary) -> np.ndarray:
    """The reward if the episode had ended after each decision."""
    growing = included & (np.arange(len(library)) <= np.flatnonzero(included)[:, np.newaxis])
    return np.append(0.0, ACCURACY.curve(library.evaluation, growing))[included.cumsum()]


def _rooted(weights: Any) -> np.ndarray:
    """A square-root scale, on which a few large weights do not flatten the rest."""
    return np.sign(weights) * np.sqrt(np.abs(weights))


def _weight_hover(library: TrainedLibrary, weights: np.ndarray) -> list[str]:
    return list(map("{}<br>Weight {:.3g}".format, model_names(library), weights))


def _rooted_axis(weights: np.ndarray, most_ticks: int, title: str) -> dict[str, Any]:
    """Round ticks, well apart, for an axis that holds `_rooted(weights)`."""
    low, high = min(0.0, float(_rooted(weights).min())), max(0.0, float(_rooted(weights).max()))
    span, marks = (high - low) or 1.0, [0.0]
    for mark in (sign * size for size in round_numbers(0, 500)[::-1] for sign in (1, -1)):
        is_apart = np.abs(_rooted(marks) - _rooted(mark)).min() > span / most_ticks
        if is_apart and low <= _rooted(mark) <= high:
            marks.append(mark)
    return {
        "title": title,
        "range": [low - 0.04 * span, high + 0.04 * span],
        "tickvals": _rooted(marks).tolist(),
        "ticktext": [f"{mark:g}".replace("-", "−") for mark in marks],
    }
