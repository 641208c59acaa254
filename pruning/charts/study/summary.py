"""A study's figures: rank against size, family mix, curves and EPRL's periods."""

from collections.abc import Sequence

import pandas as pd

from pruning.charts import theme
from pruning.charts.axes import count_axis, padded, row_axis
from pruning.charts.chart import Chart, with_columns
from pruning.charts.comparison.searches import search_panels
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, bars, dots, line, margin_names, words
from pruning.study.tables import Tables

_RIVAL = {"color": theme.EVALUATION, "width": 1.5}
_RANK = "Mean rank (1 is best)"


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
    shares, rows = kept.div(kept.sum(axis=1), axis=0), list(range(len(kept)))
    traces = [
        bars(
            rows,
            shares[family].round(4),
            colour,
            0.8,
            orientation="h",
            name=theme.plain(family),
            text=list(map(_number_if_room, kept[family], shares[family])),
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={"color": "#000000", "size": 12},
            hover=[f"{count:.2f} models" for count in kept[family]],
        )
        for family, colour in zip(kept, theme.group_colours(list(kept)), strict=True)
    ]
    x = {"title": "Share of the ensemble (numbers: mean models kept)", "tickformat": ".0%"}
    y = row_axis([theme.plain(name) for name in kept.index])
    panel = Panel("mix", traces, x | {"range": [0, 1]}, y, height=30 + 26 * max(len(rows), 3))
    what = "measure" if by_measure else "method"
    table = with_columns({what: list(kept.index)}, kept.to_dict("list"), "family")
    about = f"family-mix-by-{what}", f"Family mix by {what}", tables.describe()
    return Chart(*about, [panel], table, layout={"barmode": "stack"})


def _number_if_room(number: float, share_of_width: float) -> str:
    text = f"{number:.1f}"
    return text if share_of_width > 0.025 * len(text) else ""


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
