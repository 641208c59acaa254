"""Whatever is given to `blend` or to `Blend.apply`, on its way to the readers."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from pruning.data.predictions import Predictions, Unlabelled
from pruning.data.reading.limits import check_predictions
from pruning.data.reading.predictions import to_predictions
from pruning.data.reading.predictions.file_roles import WHOLE_FILE, make_parts
from pruning.data.reading.predictions.files import open_tables
from pruning.data.reading.predictions.joining import keys_of
from pruning.data.reading.predictions.matching_tests import find_twins, read_twins
from pruning.data.reading.raw_table import Table
from pruning.errors import InputError
from pruning.parameters import MODELS
from pruning.paths import is_file
from pruning.progress import Progress

_SHAPES = "(models, rows) or (models, rows, classes)"


def read_labelled(
    given: Any, y: Any, roles: Mapping[str, str] | None, regression: bool | None, progress: Progress
) -> tuple[Predictions, list[Hashable]]:
    """Read the predictions. Also returns each model's name as the caller has it, such as 0."""
    if isinstance(given, Predictions):
        if y is not None or roles:
            raise InputError(
                "What read_predictions returns is read already. Leave out y and roles."
            )
        return given, list(given.models)
    target, truth = (y, []) if _names_a_column(y) else (None, [_read_truth(y, progress)])
    if _is_array(given):
        if not truth:
            raise InputError("An array holds no true classes. Give them as y.")
        given = dict(enumerate(_by_model(given, rows=len(truth[0].rows))))
    tables = open_tables(given, progress)
    data = to_predictions(tables, target, roles=roles, truth=truth, regression=regression)
    keys = {str(key): key for key in given} if isinstance(given, Mapping | pd.DataFrame) else {}
    return data, [keys.get(name, name) for name in data.models]


def align(weights: Any, data: Predictions) -> Any:
    """Match row weights to the rows in use: by a Series' index, or as the truth lists them."""
    if data.ids is None or np.ndim(weights) != 1:
        return weights
    if isinstance(weights, pd.Series) and (
        weights.index.name or not weights.index.equals(pd.RangeIndex(len(weights)))
    ):
        own = keys_of(weights.index)
        if own.is_unique and (places := own.get_indexer(keys_of(data.ids[data.rows]))).min() >= 0:
            return weights.to_numpy()[places]
    return np.asarray(weights)[data.rows] if len(weights) == len(data.ids) else weights


def read_test(given: Any, data: Predictions, needed: np.ndarray, transposed: bool) -> Unlabelled:
    """Read the models that the mask `needed` marks. An array has all, in their order."""
    if _is_array(given):
        outputs = _by_model(given, models=len(data.models), transposed=transposed)
        given = dict(zip(data.models, outputs, strict=True))
    parts, classes = make_parts(open_tables(given), {}), [*map(str, data.classes)]
    for part in parts:
        part.asked[WHOLE_FILE] = "sample" if part.role == "sample" else "test"
    models = list(compress(data.layouts, needed))
    return read_twins(parts, find_twins(parts, data.layouts, models, classes), classes)[0]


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
    if len(given) > MODELS.high:
        raise InputError(f"There are {len(given):,} models, and the limit is {MODELS.high:,}.")
    return given
