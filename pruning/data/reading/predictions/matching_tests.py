"""Pair each model with its predictions for the unlabelled test rows, by name, and read them."""

from collections import Counter
from collections.abc import Hashable, Sequence

import pandas as pd

from pruning.data.predictions import Unlabelled
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.file_roles import WHOLE_FILE, Model, Part
from pruning.data.reading.predictions.joining import check_ids, join
from pruning.data.reading.predictions.models import find_models, name_models
from pruning.data.reading.predictions.orientation import class_of_twin
from pruning.data.reading.predictions.values import read_output, why_no_votes
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, unknown


def find_twins(
    parts: Sequence[Part], models: Sequence[Model], needed: Sequence[Model], classes: list[str]
) -> list[Model]:
    """Find the twin of each of the `needed` models, or none if no file that was not asked for as
    test predictions turns out to hold any. Nor need a test.csv or a report."""
    found: list[Model] = []
    for part in [part for part in parts if part.role != "sample"]:
        own = find_models(part, classes)
        scored = [each for each in own if not each.gives_labels]
        scored = [each for each in scored if not names.says(each.stem, names.DERIVED)] or scored
        # A file with one model's probabilities is that model's, whatever other columns it has.
        found += scored if len(scored) == 1 and _file_key(part) else own
    name_models(found, several_files=len(parts) > 1)
    twins = {name: each for each in found if (name := each.part.wish(each.columns[0], "model"))}
    if strange := twins.keys() - {model.name for model in models}:
        raise unknown("model", min(strange), [model.name for model in models])
    ours, theirs = (zip(*map(_keys, side), strict=True) for side in (models, found))
    for our_keys, their_keys in zip(ours, theirs, strict=False):
        counts, taken = Counter(our_keys + their_keys), set(twins.values())
        free = {key: each for key, each in zip(their_keys, found, strict=True) if each not in taken}
        for key, model in zip(our_keys, models, strict=True):
            if counts[key] == 2 and key in free and key not in ("", ("", ""), "column 1"):
                twins.setdefault(model.name, free[key])
    if not twins and not any(WHOLE_FILE in p.asked and p.role == "test" for p in parts):
        return []
    if lacking := [model.name for model in needed if model.name not in twins]:
        files = listed([part.table.file for part in parts if part.table.file]) or "what was given"
        raise InputError(
            f"No test predictions match the model {listed(lacking)}, in {files}. Give it a file or "
            f"column named like {quoted(f'test_{lacking[0]}')}, point to one with --role "
            f"{f'NAME=test of {lacking[0]}'!r}, or leave the model out."
        )
    for model in needed:
        twin = twins[model.name]
        twin.gives_labels &= model.gives_labels  # A few test rows may all be 0 or 1.
        if classes and twin.is_lone and not model.gives_labels:
            twin.of_first = class_of_twin(twin, model, classes) == 0
    return [twins[model.name] for model in needed]


def _file_key(part: Part) -> str:
    return names.key_of(part.table.name) if part.table.file else ""


def _keys(model: Model) -> tuple[Hashable, ...]:
    """List what it may share with its twin, the surest first. An empty or common key is no use."""
    file, stem = _file_key(model.part), names.key_of(model.stem)
    exact = model.name, model.stem and (file, model.stem)
    return *exact, names.key_of(model.name), (file, stem), stem, model.columns[0], model.columns[-1]


def read_twins(
    parts: Sequence[Part], twins: Sequence[Model], classes: list[str]
) -> tuple[Unlabelled, list[str]]:
    """Read the twins in the order of the first's rows, with what a sample submission asks for."""
    used = [part for part in parts if any(part is twin.part for twin in twins)]
    samples = [part for part in parts if part.role == "sample"][:1]
    bare = [p for p in parts if p.role == "test" and _file_key(p) in ("", "id", "ids")]
    template = next((part for part in samples + bare if part.id and part not in used), None)
    template = None if all(part.has_true_ids for part in used) else template
    first = template or next((part for part in used if part.id), used[0])
    if first.id:
        check_ids(first)
    if template in bare:
        first.take(WHOLE_FILE, "test", "for its ids")
    guide = next((twin.numbers()[:, -1] for twin in twins if twin.part is first), None)
    notes = join(used, first, guide, sets_order=template is not None)
    ids, id_name = None, first.id if first.has_true_ids and first.table.header else "id"
    if first.has_true_ids or (first.id and first.table.file):
        ids = pd.Series(first.ids, name=id_name)
    outputs = tuple(read_output(twin, classes) for twin in twins)
    form = _read_sample(samples[0], classes) if samples else ({}, False)
    return Unlabelled(outputs, ids, *form), [f"For the test rows: {note}" for note in notes]


def _read_sample(sample: Part, classes: list[str]) -> tuple[dict[str, int | None], bool]:
    """Find the class of each column, if its name says, and whether the sample holds classes."""
    sample.take(WHOLE_FILE, "sample")
    if len(sample.free) != 1:
        found = next(names.groups_of(sample.free, classes), ("", ()))[1]
        return {name: found.index(name) for name in sample.free if name in found}, False
    (name,) = sample.free
    if (asked := sample.wish(name, "label")) in classes:
        return {name: classes.index(str(asked))}, False
    place, is_sure = names.class_in(name, classes)
    is_soft = is_sure or sample.has_fractions(name) or why_no_votes(sample, name, classes)
    is_meant = place is not None and (is_sure or not classes[place].isdigit())
    return {name: place if is_meant else None}, not is_soft
