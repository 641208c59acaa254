"""The commands, and how errors reach the terminal."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from pruning import __version__
from pruning.errors import InputError
from pruning.terminal import inert, print_in_any_encoding

# Each is in the module of its name.
_COMMANDS = (
    "app",
    "run",
    "handout",
    "site",
    "blend",
    "inspect",
    "datasets",
    "methods",
    "warm",
    "study",
)


def commands(asked: str = "") -> typer.Typer:
    """The one that is `asked` for, or else all. So the app starts without the others' imports."""
    group = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    group.callback()(_before_any)
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        command = getattr(import_module(f"pruning.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            group.add_typer(command, name=name)
        else:
            group.command()(command)
    return group


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(__version__)
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Print the version, and end.")


def _before_any(version: Annotated[bool, _VERSION] = False) -> None:
    """Choose, from many trained classifiers, the few that vote best together."""


def main() -> None:
    print_in_any_encoding()
    try:
        commands(*sys.argv[1:2])(prog_name="pruning")
    except InputError as error:
        print(inert(str(error)), file=sys.stderr)
        sys.exit(2)
