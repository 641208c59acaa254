"""Match the rows of several files: by their ids, and by position only where a file has none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pruning.data.reading.labels import read_labels
from pruning.data.reading.predictions.parts import Part, is_unnamed
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError

Rows = np.ndarray | slice  # A slice where the rows are all there in order, which copies nothing.
EVERY_ROW = slice(None)


def join(
    parts: Sequence[Part], anchor: Part, *, sets_order: bool
) -> tuple[dict[Part, Rows], list[str]]:
    """Where the anchor's rows are in each part, and notes.

    An anchor that `sets_order`, as train.csv does, is the order of any file without ids. It may
    have rows that no other file has, and then those are left out.
    """
    others = [part for part in parts if part is not anchor]
    named = [part for part in (anchor, *others) if part.id and not is_unnamed(part, part.id)]
    # Beside real ids, an index that only counts the rows says nothing.
    keyed = [part for part in (anchor, *others) if part.id and not (named and _counts(part))]
    rows: dict[Part, Rows] = dict.fromkeys((anchor, *others), EVERY_ROW)
    notes = []
    if len(keyed) > 1:
        first, *rest = keyed
        check_ids(first)
        if first is anchor and sets_order and len(keyed) == len(rows):
            rows[anchor] = _predicted_rows(anchor, rest)
        rows |= {part: _by_id(part, first, rows[first]) for part in rest}
        notes.append(f"Joined {counted(len(keyed), 'file')} by {quoted(first.id)}.")
        for part in keyed:  # Its ids have served, so they are not among what is left out.
            part.dropped.pop(str(part.id), None)
        if isinstance(kept := rows[anchor], np.ndarray):
            left = counted(len(anchor) - len(kept), "row")
            notes.append(f"Left out {left} of {anchor.label} that no model predicts.")
    is_settled = (sets_order and anchor in keyed) or all(r is EVERY_ROW for r in rows.values())
    for part in others:
        if len(part) != len(anchor) and not (part in keyed and anchor in keyed):
            raise InputError(
                f"{part.label} has {counted(len(part), 'row')}, but {anchor.label} has "
                f"{len(anchor):,}. Give one prediction for each row, or an id column in both."
            )
    plain = [part for part in rows if part not in keyed]
    if plain and not is_settled:
        raise InputError(
            f"{plain[0].label} has no ids, and the other files list their rows in different "
            f"orders. Add the column {quoted(keyed[0].id)} to it."
        )
    if others and (files := [part.table.file for part in plain if part.table.file]):
        notes.append(f"Matched the rows of {listed(files)} by position, for want of ids.")
    return rows, notes


def check_ids(part: Part) -> None:
    ids = _keys(part)
    if (blank := np.flatnonzero(ids == "")).size:
        raise InputError(
            f"{part.label} has no id in {rows_named(part.table.rows[blank].tolist())}. "
            f"Fill in the column {quoted(part.id)}, or delete such rows."
        )
    if not ids.is_unique:
        repeated = ids[ids.duplicated()][0]
        where = rows_named(part.table.rows[ids == repeated].tolist())
        raise InputError(
            f"{part.label} repeats the id {quoted(repeated)}, in {where}. Keep one row an id, "
            f"or leave the column {quoted(part.id)} out if it holds no ids."
        )


def check_same_truth(part: Part, name: str, rows: Rows, codes: np.ndarray, home: Part) -> None:
    """A file's own copy of the truth shows whether its rows were matched rightly."""
    theirs = read_labels(part.table, name, classes=True)[0].codes[rows]
    # It may spell the classes another way, such as 0 and 1 for no and yes.
    usual = pd.crosstab(codes, theirs).idxmax(axis=1)
    differs = (theirs != usual.reindex(range(codes.max() + 1)).to_numpy()[codes]) & (theirs >= 0)
    if differs.any():
        raise InputError(
            f"{part.label} and {home.label} disagree about the true class, in "
            f"{rows_named(part.table.rows[rows][differs].tolist())} of the first. Give "
            "files about the same rows, each with its ids."
        )


def within(rows: Rows, kept: Rows) -> Rows:
    return kept if isinstance(rows, slice) else rows[kept]


def _counts(part: Part) -> bool:
    if part.id is None or not is_unnamed(part, part.id):
        return False
    numbers = part.numbers(part.id)
    return numbers is not None and bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _keys(part: Part) -> pd.Index:
    """The ids as text. A column that once had a gap is written 17.0 by pandas."""
    assert part.ids is not None
    return part.ids.astype("str").str.strip().str.removesuffix(".0")


def _predicted_rows(anchor: Part, others: Sequence[Part]) -> Rows:
    if any(len(part) >= len(anchor) for part in others):
        return EVERY_ROW
    keys = _keys(anchor)
    found = np.flatnonzero(np.any([keys.isin(_keys(part)) for part in others], axis=0))
    return found if 0 < len(found) < len(anchor) else EVERY_ROW


def _by_id(part: Part, first: Part, kept: Rows) -> Rows:
    assert part.ids is not None
    if isinstance(kept, slice) and part.ids.equals(first.ids):
        return EVERY_ROW
    check_ids(part)
    wanted, own = _keys(first)[kept], _keys(part)
    rows = own.get_indexer(wanted)
    for lacks, has, ids in ((part, first, wanted[rows < 0]), (first, part, own.delete(rows))):
        if len(ids):
            raise InputError(
                f"{lacks.label} lacks {counted(len(ids), 'id')} that {has.label} has: "
                f"{listed(ids)}. Give predictions for the same rows in every file."
            )
    return EVERY_ROW if np.array_equal(rows, np.arange(len(own))) else rows
