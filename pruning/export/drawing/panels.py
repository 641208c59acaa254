"""A chart's panels in Matplotlib's axes, on a grid or where the caller says."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec

from pruning.charts.grid import Panel, Row, all_notes, is_listed
from pruning.export.drawing import ticks, traces
from pruning.export.drawing.fitting import Fitter
from pruning.export.drawing.style import Pen, colour
from pruning.export.drawing.text import unmarked


@dataclass
class DrawnPanel:
    """`artists` has those of each of the panel's traces."""

    panel: Panel
    ax: Axes
    artists: list[list[Artist]]
    fitter: Fitter


def cells_of(rows: Sequence[Row], place: SubplotSpec, **look: Any) -> list[SubplotSpec]:
    """A cell within `place` for each panel. They lie on one grid, so that their edges line up."""
    spans, heights = [], list[float]()
    for row in rows:
        ends = [np.cumsum([0, *(panel.height for panel in stack)]) for stack in row]
        shares = [(each / each[-1]).round(2) for each in ends]
        edges = np.unique(np.concatenate(shares))
        for column, own in enumerate(shares):
            at = len(heights) + np.searchsorted(edges, own)
            spans += [(slice(top, foot), column) for top, foot in pairwise(at)]
        heights += (np.diff(edges) * max(each[-1] for each in ends)).tolist()
    widths = [stack[0].width for stack in rows[0]]
    grid = place.subgridspec(
        len(heights), len(widths), height_ratios=heights, width_ratios=widths, **look
    )
    return [grid[span] for span in spans]


def draw_panel(ax: Axes, panel: Panel, layout: Any, pen: Pen, alone: bool) -> DrawnPanel:
    """What is in the axes already, or on an axis that they share, stays in view."""
    sharing = {"x": ax.get_shared_x_axes(), "y": ax.get_shared_y_axes()}
    kept = {
        letter: getattr(ax, f"get_{letter}lim")()
        for letter, group in sharing.items()
        if any(each.has_data() for each in group.get_siblings(ax))
    }
    panel = traces.resolved(panel, layout)
    specs = {"x": panel.x, "y": panel.y}
    ax.set(**{f"{letter}scale": "log" for letter, s in specs.items() if s.get("type") == "log"})
    if colour(fill := layout.get("plot_bgcolor", "transparent"))[3]:
        ax.set_facecolor(colour(fill))
    artists = [traces.draw_trace(ax, trace, pen) for trace in panel.traces]
    if "scaleanchor" in panel.y:
        ax.set_aspect(panel.y.get("scaleratio", 1), anchor="N")
    ax.autoscale_view()
    for letter, spec in specs.items():
        ticks.set_limits(ax, letter, spec, kept.get(letter))
        ticks.set_up(ax, letter, spec, pen, 0.4 * 72 * ax.figure.bbox.width / ax.figure.dpi)
    for shape in panel.shapes:
        traces.draw_shape(ax, shape, pen)
    for note in all_notes(panel):
        traces.draw_note(ax, note, pen)
    return DrawnPanel(panel, ax, artists, Fitter(ax, panel.traces, pen, alone))


def legend_handles(drawn: Sequence[DrawnPanel], layout: Any) -> list[Artist]:
    """In the legend's order. They are labelled, so that a legend can be made afresh."""
    listed: dict[str, tuple[int, Artist]] = {}
    for each in drawn if layout.get("showlegend", True) else ():
        for trace, artists in zip(each.panel.traces, each.artists, strict=True):
            if artists and is_listed(trace) and trace.get("name", "") not in ("", *listed):
                artists[0].set_label(unmarked(trace["name"]))
                listed[trace["name"]] = trace.get("legendrank", 1000), artists[0]
    return [handle for _, handle in sorted(listed.values(), key=lambda entry: entry[0])]
