"""Read a column as numbers."""

import numpy as np

from pruning.data.outliers import bounds_of
from pruning.data.reading.cells import to_text
from pruning.data.reading.column import Column
from pruning.data.reading.dates import are_serial_dates, days_since_1970
from pruning.data.reading.raw_table import Table
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError

_LARGEST = float(np.finfo(np.float32).max)  # Trees compute in single precision.
_DECIMAL_COMMA = "read a comma as the decimal mark"
_MARK_NAMES = {".": "point", ",": "comma"}


def read_numbers(table: Table, name: str) -> tuple[np.ndarray, list[str]]:
    """Each row's number, NaN where it has none, and remarks on how they were read."""
    column = table.column(name)
    if column.is_dates and not column.number.any():
        values = days_since_1970(name, [str(value) for value in column.values])
        remarks = ["dates became days since 1970"]
    else:
        values, remarks = _with_decimal_mark(table, column)
        remarks += _check_units(column)
        if column.is_whole and are_serial_dates(values[column.number]):
            remarks.append("read as numbers, though they could be a spreadsheet's dates")
    values = np.where(column.blank, np.nan, values)
    unread = np.isnan(values) & ~column.blank
    if unread.any() and np.isnan(values).all():
        raise InputError(
            f"Column {quoted(name)} holds no numbers, only the likes of "
            f"{quoted(column.first(unread)[1])}. Make it categorical, or leave it out."
        )
    if (huge := np.abs(values) > _LARGEST).any():
        row, value = column.first(huge)
        raise InputError(
            f"Column {quoted(name)} has {quoted(value)} in row {row}, which is infinite or too "
            "large to learn from. Replace it, empty the cell, or leave the column out."
        )
    if column.marker.any():
        remarks.append(f"read {listed(column.values[column.marker])} as missing")
    if (strays := unread & ~column.marker).any():
        row, value = column.first(strays)
        remarks.append(
            f"read {counted(column.cells(strays), 'cell')} as missing for not being a number, "
            f"starting with {quoted(value)} in row {row}"
        )
    by_row = values[column.codes] if column.measurements is None else values
    if (wild := bounds_of(by_row).is_outlier(values)).any():
        rows = column.rows[wild[column.codes]].tolist()
        remarks.append(
            f"wild values, such as {quoted(to_text(column.first(wild)[1]))}, are in "
            f"{rows_named(rows)}; if they stand for missing values, set them as missing"
        )
    return by_row, remarks


def _with_decimal_mark(table: Table, column: Column) -> tuple[np.ndarray, list[str]]:
    """Settle 1,234 by the column's other numbers, the caller's word or the other columns."""
    numerals = column.numerals
    remarks = [_DECIMAL_COMMA] if "," in numerals.decimals else []
    if not numerals.doubtful:
        return numerals.values, remarks
    marks = set(numerals.doubtful.values())
    evidence = (numerals.decimals, {table.decimal} if table.decimal else (), table.decimal_marks)
    decimal = next((min(proven) for proven in evidence if len(proven) == 1), None)
    if decimal is None:
        _refuse_unless_points_are_likely(table, column)
        decimal = "."
        if "." in marks and table.separator != ",":
            remarks.append("read a point as the decimal mark")
    if decimal == "," and not remarks:
        remarks.append(_DECIMAL_COMMA)
    remarks += [f"read a {_MARK_NAMES[mark]} as separating thousands" for mark in marks - {decimal}]
    return numerals.with_decimal(decimal), remarks


def _refuse_unless_points_are_likely(table: Table, column: Column) -> None:
    doubtful = np.isin(np.arange(len(column.values)), list(column.numerals.doubtful))
    # Those who write decimal commas save with semicolons, and never separate cells with commas.
    # And 1.234 beside 987 is more likely a thousand than one.
    plausible = table.separator == "," or (
        table.separator != ";"
        and "," not in column.numerals.doubtful.values()
        and not (np.abs(column.numerals.values[~doubtful]) >= 100).any()
    )
    if plausible and "," not in table.decimal_marks:
        return
    row, value = column.first(doubtful)
    raise InputError(
        f"In column {quoted(column.name)}, the mark in {quoted(value)} (row {row}) could separate "
        "decimals or thousands. Set the decimal mark, or save the file with decimal points, commas "
        "between cells and no thousands separators."
    )


def _check_units(column: Column) -> list[str]:
    units = sorted(set(column.numerals.units.values()))
    if not units:
        return []
    # 5 among prices is $5, but 0.5 among percentages may be 50%.
    bare = column.number & (column.numerals.values != 0)
    bare[list(column.numerals.units)] = False
    if len(units) > 1 or (units == ["%"] and bare.any()):
        mixed = listed(units) if len(units) > 1 else "percentages and plain numbers"
        raise InputError(
            f"Column {quoted(column.name)} mixes {mixed}. Use one unit, or leave the column out."
        )
    return [f"ignored the {units[0]} sign"]
