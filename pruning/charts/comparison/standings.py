"""Charts of a Comparison with a row for each contender."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import row_axis, score_axis
from pruning.charts.chart import Chart, with_columns
from pruning.charts.comparison import contenders
from pruning.charts.grid import HALF, Panel
from pruning.charts.marks import Trace, bars, dots, line, merged, strokes, words
from pruning.charts.run.axes import CEILING_NAME
from pruning.comparison.axes import Axis
from pruning.comparison.comparison import Comparison, Contender, Judgement, means
from pruning.comparison.paired import Verdict
from pruning.search.metrics import Metric

_BETTER, _WORSE = "#1B9E8A", "#E4572E"
_MARKS = {
    Verdict.BETTER: (_BETTER, "circle"),
    Verdict.PERHAPS_BETTER: (_BETTER, "circle-open"),
    Verdict.NOISE: (theme.EVALUATION, "circle-open"),
    Verdict.PERHAPS_WORSE: (_WORSE, "circle-open"),
    Verdict.WORSE: (_WORSE, "circle"),
}


def gap_chart(comparison: Comparison, reference: str, axis: Axis | None = None) -> Chart:
    """Each contender's test score, and its paired gap from the reference with an interval.

    Methods are ranked. The values on an axis keep their order.
    """
    entries = list(comparison.entries.values()) if axis else comparison.ranked()
    called = axis.phrase(reference) if axis else reference
    judged, metric = comparison.against(reference), comparison.metric
    # A stroke at each row, broken where it would cross the words.
    zeros = ([(0, row - 0.18), (0, row + 0.42)] for row in range(len(entries)))
    traces = [strokes(zeros, {"color": theme.OUTLINE, "width": 1.2})]
    for row, entry in enumerate(entries):
        traces += _gap(row, entry, judged.get(entry.name))
    ends = [
        0.0,
        *(metric.gap_scale * end for gap, _ in judged.values() for end in (gap.low, gap.high)),
    ]
    room = 0.18 * max(max(ends) - min(ends), 0.04 * metric.gap_scale)
    names = row_axis([_on_two_lines(contenders.full_name(entry)) for entry in entries], 0.7)
    shown = [run.test for entry in entries for run in entry.runs]
    scores = score_axis(metric, shown + contenders.ceilings(entries), f"Test {metric.label}")
    gaps = {"range": [min(ends) - room, max(ends) + room], "showgrid": False, "showline": True}
    gaps["title"] = contenders.gap_title(metric, called)
    heading = "Mean, and each run" if comparison.first.runs[1:] else "One seed"
    height = 40 * max(2, len(entries))
    panels = [
        Panel("scores", _scores(entries), scores, names, heading, 280, height),
        Panel("gaps", merged(traces), gaps, names, "Gap and 95% interval", 350, height),
    ]
    title = f"Test {metric.label}, and the gap from {called}"
    return contenders.chart(comparison, "gaps", title, panels, comparison.standings(reference))


def optimism_chart(comparison: Comparison) -> Chart:
    """What the evaluation set promised, and what the test set found."""
    entries = sorted(comparison.entries.values(), key=lambda entry: -entry.mean("optimism"))
    table = means(entries, "evaluation", "test", "optimism")
    metric = comparison.metric
    promised, found = table["evaluation"], table["test"]
    rows, hover = range(len(entries)), list(map(contenders.summary, entries))
    stems = ([(promised[row], row), (found[row], row)] for row in rows)
    traces = [
        strokes(stems, {"color": theme.OUTLINE, "width": 2}),
        dots(found, rows, theme.TEST, 11, name="Test", hover=hover),
        dots(promised, rows, theme.EVALUATION, 11, "diamond", name="Evaluation", hover=hover),
        words(
            np.maximum(promised, found), rows, [*map(metric.write_gap, table["optimism"])], gap=14
        ),
    ]
    x = score_axis(metric, [promised, found], f"{metric.title} (and how far evaluation flatters)")
    y = row_axis(list(map(theme.plain, table["name"])))
    panel = Panel("optimism", traces, x, y, height=_height(len(entries)), margins=(0, 36))
    return contenders.chart(comparison, "optimism", "Evaluation against test", [panel], table)


def mix_chart(comparison: Comparison) -> Chart:
    """Which kinds of model each contender keeps, under the mix of the whole library."""
    groups, library, kept = comparison.mix()
    names, shares = ["Library", *kept], np.array([library, *kept.values()])
    of_trees = comparison.first.runs[0].is_all_trees
    panel = mix_panel(names, groups, shares, "{:.0%}", of_trees)
    title = "Trees kept, by depth" if of_trees else "Models kept, by family"
    table = with_columns({"name": names}, dict(zip(groups, shares.T, strict=True)), "family")
    chart = contenders.chart(comparison, "mix", title, [panel], table)
    return replace(chart, width=HALF)


def mix_panel(
    names: Sequence[str], groups: list[str], amounts: np.ndarray, form: str, of_trees: bool = False
) -> Panel:
    """A bar for each name, shared among the groups by its row of `amounts`, written in `form`."""
    shares = amounts / amounts.sum(axis=1, keepdims=True)
    starts, traces = shares.cumsum(axis=1) - shares, []
    for at, colour in enumerate(theme.group_colours(groups, of_trees)):
        texts, name = list(map(form.format, amounts[:, at])), theme.plain(groups[at])
        look: Trace = {"orientation": "h", "base": starts[:, at], "name": name}
        look |= {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
        look["text"] = np.where(shares[:, at] > 0.025 * np.char.str_len(texts), texts, "")
        look |= {
            "textfont": {"color": "#000000", "size": 12},
            "hover": [f"{name}: {t}" for t in texts],
        }
        traces.append(bars(range(len(names)), shares[:, at], colour, 0.8, **look))
    x = {"title": "Share of the ensemble", "range": [0, 1], "tickformat": ".0%"}
    return Panel("mix", traces, x, row_axis([*map(theme.plain, names)]), height=_height(len(names)))


def _scores(entries: Sequence[Contender]) -> list[Trace]:
    rows, tests = list(range(len(entries))), [entry.mean("test") for entry in entries]
    write = entries[0].metric.write
    runs = [(row, run) for row, entry in enumerate(entries) for run in entry.runs]
    seeds = [run.test for _, run in runs], [row for row, _ in runs]
    hover = [f"Seed {run.seed}: {write(run.test)}" for _, run in runs]
    bests = contenders.ceilings(entries)
    limits = ([(best, row - 0.5), (best, row + 0.5)] for row, best in enumerate(bests))
    return [
        *([strokes(limits, contenders.CEILING, name=CEILING_NAME)] if bests else []),
        dots(*seeds, theme.TEST, 6, opacity=0.35, hover=hover),
        dots(tests, rows, theme.TEST, 11, hover=list(map(contenders.summary, entries))),
        _above(tests, rows, list(map(write, tests))),
    ]


def _gap(row: int, entry: Contender, judged: Judgement | None) -> list[Trace]:
    if judged is None:
        return [dots([0], [row], theme.TEST, 10, "diamond"), _above([0], [row], ["reference"])]
    (difference, *_), verdict = judged
    text, at = (
        f"{entry.metric.write_gap(difference)} · {verdict}",
        entry.metric.gap_scale * difference,
    )
    return [*gap_marks(row, judged, entry.metric), _above([at], [row], [text])]


def gap_marks(row: int, judged: Judgement, metric: Metric) -> list[Trace]:
    """A gap and its interval along a row, in the look of its verdict."""
    (difference, low, high, p_value), verdict = judged
    (colour, symbol), scale, write = _MARKS[verdict], metric.gap_scale, metric.write_gap
    details = f"{write(difference)}, from {write(low)} to {write(high)} · p = {p_value:.2g}"
    return [
        line([scale * low, scale * high], [row, row], {"color": colour, "width": 2}),
        dots([scale * difference], [row], colour, 10, symbol, hover=[f"{details} · {verdict}"]),
    ]


def _above(x: list[float], rows: list[int], texts: list[str]) -> Trace:
    return words(x, [row - 0.38 for row in rows], texts, "middle center")


def _on_two_lines(name: str) -> str:
    """Broken where it is evenest, so that the labels leave room on a narrow screen."""
    if " · " in name:
        return "<br>".join(name.rsplit(" · ", 1))
    spaces = [index for index, letter in enumerate(name) if letter == " "]
    if len(name) < 28 or not spaces:
        return name
    cut = min(spaces, key=lambda index: abs(index - len(name) / 2))
    return f"{name[:cut]}<br>{name[cut + 1 :]}"


def _height(rows: int) -> int:
    return max(150, 24 * rows)
