"""Fitting a panel's text to the size that its axes turn out to have."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from pruning.charts.marks import Trace
from pruning.charts.point_labels import choose_sides
from pruning.export.drawing.fonts import width_of
from pruning.export.drawing.style import Pen
from pruning.export.drawing.text import Note, wrapped
from pruning.export.drawing.ticks import LINE_HEIGHT, Ticks
from pruning.export.drawing.traces import beside

# In lines of text.
_NUDGES = np.array(sorted(np.arange(-3, 3.1, 0.125), key=abs))
_UP = np.array([0, 1, 0, 1])


class Fitter(Artist):
    """Wraps, turns and moves text whenever the axes are laid out or drawn.

    Text that its owner has rewritten or moved is left alone. Axes that are `alone` in their row
    may use the figure's whole width.
    """

    def __init__(self, ax: Axes, traces: Sequence[Trace], pen: Pen, alone: bool) -> None:
        super().__init__()
        self.set(zorder=0, clip_on=False)
        self._ax, self._traces, self._pen, self._alone = ax, traces, pen, alone
        self.is_crowded = False
        self._titles = {axis.label: axis.label.get_text() for axis in (ax.xaxis, ax.yaxis)}
        self._limits = ax.viewLim.frozen()

    def get_tightbbox(self, renderer: RendererBase | None = None) -> None:
        """A layout engine asks this, and then finds the text as it will be drawn."""
        self.fit()

    def draw(self, renderer: RendererBase) -> None:
        self.fit()

    def fit(self) -> None:
        self.wrap()
        self._choose_sides()
        self._make_room()
        self.untangle(self._notes("note", "in_margin", "avoids_marks", "point"))

    def wrap(self) -> list[object]:
        """Fit the text that takes room from the axes, and return what decides how much."""
        ax, to_points, shape = self._ax, 72 / self._ax.figure.dpi, list[object]()
        ax.apply_aspect()
        left, right = self._sides()
        room = {ax.xaxis.label: ax.bbox.width + 2 * min(ax.bbox.x0 - left, right - ax.bbox.x1)}
        room[ax.yaxis.label] = ax.bbox.height + 2 * self._pen.font_size() / to_points
        notes = {note: note.words for note in self._notes("note", "point")}
        for text, words in (self._titles | notes).items():
            if "".join(text.get_text().split()) == "".join(words.split()):
                width = to_points * room.get(text, right - ax.bbox.x0)
                text.set_text(wrapped(words, text.get_fontproperties(), width))
                shape.append(text.get_in_layout() and text.get_text().count("\n"))
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(ticks := axis.get_major_locator(), Ticks) and ticks.are_names:
                before = ticks.angle
                ticks.fit_names()
                shape += [ticks.angle, *ticks.texts.values()]
                for value, label in zip(ticks(), axis.get_ticklabels(), strict=False):
                    label.set_fontweight("bold" if value in ticks.bold else "normal")
                    if ticks.angle or before:
                        label.set(rotation=ticks.angle, rotation_mode="anchor")
                        label.set(ha="right" if ticks.angle else "center")
                        label.set(va="center" if ticks.angle == 90 else "top")
        self._fit_boxes()
        return shape

    def untangle(self, notes: Sequence[Note]) -> None:
        """Bring each note inside, and a little up or down if it covers an earlier one."""
        to_points, self.is_crowded = 72 / self._ax.figure.dpi, False
        taken = np.empty((0, 4))
        (left, right), page = self._sides(), self._ax.figure.bbox
        left = self._ax.bbox.x0 if self._ax.yaxis.get_visible() else left
        for note in notes:
            note.xyann = note.home
            box, line = note.get_window_extent().extents, note.full_size / to_points
            across = (
                0 if note.role == "in_margin" else max(0, left - box[0]) or min(0, right - box[2])
            )
            box += np.array([across, 0] * 2)
            lowest, highest = self._ax.bbox.y0 - line / 2 - box[1], page.y1 - box[3]
            rises = (up for up in line * _NUDGES if not up or lowest <= up < highest)
            rise = next((up for up in rises if not _touches(box + up * _UP, taken)), None)
            self.is_crowded |= rise is None
            note.place(note.home + np.array([across, rise or 0]) * to_points)
            taken = np.vstack([taken, box + (rise or 0) * _UP])

    def _notes(self, *roles: str) -> list[Note]:
        """Those that show or may come to, and that their owner has not moved."""
        notes = [each for each in self._ax.texts if isinstance(each, Note) and each.is_ours]
        return [note for role in roles for note in notes if note.role == role]

    def _sides(self) -> tuple[float, float]:
        """How far left and right its text may reach."""
        ax, em = self._ax, self._pen.font_size() * self._ax.figure.dpi / 72
        if self._alone:
            return min(em / 3, ax.bbox.x0), max(ax.figure.bbox.x1 - em / 3, ax.bbox.x1)
        return ax.bbox.x0 - em / 2, min(ax.bbox.x1 + em / 2, ax.figure.bbox.x1)

    def _fit_boxes(self) -> None:
        """Text in cells and bars gets one size. What fits at no legible size is left out."""
        notes, sizes = self._notes("boxed"), []
        for note in notes:
            room = (
                np.ptp(self._ax.transData.transform(note.room), axis=0) * 72 / self._ax.figure.dpi
            )
            width = width_of(note.words, note.get_fontproperties()) / float(note.get_fontsize())
            sizes.append(
                min(*room / (width + 0.2, LINE_HEIGHT * note.words.count("\n") + 1), note.full_size)
            )
        legible = [size for size in sizes if size >= self._pen.smallest_points]
        for note, size in zip(notes, sizes, strict=True):
            note.set(visible=size in legible, fontsize=min(legible, default=note.full_size))

    def _choose_sides(self) -> None:
        ax, pixel = self._ax, self._pen.points(self._ax.figure.dpi / 72)
        notes = [
            note for note in ax.texts if isinstance(note, Note) and note.role == "avoids_marks"
        ]
        if notes:
            labels = dict(zip("xy", np.transpose([note.xy for note in notes]), strict=True))
            for note in notes:
                note.set_visible(True)
            sizes = [note.get_window_extent().size / pixel for note in notes]

            def to_pixels(points: np.ndarray) -> np.ndarray:
                return (ax.transData.transform(points) - ax.bbox.p0) / pixel

            sides = choose_sides(labels, self._traces, to_pixels, ax.bbox.size / pixel, sizes)
            for note, side in zip(notes, sides, strict=True):
                place = beside(side or "top center", self._pen.points(7))
                note.home = place.pop("xytext")
                note.place(note.home)
                note.set(visible=bool(side), **place)

    def _make_room(self) -> None:
        """Widen the limits until they hold the text of the points, unless they are the owner's."""
        ax, notes = self._ax, self._notes("point")
        if not (notes and all(ax.viewLim.contains(*corner) for corner in self._limits.corners())):
            return
        to_shares, ends = ax.transAxes.inverted(), np.array([[0.0, 0.0], [1.0, 1.0]])
        for note in notes:
            note.place(note.home)
            _, (right, top) = to_shares.transform(note.get_window_extent().get_points())
            x, y = to_shares.transform(ax.transData.transform(note.xy))
            side = note.get_verticalalignment(), note.get_horizontalalignment()
            if side == ("center", "left"):
                ends[1, 0] = max(ends[1, 0], x / max(0.3, 1 - (right - x)))
            if side[0] == "bottom":
                ends[1, 1] = max(ends[1, 1], y / max(0.5, 1 - (top - y)))
        if ends.max() > 1.005:
            xlim, ylim = (ax.transAxes + ax.transData.inverted()).transform(ends).T
            ax.set(xlim=xlim, ylim=ylim)
            for axis in (ax.xaxis, ax.yaxis):
                if isinstance(ticks := axis.get_major_locator(), Ticks):
                    ticks.limits = sorted(axis.get_view_interval())


def _touches(box: np.ndarray, others: np.ndarray) -> bool:
    shared = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    return bool((shared > 0.5).all(axis=1).any())
