"""What someone else's models predicted, beside the truth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

    from pruning.data.dataset import Origin
    from pruning.data.reading.predictions.file_roles import Model


LEFT_OUT = "left out"
# A model's column may also be the "probability of CLASS", the "test of MODEL", or both.
COLUMN_ROLES = ("truth", "id", "fold", "weight", "split", "model", LEFT_OUT)
FILE_ROLES = ("out-of-fold", "test", "sample", "truth", LEFT_OUT)


class Line(NamedTuple):
    """One line of the plan by which files are read. With no `column`, it is about a whole file."""

    file: str
    column: str
    role: str
    remark: str  # The model's name, or why the column is none.


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """The models' `outputs` for the test rows, and the class of each column of a sample file."""

    outputs: tuple[np.ndarray, ...]
    ids: pd.Series | None
    headings: Mapping[str, int | None]
    holds_labels: bool  # Whether the sample holds classes.


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """Predicted classes or probabilities, as `read_predictions` returns it.

    Attributes
    ----------
    name : str
    models : tuple of str
        The names of the models' columns or files. A Result's `selected` holds positions in this.
    target : str
        The name of the column of true classes.
    split : str or None
        The name of the column that says which rows are for testing.
    classes : ndarray
        The distinct labels, sorted. A tied vote goes to the earliest.
    dropped : mapping
        The reason for each column that was left out, by name.
    notes : tuple of str
        What was guessed or repaired in reading.
    probabilities : ndarray of shape (models, rows, classes), or None
        None if every model gives only classes.

    Notes
    -----
    The other attributes are not part of the public interface. `votes`, shaped (models, rows), and
    the true `codes` are positions in `classes`. Each of `outputs` is a model's probabilities,
    shaped (rows, classes), or (rows, 1) for the second of two classes. Regression, which only
    `blend` takes, has no classes and no votes, and its `codes` are the true numbers.

    Examples
    --------
    >>> import pandas as pd, pruning
    >>> table = pd.DataFrame({"truth": [0, 1] * 6, "always 0": 0, "right": [0, 1] * 6})
    >>> pruning.read_predictions(table).models
    ('always 0', 'right')
    """

    name: str
    models: tuple[str, ...]
    target: str
    split: str | None
    classes: np.ndarray
    votes: np.ndarray
    codes: np.ndarray
    is_test: np.ndarray | None = None
    dropped: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    origin: Origin | None = None
    outputs: tuple[np.ndarray, ...] = ()
    folds: np.ndarray | None = None
    weights: np.ndarray | None = None
    layouts: tuple[Model, ...] = ()  # Where each model was found.
    unlabelled: Unlabelled | None = None
    plan: tuple[Line, ...] = ()
    ids: pd.Index | None = None  # Of the file with the truth, of which these are the `rows`.
    rows: np.ndarray | slice | None = None
    can_train: ClassVar[Literal[False]] = False

    @cached_property
    def probabilities(self) -> np.ndarray | None:
        return np.array([by_class(output) for output in self.outputs]) if self.outputs else None

    def copy(self) -> Predictions:
        """The predictions as they are now, which no later edit of these reaches."""
        return deepcopy(self)

    def __repr__(self) -> str:
        return (
            f"<Predictions {self.name}: {len(self.codes)} rows, {len(self.models)} models, "
            f"{len(self.classes)} classes>"
        )


def lone_class(layouts: Iterable[Model]) -> int:
    """Of two classes, the one that the models' owner gives the probability of."""
    scored = [layout for layout in layouts if not layout.gives_labels]
    return 0 if scored and all(layout.of_first for layout in scored) else 1


def by_class(output: np.ndarray) -> np.ndarray:
    """One model's probabilities, with a column for every class."""
    return np.hstack([1 - output, output]) if output.shape[1] == 1 else output
