"""Guess what each column is good for."""

import re
from typing import Literal, NamedTuple

import numpy as np

from pruning.data.reading.column import Column
from pruning.data.reading.dates import are_serial_dates
from pruning.data.reading.limits import MIN_ROWS
from pruning.data.reading.raw_table import Table
from pruning.data.wording import quoted
from pruning.progress import Progress

Kind = Literal["numeric", "categorical", "left out"]
KINDS: tuple[Kind, ...] = ("numeric", "categorical", "left out")

EMPTY = "empty: it has no values"
CONSTANT = "constant: every row has the same value"
FREE_TEXT = "free text"
ON_REQUEST = "left out on request"

_MANY_CATEGORIES = 250
_LONG_RUN = 50
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
_ID_WORD = re.compile(r"^id\b|\b(id|uuid|guid|identifier)$|^(customer|user|patient|row|case)id$")
_ID_NAME = re.compile(r"#|no|nr|index|key|row|serial|zip|zip code|phone( number)?|unnamed 0")
_BOOKKEEPING = re.compile(r"(study|sample|batch|file|record|row|serial) (name|code|number|no|#)")
_PERSONAL = re.compile(r"(account|case|customer|invoice|order|patient|student) (code|number|no|#)")
_REMARKS = re.compile(r"\b(comments?|notes?|remarks?|description)$")


class Guess(NamedTuple):
    kind: Kind
    reason: str = ""  # Why it is left out.


def guess_kinds(table: Table, progress: Progress | None = None) -> dict[str, Guess]:
    """Guess each column's kind, by name. The target's column is judged like any other."""
    guesses, progress = {}, progress or Progress()
    progress.begin("Reading the columns", len(table.cells))
    for name, column in table.columns.items():
        reason = _reason_to_leave_out(table, column)
        kind: Kind = "numeric" if column.is_numeric else "categorical"
        guesses[name] = Guess("left out", reason) if reason else Guess(kind)
        progress.advance()
    return guesses


def words_of(name: str) -> str:
    """A column's name as lower-case words: "customer id" for customerID."""
    return " ".join(_WORD.findall(name)).lower()


def _reason_to_leave_out(table: Table, column: Column) -> str | None:
    name = words_of(column.name)
    filled = column.cells(column.present)
    is_constant = column.measurements is None and column.distinct == 1
    if column.declared == "nested":
        return "nested: its cells hold lists or records"
    if column.name in table.index:
        return "identifier: it was saved as the index"
    if filled == 0 or (is_constant and column.marker[column.present].all()):
        return EMPTY
    # One word among many blanks is a tick box, and does tell rows apart.
    if is_constant and (column.is_numeric or filled > 0.9 * len(column.codes)):
        return CONSTANT
    if column.is_dates or _is_serial_dates(column, name):
        return "dates: they rarely carry over to new rows"
    if _BOOKKEEPING.fullmatch(name):
        return "identifier: it names where the row came from"
    named_id = _ID_WORD.search(name) or _ID_NAME.fullmatch(name) or _PERSONAL.fullmatch(name)
    if named_id and column.distinct > filled / 2 and (column.is_whole or not column.is_numeric):
        return "identifier: it is named like one, and most of its values differ"
    if column.is_numeric:
        return _numeric_identifier(table, column) if column.is_whole else None
    return _unusable_text(column, name)


def _is_serial_dates(column: Column, name: str) -> bool:
    named_date = column.is_numeric and "date" in name.split()
    return named_date and are_serial_dates(column.numerals.values[column.number])


def _numeric_identifier(table: Table, column: Column) -> str | None:
    rows = len(column.codes)
    if rows < MIN_ROWS or column.distinct < 0.9 * rows:
        return None
    numbers = column.numerals.values[column.codes]
    if numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(rows)):
        return "identifier: it numbers the rows"
    # Measurements that crowd so closely would repeat.
    is_run = column.distinct == rows >= _LONG_RUN and np.ptp(numbers) < 2 * rows
    if is_run and column.name == table.names[0]:
        return "identifier: it comes first, and numbers the rows"
    # With no name to go by, only long numbers in the first column are likely to be codes.
    if column.name == "column 1" and (table.header or np.nanmedian(numbers) >= 100_000):
        return "identifier: it comes first, has no name, and nearly all of its values differ"
    return None


def _unusable_text(column: Column, name: str) -> str | None:
    texts = column.values[column.word | column.number]
    filled = column.cells(column.word | column.number)
    if filled == 0:  # Its categories are all words such as None.
        return None
    is_prose = np.mean([len(str(text).split()) for text in texts[:200]]) >= 4
    is_sparse = filled < len(column.codes) / 2
    if _REMARKS.search(name) and column.declared is None and (is_prose or is_sparse):
        return FREE_TEXT
    all_differ = len(texts) == filled >= min(MIN_ROWS, len(column.codes))
    if all_differ or len(texts) > max(filled / 2, 20):
        if filled / 4 < column.cells(column.number) < filled:
            row, value = column.first(column.word)
            return f"mixed: it has both numbers and text, such as {quoted(value)} in row {row}"
        return FREE_TEXT if is_prose else "identifier: most of its values differ"
    if column.distinct > _MANY_CATEGORIES:
        return f"too many categories: {column.distinct:,}"
    return None
