"""The table of a chart's file formats."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pruning.charts.browser.page import html_page
from pruning.charts.chart import Chart
from pruning.errors import InputError
from pruning.export.naming import file_name
from pruning.export.presets import SCREEN
from pruning.export.tables import as_csv, columns_of
from pruning.export.view import View as View
from pruning.progress import Progress


@dataclass(frozen=True)
class Format:
    ending: str
    help: str
    mime: str
    _render: Callable[[Chart, View, Progress], bytes]
    needs_animation: bool = False
    is_still: bool = False

    @property
    def label(self) -> str:
        return self.ending.upper()

    def suits(self, chart: Chart) -> bool:
        return chart.animation is not None or not self.needs_animation

    def check(self, chart: Chart, view: View) -> None:
        """Raise now what `render` would refuse."""
        if not self.suits(chart):
            raise InputError(f"This chart has one step, so it makes no {self.label}. Use PNG.")
        for step in (view.step, *(view.steps or ())):
            if step is not None:
                chart.check_step(step)
        if view.hide_later and view.step is None and chart.animation and not self.needs_animation:
            raise InputError("hide_later hides what comes after a step. Give the step too.")

    def render(self, chart: Chart, view: View, progress: Progress | None = None) -> bytes:
        self.check(chart, view)
        return self._render(view.applied(chart), view, progress or Progress())

    def file_name(self, chart: Chart, view: View) -> str:
        step = f"-step-{view.step + 1}" if self.is_still and view.step is not None else ""
        is_sized = (self.is_still or self.needs_animation) and view.preset.name != SCREEN.name
        return file_name(chart.name, self.ending, step + f"-{view.preset.name}" * is_sized)


def _still(kind: str, chart: Chart, view: View, _: Progress) -> bytes:
    from pruning.export.images import stills  # Late: formats are listed long before one is wanted.

    return stills([kind], chart, view)[kind]


def _gif(chart: Chart, view: View, progress: Progress) -> bytes:
    from pruning.export.images import gif

    return gif(chart, view, progress)


def _html(chart: Chart, view: View, _: Progress) -> bytes:
    return html_page(chart, view.step, view.is_headed).encode()


def _csv(chart: Chart, view: View, _: Progress) -> bytes:
    return as_csv(columns_of(chart.table))


def _picture(ending: str, help: str, mime: str) -> Format:
    return Format(ending, help, mime, partial(_still, ending), is_still=True)


FORMATS = {
    form.ending: form
    for form in (
        _picture("png", "A picture, for slides and documents.", "image/png"),
        _picture("svg", "A drawing whose text you can edit.", "image/svg+xml"),
        _picture("pdf", "A drawing with real text, for LaTeX.", "application/pdf"),
        Format("html", "The live chart in one file, which needs no network.", "text/html", _html),
        Format("csv", "The numbers behind the chart.", "text/csv", _csv),
        Format("gif", "The whole animation, for slides.", "image/gif", _gif, needs_animation=True),
    )
}
