"""The methods of a comparison as people list them: by name, as objects, or with options."""

import re
from collections.abc import Mapping
from typing import Any

from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.parameters import as_text

_OPTION = re.compile(r"\s+(\w+)=([^\s=]+)")


def read_entry(entry: Any) -> tuple[Method, dict[str, Any]]:
    """A method, a (method, options) pair, or text such as "FSMAR o=0.05", with checked options."""
    if isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[1], Mapping):
        method, given = find_method(entry[0]), entry[1]
    elif isinstance(entry, str):
        method = find_method(_OPTION.sub("", entry))
        given = {name: method.parameter(name).parse(text) for name, text in _OPTION.findall(entry)}
    else:
        method, given = find_method(entry), {}
    checked, names = method.check(given), [method.parameter(name).name for name in given]
    return method, {name: checked[name] for name in checked if name in names}


def write_entry(method: Method, options: Mapping[str, Any]) -> str:
    return " ".join([method.name, *(f"{name}={as_text(value)}" for name, value in options.items())])


def settings_by_label(
    settings: Settings, methods: Any, shared: Mapping[str, Any]
) -> dict[str, Settings]:
    """Each entry's settings by its label. A `shared` option goes to every method that has it."""
    if isinstance(methods, str | Method):
        methods = [methods]
    if not (isinstance(methods, list | tuple | Mapping) and methods):
        raise InputError(
            f'methods cannot be {methods!r:.60}. Give a list, such as ["FSFSD", "BEST"].'
        )
    found: dict[str, Settings] = {}
    for label, entry in methods.items() if isinstance(methods, Mapping) else enumerate(methods):
        method, own = read_entry(entry)
        label = str(label) if isinstance(methods, Mapping) else write_entry(method, own)
        variant = settings.with_any_of(method, {**shared, **own})
        if found.setdefault(label, variant) != variant:
            raise InputError(f"Two methods are called {label!r}. Give each its own name.")
    return found
