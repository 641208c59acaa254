"""Pair each model with its predictions for the unlabelled test rows, by name, and read them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd

from pruning.data.predictions import Layout, Unlabelled
from pruning.data.reading.predictions import names
from pruning.data.reading.predictions.joining import Rows, check_ids, join
from pruning.data.reading.predictions.models import find_models, groups_of, name_models
from pruning.data.reading.predictions.orientation import orient_twin
from pruning.data.reading.predictions.parts import WHOLE_FILE, Model, Part
from pruning.data.reading.predictions.sorting import role_of
from pruning.data.reading.predictions.values import (
    Labels,
    as_probabilities,
    first_look,
    read_output,
)
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, unknown

# The surest first. A key that is empty, or that two models share, pairs nothing.
_KEYS: tuple[Callable[[Layout], Hashable], ...] = (
    lambda layout: layout.model,
    lambda layout: layout.name and (layout.file, layout.name),
    lambda layout: names.key_of(layout.model),
    lambda layout: (layout.file, names.key_of(layout.name)),
    lambda layout: names.key_of(layout.name),
    lambda layout: layout.columns[0],
    lambda layout: layout.columns[-1],
)


def find_twins(
    parts: Sequence[Part], models: Sequence[Layout], needed: Sequence[Layout], classes: list[str]
) -> list[Model]:
    """Find the twin of each of the `needed` models, or none if no file that was not asked for as
    test predictions turns out to hold any. Nor need a test.csv or a report."""
    found: list[Model] = []
    for part in [part for part in parts if role_of(part) != "sample"]:
        own = find_models(part, classes)
        scored = [each for each in own if not each.layout.gives_labels]
        scored = [m for m in scored if not names.says(m.layout.name, names.DERIVED)] or scored
        # A file with one model's probabilities is that model's, whatever other columns it has.
        found += (
            scored
            if len(scored) == 1 and names.key_of(part.table.name) and part.table.file
            else own
        )
    name_models(found, several_files=len(parts) > 1)
    twins = {name: m for m in found if (name := m.part.wish(m.layout.columns[0], "model"))}
    if strange := twins.keys() - {model.model for model in models}:
        raise unknown("model", min(strange), [model.model for model in models])
    for key in _KEYS:
        ours, theirs = Counter(map(key, models)), Counter(key(each.layout) for each in found)
        taken = set(twins.values())
        free = {key(each.layout): each for each in found if each not in taken}
        for model in models:
            own_key = key(model)
            is_sure = ours[own_key] == theirs[own_key] == 1
            if is_sure and own_key in free and own_key not in ("", ("", ""), "column 1"):
                twins.setdefault(model.model, free[own_key])
    if not twins and not any(
        WHOLE_FILE in part.asked and role_of(part) == "test" for part in parts
    ):
        return []
    if lacking := [model.model for model in needed if model.model not in twins]:
        files = listed([part.table.file for part in parts if part.table.file]) or "what was given"
        raise InputError(
            f"No test predictions match the model {listed(lacking)}, in {files}. Give it a file or "
            f"column named like {quoted(f'test_{lacking[0]}')}, point to one with --role "
            f"{f'NAME=test of {lacking[0]}'!r}, or leave the model out."
        )
    for model in needed:
        twin = twins[model.model]
        if classes and not (twin.layout.columns[1:] or model.gives_labels):
            orient_twin(twin, model, classes)
    return [twins[model.model] for model in needed]


def read_twins(
    parts: Sequence[Part], twins: Sequence[Model], models: Sequence[Layout], classes: list[str]
) -> tuple[Unlabelled, list[str]]:
    """Read the twins in the order of the first's rows, with what a sample submission asks for."""
    used = [part for part in parts if any(part is twin.part for twin in twins)]
    sample = next((part for part in parts if role_of(part) == "sample"), None)
    bare = [
        p for p in parts if role_of(p) == "test" and names.key_of(p.table.name) in ("", "id", "ids")
    ]
    template = next((p for p in (sample, *bare) if p and p.id and p not in used), None)
    anchor = template if not all(part.id and not part.has_only_an_index for part in used) else None
    first = anchor or next((part for part in used if part.id), used[0])
    if first.id:
        check_ids(first)
    if anchor and anchor is not sample:
        anchor.take(WHOLE_FILE, "test", "for its ids")
    guide = next(
        (first_look(twin, slice(None))[:, -1] for twin in twins if twin.part is first), None
    )
    rows, notes = join(used, first, guide, sets_order=anchor is not None)
    pairs = zip(twins, models, strict=True)
    outputs = tuple(_read(twin, model, rows[twin.part], classes) for twin, model in pairs)
    has_ids = first.id and (first.table.file or not first.has_only_an_index)
    ids = (
        pd.Series(
            first.ids, name="id" if first.has_only_an_index or not first.table.header else first.id
        )
        if has_ids
        else None
    )
    headings, holds_labels = _read_sample(sample, classes) if sample else ({}, False)
    return Unlabelled(outputs, ids, headings, holds_labels), [
        f"For the test rows: {n}" for n in notes
    ]


def _read_sample(sample: Part, classes: list[str]) -> tuple[dict[str, int | None], bool]:
    """Find the class of each column, if its name says, and whether the sample holds classes."""
    columns = sample.free
    if len(columns) != 1:
        found = next(groups_of(columns, classes), ("", ()))[1]
        return {name: found.index(name) for name in columns if name in found}, False
    place, is_sure = names.class_in(columns[0], classes)
    if (asked := sample.wish(columns[0], "label")) in classes:
        return {columns[0]: classes.index(str(asked))}, False
    is_meant = place is not None and (is_sure or not classes[place].isdigit())
    holds_labels = not sample.has_fractions(columns[0]) and not (is_meant and is_sure)
    holds_labels = holds_labels and not Labels(classes).why_no_votes(
        sample.table, columns[0], slice(None)
    )
    return {columns[0]: place if is_meant else None}, holds_labels


def _read(twin: Model, model: Layout, rows: Rows, classes: list[str]) -> np.ndarray:
    if not (twin.layout.gives_labels and model.gives_labels):
        return read_output(twin, rows, len(classes))
    labels, name = Labels(classes), twin.layout.name
    if why := labels.why_no_votes(twin.part.table, name, rows):
        raise InputError(f"{twin.part.label}: {quoted(name)} is {why}. Give a class a row.")
    votes = labels.read_votes(twin, rows)
    if strays := labels.found[len(classes) :]:
        raise InputError(
            f"{twin.part.label} predicts {listed(strays)}. Give only {listed(classes)}."
        )
    return as_probabilities(votes, len(classes))
