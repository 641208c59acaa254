"""A table of examples with a class each."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd

from pruning.data.class_order import sort_classes
from pruning.errors import InputError

# Rarer categories share one column, so that one wide attribute cannot exhaust the memory.
MOST_ENCODED_CATEGORIES = 100


@dataclass(frozen=True)
class Origin:
    """The call that reads a user's file again: `function(file, **arguments)`.

    `file` has no folder, and is None if the source had no name. With `more_files`, the function is
    given a list. `paths` are all that were read on this machine, so that no export replaces one.
    """

    function: str
    file: str | None
    arguments: Mapping[str, Any]
    paths: tuple[Path, ...] = ()
    more_files: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A classification problem, as `load_dataset` and `read_dataset` return it.

    Attributes
    ----------
    name : str
    features : DataFrame
        Numeric columns are float64, and categorical ones have the `category` dtype with text
        categories. NaN marks a missing value.
    target : Series
        One label a row, none missing. Labels that are all whole numbers are integers, so that
        they sort as numbers; any others are text.
    dropped : mapping
        The reason for each column that was left out, by name.
    notes : tuple of str
        What was guessed or repaired in reading.
    origin
        How it was read; None for the catalogue. Not part of the public interface.

    Examples
    --------
    >>> data = Dataset("tiny", pd.DataFrame({"x": [1.0, 2.0]}), pd.Series(["no", "yes"]))
    >>> data.classes.tolist()
    ['no', 'yes']
    """

    name: str
    features: pd.DataFrame
    target: pd.Series
    dropped: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    origin: Origin | None = None
    can_train: ClassVar[Literal[True]] = True

    def __post_init__(self) -> None:
        if fault := _fault(self.features, self.target):
            raise InputError(f"{fault}. Give your table to pruning.read_dataset instead.")

    @cached_property
    def classes(self) -> np.ndarray:
        """The distinct labels, sorted. A tied vote goes to the earliest."""
        return sort_classes(self.target.to_numpy())[0]

    @cached_property
    def codes(self) -> np.ndarray:
        """Each row's position in `classes`."""
        return sort_classes(self.target.to_numpy())[1]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Each feature's kind, "numeric" or "categorical", by name."""
        return {
            name: "categorical" if isinstance(dtype, pd.CategoricalDtype) else "numeric"
            for name, dtype in self.features.dtypes.items()
        }

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content and column kinds. Names play no part."""
        digest = hashlib.sha256(repr(list(self.kinds.values())).encode())
        # Older pandas would tell -0.0 from 0.0.
        features = self.features.apply(lambda own: own + 0.0 if own.dtype.kind == "f" else own)
        digest.update(pd.util.hash_pandas_object(features, index=False).to_numpy().tobytes())
        digest.update(self.codes.astype(np.int64).tobytes())
        return digest.hexdigest()

    @property
    def nbytes(self) -> int:
        return 8 * self.features.size

    def copy(self) -> "Dataset":
        """The dataset as it is now, which no later edit of this one reaches."""
        return replace(self, features=self.features.copy(), target=self.target.copy())

    def __repr__(self) -> str:
        rows, columns = self.features.shape
        shape = f"{rows} rows, {columns} features, {len(self.classes)} classes"
        return f"<Dataset {self.name}: {shape}>"


def _fault(features: object, target: object) -> str | None:
    if not (isinstance(features, pd.DataFrame) and isinstance(target, pd.Series)):
        return "A Dataset's features are a DataFrame, and its target a Series"
    if len(target) != len(features) or target.isna().any():
        return "A Dataset needs a label for every row"
    for name, dtype in features.dtypes.items():
        if not (isinstance(dtype, pd.CategoricalDtype) or pd.api.types.is_numeric_dtype(dtype)):
            return f"The column {name!r} has neither a numeric nor the category dtype"
    return None
