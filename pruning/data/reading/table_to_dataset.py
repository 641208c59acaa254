"""The second stage of reading: from a table of cells to a Dataset."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pruning.data.dataset import MOST_ENCODED_CATEGORIES, Dataset
from pruning.data.reading.column import Column
from pruning.data.reading.kinds import CONSTANT, KINDS, ON_REQUEST, Guess, guess_kinds
from pruning.data.reading.labels import read_labels
from pruning.data.reading.limits import MAX_CATEGORIES, check_encoded
from pruning.data.reading.quantities import read_numbers
from pruning.data.reading.raw_table import Table
from pruning.data.reading.target import (
    check_rows,
    guess_note,
    guess_target,
    no_target,
    read_classes,
)
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, check_type, unknown
from pruning.progress import Progress

_MOST_REMARKS = 30


def to_dataset(
    table: Table,
    target: str | int | None = None,
    *,
    kinds: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Choose the target and type the columns. The parameters are those of `read_dataset`."""
    _check_size(table)
    check_type("kinds", kinds, Mapping | None, "a dict such as {'age': 'numeric'}")
    chosen = _chosen_kinds(table, kinds or {})
    notes, guesses = list(table.notes), guess_kinds(table, progress)
    name = guess_target(table, guesses) if target is None else table.column(target).name
    if name is None:
        raise no_target(table)
    if target is None:
        notes.append(guess_note(table, name))

    insist = name in chosen and chosen[name].kind == "categorical"
    labels, remarks = read_classes(table, name, insist=insist)
    kept, notes = np.flatnonzero(labels.codes >= 0), notes + remarks

    guesses |= chosen
    del guesses[name]
    features, dropped, remarks_by_column = {}, {}, {}
    for feature, (kind, reason) in guesses.items():
        if kind == "left out":
            dropped[feature] = reason
            continue
        values, remarks = _read_feature(table, table.columns[feature], kind, kept)
        if feature in chosen and pd.isna(values).all():
            raise InputError(f"Column {quoted(feature)} has no usable values. Leave it out.")
        # Dropping rows and joining spellings may have left one value.
        if feature not in chosen and len(pd.unique(values[:100])) == 1 == len(pd.unique(values)):
            dropped[feature] = CONSTANT
        else:
            features[feature], remarks_by_column[feature] = values, remarks
    if not features:
        raise _no_features(dropped)
    check_encoded(len(kept), sum(map(_encoded_width, features.values())))
    notes += _as_notes(remarks_by_column)
    target_column = pd.Series(np.asarray(labels[kept]), name=name)
    origin = table.origin("read_dataset", target=name, kinds=dict(kinds or {}) or None)
    return Dataset(table.name, pd.DataFrame(features), target_column, dropped, tuple(notes), origin)


def _check_size(table: Table) -> None:
    if len(table.names) < 2:
        raise InputError(
            f"The table has only one column, {quoted(table.names[0])}, and needs a target and a "
            "feature. Separate the columns with commas, semicolons or tabs."
        )
    check_rows(table)


def _chosen_kinds(table: Table, kinds: Mapping[str, str]) -> dict[str, Guess]:
    chosen = {}
    for name, wanted in kinds.items():
        kind = next((kind for kind in KINDS if kind == wanted), None)
        if kind is None:
            raise unknown("kind of column", wanted, KINDS)
        chosen[table.column(name).name] = Guess(kind, ON_REQUEST)
    return chosen


def _read_feature(
    table: Table, column: Column, kind: str, rows: np.ndarray
) -> tuple[np.ndarray | pd.Categorical, list[str]]:
    if kind == "numeric":
        numbers, remarks = read_numbers(table, column.name)
        return numbers[rows] if len(rows) < len(numbers) else numbers, remarks
    labels, remarks = read_labels(table, column.name)
    if len(labels.categories) > MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(column.name)} has {len(labels.categories):,} categories, and the "
            f"limit is {MAX_CATEGORIES:,}. Group them, or leave the column out."
        )
    if column.declared is None and column.cells(column.number) > column.cells(column.word) > 0:
        row, value = column.first(column.word)
        remarks.append(f"categorical, because {quoted(value)} in row {row} is not a number")
    return labels[rows].remove_unused_categories(), remarks


def _encoded_width(values: np.ndarray | pd.Categorical) -> int:
    if isinstance(values, pd.Categorical):
        return min(len(values.categories), MOST_ENCODED_CATEGORIES)
    return 1


def _as_notes(remarks_by_column: dict[str, list[str]]) -> list[str]:
    """One note a remark, however many columns share it."""
    columns_by_remark: dict[str, list[str]] = {}
    for name, remarks in remarks_by_column.items():
        for remark in remarks:
            columns_by_remark.setdefault(remark, []).append(name)
    notes = [f"{listed(names)}: {remark}." for remark, names in columns_by_remark.items()]
    if len(notes) > _MOST_REMARKS:
        notes[_MOST_REMARKS:] = [f"And {len(notes) - _MOST_REMARKS:,} more on other columns."]
    return notes


def _no_features(dropped: dict[str, str]) -> InputError:
    reasons = "; ".join(f"{quoted(name)} ({why})" for name, why in list(dropped.items())[:5])
    return InputError(
        f"No usable column is left besides the target. Left out: {reasons}. "
        "Add a column of numbers or categories, or set the kind of one of these."
    )
