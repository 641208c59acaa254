"""The first step of reading predictions: give every file and column its role, or ask."""

from collections.abc import Sequence
from copy import copy

import numpy as np
import pandas as pd

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.labels import read_labels
from pruning.data.reading.limits import MAX_CLASSES
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.file_roles import SAMPLED_ROWS, Model, Part
from pruning.data.reading.predictions.files import naming
from pruning.data.reading.predictions.finding_truth import (
    find_truth,
    guess_split,
    sort_files,
    truth_in,
)
from pruning.data.reading.predictions.joining import join
from pruning.data.reading.predictions.matching_tests import find_twins
from pruning.data.reading.predictions.models import choose_models, holds_models, name_models
from pruning.data.reading.predictions.orientation import orient
from pruning.data.reading.predictions.values import is_in_range, read_all
from pruning.data.reading.target import check_labelled, check_rows, is_continuous, read_classes
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import InputError
from pruning.parameters import MODELS

_SPLIT_REMEDY = "Mark each row 'selection' or 'test', or leave the column out to split at random."


class Plan:
    """Where the truth, the `models` and their test `twins` are, among the `parts`.

    The `joined` parts are left with the same rows, whose `truth` is places among the `classes` or,
    with none, numbers. Whether it is `regression` is told from the values, if that is None.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        target: str | int | None,
        split: str | int | None,
        regression: bool | None,
    ) -> None:
        files = sort_files(parts, target)
        self.home, self.target = home, name = find_truth(files, target)
        self.parts, self.unjoined = parts, copy(home)
        self.notes: list[str] = []
        if target is None and home.table.header and name not in home.asked:
            where = f" of {home.label}" if parts[1:] else ""
            self.notes.append(f"Guessed that the truth is in {quoted(name)}{where}.")
        copies = {p: own for p in files.labelled if p is not home and (own := _copy_of(p, name))}
        for part, own in (*copies.items(), (home, name)):
            part.take(own, "truth")
        regression = self._is_regression(files.labelled) if regression is None else regression
        with naming(home.label if parts[1:] else None):
            self.classes, truth = self._read_truth(regression)

        holders = [
            part
            for part in files.labelled
            if part is home or part.role != "unknown" or holds_models(part, self.classes, truth)
        ]
        self.joined = list(dict.fromkeys([home, *holders]))
        self.notes += join(holders, home, truth, sets_order=home is files.truth)
        self.truth, self.is_test = truth[self.rows], np.zeros(len(home), bool)
        self._keep(~np.isnan(self.truth))
        self.truth = self.truth if regression else self.truth.astype(int)
        self._split(split, may_guess=files.truth is None)
        for part in [part for part in holders if part in copies]:
            self._check_same_truth(part, copies[part])

        self.models = choose_models(holders, self.classes, *self._sample())
        name_models(self.models, several_files=len(holders) > 1)
        self._check_models(holders)
        if scored := [model for model in self.models if not model.gives_labels]:
            self._drop_unpredicted_rows(scored)
            self.notes += orient(scored, self.classes, *self._sample()) if self.classes else []
        self.test = files.test + [p for p in (*files.spare, *files.labelled) if p not in holders]
        self.twins = find_twins(self.test, self.models, self.models, self.classes)
        for model in self.models:
            self._take(model, "", model.name)
        for model, twin in zip(self.models, self.twins, strict=False):
            self._take(twin, f"test of {model.name}", "")

    @property
    def rows(self) -> np.ndarray:
        """The positions of the rows in use, among all those of the file with the truth."""
        return self.unjoined.table.rows.searchsorted(self.home.table.rows)

    def _keep(self, mask: np.ndarray) -> None:
        self.truth, self.is_test = self.truth[mask], self.is_test[mask]
        for part in () if mask.all() else self.joined:
            part.keep(np.flatnonzero(mask))

    def _sample(self) -> tuple[np.ndarray, np.ndarray]:
        """Pick the rows that guesses are checked on, none of which tests, with their truth."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(~self.is_test))
        return rows[: 5 * SAMPLED_ROWS], self.truth[rows[: 5 * SAMPLED_ROWS]]

    def _take(self, model: Model, role: str, remark: str) -> None:
        labels = self.classes[not model.of_first :] if model.is_lone else self.classes
        for place, name in enumerate(model.columns):
            of = f"probability of {labels[place]}" if labels and not model.gives_labels else ""
            model.part.take(name, ", ".join(filter(None, [role, of])) or "model", remark)

    def _is_regression(self, parts: Sequence[Part]) -> bool:
        """Whether the target is a measurement, or a count that most columns estimate."""
        column, truth = self.home.table.columns[self.target], self.home.numbers(self.target)
        if not column.is_numeric or column.distinct <= 2:
            return False
        estimates = [
            part.has_fractions(n) and is_in_range(part, n, truth) and not is_in_range(part, n)
            for part in parts
            for n in part.free
        ]
        is_measured = is_continuous(column) and not column.is_whole
        return is_measured or 2 * sum(estimates) > len(estimates)

    def _read_truth(self, regression: bool) -> tuple[list[str], np.ndarray]:
        """Read the classes, and each row's place among them or its number. A gap is NaN."""
        table, column = self.home.table, self.home.table.columns[self.target]
        check_rows(table)
        if regression:
            truth = read_all(self.home, self.target).astype(float)
            if np.isinf(truth).any():
                raise InputError(
                    f"The target, {quoted(self.target)}, is infinite in a row. Mend it."
                )
            self.notes += check_labelled(table, ~np.isnan(truth))
            return [], truth
        if is_continuous(column) and not column.is_whole:
            raise InputError(
                f"The target, {quoted(self.target)}, is continuous. That is regression, which only "
                "blending takes, by rmse or mae. If the classes are elsewhere, name their column."
            )
        labels, notes = read_classes(table, self.target, insist=column.distinct > MAX_CLASSES)
        self.notes += notes
        return [*map(str, labels.categories)], np.where(labels.codes < 0, np.nan, labels.codes)

    def _split(self, wanted: str | int | None, may_guess: bool) -> None:
        """Read the column that says which rows select and which test, if there is one."""
        home = self.home
        name = home.column_for("split") if wanted is None else home.table.name_of(wanted)
        if not name and may_guess and (name := guess_split(home.table, home.taken | home.asked)):
            self.notes.append(f"Guessed that the split is in {quoted(name)}.")
        if name == self.target:
            raise InputError(
                f"{quoted(name)} is both the target and the split. Change one of them."
            )
        if not name:
            return
        home.take(name, "split")
        words, lead = read_labels(home.table, name)[0], f"The split, {quoted(name)}, has"
        # A gap has the code -1, and so takes the last entry.
        roles = np.array([*(names.SPLITS.get(word.lower(), "") for word in words.categories), ""])
        roles = roles[words.codes]
        for odd in np.flatnonzero(roles == "")[:1]:
            word = quoted(words[odd]) if words.codes[odd] >= 0 else "nothing"
            raise InputError(f"{lead} {word} in row {home.table.rows[odd]}. {_SPLIT_REMEDY}")
        self.is_test, training = roles == "test", int(np.sum(roles == "training"))
        if self.is_test.all() or not self.is_test.any():
            lacking = "selection" if self.is_test.all() else "test"
            raise InputError(f"{lead} no {lacking} rows. {_SPLIT_REMEDY}")
        if training and "selection" in roles:
            self.notes.append(f"Dropped {counted(training, 'row')} marked for training.")
            self._keep(roles != "training")
        elif training:
            self.notes.append(
                "Models are selected on the rows marked for training. Unless those predictions are "
                "out of fold, that favours the models that memorise."
            )

    def _check_same_truth(self, part: Part, name: str) -> None:
        """Use a file's own copy of the truth to show whether its rows were matched rightly."""
        if not self.classes:
            differs = ~np.isclose(part.numbers(name), self.truth, 1e-3, 1e-3)
        elif part.has_fractions(name):
            return
        else:  # It may spell the classes another way, such as 0 and 1 for no and yes.
            theirs = read_labels(part.table, name, classes=True)[0].codes
            usual = pd.crosstab(self.truth, theirs).idxmax(axis=1).loc[self.truth]
            differs = (theirs != usual.to_numpy()) & (theirs >= 0)
        if rows := part.table.rows[differs].tolist():
            raise InputError(
                f"{part.label} and {self.home.label} disagree about the truth, in "
                f"{rows_named(rows)} of the first. Give files about the same rows, with their ids."
            )

    def _check_models(self, holders: Sequence[Part]) -> None:
        """Refuse too many or too few, and name a mistyped label if that is what hides them."""
        if (count := len(self.models)) > MODELS.high:
            raise InputError(f"There are {count:,} models, and the limit is {MODELS.high:,}.")
        if len(self.classes) > 2 and any(m.is_lone and not m.gives_labels for m in self.models):
            sizes = np.bincount(self.truth, minlength=len(self.classes))
            if 0 < sizes.min() <= max(1, np.sort(sizes)[1] / 20):
                rows = rows_named(self.home.table.rows[self.truth == sizes.argmin()].tolist())
                raise InputError(
                    f"{self.home.label}: {quoted(self.target)} has "
                    f"{quoted(self.classes[sizes.argmin()])} only in {rows}, and the models have "
                    "no column for such a class. Correct it, or delete the row."
                )
        if count < 2:
            taken = (each for part in holders for each in part.taken.items())
            left = [f"{quoted(name)} ({why})" for name, (role, why) in taken if role == LEFT_OUT]
            passed = [part.label for part in self.parts if part not in self.joined]
            raise InputError(
                f"{'Only one' if count else 'No'} column predicts {quoted(self.target)}, so there "
                "is nothing to blend or prune. "
                + (f"Left out: {'; '.join(left[:3])}. " if left else "")
                + (f"Not about these rows: {listed(passed)}. " if passed else "")
                + "Give at least two models, or point to one with --role NAME=model."
            )

    def _drop_unpredicted_rows(self, models: Sequence[Model]) -> None:
        """Drop the rows that no model predicts, as the first of time-ordered folds are: they are
        blank, or the zeros that an array began with."""
        rows = np.arange(len(self.truth))
        for model in models:
            rows = rows[~np.nan_to_num(model.numbers(rows)).any(axis=1)]
        if not 0 < len(rows) < len(self.truth):
            return
        is_gone = np.all([np.isnan(model.numbers(rows)).all(axis=1) for model in models], axis=0)
        if not (self.classes and all(model.is_lone for model in models)):
            is_gone |= bool(self.classes) or len(rows) > 1
        else:  # A forest may well say 0, but not of rows whose classes are as mixed as the others.
            mix, usual = (
                np.bincount(t, minlength=2) / len(t) for t in (self.truth[rows], self.truth)
            )
            is_gone |= len(rows) >= 5 and (mix >= usual / 2).all()
        for part in self.joined:
            if name := part.column_for("fold"):
                folds = part.table.columns[name].codes
                is_gone |= ~np.isin(folds[rows], np.delete(folds, rows))
        if gone := self.home.table.rows[rows[is_gone]].tolist():
            count = counted(len(gone), "row")
            self.notes.append(f"Dropped {count} that no model predicts: {rows_named(gone)}.")
            self._keep(~self.home.table.rows.isin(gone))


def _copy_of(part: Part, target: str) -> str | None:
    """Find a file's own copy of the truth. Beside other fractions, its name may be a model's."""
    name = truth_in(part, target) or truth_in(part, None)
    if not name or not (part.table.find(target) == name or names.truth_among([name])):
        return None
    others = [other for other in part.free if other != name and part.has_fractions(other)]
    return name if others or not part.has_fractions(name) else None
