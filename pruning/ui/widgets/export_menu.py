"""The menu by which a chart leaves the app."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from pruning.charts.chart import Chart
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.export.formats import FORMATS, View
from pruning.export.naming import file_name
from pruning.export.notebooks import cells
from pruning.progress import Progress
from pruning.ui.shell.text import literal
from pruning.ui.widgets import controls
from pruning.ui.widgets.export_options import ask_for_view

if TYPE_CHECKING:
    from pruning.comparison.findings import Findings

_CONTROLS_WIDTH, _PREVIEW_WIDTH, _BUTTON_WIDTH = 310, 330, 98


@st.fragment
def show(
    subject: Chart | Result,
    shown: View,
    key: str,
    source: "Result | Findings | None" = None,
    handout: Callable[..., bytes] | None = None,
) -> None:
    """Offer files of what is `shown`. A fragment, so that a choice does not draw the page again.

    With the `source` that the chart is of, it also offers a notebook.
    """
    # Opening it reruns it, so that nothing is drawn or sent for a menu that stays shut.
    menu = st.popover(
        "Export",
        icon=":material/download:",
        type="tertiary",
        key=f"export-{key}",
        on_change="rerun",
    )
    with menu.container(horizontal=True, width=_CONTROLS_WIDTH + _PREVIEW_WIDTH + 16):
        choices = st.container(width=_CONTROLS_WIDTH, gap="xsmall")
        preview = st.container(width=_PREVIEW_WIDTH, gap="xsmall", key=f"preview-{key}")
    if not menu.open:
        return

    def draw(view: View) -> Chart:
        return view.chart_of(subject) if isinstance(subject, Result) else subject

    with choices:
        try:
            view = ask_for_view(draw(shown), shown, key, isinstance(subject, Result))
            chart = draw(view)
        except InputError as error:
            st.error(literal(str(error)))
            return
        if isinstance(subject, Result) and not (view.panels or view.preset.holds_two_panels):
            st.caption("At this size there is room for the curves alone.")
        wants_gif, film = _offer_formats(chart, view, key), st.empty()
        if source is not None:
            _offer_notebook(source, view, key)
        if isinstance(source, Result) and handout:
            _offer_handout(source, handout, key)
    with preview:
        _show_preview(chart, view)
    if wants_gif:  # Any other choice reruns the menu, which stops the drawing.
        with film:
            _offer_gif(chart, view)


def _offer_formats(chart: Chart, view: View, key: str) -> bool:
    """Returns whether a GIF was asked for, which takes too long to draw unseen."""
    *quick, gif = FORMATS.values()
    with st.container(horizontal=True, gap="xsmall"):
        for form in quick:
            content, name = partial(form.render, chart, view), form.file_name(chart, view)
            look = {"key": f"export-{key}-{form.ending}", "width": _BUTTON_WIDTH, "icon": None}
            controls.download(form.ending.upper(), content, name, form.help, **look)
        return gif.suits(chart) and st.button("GIF", help=gif.help, width=_BUTTON_WIDTH)


def _offer_gif(chart: Chart, view: View) -> None:
    def tell(progress: Progress) -> None:
        st.progress(progress.fraction, progress.describe())

    content = FORMATS["gif"].render(chart, view, Progress(tell))
    label, name = (
        f"Download the GIF ({len(content) / 1e6:.1f} MB)",
        FORMATS["gif"].file_name(chart, view),
    )
    controls.download(label, content, name, None, type="primary", width="stretch")


def _show_preview(chart: Chart, view: View) -> None:
    coarse = replace(view.preset, dpi=round(2 * _PREVIEW_WIDTH / view.preset.inches))
    with st.container(border=True):
        picture = FORMATS["png"].render(chart, replace(view, preset=coarse))
        st.image(picture, width="stretch", output_format="PNG")
    st.caption(literal(chart.caption_at(view.step)))
    if chart.animation and view.step is None:
        st.caption("Pause the animation to export any step.")


def _offer_notebook(source: "Result | Findings", view: View, key: str) -> None:
    write: Any = cells.notebook if isinstance(source, Result) else cells.findings_notebook
    file = partial(write, source, view), cells.name_of(source, "ipynb")
    purpose = "A Jupyter notebook that repeats this, with the same numbers and figure."
    look = {"key": f"export-{key}-ipynb", "icon": ":material/code:", "width": "stretch"}
    controls.download("Open as notebook", *file, purpose, **look)


def _offer_handout(result: Result, handout: Callable[..., bytes], key: str) -> None:
    with_rows = result.origin is not None and st.checkbox(
        "Put my rows in the handout",
        key=f"export-{key}-rows",
        help="The view of models needs each row's label, and its features if there are just two.",
    )
    purpose = "This explorer in one file, with the twenty variants and EPRL. It takes some seconds."
    name = file_name(f"{result.settings.dataset}-handout", "html")
    look = {"icon": ":material/school:", "width": "stretch"}
    controls.download("Handout", partial(handout, with_rows=with_rows), name, purpose, **look)
