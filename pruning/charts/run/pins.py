"""A pinned run, drawn as a ghost behind the curves of another."""

from pruning.charts import theme
from pruning.charts.marks import Trace, dots, line
from pruning.charts.run.axes import PositionAxis
from pruning.charts.run.record import SearchRecord
from pruning.experiment.result import Result


class Pin:
    """Named by its method, and by whatever else sets it apart from the run that is `shown`.

    Its `scores` are on the test rows, unless those are left out of the picture.
    """

    def __init__(self, pinned: Result, shown: Result, colour: str, is_test: bool) -> None:
        own, other = (each.settings.as_query(in_full=True) for each in (pinned, shown))
        apart = [k for k, text in own.items() if k != "method" and other.get(k, text) != text]
        self.name = ", ".join([own["method"], *(f"{k.replace('_', ' ')} {own[k]}" for k in apart)])
        self.record, self.colour, self.is_test = SearchRecord(pinned), colour, is_test
        self.scores = (self.record.test if is_test else self.record.evaluation).values
        self.shares_metric = pinned.metric.title == shown.metric.title

    def has_curve_beside(self, shown: SearchRecord) -> bool:
        return not (self.record.lineup or shown.lineup) and self.record.axis == shown.axis

    def scores_along(self, shown: SearchRecord, hide_later: bool) -> list[float | None]:
        """A score for each of the shown search's steps: its own there, or else its result."""
        if not self.has_curve_beside(shown):
            return [None if hide_later else self.scores[self.record.chosen]] * len(shown.positions)
        by_position = dict(zip(self.record.positions, self.scores, strict=True))
        return list(map(by_position.get, shown.positions))

    def traces(self, shown: SearchRecord, axis: PositionAxis, hide_later: bool) -> list[Trace]:
        """With `hide_later` it has no result, and grows with the search that is shown."""
        own, level = self.record, self.scores[self.record.chosen]
        name = theme.plain(self.name if hide_later else f"{self.name} · {own.pruned.test_text}")
        style = {"color": self.colour, "width": 1.8, "dash": "solid" if self.is_test else "6px,3px"}
        look = {"name": name, "legendgroup": name, "legendrank": 2500}
        if self.shares_metric and self.has_curve_beside(shown):
            style["shape"] = "hv" if own.axis == "episode" else "linear"
            stop = [own.positions[own.chosen]], [level]
            ring = dots(*stop, self.colour, 10, "circle-open", legendgroup=name, is_spoiler=True)
            return [line(own.positions, self.scores, style, grows=hide_later, **look), ring]
        is_level = self.shares_metric and not hide_later
        return [line([axis.low, axis.high], [level if is_level else None] * 2, style, **look)]
