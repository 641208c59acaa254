"""Tell the files with the truth and the models' predictions of it from those about test rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pruning.data.reading.limits import MAX_CLASSES
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.joining import join
from pruning.data.reading.predictions.parts import Part
from pruning.data.reading.predictions.splits import guess_split
from pruning.data.reading.target import guess_target, is_continuous
from pruning.data.wording import listed, quoted
from pruning.errors import InputError

_SAMPLED_ROWS = 5000


class Sorted(NamedTuple):
    labelled: list[Part]
    test: list[Part]
    truth: Part | None  # A file that holds the truth and no predictions.


def sort_parts(parts: Sequence[Part], truth: Part | None, target: str | int | None) -> Sorted:
    """Go by the files' names, and where those leave it open, by which files hold the truth."""
    by_role: dict[names.Role, list[Part]] = {"labelled": [], "test": [], "truth": [], "either": []}
    for part in parts:
        role = names.role_of(part.table.name) if part.table.file else "labelled"
        by_role["labelled" if role == "either" and truth_in(part, target) else role].append(part)
    labelled, test, truths, either = by_role.values()
    if truth is None and not truths and len(labelled) > 2:
        truths = [part for part in labelled if _holds_only_truth(part, target)][:1]
        labelled = [part for part in labelled if part not in truths]
    if labelled:
        test = [part for part in parts if part in either + test]
    elif len(either) > 1 or (either and not truths):
        labelled = either
    elif truths:  # A train.csv that is alone must hold the predictions too.
        labelled, test, truths = truths, either + test, []
    else:
        labelled, test = test, []
    return Sorted(labelled, test, truth or min(truths, key=lambda p: len(p.columns), default=None))


def truth_in(part: Part, target: str | int | None) -> str | None:
    """The column of true classes in a file of predictions. A lone column is a model's, whatever
    its name: submissions name it after the target."""
    if len(part.columns) < 2:
        return None
    if target is not None:
        return part.find(target)
    if named := names.truth_among(part.columns):
        return named
    split = guess_split(part.table, set(part.table.names) - set(part.columns))
    whole = [name for name in part.columns if name != split and not part.has_fractions(name)]
    is_alone = len(whole) == 1 < len(part.columns) - bool(split) and part.table.header
    is_alone = is_alone and part.table.columns[whole[0]].distinct > 1
    return whole[0] if is_alone and not names.says_predicted(whole[0]) else None


def find_truth(found: Sorted, target: str | int | None) -> tuple[Part, str]:
    """The part and the column that hold the true classes."""
    if found.truth:
        part, name = found.truth, _truth_in_own_file(found.truth, found, target)
    else:
        holders = [(part, own) for part in found.labelled if (own := truth_in(part, target))]
        if not holders:
            raise _no_truth(found.labelled, target)
        # The rows of a file with ids can be matched to any other's.
        part, name = min(holders, key=lambda held: held[0].id is None)
    if is_continuous(part.table.columns[name]):
        raise InputError(
            f"{part.label}: the target, {quoted(name)}, is continuous. That is regression, and "
            "only classifiers can be blended or pruned. If the classes are elsewhere, name their "
            "column as the target."
        )
    return part, name


def _holds_only_truth(part: Part, target: str | int | None) -> bool:
    name = part.find(target) if target is not None else names.truth_among(part.columns)
    return name is not None and part.columns == [name] and not part.has_fractions(name)


def _truth_in_own_file(part: Part, found: Sorted, target: str | int | None) -> str:
    if target is not None:
        return part.table.name_of(target)
    if len(part.columns) == 1:
        return part.columns[0]
    # A competition's target is the one column that its test.csv lacks.
    lacking = (
        [name for name in part.columns if name not in each.table.names] for each in found.test
    )
    only = next((rest[0] for rest in lacking if len(rest) == 1), None)
    name = only or names.truth_among(part.columns) or _most_predicted(part, found.labelled[0])
    return name or guess_target(part.table) or part.table.names[-1]


def _most_predicted(part: Part, model: Part) -> str | None:
    """The column of few values whose groups of rows explain most of a model's numbers."""
    if (said := next(filter(model.has_fractions, model.columns), None)) is None:
        return None
    rows, _ = join([model], part, sets_order=True)
    numbers = pd.Series(np.asarray(model.numbers(said))[rows[model]][:_SAMPLED_ROWS])
    left = {}
    for name in part.columns:
        groups = np.asarray(part.table.cells[name])[rows[part]][:_SAMPLED_ROWS]
        if 2 <= (count := len(pd.unique(groups))) <= min(MAX_CLASSES, len(groups) / 2):
            within = numbers - numbers.groupby(groups, dropna=False).transform("mean")
            left[name] = (within**2).sum() / (len(groups) - count)
    best = min(left, key=left.__getitem__, default=None)
    return best if best and numbers.between(0, 1).all() else None


def _no_truth(parts: Sequence[Part], target: str | int | None) -> InputError:
    first = parts[0]
    if all(len(part.columns) < 2 or all(map(part.has_fractions, part.columns)) for part in parts):
        return InputError(
            "No file holds the true classes. Add the one that does, such as train.csv, or give it "
            "as the truth. Regression is not supported."
        )
    if target is not None:
        first.table.name_of(target)
    return InputError(
        "Cannot tell which column holds the true classes. Name it 'truth', or choose the "
        f"target from {listed(first.table.names, shown=8)}. If it is in another file, give that "
        "as the truth."
    )
