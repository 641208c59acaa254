"""What is in a dataset: its classes, and its gaps."""

from collections.abc import Mapping, Sequence

from pruning.charts import theme
from pruning.charts.axes import row_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import bars, words

_MOST_BARS = 10
_LONGEST_LABEL = 26


def balance_chart(name: str, target: str, counts: Mapping[str, int]) -> Chart:
    """How many rows each class has."""
    rows = sum(counts.values())
    panel = _largest(counts, rows, theme.TEST, "Rows", "classes")
    table = {"class": list(counts), "rows": list(counts.values())}
    caption = f"{name} · {rows:,} rows · target {target}"
    return Chart(f"{name}-classes", "Class balance", caption, [panel], table)


def missing_chart(name: str, rows: int, counts: Mapping[str, int]) -> Chart | None:
    """How many values each feature lacks, if any does."""
    gaps = {feature: count for feature, count in counts.items() if count}
    if not gaps:
        return None
    panel = _largest(gaps, rows, theme.EVALUATION, "Rows without a value", "features with gaps")
    table = {"feature": list(gaps), "missing": list(gaps.values())}
    caption = f"{name} · {rows:,} rows · {len(gaps):,} of {len(counts):,} features have gaps"
    return Chart(f"{name}-missing", "Missing values", caption, [panel], table)


def _largest(counts: Mapping[str, int], rows: int, colour: str, title: str, things: str) -> Panel:
    """The largest counts, each with its share of the rows."""
    labels = sorted(counts, key=lambda label: -counts[label])[:_MOST_BARS]
    lengths = [counts[label] for label in labels]
    if len(labels) < len(counts):
        title += f" (top {len(labels)} of {len(counts):,} {things})"
    amounts = [f"<b>{count:,}</b> · {count / rows:.1%}" for count in lengths]
    return named_bars("counts", labels, lengths, amounts, colour, title)


def named_bars(
    name: str,
    labels: list[str],
    lengths: Sequence[float],
    amounts: list[str],
    colour: str,
    title: str,
) -> Panel:
    """A bar for each label, with its amount in words at its end."""
    rows, count = range(len(labels)), max(len(labels), 4)
    traces = [
        bars(rows, lengths, colour, orientation="h", hover=list(map(theme.plain, labels))),
        words(lengths, rows, amounts, gap=8),
    ]
    x = {
        "title": title,
        "range": [0, 1.4 * max(lengths)],
        "showticklabels": False,
        "showgrid": False,
    }
    y = row_axis([theme.plain(shortened(label)) for label in labels], range=[count - 0.5, -0.5])
    return Panel(name, traces, x, y, width=300, height=27 * count)


def shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
