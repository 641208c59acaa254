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
from pruning.data.reading.table import Table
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
        with naming(label), progress.part(label or "Table") as part:
            table = _open(item, part, options)
        if label and label != table.file:
            table = replace(table, file=label)
        tables.append(table)
        numbers += len(table.rows) * len(table.cells)
        check_predictions(1, numbers // 4)  # Ids and test rows may be three quarters of it.
    return tables


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _files_in(folder: Path) -> list[Path]:
    """Its tables or, if it has none, those of the folders in it."""
    for pattern in ("*", "*/*"):
        paths = [path for path in folder.glob(pattern) if path.name.lower().endswith(_ENDINGS)]
        if paths := [path for path in paths if not path.name.startswith((".", "~$"))]:
            return sorted(paths)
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
        return _from_memory(item, "data")
    limits = PREDICTIONS if _is_path(item) else ANY_TABLE
    return read_table(item, progress=progress, limits=limits, **options)


def _from_memory(values: Any, name: str) -> Table:
    with naming(None if name == "data" else f"Model {name!r}"):
        if isinstance(values, pd.DataFrame | pd.Series):
            frame = values.to_frame("") if isinstance(values, pd.Series) else values
            table = from_frame(frame, PREDICTIONS, with_index=values.index.name is not None)
            return replace(table, title=name, header=frame is values)
        return replace(from_array(_as_array(values), PREDICTIONS), title=name)


def _as_array(values: Any) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError("Its rows differ in length. Give one row an example.") from None
