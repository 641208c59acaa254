"""What the charts of a Comparison share."""

from collections.abc import Iterable, Sequence
from typing import Any

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import METHOD_COLOURS, Look
from pruning.comparison.comparison import Comparison, Contender
from pruning.methods.baselines import BASELINES
from pruning.methods.greedy import Variant
from pruning.methods.method import Method
from pruning.search.metrics import Metric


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


def gap_title(metric: Metric, reference: str) -> str:
    return f"{'Points' if metric.is_share else 'Difference'} from {theme.plain(reference)}"
