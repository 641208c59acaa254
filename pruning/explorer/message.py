"""What a host and the explorer say to each other: a view, which is the text of a link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pruning.charts.run.axes import SCALE
from pruning.experiment.result import Result
from pruning.export.view import View
from pruning.methods.hand_picked import HAND
from pruning.methods.method import Method
from pruning.parameters import Choice, Number, as_text

SCRIPTS = Path(__file__).with_name("script")
HIDE = Choice("hide", "Hide the answer", "", "nothing", {"nothing": "No", "answer": "Yes"})
VIEW = Choice("view", "View", "", "curves", {"curves": "Curves", "models": "Models"})
TEST_SET = Choice("test_set", "Test set", "", "hidden", {"hidden": "Hidden", "revealed": "Shown"})
EXAMPLE = Number("example", "Example", "", None, 0, 10**9, 1)


@dataclass(frozen=True)
class Display:
    """How a search is shown. The picture, the link and every export derive from this alone.

    Each field is a parameter of the link. `step` counts from 1. `pins` holds runs as pins.py writes
    them, and `without` the entries of the legend that are switched off, both with commas between.
    `example` is the evaluation example whose ballot is open. `test_set` matters only for an
    ensemble that was picked by hand, whose test score is hidden until it is asked for.
    """

    step: int | None = None
    scale: str = SCALE.default
    pins: str = ""
    hide: str = HIDE.default
    without: str = ""
    view: str = VIEW.default
    example: int | None = None
    test_set: str = TEST_SET.default

    @classmethod
    def of(cls, view: Mapping[str, str]) -> "Display":
        given: dict[str, Any] = {name: view[name] for name in vars(cls()) if name in view}
        given |= {name: int(view[name]) for name in ("step", "example") if name in view}
        return cls(**given)

    @property
    def position(self) -> int | None:
        """The step, counted from 0."""
        return None if self.step is None else self.step - 1

    @property
    def is_hidden(self) -> bool:
        return self.hide != HIDE.default

    def hides_test(self, result: Result) -> bool:
        return self.is_hidden or (result.method is HAND and self.test_set == TEST_SET.default)

    def for_export(self, result: Result, pinned: Sequence[Result]) -> View:
        """What a file must show of `result`, given the runs that `pins` names."""
        starts_hidden = self.is_hidden and self.step is None and len(result.selection.ensembles) > 1
        without = [*listed(self.without), *(["test"] if self.hides_test(result) else [])]
        return View(
            0 if starts_hidden else self.position,
            panels=("models", "votes") if self.view == "models" else None,
            scale=self.scale,
            hide_later=self.is_hidden,
            pins=tuple(pinned),
            without=tuple(dict.fromkeys(without)),
        )


def listed(text: str) -> list[str]:
    """The entries of a link's parameter that has commas between them."""
    return [entry for entry in text.split(",") if entry]


def step_of(steps: int) -> Number:
    """The parameter of the step, in a search of so many."""
    return Number("step", "Step", "", None, 1, steps, 1)


def view_of(method: Method, options: Mapping[str, Any], display: Display) -> dict[str, str]:
    """Defaults are left out, so that an option which is untouched follows the method's own."""
    defaults = {each.name: each.default for each in method.parameters} | vars(Display())
    texts = {name: as_text(value) for name, value in {**options, **vars(display)}.items()}
    changed = {name: text for name, text in texts.items() if text != as_text(defaults[name])}
    return {"method": method.name, **changed}
