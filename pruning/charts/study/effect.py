"""A parameter's effect across the datasets of a study."""

import numpy as np

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.comparison.sweep import WIDTHS, legible, value_axis
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, Trace
from pruning.comparison.axes import Axis
from pruning.parameters import Parameter
from pruning.study.effects import Effect

_MOST_NAMED = 7
_UNNAMED = Look("Each dataset", theme.OUTLINE, "circle", "solid")
_MEAN = Look("Mean", theme.TEST, "circle", "solid")


def effect_chart(effect: Effect) -> Chart:
    """Datasets differ in level far more than in effect, so each is drawn about its own mean."""
    title = effect.words
    title = title.capitalize() if len(title) > 1 else title
    axis = Axis.of(Parameter(effect.parameter, title, "", None), effect.values)
    across, places = value_axis(axis, effect.caveat)
    x, metric = list(places.values()), effect.metric
    columns = [effect.scores.columns[effect.values.index(value)] for value in axis.values]
    scores, sizes = effect.scores[columns], effect.sizes[columns]
    gaps = metric.gap_scale * scores.sub(scores.mean(axis=1), axis=0)
    is_named = len(scores) <= _MOST_NAMED
    traces: list[Trace] = []
    kept: list[Trace] = []
    for turn, dataset in enumerate(scores.index):
        look = Look.nth(dataset, turn) if is_named else _UNNAMED
        texts = [f"{theme.plain(dataset)}: {metric.write(score)}" for score in scores.loc[dataset]]
        is_listed = is_named or not turn
        traces.append(look.line(x, gaps.loc[dataset], 1.3, 6, hover=texts, showlegend=is_listed))
        kept.append(look.line(x, sizes.loc[dataset], 1.3, 6, showlegend=False, hover="%{y:.1f}"))
    texts = list(map(metric.write, scores.mean()))
    traces.append(_MEAN.line(x, gaps.mean(), 4, 10, hover=texts, legendrank=1))
    kept.append(_MEAN.line(x, sizes.mean(), 4, 10, showlegend=False, hover="%{y:.1f}"))
    reach = 1.1 * max(np.abs(gaps.to_numpy()).max(), 0.01 * metric.gap_scale)
    up: Trace = {"title": f"{metric.title} less its mean{' (points)' if metric.is_share else ''}"}
    up |= {"range": [-reach, reach], "zeroline": True, "zerolinecolor": theme.OUTLINE}
    beside = legible(across, WIDTHS[1]) | {"title": axis.title}
    counts = {"title": "Models kept", "range": [0, 1.1 * sizes.max(axis=None)]}
    panels = [
        Panel("scores", traces, legible(across, WIDTHS[0]), up, width=WIDTHS[0]),
        Panel("sizes", kept, beside, counts, width=WIDTHS[1], height=170),
    ]
    table = {
        "dataset": scores.index.repeat(len(columns)).tolist(),
        effect.parameter: columns * len(scores),
        f"test_{metric.name}": scores.to_numpy().ravel(),
        "models_kept": sizes.to_numpy().ravel(),
    }
    name = f"effect-{effect.parameter}-{effect.series}"
    return Chart(name, effect.title, effect.caption, panels, table)
