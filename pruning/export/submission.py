"""Blended test predictions, as a file that a competition or another program will read."""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING

import numpy as np

from pruning.export.tables import inert_text

if TYPE_CHECKING:
    import pandas as pd

ENDINGS = ("csv", "parquet", "npy")


def _inert(cell: object) -> str:
    """Keep a number that is written as text, such as the class -1.5, as it is."""
    return str(cell) if re.fullmatch(r"[-+][\d.]*", str(cell)) else inert_text(str(cell))


def submission(table: pd.DataFrame, ending: str = "csv", has_ids: bool = False) -> bytes:
    """Write it with every digit. A CSV has no byte-order mark, which would spoil its first name."""
    if ending == "parquet":
        return table.to_parquet(index=False)
    if ending == "npy":
        values = np.array(table.iloc[:, int(has_ids) :].to_numpy().tolist())
        np.save(file := io.BytesIO(), values[:, 0] if values.shape[1] == 1 else values)
        return file.getvalue()
    safe = table.rename(columns=inert_text)
    for position in np.flatnonzero([dtype.kind not in "iuf" for dtype in table.dtypes]):
        safe.isetitem(position, table.iloc[:, position].map(_inert))
    return safe.to_csv(index=False, lineterminator="\n").encode()
