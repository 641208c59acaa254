"""Finding the source of a user's function or class, and the names that it takes from outside."""

import ast
import dis
import inspect
import linecache
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

Node = ast.FunctionDef | ast.Lambda | ast.ClassDef
_TELLING = ("LOAD_CONST", "LOAD_SMALL_INT", "BINARY_OP", "COMPARE_OP", "UNARY_NEGATIVE")


@dataclass
class Definition:
    """`lines` are those of its file, and `scope` holds what the names around it stand for."""

    node: Node
    lines: list[str]
    scope: dict[str, Any]

    def outer_names(self) -> list[str]:
        steps = _instructions(_compiled(self.node))
        loaded = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        return [name for name in dict.fromkeys(loaded) if name in self.scope and name[:2] != "__"]

    def source(self, indent: str = "") -> str:
        """Its text as the author wrote it, comments and all, unless its tree has been changed."""
        node = self.node
        if isinstance(node, ast.Lambda):
            return ast.unparse(node)
        text = textwrap.dedent(
            "".join(self.lines[_first_line(node) - 1 : node.end_lineno])
        ).rstrip()
        with suppress(SyntaxError):  # Moving lines sideways may spoil or change a long string.
            moved = textwrap.indent(text, indent)
            if ast.dump(node) in ast.dump(ast.parse(f"if 1:\n{moved}" if indent else moved)):
                return moved
        return textwrap.indent(ast.unparse(node), indent)


def find_definition(thing: FunctionType | type) -> Definition | None:
    """Its source, unless it was typed at a prompt or its file has changed since it was run."""
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    functions = [
        member
        for member in members
        if isinstance(member, FunctionType)
        and (member is thing or member.__module__ == thing.__module__)
    ]
    module = sys.modules.get(thing.__module__)
    scope = dict(functions[0].__globals__ if functions else vars(module) if module else {})
    for function in functions:
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):
                scope[name] = cell.cell_contents
    files = [*(function.__code__.co_filename for function in functions), scope.get("__file__", "")]
    for file in dict.fromkeys(files):
        lines = linecache.getlines(file)
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse("".join(lines))):
                if isinstance(node, Node) and _defines(node, thing):
                    return Definition(node, lines, scope)
    return None


def _defines(node: Node, thing: FunctionType | type) -> bool:
    if isinstance(thing, type) or isinstance(node, ast.ClassDef):
        return (
            isinstance(thing, type) == isinstance(node, ast.ClassDef)
            and getattr(node, "name", "") == thing.__name__
        )
    code = thing.__code__
    if (
        _first_line(node) != code.co_firstlineno
        or getattr(node, "name", "<lambda>") != code.co_name
    ):
        return False
    found = (each for each in _compiled(node).co_consts if inspect.iscode(each))
    return any(each.co_name == code.co_name and _gist(each) == _gist(code) for each in found)


def _first_line(node: Node) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def _compiled(node: Node) -> CodeType:
    """Compiled and never run."""
    return compile(ast.unparse(node), "<definition>", "exec", dont_inherit=True)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield from _instructions(step.argval) if inspect.iscode(step.argval) else [step]


def _gist(code: CodeType) -> tuple[object, ...]:
    """Its constants, operators and names, which are the same wherever it is compiled."""
    steps = list(_instructions(code))
    named = (
        step for step in steps if step.opname.startswith("LOAD") and step.opname != "LOAD_CLOSURE"
    )
    words = {word for step in named for word in _flat(step.argval) if isinstance(word, str)}
    return [(step.opname, step.argval) for step in steps if step.opname in _TELLING], words


def _flat(value: Any) -> tuple[Any, ...]:
    """One instruction may load two names."""
    return value if isinstance(value, tuple) else (value,)
