"""Plotly's words for colours, dashes and symbols, in Matplotlib's."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba

from pruning.charts import theme
from pruning.charts.marks import Trace
from pruning.export.drawing import fonts

MUTED = "#5B6579"
_SHADES = ("rgba(99, 102, 241, 0.08)", theme.TEST)
_DASHES = {
    "dot": (1, 1),
    "dash": (3, 3),
    "longdash": (5, 5),
    "dashdot": (3, 1, 1, 1),
    "longdashdot": (5, 2, 1, 2),
}
# Each with its width for a size of 1, as Plotly gives them all about the area of the circle.
_SHAPES = {
    "circle": ("o", 1.0),
    "square": ("s", 1.0),
    "diamond": ("D", 0.92),
    "diamond-tall": ("d", 1.0),
    "cross": ("P", 1.2),
    "x": ("X", 1.15),
    "star": ("*", 1.4),
    "pentagon": ("p", 1.05),
    "hexagon": ("h", 1.05),
    "triangle-up": ("^", 1.05),
    "triangle-down": ("v", 1.05),
    "triangle-left": ("<", 1.05),
    "triangle-right": (">", 1.05),
    "cross-thin": ("+", 1.4),
    "x-thin": ("x", 1.0),
    "line-ns": ("|", 1.4),
    "line-ew": ("_", 1.4),
}
SYMBOLS = {
    name + ending: (*shape, bool(ending))
    for name, shape in _SHAPES.items()
    for ending in ("", "-open")
}

Colour = tuple[float, float, float, float]


def colour(value: str, opacity: float = 1.0) -> Colour:
    """A CSS colour as RGBA. Opacities multiply, as in a browser."""
    if value.startswith("rgb"):
        red, green, blue, *alpha = map(float, re.findall(r"[\d.]+(?:e-?\d+)?", value))
        return (red / 255, green / 255, blue / 255, opacity * (alpha[0] if alpha else 1.0))
    red, green, blue, own = to_rgba("none" if value == "transparent" else value)
    return (red, green, blue, own * opacity)


def legible_on(fill: Any) -> str:
    """Ink or white, whichever stands out on `fill`, itself on white."""
    brightness = np.dot((0.299, 0.587, 0.114), fill[:3]) * fill[3] + 1 - fill[3]
    return theme.INK if brightness >= 0.5 else "white"


def colour_map(spec: Trace, values: np.ndarray, letter: str) -> ScalarMappable:
    """The colour scale of a heatmap, whose `letter` is "z", or of markers, whose is "c"."""
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0, 1)
    if (middle := spec.get(f"{letter}mid")) is not None:
        reach = max(abs(low - middle), abs(high - middle))
        low, high = middle - reach, middle + reach
    low, high = spec.get(f"{letter}min", low), spec.get(f"{letter}max", high)
    if low == high:
        low, high = low - 0.5, high + 0.5
    stops = [(at, colour(name)) for at, name in spec.get("colorscale", enumerate(_SHADES))]
    shades = LinearSegmentedColormap.from_list("scale", stops, N=1024)
    flipped = spec.get("reversescale", False)
    return ScalarMappable(Normalize(low, high), shades.reversed() if flipped else shades)


@dataclass(frozen=True)
class Pen:
    """Turns lengths in Plotly's pixels into points on the page.

    It writes no text under `smallest_points`.
    """

    points_a_pixel: float
    smallest_points: float
    is_for_print: bool = False

    def points(self, pixels: Any) -> Any:
        return pixels * self.points_a_pixel

    def font_size(self, pixels: float = theme.FONT_SIZE) -> float:
        return round(max(self.smallest_points, self.points(pixels) * fonts.size_factor()), 2)

    def stroke(self, line: Trace, default: str, opacity: float = 1.0) -> dict[str, Any]:
        """Keyword arguments for a Matplotlib line or outline."""
        width, dash = line.get("width", 2), str(line.get("dash", "solid"))
        lengths = [max(width, 3) * units for units in _DASHES.get(dash, ())]
        lengths = lengths or [float(pixels) for pixels in re.findall(r"[\d.]+", dash)]
        return {
            "color": colour(line.get("color", default), opacity),
            "linewidth": self.points(width),
            "linestyle": (0, [length / width for length in lengths]) if lengths and width else "-",
        }
