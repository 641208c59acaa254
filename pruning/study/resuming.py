"""Carrying a study's results over to a larger plan, so that only what is missing is run."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pruning.comparison.run import Run
from pruning.errors import InputError
from pruning.fingerprint import is_complete, is_same_code
from pruning.study.plan import LibraryEntry, MethodEntry, Plan
from pruning.study.study import Study

# So that a report never credits the new trainers with what the old ones made.
_FIRST_TRAINERS = "begun with trainers"
_Entries = tuple[LibraryEntry, MethodEntry]


def grown(study: Study, plan: Plan, software: dict[str, str]) -> Study:
    """Carry the results over to `plan`, which may add to them but not change or drop any.

    Libraries and methods are matched by what they are, so they may have gained another label.
    """
    if losses := _losses(study, plan):
        raise InputError(f"it has other settings: {'; '.join(losses[:3])}.")
    if study.cells and not _trains_alike(study.software, software):
        raise InputError(f"it has other software versions: {study.software}.")
    first = study.software.get(_FIRST_TRAINERS, study.software.get("trainers"))
    if study.cells and first and first != software["trainers"]:
        software = software | {_FIRST_TRAINERS: first}
    larger = Study(plan, software, skipped_lines=study.skipped_lines)
    for name in {key.dataset for key in study.cells} & study.datasets.keys():
        larger.add(study.datasets[name])
    for (library, method), runs in _runs_by_entry(study):
        for new, same in _matches(plan, library, method):
            larger.add(*(replace(run, library=new.label, method=same.label) for run in runs))
    return larger


def _trains_alike(stored: dict[str, str], ours: dict[str, str]) -> bool:
    """The second trainers differ from the first only on data that the first got wrong."""
    stored = {name: version for name, version in stored.items() if name != _FIRST_TRAINERS}
    return stored in (ours, ours | {"trainers": "1"} if ours.get("trainers") == "2" else ours)


def _losses(study: Study, plan: Plan) -> list[str]:
    """The results that the plan does not ask for. What has none may be changed or dropped."""
    was, datasets = study.plan, {dataset.name: dataset for dataset in plan.datasets}
    losses = [
        f"its {name} is {getattr(was, name)}, not {getattr(plan, name)}"
        for name in ("seed", "metric", "folds")
        if study.cells and getattr(was, name) != getattr(plan, name)
    ]
    for dataset in was.datasets:
        seeds = [key.seed for key in study.cells if key.dataset == dataset.name]
        done = max(seeds) - was.seed + 1 if seeds else 0
        if done and ((new := datasets.get(dataset.name)) is None or new.target != dataset.target):
            losses.append(f"it has the dataset {dataset.name}")
        elif done and new and new.repeats < done:
            losses.append(f"it has {done} repeats of {dataset.name}, not {new.repeats}")
    for (library, method), _ in _runs_by_entry(study):
        if not (matches := _matches(plan, library, method)):
            losses.append(f"it has the method {method.label} on {library.label}, as first set")
            continue
        pairs: Any = zip(("library", "method"), (library, method), matches[0], strict=True)
        for kind, old, now in pairs:
            if not is_complete(old.fingerprint):
                losses.append(f"the {kind} {old.label} uses a value that cannot be compared")
            elif not is_same_code(old.fingerprint, now.fingerprint):
                losses.append(f"the code of the {kind} {old.label} has changed since it ran")
    return list(dict.fromkeys(losses))


def _runs_by_entry(study: Study) -> Iterator[tuple[_Entries, list[Run]]]:
    """Each library and method that has results, with them."""
    for library in study.plan.libraries:
        cells = [cell for key, cell in study.cells.items() if key.library == library.label]
        for method in library.methods:
            if runs := [cell[method.label] for cell in cells if method.label in cell]:
                yield (library, method), runs


def _matches(plan: Plan, library: LibraryEntry, method: MethodEntry) -> list[_Entries]:
    libraries = (new for new in plan.libraries if _what(new) == _what(library))
    return [(new, m) for new in libraries for m in new.methods if _what(m) == _what(method)]


def _what(entry: LibraryEntry | MethodEntry) -> str:
    """An entry's settings as text, because size 1 and size 1.0 are different settings."""
    own = entry.arguments if isinstance(entry, LibraryEntry) else [entry.method, entry.options]
    return json.dumps(own, sort_keys=True)
