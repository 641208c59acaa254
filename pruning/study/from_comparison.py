"""A repeat or a sweep as the settings of a study, on its own dataset or on many."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pruning.comparison.across_values import Sweep
from pruning.comparison.axes import variants
from pruning.comparison.findings import Findings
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
    library = _grid({k: v for k, v in own.items() if k != SEED.name} for own in libraries)
    options = (
        cell.changed_options | {k: v for k, v in cell.options if k in swept} for cell in cells
    )
    methods = dict.fromkeys(
        _table(_grid([{"method": cell.method, **own}]))
        for cell, own in zip(cells, options, strict=True)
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
        datasets = [_table(_grid([{"file": found.origin.file or first.dataset, **target}]))]
    return (
        "# Add datasets, and run this with: pruning study run FILE\n"
        f"datasets = [{', '.join(datasets)}]\nrepeats = {seeds}\nseed = {first.seed}\n"
        f"metric = {_value(first.metric)}\nlibraries = [{_table(library)}]\nmethods = [\n"
        + "".join(f"    {method},\n" for method in methods)
        + "]\n"
    )


def _grid(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Each parameter's distinct values."""
    found: dict[str, dict[str, Any]] = {}
    for row in rows:
        for name, value in row.items():
            found.setdefault(name, {})[as_text(value)] = value
    return {name: list(values.values()) for name, values in found.items()}


def _table(grid: Mapping[str, Sequence[Any]]) -> str:
    texts = {name: ", ".join(map(_value, values)) for name, values in grid.items()}
    pairs = (
        f"{k} = [{text}]" if len(grid[k]) > 1 else f"{k} = {text}" for k, text in texts.items()
    )
    return f"{{ {', '.join(pairs)} }}"


def _value(value: Any) -> str:
    """JSON's numbers and strings are TOML's too."""
    return json.dumps(
        value if isinstance(value, int | float) else as_text(value), ensure_ascii=False
    )
