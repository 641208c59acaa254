"""Whatever is given to `blend` or to `Blend.apply`, on its way to the readers."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pruning.data.predictions import Predictions, Unlabelled
from pruning.data.reading.limits import check_predictions
from pruning.data.reading.predictions import to_predictions
from pruning.data.reading.predictions.files import open_tables
from pruning.data.reading.predictions.library import check_count
from pruning.data.reading.predictions.parts import make_parts
from pruning.data.reading.predictions.twins import read_unlabelled
from pruning.data.reading.table import Table
from pruning.errors import InputError
from pruning.paths import is_file
from pruning.progress import Progress

_SHAPES = "(models, rows) or (models, rows, classes)"


def read_labelled(given: Any, y: Any, progress: Progress) -> tuple[Predictions, list[Hashable]]:
    """The predictions, and each model's name as the caller has it, which may be a number."""
    if isinstance(given, Predictions):
        if y is not None:
            raise InputError("What read_predictions returns holds the true classes. Leave out y.")
        return given, list(given.models)
    target, truth = (y, None) if _names_a_column(y) else (None, _read_truth(y, progress))
    if _is_array(given):
        if truth is None:
            raise InputError("An array holds no true classes. Give them as y.")
        given = dict(enumerate(_by_model(given, rows=len(truth.rows))))
    data = to_predictions(open_tables(given, progress), target, truth=truth)
    keys = {str(key): key for key in given} if isinstance(given, Mapping | pd.DataFrame) else {}
    return data, [keys.get(name, name) for name in data.models]


def read_test(given: Any, data: Predictions, needed: np.ndarray, transposed: bool) -> Unlabelled:
    """The outputs of the models that the mask `needed` marks. An array has all, in their order."""
    if _is_array(given):
        outputs = _by_model(given, models=len(data.models), transposed=transposed)
        given = dict(zip(data.models, outputs, strict=True))
    parts, classes = make_parts(open_tables(given)), data.classes.tolist()
    found, _ = read_unlabelled(parts, data.layouts, classes, asked=True, needed=needed)
    assert found is not None
    return found


def has_models_as_columns(given: Any, models: int) -> bool:
    return isinstance(given, pd.DataFrame) or (_is_array(given) and len(given) != models)


def _names_a_column(y: Any) -> bool:
    return y is None or (isinstance(y, str) and not is_file(y) and "." not in y[-8:])  # type: ignore[arg-type]


def _is_file(item: Any) -> bool:
    return isinstance(item, str | os.PathLike) or hasattr(item, "read")


def _is_array(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return not any(_is_file(item) or isinstance(item, pd.DataFrame) for item in given)
    return not (_is_file(given) or isinstance(given, Mapping | pd.DataFrame | Predictions))


def _read_truth(y: Any, progress: Progress) -> Table:
    if _is_file(y) or isinstance(y, pd.DataFrame):
        return open_tables([y], progress)[0]
    labels = (
        y
        if isinstance(y, pd.Series)
        else np.asarray(y, dtype=object if isinstance(y, list) else None)
    )
    if labels.ndim != 1 and labels.shape[1:] != (1,):
        raise InputError(f"y has shape {labels.shape}. Give one label a row, shaped (rows,).")
    (table,) = open_tables([labels])
    cells = dict(zip(["y", *table.index], table.cells.values(), strict=True))
    declared = {"y": table.declared["column 1"]} if "column 1" in table.declared else {}
    return replace(table, cells=cells, declared=declared, title="y")


def _by_model(
    given: Any, rows: int | None = None, models: int | None = None, transposed: bool = False
) -> Sequence[Any]:
    """A model's predictions an item. Knowing one of the two counts settles which axis is which."""
    if not isinstance(given, list | tuple) or (given and isinstance(given[0], list | tuple)):
        try:
            given = np.asarray(given)
        except ValueError:
            raise InputError(f"The predictions differ in length. Give {_SHAPES}.") from None
        if given.ndim not in (2, 3):
            raise InputError(f"The predictions have shape {given.shape}. Give {_SHAPES}.")
        ways = [given, given.swapaxes(0, 1)][:: -1 if transposed else 1]
        fitting = (way for way in ways if len(way) == models or way.shape[1] == rows)
        given = next(fitting, given)
        check_predictions(given.shape[1], given[:, :1].size)
        if rows not in (None, given.shape[1]):
            raise InputError(
                f"Predictions have shape {given.shape}, but y has {rows:,} rows. Give {_SHAPES}."
            )
    if models not in (None, len(given)):
        raise InputError(
            f"The blend has {models} models, and these predictions are of {len(given)}. Give every "
            "model's in the same order, or a dict of them by name."
        )
    check_count(len(given))
    return given
