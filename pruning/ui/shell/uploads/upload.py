"""A visitor's files, and what they have been read as. Only their session refers to them."""

from __future__ import annotations

import io
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pruning.data.predictions import Predictions
from pruning.errors import InputError, Question, UnusableFile
from pruning.experiment.runner import Runner
from pruning.progress import Progress
from pruning.ui.shell.uploads.choices import Choices

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset
    from pruning.data.reading.raw_table import Table

_FOR_CLASSIFIERS = (
    "These models predict a number. The Data page can blend them, but the other pages are for "
    "classifiers."
)
_LONGEST_NAME = 100
_MOST_BYTES = 200_000_000


def is_file_name(dataset: str) -> bool:
    """Whether a dataset's name stands for an upload. It is only ever a label, never a path."""
    return len(dataset) <= _LONGEST_NAME and bool(re.fullmatch(r"[^/\\]*\.[^/\\]*", dataset))


@dataclass(frozen=True, eq=False)
class Reading:
    """How far reading got. It has `data` and a `runner`, or else a `problem`."""

    choices: Choices
    tables: tuple[Table, ...] = ()
    is_predictions: bool = False
    data: Dataset | Predictions | None = None
    runner: Runner | None = None
    problem: str = ""
    answers: Sequence[tuple[str, str]] = ()  # Names and roles, each of which would settle it.
    regression: Predictions | None = None  # It can be blended, though no other page can use it.
    is_mendable: bool = True  # Whether other choices could do away with the problem.

    @property
    def predictions(self) -> Predictions | None:
        return self.data if isinstance(self.data, Predictions) else self.regression

    @property
    def table(self) -> Table | None:
        """That of a lone file."""
        return self.tables[0] if len(self.tables) == 1 else None


class Upload:
    """One file, or several of predictions. Its `name` has a dot, as none of the catalogue does."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = {re.split(r"[/\\]", name)[-1]: files[name] for name in sorted(files)}
        self.identity, self.size = uuid.uuid4(), sum(map(len, self.files.values()))
        first, *others = self.files
        more = f" and {len(others)} more" if others else ""
        name = first[-_LONGEST_NAME + len(f".data{more}") :]
        self.name = (name if is_file_name(name) else f"{name}.data") + more
        self._last: Reading | None = None
        self.readings = 0

    @property
    def is_usable(self) -> bool:
        return self._last is not None and bool(self._last.data or self._last.regression)

    def has_read(self, choices: Choices) -> bool:
        return self._last is not None and self._last.choices == choices

    def read(self, choices: Choices, progress: Progress | None = None) -> Reading:
        """Only the stages that the choices change are done again."""
        if (last := self._last) is None or last.choices != choices:
            last = self._last = self._read(choices, progress)
            self.readings += 1
        return last

    def list_sheets(self) -> list[str]:
        """Even if the sheet that was tried cannot be read."""
        from pruning.data.reading.formats import list_sheets

        if self._last and self._last.table:
            return list(self._last.table.sheets)
        try:
            return list_sheets(self._open()[0])
        except InputError:
            return []

    def _read(self, choices: Choices, progress: Progress | None) -> Reading:
        from pruning.data.reading.predictions import (
            holds_predictions,  # Late, because it needs pandas.
        )

        last, so_far = self._last, Reading(choices)
        try:
            known = last.tables if last and last.choices.options == choices.options else ()
            tables = known or self._read_tables(choices, progress)
            said = True if tables[1:] else choices.predictions
            so_far = Reading(
                choices, tables, holds_predictions(tables[0]) if said is None else said
            )
            data = replace(
                _interpret(tables, choices, so_far.is_predictions, progress), name=self.name
            )
        except Question as question:
            return replace(so_far, problem=question.message, answers=question.answers)
        except InputError as error:
            is_mendable = not isinstance(error, UnusableFile)
            return replace(so_far, problem=str(error), is_mendable=is_mendable)
        if isinstance(data, Predictions) and not len(data.classes):
            return replace(so_far, regression=data, problem=_FOR_CLASSIFIERS)
        return replace(so_far, data=data, runner=Runner(data))

    def _read_tables(self, choices: Choices, progress: Progress | None) -> tuple[Table, ...]:
        from pruning.data.reading.predictions.files import open_tables

        if self.size > _MOST_BYTES:
            raise UnusableFile(
                f"The files have more than {_MOST_BYTES // 10**6} MB together. Upload fewer, or "
                "give them to the command pruning blend."
            )
        return tuple(open_tables(self._open(), progress, **choices.options))

    def _open(self) -> list[io.BytesIO]:
        streams = [io.BytesIO(content) for content in self.files.values()]
        for stream, name in zip(streams, self.files, strict=True):
            stream.name = name
        return streams


def _interpret(
    tables: Sequence[Table], choices: Choices, is_predictions: bool, progress: Progress | None
) -> Dataset | Predictions:
    from pruning.data.reading.kinds import KINDS
    from pruning.data.reading.predictions import to_predictions
    from pruning.data.reading.table_to_dataset import to_dataset

    if not is_predictions:
        return to_dataset(tables[0], choices.target, kinds=choices.kinds, progress=progress)
    roles = {name: role for name, role in choices.kinds.items() if role not in KINDS[:2]}
    return to_predictions(tables, choices.target, split=choices.split, roles=roles, regression=None)
