"""Read people's own files. `read_table` finds the cells, and a second stage interprets them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from pruning.data.dataset import Dataset
from pruning.data.predictions import Predictions
from pruning.data.reading.formats import read_table
from pruning.data.reading.predictions import to_predictions
from pruning.data.reading.predictions.files import open_tables
from pruning.data.reading.source import Source
from pruning.data.reading.table_to_dataset import to_dataset
from pruning.progress import Progress


def read_dataset(
    source: Source | pd.DataFrame,
    target: str | int | None = None,
    *,
    sheet: str | None = None,
    kinds: Mapping[str, str] | None = None,
    header: bool | None = None,
    first_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    missing: Collection[str] | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Read a classification problem. Whatever is not given is guessed.

    Parameters
    ----------
    source : path, binary file object or DataFrame
        Delimited text or ARFF, either perhaps gzipped; xlsx, xls or Parquet.
    target : str or int, optional
        The column of classes, by name or by position from 1.
    sheet : str, optional
        The name of a workbook's sheet.
    kinds : mapping, optional
        "numeric", "categorical" or "left out", by column name.
    header : bool, optional
        Whether the table's first row names its columns. For text and workbooks.
    first_row : int, optional
        The number of the row at which the table starts, header included. For text and workbooks.
    separator, encoding : str, optional
        For text.
    decimal : {".", ","}, optional
        Settles numbers such as 1,234.
    missing : collection of str, optional
        Exactly what means a missing value, besides an empty cell.
    progress : Progress, optional
        Told how far the reading has got. Cancelling it stops the reading.

    Returns
    -------
    Dataset
        Its `notes` say what was guessed or repaired, and `dropped` why columns were left out.

    Raises
    ------
    InputError
        A ValueError that names the cause and the remedy.

    Examples
    --------
    >>> frame = pd.DataFrame({"size": [1.5, 2.5] * 5, "ripe": ["no", "yes"] * 5})
    >>> read_dataset(frame).notes
    ("Guessed that the target is 'ripe'.",)
    """
    table = read_table(
        source,
        sheet=sheet,
        header=header,
        first_row=first_row,
        separator=separator,
        encoding=encoding,
        decimal=decimal,
        missing=missing,
        progress=progress,
    )
    return to_dataset(table, target, kinds=kinds, progress=progress)


def read_predictions(
    source: Source | pd.DataFrame | Sequence[Source],
    target: str | int | None = None,
    *,
    split: str | int | None = None,
    leave_out: Collection[str] = (),
    truth: Source | pd.DataFrame | None = None,
    test: Source | pd.DataFrame | Sequence[Source] | None = None,
    roles: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Predictions:
    """Read what models predicted, as classes or as probabilities, and the true classes.

    Parameters
    ----------
    source : path, binary file object or DataFrame; a folder, or a list of files
        A table has a row an example, and a column for each model or for each model and class.
        A model may also have a file of its own, which may be a NumPy array. Files are joined by
        their ids, and told apart by names such as oof_xgb.csv, test_xgb.csv and train.csv.
    target : str or int, optional
        The column of true classes, by name or by position from 1. By default, one with a name
        such as "truth".
    split : str or int, optional
        The column that marks each row "selection" or "test". By default, one that looks like it.
    leave_out : collection of str
        Columns that are neither a model nor the split.
    truth : path, binary file object or DataFrame, optional
        A table that holds the true classes, and no predictions.
    test : like `source`, optional
        The same models' predictions for unlabelled rows.
    roles : mapping, optional
        Corrections to the plan, by file, column or "FILE:COLUMN": see docs/blending.md.
    progress : Progress, optional
    **options
        `sheet`, `header`, `first_row`, `separator`, `encoding`, `decimal` and `missing`, as for
        `read_dataset`.

    Returns
    -------
    Predictions
        For `blend` and `PredictionExperiment`. Its `notes` say what was guessed, and `dropped`
        why a column was not taken as a model.

    Raises
    ------
    InputError
        A ValueError that names the cause and the remedy.

    Examples
    --------
    >>> frame = pd.DataFrame({"truth": ["no", "yes"] * 5, "svm": "no", "tree": "yes"})
    >>> read_predictions(frame).models
    ('svm', 'tree')
    """
    tables, truths, tests = (
        # A DataFrame is copied, so that changing it later changes nothing here.
        open_tables(each.copy() if isinstance(each, pd.DataFrame) else each, progress, **options)
        for each in (source, truth, test)
    )
    return to_predictions(
        tables, target, split=split, leave_out=leave_out, roles=roles, truth=truths, test=tests
    )
