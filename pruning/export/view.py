"""How a thing is shown in a file."""

from dataclasses import dataclass, replace
from typing import Any

from pruning.charts.chart import Chart
from pruning.charts.run.axes import SCALE
from pruning.charts.run.search import BY_TIME, LEGEND, USUAL_PANELS, check_panels, search_chart
from pruning.errors import InputError, check_among, check_type
from pruning.experiment.result import Result
from pruning.export.presets import SCREEN, Preset, find_preset
from pruning.parameters import Number

SECONDS = Number("seconds", "Seconds", "How long the GIF plays.", None, 1, 300, 1.0)
_STEP = Number("step", "Step", "", None, 1, 10**9, 1)


@dataclass(frozen=True)
class View:
    """Steps count from 0. A `step` of None is the finished figure, and `steps` are a GIF's ends."""

    step: int | None = None
    preset: Preset = SCREEN
    heading: bool = True
    title: str | None = None
    panels: tuple[str, ...] | None = None
    scale: str = SCALE.default
    hide_later: bool = False
    steps: tuple[int, int] | None = None
    seconds: float | None = None
    pins: tuple[Result, ...] = ()
    without: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        preset: str = SCREEN.name,
        step: int | None = None,
        heading: bool = True,
        *,
        width: float | None = None,
        height: float | None = None,
        font_size: float | None = None,
        **rest: Any,
    ) -> "View":
        """From the arguments of `save`, where steps count from 1."""
        step, size = _STEP.check(step), find_preset(preset).sized(width, height, font_size)
        view = cls(step and step - 1, size, heading, **rest)
        check_type("title", view.title, str | None, 'some text, or "" for none')
        for pin in (pins := _several(view.pins)):
            check_type("pin", pin, Result, "what an experiment's run method returns")
        if view.scale != BY_TIME:
            SCALE.check(view.scale)
        view = replace(view, steps=_ends(view.steps), seconds=SECONDS.check(view.seconds))
        panels, without = check_panels(view.panels), check_without(view.without)
        return replace(view, pins=pins, panels=panels, without=without)

    def arguments(self) -> dict[str, Any]:
        """Those of `save` that give this view, but for its pins and any that are usual."""
        own, usual = self._arguments(), View(preset=find_preset(self.preset.name))._arguments()
        usual["preset"] = SCREEN.name
        return {name: value for name, value in own.items() if value != usual[name]}

    def _arguments(self) -> dict[str, Any]:
        size = self.preset
        return vars(self) | {
            "preset": size.name,
            "width": size.inches,
            "height": size.height,
            "font_size": size.font_size,
            "step": None if self.step is None else self.step + 1,
            "steps": self.steps and (self.steps[0] + 1, self.steps[1] + 1),
            "panels": self.panels and list(self.panels),
            "without": list(self.without),
            "pins": (),
        }

    @property
    def is_headed(self) -> bool:
        return self.heading if self.title is None else bool(self.title)

    def chart_of(self, result: Result) -> Chart:
        """With the panels asked for, or else as many as there is room for."""
        panels = self.panels or (USUAL_PANELS if self.preset.holds_two_panels else USUAL_PANELS[:1])
        return search_chart(result, self.scale, panels, self.pins, self.without, self.hide_later)

    def applied(self, chart: Chart) -> Chart:
        """The chart under this view's title, and without what it hides."""
        if self.title:
            chart = replace(chart, title=self.title, caption=chart.caption if self.heading else "")
        return chart.without_spoilers(self.step) if self.hide_later else chart


def check_without(names: Any) -> tuple[str, ...]:
    return tuple(check_among("curve", name, LEGEND) for name in _several(names))


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, list | tuple | set) else (given,)


def _ends(steps: Any) -> tuple[int, int] | None:
    if steps is None:
        return None
    ends = (steps[0], steps[-1]) if isinstance(steps, range) and steps else steps
    if not (isinstance(ends, tuple | list) and len(ends) == 2 and None not in ends):
        raise InputError(f"steps cannot be {steps!r:.60}. Give the first and the last, as (1, 10).")
    first, last = map(_STEP.check, ends)
    if first > last:
        raise InputError(f"steps cannot run from {first} back to {last}. Give the earlier first.")
    return first - 1, last - 1
