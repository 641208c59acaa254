"""What the charts of a run share: its models' names and colours, and traces that follow it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.marks import Trace, key
from pruning.experiment.result import Result
from pruning.explain.move import model_name
from pruning.library.members import TrainedLibrary


class _ByStep(Sequence[Any]):
    """One attribute of a trace at each step, made when it is asked for."""

    def __init__(self, make: Callable[[int], Trace], name: str, steps: int) -> None:
        self._make, self._name, self._steps = make, name, range(steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: Any) -> Any:
        return self._make(self._steps[step])[self._name]


def following(result: Result, make: Callable[[int], Trace], *moving: str) -> Trace:
    """The trace that `make` gives for a step, at rest on the chosen one. Some attributes move."""
    make, steps = lru_cache(1)(make), len(result.selection.ensembles)
    return make(result.selection.chosen) | {"steps": {n: _ByStep(make, n, steps) for n in moving}}


def spread(items: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of the items, evenly spaced and in their order."""
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


def model_colours(library: TrainedLibrary) -> np.ndarray:
    names, group = library.groups()
    return np.array(theme.group_colours(names, library.is_all_trees))[group]


def model_names(library: TrainedLibrary) -> np.ndarray:
    """Every model's name, safe in a chart."""
    return np.array([theme.plain(model_name(library, model)) for model in range(len(library))])


def family_legend(library: TrainedLibrary) -> list[Trace]:
    names, _ = library.groups()
    return list(map(key, names, theme.group_colours(names, library.is_all_trees)))
