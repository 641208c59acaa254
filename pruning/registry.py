"""Names to objects: methods, measures, metrics, libraries and families, ours and a user's alike."""

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Protocol, TypeVar

from pruning.errors import InputError, unknown
from pruning.parameters import Choice


class Named(Protocol):
    @property
    def name(self) -> str: ...


Item = TypeVar("Item", bound=Named)


class Registry(dict[str, Item]):
    """The things of one `kind`, in the order of their files. `what` is the kind in a word."""

    IF_OWN = (
        "If it is your own, pass the object itself in Python, not its name; "
        "on the command line, add --plugin FILE.py."
    )

    def __init__(self, what: str, kind: type[Item], package: str, files: Iterable[str]) -> None:
        self.what, self.kind = what, kind
        self._titles: dict[str, str] = {}
        self._title: Callable[[Item], str] = lambda item: item.name
        for file in files:
            self.collect(import_module(f"{package}.{file}"))

    def collect(self, module: ModuleType) -> list[Item]:
        """Register each thing of this kind at the module's top level, alone or in a tuple."""
        values = [value for name, value in vars(module).items() if not name.startswith("_")]
        flat = [each for v in values for each in (v if isinstance(v, tuple | list) else [v])]
        found = [value for value in flat if isinstance(value, self.kind)]
        for item in found:
            if (known := self.lookup(item.name) or item) is not item:
                raise InputError(
                    f"There is already a {self.what} called {known.name!r}. Rename yours."
                )
            self[item.name], self._titles[item.name] = item, self._title(item)
        return found

    def find(self, given: str | Item) -> Item:
        """The thing itself, or the one of that name in any letter case."""
        if isinstance(given, self.kind):
            return given
        if isinstance(given, str) and (item := self.lookup(given)) is not None:
            return item
        raise self._unknown(given)

    def lookup(self, name: str) -> Item | None:
        wanted = name.strip().lower()
        return self.get(name) or next((self[key] for key in self if key.lower() == wanted), None)

    def holds(self, item: Item) -> bool:
        return self.get(item.name) is item

    def choice(self, label: str, help: str, default: str, title: Callable[[Item], str]) -> Choice:
        """The parameter that picks one by name. It also offers those that are registered later."""
        self._title, self._titles = title, {name: title(item) for name, item in self.items()}
        return Choice(self.what, label, help, default, self._titles)

    def _unknown(self, given: object) -> InputError:
        return unknown(self.what, given, self)
