"""Match the rows of several files: by their ids, and by position only where a file has none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.labels import read_labels
from pruning.data.reading.predictions.parts import WHOLE_FILE, Part
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError

Rows = np.ndarray | slice  # A slice where the rows are all there in order, which copies nothing.
EVERY_ROW = slice(None)


def join(
    parts: Sequence[Part], anchor: Part, guide: np.ndarray | None, *, sets_order: bool
) -> tuple[dict[Part, Rows], list[str]]:
    """Find where the anchor's rows are in each part. Also returns notes.

    An anchor that `sets_order`, as train.csv does, is the order of any file without ids. It may
    have rows that no other file has, and then those are left out. `guide` is a number for each of
    its rows that predictions should follow, such as the truth.
    """
    rows: dict[Part, Rows] = dict.fromkeys((anchor, *parts), EVERY_ROW)
    others, notes = list(rows)[1:], []
    is_ragged = any(len(part) != len(anchor) for part in others)
    keyed = [part for part in rows if part.id and (not part.has_only_an_index or is_ragged)]
    keyed = [
        part
        for part in keyed
        if not (part.has_only_an_index and part is not anchor and _counts(part))
    ]
    if len(keyed) > 1:
        first, *rest = keyed
        check_ids(first)
        if first is anchor and sets_order and len(keyed) == len(rows):
            rows[anchor] = _predicted_rows(anchor, rest)
        rows |= {part: _by_id(part, first, rows[first]) for part in rest}
        notes.append(f"Joined {counted(len(keyed), 'file')} by {quoted(first.id)}.")
        for part in keyed:  # Its ids have served, so they are not among what is left out.
            part.take(str(part.id), "id")
        if isinstance(kept := rows[anchor], np.ndarray):
            left = counted(len(anchor) - len(kept), "row")
            notes.append(f"Left out {left} of {anchor.label} that no model predicts.")
    is_settled = (sets_order and anchor in keyed) or all(r is EVERY_ROW for r in rows.values())
    if not is_settled and (plain := [part for part in rows if part not in keyed]):
        raise InputError(
            f"{plain[0].label} has no ids, and the other files list their rows in different "
            f"orders. Add the column {quoted(keyed[0].id)} to it."
        )
    plain = [part for part in others if not (part in keyed and anchor in keyed)]
    for part in plain:
        if len(part) != len(anchor):
            message = (
                f"{part.label} has {counted(len(part), 'row')}, but {anchor.label} has "
                f"{len(anchor):,}. Give one prediction for each row, or an id column in both."
            )
            raise part.question(message, WHOLE_FILE, LEFT_OUT, "test")
        rows[part] = _by_index(part, anchor, guide)
    if moved := [part.label for part in plain if rows[part] is not EVERY_ROW]:
        notes.append(f"Matched the rows of {listed(moved)} by the index that pandas keeps.")
    if files := [part.table.file for part in plain if part.table.file and part.label not in moved]:
        notes.append(f"Matched the rows of {listed(files)} by position, for want of ids.")
    return rows, notes


def agreement(said: np.ndarray, guide: np.ndarray) -> float:
    """Measure the correlation of two columns, in standard errors."""
    known = np.isfinite(said) & np.isfinite(guide)
    return (
        float(standard(said[known]) @ standard(guide[known]) / known.sum() ** 0.5)
        if known.any()
        else 0.0
    )


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0, dtype=float)) / values.std(axis=0, dtype=float).clip(1e-12)


def keys_of(ids: pd.Index) -> pd.Index:
    """Write ids as text. A column that once had a gap is written 17.0 by pandas."""
    return pd.Index([str(each).removesuffix(".0") for each in ids.tolist()], dtype=object)


def check_ids(part: Part) -> None:
    ids = part.ids if part.ids.dtype.kind in "iu" else keys_of(part.ids)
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


def check_same_truth(part: Part, name: str, rows: Rows, truth: np.ndarray, home: Part) -> None:
    """Use a file's own copy of the truth to show whether its rows were matched rightly."""
    if truth.dtype.kind == "f":
        differs = ~np.isclose(np.asarray(part.numbers(name), float)[rows], truth, 1e-3, 1e-3)
    else:  # It may spell the classes another way, such as 0 and 1 for no and yes.
        theirs = read_labels(part.table, name, classes=True)[0].codes[rows]
        usual = pd.crosstab(truth, theirs).idxmax(axis=1).reindex(range(truth.max() + 1))
        differs = (theirs != usual.to_numpy()[truth]) & (theirs >= 0)
    if differs.any():
        raise InputError(
            f"{part.label} and {home.label} disagree about the truth, in "
            f"{rows_named(part.table.rows[rows][differs].tolist())} of the first. Give "
            "files about the same rows, each with its ids."
        )


def within(rows: Rows, kept: Rows) -> Rows:
    return kept if isinstance(rows, slice) else rows[kept]


def _counts(part: Part) -> bool:
    numbers = part.numbers(str(part.id))
    return numbers is not None and bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _by_index(part: Part, anchor: Part, guide: np.ndarray | None) -> Rows:
    """An index may give the rows' places, or be left from a shuffle that both files share. Follow
    it unless the predictions are plainly better by position."""
    if not (part.has_only_an_index or anchor.has_only_an_index) or part.ids.equals(anchor.ids):
        return EVERY_ROW
    own = keys_of(part.ids)
    wanted = (anchor.ids, pd.RangeIndex(len(anchor))) if own.is_unique else ()
    found = (own.get_indexer(keys_of(ids)) for ids in wanted)
    rows = next((each for each in found if each.min() >= 0 and len(set(each)) == len(each)), None)
    if rows is None or (np.diff(rows) == 1).all():
        return EVERY_ROW
    said = [each for each in map(part.numbers, part.free) if each is not None]
    if part.id in part.asked or anchor.id in anchor.asked:
        return rows
    if guide is None or not said:  # Then only two indexes are evidence, or one beside a test.csv.
        return rows if part.id and (anchor.id or guide is None) else EVERY_ROW
    as_given, moved = (max(abs(agreement(s[r], guide)) for s in said) for r in (EVERY_ROW, rows))
    if abs(as_given - moved) < 1.5 and part.table.file and not (part.id and anchor.id):
        holder = part if part.id else anchor
        message = f"The index of {holder.label} is shuffled, and nothing shows whether to go by it."
        raise holder.question(message, str(holder.id), "id", LEFT_OUT)
    return EVERY_ROW if as_given > moved + (1.5 if part.id and anchor.id else -1.5) else rows


def _predicted_rows(anchor: Part, others: Sequence[Part]) -> Rows:
    if any(len(part) >= len(anchor) for part in others):
        return EVERY_ROW
    keys = keys_of(anchor.ids)
    found = np.flatnonzero(np.any([keys.isin(keys_of(part.ids)) for part in others], axis=0))
    return found if 0 < len(found) < len(anchor) else EVERY_ROW


def _by_id(part: Part, first: Part, kept: Rows) -> Rows:
    if isinstance(kept, slice) and part.ids.equals(first.ids):
        return EVERY_ROW
    check_ids(part)
    wanted, own = keys_of(first.ids)[kept], keys_of(part.ids)
    rows = own.get_indexer(wanted)
    for lacks, has, ids in ((part, first, wanted[rows < 0]), (first, part, own.delete(rows))):
        if len(ids):
            raise InputError(
                f"{lacks.label} lacks {counted(len(ids), 'id')} that {has.label} has: "
                f"{listed(ids)}. Give predictions for the same rows in every file."
            )
    return EVERY_ROW if np.array_equal(rows, np.arange(len(own))) else rows
