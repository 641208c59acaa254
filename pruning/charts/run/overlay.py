"""Several results on one pair of axes."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from pruning.charts.axes import count_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, Trace, line
from pruning.charts.run.axes import SCALE
from pruning.errors import InputError, unknown
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings

# Each with the rows that it is scored on.
PANELS = {"evaluation": "evaluation", "curves": "test"}


def overlay_chart(
    results: Sequence[Result], scale: str = SCALE.default, panels: Collection[str] = ("curves",)
) -> Chart:
    """Each search's scores by size, marked where it stops. A method without sizes is one mark."""
    for name in panels:
        if name not in PANELS:
            raise unknown("panel", name, PANELS)
    metric = results[0].metric
    if other := next((result.metric for result in results if result.metric != metric), None):
        raise InputError(
            f"These results are scored by {metric.label} and by {other.label}, so they share no "
            "axis. Run them with one metric."
        )
    (names, shared), shown = names_of(results), [PANELS[each] for each in PANELS if each in panels]
    points = [_points(result) for result in results]
    most = max(max(each["size"]) for each in points)
    across = count_axis(most, "Models in the ensemble (log scale)", 0.03)
    if SCALE.check(scale) == "linear":
        across = {"title": "Models in the ensemble", "tickformat": ",d"}
    title = metric.title if len(shown) > 1 else f"{shown[0].title()} {metric.label}"
    up = score_axis(metric, [v for each in points for rows in shown for v in each[rows]], title)
    drawn = []
    for name in (name for name in PANELS if name in panels):
        rows, traces = PANELS[name], []
        for turn, (result, own) in enumerate(zip(results, points, strict=True)):
            traces += _search(result, own, rows, Look.nth(names[turn], turn), rows == shown[-1])
        heading = f"<b>{rows.title()}</b>" if len(shown) > 1 else ""
        drawn.append(Panel(name, traces, across, up, heading, width=290))
    table = {"name": [name for name, own in zip(names, points, strict=True) for _ in own["size"]]}
    for column in points[0]:
        heading = f"{column}_{metric.name}" if column in PANELS.values() else column
        table[heading] = [value for own in points for value in own[column]]
    heading = f"{metric.title} at every size; a mark is the ensemble kept"
    return Chart(f"{results[0].settings.dataset}-overlay", heading, shared, drawn, table)


def names_of(results: Sequence[Result]) -> tuple[list[str], str]:
    """What tells each result from the others, and what they have in common, in words."""
    queries = [result.settings.as_query() for result in results]

    def phrase(key: str, text: str) -> str:
        return text if key in ("dataset", "method") else f"{key.replace('_', ' ')} {text}"

    keys = list(dict.fromkeys(["dataset", "method", *(key for each in queries for key in each)]))
    differing = [key for key in keys if len({each[key] for each in queries if key in each}) > 1]
    names, seen = [], Counter[str]()
    for each in queries:
        name = ", ".join(phrase(key, each[key]) for key in differing if key in each)
        seen[name := name or each["method"]] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    shared = {key: text for each in queries for key, text in each.items() if key not in differing}
    changed = {name for result in results for name in result.settings.changed_options}
    usual = {name for result in results for name, _ in result.settings.options} - changed
    usual |= {key for key, text in Settings().as_query().items() if shared.get(key) == text}
    usual -= {"dataset", "method"}
    return names, " · ".join(phrase(key, text) for key, text in shared.items() if key not in usual)


def _points(result: Result) -> dict[str, list[Any]]:
    steps, (evaluation, test) = result.steps, result.scores_by_step
    kept = steps["chosen"] | (result.selection.axis == "size")
    columns = {
        "size": steps["size"],
        "evaluation": evaluation,
        "test": test,
        "chosen": steps["chosen"],
    }
    return {name: np.asarray(values)[kept].tolist() for name, values in columns.items()}


def _search(
    result: Result, points: dict[str, list[Any]], rows: str, look: Look, is_listed: bool
) -> list[Trace]:
    """A curve, its mark, and a key that shows both."""
    chosen, has_curve = points["chosen"].index(True), len(points["size"]) > 1
    size, score = points["size"][chosen], points[rows][chosen]
    words = f"{look.legend}: {size:,} kept, {result.metric.write(score)}"
    shared: Trace = {"legendgroup": look.legend, "hover": f"{look.legend}<br>%{{y}} at %{{x}}"}
    mark = look.line([size], [score], name=words, showlegend=is_listed, **shared)
    curve = line(points["size"], points[rows], mark["line"], **shared)
    return [curve, mark] if has_curve else [mark | {"mode": "markers"}]
