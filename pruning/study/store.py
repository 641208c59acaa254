"""The JSON Lines file that keeps a study.

A run only ever adds whole lines, so a killed one leaves at worst one torn line. Readers skip it,
and the next run does that cell again. Any other change replaces the file in one step.
"""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from pruning import __version__
from pruning.comparison.run import Run
from pruning.errors import InputError
from pruning.paths import note_input, replacing
from pruning.study.datasets import DatasetRecord
from pruning.study.migration import from_version_2
from pruning.study.plan import Plan
from pruning.study.resuming import grown
from pruning.study.study import Failure, Record, Study

FORMAT = "pruning-study"
VERSION = 3
MOST_BYTES = 256 * 2**20
_MOST_DAMAGED_LINES = 1000  # A small gzip file can unpack to millions.
_KINDS = {DatasetRecord: "dataset", Run: "run", Failure: "failure"}
_ADAPTERS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(kind) for kind, name in _KINDS.items()}
_PLAN = TypeAdapter(Plan)
_REMEDY = "Give a file that `pruning study` wrote."


def as_store(study: Study) -> bytes:
    """Write a study as a store, whose bytes depend on its results alone."""
    datasets = [study.datasets[name] for name in sorted(study.datasets)]
    return _header(study) + _lines([*datasets, *study.runs, *study.failures])


@contextmanager
def open_store(path: Path, plan: Plan, software: dict[str, str]) -> Iterator[Study]:
    """The study at `path`, begun or grown to `plan`, for one process at a time to add to."""
    if path.suffix == ".gz":
        raise InputError(f"A run cannot add to the compressed {path}. Give a .jsonl file.")
    # The system lifts the lock when its process ends, however that happens.
    lock = FileLock(path.resolve().with_name(f".{path.resolve().name}.lock"), timeout=0)
    with _explaining(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        with _explaining(path):
            study = _resumed(path, plan, software)
        _rewrite(path, study)
        study.keep = lambda records: _append(path, _lines(records))
        yield study
        study.keep = None
        _rewrite(path, study)
    finally:
        lock.release()


def _resumed(path: Path, plan: Plan, software: dict[str, str]) -> Study:
    content = path.read_bytes() if path.exists() else b""
    if _header(fresh := Study(plan, software)).startswith(content):
        return fresh
    stored = parse_store(content, str(path))
    try:
        return grown(stored, plan, software)
    except InputError as error:
        raise InputError(
            f"{path} cannot be continued, because {error} A study can only gain results, never "
            "lose any. Put that back as it was."
        ) from error


def _rewrite(path: Path, study: Study) -> None:
    with _explaining(path), replacing(path) as file:
        file.write(as_store(study))


def read_store(path: Path) -> Study:
    note_input(path)
    try:
        return parse_store(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). {_REMEDY}") from error


def parse_store(content: bytes, name: str, most_bytes: int = MOST_BYTES) -> Study:
    """The study in a store's content, which may be gzipped."""
    lines = io.BytesIO(_unpacked(content, name, most_bytes))
    study, version = _read_header(lines.readline(), name)
    plan, repeats = study.plan, {each.name: each.repeats for each in study.plan.datasets}
    labels = {each.label: {m.label for m in each.methods} for each in plan.libraries}
    for line in filter(bytes.strip, lines):
        try:
            ((kind, fields),) = json.loads(line).items()
            parts = [(kind, fields)] if version == VERSION else from_version_2(kind, fields, plan)
            records = [_ADAPTERS[kind].validate_python(fields) for kind, fields in parts]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            records = []
        for run in (record for record in records if isinstance(record, Run)):
            is_planned = 0 <= run.seed - plan.seed < repeats.get(run.dataset, 0)
            is_planned &= 0 <= run.fold < (plan.folds or 1)
            if not (is_planned and run.method in labels.get(run.library, ())):
                raise InputError(f"{name} holds a cell that its settings do not ask for. {_REMEDY}")
        cell = records[0].cell if records and isinstance(records[0], Failure) else None
        if records and (cell is None or cell.library in labels):
            study.add(*records)
        else:
            study.skipped_lines += 1
        if study.skipped_lines > _MOST_DAMAGED_LINES:
            raise InputError(f"{name} has over {_MOST_DAMAGED_LINES:,} bad lines. {_REMEDY}")
    return study


def _unpacked(content: bytes, name: str, most_bytes: int) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file. Copy it again.") from error
    if len(content) > most_bytes:
        raise InputError(f"{name} holds over {most_bytes >> 20} MB. Split the study in two.")
    return content


def _read_header(line: bytes, name: str) -> tuple[Study, int]:
    """The study with no runs yet, and the version of the lines that follow."""
    try:
        header = json.loads(line)
        if header["format"] != FORMAT:
            raise ValueError(header["format"])
        if header["version"] in range(1, VERSION + 1):  # What later ones added has defaults.
            software = TypeAdapter(dict[str, str]).validate_python(header["software"])
            return Study(_PLAN.validate_python(header["plan"]), software), header["version"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{name} does not hold the results of a study. {_REMEDY}") from error
    raise InputError(
        f"{name} is in version {header['version']!r:.20} of the format, and this release reads "
        f"up to version {VERSION}. Upgrade the package."
    )


def _header(study: Study) -> bytes:
    plan = _PLAN.dump_python(study.plan, mode="json", exclude={"datasets": {"__all__": {"file"}}})
    about = {"format": FORMAT, "version": VERSION, "package": __version__}
    return _json(about | {"software": study.software, "plan": plan})


def _lines(records: Iterable[Record]) -> bytes:
    kinds = ((_KINDS[type(record)], record) for record in records)
    return b"".join(
        _json({kind: _ADAPTERS[kind].dump_python(record, mode="json", exclude_defaults=True)})
        for kind, record in kinds
    )


def _json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def _append(path: Path, line: bytes) -> None:
    with _explaining(path), path.open("a+b") as file:
        file.seek(-1, os.SEEK_END)
        file.write(line if file.read(1) == b"\n" else b"\n" + line)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, InputError) as error:
        cause = str(error)
        if isinstance(error, Timeout):
            cause = f"Another process is running a study in {path}. Wait for it to end."
        elif isinstance(error, OSError):
            cause = f"Results cannot be stored in {path} ({error.strerror}). Mend that."
        raise InputError(f"{cause} Or choose another file with --store.") from error
