"""Python code that makes a user's values again: their methods, functions and estimators."""

import ast
import builtins
import inspect
import keyword
import math
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from pruning.export.notebooks.definitions import Definition, find_definition
from pruning.fingerprint import is_installed, is_only_faster
from pruning.library.base import BaseLibrary
from pruning.library.estimators import Library
from pruning.methods.greedy import Greedy, Variant
from pruning.methods.method import Method
from pruning.methods.registry import METHODS
from pruning.methods.user_function import EVALUATION_SETS, UserMethod
from pruning.search.metrics import METRICS, Metric

_LINE_LENGTH = 88
_MOST_NUMBERS = 2000
_SETS = {letter: words for words, letter in EVALUATION_SETS.items()}


class _Unwritable(Exception):
    pass


class CodeWriter:
    """Writes values as expressions, and gathers the statements that must come before them.

    The user's code keeps its text and its names. Whatever cannot be written gets a name all the
    same, and is listed in `missing`.
    """

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.statements: list[str] = []
        self.missing: dict[str, str] = {}
        self._values: dict[str, Any] = vars(builtins) | {"pruning": sys.modules["pruning"]}

    def variable(self, wanted: str, value: Any = ...) -> str:
        """The name wanted, with as many underscores as it takes to hide no other value."""
        name = re.sub(r"\W|^(?=\d)", "_", wanted)
        name = name if name.isidentifier() else "value"
        while self._values.get(name, value) is not value or keyword.iskeyword(name):
            name += "_"
        return name

    def importing(self, module: str, wanted: str) -> tuple[str, str]:
        """A statement that imports something without hiding another value, and its name."""
        name = self.variable(wanted)
        return f"from {module} import {_aliased(wanted, name)}", name

    def write(self, value: Any, hint: str = "value") -> str:
        """An expression for the value. `hint` is its name, should it need one."""
        if isinstance(value, Method | BaseLibrary | Metric) and _is_ours(value):
            return repr(value.name)
        if isinstance(value, UserMethod | Library):
            kind = "library" if isinstance(value, Library) else "method"
            return self._bind(f"{value.name.lower()}_{kind}", value)
        if isinstance(value, ModuleType) or hasattr(value, "__qualname__"):
            return self._bind(getattr(value, "__name__", hint).replace("<lambda>", hint), value)
        try:
            return self._expression(value, hint)
        except _Unwritable:
            return self._bind(hint, value)

    def _bind(self, wanted: str, value: Any) -> str:
        """The name that holds `value`, which is defined unless it has been."""
        if (name := self.variable(wanted, value)) not in self._values:
            self._values[name] = value
            try:
                self._define(name, value)
            except _Unwritable:
                kind = "function" if inspect.isroutine(value) else type(value).__name__
                self.missing[name] = re.sub(r"\W", "", kind)
        return name

    def _define(self, name: str, value: Any) -> None:
        if isinstance(value, ModuleType) and is_installed(value):
            self.imports.add(f"import {_aliased(value.__name__, name)}")
        elif home := _home_of(value):
            self.imports.add(f"from {home} import {_aliased(value.__name__, name)}")
        elif plain := _undecorated(value):
            self._copy_source(name, plain, value)
        elif isinstance(value, FunctionType | type) and not is_installed(value):
            self._copy_source(name, value, value)
        elif is_only_faster(value):
            self._define(name, value.__wrapped__)
        else:
            self.statements.append(f"{name} = {self._expression(value, name)}")

    def _copy_source(self, name: str, plain: FunctionType | type, decorated: Any) -> None:
        if (found := find_definition(plain)) is None:
            raise _Unwritable
        if isinstance(plain, FunctionType):
            self._detach(found, plain, keep_decorators=decorated is not plain)
        own, scope = getattr(found.node, "name", None), found.scope
        outer = [each for each in found.outer_names() if each != own or scope[own] is not decorated]
        hidden = {each: bound for each in outer if (bound := self._bind(each, scope[each])) != each}
        self._import_submodules(found)
        if hidden or own not in (name, None):
            # One of its names means something else out here, so it gets a scope of its own.
            body = (
                f"{found.source('    ')}\n    return {own}"
                if own
                else f"    return {found.source()}"
            )
            making = call(name, *hidden.values())
            self.statements.append(
                f"def {name}({', '.join(hidden)}):\n{body}\n\n\n{name} = {making}"
            )
        else:
            self.statements.append(found.source() if own else f"{name} = {found.source()}")
        for key, value in vars(plain).items() if isinstance(plain, FunctionType) else ():
            self.statements.append(f"{name}.{key} = {self.write(value, key)}")

    def _detach(self, found: Definition, function: FunctionType, keep_decorators: bool) -> None:
        """Replace what ran around a function's definition, where it would not run the same now."""
        assert not isinstance(found.node, ast.ClassDef)
        arguments = found.node.args
        named = [(function.__kwdefaults__ or {}).get(each.arg) for each in arguments.kwonlyargs]
        defaults: list[Any] = [
            (arguments.defaults, function.__defaults__ or ()),
            (arguments.kw_defaults, named),
        ]
        for nodes, values in defaults:
            for at, (node, value) in enumerate(zip(nodes, values, strict=True)):
                is_named = node and any(isinstance(part, ast.Name) for part in ast.walk(node))
                if is_named and found.scope.get(ast.unparse(node), ...) is not value:
                    name = f"default_{len(found.scope)}"
                    nodes[at], found.scope[name] = ast.Name(name), value
        if isinstance(found.node, ast.FunctionDef):
            found.node.decorator_list = found.node.decorator_list if keep_decorators else []
            owners = [
                (each, "annotation") for each in ast.walk(arguments) if isinstance(each, ast.arg)
            ]
            for owner, field in [*owners, (found.node, "returns")]:
                parts = ast.walk(getattr(owner, field) or ast.Pass())
                used = {part.id for part in parts if isinstance(part, ast.Name)}
                if not used <= {*found.scope, *vars(builtins)}:
                    setattr(owner, field, None)

    def _import_submodules(self, found: Definition) -> None:
        """A name such as `scipy` does not bring `scipy.stats` with it."""
        for part in ast.walk(found.node):
            if isinstance(part, ast.Attribute) and (path := ast.unparse(part)) in sys.modules:
                root = path.partition(".")[0]
                if found.scope.get(root) is sys.modules[root] and is_installed(sys.modules[path]):
                    self.imports.add(f"import {path}")

    def _expression(self, value: Any, hint: str) -> str:
        inner = partial(self.write, hint=hint)
        if type(value) is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, complex, str, bytes, range, slice):
            return repr(value)
        if type(value) is tuple:
            return bracketed("(", map(inner, value), ",)" if len(value) == 1 else ")")
        if type(value) is list:
            return bracketed("[", map(inner, value), "]")
        if type(value) in (set, frozenset):
            return call(type(value).__name__, bracketed("[", sorted(map(inner, value)), "]"))
        if isinstance(value, Mapping) and type(value).__name__ in ("dict", "mappingproxy"):
            return bracketed("{", (f"{inner(k)}: {inner(v)}" for k, v in value.items()), "}")
        if isinstance(value, np.ndarray | np.generic) and value.size <= _MOST_NUMBERS:
            array = call(
                f"{self._bind('np', np)}.array", inner(value.tolist()), dtype=repr(str(value.dtype))
            )
            return f"{array}[()]" if isinstance(value, np.generic) else array
        if isinstance(value, partial):
            given = map(inner, (value.func, *value.args))
            return call(self.write(partial), *given, **self.each(value.keywords))
        if isinstance(value, UserMethod):
            return self._method(value)
        if isinstance(value, Library):
            pairs = [pair if pair[0] else pair[1] for pair in value.estimators]
            models = (
                dict(pairs) if len(dict(value.estimators).keys() - {""}) == len(pairs) else pairs
            )
            return call("pruning.Library", self.write(models, "estimator"), name=repr(value.name))
        if hasattr(value, "get_params") and not hasattr(value, "n_features_in_"):
            return self._estimator(value)
        raise _Unwritable

    def each(self, values: Mapping[str, Any]) -> dict[str, str]:
        return {name: self.write(value, name) for name, value in values.items()}

    def _method(self, method: UserMethod) -> str:
        own, kind = method.function, type(method)
        traits: dict[str, Any] = {
            "name": method.name,
            "evaluation_set": _SETS[method.evaluation_set or "S"],
        }
        traits["probabilities"] = bool(own and own.probabilities)
        if isinstance(method, Greedy):
            traits |= {"direction": method.direction, "vectorized": method.vectorized}
        if not kind.__module__.startswith("pruning."):
            raise _Unwritable
        function = own.function if own else method.measure and method.measure.name
        written = self.write(function, f"{method.name.lower()}_function")
        return call(f"pruning.{kind.__name__}", written, **self.each(_unusual(kind, traits)))

    def _estimator(self, model: Any) -> str:
        if isinstance(model, type):
            raise _Unwritable
        given = _unusual(type(model), model.get_params(deep=False))
        return call(self.write(type(model)), **self.each(given))


def call(function: str, /, *positional: str, **named: str) -> str:
    arguments = [*positional, *(f"{name}={code}" for name, code in named.items())]
    return bracketed(f"{function}(", arguments, ")")


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """On one line if it fits, and otherwise with a line for each item."""
    items = list(items)
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= _LINE_LENGTH and "\n" not in line:
        return line
    lines = "".join("    " + item.replace("\n", "\n    ") + ",\n" for item in items)
    return f"{opening}\n{lines}{closing.lstrip(',')}"


def _undecorated(value: Any) -> FunctionType | None:
    """The function inside `value`, if decorators made it and it has taken that function's name."""
    inside = (
        [inspect.unwrap(value), *getattr(value, "__dict__", {}).values()] if callable(value) else []
    )
    functions = (each for each in inside if isinstance(each, FunctionType) and each is not value)
    return next((each for each in functions if each.__globals__.get(each.__name__) is value), None)


def _aliased(original: str, name: str) -> str:
    return name if name == original else f"{original} as {name}"


def _unusual(function: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that have their defaults."""
    usual = {name: each.default for name, each in inspect.signature(function).parameters.items()}
    return {
        name: value
        for name, value in arguments.items()
        if name not in usual or repr(value) != repr(usual[name])
    }


def _is_ours(part: Method | BaseLibrary | Metric) -> bool:
    """Whether its name is enough, on a machine that has no plug-in."""
    if isinstance(part, Metric):
        return METRICS.holds(part)
    if isinstance(part, UserMethod) and not isinstance(part, Variant):
        home = getattr(part.function and part.function.function, "__module__", None) or ""
        return METHODS.holds(part) and home.startswith("pruning.")
    return not isinstance(part, Library)


def _home_of(value: Any) -> str | None:
    """The shortest installed module that has it under its own name."""
    name = getattr(value, "__name__", None)
    if not isinstance(name, str):
        return None
    parts = (getattr(value, "__module__", None) or type(value).__module__).split(".")
    homes = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    for home in [*homes, *(["scipy.special"] if isinstance(value, np.ufunc) else [])]:
        with suppress(KeyError):
            if vars(sys.modules[home])[name] is value and is_installed(sys.modules[home]):
                return home
    return None
