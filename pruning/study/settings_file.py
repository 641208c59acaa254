"""The settings file of a study, in which a list of values is a grid."""

import math
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from pruning.comparison.method_entries import read_entry
from pruning.data.catalogue import catalogue
from pruning.errors import InputError, check_among
from pruning.experiment.settings import Settings
from pruning.library.grids import HETEROGENEOUS
from pruning.library.registry import LIBRARIES, LIBRARY
from pruning.methods.registry import ALIASES, METHODS, PAPER_VARIANTS, find_method
from pruning.parameters import MODELS, OF_A_DRAW, SEED, as_text
from pruning.search.metrics import METRIC, METRICS
from pruning.search.parameters import SIZE
from pruning.study.plan import (
    LONGEST_LABEL,
    REPEATS,
    CellKey,
    DatasetEntry,
    LibraryEntry,
    MethodEntry,
    Plan,
    check_label,
)

PRESET_FOLDER = Path(__file__).with_name("presets")
PRESETS = tuple(sorted(path.stem for path in PRESET_FOLDER.glob("*.toml")))
_ALL_VARIANTS = "variants"
_MOST_COMBINATIONS = 1000
_OF_A_STUDY = ("name", "datasets", "libraries", "methods", "repeats", "folds", "seed", "metric")
_OF_A_LIBRARY = {p.name: p for p in (*HETEROGENEOUS.parameters, *OF_A_DRAW) if p is not SEED}

_Entry = TypeVar("_Entry")


def find_plan(preset_or_path: str) -> Plan:
    """The plan of a preset, or of a settings file."""
    is_preset = preset_or_path in PRESETS
    path = PRESET_FOLDER / f"{preset_or_path}.toml" if is_preset else Path(preset_or_path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{preset_or_path} is neither a preset nor a readable file. "
            f"Give the path of a settings file, or one of: {', '.join(PRESETS)}."
        ) from error
    return parse_plan(content, path.stem, path.parent)


def parse_plan(content: bytes, name: str, folder: Path | None = None) -> Plan:
    """Read a settings file. Its files are relative to `folder`; with none, it may name no file."""
    try:
        given = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The settings are not valid TOML ({error}). They should look like: "
            'datasets = ["iris", "glass"] and, on the next line, methods = ["FSFSD", "BEST"].'
        ) from error
    of_methods = {p.name for method in METHODS.values() for p in method.parameters}
    of_libraries = set(_OF_A_LIBRARY) - of_methods  # A user's option may be called overlap.
    _only(given, "setting", (*_OF_A_STUDY, *sorted(of_libraries), *sorted(of_methods)))
    repeats = REPEATS.check(given.get("repeats", REPEATS.default))
    datasets = _each(given, "datasets", lambda item: [_dataset(item, repeats, folder)])
    # What stands at the top goes to every library, or to every method that has it.
    shared = {key: given[key] for key in given if key in (*of_libraries, "methods")}
    options = {key: given[key] for key in given if key in of_methods}
    libraries = _each(
        {"libraries": [LIBRARY.default]} | given,
        "libraries",
        lambda item: _libraries(shared | _as_table(item, LIBRARY.name), options),
    )
    if unused := options.keys() - {k for one in libraries for m in one.methods for k in m.options}:
        raise InputError(f"No method of the study has the option {min(unused)}. Leave it out.")
    seed, metric = SEED.check(given.get("seed", SEED.default)), given.get("metric", METRIC.default)
    label = check_label(given.get("name", name[:LONGEST_LABEL]))
    plan = Plan(label, seed, datasets, libraries, METRICS.find(metric).name, given.get("folds"))
    for dataset, library in product(datasets, libraries):
        plan.settings_of(CellKey(dataset.name, library.label, seed))
    return plan


def _dataset(item: str | dict[str, Any], repeats: int, folder: Path | None) -> DatasetEntry:
    if isinstance(item, str):
        item = {"file" if item not in catalogue() and Path(item).suffix else "name": item}
    _only(item, "key of a dataset", ("name", "file", "target", "repeats"))
    repeats = REPEATS.check(item.get("repeats", repeats))
    if "file" not in item:
        name = check_among("dataset", item.get("name"), catalogue())
        if "target" in item:
            raise InputError(f"{name} is in the catalogue, so its target is fixed. Remove target.")
        return DatasetEntry(name, repeats)
    if folder is None:
        raise InputError(
            "Here a study can only use datasets of the catalogue, by name. "
            "To use your own files, run `pruning study` on your computer."
        )
    if not isinstance(item["file"], str) or not isinstance(item.get("target", ""), str | int):
        raise InputError('Write a dataset\'s file like {file = "mine.csv", target = "churn"}.')
    file = folder / item["file"]
    name = item.get("name", Path(file.name.removesuffix(".gz")).stem[:LONGEST_LABEL])
    return DatasetEntry(check_label(name), repeats, item.get("target"), file)


def _libraries(item: dict[str, Any], options: Mapping[str, Any]) -> Iterator[LibraryEntry]:
    item = dict(item)
    methods = _each(
        {"methods": item.pop("methods", None)}, "methods", lambda m: _methods(m, options)
    )
    for given, varied in _grid(item):
        library = LIBRARIES.find(given.pop(LIBRARY.name, LIBRARY.default))
        _only(given, "key of a library", (LIBRARY.name, *_OF_A_LIBRARY, "label", "methods"))
        label = given.pop("label", library.name)
        drawn = {p: p.check(given.pop(p.name, p.default)) for p in OF_A_DRAW}
        given.setdefault(MODELS.name, library.usual_size)
        settings = Settings(library=library, **given)
        arguments = {k: v for k, v in settings.library_arguments.items() if k != SEED.name}
        arguments |= {p.name: value for p, value in drawn.items() if value != p.default}
        for method in methods:
            SIZE.check(method.options.get(SIZE.name, SIZE.default), settings.usable_models)
        named = {
            name: arguments.get(name, getattr(settings, name))
            for name in varied
            if name != LIBRARY.name or "label" in item
        }
        yield LibraryEntry(_labelled(label, named), arguments, methods, library.fingerprint)


def _methods(item: str | dict[str, Any], shared: Mapping[str, Any]) -> Iterator[MethodEntry]:
    given = _as_table(item, "method")
    if "method" not in given:
        raise InputError('A method has no name. Write it like {method = "FSFSD", size = 5}.')
    label, names = given.pop("label", None), given.pop("method")
    names = PAPER_VARIANTS if names == _ALL_VARIANTS else names
    for name in names if isinstance(names, list | tuple) else [names]:
        method = find_method(name)
        inherited = {p.name: shared[p.name] for p in method.parameters if p.name in shared}
        for own, varied in _grid(inherited | given):
            texts = {k: method.parameter(k).parse(v) for k, v in own.items() if isinstance(v, str)}
            _, options = read_entry((method, own | texts))
            written = name.strip().upper() if name.strip().upper() in ALIASES else method.name
            named = {key: options[key] for key in (method.parameter(each).name for each in varied)}
            words = _labelled(written, options) if label is None else _labelled(label, named)
            yield MethodEntry(words, method.name, options, method.fingerprint)


def _grid(item: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """A table for each combination of its lists' values, and the keys that had a list."""
    # One table of costs is itself a list of lists.
    lists = {k: v for k, v in item.items() if isinstance(v, list) and not _is_matrix(v)}
    if not 0 < math.prod(map(len, lists.values())) <= _MOST_COMBINATIONS:
        raise InputError(
            f"The lists of {', '.join(lists)} must make from 1 to {_MOST_COMBINATIONS:,} "
            "combinations. Give each at least one value, and not too many."
        )
    for values in product(*lists.values()):
        yield {**item, **dict(zip(lists, values, strict=True))}, list(lists)


def _is_matrix(rows: list[Any]) -> bool:
    return bool(rows) and all(isinstance(r, list) and list not in map(type, r) for r in rows)


def _as_table(item: str | dict[str, Any], key: str) -> dict[str, Any]:
    return {key: item} if isinstance(item, str) else dict(item)


def _labelled(label: Any, values: Mapping[str, Any]) -> str:
    return check_label(
        " ".join([check_label(label), *(f"{k}={as_text(v)}" for k, v in values.items())])
    )


def _each(
    given: Mapping[str, Any], key: str, read: Callable[[Any], Iterable[_Entry]]
) -> tuple[_Entry, ...]:
    items = given.get(key)
    if not (isinstance(items, list) and items and all(isinstance(i, str | dict) for i in items)):
        example = {"datasets": "iris", "libraries": "homogeneous", "methods": "FSFSD"}[key]
        raise InputError(f'The settings need a list of {key}, such as {key} = ["{example}"].')
    return tuple(entry for item in items for entry in read(item))


def _only(given: Mapping[str, Any], what: str, known: tuple[str, ...]) -> None:
    for key in given:
        check_among(what, key, known)
