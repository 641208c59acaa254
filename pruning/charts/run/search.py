"""The main figure: the scores along a search, beside the families of the models selected."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

from pruning.charts import theme
from pruning.charts.axes import hidden_axis
from pruning.charts.chart import Animation, Chart, with_columns
from pruning.charts.grid import Panel
from pruning.charts.marks import bars, moving, words
from pruning.charts.run.axes import OUTCOME, SCALE, SHARES_TITLE
from pruning.charts.run.curves import curves_panel
from pruning.charts.run.diversity import diversity_panels, kappa_error_panels, margin_panels
from pruning.charts.run.model_tiles import wall_panels
from pruning.charts.run.pins import Pin
from pruning.charts.run.record import SearchRecord
from pruning.charts.run.votes import vote_panels
from pruning.errors import InputError, check_among
from pruning.experiment.result import Result
from pruning.explain.narration import counted
from pruning.library.timing import times_of

USUAL_PANELS = ("curves", "families")
# Each of the others has a table of its own.
_OTHERS = {
    "models": wall_panels,
    "votes": vote_panels,
    "kappa_error": kappa_error_panels,
    "diversity": diversity_panels,
    "margins": margin_panels,
}
PANELS = tuple(dict.fromkeys(["models", "votes", *USUAL_PANELS, *_OTHERS]))
BY_TIME = "time"  # A scale for files and notebooks: prediction time in place of size.
LEGEND = ("evaluation", "test", "chance")  # The entries that can be switched off.


def search_chart(
    result: Result,
    scale: str = SCALE.default,
    panels: Collection[str] = USUAL_PANELS,
    pins: Sequence[Result] = (),
    without: Collection[str] = (),
    hide_later: bool = False,
) -> Chart:
    """The panels that are named, which all follow the search as it plays."""
    if scale == BY_TIME:
        result, pins, scale = _against_time(result), list(map(_against_time, pins)), SCALE.default
    record = SearchRecord(result)
    pinned = [
        Pin(pin, result, colour, "test" not in without)
        for pin, colour in zip(pins, cycle(theme.PINS))
    ]
    drawn, tables = list[Panel](), list[Any]()
    for name in sorted(set(check_names(panels)), key=PANELS.index):
        if name == "curves":
            drawn.append(curves_panel(record, SCALE.check(scale), pinned, without, hide_later))
        elif name == "families":
            drawn.append(_families_panel(record))
        else:
            own, numbers = _OTHERS[name](result)
            drawn, tables = drawn + own, [*tables, numbers]
    counts = dict(zip(record.groups.names, zip(*record.groups.counts, strict=True), strict=True))
    steps = {k: column for k, column in result.steps.items() if k.split("_")[0] not in without}
    table = with_columns(steps, counts, "family")
    table = with_columns(table, {p.name: p.scores_along(record, hide_later) for p in pinned}, "pin")
    # A panel's own table is of the result, which `hide_later` must not give away.
    has_steps = hide_later or not set(panels).isdisjoint(USUAL_PANELS)
    outcome = OUTCOME.format(counted(record.pruned.size, "model"))
    return Chart(
        record.name,
        record.title,
        record.caption,
        drawn,
        table if has_steps else tables[0],
        None if record.lineup else Animation(record.moves, outcome, record.chosen),
        {"hovermode": "closest" if record.lineup or tables else "x unified"},
    )


def _against_time(result: Result) -> Result:
    selection = result.selection
    if selection.axis not in ("size", "microseconds") or len(selection.ensembles) == 1:
        raise InputError(f"{result.method.name} has no curve over sizes. Choose the scale 'log'.")
    return replace(result, selection=selection.against_time(times_of(result.library.members)))


def check_panels(panels: Any) -> tuple[str, ...] | None:
    if panels is None:
        return None
    names = (
        tuple(panels) if isinstance(panels, Iterable) and not isinstance(panels, str) else (panels,)
    )
    if not (names and all(isinstance(name, str) for name in names)):
        raise InputError(f'panels cannot be {panels!r:.60}. Give names, such as ["curves"].')
    return names


def check_names(panels: Collection[str]) -> Collection[str]:
    """The names, if each is that of one of a Result's panels."""
    return tuple(check_among("panel", name, PANELS) for name in panels or [""])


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
