"""One episode of EPRL, replayed decision by decision."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import row_axis
from pruning.charts.chart import Animation, Chart
from pruning.charts.eprl.weight_scale import rooted, rooted_axis
from pruning.charts.grid import Panel
from pruning.charts.marks import bars, dots, line, moving
from pruning.charts.run.members import family_legend, model_colours, model_names
from pruning.experiment.settings import Settings
from pruning.explain.move import model_name
from pruning.library.members import TrainedLibrary
from pruning.search.metrics import ACCURACY

if TYPE_CHECKING:
    from pruning.search.eprl import Snapshot

# By 2 × explored + included. The first, the commonest by far, leaves no mark.
_DECISIONS = (
    "Left out by weight",
    "Included by weight",
    "Left out at random",
    "Included at random",
)
_MARKS = {1: (10, "circle"), 3: (10, "diamond"), 2: (6, "x-thin-open")}


def episode_chart(episode: Snapshot, library: TrainedLibrary, settings: Settings) -> Chart:
    """The weights that the agent read, what it did with each model, and the vote so far."""
    models, colours = list(range(len(library))), model_colours(library)
    kinds, so_far = (
        2 * episode.explored + episode.included,
        _accuracy_so_far(episode.included, library),
    )
    hover = {"hovertext": model_names(library), "hover": "%{hovertext}<br>Weight %{customdata:.3g}"}
    weights = bars(
        models, rooted(episode.weights), colours, 0.8, customdata=episode.weights, **hover
    )
    decisions = [
        dots(models, np.where(kinds == kind, row, np.nan), colours, *mark, grows=True)
        for row, (kind, mark) in enumerate(_MARKS.items())
    ]
    vote = line(models, so_far.round(6), {"color": theme.EVALUATION, "width": 2.5, "shape": "hv"})
    x = {"range": [-0.6 - 0.008 * len(models), 1.008 * len(models) - 0.4], "showgrid": False}
    x |= {"title": "Model, in the order visited"} | (
        {"tickvals": models} if len(models) <= 20 else {}
    )
    shares = {
        "range": [0, 1.03],
        "tickvals": [0, 0.5, 1],
        "tickformat": ".0%",
        "title": "Vote so far",
    }
    panels = []
    for name, traces, y, height in [
        (
            "weights",
            [weights | {"picks_step": True}, *family_legend(library)],
            rooted_axis(episode.weights, 6, "Weight θ"),
            145,
        ),
        (
            "decisions",
            decisions,
            row_axis([_DECISIONS[kind] for kind in _MARKS], showgrid=True),
            80,
        ),
        ("vote", [vote | {"grows": True}], shares, 100),
    ]:
        cursor = line([], y["range"], {"color": theme.OUTLINE, "width": 1.5})
        cursor = moving(cursor, -1, x=[[model] * 2 for model in models])
        panels.append(Panel(name, [*traces, cursor], x, y, height=height, is_below=True))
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
