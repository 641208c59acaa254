"""The main figure: the scores along a search, beside the families of the models selected."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import cycle

from pruning.charts import theme
from pruning.charts.chart import Animation, Chart, with_columns
from pruning.charts.curves import curves_panel
from pruning.charts.families import families_panel
from pruning.charts.parts import AnimatedPanel
from pruning.charts.pins import Pin
from pruning.charts.run.axes import OUTCOME
from pruning.charts.run.axes import SCALE as SCALE
from pruning.charts.run.record import SearchRecord, record_of
from pruning.errors import unknown
from pruning.experiment.result import Result
from pruning.explain.narration import counted

PANELS = ("curves", "families")
# The entries of the legend that can be switched off.
LEGEND = ("evaluation", "test", "chance")


def search_chart(
    result: Result,
    scale: str = SCALE.default,
    panels: Collection[str] = PANELS,
    pins: Sequence[Result] = (),
    without: Collection[str] = (),
    hide_later: bool = False,
) -> Chart:
    """Evaluation and test scores at each step, and each family's share of the ensemble."""
    record = record_of(result)
    pinned = [
        Pin.of(pin, result, colour, "test" not in without)
        for pin, colour in zip(pins, cycle(theme.PINS))
    ]
    curves = partial(curves_panel, record, SCALE.check(scale), pinned, without, hide_later)
    drawn = _panels(record, curves, panels)
    still = [trace for panel in drawn for trace in panel.still]
    previews = [trace for panel in drawn for trace in panel.previews]
    growing = [trace for panel in drawn for trace in panel.growing]
    changing = [pair for panel in drawn for pair in panel.changing]
    resting = [
        {name: values[record.chosen] for name, values in changes.items()} | trace
        for trace, changes in changing
    ]
    figure = theme.figure(
        [*still, *previews, *growing, *resting],
        annotations=[note for panel in drawn for note in panel.annotations],
        **{name: value for panel in drawn for name, value in panel.layout.items()},
    )
    first = len(still) + len(previews)
    animation = Animation(
        record.moves,
        OUTCOME.format(counted(record.pruned.size, "model")),
        growing=list(range(first, first + len(growing))),
        changes=dict(enumerate((changes for _, changes in changing), first + len(growing))),
        clickable=list(range(len(still), first)),
        chosen=record.chosen,
    )
    counts = dict(zip(record.groups.names, zip(*record.groups.counts, strict=True), strict=True))
    words = record.name, record.title, record.caption
    steps = {k: column for k, column in result.steps.items() if k.split("_")[0] not in without}
    table = with_columns(steps, counts, "family")
    table = with_columns(table, {p.name: p.scores_along(record, hide_later) for p in pinned}, "pin")
    axes = dict(zip([name for name in PANELS if name in panels], ["x", "x2"], strict=False))
    return Chart(*words, figure, table, None if record.lineup else animation, panels=axes)


def _panels(
    record: SearchRecord, curves: Callable[..., AnimatedPanel], names: Collection[str]
) -> list[AnimatedPanel]:
    for name in names or [""]:
        if name not in PANELS:
            raise unknown("panel", name, PANELS)
    if "families" not in names:
        return [curves(end=0.88)]
    if "curves" not in names:
        return [families_panel(record, start=0)]
    return [curves(end=0.645), families_panel(record, start=0.76)]
