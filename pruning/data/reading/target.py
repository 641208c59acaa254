"""Find the column to predict, and read its classes."""

import re

import numpy as np
import pandas as pd

from pruning.data.reading.column import FEW_NUMBERS, Column
from pruning.data.reading.kinds import CONSTANT, EMPTY, Guess, guess_kinds, words_of
from pruning.data.reading.labels import as_classes, read_labels
from pruning.data.reading.limits import MAX_CLASSES, MIN_ROWS
from pruning.data.reading.raw_table import Table
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError, UnusableFile

# Best first. The first few mean the target whatever the column holds.
_CERTAIN_NAMES = ("target", "label", "class", "classes", "class label")
_NAMES = (
    *_CERTAIN_NAMES,
    *("labels", "y", "outcome", "churn", "survived", "diagnosis", "species", "attrition"),
)
_MANY_NUMBERED_CLASSES = 30
_TOO_FEW_ROWS = (
    f"Too few rows: the table has {{}}. Give at least {MIN_ROWS}, to train, select and test."
)
_ASIDES = re.compile(r"\b(comments?|notes?|remarks?|description|source|version|date|year|units?)$")


def guess_target(table: Table, guesses: dict[str, Guess] | None = None) -> str | None:
    """The name of the column that most likely holds the classes, if any is likely."""
    guesses = guesses or guess_kinds(table)
    usable = [table.columns[name] for name, guess in guesses.items() if guess.kind != "left out"]
    named = [
        column
        for name, column in table.columns.items()
        if words_of(name) in _NAMES and name not in table.index
    ]
    named.sort(key=lambda column: _NAMES.index(words_of(column.name)))
    last = usable[-1:]
    if last and last[0].declared == "categorical":  # Among word counts, "label" is one more word.
        named = [column for column in named if not column.is_numeric]
    candidates = [
        *(column for column in last if column in named and _could_be_classes(column)),
        *(column for column in named if _is_named_target(column, guesses[column.name])),
        *_by_place(table, usable, guesses),
    ]
    return candidates[0].name if candidates else None


def guess_note(table: Table, name: str) -> str:
    last, note = _last_filled(table), f"Guessed that the target is {quoted(name)}"
    if last is None or last.name == name or words_of(name) in _NAMES or _could_be_classes(last):
        return f"{note}."
    return f"{note}, since the last column, {quoted(last.name)}, {_unfitness(last)}."


def no_target(table: Table) -> InputError:
    """Say what is wrong with the last column, where the classes usually are."""
    if (last := _last_filled(table)) is None:
        return InputError("The table has no values. Choose a file that has some.")
    return InputError(
        f"Cannot tell which column holds the classes: the last, {quoted(last.name)}, "
        f"{_unfitness(last)}. {_remedy(table, last)}"
    )


def _by_place(table: Table, usable: list[Column], guesses: dict[str, Guess]) -> list[Column]:
    """The last usable column or else the first, unless an unfit last one may be what was meant."""
    fit, last = [*filter(_could_be_classes, usable)], _last_filled(table)
    if not fit or last is None or guesses[last.name].reason == CONSTANT:
        return []
    # Files without names often put the classes first, and so do those with one column of words.
    first_is_likely = not table.header or (len(fit) == 1 and not fit[0].is_numeric)
    return [column for column in usable[-1:] + usable[:first_is_likely] if column in fit]


def _last_filled(table: Table) -> Column | None:
    """The last column that holds anything, and that someone could have meant as the target."""
    for name, column in reversed([*table.columns.items()]):
        is_aside = column.distinct == 1 and _ASIDES.search(words_of(name))
        if column.distinct and not is_aside and name not in table.index:
            return column
    return None


def _unfitness(column: Column) -> str:
    if column.distinct == 1:
        return "has only one class"
    return "is continuous" if column.is_numeric else f"has {column.distinct:,} different values"


def read_classes(table: Table, name: str, *, insist: bool) -> tuple[pd.Categorical, list[str]]:
    """Read each row's class, if it has one, and return notes on the reading.

    With `insist`, numbers are taken as classes even if they look like measurements.
    """
    column = table.columns[name]
    labels, remarks = read_labels(table, name, classes=True)
    written, is_labelled = labels.categories.tolist(), labels.codes >= 0
    if fault := _fault(column, written, int(is_labelled.sum()), insist):
        raise InputError(f"The target, {quoted(name)}, {fault}. {_remedy(table, column)}")
    classes, code_of = as_classes(written)
    labels = pd.Categorical.from_codes(np.append(code_of, -1)[labels.codes], classes)
    notes = [f"{quoted(name)}: {remark}." for remark in remarks]
    return labels, check_labelled(table, is_labelled) + notes


def check_rows(table: Table) -> None:
    if len(table.rows) < MIN_ROWS:
        # Another sheet may have more, or the rows that were taken for titles and a header.
        is_final = not table.sheets[1:] and table.rows[-1] < MIN_ROWS
        found = f"only {counted(len(table.rows), 'row')}"
        raise (UnusableFile if is_final else InputError)(_TOO_FEW_ROWS.format(found))


def check_labelled(table: Table, is_labelled: np.ndarray) -> list[str]:
    """Refuse too few rows with a target. Returns a note on those that have none."""
    if (kept := int(is_labelled.sum())) < MIN_ROWS:
        raise InputError(_TOO_FEW_ROWS.format(f"only {counted(kept, 'row')} with a target"))
    unlabelled = table.rows[~is_labelled].tolist()
    count = counted(len(unlabelled), "row")
    return [f"Dropped {count} without a target: {rows_named(unlabelled)}."] if unlabelled else []


def _fault(column: Column, classes: list[str], rows: int, insist: bool) -> str | None:
    if not classes:
        return "has no values"
    if len(classes) == 1:
        return f"has only one class, {quoted(classes[0])}, and at least two are needed"
    if not insist and is_continuous(column):
        return f"is continuous, with {len(classes):,} different numbers; only classes are predicted"
    if len(classes) > MAX_CLASSES:
        return f"has {len(classes):,} classes, and the limit is {MAX_CLASSES}"
    if not insist and len(classes) > max(rows / 2, FEW_NUMBERS - 1):
        return f"has {len(classes)} classes in {rows} rows, so there is nothing to learn"
    return None


def is_continuous(column: Column) -> bool:
    if not column.is_numeric:
        return False
    rows_per_value = column.cells(column.number) / max(column.distinct, 1)
    if not column.is_whole:
        return column.distinct > FEW_NUMBERS or rows_per_value < 2
    return column.distinct > MAX_CLASSES or (column.distinct > FEW_NUMBERS and rows_per_value < 5)


def _could_be_classes(column: Column) -> bool:
    if column.measurements is not None:
        return False
    most = _MANY_NUMBERED_CLASSES if column.is_numeric else MAX_CLASSES
    repeats = column.distinct <= max(column.cells(column.present) / 2, 2)
    return 2 <= column.distinct <= most and repeats and (column.is_whole or not column.is_numeric)


def _is_named_target(column: Column, guess: Guess) -> bool:
    """An unfit column that is plainly meant as the target should be reported, not passed over."""
    if _could_be_classes(column):
        return True
    is_meant = column.is_numeric or guess.kind != "left out" or guess.reason in (CONSTANT, EMPTY)
    return is_meant and words_of(column.name) in _CERTAIN_NAMES


def _remedy(table: Table, unfit: Column) -> str:
    others = [c.name for c in table.columns.values() if c is not unfit and _could_be_classes(c)]
    if others:
        return f"Choose the target from {listed(others, shown=8)}, or add a column of classes."
    return "Add a column that puts each row in one of a few classes."
