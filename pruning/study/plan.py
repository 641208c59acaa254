"""What a study runs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pruning.comparison.limits import FOLD_COUNT
from pruning.errors import InputError, check_name
from pruning.experiment.settings import Settings
from pruning.fingerprint import is_same_code
from pruning.library.registry import LIBRARIES, LIBRARY
from pruning.methods.registry import METHODS
from pruning.parameters import MODELS, OF_A_DRAW, SEED, TEST_SHARE, Number
from pruning.search.metrics import METRIC, METRICS, Metric

REPEATS = Number("repeats", "Repeats", "How many splits of each dataset to run.", 10, 1, 1000, 1)
LONGEST_LABEL = 80


class CellKey(NamedTuple):
    """A cell: one split of one dataset, and one library trained on it, for every method."""

    dataset: str
    library: str
    seed: int
    fold: int = 0

    @classmethod
    def of(cls, run: Any) -> "CellKey":
        return cls(run.dataset, run.library, run.seed, run.fold)


@dataclass(frozen=True)
class DatasetEntry:
    """A dataset of the catalogue, or a `file`. Stores keep its checksum and never its path."""

    name: str
    repeats: int
    target: str | int | None = None
    file: Path | None = field(default=None, compare=False)


@dataclass(frozen=True)
class MethodEntry:
    """A method under a label, with the options that were given, and its code's if a user's."""

    label: str
    method: str
    options: Mapping[str, Any]
    fingerprint: str = ""


@dataclass(frozen=True)
class LibraryEntry:
    """The `arguments` of `Experiment` but the seed, and the methods to run on that library."""

    label: str
    arguments: Mapping[str, Any]
    methods: tuple[MethodEntry, ...]
    fingerprint: str = ""

    def __post_init__(self) -> None:
        _refuse_twins("method", [method.label for method in self.methods], "label")
        check_name(self.arguments.get(LIBRARY.name))  # A stored study may name a missing plug-in.
        MODELS.check(self.arguments.get(MODELS.name))

    @property
    def in_full(self) -> dict[str, Any]:
        """Its arguments, with those that a plan leaves out while they have their defaults."""
        return {each.name: each.default for each in (TEST_SHARE, *OF_A_DRAW)} | {**self.arguments}


@dataclass(frozen=True)
class Plan:
    """Datasets × libraries × methods × repeats. Repeat r, from 0, uses the seed `seed` + r."""

    name: str
    seed: int
    datasets: tuple[DatasetEntry, ...]
    libraries: tuple[LibraryEntry, ...]
    metric: str = METRIC.default
    folds: int | None = None

    def __post_init__(self) -> None:
        METRIC.check(self.metric)
        FOLD_COUNT.check(self.folds)
        _refuse_twins("dataset", [dataset.name for dataset in self.datasets], "name")
        _refuse_twins("library", [library.label for library in self.libraries], "label")
        SEED.check(self.seed + max(REPEATS.check(each.repeats) for each in self.datasets) - 1)

    @property
    def cells(self) -> int:
        """How many experiments it takes: one for each dataset, library, repeat and fold."""
        repeats = sum(dataset.repeats for dataset in self.datasets)
        return repeats * len(self.libraries) * (self.folds or 1)

    def cell_keys(self) -> list[CellKey]:
        """Every cell that it asks for."""
        return [
            CellKey(dataset.name, library.label, self.seed + repeat, fold)
            for dataset in self.datasets
            for library in self.libraries
            for repeat in range(dataset.repeats)
            for fold in range(self.folds or 1)
        ]

    def settings_of(self, key: CellKey) -> Settings:
        """What a cell's runs share. This raises if its library does not suit its kind of data."""
        file = next(dataset.file for dataset in self.datasets if dataset.name == key.dataset)
        shared: Any = {"seed": key.seed, "metric": self.metric, "own_dataset": file and key.dataset}
        shared["fold"] = self.folds and (key.fold, self.folds)
        return Settings(key.dataset, **shared, **self.library(key.library).arguments)

    @property
    def scored_by(self) -> Metric:
        return METRICS[self.metric]

    def describe_missing_plug_ins(self) -> list[str]:
        """A sentence, if it names what this process does not know, or knows with other code."""
        named: list[tuple[str, Any, Any]] = []
        for library in self.libraries:
            named += [(library.arguments[LIBRARY.name], library, LIBRARIES)]
            named += [(method.method, method, METHODS) for method in library.methods]
        missing = sorted(
            {
                name
                for name, entry, registry in named
                if not (
                    (own := registry.lookup(name))
                    and is_same_code(entry.fingerprint, own.fingerprint)
                )
            }
        )
        words = (
            f"The plug-in behind {', '.join(missing)} is not loaded, or has changed. The stored "
            "results are shown all the same; to add to them, give it with --plugin."
        )
        return [words] if missing else []

    def library(self, label: str) -> LibraryEntry:
        return next(library for library in self.libraries if library.label == label)


def check_label(text: Any) -> str:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= LONGEST_LABEL or "|" in text:
        raise InputError(
            f"{text!r} cannot be a name or label. Give 1 to {LONGEST_LABEL} characters, with no |."
        )
    return text


def _refuse_twins(what: str, names: list[str], remedy: str) -> None:
    if not names:
        raise InputError(f"A study needs a {what}. Add one.")
    name, count = Counter(map(check_label, names)).most_common(1)[0]
    if count > 1:
        raise InputError(f"The {what} {name!r} is listed twice. Remove one, or give it a {remedy}.")
