"""What the charts of a Comparison share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import METHOD_COLOURS, Look, Trace, band, line
from pruning.comparison.comparison import Comparison, Contender, Curves
from pruning.methods.baselines import BASELINES
from pruning.methods.greedy import Variant
from pruning.methods.method import Method
from pruning.search.metrics import Metric

CEILING = {"color": theme.EVALUATION, "width": 1.5}


def looks(entries: Iterable[Contender]) -> dict[str, Look]:
    """A look for each method or, where there are too many, for each direction and set."""
    methods = {entry.name: entry.settings.parts.method for entry in entries}
    own = {name: name for name, method in methods.items() if method not in BASELINES}
    if len(own) > len(METHOD_COLOURS):
        own = {name: _kind(methods[name]) for name in own}
    order = list(dict.fromkeys(own.values()))
    baseline = Look("Baselines", theme.EVALUATION, "x", "dot")
    return {n: Look.nth(own[n], order.index(own[n])) if n in own else baseline for n in methods}


def _kind(method: Method) -> str:
    return method.words.rpartition(" · ")[0] if isinstance(method, Variant) else "Others"


def full_name(entry: Contender) -> str:
    """An entry in words, and safe in a chart."""
    return theme.plain(entry.words)


def summary(entry: Contender) -> str:
    """An entry's means, to show on hover."""
    test, evaluation = (entry.metric.write(entry.mean(rows)) for rows in ("test", "evaluation"))
    scores = f"Test {test} · evaluation {evaluation} · {entry.describe_size()}"
    return f"<b>{full_name(entry)}</b><br>{scores}"


def chart(
    comparison: Comparison, name: str, title: str, panels: Sequence[Panel], table: dict[str, Any]
) -> Chart:
    name = f"{comparison.first.settings.dataset}-{name}"
    return Chart(name, title, comparison.describe(), panels, comparison.headed(table))


def as_kept(table: dict[str, Any]) -> dict[str, Any]:
    """The table, with the size that was kept under a name that a swept size does not have."""
    return {name.replace("size", "models_kept"): column for name, column in table.items()}


def gap_title(metric: Metric, reference: str) -> str:
    return f"{'Points' if metric.is_share else 'Difference'} from {theme.plain(reference)}"


def ceilings(entries: Iterable[Contender]) -> list[float]:
    """The best possible score of each entry, or none if that is not known."""
    return [best for entry in entries if (best := entry.best_possible)]


def spread(curve: Curves, rows: str, colour: Any, **more: Any) -> Trace:
    """The band of a mean curve on the "evaluation" or the "test" rows, or a bar at a lone point."""
    low, high = (getattr(curve, f"{rows}_{end}").round(5) for end in ("low", "high"))
    if len(curve.positions) > 1:
        return band(curve.positions, low, high, colour, **more)
    return line(
        curve.positions.repeat(2), np.append(low, high), {"color": colour, "width": 6}, **more
    )


def curves_table(key: str, position: str, curves: Mapping[Contender, Curves]) -> dict[str, Any]:
    """Mean curves with their bands, one under another."""
    columns = map(np.concatenate, zip(*curves.values(), strict=True))
    table = dict(zip([position, *Curves._fields[1:]], columns, strict=True))
    return {key: [entry.name for entry, own in curves.items() for _ in own.positions]} | table
