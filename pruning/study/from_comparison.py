"""A repeat or a sweep as the settings of a study, on its own dataset or on many."""

import json
from collections.abc import Mapping
from typing import Any

from pruning.comparison.axes import variants
from pruning.comparison.findings import Findings
from pruning.comparison.sweep import Sweep
from pruning.data.catalogue import catalogue
from pruning.parameters import SEED, SUBSET, as_text

# A study across datasets is sized to end in a few minutes.
_MOST_ROWS, _MODELS_TO_TRAIN, _RUNS, _MOST_REPEATS = 1000, 12_000, 2000, 5


def study_settings(found: Findings, seeds: int, across_datasets: bool = False) -> str:
    """TOML whose study repeats these very runs, or asks the same of the small bundled datasets."""
    cells, swept = [entry.settings for entry in found.comparison.entries.values()], []
    if isinstance(found, Sweep):
        cells = list(variants(found.settings, found.axes, found.fixed).values())
        swept = [axis.parameter.name for axis in found.axes]
    first, libraries = cells[0], [cell.library_arguments for cell in cells]
    if any(cell.subset for cell in cells):
        libraries = [own | {SUBSET.name: own.get(SUBSET.name, own["models"])} for own in libraries]
    library = _table(*({k: own[k] for k in own if k != SEED.name} for own in libraries))
    methods = dict.fromkeys(
        _table(
            {"method": c.method} | c.changed_options | {k: v for k, v in c.options if k in swept}
        )
        for c in cells
    )
    datasets = [_value(first.dataset)]
    if across_datasets:
        count = len(set(map(repr, libraries)))
        room = min(_MODELS_TO_TRAIN // (count * first.models), _RUNS // (count * len(methods)))
        real = [each for each in catalogue().values() if each.bundled and not each.is_generated]
        small = [each.name for each in real if each.rows <= _MOST_ROWS]
        datasets = list(map(_value, small[: max(2, room)]))
        seeds = min(_MOST_REPEATS, max(1, room // len(datasets)))
    elif found.origin:
        target = {k: v for k, v in found.origin.arguments.items() if k == "target"}
        datasets = [_table({"file": found.origin.file or first.dataset, **target})]
    return (
        "# Add datasets, and run this with: pruning study run FILE\n"
        f"datasets = [{', '.join(datasets)}]\nrepeats = {seeds}\nseed = {first.seed}\n"
        f"metric = {_value(first.metric)}\nlibraries = [{library}]\nmethods = [\n"
        + "".join(f"    {method},\n" for method in methods)
        + "]\n"
    )


def _table(*rows: Mapping[str, Any]) -> str:
    """An inline table, with a list for each parameter that has several values in these rows."""
    values = {k: list(dict.fromkeys(_value(row[k]) for row in rows)) for k in rows[0]}
    pairs = (f"{k} = [{', '.join(v)}]" if v[1:] else f"{k} = {v[0]}" for k, v in values.items())
    return f"{{ {', '.join(pairs)} }}"


def _value(value: Any) -> str:
    """JSON's numbers and strings are TOML's too."""
    return json.dumps(
        value if isinstance(value, int | float) else as_text(value), ensure_ascii=False
    )
