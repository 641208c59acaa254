"""From one table or several to `Predictions`: first a plan, and then loading by that plan."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pruning.data.dataset import Origin
from pruning.data.predictions import LEFT_OUT, Line, Predictions
from pruning.data.reading.labels import as_classes, read_labels
from pruning.data.reading.limits import MAX_CLASSES, check_predictions
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.file_roles import WHOLE_FILE, Part, make_parts
from pruning.data.reading.predictions.files import naming
from pruning.data.reading.predictions.finding_truth import truth_in
from pruning.data.reading.predictions.joining import check_ids
from pruning.data.reading.predictions.matching_tests import read_twins
from pruning.data.reading.predictions.plan import Plan
from pruning.data.reading.predictions.values import read_filled, read_output, read_votes
from pruning.data.reading.raw_table import Table
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, check_type
from pruning.search.predictions import check_weights, code_type


def guess_truth(table: Table) -> str | None:
    """Find the column of a table of predictions that most likely holds the truth."""
    return truth_in(make_parts([table], {})[0], None)


def holds_predictions(table: Table) -> bool:
    """Whether its own name says so, or its columns' names do and most of them are models."""
    if names.says(table.name, names.OOF) or not names.truth_among(table.names):
        return names.says(table.name, names.OOF)
    try:
        data = to_predictions([table])
    except InputError:
        return False
    by_class = all(model.is_named and not model.is_lone for model in data.layouts)
    return (names.is_telling(data.target) or by_class) and len(data.models) >= len(data.dropped)


def to_predictions(
    tables: Sequence[Table],
    target: str | int | None = None,
    *,
    split: str | int | None = None,
    leave_out: Collection[str] = (),
    roles: Mapping[str, str] | None = None,
    truth: Sequence[Table] = (),
    test: Sequence[Table] = (),
    regression: bool | None = False,
) -> Predictions:
    """Plan and load. The parameters are those of `read_predictions` and of `Plan`."""
    check_type("leave_out", leave_out, Iterable, "a list of column names")
    check_type("roles", roles, Mapping | None, "a dict such as {'confidence': 'left out'}")
    if not tables:
        raise InputError("There are no predictions. Give those of at least two models.")
    if len(truth) > 1:
        raise InputError("The truth is in several files. Give one.")
    leave_out = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    named = {table.path for table in (*test, *truth)} - {None}  # A folder may hold these too.
    tables = [*(table for table in tables if table.path not in named), *test, *truth]
    parts = make_parts(tables, dict.fromkeys(leave_out, LEFT_OUT) | dict(roles or {}))
    for part in parts:
        if part.table in (*test, *truth):
            part.asked.setdefault(WHOLE_FILE, "test" if part.table in test else "truth")
        elif test and part.role == "test" and names.key_of(part.table.name):
            part.asked[WHOLE_FILE] = LEFT_OUT
        elif part.table.title:  # It is an item of a dict.
            part.asked[WHOLE_FILE] = "model"
    try:
        plan = Plan(parts, target, split, regression)
    except InputError:
        _refuse_long_tables(tables)
        raise
    return replace(_load(plan), origin=_origin(plan, roles or {}, leave_out))


def _refuse_long_tables(tables: Sequence[Table]) -> None:
    """Name the cause if a table has a row for each model and example."""
    for table in tables:
        said = [name for name in table.names if names.says(name, names.PREDICTED | names.PROBABLE)]
        if (model := table.find("model")) and len(said) == 1 and said != [model]:
            raise InputError(
                f"{table.name} has a row for each model and example. Give each model a column, as "
                f"pandas does with pivot(index=[ID, TRUTH], columns={model!r}, values={said[0]!r})."
            )


def _load(plan: Plan) -> Predictions:
    home, models, notes = plan.home, plan.models, plan.notes
    classes, codes, votes, outputs = _read_models(plan)
    unlabelled, remarks = (
        read_twins(plan.test, plan.twins, plan.classes) if plan.twins else (None, [])
    )
    notes += remarks
    folds, weights = None, None
    for part in plan.joined:
        if folds is None and (name := part.column_for("fold")):
            found = pd.factorize(read_labels(part.table, name)[0].codes, sort=True)[0]
            if found.any():
                folds = found
                notes.append(
                    f"{quoted(name if part.table.header else part.label)} holds the folds."
                )
        if weights is None and (name := part.column_for("weight")):
            notes.append(f"{quoted(name)} says how much each row counts.")
            with naming(part.label):
                weights = check_weights(read_filled(part, name), len(part))

    used, lines, remarks = {*plan.joined, *(twin.part for twin in plan.twins)}, [], []
    for part in plan.parts:
        if part not in used and WHOLE_FILE not in part.taken:
            part.take(WHOLE_FILE, LEFT_OUT, "no model's predictions for the rows in use")
        if part in used or not part.table.cells:
            remarks += [f"{part.label}: {n}" if plan.parts[1:] else n for n in part.table.notes]
        shown = [WHOLE_FILE] if WHOLE_FILE in part.taken else part.table.names
        taken = ((name, *part.taken.get(name, (LEFT_OUT, ""))) for name in shown)
        lines += [
            Line(part.table.file or "", *each) for each in taken if each[1:] != (LEFT_OUT, "")
        ]
    if passed := [
        line.file for line in lines if (line.column, line.role) == (WHOLE_FILE, LEFT_OUT)
    ]:
        remarks.append(f"Passed over {listed(passed)}, which no model's predictions were found in.")
    holders = list(dict.fromkeys(model.part for model in models))
    reasons = (each for part in holders for each in part.taken.items())
    # A blend finds later test files by the names in these, and needs none of the cells.
    emptied = {part: Part(part.table.take(np.arange(0))) for part in holders}
    return Predictions(
        holders[0].table.name if len(holders) == 1 else "predictions",
        tuple(model.name for model in models),
        plan.target,
        home.column_for("split"),
        classes,
        votes,
        codes,
        plan.is_test if plan.is_test.any() else None,
        {name: why for name, (role, why) in reasons if why and role in names.BOOKKEEPING},
        (*remarks, *notes),
        outputs=outputs,
        folds=folds,
        weights=weights,
        layouts=tuple(replace(model, part=emptied[model.part]) for model in models),
        unlabelled=unlabelled,
        plan=tuple(lines),
        ids=plan.unjoined.ids,
        rows=plan.rows,
    )


def _read_models(plan: Plan) -> tuple[np.ndarray, np.ndarray, np.ndarray, tuple[np.ndarray, ...]]:
    """Read the classes, the true codes, the votes and, unless all give classes, the outputs."""
    found, votes, outputs = plan.classes, [], []
    if scored := sum(not model.gives_labels for model in plan.models):
        check_predictions(len(plan.truth), scored * (len(found) if len(found) > 2 else 1))
        if plan.home.has_true_ids:
            check_ids(plan.home)
        outputs = [read_output(model, found) for model in plan.models]
    if not found:
        return np.array([]), plan.truth, np.array([]), tuple(outputs)
    for output in outputs:  # A tie goes to the first class.
        votes.append(output[:, 0] > 0.5 if output.shape[1] == 1 else output.argmax(axis=1))
        votes[-1] = votes[-1].astype(np.uint8)
    for model in () if outputs else plan.models:
        said = read_votes(model.part, model.stem, found)
        found, votes = said.categories.tolist(), [*votes, said.codes]
    if len(found) > MAX_CLASSES:
        raise InputError(
            f"The models predict {len(found):,} different classes, and the limit is "
            f"{MAX_CLASSES}. Leave out the columns that are not predictions."
        )
    if strays := found[len(plan.classes) :]:
        plan.notes.append(f"Some models predict a class that no row truly has: {listed(strays)}.")
    classes, code_of = as_classes(found)
    code_of = code_of.astype(code_type(len(classes)))
    return classes, code_of[plan.truth], np.array([code_of[own] for own in votes]), tuple(outputs)


def _origin(plan: Plan, roles: Mapping[str, str], leave_out: list[str]) -> Origin:
    """Record the call that reads the labelled files again, without those that it need not."""
    home = plan.home
    is_apart = all(model.part is not home for model in plan.models)
    first, *others = [p.table for p in plan.parts if p in plan.joined[is_apart:]]
    own = {
        key: role
        for key, role in roles.items()
        if any(p.table.file == key.partition(":")[0] or p.table.find(key) for p in plan.joined)
    }
    origin = first.origin(
        "read_predictions",
        leave_out=leave_out or None,
        target=plan.target,
        split=home.column_for("split"),
        roles=own or None,
        truth=home.table.file if is_apart else None,
    )
    return replace(origin, more_files=tuple(table.file or "data.csv" for table in others))
