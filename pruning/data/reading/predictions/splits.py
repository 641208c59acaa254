"""The column of a table of predictions that says which rows select, and which test."""

from collections.abc import Collection

import numpy as np

from pruning.data.reading.kinds import words_of
from pruning.data.reading.labels import read_labels
from pruning.data.reading.table import Table
from pruning.data.wording import counted, quoted
from pruning.errors import InputError

_NAMES = ("split", "set", "subset", "partition")
_WORDS = {
    "selection": ("selection", "select", "validation", "valid", "val", "dev", "oof"),
    "test": ("test", "testing"),
    "training": ("train", "training"),
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words}
_REMEDY = "Mark each row 'selection' or 'test', or leave the column out to split at random."


def guess_split(table: Table, taken: Collection[str]) -> str | None:
    """The first column that is named like a split, or holds only words such as "test"."""
    free = (name for name in table.names if name not in taken)
    return next((n for n in free if words_of(n) in _NAMES or _holds_roles(table, n)), None)


def _holds_roles(table: Table, name: str) -> bool:
    if table.columns[name].measurements is not None:
        return False
    column = table.columns[name]
    words = column.values[column.present][: len(_ROLES)]
    return len(words) > 1 and all(str(word).lower() in _ROLES for word in words)


def read_roles(
    table: Table, name: str, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Those of `rows` that select or test, which of these test, and notes."""
    words = read_labels(table, name)[0][rows]
    # A gap has the code -1, and so takes the last entry.
    roles = np.array([*(_ROLES.get(word.lower(), "") for word in words.categories), ""])
    roles = roles[words.codes]
    if len(odd := np.flatnonzero(roles == "")):
        word = quoted(words[odd[0]]) if words.codes[odd[0]] >= 0 else "nothing"
        row = table.rows[rows[odd[0]]]
        raise InputError(f"The split, {quoted(name)}, has {word} in row {row}. {_REMEDY}")

    notes, is_training = [], roles == "training"
    if is_training.any() and "selection" in roles:
        notes.append(f"Dropped {counted(int(is_training.sum()), 'row')} marked for training.")
        rows, roles = rows[~is_training], roles[~is_training]
    elif is_training.any():
        notes.append(
            "Models are selected on the rows marked for training. Unless those predictions are "
            "out of fold, that favours the models that memorise."
        )
    is_test = roles == "test"
    if is_test.all() or not is_test.any():
        lacking = "selection" if is_test.all() else "test"
        raise InputError(f"The split, {quoted(name)}, has no {lacking} rows. {_REMEDY}")
    return rows, is_test, notes
