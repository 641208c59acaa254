"""Heat maps of a Comparison whose entries lie on a grid."""

from collections.abc import Sequence
from typing import Any

from pruning.charts import marks, theme
from pruning.charts.axes import LEAST_SPAN, column_axis, row_axis
from pruning.charts.chart import Chart
from pruning.charts.comparison import contenders
from pruning.charts.grid import Panel
from pruning.comparison.axes import Axis, cell_name
from pruning.comparison.comparison import Comparison, Contender, means, quantity_choice
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.greedy import MEASURE, VARIANTS, greedy_name
from pruning.search.parameters import DIRECTION

# Translucent, so that the page's own text colour can be read on it, light or dark.
_SHADES = [theme.faded(theme.TEST, 0.06), theme.faded(theme.TEST, 0.72)]
_MOST_COLUMNS_WITH_DETAIL = 8


def variants_chart(comparison: Comparison, quantity: str = "test_accuracy") -> Chart | None:
    """The greedy methods by direction, evaluation set and measure. None if there are none."""
    greedy = [variant for variant in VARIANTS if variant.name in comparison.entries]
    if not greedy:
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
    panel = _heat_map(cells, column_axis(columns), rows, quantity)
    title = f"{quantity_choice(comparison.metric).labels[quantity]} by direction, set and measure"
    return contenders.chart(comparison, "variants", title, [panel], _table(cells))


def grid_chart(
    comparison: Comparison, across: Axis, down: Axis, quantity: str = "test_accuracy"
) -> Chart:
    """A sweep of two parameters."""
    cells = [
        [comparison.entries.get(cell_name(column, row)) for column in across.labels]
        for row in down.labels
    ]
    x = column_axis(list(map(theme.plain, across.labels)), title=across.title)
    y = row_axis(list(map(theme.plain, down.labels)), title=down.title)
    panel = _heat_map(cells, x, y, quantity)
    places = [
        (column, row)
        for row in down.labels
        for column in across.labels
        if cell_name(column, row) in comparison.entries
    ]
    table = {
        axis.parameter.name: [place[index] for place in places]
        for index, axis in enumerate([across, down])
    }
    table |= {
        "models_kept" if k == "size" else k: v for k, v in _table(cells).items() if k != "name"
    }
    title = f"{quantity_choice(comparison.metric).labels[quantity]}: {across.title} × {down.title}"
    return contenders.chart(comparison, "grid", title, [panel], table)


def _heat_map(
    cells: Sequence[Sequence[Contender | None]],
    x: dict[str, Any],
    y: dict[str, Any],
    quantity: str,
) -> Panel:
    quantity = quantity.removesuffix("_accuracy")
    values = [[entry.mean(quantity) if entry else None for entry in row] for row in cells]
    known = [value for row in values for value in row if value is not None]
    # The darker cell is the better one.
    is_score = quantity in ("test", "evaluation")
    turned = is_score and any(
        entry.metric.lower_is_better for row in cells for entry in row if entry
    )
    has_room = len(cells[0]) <= _MOST_COLUMNS_WITH_DETAIL
    trace = marks.cells(
        values,
        _SHADES[::-1] if turned else _SHADES,
        min(min(known), max(known) - LEAST_SPAN),
        max(known),
        xgap=3,
        ygap=3,
        text=[[_words(e, quantity, has_room) if e else "" for e in row] for row in cells],
        hover=[[contenders.summary(e) if e else "" for e in row] for row in cells],
    )
    x = x | {"showline": False}
    return Panel("grid", [trace], x, y, height=max(46 * len(cells), min(64 * len(cells), 280)))


def _words(entry: Contender, quantity: str, has_room: bool) -> str:
    value, metric = entry.mean(quantity), entry.metric
    texts = {"size": entry.describe_size(), "optimism": metric.write_gap(value)}
    text = texts.get(quantity, metric.write(value))
    detail = metric.write(entry.mean("test")) if quantity == "size" else entry.describe_size()
    return f"<b>{text}</b><br>{detail}" if has_room else text.split()[0]


def _table(cells: Sequence[Sequence[Contender | None]]) -> dict[str, list[Any]]:
    return means(
        [entry for row in cells for entry in row if entry], "test", "evaluation", "size", "optimism"
    )
