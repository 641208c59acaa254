"""Which settings matter: each main one changed in turn, against the same run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pruning.comparison.axes import Axis, sweepable, variants
from pruning.comparison.comparison import Judgement
from pruning.comparison.findings import Findings
from pruning.comparison.paired import Verdict
from pruning.comparison.sentences import amount
from pruning.experiment.settings import Settings

if TYPE_CHECKING:
    from pruning.charts.chart import Chart

UNCHANGED = "As it is"
# Few values, far apart, since most of them need a library of their own.
_VALUES: dict[str, tuple[Any, ...]] = {
    "direction": ("forward", "backward"),
    "evaluation_set": ("S", "T"),
    "measure": ("fsd", "acc", "mar"),
    "size": ("first-peak", 1, 0.5),
    "selection_share": (0.05, 0.5),
    "train_rows": (20, 1000),
    "selection_rows": (20, 1000),
    "label_noise": (0.0, 0.3),
}
_CLEAR = (Verdict.BETTER, Verdict.WORSE)


class Setting(NamedTuple):
    """What the other values of one setting did, by their labels, and that in a sentence."""

    axis: Axis
    gaps: dict[str, Judgement]
    sentence: str


def changes(settings: Settings) -> dict[str, tuple[Axis, str, Settings]]:
    """Each change to try by its name, with its axis, its label there, and its settings."""
    models, own = settings.usable_models, sweepable(settings.parts.method, settings)
    values = _VALUES | {"models": (max(1, models // 8), max(1, models // 2))}
    found = {}
    for name in (name for name in values if name in own):
        axis = Axis(own[name], values[name])
        for label, changed in variants(settings, [axis]).items():
            if changed != settings:
                found[f"{axis.title}: {label}"] = axis, label, changed
    return found


def one_at_a_time(settings: Settings) -> dict[str, Settings]:
    return {UNCHANGED: settings} | {name: new for name, (*_, new) in changes(settings).items()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Overview(Findings):
    """What `sweep` returns without a grid. Its verdicts allow for all the gaps at once."""

    settings: Settings
    reference: str = UNCHANGED

    @cached_property
    def effects(self) -> list[Setting]:
        """The settings that have a result, the largest effect first."""
        judged = self.comparison.against(UNCHANGED) if UNCHANGED in self.comparison.entries else {}
        gaps: dict[Axis, dict[str, Judgement]] = {}
        for name, (axis, label, _) in changes(self.settings).items():
            if name in judged:
                gaps.setdefault(axis, {})[label] = judged[name]
        ranked = sorted(gaps, key=lambda axis: -max(map(_size, gaps[axis].values())))
        return [Setting(axis, gaps[axis], self._describe(axis, gaps[axis])) for axis in ranked]

    @property
    def sentences(self) -> tuple[str, str]:
        metric, usual = self.comparison.metric, self.comparison.first
        start = f"{usual.name}, test {metric.label} is {metric.write(usual.mean('test'))}."
        for words, verdicts in (("clearly", _CLEAR), ("perhaps", set(Verdict) - {Verdict.NOISE})):
            found = [e for e in self.effects if any(v in verdicts for _, v in e.gaps.values())]
            if titles := ", ".join(each.axis.title.lower() for each in found):
                return f"What {words} matters here, the largest effect first: {titles}.", start
        return "No setting is seen to matter here.", start

    @property
    def charts(self) -> Mapping[str, Callable[[], Chart | None]]:
        from pruning.charts.comparison.setting_effects import overview_chart

        return {"settings": partial(overview_chart, self)}

    def _describe(self, axis: Axis, gaps: dict[str, Judgement]) -> str:
        metric = self.comparison.metric
        if not (shown := [label for label in gaps if gaps[label].verdict != Verdict.NOISE]):
            reach = max(max(-gap.low, gap.high) for gap, _ in gaps.values())
            return f"No effect is seen, and any is under about {amount(metric, reach)}."
        label = max(shown, key=lambda label: _size(gaps[label]))
        (gap, verdict), phrase = gaps[label], axis.phrase(label).lower()
        return f"With {phrase} it is {verdict}, by {amount(metric, gap.difference)}."

    def _identify(self, name: str) -> dict[str, Any]:
        setting, _, value = name.partition(": ")
        return {"setting": setting, "value": value}


def _size(judged: Judgement) -> float:
    return abs(judged.gap.difference)
