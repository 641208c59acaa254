"""A search beside the optimum that exhaustive search finds."""

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import score_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import bars, dots, line
from pruning.experiment.result import Result
from pruning.search.metrics import ACCURACY

COLOUR = "#C2569A"


def optimum_chart(result: Result, optimum: Result) -> Chart:
    """The best evaluation accuracy of each size, and how all the subsets are spread under it."""
    sizes, best = optimum.steps["size"], optimum.steps["evaluation_accuracy"]
    met = np.full(len(sizes), np.nan)
    np.fmax.at(met, result.steps["size"] - 1, result.steps["evaluation_accuracy"])
    census, examples = optimum.selection.details, result.library.evaluation.examples
    hits = np.flatnonzero(census)

    curves = [
        line(sizes, scores, style, name=name, mode="lines+markers", hover="Size %{x}: %{y}")
        for name, scores, style in [
            ("Best subset of each size", best, {"color": COLOUR, "width": 2.5}),
            (f"Met by {theme.plain(result.settings.method)}", met, theme.EVALUATION_LINE),
        ]
    ]
    curves += [
        dots([optimum.size], [optimum.evaluation_accuracy], COLOUR, 17, "star", name="Optimum"),
        dots(
            [result.size], [result.evaluation_accuracy], theme.TEST, 19, "circle-open", name="Kept"
        ),
    ]
    across = {
        "title": "Models in the ensemble",
        "tickvals": sizes[:: 1 + (len(sizes) > 12)].tolist(),
    }
    up = score_axis(ACCURACY, [*best, *met[~np.isnan(met)]], "Evaluation accuracy", 0.1)

    scores = hits / examples
    beats = scores > result.evaluation_accuracy
    colours, hover = np.where(beats, COLOUR, theme.OUTLINE), "%{y:,d} subsets score %{x}"
    counts = {"type": "log", "title": "Subsets (log scale)", "tickformat": ",d"}
    powers = [10**power for power in range(len(str(census.max())))]
    spread = Panel(
        "subsets",
        [bars(scores, census[hits], colours, 0.9 / examples, hover=hover)],
        score_axis(ACCURACY, [scores[0] - 1 / examples, scores[-1] + 1 / examples], up["title"], 0),
        counts | {"range": [-0.4, float(np.log10(census.max())) + 0.2], "tickvals": powers},
        "<b>All subsets</b>" + (", better ones in colour" if beats.any() else ""),
        width=240,
        height=220,
    )
    return Chart(
        f"{result.settings.dataset}-{result.settings.method}-optimum",
        "How close to the true optimum?",
        result.settings.describe(),
        [Panel("sizes", curves, across, up, width=380, height=220), spread],
        {"size": sizes, "best_evaluation_accuracy": best, "method_evaluation_accuracy": met},
    )
