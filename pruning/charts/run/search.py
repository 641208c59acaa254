"""The main figure: the scores along a search, beside the families of the models selected."""

from collections.abc import Collection, Sequence
from itertools import cycle

from pruning.charts import theme
from pruning.charts.axes import hidden_axis
from pruning.charts.chart import Animation, Chart, with_columns
from pruning.charts.grid import Panel
from pruning.charts.marks import bars, moving, words
from pruning.charts.run.axes import OUTCOME, SCALE, SHARES_TITLE
from pruning.charts.run.curves import curves_panel
from pruning.charts.run.pins import Pin
from pruning.charts.run.record import SearchRecord, record_of
from pruning.errors import unknown
from pruning.experiment.result import Result
from pruning.explain.narration import counted

PANELS = ("curves", "families")
# The entries of the legend that can be switched off.
LEGEND = ("evaluation", "test", "chance")


def search_chart(
    result: Result,
    scale: str = SCALE.default,
    panels: Collection[str] = PANELS,
    pins: Sequence[Result] = (),
    without: Collection[str] = (),
    hide_later: bool = False,
) -> Chart:
    """Evaluation and test scores at each step, and each family's share of the ensemble."""
    record = record_of(result)
    pinned = [
        Pin.of(pin, result, colour, "test" not in without)
        for pin, colour in zip(pins, cycle(theme.PINS))
    ]
    makers = {
        "curves": lambda: curves_panel(record, SCALE.check(scale), pinned, without, hide_later),
        "families": lambda: _families_panel(record),
    }
    for name in panels or [""]:
        if name not in makers:
            raise unknown("panel", name, makers)
    counts = dict(zip(record.groups.names, zip(*record.groups.counts, strict=True), strict=True))
    steps = {k: column for k, column in result.steps.items() if k.split("_")[0] not in without}
    table = with_columns(steps, counts, "family")
    outcome = OUTCOME.format(counted(record.pruned.size, "model"))
    return Chart(
        record.name,
        record.title,
        record.caption,
        [make() for name, make in makers.items() if name in panels],
        with_columns(table, {p.name: p.scores_along(record, hide_later) for p in pinned}, "pin"),
        None if record.lineup else Animation(record.moves, outcome, record.chosen),
        {"hovermode": "closest" if record.lineup else "x unified"},
    )


def _families_panel(record: SearchRecord) -> Panel:
    groups, count = record.groups, len(record.groups.names)
    rows, above = [row + 0.12 for row in range(count)], [row - 0.3 for row in range(count)]
    outline = {"color": theme.CLEAR, "line": {"color": theme.OUTLINE, "width": 1.2}}
    counts = [
        [f"<b>{count}</b> of {total}" for count, total in zip(row, groups.totals, strict=True)]
        for row in groups.counts
    ]
    names = list(map(theme.plain, groups.names))
    traces = [
        bars(rows, groups.library_shares, None, 0.4, orientation="h", marker=outline),
        moving(
            bars(rows, [], groups.colours, 0.24, orientation="h"), record.chosen, x=groups.shares
        ),
        words([0] * count, above, names, size=14, gap=0),
        moving(words([1] * count, above, [], "middle left", 14, gap=0), record.chosen, text=counts),
    ]
    x = {"range": [0, 1], "tickvals": [0, 0.5, 1], "tickformat": ".0%", "title": SHARES_TITLE}
    y = hidden_axis(max(count, 4) - 0.45, -0.6)
    return Panel("families", traces, x, y, f"<b>{groups.heading}</b>", 170, 46 * max(count, 4))
