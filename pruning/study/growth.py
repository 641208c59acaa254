"""Carrying a study's results over to a larger plan, so that only what is missing is run."""

import json
from dataclasses import replace
from typing import Any

from pruning.errors import InputError
from pruning.fingerprint import is_complete, is_same_code
from pruning.study.plan import LibraryEntry, MethodEntry, Plan
from pruning.study.study import Study

# So that a report never credits the new trainers with what the old ones made.
_FIRST_TRAINERS = "begun with trainers"


def grown(study: Study, plan: Plan, software: dict[str, str]) -> Study:
    """The same results under `plan`, which may add to the study but not change or drop any of it.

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
    for cell in study.cells.values():
        old = study.plan.library(cell.library)
        results = {
            _what(m): cell.outcomes[m.label] for m in old.methods if m.label in cell.outcomes
        }
        for new in (each for each in plan.libraries if _what(each) == _what(old)):
            if outcomes := {m.label: results[_what(m)] for m in new.methods if _what(m) in results}:
                larger.add(replace(cell, library=new.label, outcomes=outcomes))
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
        for name in ("seed", "metric")
        if study.cells and getattr(was, name) != getattr(plan, name)
    ]
    for dataset in was.datasets:
        done = max(
            (key.repeat + 1 for key in study.cells if key.dataset == dataset.name), default=0
        )
        if done and ((new := datasets.get(dataset.name)) is None or new.target != dataset.target):
            losses.append(f"it has the dataset {dataset.name}")
        elif done and new and new.repeats < done:
            losses.append(f"it has {done} repeats of {dataset.name}, not {new.repeats}")
    for library in was.libraries:
        ran = {m for c in study.cells.values() if c.library == library.label for m in c.outcomes}
        twins = [new for new in plan.libraries if _what(new) == _what(library)]
        losses += _loss("library", library, twins) if ran else []
        for method in (each for each in library.methods if twins and each.label in ran):
            same = [m for new in twins for m in new.methods if _what(m) == _what(method)]
            losses += _loss("method", method, same)
    return list(dict.fromkeys(losses))


def _loss(kind: str, entry: Any, twins: list[Any]) -> list[str]:
    if not twins:
        return [f"it has the {kind} {entry.label}, as first set"]
    if is_same_code(entry.fingerprint, twins[0].fingerprint):
        return []
    if is_complete(entry.fingerprint):
        return [f"the code of the {kind} {entry.label} has changed since it ran"]
    return [f"the {kind} {entry.label} uses a value that cannot be compared, such as an open file"]


def _what(entry: LibraryEntry | MethodEntry) -> str:
    """An entry's settings as text, because size 1 and size 1.0 are different settings."""
    own = entry.arguments if isinstance(entry, LibraryEntry) else [entry.method, entry.options]
    return json.dumps(own, sort_keys=True)
