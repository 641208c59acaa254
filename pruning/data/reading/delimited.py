"""Split text into a grid of cells, after finding what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pruning.data.reading.grid import Grid, trim
from pruning.data.reading.limits import (
    MAX_LINE_LENGTH,
    ROWS_AROUND_TABLE,
    Limits,
    check_line_length,
)
from pruning.data.reading.source import numbered_lines
from pruning.data.wording import rows_named
from pruning.errors import InputError
from pruning.progress import Progress

# In order of preference: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = ("\t", ";", "|", ",", " ")

_SNIFFED_ROWS = 200
_SNIFFED_CELLS = 100_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
# What surrounds a table that was copied from Markdown: code fences, and the rule under its header.
_DECORATION = re.compile(r"(?m)^ *(```\w*|\|? ?:?-{3,}:? ?(\| ?:?-{3,}:? ?)+\|?) *$")
_QUOTED = r'"(?:[^"]|"")*+"'


def split_cells(
    text: str, separator: str | None, limits: Limits, progress: Progress
) -> tuple[Grid, str, list[str]]:
    """Split every line that is not empty. Also returns the separator, and notes on repairs."""
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    if _DECORATION.search(text, 0, _SNIFFED_CELLS):
        text = _DECORATION.sub("", text)
    separator = separator or _likeliest_separator(text, limits)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{separator!r} cannot be a separator. Give one character, such as ';'.")
    if not separator.isascii():  # Arrow splits at a byte.
        return split_cells(text.replace(separator, "\x1f"), "\x1f", limits, progress)
    text = _without_padding(text, separator)
    width = max(_widths(text, separator, limits).most_common(1) or [(1, 0)])[0]
    content = text.encode()
    numbers = _filled_lines(content, limits)
    limits.check_shape(0, width)
    columns, odd = _parse(content, separator, width)
    if len(columns[0]) + len(odd) != len(numbers):  # Some cells span lines, or a quote is astray.
        numbers = np.array([number for number, _ in _records(text, separator, limits)], int)
    rows = {position: next(_records(line, separator, limits))[1] for position, line in odd.items()}
    # People line columns up with a second tab. A row so made too long has just enough values.
    values = {at: [cell for cell in row if cell.strip()] for at, row in rows.items()}
    tabbed = [
        at
        for at, row in rows.items()
        if separator == "\t" and len(values[at]) == width and "".join(row[width:]).strip()
    ]
    rows |= {at: values[at] for at in tabbed}
    widths = np.full(len(numbers), width)
    widths[list(rows)] = [len(row) for row in rows.values()]
    columns = _with_rows(columns, rows, limits) if rows else columns
    trim(columns, progress)
    notes = [f"Ignored a spare tab in {rows_named(numbers[tabbed].tolist())}."] if tabbed else []
    return Grid(numbers, widths, columns), separator, notes


def _parse(content: bytes, separator: str, width: int) -> tuple[list[pa.ChunkedArray], dict]:
    """Split the rows that have `width` cells. The text of any other is returned by its position."""
    names, odd = [str(position) for position in range(width)], {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    with suppress(pa.ArrowInvalid):  # The text is empty, or a quote runs on for megabytes.
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=4 * MAX_LINE_LENGTH, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in content,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
        return columns, odd
    return [pa.chunked_array([], pa.string())], {}


def _with_rows(
    columns: list[pa.ChunkedArray], rows: dict[int, list[str]], limits: Limits
) -> list[pa.ChunkedArray]:
    """Put rows of other lengths back in their places."""
    count, width = len(columns[0]), max(len(columns), *map(len, rows.values()))
    limits.check_shape(min(count + len(rows) - ROWS_AROUND_TABLE, limits.rows), width)
    order = np.append(np.delete(np.arange(count + len(rows)), list(rows)), list(rows)).argsort()
    columns += [pa.chunked_array([pa.repeat("", count)])] * (width - len(columns))
    extras = ([row[p] if p < len(row) else "" for row in rows.values()] for p in range(width))
    return [
        pa.chunked_array([*column.chunks, extra], pa.string()).take(order)
        for column, extra in zip(columns, extras, strict=True)
    ]


def _filled_lines(content: bytes, limits: Limits) -> np.ndarray:
    """The numbers of the lines that are not empty."""
    is_end = np.frombuffer(content, np.uint8) == ord("\n")
    limits.check_lines(int(np.count_nonzero(is_end)))
    lengths = np.diff(np.flatnonzero(is_end), prepend=-1, append=len(content)) - 1
    check_line_length(lengths.max(), int(lengths.argmax()) + 1)
    return np.flatnonzero(lengths) + 1


def _without_padding(text: str, separator: str) -> str:
    """Remove the spaces that would hide a cell's opening quote, or pass for empty cells."""
    if separator == " ":
        return re.sub(rf"(?m)((?<!\S){_QUOTED})|^ +| +$|( ) +", r"\1\2", text.replace("\t", " "))
    if '"' in text and ' "' in text:
        return re.sub(rf"(?m)(^|{re.escape(separator)}) *({_QUOTED})", r"\1\2", text)
    return text


def _likeliest_separator(text: str, limits: Limits) -> str:
    """Find the one that splits the largest share of the first rows into as many cells."""
    scores = dict.fromkeys(SEPARATORS, 0.0)
    for separator in SEPARATORS:
        widths = _widths(text, separator, limits)
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        scores[separator] = regular / max(widths.total(), 1)
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _widths(text: str, separator: str, limits: Limits) -> Counter[int]:
    """Count the first rows by their number of cells."""
    widths: Counter[int] = Counter()
    cells = 0
    with suppress(InputError):  # Quotes make no sense under a wrong separator.
        for _, fields in islice(_records(text, separator, limits), _SNIFFED_ROWS):
            if "".join(fields).strip():
                is_punctuation = separator == " " and fields[0].endswith((",", ";"))
                widths[1 if is_punctuation else len(fields)] += 1
            if (cells := cells + len(fields)) > _SNIFFED_CELLS:
                break
    return widths


def _records(text: str, separator: str, limits: Limits) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with the line that it starts on, and refuse quotes that are astray."""
    pending: list[str] = []  # The lines of the record being read: a quoted cell may span many.
    start = 0

    def lines() -> Iterator[str]:
        nonlocal start
        length = 0
        for number, line in numbered_lines(text, limits):
            if not pending:
                start, length = number, 0
            check_line_length(length := length + len(line), start)
            pending.append(line)
            yield line.replace("\t", " ").strip() + "\n" if separator == " " else line
        if pending:
            raise csv.Error

    try:
        for fields in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            # Two stray quotes may have joined whole rows, which would be lost unseen.
            counts = {line.count(separator) + 1 for line in pending}
            if len(pending) > 1 and len(fields) > 2 and counts == {len(fields)}:
                raise csv.Error
            pending.clear()
            if fields:
                yield start, fields
    except csv.Error as error:
        raise InputError(
            f'Row {start} opens a quote (") that it does not close. Close or remove it.'
        ) from error
