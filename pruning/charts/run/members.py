"""The names and colours of a library's models."""

import numpy as np

from pruning.charts import theme
from pruning.charts.marks import Trace, key
from pruning.explain.move import model_name
from pruning.library.members import TrainedLibrary


def model_colours(library: TrainedLibrary) -> np.ndarray:
    names, group = library.groups()
    return np.array(theme.group_colours(names, library.is_all_trees))[group]


def model_names(library: TrainedLibrary) -> np.ndarray:
    """Every model's name, safe in a chart."""
    return np.array([theme.plain(model_name(library, model)) for model in range(len(library))])


def family_legend(library: TrainedLibrary) -> list[Trace]:
    names, _ = library.groups()
    return list(map(key, names, theme.group_colours(names, library.is_all_trees)))
