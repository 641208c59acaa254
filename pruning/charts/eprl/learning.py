"""What EPRL's agent earns and learns, episode by episode."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.eprl.weight_scale import rooted, rooted_axis
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, band, dots, line, note, rule
from pruning.charts.run import optimum
from pruning.charts.run.members import family_legend, model_colours, model_names
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.control import Report
from pruning.library.members import TrainedLibrary
from pruning.round_numbers import round_step

_STRETCHES = 150
_MOST_WEIGHT_POINTS = 30_000
_LEARNER = {"color": "#1F86D1", "width": 2.5}
_BAND = "rgba(31, 134, 209, 0.16)"
_BASELINES = (
    {"color": "#D98A00", "dash": "2px,3px"},
    {"color": optimum.COLOUR, "dash": "10px,3px,2px,3px"},
)


def reward_chart(report: Report, baselines: Mapping[str, Result], settings: Settings) -> Chart:
    """Reward, ε and the best so far, with and without learning. `baselines` are drawn as levels."""
    table = _stretches(report)
    episodes, last = table["episode"], max(2, report.episodes)
    hover = "Episode %{x:,d}: %{y:.1%}"
    spread = table["reward_low"], table["reward_high"]
    means = [
        band(episodes, *spread, _BAND, name="Middle 80% of its rewards", legendrank=2),
        line(episodes, table["mean_reward"], _LEARNER, name="EPRL", legendrank=1, hover=hover),
        line(
            episodes,
            table["mean_reward_without_learning"],
            theme.EVALUATION_LINE,
            name="No learning",
            hover=hover,
        ),
    ]
    epsilon = line(episodes, table["epsilon"], {"color": theme.EVALUATION}, hover="ε %{y:.2f}")
    race = [
        line(
            [1, last],
            [baseline.evaluation_accuracy] * 2,
            style | {"width": 1.8},
            name=name,
            hover="%{y:.1%}",
        )
        for (name, baseline), style in zip(baselines.items(), _BASELINES, strict=False)
    ]
    for run, style in [(report.learned, _LEARNER), (report.control, theme.EVALUATION_LINE)]:
        race.append(line(*_improvements(run.rewards), style | {"shape": "hv"}, hover=hover))

    lines, labels = _periods(report)
    along = {"title": "Episode", "range": [0, last], "nticks": 5, "tickformat": ",d"}
    accuracy = {"title": "Evaluation accuracy", "tickformat": ".0%"}
    logged = {"title": "Episode (log scale)", "type": "log", "range": [0, math.log10(last)]}
    logged |= {"tickvals": [10**power for power in range(len(str(last)))], "tickformat": "~s"}
    low: Trace = {"height": 60, "is_below": True, "notes": labels, "shapes": lines}
    panels = [
        Panel("reward", means, along, accuracy, "<b>Mean reward</b>", 380, 210, shapes=lines),
        Panel("epsilon", [epsilon], along, _epsilon_axis(table["epsilon"].max()), **low),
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
        x, y = np.tile([*episodes, episodes[-1]], models.sum()), rooted(gapped).ravel().round(4)
        return line(x, y, {"color": colour, "width": width}, opacity=opacity)

    curves = [
        lines(models, colour, width, opacity)
        for among, width, opacity in [(~kept, thin, faint), (kept, 2.6, 1)]
        for index, colour in enumerate(colours)
        if (models := among & (group == index)).any()
    ]
    ends = dots(
        [report.episodes] * len(library),
        rooted(learned.weights),
        model_colours(library),
        np.where(kept, 10, 4),
        customdata=learned.weights,
        hovertext=model_names(library),
        hover="%{hovertext}<br>Weight %{customdata:.3g}",
    )
    panel = Panel(
        "weights",
        [*curves, ends, *family_legend(library)],
        {"title": "Episode", "range": [0, 1.01 * report.episodes], "tickformat": ",d"},
        rooted_axis(weights, 9, "Weight θ (square-root scale)"),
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


def _epsilon_axis(highest: float) -> dict[str, Any]:
    """An axis with a tick at each end, as a low panel has room for no more."""
    top = float(f"{highest:.1g}") if highest else 1
    top = top if top >= highest else top + 10 ** math.floor(math.log10(top))
    return {"title": "ε", "range": [-0.1 * top, 1.05 * top], "tickvals": [0, top]}


def caption(report: Report, settings: Settings) -> str:
    return settings.describe() + (f" · stopped at episode {report.episodes:,}" * report.stopped)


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
    room = max(max(shown) - min(shown), 0.04)
    low, high = max(shown) - 1.15 * room, max(shown) + 0.08 * room
    step = int(round_step(100 * (high - low), 8, least=1))
    marks = [mark / 100 for mark in range(0, 101, step) if low <= mark / 100 <= high]
    return {"range": [low, high], "tickvals": marks, "tickformat": ".0%"}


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
