"""Several results on one pair of axes."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from pruning.charts.axes import count_axis, score_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import Look, Trace, line
from pruning.charts.run.axes import SCALE
from pruning.errors import InputError, check_among
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings

# Each with the rows that it is scored on.
PANELS = {"evaluation": "evaluation", "curves": "test"}


def overlay_chart(
    results: Sequence[Result], scale: str = SCALE.default, panels: Collection[str] = ("curves",)
) -> Chart:
    """Each search's scores by size, marked where it stops. A method without sizes is one mark."""
    for name in panels:
        check_among("panel", name, PANELS)
    metric = results[0].metric
    if other := next((result.metric for result in results if result.metric != metric), None):
        raise InputError(
            f"These results are scored by {metric.label} and by {other.label}, so they share no "
            "axis. Run them with one metric."
        )
    (names, shared), points = names_of(results), list(map(_points, results))
    shown = {name: rows for name, rows in PANELS.items() if name in panels}
    named = [name for name, own in zip(names, points, strict=True) for _ in own["size"]]
    table: dict[str, list[Any]] = {"name": named}
    table |= {column: [value for own in points for value in own[column]] for column in points[0]}
    across = count_axis(max(table["size"]), "Models in the ensemble (log scale)", 0.03)
    if SCALE.check(scale) == "linear":
        across = {"title": "Models in the ensemble", "tickformat": ",d"}
    scores = [table[f"{rows}_{metric.name}"] for rows in shown.values()]
    up, drawn = score_axis(metric, scores, metric.title), []
    for name, rows in shown.items():
        traces, is_last = list[Trace](), name == [*shown][-1]
        for turn, own in enumerate(points):
            look, curve = Look.nth(names[turn], turn), own[f"{rows}_{metric.name}"]
            size, score = (each[own["chosen"].index(True)] for each in (own["size"], curve))
            words = f"{look.legend}: {size:,} kept, {metric.write(score)}"
            about: Trace = {
                "legendgroup": look.legend,
                "hover": f"{look.legend}<br>%{{y}} at %{{x}}",
            }
            mark = look.line([size], [score], name=words, showlegend=is_last, **about)
            path = line(own["size"], curve, mark["line"], **about)
            traces += [path, mark] if len(curve) > 1 else [mark | {"mode": "markers"}]
        drawn.append(Panel(name, traces, across, up, f"<b>{rows.title()}</b>", width=290))
    if len(drawn) == 1:
        drawn = [replace(drawn[0], heading="", y=up | {"title": f"{rows.title()} {metric.label}"})]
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
    steps, metric = result.steps, result.metric.name
    kept = steps["chosen"] | (result.selection.axis == "size")
    columns = "size", f"evaluation_{metric}", f"test_{metric}", "chosen"
    return {name: steps[name][kept].tolist() for name in columns}
