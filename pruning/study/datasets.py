"""Finding the datasets of a study, and recording which copy of each it ran on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pruning.data.catalogue import catalogue, load_dataset
from pruning.study.plan import DatasetEntry

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset

_ENDINGS = (".arff", ".arff.gz", ".csv", ".csv.gz", ".parquet")


@dataclass(frozen=True)
class DatasetRecord:
    """The copy of a dataset that a study ran on. `checksum` is of its values, not of a file."""

    name: str
    checksum: str
    rows: int
    features: int
    classes: int
    source: str
    note: str = ""


def load(entry: DatasetEntry, data_dir: Path | None) -> tuple[Dataset, DatasetRecord]:
    """A dataset and its record. `data_dir` stands in for OpenML where it has a copy."""
    if entry.file:
        data = _read(entry.file, entry)
        return data, _record(data, "file", " ".join(data.notes))
    known = catalogue()[entry.name]
    if known.bundled:
        data = load_dataset(entry.name)
        return data, _record(
            data, "generated" if known.is_generated else "bundled", known.differences
        )
    note = f"OpenML's copy differs: it has {known.differences}" if known.differences else ""
    copies = [data_dir / f"{entry.name}{ending}" for ending in _ENDINGS] if data_dir else []
    copy = next(filter(Path.is_file, copies), None)
    data = _read(copy, entry) if copy else load_dataset(entry.name)
    return data, _record(data, "data folder" if copy else "OpenML", note)


def _read(path: Path, entry: DatasetEntry) -> Dataset:
    from pruning.data.reading import read_dataset  # Late, because pandas is slow to import.

    return replace(read_dataset(path, entry.target), name=entry.name)


def _record(data: Dataset, source: str, note: str) -> DatasetRecord:
    rows, features = data.features.shape
    return DatasetRecord(
        data.name, data.fingerprint, rows, features, len(data.classes), source, note
    )
