"""What one cell may hold, and the ways in which people write "no value"."""

import datetime
import numbers
import re
import unicodedata
from decimal import Decimal

import numpy as np
import pandas as pd

Cell = str | int | float  # Text has no spaces around it, and is "" in an empty cell.

# Missing wherever they stand.
BLANKS = frozenset(
    {"", "?", "NaN", "nan", "<NA>", "<null>", r"\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Missing among numbers. Among text, each may be a real category: NA is also North America.
_MARKERS = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "nil", "none", "missing", "unknown"}
    | {"-", "--", "–", "—", ".", ".."}
)
_SINGLE_QUOTED = re.compile(r"b?'((?:[^']|(?<=\\)'|(?<=\w)'(?=\w))*)'")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")


def is_marker(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in _MARKERS


def to_cell(value: object) -> Cell:
    """Convert a value from a workbook or a DataFrame: keep it as a number or else as text."""
    if isinstance(value, str):
        return value.replace("\0", "").strip()
    if type(value) is float and value == value:  # The commonest, and the tests below are slow.
        return value
    if isinstance(value, bool | np.bool_):
        return str(value)
    if value is None or pd.isna(value) is True:
        return ""
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else str(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def unquoted(text: str) -> str:
    """Remove the single quotes that Weka, SQL and Python put around text: 'yes' or b'yes'."""
    found = _SINGLE_QUOTED.fullmatch(text)
    return found[1].replace("\\'", "'").strip() if found else text


def tidy(text: str) -> str:
    """Give one spelling to texts that look the same."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def to_text(cell: Cell) -> str:
    """Write a cell as text. Spreadsheets store 3 as 3.0, which nobody means as a name."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
