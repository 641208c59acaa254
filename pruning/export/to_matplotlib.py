"""A chart in axes that stay the caller's."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.grid import WIDE, Row, arrange
from pruning.charts.marks import Trace
from pruning.charts.run.axes import SCALE
from pruning.data.wording import counted
from pruning.errors import InputError
from pruning.export.drawing import fonts
from pruning.export.drawing.panels import cells_of, draw_panel, legend_handles
from pruning.export.drawing.style import Pen
from pruning.export.subjects import subject_of
from pruning.export.view import View

# A legend's entry is this many letters wide besides its name, and a letter this many ems.
_KEY_LETTERS, _LETTER_EMS = 7, 0.52
_LEAST_EMS_FOR_A_MARGIN = 28


def to_matplotlib(
    thing: Any,
    ax: Any = None,
    panels: str | Collection[str] | None = None,
    *,
    scale: str = SCALE.default,
) -> Figure:
    """Draw with Matplotlib's own lines, text, ticks and legend, in the font of its `rcParams`.

    Parameters
    ----------
    thing
        Anything that `save` takes.
    ax : Axes or list of Axes, optional
        Where to draw: one for each panel, or one that is divided among them. What is already
        there, or on a shared axis, stays in view. By default, a new figure.
    panels : list of str, optional
        Which parts to draw, as for `save`.
    scale : {"log", "linear"}
        The horizontal axis of a search.

    Returns
    -------
    matplotlib.figure.Figure
        The one that holds the axes.

    Examples
    --------
    >>> import pruning
    >>> from matplotlib.figure import Figure
    >>> left, right = Figure(figsize=(7, 2.5), layout="constrained").subplots(1, 2, sharey=True)
    >>> experiment = pruning.Experiment("iris", models=20)
    >>> for ax, method in [(left, "FSFSD"), (right, "BSFSD")]:
    ...     figure = to_matplotlib(experiment.run(method), ax, panels=["curves"])
    >>> left.get_xscale(), left.get_ylabel()
    ('log', 'Accuracy')
    """
    given = [] if ax is None else np.ravel(np.array(ax, dtype=object)).tolist()
    if ax is not None and not (given and all(isinstance(each, Axes) for each in given)):
        raise InputError(f"ax cannot be {ax!r:.60}. Give Matplotlib axes, or a list of them.")
    chart, size = (
        subject_of(thing).chart(View.of(panels=panels, scale=scale)),
        rcParams["font.size"],
    )
    pen = Pen(size / (theme.FONT_SIZE * fonts.size_factor()), size, is_for_print=True)
    hosts = given or [_new_axes(pen.points(chart.laid_out()["layout"]["height"]) / 72)]
    figure = hosts[0].get_figure(root=True)
    if 72 * sum(host.bbox.width for host in hosts) / figure.dpi < _LEAST_EMS_FOR_A_MARGIN * size:
        chart = _without_margin(chart)
    rows = arrange(chart.panels, WIDE)
    arranged = [panel for row in rows for stack in row for panel in stack]
    pairs = zip(_axes_for(rows, len(arranged), hosts), arranged, strict=True)
    drawn = [draw_panel(each, panel, chart.layout, pen, alone=False) for each, panel in pairs]
    for each in drawn:
        each.ax.add_artist(each.fitter)
    if handles := legend_handles(drawn, chart.layout):
        _add_legend(handles, hosts[0], is_outside=not given)
    return figure


def _new_axes(inches_tall: float) -> Axes:
    import matplotlib.pyplot as plt  # Late, because it chooses a backend.

    width = rcParams["figure.figsize"][0]
    return plt.subplots(figsize=(width, inches_tall), layout="constrained")[1]


def _without_margin(chart: Chart) -> Chart:
    """For a narrow place: the legend names the lines that the margin did."""

    def change(trace: Trace) -> Trace | None:
        if not trace.get("in_margin"):
            return trace
        return trace | {"showlegend": True} if "name" in trace else None

    has_names = any(trace.get("in_margin") and "name" in trace for trace in chart.traces)
    return chart.with_traces(change) if has_names else chart


def _axes_for(rows: list[Row], count: int, given: list[Axes]) -> list[Axes]:
    """Axes for each panel: those given, or else parts of the only one."""
    if len(given) == count:
        return given
    if len(given) > 1:
        raise InputError(
            f"This chart has {counted(count, 'panel')}, and ax holds {len(given)} axes. Give one "
            "axes for them all, or one for each."
        )
    (host,), figure = given, given[0].get_figure(root=True)
    gaps = {} if figure and figure.get_layout_engine() else {"wspace": 0.6, "hspace": 0.4}
    place = host.get_subplotspec() or GridSpec(1, 1, figure, *host.get_position().extents)[0]
    first, *others = cells_of(rows, place, **gaps)
    host.set_subplotspec(first)
    return [host, *map(host.figure.add_subplot, others)]


def _add_legend(handles: list[Artist], first: Axes, is_outside: bool) -> None:
    earlier = [each for each in first.get_legend_handles_labels()[0] if each not in handles]
    names = [str(handle.get_label()) for handle in (*earlier, *handles)]
    if is_outside:
        letters = (
            72 * first.figure.bbox.width / first.figure.dpi / _LETTER_EMS / rcParams["font.size"]
        )
        columns = max(1, int(letters / (max(map(len, names)) + _KEY_LETTERS)))
        first.figure.legend(handles, names, loc="outside upper left", ncols=columns, frameon=False)
    else:
        first.legend([*earlier, *handles], names)
