"""The table of a chart's file formats."""

import base64
from dataclasses import dataclass, replace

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

    def suits(self, chart: Chart) -> bool:
        return chart.animation is not None or self.ending != "gif"

    def check(self, chart: Chart, view: View) -> None:
        """Raise now what `render` would refuse."""
        if not self.suits(chart):
            raise InputError("This chart has one step, so it makes no GIF. Use PNG.")
        for step in (view.step, *(view.steps or ())):
            if step is not None:
                chart.check_step(step)
        if view.hide_later and view.step is None and chart.animation and self.ending != "gif":
            raise InputError("hide_later hides what comes after a step. Give the step too.")

    def render(self, chart: Chart, view: View, progress: Progress | None = None) -> bytes:
        self.check(chart, view)
        chart = view.applied(chart)
        if self.ending == "csv":
            return as_csv(columns_of(chart.table))
        if self.ending == "html":
            return html_page(chart, view.step, view.is_headed).encode()
        from pruning.export import images  # Late: formats are listed long before one is wanted.

        if self.ending == "gif":
            return images.gif(chart, view, progress or Progress())
        return images.stills([self.ending], chart, view)[self.ending]

    def file_name(self, chart: Chart, view: View) -> str:
        is_picture = self.ending not in ("html", "csv")
        step = "" if view.step is None or self.ending == "gif" else f"-step-{view.step + 1}"
        size = "" if view.preset.name == SCREEN.name else f"-{view.preset.name}"
        return file_name(chart.name, self.ending, step + size if is_picture else "")


FORMATS = {
    form.ending: form
    for form in (
        Format("png", "A picture, for slides and documents."),
        Format("svg", "A drawing whose text you can edit."),
        Format("pdf", "A drawing with real text, for LaTeX."),
        Format("html", "The live chart in one file, which needs no network."),
        Format("csv", "The numbers behind the chart."),
        Format("gif", "The whole animation, for slides."),
    )
}


def picture_of(chart: Chart, view: View | None = None) -> str:
    """A PNG for a notebook, in base 64."""
    picture = FORMATS["png"].render(chart, replace(view or View(), preset=replace(SCREEN, dpi=120)))
    return base64.b64encode(picture).decode()
