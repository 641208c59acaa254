"""Tell the files of truth, out-of-fold and test predictions apart, and find the truth's column."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.limits import MAX_CLASSES, MIN_ROWS
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.file_roles import SAMPLED_ROWS, WHOLE_FILE, Part
from pruning.data.reading.predictions.joining import join, keys_of
from pruning.data.reading.raw_table import Table
from pruning.data.reading.target import guess_target
from pruning.data.wording import listed
from pruning.errors import InputError


class Files(NamedTuple):
    labelled: list[Part]
    test: list[Part]
    spare: list[Part]  # Reports and the like, unless one bears a model's name.
    truth: Part | None  # A file that holds the truth and no predictions.


def sort_files(parts: Sequence[Part], target: str | int | None) -> Files:
    """Go by the files' names, and where those leave it open, by their rows and columns."""
    by_role = defaultdict(list)
    for part in parts:
        role = part.role if part.table.cells else "spare"
        if role == "unknown" and len(parts) > 2 and len(part.free) == 1:
            name = names.truth_among(part.free) if target is None else part.table.find(target)
            role = "truth" if name in part.free and not part.has_fractions(name) else role
        by_role["unknown" if role == "either" and truth_in(part, target) else role].append(part)
    truths, either, test = by_role["truth"], by_role["either"], by_role["test"] + by_role["sample"]
    pool = by_role["out-of-fold"] + by_role["unknown"]

    def weight(part: Part) -> int:
        """Rate a file as the main one of predictions: it is long, and named or shaped as one."""
        is_named = part in by_role["out-of-fold"] or names.says(part.table.name, names.PREDICTED)
        fits = truth_in(part, target) or any(_is_about(part, own, 0.9) for own in truths)
        is_plain = len(part.free) < 4 or any(map(part.has_fractions, part.free))
        return len(part) * (100 * is_named + 10 * bool(fits) + is_plain) * bool(part.free)

    if not any(weight(part) >= 10 * max(len(part), MIN_ROWS) for part in pool):
        if len(either) > 1 or (either and not truths):
            pool, either = pool + either, []
        elif truths and not pool:  # A train.csv that is alone must hold the predictions too.
            pool, truths = truths, []
        elif not pool:
            pool, test = test, []
    if not pool:
        raise InputError("There are no predictions. Give those of at least two models.")
    main = max(pool, key=weight)
    columns = {names.key_of(name) for name in main.free} - {""}

    def is_labelled(part: Part) -> bool:
        if part is main or part.asked.get(WHOLE_FILE) or not part.table.file:
            return True
        if part in by_role["out-of-fold"]:
            return _is_about(part, main, 0.5)
        return _is_about(part, main, 0.9) and names.key_of(part.table.name) not in columns

    labelled = [part for part in parts if part in pool and is_labelled(part)]
    has_own = any(truth_in(part, target) for part in labelled)
    fitting = [own for own in truths if not has_own or _is_about(own, main, 1)]
    truth = min(fitting, key=lambda own: (not _is_about(own, main, 1), len(own.free)), default=None)
    if asked := [part for part in parts if "truth" in part.asked.values()]:
        truth = next((part for part in asked if part not in labelled), None)
    used = {*labelled, *either, *test, truth, *by_role[LEFT_OUT]}
    test = [part for part in parts if part in either + test]
    return Files(labelled, test, [part for part in parts if part not in used], truth)


def _is_about(part: Part, other: Part, least_share: float) -> bool:
    """Whether two files seem to have the same rows, by their ids or else by their number."""
    short, long = sorted([part, other], key=len)
    if short.has_true_ids and long.has_true_ids:
        shared = keys_of(short.ids[:SAMPLED_ROWS]).isin(keys_of(long.ids)).mean()
        return shared > 0.5 or (len(short) == len(long) and least_share < 0.9)
    return len(short) >= least_share * len(long)


def guess_split(table: Table, taken: Collection[str]) -> str | None:
    """Find the first column that is named like a split, or holds only words such as "test"."""
    for name in [name for name in table.names if name not in taken]:
        column = table.columns[name]
        is_text = column.measurements is None
        words = column.values[column.present][: len(names.SPLITS)] if is_text else ()
        if names.is_split(name, words):
            return name
    return None


def truth_in(part: Part, target: str | int | None) -> str | None:
    """Find the column of truth in a file of predictions. A lone column is a model's, whatever its
    name: submissions name it after the target."""
    free = [name for name in part.free if part.asked.get(name, "truth") == "truth"]
    if asked := [name for name in free if name in part.asked]:
        return asked[0]
    if len(part.free) < 2:
        return None
    if target is not None or (named := names.truth_among(free)):
        return named if target is None else part.table.find(target)
    split = guess_split(part.table, part.taken | part.asked)
    whole = [name for name in free if name != split and not part.has_fractions(name)]
    is_alone = len(whole) == 1 < len(part.free) - bool(split) and part.table.header
    is_alone = is_alone and 1 < part.table.columns[whole[0]].distinct < max(len(part), 3)
    return whole[0] if is_alone and not names.says(whole[0], names.PREDICTED) else None


def find_truth(files: Files, target: str | int | None) -> tuple[Part, str]:
    """Find the part and the column that hold the truth."""
    if part := files.truth:
        return part, _truth_apart(part, files) if target is None else part.table.name_of(target)
    if holders := [(part, own) for part in files.labelled if (own := truth_in(part, target))]:
        # The rows of a file with ids can be matched to any other's.
        return min(holders, key=lambda held: (held[1] not in held[0].asked, held[0].id is None))
    if all(len(p.free) < 2 or all(map(p.has_fractions, p.free)) for p in files.labelled):
        raise InputError(
            "No file holds the true classes. Add the one that does, such as train.csv, or give it "
            "with --truth. If they are in a column, name it with --target."
        )
    first = files.labelled[0].table
    if target is not None:
        first.name_of(target)
    raise InputError(
        "Cannot tell which column holds the truth. Name it 'truth', or with --target choose from "
        f"{listed(first.names, shown=8)}. If it is in another file, give that with --truth."
    )


def _truth_apart(part: Part, files: Files) -> str:
    """Find the truth in a file of its own, such as train.csv."""
    free = [name for name in part.free if part.asked.get(name) == "truth"] or part.free
    # A competition's target is the one column that its test.csv lacks, or that its sample has.
    clues = [free, *([n for n in free if n not in each.table.cells] for each in files.test)]
    clues += [[n for n in free if n in each.free] for each in files.test if len(each.free) == 1]
    name = next((clue[0] for clue in clues if len(clue) == 1), None) or names.truth_among(free)
    if name := name or _most_predicted(part, files.labelled[0]) or guess_target(part.table):
        return name
    raise InputError(f"Cannot tell which column of {part.label} is the truth. Give --target.")


def _most_predicted(part: Part, model: Part) -> str | None:
    """Find the column of few values whose groups of rows explain most of a model's numbers."""
    if (said := next(filter(model.has_fractions, model.free), None)) is None:
        return None
    part, model = (Part(each.table, each.asked, {**each.taken}) for each in (part, model))
    join([model], part, None, sets_order=True)
    numbers, left = pd.Series(model.numbers(said)[: 5 * SAMPLED_ROWS]), {}
    for name in part.free if numbers.dropna().between(0, 1).all() else ():
        groups = np.asarray(part.table.cells[name][: len(numbers)])
        if 2 <= (count := len(pd.unique(groups))) <= min(MAX_CLASSES, len(groups) / 2):
            within = numbers - numbers.groupby(groups, dropna=False).transform("mean")
            left[name] = (within**2).sum() / (len(groups) - count)
    return min(left, key=left.__getitem__, default=None)
