"""Plotly's text in Matplotlib: its tags, its number formats and its templates."""

import html
import math
import re
from collections.abc import Mapping
from itertools import groupby
from numbers import Real
from typing import Any

from matplotlib import rcParams
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.text import Annotation, Text
from matplotlib.transforms import IdentityTransform

from pruning.export.drawing.fonts import width_of
from pruning.export.latex import latex_text

_TAG = re.compile(r"</?(?:b|i|em|sub|sup|span)\b[^>]*>", re.IGNORECASE)
_SI_PREFIXES = dict(zip(range(-3, 5), ["n", "µ", "m", "", "k", "M", "G", "T"], strict=True))


class Note(Annotation):
    """An annotation from Plotly's markup, in which some words may be bold.

    Its `role` tells a `Fitter` how it may be moved, and its `room` is a box that must hold it.
    """

    def __init__(self, markup: object, xy: Any, role: str, room: Any = None, **look: Any) -> None:
        self._runs = [unmarked(piece) for piece in re.split("</?b>", str(markup))]
        self.words, self.role, self.room = unmarked(markup), role, room
        look |= {"fontweight": "bold"} if is_bold(markup) else {}
        super().__init__(self.words, xy, textcoords="offset points", annotation_clip=False, **look)
        self.set_transform(IdentityTransform())  # Or the axes would take its offset for data.
        self.home, self._placed, self.full_size = self.xyann, self.xyann, float(self.get_fontsize())

    def place(self, offset: Any) -> None:
        self.xyann = self._placed = tuple(offset)

    @property
    def is_ours(self) -> bool:
        return tuple(self.xyann) == self._placed and (self.get_visible() or self.room is not None)

    def draw(self, renderer: RendererBase) -> None:
        """Matplotlib's text has one weight, so a note with two is drawn run by run."""
        text = self.get_text()
        is_mixed = len(self._runs) > 1 and self.get_fontweight() != "bold"
        if not (
            is_mixed
            and self.get_visible()
            and text.replace("\n", " ") == self.words.replace("\n", " ")
        ):
            return super().draw(renderer)
        box, lines = self.get_window_extent(renderer), text.split("\n")
        weights = iter([at % 2 for at, run in enumerate(self._runs) for _ in run] + [0])
        share = {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        for row, line in enumerate(lines, start=1):
            runs: list[tuple[str, FontProperties, Any]] = []
            for weight, letters in groupby(line, lambda _: next(weights)):
                font = self.get_fontproperties().copy()
                font.set_weight("bold" if weight else "normal")
                words = "".join(letters)
                width = width_of(f"|{words}|", font) - width_of("||", font)  # With its spaces.
                runs.append((words, font, renderer.points_to_pixels(width)))
            next(weights)  # That of the line's break.
            x = box.x0 + share * (box.width - sum(width for *_, width in runs))
            for words, font, width in runs:
                y = box.y1 - row * box.height / len(lines)
                run = Text(x, y, words, color=self.get_color(), va="bottom", fontproperties=font)
                run.set(figure=self.figure, transform=IdentityTransform())
                run.draw(renderer)
                x += width
        return None


def is_bold(markup: object) -> bool:
    return bool(re.fullmatch("<b>[^<]*</b>", str(markup)))


def unmarked(markup: object) -> str:
    """Plotly's text without its tags, as Matplotlib must have it to show it as it is written."""
    lines = [
        printable(html.unescape(line)) for line in re.split(r"<br\s*/?>", _TAG.sub("", str(markup)))
    ]
    if rcParams["text.usetex"]:
        return "\n".join(map(latex_text, lines))
    return "\n".join(lines).replace("$", r"\$" if rcParams["text.parse_math"] else "$")


def wrapped(text: str, font: FontProperties, points: float, most: int | None = None) -> str:
    """Broken to this width, and cut after `most` lines. A caption breaks between its settings."""

    def pieces(part: str, cuts: list[str]) -> list[str]:
        if not cuts or width_of(part.strip(), font) <= points:
            return [part]
        return [piece for each in re.split(cuts[0], part) for piece in pieces(each, cuts[1:])]

    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        # A word is broken only if it is very long, as in a script that has no spaces.
        for piece in pieces(paragraph, ["(?<= · )", "(?<= )", r"(?<=\S{12})"]):
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), font) > points:
                lines.append("")
            lines[-1] += piece
    if most and len(lines) > most:
        lines[most - 1 :] = [lines[most - 1].rstrip(" ·,:") + "…"]
    return "\n".join(line.rstrip() for line in lines)


def printable(text: str) -> str:
    """SVG allows no control characters, and a browser shows a newline as a space."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)


def number(value: Any, pattern: str = "") -> str:
    """`value` in one of d3's formats, which differ a little from Python's."""
    if not isinstance(value, Real):
        return "" if value is None else str(value)
    amount, plain = float(value) + 0.0, pattern.replace("~", "")
    if not pattern:
        text = format(round(amount, 12), ",.10g" if abs(amount) >= 10_000 else ".10g")
    elif plain.endswith("s"):
        power = max(-3, min(4, math.floor(math.log10(abs(amount) or 1) / 3)))
        text = format(amount / 1000**power, plain[:-1] + "g") + _SI_PREFIXES[power]
    else:
        text = format(amount, plain.replace("d", ".0f").replace("r", "g"))
    if "~" in pattern:
        text = re.sub(r"(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)", r"\1", text)
    return re.sub(r"^-(?=[0.]*%?$)", "+" if "+" in pattern else "", text).replace("-", "−")


def fill_in(template: str, values: Mapping[str, Any]) -> str:
    """A `texttemplate` such as "%{z:.1%}" or "%{customdata[0]}", for one point."""

    def field(match: re.Match[str]) -> str:
        value = values[match["name"]]
        return number(value[int(match["at"])] if match["at"] else value, match["format"] or "")

    return re.sub(r"%\{(?P<name>\w+)(?:\[(?P<at>\d+)\])?(?::(?P<format>[^}]*))?\}", field, template)
