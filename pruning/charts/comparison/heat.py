"""Heat maps of a Comparison whose entries lie on a grid."""

from collections.abc import Sequence
from typing import Any

from pruning.charts import marks, theme
from pruning.charts.axes import LEAST_SPAN, column_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace
from pruning.comparison.axes import Axis, cell_name
from pruning.comparison.comparison import Comparison, Contender, means, quantity_choice
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.greedy import MEASURE, VARIANTS, greedy_name
from pruning.search.parameters import DIRECTION

# Translucent, so that the page's own text colour can be read on it, light or dark.
_SHADES = [theme.faded(theme.TEST, 0.06), theme.faded(theme.TEST, 0.72)]
_MOST_COLUMNS_WITH_DETAIL = 8


def variants_chart(comparison: Comparison, quantity: str = "test_accuracy") -> Chart | None:
    """The greedy methods by direction, evaluation set and measure. None for just one or two."""
    greedy = [variant for variant in VARIANTS if variant.name in comparison.entries]
    if len(greedy) < 3:
        return None
    measures = list(dict.fromkeys(row.measure.name for row in greedy))
    searches = sorted(
        dict.fromkeys((row.direction, row.evaluation_set) for row in greedy),
        key=lambda search: list(EVALUATION_SET.labels).index(search[1]),
    )
    cells = [
        [comparison.entries.get(greedy_name(*search, measure)) for search in searches]
        for measure in measures
    ]
    columns = [
        f"{DIRECTION.labels[direction]}<br>{EVALUATION_SET.labels[letter].lower()}"
        for direction, letter in searches
    ]
    rows = row_axis([theme.plain(MEASURE.labels[name]) for name in measures])
    panel, table = _heat_map(cells, column_axis(columns), rows, quantity)
    title = f"{quantity_choice(comparison.metric).labels[quantity]} by direction, set and measure"
    return contenders.chart(comparison, "variants", title, [panel], table)


def grid_chart(
    comparison: Comparison, across: Axis, down: Axis, quantity: str = "test_accuracy"
) -> Chart:
    """A sweep of two parameters."""
    places = [[(column, row) for column in across.labels] for row in down.labels]
    cells = [[comparison.entries.get(cell_name(*place)) for place in row] for row in places]
    x = column_axis(list(map(theme.plain, across.labels)), title=across.title)
    y = row_axis(list(map(theme.plain, down.labels)), title=down.title)
    panel, found = _heat_map(cells, x, y, quantity)
    labels = {cell_name(*place): place for row in places for place in row}
    columns = zip(*map(labels.__getitem__, found.pop("name")), strict=True)
    table = {axis.parameter.name: next(columns) for axis in (across, down)}
    title = f"{quantity_choice(comparison.metric).labels[quantity]}: {across.title} × {down.title}"
    return contenders.chart(comparison, "grid", title, [panel], table | contenders.as_kept(found))


def _heat_map(
    cells: Sequence[Sequence[Contender | None]], x: Trace, y: Trace, quantity: str
) -> tuple[Panel, dict[str, Any]]:
    """The panel, in which the darker score is the better one, and its numbers."""
    entries = [entry for row in cells for entry in row if entry]
    table = means(entries, "test", "evaluation", "size", "optimism")
    known = table[quantity := quantity.removesuffix("_accuracy")]
    is_turned = quantity in ("test", "evaluation") and entries[0].metric.lower_is_better
    has_room = len(cells[0]) <= _MOST_COLUMNS_WITH_DETAIL
    trace = marks.cells(
        [[entry and entry.mean(quantity) for entry in row] for row in cells],
        _SHADES[::-1] if is_turned else _SHADES,
        min(min(known), max(known) - LEAST_SPAN),
        max(known),
        xgap=3,
        ygap=3,
        text=[[_words(e, quantity, has_room) if e else "" for e in row] for row in cells],
        hover=[[contenders.summary(e) if e else "" for e in row] for row in cells],
    )
    height = max(46 * len(cells), min(64 * len(cells), 280))
    return Panel("grid", [trace], x | {"showline": False}, y, height=height), table


def _words(entry: Contender, quantity: str, has_room: bool) -> str:
    value, metric = entry.mean(quantity), entry.metric
    texts = {"size": entry.describe_size(), "optimism": metric.write_gap(value)}
    text = texts.get(quantity, metric.write(value))
    detail = metric.write(entry.mean("test")) if quantity == "size" else entry.describe_size()
    return f"<b>{text}</b><br>{detail}" if has_room else text.split()[0]
