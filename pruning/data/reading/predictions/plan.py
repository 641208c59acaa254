"""The first step of reading predictions: give every file and column its role, or ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pruning.data.classes import sort_classes
from pruning.data.predictions import LEFT_OUT, Line
from pruning.data.reading.interpretation import as_notes, check_labelled, check_rows
from pruning.data.reading.limits import MAX_CLASSES
from pruning.data.reading.predictions import joining, names
from pruning.data.reading.predictions.files import naming
from pruning.data.reading.predictions.joining import Rows, within
from pruning.data.reading.predictions.models import (
    choose_models,
    holds_models,
    is_in_range,
    name_models,
)
from pruning.data.reading.predictions.orientation import orient
from pruning.data.reading.predictions.parts import WHOLE_FILE, Model, Part
from pruning.data.reading.predictions.sorting import find_truth, role_of, sort_files, truth_in
from pruning.data.reading.predictions.splits import guess_split, read_roles
from pruning.data.reading.predictions.twins import find_twins
from pruning.data.reading.predictions.values import Labels, first_look, read_all
from pruning.data.reading.target import is_continuous, read_classes
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError
from pruning.parameters import MODELS

_SAMPLED_ROWS = 5000


@dataclass(eq=False)
class Plan:
    """Where the truth, the models and their twins are, and which `rows` of each part are used.

    The `truth` of those rows is places among the `labels` or, if there are none, numbers.
    """

    parts: Sequence[Part]
    home: Part
    target: str
    labels: Labels
    truth: np.ndarray
    rows: dict[Part, Rows]
    notes: list[str]
    is_test: np.ndarray | None = None
    models: list[Model] = field(default_factory=list)
    test: list[Part] = field(default_factory=list)
    twins: list[Model] = field(default_factory=list)

    def keep(self, mask: np.ndarray) -> None:
        """Go on with only these of the rows."""
        if not mask.all():
            kept = np.flatnonzero(mask)
            self.rows = {part: within(own, kept) for part, own in self.rows.items()}
            self.truth = self.truth[kept]
            self.is_test = None if self.is_test is None else self.is_test[kept]

    def sample(self) -> tuple[dict[Part, Rows], np.ndarray]:
        """Pick the rows that guesses are checked on, none of which tests, with their truth."""
        rows = np.arange(len(self.truth)) if self.is_test is None else np.flatnonzero(~self.is_test)
        rows = rows[np.random.default_rng(0).permutation(len(rows))[:_SAMPLED_ROWS]]
        return {part: within(own, rows) for part, own in self.rows.items()}, self.truth[rows]

    def lines(self) -> Iterator[Line]:
        for part in self.parts:
            for name in (WHOLE_FILE, *part.table.names):
                is_shown = not name or WHOLE_FILE not in part.taken
                if is_shown and part.taken.get(name, (LEFT_OUT, "")) != (LEFT_OUT, ""):
                    yield Line(part.table.file or "", name, *part.taken[name])


def make_plan(
    parts: Sequence[Part],
    target: str | int | None,
    split: str | int | None,
    regression: bool | None,
) -> Plan:
    """Whether it is `regression` is told from the values, if that is None."""
    files = sort_files(parts, target)
    home, name = find_truth(files, target)
    several, notes = len(parts) > 1, []
    if target is None and home.table.header and name not in home.asked:
        where = f" of {home.label}" if several else ""
        notes.append(f"Guessed that the truth is in {quoted(name)}{where}.")
    copies = {
        part: own for part in files.labelled if part is not home and (own := _copy_of(part, name))
    }
    for part, own in (*copies.items(), (home, name)):
        part.take(own, "truth")
    if regression is None:
        regression = _is_regression(home, name, files.labelled)
    with naming(home.label if several else None):
        labels, truth = _read_truth(home, name, regression, notes)
    numbers = truth[~np.isnan(truth)] if regression else None
    labelled = [
        part
        for part in files.labelled
        if part is home or role_of(part) != "unknown" or holds_models(part, labels, numbers)
    ]
    rows, remarks = joining.join(labelled, home, truth, sets_order=home is files.truth)
    plan = Plan(parts, home, name, labels, truth[rows[home]], rows, notes + remarks)
    plan.keep(~np.isnan(plan.truth))
    plan.truth = plan.truth if regression else plan.truth.astype(int)
    _split(plan, split, may_guess=files.truth is None)
    for part, own in copies.items():
        if part in rows and (regression or not part.has_fractions(own)):
            joining.check_same_truth(part, own, plan.rows[part], plan.truth, home)

    _choose_models(plan, labelled)
    plan.test = files.test + [p for p in (*files.spare, *files.labelled) if p not in labelled]
    layouts = [model.layout for model in plan.models]
    plan.twins = find_twins(plan.test, layouts, layouts, labels.texts)
    for twin, layout in zip(plan.twins, layouts, strict=False):
        _take(twin, labels.texts, f"test of {layout.model}")
    for model in plan.models:
        _take(model, labels.texts, "")
    return plan


def _take(model: Model, classes: list[str], role: str) -> None:
    layout = model.layout
    labels = classes if layout.columns[1:] else classes[not layout.of_first :]
    for place, name in enumerate(layout.columns):
        of = f"probability of {labels[place]}" if classes and not layout.gives_labels else ""
        model.part.take(
            name, ", ".join(filter(None, [role, of])) or "model", "" if role else layout.model
        )


def _copy_of(part: Part, target: str) -> str | None:
    """Find a file's own copy of the truth. Beside other fractions, its name may be a model's."""
    name = truth_in(part, target) or truth_in(part, None)
    if not name or not (part.find(target) == name or names.truth_among([name])):
        return None
    others = [other for other in part.free if other != name and part.has_fractions(other)]
    return name if others or not part.has_fractions(name) else None


def _is_regression(home: Part, target: str, parts: Sequence[Part]) -> bool:
    """Whether the target is a measurement, or a count that most columns estimate with fractions."""
    column, truth = home.table.columns[target], home.numbers(target)
    if truth is None or column.distinct <= 2:
        return False
    if is_continuous(column) and not column.is_whole:
        return True
    columns, truth = [(part, name) for part in parts for name in part.free], truth[~np.isnan(truth)]
    estimates = (
        part.has_fractions(name)
        and is_in_range(part, name, truth)
        and not is_in_range(part, name, None)
        for part, name in columns
    )
    return 2 * sum(estimates) > len(columns)


def _read_truth(
    home: Part, target: str, regression: bool, notes: list[str]
) -> tuple[Labels, np.ndarray]:
    """Read each row's number, or its place among the classes. It is NaN where there is none."""
    check_rows(home.table)
    if regression:
        labels, truth = Labels([]), read_all(home, target).astype(float)
        if np.isinf(truth).any():
            raise InputError(f"The target, {quoted(target)}, has an infinite value. Replace it.")
    else:
        column = home.table.columns[target]
        if is_continuous(column) and not column.is_whole:
            raise InputError(
                f"The target, {quoted(target)}, is continuous. That is regression, which only "
                "blending takes, by rmse or mae. If the classes are elsewhere, name their column."
            )
        found, remarks = read_classes(home.table, target, insist=column.distinct > MAX_CLASSES)
        codes, written = pd.factorize(found.to_numpy())
        classes, code_of = sort_classes(written)
        labels, truth = Labels(classes.tolist()), np.full(len(home), np.nan)
        truth[found.index] = code_of[codes]
        notes += as_notes({target: remarks})
    notes += check_labelled(home.table, np.flatnonzero(~np.isnan(truth)))
    return labels, truth


def _split(plan: Plan, wanted: str | int | None, may_guess: bool) -> None:
    home = plan.home
    name = home.column_for("split") if wanted is None else home.table.name_of(wanted)
    if not name and may_guess and (name := guess_split(home.table, {*home.taken, *home.asked})):
        plan.notes.append(f"Guessed that the split is in {quoted(name)}.")
    if name == plan.target:
        raise InputError(f"{quoted(name)} is both the target and the split. Change one of them.")
    if name:
        home.take(name, "split")
        positions = np.arange(len(home))[plan.rows[home]]
        kept, is_test, remarks = read_roles(home.table, name, positions)
        plan.keep(np.isin(positions, kept))
        plan.is_test, plan.notes = is_test, plan.notes + remarks


def _choose_models(plan: Plan, parts: Sequence[Part]) -> None:
    (sample, truth), classes = plan.sample(), plan.labels.texts
    models = plan.models = choose_models(
        {p: plan.rows[p] for p in parts}, sample, plan.labels, truth
    )
    name_models(models, several_files=len(parts) > 1)
    if len(models) > MODELS.high:
        raise InputError(
            f"There are {len(models):,} models, and the limit is {MODELS.high:,}. Keep fewer."
        )
    scored = [model for model in models if not model.layout.gives_labels]
    if len(classes) > 2 and any(len(model.layout.columns) == 1 for model in scored):
        _refuse_mistyped_label(plan)
    if len(models) < 2:
        left = [
            f"{quoted(n)} ({why})"
            for p in parts
            for n, (role, why) in p.taken.items()
            if role == LEFT_OUT
        ]
        passed = [part.label for part in plan.parts if part not in plan.rows]
        raise InputError(
            f"{'Only one' if models else 'No'} column predicts {quoted(plan.target)}, so there is "
            "nothing to blend or prune. "
            + (f"Left out: {'; '.join(left[:3])}. " if left else "")
            + (f"Not about these rows: {listed(passed)}. " if passed else "")
            + "Give at least two models, or point to one with --role NAME=model."
        )
    if scored:
        _drop_unpredicted_rows(plan, scored)
    if scored and classes:
        sample, truth = plan.sample()
        plan.notes += orient(models, sample, truth, classes)
        for model in scored:
            mean = float(np.nan_to_num(first_look(model, sample[model.part])[:, -1]).mean())
            model.layout = replace(model.layout, mean=1 - mean if model.layout.of_first else mean)


def _refuse_mistyped_label(plan: Plan) -> None:
    counts = np.bincount(plan.truth, minlength=len(plan.labels.texts))
    if 0 < counts.min() <= max(1, np.sort(counts)[1] / 20):
        rows = plan.home.table.rows[plan.rows[plan.home]][plan.truth == counts.argmin()].tolist()
        label = quoted(plan.labels.texts[counts.argmin()])
        raise InputError(
            f"{plan.home.label}: {quoted(plan.target)} has {label} only in {rows_named(rows)}, "
            "and the models have no column for such a class. Correct it, or delete the row."
        )


def _drop_unpredicted_rows(plan: Plan, models: Sequence[Model]) -> None:
    """Drop the rows that no model predicts, as the first of time-ordered folds are: they are
    blank, or the zeros that an array began with."""
    rows, is_blank = np.arange(len(plan.truth)), np.ones(len(plan.truth), bool)
    for model in models:
        said = first_look(model, within(plan.rows[model.part], rows))
        is_empty = (np.isnan(said) | (said == 0)).all(axis=1)
        rows, is_blank = rows[is_empty], (is_blank & np.isnan(said).all(axis=1))[is_empty]
    # A forest may well say 0, but not of rows whose classes are as mixed as all the others.
    is_sure = not plan.labels.texts or any(model.layout.columns[1:] for model in models)
    if len(rows) and not is_sure:
        mix, usual = (
            np.bincount(each, minlength=2) / len(each) for each in (plan.truth[rows], plan.truth)
        )
        is_sure = len(rows) >= 5 and bool((mix >= usual / 2).all())
    is_gone = is_blank | (is_sure and (len(rows) > 1 or bool(plan.labels.texts)))
    for part, own in plan.rows.items():
        if len(rows) and (name := part.column_for("fold")):
            folds = part.table.columns[name].codes[own]
            is_gone |= ~np.isin(folds[rows], np.delete(folds, rows))
    if 0 < len(gone := rows[is_gone]) < len(plan.truth):
        where = rows_named(plan.home.table.rows[plan.rows[plan.home]][gone].tolist())
        plan.notes.append(f"Dropped {counted(len(gone), 'row')} that no model predicts: {where}.")
        plan.keep(~np.isin(np.arange(len(plan.truth)), gone))
