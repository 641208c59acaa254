"""A pinned run as text for a link: its method, then its settings, as FSFSD~dataset.glass~seed.7.

Settings that have their defaults are left out. A method's name alone, as earlier links have it,
means that method with its usual options on the page's own data.
"""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any
from urllib.parse import quote, unquote

from pruning.errors import InputError, unknown
from pruning.experiment.settings import Settings
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.parameters import as_text
from pruning.search.parameters import SIZE

MOST_PINS = 3
_USUAL: dict[str, Any] = {
    f.name: f.default for f in fields(Settings) if f.name not in ("options", "parts")
}


def write_pin(settings: Settings, with_size: bool = True) -> str:
    """The size comes last, so that the script can pin a search that it has cut for itself."""
    query = settings.as_query(in_full=True)
    usual = _USUAL | {each.name: each.default for each in settings.parts.method.parameters}
    method, size = query.pop("method"), query.pop(SIZE.name, None)
    named = {k: text for k, text in query.items() if k == "dataset" or text != as_text(usual[k])}
    named |= {SIZE.name: size} if size and with_size else {}
    return "~".join([_quoted(method), *(f"{k}.{_quoted(text)}" for k, text in named.items())])


def read_pin(text: str, setup: Settings, own: Mapping[str, Method] | None = None) -> Settings:
    """The run that a pin names. It may use one of the `own` methods, or the library of `setup`."""
    name, *pairs = map(unquote, text.split("~"))
    method = (own or {}).get(name) or find_method(name)
    if not pairs:
        return setup.with_method(method)
    parameters = {each.name: each for each in method.parameters}
    values, options = dict(_USUAL), {}
    for key, _, value in (pair.partition(".") for pair in pairs):
        if key in parameters:
            options[key] = parameters[key].parse(value)
        elif key in _USUAL:
            values[key] = value if isinstance(_USUAL[key], str) else _number(key, value)
        else:
            raise unknown("setting", key, [*_USUAL, *parameters])
    return replace(setup, **values).with_method(method, **options)


def _quoted(text: str) -> str:
    return quote(text, safe="").replace("~", "%7E")


def _number(name: str, text: str) -> Any:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"A pin's {name} cannot be {text!r:.40}. Give a number.") from None
