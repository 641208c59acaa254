"""The first stage of reading: from any source to a table of cells."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from numbers import Integral

import pandas as pd

from pruning.data.reading.arff import is_arff, read_arff
from pruning.data.reading.delimited import split_cells
from pruning.data.reading.frames import from_frame, read_npy
from pruning.data.reading.layout import lay_out
from pruning.data.reading.limits import ANY_TABLE, Limits
from pruning.data.reading.parquet import read_parquet
from pruning.data.reading.raw_table import Table
from pruning.data.reading.source import Source, decode, open_source
from pruning.data.reading.spreadsheet import read_sheet, sheet_names
from pruning.errors import InputError, check_type, unknown
from pruning.progress import Progress


def list_sheets(source: Source) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
    file = open_source(source)
    return sheet_names(file.content) if file.container == "workbook" else []


def read_table(
    source: Source | pd.DataFrame,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    first_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    missing: Collection[str] | None = None,
    progress: Progress | None = None,
    limits: Limits = ANY_TABLE,
) -> Table:
    """Find the table in a file. The parameters are those of `read_dataset`."""
    check_type("header", header, bool | None, "True or False")
    check_type("first_row", first_row, Integral | None, "a row's number, from 1")
    check_type("separator", separator, str | None, "one character, such as ';'")
    check_type("encoding", encoding, str | None, "a name such as 'cp1252'")
    check_type("missing", missing, Iterable | None, "a list such as ['?', '-999']")
    if first_row is not None and first_row < 1:
        raise InputError(f"The table cannot start at row {first_row}. Count the rows from 1.")
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ["'.'", "','"])
    if missing is not None:
        missing = [missing] if isinstance(missing, str) else [str(word) for word in missing]
    progress = progress or Progress()
    file = None if isinstance(source, pd.DataFrame) else open_source(source, limits)
    notes: list[str] = []
    if file is not None and file.container == "workbook":
        grid, sheet, sheets, notes = read_sheet(file.content, sheet, progress)
        table = replace(lay_out(grid, header, first_row, limits), sheet=sheet, sheets=tuple(sheets))
    elif sheet is not None:
        raise InputError(f"Only a workbook has sheets. Leave out the sheet, {sheet!r}.")
    elif file is None:
        table = from_frame(source, limits)
    elif file.container == "parquet":
        table = read_parquet(file.content, limits)
    elif file.container == "npy":
        table = read_npy(file.content, limits)
    else:
        text, notes = decode(file.content, encoding)
        file = replace(file, content=b"")  # A large file should not be held twice.
        if is_arff(text):
            table = read_arff(text, progress)
        else:
            grid, found, repairs = split_cells(text, separator, limits, progress)
            table = replace(lay_out(grid, header, first_row, limits), separator=found)
            notes += repairs
    options = {"sheet": sheet, "header": header, "first_row": first_row, "separator": separator}
    return replace(
        table,
        notes=(*notes, *table.notes),
        decimal=decimal or table.decimal,
        missing=missing,
        file=file.name if file else None,
        path=file.path if file else None,
        options=options | {"encoding": encoding, "decimal": decimal, "missing": missing},
    )
