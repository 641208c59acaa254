"""The menu by which a chart leaves the app."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import streamlit as st

from pruning.charts.chart import Chart
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.export.formats import FORMATS, View
from pruning.export.naming import file_name
from pruning.export.notebooks import cells
from pruning.progress import Progress
from pruning.ui.shell.text import literal
from pruning.ui.widgets.export_view import ask_for_view

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

    from pruning.comparison.findings import Findings

_BUTTONS_A_ROW = 3
_CONTROLS_WIDTH, _PREVIEW_WIDTH = 310, 330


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
    if wants_gif:
        _draw_gif(chart, view, key, film)


def _offer_formats(chart: Chart, view: View, key: str) -> bool:
    """Returns whether a GIF was asked for, which takes too long to draw unseen."""
    formats, wants_gif = (form for form in FORMATS.values() if form.suits(chart)), False
    while row := list(islice(formats, _BUTTONS_A_ROW)):
        for column, form in zip(st.columns(_BUTTONS_A_ROW, gap="xsmall"), row, strict=False):
            name = f"export-{key}-{form.ending}"
            if form.needs_animation:
                wants_gif = column.button(form.label, name, form.help, width="stretch")
                continue
            column.download_button(
                form.label,
                partial(form.render, chart, view),
                form.file_name(chart, view),
                form.mime,
                key=name,
                help=form.help,
                on_click="ignore",
                width="stretch",
            )
    return wants_gif


def _draw_gif(chart: Chart, view: View, key: str, place: "DeltaGenerator") -> None:
    """Any other choice reruns the menu, which stops the drawing."""

    def tell(progress: Progress) -> None:
        place.progress(progress.fraction, progress.describe())

    form = FORMATS["gif"]
    content = form.render(chart, view, Progress(tell))
    place.download_button(
        f"Download the GIF ({len(content) / 1e6:.1f} MB)",
        content,
        form.file_name(chart, view),
        form.mime,
        key=f"export-{key}-film",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        width="stretch",
    )


def _show_preview(chart: Chart, view: View) -> None:
    coarse = replace(view.preset, dpi=round(2 * _PREVIEW_WIDTH / view.preset.inches))
    with st.container(border=True):
        picture = FORMATS["png"].render(chart, replace(view, preset=coarse))
        st.image(picture, width="stretch", output_format="PNG")
    st.caption(literal(chart.caption))
    if chart.animation:
        st.caption(
            "Pause the animation to export any step."
            if view.step is None
            else f"Shows step {view.step + 1}, where the animation is paused."
        )


def _offer_notebook(source: "Result | Findings", view: View, key: str) -> None:
    st.download_button(
        "Open as notebook",
        lambda: (
            cells.notebook(source, view)
            if isinstance(source, Result)
            else cells.findings_notebook(source, view)
        ),
        cells.name_of(source, "ipynb"),
        cells.MIME,
        key=f"export-{key}-ipynb",
        help="A Jupyter notebook that repeats this, with the same numbers and figure.",
        on_click="ignore",
        icon=":material/code:",
        width="stretch",
    )


def _offer_handout(result: Result, handout: Callable[..., bytes], key: str) -> None:
    with_rows = result.origin is not None and st.checkbox(
        "Put my rows in the handout",
        key=f"export-{key}-rows",
        help="The view of models needs each row's label, and its features if there are just two.",
    )
    st.download_button(
        "Handout",
        partial(handout, with_rows=with_rows),
        file_name(f"{result.settings.dataset}-handout", "html"),
        FORMATS["html"].mime,
        key=f"export-{key}-handout",
        help="This explorer in one file for a course site, with the twenty variants and EPRL. "
        "It takes some seconds to write.",
        on_click="ignore",
        icon=":material/school:",
        width="stretch",
    )
