"""The panel of the scores along a search, or else of those of each model alone."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from pruning.charts import theme
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, band, dots, key, line, margin_names, moving, words
from pruning.charts.run.axes import (
    CEILING_NAME,
    CHANCE_NAME,
    GREEDY_COLOUR,
    GREEDY_NAME,
    TEST_NAME,
    PositionAxis,
    evaluation_name,
    position_axis,
    score_range,
)
from pruning.charts.run.pins import Pin
from pruning.charts.run.record import Lineup, SearchRecord
from pruning.round_numbers import round_step

_BASELINE_DASHES = ("2px,3px", "9px,3px,2px,3px")
_LINES = {"evaluation": theme.EVALUATION_LINE, "test": theme.TEST_LINE}


def curves_panel(
    record: SearchRecord,
    scale: str,
    pins: Sequence[Pin],
    without: Collection[str],
    hide_later: bool,
) -> Panel:
    axis, shown = position_axis(record, scale), [name for name in _LINES if name not in without]
    records = [record, *(pin.record for pin in pins if pin.shares_metric)]
    ends = [score for each in records for score in score_range(each)]
    # The result's label stands on `top`, clear of every line.
    low, top, high = (
        end + room * np.ptp(ends)
        for end, room in [(min(ends), -0.1), (max(ends), 0.05), (max(ends), 0.15)]
    )
    chosen = axis.last if record.lineup else record.positions[record.chosen]
    spoilers = [
        line([axis.low, axis.high], [each.test] * 2, theme.BASELINE | {"dash": dash}, name=name)
        | {"showlegend": False, "in_margin": True, "legendrank": 1500}
        for (name, each), dash in zip(record.baselines.items(), _BASELINE_DASHES, strict=True)
    ]
    if record.ceiling:
        style, level = {"color": theme.VERDICTS["fixed"], "width": 1.2}, record.ceiling.values * 2
        spoilers.append(
            line([axis.low, axis.high], level, style, name=CEILING_NAME, legendrank=2200)
        )
    if record.chance and "chance" not in without:
        sizes = range(1, min(len(record.chance.low), int(axis.last)) + 1)
        edges = record.chance.low[: len(sizes)], record.chance.high[: len(sizes)]
        spoilers.insert(0, band(sizes, *edges, theme.BAND, name=CHANCE_NAME, legendrank=2000))
    for name in shown if record.greedy else ():
        style = {
            "color": GREEDY_COLOUR,
            "width": 1.2,
            "dash": "solid" if name == "test" else "6px,3px",
        }
        look = {"name": GREEDY_NAME, "showlegend": name == shown[-1], "legendrank": 2100}
        path = vars(record.greedy)
        spoilers.append(line(path["positions"], path[name], style, **look))
    spoilers += _result(record, chosen, axis.share(chosen), [low, top], "test" in shown)
    spoilers.append(_margin(record, axis, shown if axis.share(chosen) > 0.85 else [], [low, high]))
    traces = [trace | {"is_spoiler": True} for trace in spoilers]
    traces += [trace for pin in pins for trace in pin.traces(record, axis, hide_later)]
    traces += _each_alone(record.lineup, record.rows.capitalize(), shown) if record.lineup else []
    traces += [trace for name in shown for trace in _curve(record, name, chosen)]

    x = {"title": axis.title, "tickvals": axis.ticks, "ticktext": axis.tick_texts}
    x |= {"type": "log" if axis.is_log else "linear", "hoverformat": ",~f"}
    reach = (np.log10 if axis.is_log else np.array)([axis.low, axis.high]).tolist()
    stride = round_step(high - low, 8, least=0.01)
    marks = [round(n * stride, 6) for n in range(math.ceil(low / stride), int(top // stride) + 1)]
    y = {"title": record.metric_title, "tickformat": ".0%" if record.is_share else "~g"}
    ticks = [mark for mark in marks if 0 <= mark <= 1 or not record.is_share]
    return Panel(
        "curves",
        traces,
        x | {"range": reach},
        y | {"range": [float(low), float(high)], "tickvals": ticks},
        width=410,
        height=280,
        margins=(0, 0 if hide_later else 74),
    )


def _curve(record: SearchRecord, name: str, chosen: float) -> list[Trace]:
    """A curve that grows over a faint copy of itself, and the dot at its tip."""
    label = TEST_NAME if name == "test" else evaluation_name(record)
    style, scores = _LINES[name], getattr(record, name)
    # In one group, so that the legend hides all three.
    group: Trace = {"name": label, "legendgroup": label, "showlegend": False}
    tip = dots([chosen], [scores.values[record.chosen]], style["color"], **group)
    if record.lineup:
        return [tip]
    style = style | {"shape": "hv" if record.axis == "episode" else "linear"}
    curve = line(record.positions, scores.values, style, **group)
    hover = {
        "hovertext": scores.texts,
        "hovertemplate": name.title() + " %{hovertext}<extra></extra>",
    }
    is_above = np.greater_equal(record.test.values, record.evaluation.values) == (name == "test")
    tip |= {"mode": "markers+text", "text": [""], "textposition": "top center"}
    return [
        curve | hover | {"opacity": 0.15, "is_spoiler": True, "picks_step": True},
        curve | {"showlegend": True, "grows": True},
        moving(
            tip | {"textfont": {"color": style["color"]}},
            None,
            x=[[position] for position in record.positions],
            y=[[value] for value in scores.values],
            text=[[f"<b>{text}</b>"] for text in scores.texts],
            textposition=np.where(is_above, "top center", "bottom center").tolist(),
        ),
    ]


def _result(
    record: SearchRecord, x: float, share: float, span: list[float], has_test: bool
) -> list[Trace]:
    """A line at the chosen ensemble, headed by its size and, once finished, by its score."""
    pruned, steps = record.pruned, len(record.moves)
    kept = f"{pruned.size:,} kept"
    score = f"<b>{kept}: {pruned.test_text}</b> ({pruned.interval_text})" if has_test else kept
    side = f"top {'left' if share > 0.5 else 'right'}"
    label = words([x], span[1:], [score], side, theme.FONT_SIZE, gap=0)
    interval = line([x, x], pruned.interval, {"color": theme.INTERVAL, "width": 7})
    return [
        line([x, x], span, {"color": theme.OUTLINE, "width": 1.2}),
        moving(label, None, text=[[kept]] * steps),
        *(
            [moving(interval | {"legendgroup": TEST_NAME}, None, x=[[]] * steps)]
            if has_test
            else []
        ),
    ]


def _margin(record: SearchRecord, axis: PositionAxis, ends: list[str], span: list[float]) -> Trace:
    """Dots that rest at the right edge are named too, or they would seem to be a baseline's."""
    pruned = record.pruned
    names = [
        (b.test, f"{name}<br>{b.test_text}", theme.INK) for name, b in record.baselines.items()
    ]
    at_rest = {
        "test": (pruned.test, f"Pruned<br>{pruned.test_text}", theme.TEST),
        "evaluation": (pruned.evaluation, f"Evaluation<br>{pruned.evaluation_text}", theme.INK),
    }
    paused = margin_names(axis.high, span, names)
    if not ends:
        return paused
    finished = margin_names(axis.high, span, [*names, *(at_rest[name] for name in ends)])
    changes = {name: [paused[name]] * len(record.moves) for name in ("y", "text", "textfont")}
    return moving(finished, None, **changes)


def _each_alone(lineup: Lineup, rows: str, shown: list[str]) -> list[Trace]:
    ranks, is_kept = range(1, len(lineup.names) + 1), np.array(lineup.is_kept)
    traces = []
    if "evaluation" in shown:
        traces += [line(ranks, lineup.evaluation.values, theme.EVALUATION_LINE, name=rows)]
    if "test" in shown:
        hover = map("{}<br>Test {}".format, map(theme.plain, lineup.names), lineup.test.texts)
        size = 10 if len(ranks) <= 60 else 7
        traces.append(dots(ranks, lineup.test.values, lineup.colours, size, hover=list(hover)))
        traces[-1]["marker"]["opacity"] = np.where(is_kept, 1, 0.28).tolist()
        colour = lineup.colours[is_kept.argmax()]  # That of the first dot which it stands for.
        traces.append(key("Test, kept", colour, "circle"))
        if not is_kept.all():
            traces.append(key("Test, left out", theme.faded(colour, 0.28), "circle"))
    return traces
