"""Raw rows to numbers in [0, 1], as Weka prepares them."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder

from pruning.data.dataset import MOST_ENCODED_CATEGORIES, Dataset
from pruning.data.outliers import Bounds, bounds_of
from pruning.data.wording import counted, listed


def make_encoder(data: Dataset) -> ColumnTransformer:
    """An unfitted encoder: fill gaps with the mean or mode, then scale or one-hot encode.

    It holds nothing of this package, so that it can be unpickled without it.
    """
    kinds, taming = data.kinds, _taming(list(_bounds(data).values()))
    numeric = make_pipeline(*taming, SimpleImputer(keep_empty_features=True), MinMaxScaler())
    categorical = make_pipeline(
        # A user's rows may hold 3 where the data had the category "3", and None for a gap.
        FunctionTransformer(pd.DataFrame.astype, kw_args={"dtype": "string"}),
        FunctionTransformer(pd.DataFrame.to_numpy, kw_args={"dtype": object, "na_value": ""}),
        SimpleImputer(
            missing_values="", strategy="most_frequent", fill_value="", keep_empty_features=True
        ),
        OneHotEncoder(
            handle_unknown="ignore",
            max_categories=MOST_ENCODED_CATEGORIES,
            sparse_output=False,
        ),
    )
    steps = {"numeric": numeric, "categorical": categorical}
    return ColumnTransformer(
        [
            (kind, step, [name for name in kinds if kinds[name] == kind])
            for kind, step in steps.items()
        ]
    )


def encoding_notes(data: Dataset) -> list[str]:
    """What the encoder does about numbers that would blind the models."""
    bounds, notes = _bounds(data), []
    columns = {name: _numbers(data, name) for name, own in bounds.items() if own != Bounds()}
    masks = {name: bounds[name].is_outlier(values) for name, values in columns.items()}
    if wild := {name: mask for name, mask in masks.items() if mask.any()}:
        values = np.unique(np.concatenate([columns[name][mask] for name, mask in wild.items()]))
        rows = int(np.any(list(wild.values()), axis=0).sum())
        notes.append(
            f"Wild values in {counted(rows, 'row')} of {listed(wild)} were pulled in to just "
            f"beyond the others: {listed([f'{value:.15g}' for value in values])}. "
            "If they stand for missing values, make them missing."
        )
    if tiny := [name for name, own in bounds.items() if own.factor != 1]:
        notes.append(f"The values of {listed(tiny)} are all very near 0, and were scaled up.")
    return notes


def _bounds(data: Dataset) -> dict[str, Bounds]:
    """Like a column's kind, bounds are judged on all rows, and so are the same for every seed."""
    numeric = (name for name, kind in data.kinds.items() if kind == "numeric")
    return {name: bounds_of(_numbers(data, name)) for name in numeric}


def _numbers(data: Dataset, name: str) -> np.ndarray:
    return data.features[name].to_numpy(dtype=float, na_value=np.nan)


def _taming(bounds: list[Bounds]) -> list[FunctionTransformer]:
    if all(own == Bounds() for own in bounds):
        return []
    lows, highs, factors = np.transpose(bounds)
    return [
        FunctionTransformer(pd.DataFrame.to_numpy, kw_args={"dtype": float, "na_value": np.nan}),
        FunctionTransformer(np.clip, kw_args={"a_min": lows, "a_max": highs}),
        FunctionTransformer(partial(np.multiply, factors)),
    ]
