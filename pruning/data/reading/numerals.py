"""Read numbers as people write them: 1,234.5 and 1.234,5, (12) for −12, $5 and 40%."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_LONGEST_NUMBER = 60
_UNIT = re.compile(r"^([-+(]?) ?([$€£¥₹]) ?| ?([$€£¥₹%])(?=\)?$)")
_INFINITY = re.compile(r"[-−+]?(inf|infinity|∞)", re.IGNORECASE)
_NEGATIVE = re.compile(r"-(.+)|\((.+)\)|(.+)-")
# One thousand two hundred and thirty-four, or a little over one?
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_TYPOGRAPHY = str.maketrans("−–’", "--'")
_BY_DECIMAL_MARK = {
    # India groups by two before the last three digits: 12,34,567.
    ".": re.compile(r"(([1-9]\d{0,2}((,\d\d)*[, ']\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"(([1-9]\d{0,2}([. ']\d{3})+|\d+)(,\d+)?|,\d+)([eE][-+]?\d+)?"),
}


class Numeral(NamedTuple):
    value: float  # With a doubtful mark taken as the decimal one.
    decimal: str = ""  # The decimal mark that this numeral proves, if any.
    doubtful: str = ""  # Its mark, if that could separate either decimals or thousands.
    unit: str = ""


def parse(text: str) -> Numeral | None:
    if _INFINITY.fullmatch(text):
        return Numeral(-np.inf if text[0] in "-−" else np.inf)
    if len(text) > _LONGEST_NUMBER or not any(map(str.isdecimal, text)):
        return None
    if not text.isascii():
        if any(unicodedata.category(c) == "No" for c in text):  # NFKC would make 10² into 102.
            return None
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    unit = ""
    if found := _UNIT.search(text):
        unit, text = found[2] or found[3], _UNIT.sub(r"\1", text, count=1)
    negative = _NEGATIVE.fullmatch(text)
    sign = -1 if negative else 1
    digits = "".join(negative.groups("")) if negative else text.removeprefix("+")
    if found := _AMBIGUOUS.fullmatch(digits):
        return Numeral(sign * float(digits.replace(",", ".")), doubtful=found[1], unit=unit)
    for decimal, pattern in _BY_DECIMAL_MARK.items():
        if pattern.fullmatch(digits):
            plain = re.sub(rf"[^\deE+\-{decimal}]", "", digits).replace(",", ".")
            proven = decimal if "." in digits or "," in digits else ""
            return Numeral(sign * float(plain), proven, unit=unit)
    return None


def is_number(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or parse(text))


@dataclass
class Numerals:
    """What a column's distinct values are as numbers, and what they show of their notation."""

    values: np.ndarray  # NaN for what is not a number.
    decimals: set[str] = field(default_factory=set)
    doubtful: dict[int, str] = field(default_factory=dict)  # The mark, by position.
    units: dict[int, str] = field(default_factory=dict)

    def with_decimal(self, decimal: str) -> np.ndarray:
        """The values, once it is known which mark is the decimal one."""
        thousands = [position for position, mark in self.doubtful.items() if mark != decimal]
        values = self.values.copy()
        values[thousands] = np.round(values[thousands] * 1000)
        return values


def scan(cells: np.ndarray) -> Numerals:
    """Read every value as a number. Arrow takes the plain ones, which leaves little for `parse`."""
    if cells.dtype != object:
        return Numerals(cells.astype(float, copy=False))
    is_text = np.array([isinstance(cell, str) for cell in cells], bool)
    found, texts = Numerals(np.where(is_text, np.nan, cells).astype(float)), cells[is_text]
    places, arrow = np.flatnonzero(is_text), pa.array(texts, pa.string())

    def matching(pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(arrow, f"^{pattern}$"))

    plain, doubtful = matching(_PLAIN.pattern), matching(f"[-+]?{_AMBIGUOUS.pattern}")
    pointed = pc.replace_substring(arrow.filter(plain), ",", ".")
    found.values[places[plain]] = pc.utf8_ltrim(pointed, "+").cast(pa.float64())
    for mark in ".,":
        has_mark = plain & np.asarray(pc.match_substring(arrow, mark))
        found.decimals |= {mark} if (has_mark & ~doubtful).any() else set()
        found.doubtful |= dict.fromkeys(places[has_mark & doubtful].tolist(), mark)
    for position, text in zip(places[~plain].tolist(), texts[~plain], strict=True):
        if numeral := parse(text):
            found.values[position] = numeral.value
            found.decimals |= set(numeral.decimal)
            found.doubtful |= {position: numeral.doubtful} if numeral.doubtful else {}
            found.units |= {position: numeral.unit} if numeral.unit else {}
    return found
