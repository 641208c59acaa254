"""Take a table from a DataFrame or an array, whose dtypes say what some columns are."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api import types

from pruning.data.reading.cells import to_cell, to_text
from pruning.data.reading.column import Declared
from pruning.data.reading.limits import Limits
from pruning.data.reading.raw_table import Table, column_names
from pruning.errors import InputError, UnusableFile


def from_frame(frame: pd.DataFrame, limits: Limits, *, with_index: bool = False) -> Table:
    """Number the rows from 1. The index, if wanted and more than a count, follows the columns."""
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty. Give one that has rows and columns.")
    columns = [column for _, column in frame.items()]
    if with_index and (any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame)))):
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        columns += [pd.Series(level, name=level.name or "Unnamed: 0") for level in levels]
    names, notes = column_names(_flat_name(column.name) for column in columns)
    kinds = dict(zip(names, map(_declared, columns), strict=True))
    return Table(
        {name: _cells(column, kinds[name]) for name, column in zip(names, columns, strict=True)},
        pd.RangeIndex(1, len(frame) + 1),
        declared={name: kind for name, kind in kinds.items() if kind},
        index=tuple(names[frame.shape[1] :]),
        notes=tuple(notes),
    )


def from_array(array: np.ndarray, limits: Limits) -> Table:
    """Make a table whose columns are numbered. It shares the array's numbers where it can."""
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufUSO":
        raise UnusableFile(
            f"The array has shape {array.shape} and type {array.dtype}. "
            "Give numbers or text, shaped (rows,) or (rows, classes)."
        )
    limits.check_shape(len(array), width := array.shape[1] if array.ndim == 2 else 1)
    dtype = np.dtype(str) if array.dtype.kind == "S" else array.dtype.newbyteorder("=")
    frame = pd.DataFrame(array.astype(dtype, copy=False), columns=[""] * width, copy=False)
    return replace(from_frame(frame, limits), header=False)


def read_npy(content: bytes, limits: Limits) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # Its parser raises errors of several kinds.
        raise UnusableFile(
            "The array is pickled, and loading a pickle can run code. Save it again as plain "
            "numbers or text: numpy.save(path, array.astype(float)), or astype(str) for labels."
            if "allow_pickle" in str(error)
            else "The NumPy file is damaged or cut short. Save it again with numpy.save."
        ) from error
    return from_array(array, limits)


def _flat_name(name: object) -> object:
    return " ".join(map(str, name)) if isinstance(name, tuple) else name


def _declared(column: pd.Series) -> Declared | None:
    if isinstance(column.dtype, pd.CategoricalDtype) or types.is_bool_dtype(column.dtype):
        return "categorical"
    if types.is_any_real_numeric_dtype(column.dtype):
        return "numeric"
    if types.is_datetime64_any_dtype(column.dtype):
        return "date"
    if column.dtype == object and any(map(types.is_list_like, column)):
        return "nested"
    return None


def _cells(column: pd.Series, kind: Declared | None) -> np.ndarray:
    if kind == "nested":
        return np.full(len(column), "", dtype=object)
    if kind == "numeric":
        if column.dtype in (np.float32, np.float64, np.int64):
            return column.to_numpy()
        if types.is_integer_dtype(column.dtype) and not column.hasnans:
            return np.array(column.tolist())  # Large codes would lose digits as floats.
        return column.to_numpy(dtype=float, na_value=np.nan)
    cells = map(to_cell, column.tolist())
    return np.array([*(map(to_text, cells) if kind == "categorical" else cells)], dtype=object)
