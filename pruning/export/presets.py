"""The sizes that a static figure comes in."""

from dataclasses import dataclass, replace
from typing import Any

from pruning.errors import InputError, check_among
from pruning.parameters import Number

WIDTH = Number("width", "Width, in", "The picture's width in inches.", None, 1, 40, 0.1)
HEIGHT = Number(
    "height", "Height, in", "In inches; by default as tall as it needs.", None, 0.5, 40, 0.1
)
FONT_SIZE = Number(
    "font_size", "Text, pt", "The size of the text in points; none is smaller.", None, 4, 72, 0.5
)
# What journals ask for, and so the least that any preset prints.
SMALLEST_POINTS = 8
_MOST_PIXELS = 6000
_LEAST_EMS = {"width": 11, "height": 5}
_EMS_SIDE_BY_SIDE, _EMS_STACKED = 45, 40


@dataclass(frozen=True)
class Preset:
    """A figure `inches` wide. Without a `height` it is as tall as it needs.

    Its text has `font_size` points, or else is laid out as in a browser window `pixels` wide.
    """

    name: str
    help: str
    inches: float
    dpi: int
    pixels: int = 1040
    height: float | None = None
    font_size: float | None = None
    is_for_print: bool = False

    @property
    def holds_two_panels(self) -> bool:
        if not (self.height and self.font_size):
            return True
        em = self.font_size / 72
        return self.inches >= _EMS_SIDE_BY_SIDE * em or self.height >= _EMS_STACKED * em

    def sized(self, width: float | None, height: float | None, font_size: float | None) -> "Preset":
        """The preset with the sizes that are given. Whoever gives inches means to print."""
        width, height = WIDTH.check(width), HEIGHT.check(height)
        base = PRESETS["page"] if width and self == SCREEN else self
        inches, font_size = width or base.inches, FONT_SIZE.check(font_size) or base.font_size
        height = height or (base.height and base.height * inches / base.inches)
        for name, length in {"width": inches, "height": height}.items():
            if font_size and length and length < (least := _LEAST_EMS[name] * font_size / 72):
                raise InputError(
                    f"A {name} of {length:g} in has no room for text of {font_size:g} pt. Give a "
                    f"{name} of {least + 0.05:.1f} in or more, or a smaller font size."
                )
        dpi = min(base.dpi, int(_MOST_PIXELS / max(inches, height or 0)))
        return replace(base, inches=inches, height=height, font_size=font_size, dpi=dpi)


SCREEN = Preset("screen", "As on the page.", 1040 / 96, 192)
_PRINT: dict[str, Any] = {"font_size": SMALLEST_POINTS, "is_for_print": True}
PRESETS = {
    "screen": SCREEN,
    "slide": Preset("slide", "16:9, with text for a projector.", 40 / 3, 144, 800, 7.5),
    "column": Preset("column", "One column of a paper: 3.4 in.", 3.4, 600, **_PRINT),
    "page": Preset("page", "Both columns of a paper: 7 in.", 7.0, 400, **_PRINT),
}


def find_preset(name: str) -> Preset:
    return PRESETS[check_among("preset", name, PRESETS)]
