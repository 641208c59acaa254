"""The axes and the words of a search's picture, which Plotly and the explorer draw alike."""

import math
from dataclasses import dataclass

from pruning.charts.run.record import SearchRecord
from pruning.parameters import Choice
from pruning.round_numbers import round_numbers, round_step

SCALE = Choice(
    "scale",
    "Horizontal axis",
    "A log scale spreads out the small ensembles, where most happens.",
    "log",
    {"log": "Log", "linear": "Linear"},
)
TEST_NAME = "Test (never seen)"
CHANCE_NAME = "Random orders (middle 90%)"
SHARES_TITLE = "Bars: ensemble. Outlines: library."
CEILING_NAME, GREEDY_NAME, GREEDY_COLOUR = "Best possible", "Greedy search (FSACC)", "#EE7733"
OUTCOME = "Result: {} kept"
_TITLES = {
    "size": "Models in the ensemble",
    "episode": "Episode",
    "step": "Step",
    "microseconds": "Microseconds to predict a row",
}


@dataclass(frozen=True)
class PositionAxis:
    """The horizontal axis. `last` is the furthest place at which anything is drawn."""

    title: str
    is_log: bool
    low: float
    high: float
    last: float
    ticks: list[float]
    tick_texts: list[str]

    def share(self, position: float) -> float:
        """How far along the axis a position lies, from 0 to 1."""
        ends = (self.low, self.high, position)
        low, high, place = map(math.log, ends) if self.is_log else ends
        return (place - low) / (high - low)


def evaluation_name(record: SearchRecord) -> str:
    """The evaluation curve goes by the name of its rows."""
    return f"{record.rows.capitalize()} (guides the search)"


def position_axis(record: SearchRecord, scale: str) -> PositionAxis:
    if record.lineup:
        models = len(record.lineup.names)
        last = 1.15 * models + 0.6  # The ensemble stands to the right of the models.
        title = f"Each model alone, ranked by evaluation {record.metric_label}"
        ticks = [tick for tick in _even_ticks(models) if tick == 1 or tick < 0.8 * last]
        texts = [*map("{:,}".format, ticks), "Together"]
        return PositionAxis(title, False, 1 - 0.03 * last, 1.03 * last, last, [*ticks, last], texts)
    # An ensemble that was picked by hand has room to grow.
    places = [*record.positions, *(record.greedy.positions if record.greedy else ())]
    first = min(places) if record.axis == "microseconds" else 1
    last = max(2 * first, *places, sum(record.groups.totals) if record.axis == "size" else 0)
    title = (
        "← Models left as the search removes them"
        if record.is_backward and record.axis == "size"
        else _TITLES[record.axis]
    )
    if is_log := SCALE.check(scale) == "log":
        ticks = round_numbers(first, last)
        ticks = ticks if last <= 2000 * first else [t for t in ticks if f"{t:e}"[0] == "1"]
        room = (last / first) ** 0.02
        title, low, high = f"{title} (log scale)", first / room, last * room
    else:
        ticks, low, high = _even_ticks(math.ceil(last)), first - 0.02 * last, 1.02 * last
    return PositionAxis(title, is_log, low, high, last, [*ticks], [f"{tick:,}" for tick in ticks])


def _even_ticks(last: int) -> list[float]:
    stride = int(round_step(last, 7, least=1))
    return sorted({1, *range(stride, last + 1, stride)})


def score_range(record: SearchRecord) -> tuple[float, float]:
    """The lowest and the highest score, at least 0.05 apart.

    The band of random orders is left out, as it would flatten the curves where models are weak.
    """
    curves = record.lineup or record
    shown = [*curves.evaluation.values, *curves.test.values, *record.pruned.interval]
    shown += [record.pruned.evaluation, *(each.test for each in record.baselines.values())]
    shown += [max(record.greedy.evaluation)] if record.greedy else []
    low, high = min(shown), max(*shown, *(record.ceiling.values if record.ceiling else ()))
    spare = max(0.0, 0.05 - (high - low)) / 2
    return low - spare, high + spare
