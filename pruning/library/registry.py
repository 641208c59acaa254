"""Every library by name."""

from copy import copy
from typing import Any

from pruning.errors import InputError
from pruning.library.base import BaseLibrary
from pruning.library.estimators import Library
from pruning.registry import Registry


class _Libraries(Registry[BaseLibrary]):
    def _unknown(self, given: object) -> InputError:
        return InputError(f"{super()._unknown(given)} {self.IF_OWN}")


LIBRARIES = _Libraries("library", BaseLibrary, __package__, ["grids", "modern", "small"])
LIBRARY = LIBRARIES.choice(
    "Library",
    "Heterogeneous has five kinds of model, homogeneous only bagged trees, mixed adds "
    "ensembles and rules to the five, modern has 60 well-set models of today, and small has 24 "
    "simple ones that each learn from a dozen rows.",
    "heterogeneous",
    lambda library: library.label,
)


def find_library(given: Any) -> BaseLibrary:
    """The library that a name, a `Library`, or a bare list or dict of classifiers stands for."""
    if isinstance(given, list | tuple | dict):
        return Library(given)
    library = LIBRARIES.find(given)
    # What a user's models refer to may have changed, and a copy takes its fingerprint afresh.
    return library if LIBRARIES.holds(library) else copy(library)
