"""Pictures of a chart: stills as PNG, SVG and PDF, and its animation as a GIF."""

import io
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from pruning.charts.chart import Chart, frame_of
from pruning.export.drawing.sheet import Sheet, in_style
from pruning.export.drawing.text import Note, printable
from pruning.export.drawing.traces import draw_trace
from pruning.export.drawing.unpainted import UnpaintedWarning, unpainted
from pruning.export.gif_pacing import schedule
from pruning.export.view import View
from pruning.progress import Progress

_GIF_WIDTH = 1100
_PALETTE_SAMPLES = 4


def stills(kinds: Iterable[str], chart: Chart, view: View) -> dict[str, bytes]:
    """The caption is in a file's properties too, so a figure without its heading keeps it."""
    title, caption = printable(chart.title), printable(chart.caption_at(view.step))
    properties: dict[str, dict[str, Any]] = {
        "png": {"Description": caption},
        "svg": {"Description": caption, "Date": None},
        "pdf": {"Subject": caption, "CreationDate": None},
    }
    files = {kind: io.BytesIO() for kind in kinds}
    with in_style(chart):
        figure = _sheet(chart, view).figure
        for kind, file in files.items():
            metadata = {"Title": title} | properties[kind]
            # Packing a PNG as tightly as usual takes as long as drawing it.
            packing: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
            figure.savefig(file, format=kind, dpi=view.preset.dpi, metadata=metadata, **packing)
    return {kind: file.getvalue() for kind, file in files.items()}


def gif(chart: Chart, view: View, progress: Progress) -> bytes:
    durations = schedule(chart, view)
    steps = list(durations)
    progress.begin("Drawing the animation", len(steps))
    frames = []
    with in_style(chart):
        camera = _Camera(chart, _sheet(chart, view, is_film=True))
        # One palette for all frames: colours do not flicker, and only what moved is stored.
        picks = np.linspace(0, len(steps) - 1, _PALETTE_SAMPLES).astype(int)
        palette = _palette(list(camera.film([steps[pick] for pick in picks])))
        for frame in camera.film(steps):
            frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
            progress.advance()
    first, *rest = frames
    timing = list(durations.values()) if rest else sum(durations.values())
    file = io.BytesIO()
    first.save(file, "GIF", append_images=rest, duration=timing, loop=0, optimize=False)
    return file.getvalue()


def _sheet(chart: Chart, view: View, is_film: bool = False) -> Sheet:
    """Warns of whatever the file will lack."""
    sheet = Sheet(chart, None if is_film else view.step, view.preset, view.is_headed, is_film)
    if missing := unpainted(chart):
        message = f"The file of {chart.name} leaves out: {', '.join(missing)}."
        warnings.warn(message, UnpaintedWarning, stacklevel=2)
    if sheet.faults:
        message = f"At this size {chart.name} has too little room for {' and '.join(sheet.faults)}."
        remedy = "Give a larger size, a smaller font size or fewer panels."
        warnings.warn(f"{message} {remedy}", UnpaintedWarning, stacklevel=2)
    return sheet


class _Camera:
    """Draws what stands still once, and for each frame only what moves or lies above it."""

    def __init__(self, chart: Chart, sheet: Sheet) -> None:
        self._chart, self._sheet, figure = chart, sheet, sheet.figure
        figure.set_dpi(_GIF_WIDTH / figure.get_figwidth())
        self._above: list[Artist] = []
        for each in sheet.panels:
            lowest = np.inf
            pairs = zip(each.panel.traces, each.artists, strict=True)
            for trace, artists in sorted(pairs, key=lambda pair: pair[0]["layer"]):
                if frame_of(trace, None):
                    lowest = min(lowest, trace["layer"])
                    for artist in artists:
                        artist.remove()
                elif (
                    trace["layer"] > lowest
                ):  # Text is slow to draw, and stands where nothing moves.
                    self._above += [artist for artist in artists if not isinstance(artist, Note)]
        for artist in [*self._above, sheet.step_label]:
            artist.set_visible(False)
        self._canvas = FigureCanvasAgg(figure)
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(figure.bbox)
        for artist in [*self._above, sheet.step_label]:
            artist.set_visible(True)

    def film(self, steps: list[int | None]) -> Iterator[Image.Image]:
        for step in steps:
            self._canvas.restore_region(self._backdrop)
            self._sheet.label_step(self._chart.step_label(step))
            moving = []
            for each in self._sheet.panels:
                traces = [t | frame for t in each.panel.traces if (frame := frame_of(t, step))]
                artists = [
                    a for trace in traces for a in draw_trace(each.ax, trace, self._sheet.pen)
                ]
                each.fitter.untangle([a for a in artists if isinstance(a, Note)])
                moving += artists
            for artist in sorted(
                [*moving, *self._above, self._sheet.step_label], key=Artist.get_zorder
            ):
                self._sheet.figure.draw_artist(artist)
            for artist in moving:
                artist.remove()
            yield Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")


def _palette(frames: list[Image.Image]) -> Image.Image:
    pixels = np.concatenate([np.asarray(frame) for frame in frames])
    palette = Image.fromarray(pixels).quantize(256, Image.Quantize.FASTOCTREE)
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    colours[(colours > 248).all(axis=1)] = 255  # Or the background would be a faint grey.
    palette.putpalette(colours.ravel().tolist())
    return palette
