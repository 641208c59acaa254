"""What a lesson's file offers, as its `LESSON`. The file's docstring is the lesson's text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pruning.charts.chart import Chart
from pruning.parameters import Parameter
from pruning.progress import Progress


@dataclass(frozen=True)
class Lesson:
    """`name` is the file's. `prepare` makes an object whose `read(position)` is a `Commentary`.

    The position is the value of `control`, which `chart` takes too. With no control, the chart
    is animated, and the position is the step at which its player stands. With no chart either,
    the figure is the view of models of the object's `result`.
    """

    name: str
    label: str
    prepare: Callable[[Progress], Any]
    chart: Callable[..., Chart] | None = None
    control: Parameter | None = None

    @property
    def link_name(self) -> str:
        """The parameter of a link that holds the position."""
        return self.control.name if self.control else f"{self.name}_step"
