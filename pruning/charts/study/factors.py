"""The greedy variants' mean rank or size by direction, evaluation set, measure and their pairs."""

from itertools import combinations

import pandas as pd

from pruning.charts import theme
from pruning.charts.axes import column_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, bars, key, words
from pruning.study.tables import FACTORS, Tables

_QUANTITIES = {
    "rank": ("Mean rank by direction, set and measure (lower is better)", "Mean rank"),
    "size": ("Mean size by direction, set and measure", "Models kept"),
}
_LEVEL_COLOURS = {
    "direction": (theme.TEST, "#B4B6F9"),
    "set": ("#0F8B8D", "#8FD3D0", "#B5A800"),
}


def factors_chart(tables: Tables, quantity: str) -> Chart:
    """A panel for each factor that has several levels, and then for each pair of those."""
    variants = tables.of_variants
    values = variants.ranks if quantity == "rank" else variants.size
    varied = [name for name in FACTORS if variants.variants[name].nunique() > 1] or [*FACTORS]
    sets = [*combinations(varied, 1), *combinations(varied, 2)]
    means = {factors: variants.by(values, *factors).mean() for factors in sets}
    top = 1.2 * max(series.max() for series in means.values())
    colours = {
        level: palette[index % len(palette)]
        for factor, palette in _LEVEL_COLOURS.items()
        if factor in varied
        for index, level in enumerate(variants.variants[factor].unique())
    }
    title, axis_title = _QUANTITIES[quantity]
    y = {"title": axis_title, "range": [0, top]}
    panels: list[Panel] = []
    for factors, series in means.items():
        traces, names = _bars(series, colours)
        traces += [] if panels else list(map(key, colours, colours.values()))
        heading = " and ".join(FACTORS[factor] for factor in factors).capitalize()
        width = 290 if len(panels) % 3 else 200
        panels.append(
            Panel(heading, traces, column_axis(names), y, f"<b>{heading}</b>", width, 150)
        )
    rows = pd.concat([series.set_axis(_names(series)) for series in means.values()])
    table = {"variants": list(rows.index), f"mean_{quantity}": rows.tolist()}
    return Chart(f"{quantity}-by-factor", title, tables.describe(), panels, table)


def _bars(means: pd.Series, colours: dict[str, str]) -> tuple[list[Trace], list[str]]:
    """Bars in a cluster for each level of the last factor, coloured by the first."""
    first, last = (means.index.get_level_values(level) for level in (0, -1))
    (within, levels), (cluster, names) = pd.factorize(first), pd.factorize(last)
    side_by_side = len(levels) if means.index.nlevels > 1 else 1
    width = 0.86 / side_by_side if side_by_side > 1 else 0.6
    offsets = (within - (side_by_side - 1) / 2) * width if side_by_side > 1 else 0
    places, shades = cluster + offsets, [colours.get(level, theme.EVALUATION) for level in first]
    hover = {"hovertext": _names(means), "hover": "%{hovertext}: %{y:.2f}"}
    texts = [f"{mean:.{0 if mean >= 100 else 1}f}" for mean in means]
    traces = [
        bars(places, means.round(4), shades, 0.94 * width, **hover),
        words(places, means.round(4), texts, "top center", 11, gap=0),
    ]
    return traces, [name.removesuffix(" set") for name in names]


def _names(means: pd.Series) -> list[str]:
    return [" · ".join(key) if isinstance(key, tuple) else key for key in means.index]
