"""Open whatever holds predictions, as tables: files, a folder, or what is in memory."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pruning.data.reading.formats import read_table
from pruning.data.reading.frames import from_array, from_frame
from pruning.data.reading.limits import ANY_TABLE, PREDICTIONS, check_predictions
from pruning.data.reading.predictions import names
from pruning.data.reading.raw_table import Table
from pruning.errors import InputError
from pruning.paths import is_folder
from pruning.progress import Progress

_ENDINGS = (".csv", ".tsv", ".npy", ".parquet", ".xlsx", ".xls", ".arff", ".csv.gz", ".tsv.gz")


@contextmanager
def naming(label: str | None) -> Iterator[None]:
    """Say which file or model an error is about."""
    try:
        yield
    except InputError as error:
        if not label or str(error).startswith((f"{label}: ", "Cannot read")):
            raise
        raise type(error)(f"{label}: {error}") from error


def list_files(source: Any) -> list[Any]:
    """The items of a list or the one item, with each folder's tables in place of the folder."""
    found: list[Any] = []
    for item in source if isinstance(source, list | tuple) else [source]:
        found += _files_in(Path(item)) if _is_path(item) and is_folder(Path(item)) else [item]
    return found


def open_tables(source: Any, progress: Progress | None = None, **options: Any) -> list[Table]:
    """`options` are those of `read_table`. A mapping holds arrays by model name."""
    if source is None:
        return []
    if isinstance(source, Mapping):
        return [_from_memory(value, str(name)) for name, value in source.items()]
    items, tables, numbers = list_files(source), [], 0
    progress = progress or Progress()
    if len(items) == 1:
        return [_open(items[0], progress, options)]
    progress.begin("Reading the files", len(items))
    for item, label in zip(items, _labels(items), strict=True):
        try:
            with naming(label), progress.part(label or "Table") as part:
                table = _open(item, part, options)
        except InputError as error:  # A report may be in any state.
            if (
                not label
                or names.role_of(label.rpartition(".")[0]) != "unknown"
                or "Cannot read" in str(error)
            ):
                raise
            cause = str(error).removeprefix(f"{label}: ")
            table = Table({}, pd.RangeIndex(0), notes=(cause,), file=label)
        if label and label != table.file:
            table = replace(table, file=label)
        tables.append(table)
        numbers += len(table.rows) * len(table.cells)
        check_predictions(1, numbers // 4)  # Ids and test rows may be three quarters of it.
    return tables


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _files_in(folder: Path) -> list[Path]:
    """List its tables, and those of the folders in it if the out-of-fold ones must be there."""
    top, below = (
        sorted(
            p
            for p in folder.glob(pattern)
            if p.name.lower().endswith(_ENDINGS) and p.name[0] not in ".~"
        )
        for pattern in ("*", "*/*")
    )
    at_top, in_folders = (
        any(names.says(str(path.relative_to(folder)), names.OOF) for path in paths)
        for paths in (top, below)
    )
    if top or below:
        return top + below if not top or (in_folders and not at_top) else top
    raise InputError(
        f"The folder {folder} holds no CSV, npy or Parquet file. Choose one that does."
    )


def _labels(items: Sequence[Any]) -> list[str | None]:
    """Each file's name. Files that share one, as xgb/oof.csv and lgb/oof.csv do, keep a folder."""
    names = [item if _is_path(item) else getattr(item, "name", None) for item in items]
    paths = [Path(name) if name and _is_path(name) else None for name in names]
    counts = Counter(path.name for path in paths if path)
    return [
        "/".join(path.parts[-2 if counts[path.name] > 1 else -1 :]) if path else None
        for path in paths
    ]


def _open(item: Any, progress: Progress, options: Mapping[str, Any]) -> Table:
    if isinstance(item, pd.DataFrame | pd.Series | np.ndarray) and not options:
        return _from_memory(item, "")
    limits = PREDICTIONS if _is_path(item) else ANY_TABLE
    return read_table(item, progress=progress, limits=limits, **options)


def _from_memory(values: Any, name: str) -> Table:
    with naming(name and f"Model {name!r}"):
        if isinstance(values, pd.DataFrame | pd.Series):
            frame = values.to_frame("") if isinstance(values, pd.Series) else values
            frame = (
                frame
                if any(frame.index.names)
                else frame.rename_axis(["Unnamed: 0"] * frame.index.nlevels)
            )
            table = from_frame(frame, PREDICTIONS, with_index=True)
            return replace(table, title=name, header=isinstance(values, pd.DataFrame))
        return replace(from_array(_as_array(values), PREDICTIONS), title=name)


def _as_array(values: Any) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError("Its rows differ in length. Give one row an example.") from None
