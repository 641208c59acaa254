"""One of Plotly's axes as one of Matplotlib's: its scale, limits, ticks, grid and title."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FuncFormatter, Locator, LogLocator, MaxNLocator, NullLocator

from pruning.charts import theme
from pruning.charts.grid import Axis
from pruning.export.drawing.fonts import width_of
from pruning.export.drawing.style import Pen, colour
from pruning.export.drawing.text import is_bold, number, unmarked, wrapped

LINE_HEIGHT = 1.2


def set_up(ax: Axes, letter: str, spec: Axis, pen: Pen, widest: float) -> None:
    """Once its traces are drawn. Names beside it are at most `widest` points wide."""
    axis, (near, far) = (
        getattr(ax, f"{letter}axis"),
        ("bottom", "top") if letter == "x" else ("left", "right"),
    )
    ax.spines[far].set_visible(bool(spec.get("mirror")))
    if not spec.get("visible", True):
        axis.set_visible(False)
        ax.spines[near].set_visible(False)
        return
    size = pen.font_size(spec.get("tickfont", {}).get("size", theme.FONT_SIZE))
    ticks = Ticks(axis, spec, FontProperties(size=size), widest)
    axis.set_major_locator(ticks)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: ticks.text_of(value)))
    axis.set_tick_params(labelsize=size)
    if not spec.get("showticklabels", True):
        axis.set_tick_params(length=0, **{f"label{near}": False})
    elif spec.get("ticks"):
        axis.set_tick_params(length=pen.points(5), direction=spec["ticks"].removesuffix("side"))
    axis.set_label_text(unmarked(spec.get("title", "")), fontsize=pen.font_size())
    if not rcParams["axes.spines.left"]:  # Otherwise the frame is the caller's.
        ax.spines[near].set_visible(spec.get("showline", False))
        ax.spines[near].set_color(colour(spec.get("linecolor", theme.OUTLINE)))
    if spec.get("showgrid", True) and not rcParams["axes.grid"]:
        *shade, opacity = colour(spec.get("gridcolor", theme.GRID))
        axis.grid(color=tuple(shade), alpha=opacity)
    elif not spec.get("showticklabels", True):
        axis.set_major_locator(NullLocator())
    if spec.get("zeroline") and axis.get_scale() != "log":
        look = {"color": colour(spec.get("zerolinecolor", theme.OUTLINE)), "lw": pen.points(1)}
        (ax.axvline if letter == "x" else ax.axhline)(0, zorder=1.5, **look)
    ax.set_axisbelow(True)


def set_limits(ax: Axes, letter: str, spec: Axis, kept: tuple[float, float] | None) -> None:
    """The axis' range, or else one that holds what is drawn. It also holds the `kept` limits."""
    limits = np.array(getattr(ax, f"get_{letter}lim")())
    if given := spec.get("range"):
        limits = np.power(10.0, given) if spec.get("type") == "log" else np.array(given)
    elif spec.get("autorange") == "reversed":
        limits = np.sort(limits)[::-1]
    ends = [*limits, *(kept or ()), *([0] if spec.get("rangemode") == "tozero" else [])]
    ax.set(**{f"{letter}lim": (min(ends), max(ends))[:: 1 if limits[0] < limits[1] else -1]})


class Ticks(Locator):
    """The chart's ticks, as many as fit. Under other `limits` than its own, Matplotlib's."""

    def __init__(self, axis: Any, spec: Axis, font: FontProperties, widest: float) -> None:
        self._axis, self._spec, self.font, self.angle = axis, spec, font, 0
        self.limits, self.is_across = sorted(axis.get_view_interval()), axis.axis_name == "x"
        texts = dict(zip(spec.get("tickvals", ()), spec.get("ticktext", ()), strict=False))
        texts = texts if spec.get("showticklabels", True) else {}
        self.bold = {value for value, text in texts.items() if is_bold(text)}
        self.names = {value: wrapped(unmarked(text), font, widest) for value, text in texts.items()}
        self.texts = dict(self.names)
        is_whole = spec.get("tickformat", "").endswith("d")
        self._automatic = (
            LogLocator(subs=(1, 2, 5))
            if axis.get_scale() == "log"
            else MaxNLocator(spec.get("nticks", 7), steps=[1, 2, 5, 10], integer=is_whole)
        )
        self._automatic.set_axis(axis)

    @property
    def are_names(self) -> bool:
        """Numbers can be left out and still be guessed. Names cannot."""
        return 2 * sum(bool(re.search(r"[^\W\d]{2}", t)) for t in self.names.values()) > len(
            self.names
        )

    def text_of(self, value: float) -> str:
        prefix, suffix = self._spec.get("tickprefix", ""), self._spec.get("ticksuffix", "")
        written = prefix + number(value, self._spec.get("tickformat", "")) + suffix
        return self.texts[value] if value in self.texts else unmarked(written)

    def fit_names(self) -> None:
        """Wrap names that collide, and if that is not enough, turn them."""
        self.texts, self.angle = dict(self.names), 0
        if not (self.is_across and self.are_names and self._collide(list(self.names))):
            return
        room = np.abs(np.diff(self._points(list(self.names)))).min()
        self.texts = {
            value: wrapped(name, self.font, room - 4) for value, name in self.names.items()
        }
        if self._collide(list(self.names)) or any(t.count("\n") > 2 for t in self.texts.values()):
            self.texts = {value: name.replace("\n", " ") for value, name in self.names.items()}
            self.angle = 45 if room > 1.8 * self.font.get_size() else 90

    def __call__(self) -> Sequence[float]:
        low, high = sorted(self._axis.get_view_interval())
        is_own = "tickvals" in self._spec and (
            self.are_names or np.allclose((low, high), self.limits)
        )
        values = sorted(self._spec["tickvals"] if is_own else self._automatic())
        values = [v for v in values if low - 1e-9 <= v <= high + 1e-9 and self.text_of(v)]
        if self._axis.get_scale() == "log" and self._collide(values):
            values = [value for value in values if math.log10(value) % 1 == 0] or values
        # From the far end, which on the axis of a lineup is the ensemble.
        strides = (values[::-stride][::-1] for stride in range(1, len(values)))
        return next((kept for kept in strides if not self._collide(kept)), values[-1:])

    def _points(self, values: Sequence[float]) -> np.ndarray:
        ax, order = self._axis.axes, slice(None, None, 1 if self.is_across else -1)
        places = ax.transData.transform([(value, 1)[order] for value in values])
        return places[:, 0 if self.is_across else 1] * 72 / ax.figure.dpi

    def _collide(self, values: Sequence[float]) -> bool:
        if len(values) < 2:
            return False
        texts, size = list(map(self.text_of, values)), self.font.get_size()
        if self.is_across and not self.angle:
            lengths = np.array([width_of(text, self.font) + 0.4 * size for text in texts])
        else:
            line = size * (1.5 if self.angle == 45 else 1.08 if self.are_names else 1.5)
            lengths = np.array([line + LINE_HEIGHT * size * text.count("\n") for text in texts])
        return bool(
            (np.abs(np.diff(self._points(values))) < (lengths[1:] + lengths[:-1]) / 2).any()
        )
