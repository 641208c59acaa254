"""From one table or several to `Predictions`: first a plan, and then loading by that plan."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pruning.data.dataset import Origin
from pruning.data.predictions import LEFT_OUT, Predictions, decide
from pruning.data.reading.labels import read_labels
from pruning.data.reading.limits import MAX_CLASSES, check_predictions
from pruning.data.reading.predictions import joining, names
from pruning.data.reading.predictions.files import naming
from pruning.data.reading.predictions.parts import WHOLE_FILE, make_parts
from pruning.data.reading.predictions.plan import Plan, make_plan
from pruning.data.reading.predictions.sorting import role_of, truth_in
from pruning.data.reading.predictions.twins import read_twins
from pruning.data.reading.predictions.values import as_probabilities, read_filled, read_output
from pruning.data.reading.table import Table
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, check_type
from pruning.search.predictions import check_weights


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
    by_class = all(layout.is_named and len(layout.columns) > 1 for layout in data.layouts)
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
    """Plan and load. The parameters are those of `read_predictions` and of `make_plan`."""
    check_type("leave_out", leave_out, Iterable, "a list of column names")
    check_type("roles", roles, Mapping | None, "a dict such as {'confidence': 'left out'}")
    if not tables:
        raise InputError("There are no predictions. Give those of at least two models.")
    if len(truth) > 1:
        raise InputError("The truth is in several files. Give one.")
    leave_out = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    named = {table.path for table in (*test, *truth)} - {None}  # A folder may hold these too.
    tables = [table for table in tables if table.path not in named]
    parts = make_parts(
        [*tables, *test, *truth], dict.fromkeys(leave_out, LEFT_OUT) | dict(roles or {})
    )
    for part in parts:
        if part.table in (*test, *truth):
            part.asked.setdefault(WHOLE_FILE, "test" if part.table in test else "truth")
        elif test and role_of(part) == "test" and names.key_of(part.table.name):
            part.asked[WHOLE_FILE] = LEFT_OUT
        elif not part.table.file and part.table.name != "data":  # It is an item of a dict.
            part.asked[WHOLE_FILE] = "model"
    plan = make_plan(parts, target, split, regression)
    return replace(_load(plan), origin=_origin(plan, roles or {}, leave_out=leave_out or None))


def _load(plan: Plan) -> Predictions:
    labels, rows, models, notes = plan.labels, plan.rows, plan.models, plan.notes
    scored, count = [m for m in models if not m.layout.gives_labels], len(labels.texts)
    check_predictions(len(plan.truth), len(scored) * (count if count > 2 else 1))
    read = {m: labels.read_votes(m, rows[m.part]) for m in models if m.layout.gives_labels}
    if len(labels.found) > MAX_CLASSES:
        raise InputError(
            f"The models predict {len(labels.found):,} different classes, and the limit is "
            f"{MAX_CLASSES}. Leave out the columns that are not predictions."
        )
    if strays := labels.found[count:]:
        notes.append(f"Some models predict a class that no row truly has: {listed(strays)}.")
        if scored:
            raise InputError(f"{notes[-1]} Leave them out, since the others give probabilities.")
    if scored and plan.home.id and not plan.home.has_only_an_index:
        joining.check_ids(plan.home)
    outputs = [
        as_probabilities(read[m], count) if m in read else read_output(m, rows[m.part], count)
        for m in (models if scored else ())
    ]
    classes, codes, votes = np.array([]), plan.truth, np.array([])
    if count:
        classes, code_of = labels.in_order()
        said = map(decide, outputs) if scored else (code_of[own] for own in read.values())
        codes, votes = code_of[plan.truth], np.array([*said], code_of.dtype)
    layouts, unlabelled = tuple(model.layout for model in models), None
    if plan.twins:
        unlabelled, remarks = read_twins(plan.test, plan.twins, layouts, [*map(str, classes)])
        notes += remarks
    folds, weights = _read_folds(plan), _read_weights(plan)
    used = {*rows, *(twin.part for twin in plan.twins)}
    remarks = [
        f"{part.label}: {note}" if plan.parts[1:] else note
        for part in plan.parts
        for note in part.table.notes
        if part in used or not part.table.cells
    ]
    for part in plan.parts:
        if part not in used and WHOLE_FILE not in part.taken:
            is_sample = role_of(part) == "sample" and plan.twins
            part.take(
                WHOLE_FILE,
                *(
                    ("sample", "")
                    if is_sample
                    else (LEFT_OUT, "no model's predictions for the rows in use")
                ),
            )
    if passed := [p.label for p in plan.parts if p.taken.get(WHOLE_FILE, "-")[0] == LEFT_OUT]:
        remarks.append(f"Passed over {listed(passed)}, which no model's predictions were found in.")
    holders = list(dict.fromkeys(model.part for model in models))
    return Predictions(
        holders[0].table.name if len(holders) == 1 else "predictions",
        tuple(layout.model for layout in layouts),
        plan.target,
        plan.home.column_for("split"),
        classes,
        votes,
        codes,
        plan.is_test,
        {
            n: why
            for p in holders
            for n, (role, why) in p.taken.items()
            if why and role in (LEFT_OUT, *names.BOOKKEEPING)
        },
        (*remarks, *notes),
        outputs=tuple(outputs),
        folds=folds,
        weights=weights,
        layouts=layouts,
        unlabelled=unlabelled,
        plan=tuple(plan.lines()),
        ids=plan.home.ids,
        rows=rows[plan.home],
    )


def _read_folds(plan: Plan) -> np.ndarray | None:
    for part, own in plan.rows.items():
        if name := part.column_for("fold"):
            folds = pd.factorize(read_labels(part.table, name)[0].codes[own], sort=True)[0]
            if folds.any():
                plan.notes.append(
                    f"{quoted(name if part.table.header else part.label)} holds the folds."
                )
                return folds
    return None


def _read_weights(plan: Plan) -> np.ndarray | None:
    for part, own in plan.rows.items():
        if name := part.column_for("weight"):
            plan.notes.append(f"{quoted(name)} says how much each row counts.")
            with naming(part.label):
                return check_weights(read_filled(part, name, own), len(plan.truth))
    return None


def _origin(plan: Plan, roles: Mapping[str, str], **choices: Any) -> Origin:
    """Record the call that reads the labelled files again, without those that it need not."""
    is_apart = all(model.part is not plan.home for model in plan.models)
    parts = [
        part for part in plan.parts if part in plan.rows and not (is_apart and part is plan.home)
    ]
    own = {
        k: r
        for k, r in roles.items()
        if any(p.table.file == k.partition(":")[0] or p.find(k) for p in plan.rows)
    }
    choices |= {"target": plan.target, "split": plan.home.column_for("split"), "roles": own or None}
    origin = parts[0].table.origin(
        "read_predictions", **choices, truth=plan.home.table.file if is_apart else None
    )
    paths = tuple(part.table.path for part in plan.parts if part.table.path)
    return replace(
        origin, more_files=tuple(p.table.file or "data.csv" for p in parts[1:]), paths=paths
    )
