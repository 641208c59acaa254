"""A name for what a user's function or estimator does, which changes when its code does."""

import copyreg
import dis
import hashlib
import inspect
import pickle
import re
import sys
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from operator import attrgetter
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from pruning.paths import is_users_file

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_METHODS = (FunctionType, classmethod, staticmethod, property, cached_property)
_PLAIN = (type(None), bool, int, float, complex, str)
_INCOMPLETE = "?"


def fingerprint(thing: object) -> str:
    """A digest of code and of every value that it can reach, the same in any process.

    What is installed counts by its name and version. What it reads from files does not count.
    Stores of version 2 hold the first half alone, which is of an outline that misses some edits.
    """
    state = _State()
    halves = _digest(_outline(thing, ())), state.digest(thing)
    return "".join(halves) + ("" if state.is_complete else _INCOMPLETE)


def is_complete(digest: str) -> bool:
    """Whether a fingerprint accounts for everything. If not, no earlier result may be reused."""
    return _INCOMPLETE not in digest


def is_same_code(stored: str, now: str) -> bool:
    """Whether a fingerprint matches a stored one, which may be a first half or, for ours, empty."""
    return now.startswith(stored) and bool(stored) == bool(now)


def _digest(content: object) -> str:
    data = content if isinstance(content, bytes) else repr(content).encode()
    return hashlib.sha256(data).hexdigest()[:16]


class _State:
    """Takes any object apart as pickle would, but goes into functions where pickle names them."""

    def __init__(self) -> None:
        self.is_complete = True
        self._seen: dict[int, tuple[str, object]] = {}  # Each is held, or its id could be reused.

    def digest(self, thing: Any) -> str:
        if type(thing) in (*_PLAIN, bytes):
            return _digest(thing) + type(thing).__name__
        if id(thing) not in self._seen:
            self._seen[id(thing)] = "itself", thing
            try:
                parts = [self.digest(part) for part in _all_parts(thing)]
            except Exception:  # Pickle cannot take it apart, as with an open file or a generator.
                parts, self.is_complete = [], False
            parts = sorted(parts) if isinstance(thing, set | frozenset) else parts
            self._seen[id(thing)] = _digest([type(thing).__name__, parts]), thing
        return self._seen[id(thing)][0]


def _all_parts(thing: Any) -> Iterable[Any]:
    if type(thing) in (list, tuple, set, frozenset):
        return thing
    if type(thing) in (dict, MappingProxyType):
        return list(thing.items())
    if isinstance(thing, ModuleType | FunctionType | type) and _is_library_name(thing):
        return _name_and_version(thing)
    if isinstance(thing, FunctionType):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        home = sys.modules.get(thing.__globals__.get("__name__", ""))
        reach = [thing.__defaults__] if home and is_installed(home) else list(_reach(thing))
        return thing.__code__, cells, vars(thing), reach
    if isinstance(thing, ModuleType | type):
        own = vars(thing).items()
        members = [(k, v) for k, v in own if callable(v) or not k.startswith(("__", "_abc_"))]
        return type(thing), getattr(thing, "__bases__", ()), members
    if isinstance(thing, CodeType):
        return *_outline_parts(thing), thing.co_exceptiontable, thing.co_argcount
    if isinstance(thing, property):
        return thing.fget, thing.fset
    if isinstance(thing, classmethod | staticmethod | cached_property):
        return _outline_parts(thing)
    if isinstance(thing, weakref.ref):
        return [thing()]
    if is_only_faster(thing):
        return thing.__wrapped__, getattr(thing, "targetoptions", None)
    reducer: Any = copyreg.dispatch_table.get(type(thing))
    reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
    if not isinstance(reduced, str):
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
    if not is_installed(sys.modules[getattr(thing, "__module__", None) or "builtins"]):
        raise pickle.PicklingError("A name of the user's says nothing of what it stands for.")
    return [pickle.dumps(thing, 4)]


def is_only_faster(thing: object) -> bool:
    """Whether it wraps a function only to cache its answers or to compile it."""
    return hasattr(thing, "__wrapped__") and any(
        hasattr(type(thing), sign) for sign in ("cache_info", "inspect_llvm")
    )


def _is_library_name(thing: ModuleType | FunctionType | type) -> bool:
    """Whether it is installed under its own name, and so is nothing that a library has built."""
    if not (isinstance(thing, FunctionType) and is_installed(thing)):
        return is_installed(thing)
    with suppress(AttributeError):
        return attrgetter(thing.__qualname__)(sys.modules[thing.__module__]) is thing
    return False


def _outline(thing: Any, within: tuple[int, ...]) -> Any:
    if thing is None or isinstance(thing, str | bytes | int | float | complex | np.generic):
        return thing
    if id(thing) in within:
        return "itself"
    inner = partial(_outline, within=(*within, id(thing)))
    if isinstance(thing, set | frozenset):
        return sorted(repr(inner(item)) for item in thing)
    return [inner(part) for part in _outline_parts(thing)]


def _outline_parts(thing: Any) -> Iterator[Any]:
    if isinstance(thing, list | tuple):
        yield from thing
    elif isinstance(thing, Mapping):
        yield from thing.items()
    elif isinstance(thing, np.ndarray) and thing.dtype != object:
        yield from (thing.shape, str(thing.dtype), hashlib.sha256(thing.tobytes()).digest())
    elif isinstance(thing, CodeType):
        yield from (thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames)
    elif isinstance(thing, ModuleType | FunctionType | type):
        yield from _definition(thing)
    elif isinstance(thing, partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, MethodType):
        yield from (thing.__func__, thing.__self__)
    elif isinstance(thing, property):
        yield thing.fget
    elif isinstance(thing, cached_property):
        yield thing.func
    elif isinstance(thing, classmethod):
        yield thing.__func__
    elif callable(thing) and hasattr(thing, "__wrapped__"):  # Such as a cached or compiled one.
        yield thing.__wrapped__
    elif hasattr(thing, "get_params") and not hasattr(thing, "n_features_in_"):
        yield from (type(thing), thing.get_params(deep=False))
    elif not is_installed(type(thing)):
        yield from (type(thing), getattr(thing, "__dict__", repr(thing)))
    else:
        yield _by_value(thing)


def _definition(thing: ModuleType | FunctionType | type) -> Iterator[Any]:
    if isinstance(thing, FunctionType):
        for cell in thing.__closure__ or ():  # A library's decorator may hold the user's function.
            with suppress(ValueError):
                if not is_installed(thing) or isinstance(cell.cell_contents, FunctionType):
                    yield cell.cell_contents
    if is_installed(thing):
        yield from _name_and_version(thing)
    elif isinstance(thing, FunctionType):
        yield from (thing.__code__, *_reach(thing))
    else:
        yield getattr(thing, "__bases__", ())
        for name, value in vars(thing).items():
            if inspect.isfunction(value) or not name.startswith(("__", "_abc_")):
                yield name, value


def _name_and_version(thing: ModuleType | FunctionType | type) -> tuple[str | None, ...]:
    home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    version = getattr(sys.modules.get(home.partition(".")[0]), "__version__", None)
    return home, getattr(thing, "__qualname__", None), str(version)


def _reach(function: FunctionType) -> Iterator[Any]:
    """A function's defaults, and the globals and modules that it uses."""
    used = sorted(_names(function.__code__) & function.__globals__.keys())
    yield from (function.__defaults__, function.__kwdefaults__)
    yield {name: function.__globals__[name] for name in used}
    yield from _imported(function.__code__, function.__globals__)


def _names(code: CodeType) -> set[str]:
    nested = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*nested)


def _imported(code: CodeType, namespace: dict[str, Any]) -> Iterator[ModuleType]:
    """The modules that a function imports as it runs."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(Exception):  # The function will meet that fault itself.
                yield __import__(step.argval, namespace, None, names.argval, level.argval)
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _imported(part, namespace)


def is_installed(thing: ModuleType | FunctionType | type) -> bool:
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__ or "")
    if module is None or module.__name__ in ("__main__", "__mp_main__"):
        return False
    if isinstance(thing, type) and thing.__name__ not in dir(module):  # Made by `exec`.
        return not any(isinstance(part, _METHODS) for part in vars(thing).values())
    file = getattr(module, "__file__", None)  # A folder without an __init__.py has none.
    return not any(map(is_users_file, [file] if file else getattr(module, "__path__", ())))


def _by_value(thing: object) -> str:
    import joblib  # Late, because it is slow to import.

    try:
        return joblib.hash(thing)
    except Exception:  # It cannot be pickled, as a lock or an open file cannot.
        return _ADDRESS.sub("", repr(thing))
