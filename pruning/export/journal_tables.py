"""Results, repeats and ranks as the tables that journals print."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pruning.charts.run.overlay import names_of
from pruning.charts.run.record import write_interval
from pruning.comparison.ranks import Ranks, describe_p, rank
from pruning.export.tables import CaptionedTable, Printed, TableColumn
from pruning.parameters import as_text

if TYPE_CHECKING:
    from pruning.comparison.findings import Findings
    from pruning.experiment.result import Result, Standing
    from pruning.search.metrics import Metric

_MOST_DECIMALS = 6


def ranks_table(ranks: Ranks, reference: Any = None) -> CaptionedTable:
    """Datasets by methods, with the mean, the mean rank and win/tie/loss below a rule.

    Those are against the best method or a `reference`, which comes first and has marks of
    significance. The best gets none, since it was picked after looking.
    """
    first, metric = ranks.mean_ranks.index[0] if reference is None else reference, ranks.metric
    against, order = ranks.against(first), [first, *ranks.mean_ranks.index.drop(first)]
    counts = against[["wins", "ties", "losses"]].rename(columns=str.title)
    marks = against["significant"] & (reference is not None)
    ranks = replace(ranks, scores=ranks.scores[order], mean_ranks=ranks.mean_ranks[order])
    scale, digits = units(metric) if metric else (1, _decimals(ranks.scores))
    table = scores_table(ranks.scores, ranks.deviations, ranks.lower_is_better, scale, digits)
    below = {"Mean rank": _row(ranks.mean_ranks, 2, ranks.mean_ranks == ranks.mean_ranks.min())}
    below["Win/tie/loss"] = [
        Printed("/".join(map(str, counts.loc[method])) + ("*" if marks[method] else ""))
        if method != first
        else None
        for method in ranks.scores
    ]
    numbers = {"Mean rank": ranks.mean_ranks} | dict(counts.reindex(ranks.mean_ranks.index).items())
    has_spread = ranks.deviations is not None and ranks.deviations.notna().any(axis=None)
    what = (
        _scored(metric)
        if metric
        else f"Scores ({'lower' if ranks.lower_is_better else 'higher'} is better)"
    )
    spread = ", as mean ± standard deviation over the repeats" if has_spread else ""
    star = " A star marks a difference from it by Wilcoxon's test, with Holm's correction."
    star = "" if reference is None else star
    caption = (
        f"{what}{spread}. The best of each row is in bold. Wins, ties and losses are against "
        f"{first}.{star} Friedman's test: {describe_p(ranks.p_value)}. Nemenyi's critical "
        f"difference is {ranks.critical_difference:.2f} at α = {ranks.alpha:g}."
    )
    return CaptionedTable(
        _extended(table.columns, below),
        f"{caption} Study: {ranks.caption}." if ranks.caption else caption,
        "scores",
        table.footer + len(below),
        _extended(table.numbers or (), {name: list(row) for name, row in numbers.items()}),
    )


def scores_table(
    scores: pd.DataFrame,
    deviations: pd.DataFrame | None,
    lower_is_better: bool,
    scale: int,
    digits: int,
) -> CaptionedTable:
    """Datasets by methods and then their means, with each row's best in bold. It has no caption."""
    names = [*map(str, scores.index), "(Mean)" if "Mean" in scores.index else "Mean"]
    values = pd.concat([scores, scores.mean().to_frame().T], ignore_index=True)
    places = rank(-values if lower_is_better else values)
    is_best = places.eq(places.min(axis=1), axis=0) & (len(values.columns) > 1)
    columns, numbers = [TableColumn("Dataset", names)], [TableColumn("Dataset", names)]
    spreads = []
    for method in scores:
        spread = [*(scores[method] * np.nan if deviations is None else deviations[method]), np.nan]
        cells = _row(scale * values[method], digits, is_best[method], np.multiply(scale, spread))
        columns.append(TableColumn(str(method), cells))
        numbers.append(TableColumn(str(method), list(values[method])))
        if not np.isnan(spread).all():
            spreads.append(TableColumn(f"{method} (sd)", spread))
    return CaptionedTable(columns, "", footer=1, numbers=[*numbers, *spreads])


def findings_table(found: Findings) -> CaptionedTable:
    """A row for each method, or each combination of values, with its gap from the reference."""
    summary, metric = found.summary, found.comparison.metric
    (scale, digits), test = units(metric), summary[f"test_{metric.name}"]
    entries = [entry for row in found.rows.values() for entry in row.entries.values()]
    keys, spread = found.keys, [entry.deviation() for entry in entries]
    ends = (scale * summary[name].astype(float) for name in ("gap", "gap_low", "gap_high"))
    gaps = [
        None
        if math.isnan(gap)
        else Printed(
            f"{gap:+z.{digits}f} [{low:z.{digits}f}, {high:z.{digits}f}]".replace("-", "−")
        )
        for gap, low, high in zip(*ends, strict=True)
    ]
    is_best = np.isclose(metric.sign * test, (metric.sign * test).max(), rtol=1e-12)
    columns = [
        *(
            TableColumn(
                key if len(key) < 2 else key.replace("_", " ").capitalize(),
                [*map(as_text, summary[key])],
            )
            for key in keys
        ),
        TableColumn("Kept", _row([entry.mean("size") for entry in entries], 1)),
        TableColumn("Test", _row(scale * test, digits, is_best, np.multiply(scale, spread))),
        TableColumn("Gap [95% interval]", gaps),
        TableColumn(
            "p",
            list(summary["p_value"].astype(float)),
            lambda p: f"{p:.3f}" if p >= 0.001 else "<0.001",
        ),
        TableColumn("Verdict", list(summary["verdict"])),
    ]
    over = ", as mean ± standard deviation over the seeds" if found.comparison.seeds > 1 else ""
    caption = (
        f"{_scored(metric)}{over}, and the mean number of models kept. The best is in bold. Gaps "
        f"are paired differences from the reference. {found.comparison.describe()}."
    )
    label = f"{found.comparison.first.settings.dataset}-{'-'.join(keys)}"
    return CaptionedTable(columns, caption, label)


def results_table(results: Sequence[Result]) -> CaptionedTable:
    """A row for each result, and below a rule the baselines, if they share them."""
    metric, (names, shared) = results[0].metric, names_of(results)
    rows = [(name, each.standings["Pruned"]) for name, each in zip(names, results, strict=True)]
    baselines: list[list[tuple[str, Standing]]] = [
        [*each.standings.items()][1:] for each in results
    ]
    below = baselines[0] if all(each == baselines[0] for each in baselines) else []
    labels, standings = zip(*rows, *below, strict=True)
    sizes, evaluation, test, intervals = zip(*standings, strict=True)
    (scale, digits), utility = units(metric), metric.sign * np.array(test)
    columns = [
        TableColumn("Method", labels),
        TableColumn("Kept", sizes),
        TableColumn("Evaluation", _row(np.multiply(scale, evaluation), digits)),
        TableColumn("Test", _row(np.multiply(scale, test), digits, utility == utility.max())),
        TableColumn(
            "95% interval",
            [Printed(write_interval(metric, *each).replace("%", "")) for each in intervals],
        ),
    ]
    caption = (
        f"{metric.title}{' (%)' if metric.is_share else ''} on the rows that guided the choice "
        f"and on the test rows. The best test score is in bold. {shared}."
    )
    label = "-".join(
        dict.fromkeys([results[0].settings.dataset, *(r.settings.method for r in results)])
    )
    return CaptionedTable(columns, caption, label, len(below))


def _scored(metric: Metric) -> str:
    remark = " (%)" if metric.is_share else " (lower is better)" if metric.lower_is_better else ""
    return f"Test {metric.label}{remark}"


def units(metric: Metric) -> tuple[int, int]:
    """What a score is multiplied by, and its decimals."""
    return metric.gap_scale, 1 if metric.is_share else 3


def _decimals(scores: pd.DataFrame) -> int:
    """Those that give a typical score three digits, and no more than the scores have."""
    typical = np.median(np.abs(scores.to_numpy())) or 1
    most = int(np.clip(2 - math.floor(math.log10(typical)), 1, _MOST_DECIMALS))
    return next((n for n in range(1, most) if np.allclose(scores.round(n), scores, 0, 1e-12)), most)


def _row(values: Any, digits: int, is_bold: Any = False, spreads: Any = np.nan) -> list[Any]:
    return [
        Printed(f"{value:z.{digits}f}", bool(bold), "" if np.isnan(sd) else f"{sd:.{digits}f}")
        for value, bold, sd in np.broadcast(values, is_bold, spreads)
    ]


def _extended(columns: Sequence[TableColumn], rows: dict[str, list[Any]]) -> list[TableColumn]:
    """With more rows, each of which has its name in the first column and may end early."""
    padded = [[name, *cells, *[None] * len(columns)] for name, cells in rows.items()]
    return [
        column._replace(values=[*column.values, *(row[at] for row in padded)])
        for at, column in enumerate(columns)
    ]
