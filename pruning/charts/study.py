"""A study's figures: ranks, sizes, families and curves by method, and the parameters' effects."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from pruning.charts import theme
from pruning.charts.axes import column_axis, count_axis, padded
from pruning.charts.chart import Chart, with_columns
from pruning.charts.comparison.searches import search_panels
from pruning.charts.comparison.standings import mix_panel
from pruning.charts.comparison.sweep import value_axis, value_panels
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, Trace, bars, dots, key, line, margin_names, words
from pruning.comparison.axes import Axis
from pruning.parameters import Parameter
from pruning.study.effects import Effect
from pruning.study.tables import FACTORS, Tables

_RIVAL = {"color": theme.EVALUATION, "width": 1.5}
_RANK = "Mean rank (1 is best)"
_QUANTITIES = {
    "rank": ("Mean rank by direction, set and measure (lower is better)", "Mean rank"),
    "size": ("Mean size by direction, set and measure", "Models kept"),
}
_LEVEL_COLOURS = {
    "direction": (theme.TEST, "#B4B6F9"),
    "set": ("#0F8B8D", "#8FD3D0", "#B5A800"),
}
_MOST_NAMED = 7
_UNNAMED = Look("Each dataset", theme.OUTLINE, "circle", "solid")
_MEAN = Look("Mean", theme.TEST, "circle", "solid")


def rank_against_size_chart(tables: Tables) -> Chart:
    """A point a method. The best are at the top left."""
    means = pd.DataFrame({"mean_size": tables.size.mean(), "mean_rank": tables.ranks.mean()})
    means = means.reset_index(names="method")
    # The best choose the side of their names first.
    together = means.groupby(["mean_rank", "mean_size"])["method"].agg(list).reset_index()
    points, names = (together["mean_size"], together["mean_rank"]), []
    for methods in (list(map(theme.plain, each)) for each in together["method"]):
        names.append(
            ",<br>".join(", ".join(methods[at : at + 2]) for at in range(0, len(methods), 2))
        )
    hover = "%{hovertext}<br>%{x:.1f} models, rank %{y:.2f}"
    panel = Panel(
        "methods",
        [
            dots(*points, theme.TEST, 9, hovertext=names, hover=hover),
            words(*points, names, gap=9, avoids_marks=True),
        ],
        count_axis(points[0].max(), "Mean number of models kept (log scale)", 0.1, points[0].min()),
        {"title": _RANK, "range": padded(points[1], 0.08)[::-1]},
        height=max(340, 20 * len(names)),
    )
    table = means.to_dict("list")
    return Chart("rank-against-size", "Rank against size", tables.describe(), [panel], table)


def family_mix_chart(tables: Tables, by_measure: bool = False) -> Chart:
    """How many models of each family are kept, by method or by the variants' measure."""
    kept = pd.DataFrame(
        {
            family: (tables.by(table, "measure") if by_measure else table).mean()
            for family, table in tables.families.items()
        }
    )
    panel = mix_panel(list(kept.index), list(kept), kept.to_numpy(), "{:.1f}")
    panel = replace(
        panel, x={**panel.x, "title": "Share of the ensemble (numbers: mean models kept)"}
    )
    what = "measure" if by_measure else "method"
    table = with_columns({what: list(kept.index)}, kept.to_dict("list"), "family")
    return Chart(
        f"family-mix-by-{what}", f"Family mix by {what}", tables.describe(), [panel], table
    )


def periods_chart(tables: Tables, learner: str, baselines: Sequence[str]) -> Chart:
    """Mean ranks after each of the learner's periods."""
    ranks = tables.ranks_by_period(learner, baselines)
    periods, span = ranks.index.tolist(), padded(ranks.to_numpy(), 0.1)
    traces, names = [], []
    for turn, (method, own) in enumerate(ranks.items(), start=1):
        is_learner = method == learner
        style = theme.TEST_LINE if is_learner else _RIVAL | {"dash": Look.nth("", turn).dash}
        hover = f"{theme.plain(method)}, period %{{x}}: rank %{{y:.2f}}"
        traces.append(line(periods, own.round(4), style, mode="lines+markers", hover=hover))
        label = f"{theme.plain(method)}: {own.iloc[-1]:.2f}"
        names.append((own.iloc[-1], label, theme.TEST if is_learner else theme.INK))
    x = {"title": "Period", "tickvals": periods, "range": (ends := padded(periods, 0.03))}
    panel = Panel(
        "periods",
        [*traces, margin_names(ends[1], span, names)],
        x,
        {"title": _RANK, "range": span[::-1]},
        margins=(0, 60 + 7 * max(map(len, ranks))),
    )
    table = with_columns({"period": periods}, ranks.to_dict("list"), "method")
    return Chart("rank-by-period", "Rank after each period", tables.describe(), [panel], table)


def curves_chart(tables: Tables, dataset: str, methods: Sequence[str]) -> Chart:
    """The mean searches on one dataset, a panel a method."""
    entries = [tables.contender(dataset, method) for method in methods]
    panels, table = search_panels(entries, "method", str, height=270)
    is_whole = all(run.positions for entry in entries if entry.has_curve for run in entry.runs)
    title = f"{tables.metric.title} along the search on {dataset}"
    title += "" if is_whole else ", in the repeats whose curves were stored"
    table = {name.removeprefix("at_"): column for name, column in table.items()}
    return Chart(f"{dataset}-curves", title, tables.describe(), panels, table)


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
    panels = value_panels(axis, across, Panel("scores", traces, y=up), kept)
    table = {
        "dataset": scores.index.repeat(len(columns)).tolist(),
        effect.parameter: columns * len(scores),
        f"test_{metric.name}": scores.to_numpy().ravel(),
        "models_kept": sizes.to_numpy().ravel(),
    }
    name = f"effect-{effect.parameter}-{effect.series}"
    return Chart(name, effect.title, effect.caption, panels, table)
