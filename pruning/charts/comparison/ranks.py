"""What `compare` found: the critical-difference diagram, and the test of each pair."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import column_axis, hidden_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import cells, dots, key, line, strokes, words

if TYPE_CHECKING:
    from pruning.comparison.ranks import Ranks

# The diagram's y is in pixels, down from its axis.
_RULER, _BAR_STEP, _ROW_STEP = -52, 12, 23
_PIXELS_A_LETTER, _LONGEST_NARROW_NAME = 8, 20
MOST_PAIRED = 30


def critical_difference_chart(ranks: Ranks) -> Chart:
    """Methods on an axis of mean rank, with a bar of its own for each group that ties."""
    means = ranks.mean_ranks
    table = {"method": list(means.index), "mean_rank": means.tolist()} | {
        f"group_{number}": [method in group for method in means.index]
        for number, group in enumerate(ranks.groups, start=1)
    }
    return Chart(
        "critical-difference",
        "Mean ranks and their ties",
        " · ".join(filter(None, [ranks.caption, f"Nemenyi's test, α = {ranks.alpha:g}"])),
        [_diagram(ranks, is_narrow=False)],
        table,
        narrow=[_diagram(ranks, is_narrow=True)],
    )


def _diagram(ranks: Ranks, is_narrow: bool) -> Panel:
    """The better half is named on the left and the rest on the right, if there is room for both."""
    means, count = ranks.mean_ranks, len(ranks.mean_ranks)
    last = max(count, 1 + ranks.critical_difference)
    names = [_shortened(str(method)) if is_narrow else str(method) for method in means.index]
    rows = count if is_narrow else math.ceil(count / 2)
    first_row = _BAR_STEP * len(ranks.groups) + 24
    bottom = first_row + _ROW_STEP * (rows - 1) + 14
    ticks = range(1, count + 1, math.ceil(count / (7 if is_narrow else 24)))
    end, (low, high) = 1 + ranks.critical_difference, (_RULER - 4, _RULER + 4)
    ruler = [(1, low), (1, high), (1, _RULER), (end, _RULER), (end, low), (end, high)]
    axis = [[(1, 0), (count, 0)], *([(tick, 0), (tick, -6)] for tick in ticks)]
    traces = [
        strokes([*axis, ruler], {"color": theme.EVALUATION, "width": 1.5}, cliponaxis=False),
        words(ticks, [-17] * len(ticks), list(map(str, ticks)), "middle center", 14),
        words([1], [_RULER - 14], [f"Critical difference {end - 1:.2f}"], size=14, gap=0),
    ]
    for place, (name, mean) in enumerate(zip(map(theme.plain, names), means, strict=True)):
        on_left = place < rows
        row = first_row + _ROW_STEP * (place if on_left else count - 1 - place)
        edge, side = (1, "middle left") if on_left else (count, "middle right")
        label = f"<b>{name}</b> {mean:.2f}" if on_left else f"{mean:.2f} <b>{name}</b>"
        traces.append(line([mean, mean, edge], [0, row, row], {"color": theme.OUTLINE, "width": 1}))
        traces.append(words([edge], [row], [label], side, 14, in_margin=True))
    for number, group in enumerate(ranks.groups, start=1):
        tied = means[list(group)].agg(["min", "max"]), [_BAR_STEP * number + 3] * 2
        hover = f"{len(group)} methods, {theme.plain(group[0])} to {theme.plain(group[-1])}"
        bar = {"color": theme.TEST, "width": 5}
        traces.append(dots(*tied, theme.TEST, 7, mode="lines+markers", line=bar, hover=hover))
    traces.append(dots(means, [0] * count, theme.EVALUATION, 7))
    margin = (_PIXELS_A_LETTER - is_narrow) * (max(map(len, names)) + 8)
    title = f"Rank 1 is best. A bar: no significant difference at α\u00a0=\u00a0{ranks.alpha:g}."
    x = {"range": [1 - 0.01 * last, 1.01 * last], "showticklabels": False, "showline": False}
    y, margins = hidden_axis(bottom, _RULER - 24), (margin, 0 if is_narrow else margin)
    return Panel(
        "ranks", traces, x | {"title": title}, y, height=bottom - _RULER + 24, margins=margins
    )


def _shortened(name: str) -> str:
    """The end stays, since that is where a method's settings differ."""
    half = _LONGEST_NARROW_NAME // 2
    return name if len(name) <= _LONGEST_NARROW_NAME else f"{name[: half - 1]}…{name[-half:]}"


def pairs_chart(ranks: Ranks) -> Chart:
    """A square for each pair of methods, shaded by what Wilcoxon's test says of it."""
    pairs, methods = ranks.pairs, list(ranks.mean_ranks.index)
    count, names = len(methods), [theme.plain(method) for method in methods]
    sign, (scale, digits) = -1 if ranks.lower_is_better else 1, _units(ranks)
    strength = np.full((count - 1, count - 1), None)
    gaps, notes = (np.full(strength.shape, "", dtype=object) for _ in range(2))
    for pair in pairs.itertuples():
        # Below the diagonal, where every square is near both of its labels.
        column, row = methods.index(pair.first), methods.index(pair.second) - 1
        strength[row, column] = int(pair.p_value < ranks.alpha) + int(pair.significant)
        gaps[row, column] = f"{sign * scale * pair.difference:z.{digits}f}".replace("-", "−")
        notes[row, column] = (
            f"{names[column]} against {names[row + 1]}: {gaps[row, column]}<br>"
            f"{pair.wins} wins, {pair.ties} ties, {pair.losses} losses<br>"
            f"p = {pair.p_value:.2g}; corrected, {pair.holm_p_value:.2g}"
        )
    shades = {
        "Not significant": "rgba(131, 145, 167, 0.12)",
        "Significant alone": "rgba(99, 102, 241, 0.25)",
        "Significant after Holm's correction": "rgba(99, 102, 241, 0.62)",
    }
    squares = cells(strength, [*shades.values()], 0, 2, xgap=2, ygap=2, text=gaps, hover=notes)
    squares["textfont"]["size"] = 13 if count < 13 else 11
    panel = Panel(
        "pairs",
        [squares, *map(key, shades, shades.values())],
        column_axis(names[:-1], showline=False),
        row_axis(names[1:]),
        height=40 + (count - 1) * (32 if count < 13 else 22),
    )
    caption = " · ".join(filter(None, [ranks.caption, f"Wilcoxon's test, α = {ranks.alpha:g}"]))
    unit = f"{'points of ' if scale > 1 else ''}{ranks.metric.label}" if ranks.metric else "score"
    return Chart(
        "pairs", f"Each pair: the column's lead in {unit}", caption, [panel], pairs.to_dict("list")
    )


def _units(ranks: Ranks) -> tuple[int, int]:
    """What a gap is multiplied by, and its decimals."""
    if ranks.metric:
        return ranks.metric.gap_scale, 1 if ranks.metric.is_share else 3
    widest = ranks.pairs["difference"].abs().max() or 1
    return 1, max(0, 1 - math.floor(math.log10(widest)))


CHARTS = {"ranks": critical_difference_chart, "pairs": pairs_chart}
