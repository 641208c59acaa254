"""Classes that saved ensembles name by an earlier path, and where each lives now."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

# Each earlier module, the one that now has its contents, and their new names.
_MOVED = {
    "methods.estimator": "estimator.classifier",
    "methods.estimator_panel": "library.fitted",
    "methods.one_shot": "methods.user_methods",
    "methods.own": "methods.user_function",
    "search.measures.study": "search.measures.greedy_paper",
}
_RENAMED = {
    "Panel": "FittedModels",
    "Voter": "FittedModel",
    "Matrix": "EnsembleInput",
    "OwnFunction": "UserFunction",
}


def forward() -> None:
    """Let pickle find each earlier module. Nothing is imported until it asks for a class."""
    for old, new in _MOVED.items():
        module = sys.modules.setdefault(f"pruning.{old}", ModuleType(f"pruning.{old}"))
        vars(module)["__getattr__"] = partial(_find, f"pruning.{new}")


def _find(home: str, name: str) -> Any:
    if name.startswith("__"):  # Tools ask every module for its __file__ and the like.
        raise AttributeError(name)
    return getattr(import_module(home), _RENAMED.get(name, name))
