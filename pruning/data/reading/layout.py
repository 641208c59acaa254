"""Cut the table out of a text file's or a sheet's grid, and say what was left around it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pruning.data.reading.grid import Grid, Row
from pruning.data.reading.header import Body, is_comment, is_word
from pruning.data.reading.limits import ROWS_AROUND_TABLE, Limits
from pruning.data.reading.numerals import is_number
from pruning.data.reading.raw_table import Table, column_names
from pruning.data.wording import counted, quoted, rows_named
from pruning.errors import InputError, UnusableFile

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_LONGEST_FOOTER = 10


def lay_out(whole: Grid, header: bool | None, first_row: int | None, limits: Limits) -> Table:
    """Find the table. Sets of rows are arrays of positions in the grid."""
    used = np.flatnonzero(whole.filled.any(axis=1))
    if not len(used):
        raise UnusableFile("The file is empty. Choose one that holds a table.")
    limits.check_shape(len(used) - ROWS_AROUND_TABLE, whole.filled.any(axis=0).sum())
    if first_row is not None and first_row > (last := whole.numbers[used[-1]]):
        raise InputError(f"The table cannot start at row {first_row}: {last} is last.")
    inside = used[whole.numbers[used] >= (first_row or 0)]
    grid, notes = _without_margins(whole, inside)
    inside = inside[grid.filled[inside].any(axis=1)]
    body = Body(grid, inside)
    start = body.start() if first_row is None else 0
    top = body.rows[start]
    if header is None:
        header = body.is_header(start)
        if not header:
            notes.append(f"Row {top.number} looks like data, so the columns were numbered.")

    data = inside[start + header :]

    def skip(rows: np.ndarray, why: str) -> None:
        nonlocal data
        if len(rows):
            data, words = np.setdiff1d(data, rows, True), " ".join(whole.rows(rows[:1])[0].filled)
            notes.append(
                f"Skipped {rows_named(grid.numbers[rows].tolist())} ({why}): {quoted(words)}."
            )

    skip(used[used < inside[start]], "above the table")
    if header and len(data) > 1 and body.is_units(start + 1):
        skip(data[:1], "units under the header")
    skip(_footer(grid, data, body), "totals or remarks below the table")
    if header and any(map(is_word, top.cells)):
        skip(_repeats(grid, data, top), "the header again, with any title")
    short = data[grid.widths[data] < body.width]
    skip(short[[*map(is_comment, grid.rows(short))]], "comments")
    if not len(data):
        raise InputError("The file has no rows of data. Add them below the column names.")
    _refuse_second_table(grid, data, body)
    table = _table(grid, data, _written_names(grid, data, top) if header else None)
    limits.check_shape(len(data), len(table.cells))
    return replace(table, notes=(*notes, *table.notes), header=header, first_row=top.number)


def _without_margins(grid: Grid, rows: np.ndarray) -> tuple[Grid, list[str]]:
    """Empty the notes that people write beside a table, past a blank column, and remark on each."""
    filled, columns, remarks = grid.filled[rows[0] :], grid.columns.copy(), []
    edges = np.flatnonzero(np.diff(filled.any(axis=0), prepend=0, append=0)).reshape(-1, 2)
    users = [rows[0] + np.flatnonzero(filled[:, start:stop].any(axis=1)) for start, stop in edges]
    for (start, stop), used in zip(edges, users, strict=True):
        if 2 * len(used) >= max(map(len, users)):
            continue
        cells = [cell for row in grid.rows(used) for cell in row.cells[start:stop] if cell]
        if 2 * len(set(cells)) > len(cells):  # A column of ticks is as sparse, but repeats.
            where = rows_named(grid.numbers[used].tolist())
            remarks.append(
                f"Skipped the notes beside the table, in {where}: {quoted(' '.join(cells))}."
            )
            columns[start:stop] = [pc.binary_repeat(each, 0) for each in columns[start:stop]]
    return replace(grid, columns=columns) if remarks else grid, remarks


def _footer(grid: Grid, data: np.ndarray, body: Body) -> np.ndarray:
    """The totals and remarks at the end, each of which starts as no other row does."""
    end = len(data)
    for row in reversed(grid.rows(data[1:][-_LONGEST_FOOTER:])):
        first, *others = row.filled
        is_remark = not others and body.filled > 1 and is_word(first)
        is_total = others and _TOTAL.fullmatch(first) and all(map(is_number, others))
        if not (is_remark or is_total) or grid.starts_like(row)[data[:end]].sum() > 1:
            break
        end -= 1
    return data[end:]


def _repeats(grid: Grid, data: np.ndarray, header: Row) -> np.ndarray:
    """The headers, and their titles, of tables that were pasted one below another."""
    names, alike = [name.casefold() for name in header.filled], grid.starts_like(header)[data]
    is_repeat = np.zeros(len(data), bool)
    is_repeat[alike] = [[*map(str.casefold, row.filled)] == names for row in grid.rows(data[alike])]
    is_lone = grid.filled.sum(axis=1)[data] == 1
    return data[is_repeat | (is_lone & np.append(is_repeat[1:], False) & (len(names) > 1))]


def _refuse_second_table(grid: Grid, data: np.ndarray, body: Body) -> None:
    # Another table comes after a gap or a title.
    is_apart = (np.diff(grid.numbers[data]) > 1) | (grid.filled.sum(axis=1)[data[:-1]] == 1)
    for row in grid.rows(data[1:][is_apart]) if len(body.numeric) > 1 else ():
        all_words = all(is_word(row.at(position)) for position in body.numeric)
        if all_words and len(set(row.filled)) == len(row.filled):
            raise InputError(
                f"Row {row.number} looks like the header of another table, starting with "
                f"{quoted(row.filled[0])}. Keep one table in the file, or delete that row."
            )


def _written_names(grid: Grid, data: np.ndarray, header: Row) -> list[str]:
    first, *others = header.cells
    names = [re.sub(r"^# (?=\S+$)", "", first), *others]  # NumPy's mark, not "# of rooms".
    # R writes no name over its column of row names.
    if (grid.widths[data] == len(names) + 1).all() and grid.filled[data[0], len(names)]:
        firsts = grid.columns[0].take(data).to_pylist()
        is_counter = firsts == [str(number) for number in range(1, len(data) + 1)]
        if is_counter or (len(set(firsts)) == len(firsts) and all(map(is_word, firsts))):
            return ["", *names]
    return names


def _table(grid: Grid, data: np.ndarray, written: list[str] | None) -> Table:
    written = written or [""] * np.bincount(grid.widths[data]).argmax()
    filled, width = grid.filled[data], len(written)
    used = np.flatnonzero(filled[:, :width].any(axis=0) | (np.array(written) != ""))
    if len(long := data[filled[:, width:].any(axis=1)]):
        remedy = "Put quotes around any value that contains the separator, or name every column."
        raise _ragged(grid, long[0], width, remedy)
    if len(short := data[grid.widths[data] <= used[-1]]):
        remedy = "Add the separators that it lacks, or delete the row."
        raise _ragged(grid, short[0], used[-1] + 1, remedy)
    names, notes = column_names(written[position] for position in used)
    cells = {name: grid.cells(p, data) for name, p in zip(names, used.tolist(), strict=True)}
    return Table(cells, pd.Index(grid.numbers[data]), notes=tuple(notes))


def _ragged(grid: Grid, position: int, width: int, remedy: str) -> InputError:
    return InputError(
        f"Row {grid.numbers[position]} has {counted(grid.widths[position], 'cell')}, but the "
        f"table has {counted(width, 'column')}. {remedy}"
    )
