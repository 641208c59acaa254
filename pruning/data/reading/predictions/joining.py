"""Put the rows of several files in one order: by their ids, and by position only without them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.predictions.file_roles import WHOLE_FILE, Part
from pruning.data.reading.predictions.values import agreement
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError

_PLAINLY_BETTER = 1.5  # In standard errors.


def join(
    parts: Sequence[Part], anchor: Part, guide: np.ndarray | None, *, sets_order: bool
) -> list[str]:
    """Give every part the anchor's rows, and return notes on how.

    An anchor that `sets_order`, as train.csv does, is the order of any file without ids. It may
    have rows that no other file has, and then those are left out. `guide` is a number for each of
    its rows that predictions should follow, such as the truth.
    """
    others, notes = [part for part in parts if part is not anchor], []
    is_ragged = any(len(part) != len(anchor) for part in others)
    keyed = [
        part
        for part in (anchor, *others)
        if part.has_true_ids or (is_ragged and part.id and (part is anchor or not _counts(part)))
    ]
    plain = [part for part in others if not (part in keyed and anchor in keyed)]
    if keyed[1:]:
        first, *rest = keyed
        check_ids(first)
        notes.append(f"Joined {counted(len(keyed), 'file')} by {quoted(first.id)}.")
        if sets_order and not plain and all(len(part) < len(anchor) for part in rest):
            keys = keys_of(anchor.ids)
            is_predicted = np.any([keys.isin(keys_of(part.ids)) for part in rest], axis=0)
            if is_predicted.any():
                left = counted(int(np.sum(~is_predicted)), "row")
                notes.append(f"Left out {left} of {anchor.label} that no model predicts.")
                anchor.keep(np.flatnonzero(is_predicted))
        moved = [part for part in rest if _order_by_id(part, first)]
        if moved and plain and not (sets_order and first is anchor):
            raise InputError(
                f"{(plain[0] if first is anchor else anchor).label} has no ids, and the other "
                f"files list their rows in different orders. Add {quoted(first.id)} to it."
            )
        for part in keyed:  # Its ids have served, so they are not among what is left out.
            part.take(str(part.id), "id")
    for part in [part for part in plain if len(part) != len(anchor)]:
        message = (
            f"{part.label} has {counted(len(part), 'row')}, but {anchor.label} has "
            f"{len(anchor):,}. Give one prediction for each row, or an id column in both."
        )
        raise part.question(message, WHOLE_FILE, LEFT_OUT, "test")
    if indexed := [part.label for part in plain if _order_by_index(part, anchor, guide)]:
        notes.append(f"Matched the rows of {listed(indexed)} by the index that pandas keeps.")
    if files := [part.label for part in plain if part.table.file and part.label not in indexed]:
        notes.append(f"Matched the rows of {listed(files)} by position, for want of ids.")
    return notes


def keys_of(ids: pd.Index) -> pd.Index:
    """Write ids as text. A column that once had a gap is written 17.0 by pandas."""
    return pd.Index([str(each).removesuffix(".0") for each in ids.tolist()], dtype=object)


def check_ids(part: Part) -> None:
    ids = part.ids if part.ids.dtype.kind in "iu" else keys_of(part.ids)
    if blank := part.table.rows[ids == ""].tolist():
        raise InputError(
            f"{part.label} has no id in {rows_named(blank)}. "
            f"Fill in the column {quoted(part.id)}, or delete such rows."
        )
    if not ids.is_unique:
        repeated = ids[ids.duplicated()][0]
        where = rows_named(part.table.rows[ids == repeated].tolist())
        raise InputError(
            f"{part.label} repeats the id {quoted(repeated)}, in {where}. Keep one row an id, "
            f"or leave the column {quoted(part.id)} out if it holds no ids."
        )


def _counts(part: Part) -> bool:
    numbers = part.numbers(str(part.id))
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _order_by_id(part: Part, first: Part) -> bool:
    """Order a part's rows as the `first` has them. Returns whether any moved."""
    if part.ids.equals(first.ids):
        return False
    check_ids(part)
    wanted, own = keys_of(first.ids), keys_of(part.ids)
    rows = own.get_indexer(wanted)
    for lacks, has, ids in ((part, first, wanted[rows < 0]), (first, part, own.delete(rows))):
        if len(ids):
            raise InputError(
                f"{lacks.label} lacks {counted(len(ids), 'id')} that {has.label} has: "
                f"{listed(ids)}. Give predictions for the same rows in every file."
            )
    part.keep(rows)
    return not own.equals(wanted)


def _order_by_index(part: Part, anchor: Part, guide: np.ndarray | None) -> bool:
    """Follow an index of pandas if it gives the rows' places. Returns whether any moved.

    It may instead be left from a shuffle that both files share, so the predictions have a say.
    """
    holder = next((each for each in (part, anchor) if each.id and not each.has_true_ids), None)
    if not holder or part.ids.equals(anchor.ids) or not (own := keys_of(part.ids)).is_unique:
        return False
    found = (own.get_indexer(keys_of(ids)) for ids in (anchor.ids, pd.RangeIndex(len(anchor))))
    rows = next((each for each in found if each.min() >= 0 and len(set(each)) == len(each)), None)
    if rows is None or (np.diff(rows) == 1).all():
        return False
    said, gain = [*map(part.numbers, part.free)], 0.0
    if guide is not None and said:
        moved, unmoved = (max(abs(agreement(s[r], guide)) for s in said) for r in (rows, ...))
        gain = moved - unmoved
    # Two indexes are evidence in themselves, and so is one beside a test.csv.
    is_meant = part.id and (anchor.id or guide is None)
    if holder.id in holder.asked or gain > (-_PLAINLY_BETTER if is_meant else _PLAINLY_BETTER):
        part.keep(rows)
        return True
    if gain > -_PLAINLY_BETTER and guide is not None and part.table.file:
        message = f"The index of {holder.label} is shuffled, and nothing shows whether to go by it."
        raise holder.question(message, str(holder.id), "id", LEFT_OUT)
    return False
