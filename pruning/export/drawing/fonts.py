"""Which of this machine's fonts set the text, and how wide it runs."""

from functools import cache, lru_cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

# The first that is installed is used. Each is scaled to run as wide as the app's Source Sans.
# DejaVu Sans comes with Matplotlib, and has Greek, Cyrillic and most symbols.
_LATIN = {"Arial": 0.92, "Liberation Sans": 0.92, "DejaVu Sans": 0.82}
_EAST_ASIAN = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "Malgun Gothic",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)
# Also Matplotlib's. Asked for by name, it draws a box for any character, and does not warn.
_LAST_RESORT = "Last Resort High-Efficiency"


@cache
def _installed() -> frozenset[str]:
    return frozenset(font.name for font in fontManager.ttflist)


def east_asian() -> list[str]:
    return [name for name in _EAST_ASIAN if name in _installed()]


def families(wanted: str, text: str) -> list[str]:
    """The first of a CSS list of families that is installed, and fallbacks if `text` needs them.

    They are left out where they can be, as each one slows every label down.
    """
    names = [*(name.strip(" '\"") for name in wanted.split(",")), *_LATIN]
    first = next(name for name in names if name in {*_installed(), "serif", "monospace"})
    if all(
        map(get_font(findfont(FontProperties(family=[first]))).get_char_index, map(ord, set(text)))
    ):
        return [first]
    last = [_LAST_RESORT] if _LAST_RESORT in _installed() else []
    return list(dict.fromkeys([first, "DejaVu Sans", *east_asian(), *last]))


def size_factor() -> float:
    return next(factor for name, factor in _LATIN.items() if name in _installed())


def width_of(text: str, font: FontProperties) -> float:
    """That of its longest line, in points."""
    look = tuple(font.get_family()), font.get_weight()
    return font.get_size() * max(_ems(line, *look) for line in text.split("\n"))


@lru_cache(20_000)
def _ems(text: str, family: tuple[str, ...], weight: Any) -> float:
    font = FontProperties(family=list(family), weight=weight, size=100)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100
