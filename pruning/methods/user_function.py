"""A user's function inside a method: its options, its errors, and what it is given."""

import inspect
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real
from typing import Annotated, Any, Literal, get_args, get_origin

import numpy as np

from pruning.errors import InputError, check_name, describe_fault, unknown
from pruning.fingerprint import fingerprint
from pruning.library.members import Member, TrainedLibrary
from pruning.library.timing import times_of
from pruning.library.training_need import EVALUATION_SET, TESTING
from pruning.methods.method import OWN, Method
from pruning.methods.selection import Selection
from pruning.parameters import TAKEN_NAMES, Choice, Number, Parameter, Switch
from pruning.progress import Progress
from pruning.search.parameters import SEARCH_SEED

EVALUATION_SETS = {"selection": "S", "training": "T", "cross-validation": "C"}
_LARGEST = 1e15


class UserFunction:
    """It is called with the `expected` arguments, and any more that it has are options.

    A keyword `rng` or `times` with no default is no option, but a request.
    """

    requests: tuple[str, ...] = ()

    def __init__(self, function: Callable[..., Any], expected: str, probabilities: bool) -> None:
        if not callable(function):
            raise InputError(f"{function!r:.60} is not a function. Give one of ({expected}).")
        self.function, self.probabilities = function, probabilities
        self._check: Callable[[], None] | None = None
        plain = getattr(function, "func", function)  # Inside a partial.
        name = getattr(plain, "__name__", type(plain).__name__)
        self.name = name.strip("<>_")[:40] or "own"
        self.is_ours = str(getattr(plain, "__module__", "")).startswith(f"{__package__}.")
        self.summary = " ".join((plain.__doc__ or "").split("\n\n")[0].split())
        self._keywords = {
            f"{OWN * (keyword.name in TAKEN_NAMES)}{keyword.name}": keyword
            for keyword in self._options(expected)
        }
        self.parameters = tuple(map(_parameter, self._keywords, self._keywords.values()))
        self.parameters += (SEARCH_SEED,) if "rng" in self.requests else ()

    def stopped_by(self, progress: Progress) -> "UserFunction":
        """A copy that raises `Cancelled` before a call, once Cancel has been pressed."""
        twin = copy(self)
        twin._check = progress.check
        return twin

    def requested(self, seed: int, members: Sequence[Member], step: int = 0) -> dict[str, Any]:
        """What it has asked for. Each step has random numbers of its own, so it can be replayed."""
        makers: dict[str, Callable[[], Any]] = {
            "rng": lambda: np.random.default_rng([seed, 6, step]),
            "times": lambda: times_of(members),
        }
        return {name: makers[name]() for name in self.requests}

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        if self._check:
            self._check()
        keywords = options and {
            name if name in self.requests else self._keywords[name].name: value
            for name, value in options.items()
            if name != SEARCH_SEED.name
        }
        try:
            answer = self.function(*arguments, **keywords)
            # A generator's code runs only now. No answer may be as long as this.
            return list(islice(answer, 10_000)) if inspect.isgenerator(answer) else answer
        except (Exception, SystemExit) as error:
            raise InputError(
                f"Your function {self.name} failed with {describe_fault(error)}. Mend it there."
            ) from error

    def _options(self, expected: str) -> list[inspect.Parameter]:
        try:
            signature = inspect.signature(self.function)
            given = signature.bind_partial(*expected.split(",")).arguments
            unfilled = [n for n, p in signature.parameters.items() if p.default is p.empty]
            self.requests = tuple(n for n in ("rng", "times") if n in unfilled and n not in given)
            signature.bind(*expected.split(","), **dict.fromkeys(self.requests))
        except TypeError:
            raise InputError(
                f"{self.name} must take ({expected}), and any more parameters need defaults, but "
                "for rng and times."
            ) from None
        others = (keyword for name, keyword in signature.parameters.items() if name not in given)
        return [keyword for keyword in others if keyword.default is not keyword.empty]


class UserMethod(Method):
    """A method that a user has made."""

    function: UserFunction | None = None

    def __init__(self, name: str, *fields: Any) -> None:
        super().__init__(check_name(name), *fields)

    def run(self, *arguments: Any) -> tuple[TrainedLibrary, Selection]:
        library, selection = super().run(*arguments)
        return library, replace(selection, fingerprint=self.fingerprint)

    def _fingerprint(self, *traits: Any) -> str:
        if self.function and self.function.is_ours:
            return ""
        own = self.function and (self.function.function, self.function.probabilities)
        return fingerprint((type(self).__name__, self.evaluation_set, own, traits))


def find_evaluation_set(given: str) -> str:
    """Its letter."""
    letter = EVALUATION_SETS.get(given, given) if isinstance(given, str) else None
    if letter not in EVALUATION_SET.labels:
        raise unknown("evaluation set", given, EVALUATION_SETS)
    return letter


def set_parameters(letter: str) -> tuple[Parameter, ...]:
    """The options that come with an evaluation set."""
    return (TESTING,) if letter == "C" else ()


@dataclass(frozen=True)
class _Among(Choice):
    """One of a few values of any type. A link holds its text."""

    values: tuple[Any, ...]

    def check(self, value: Any) -> Any:
        text = next((label for label in self.labels if label.lower() == str(value).lower()), value)
        return self.values[list(self.labels).index(Choice.check(self, text))]


@dataclass(frozen=True)
class _AnyNumber(Number):
    """A default of 2 does not forbid 0.5, and a whole number stays fit to be an index."""

    def check(self, value: Any) -> Any:
        if (
            isinstance(value, bool)
            or not isinstance(value, Real)
            or not abs(float(value)) <= _LARGEST
        ):
            raise InputError(f"{self.name} must be a finite number, not {value!r:.60}.")
        is_whole = isinstance(self.default, int) and value == int(float(value))
        return int(float(value)) if is_whole else float(value)


@dataclass(frozen=True)
class _Anything(Parameter):
    """It has no control, and is set from Python."""

    def check(self, value: Any) -> Any:
        return value

    def parse(self, text: str) -> Any:
        return self.default if text == "auto" else Parameter.parse(self, text)


def _parameter(name: str, keyword: inspect.Parameter) -> Parameter:
    default, words = keyword.default, keyword.name.replace("_", " ")
    kind, purpose = keyword.annotation, f"The keyword {keyword.name} of your function."
    if get_origin(kind) is Annotated:
        kind, purpose, *_ = get_args(kind)
    about = (name, words.capitalize(), str(purpose), default)
    if isinstance(default, bool) and get_origin(kind) is not Literal:
        return Switch(*about)
    if get_origin(kind) is Literal:
        values = get_args(kind)
        return _Among(*about, {str(value): str(value) for value in values}, values)
    if isinstance(default, Real) and abs(float(default)) <= _LARGEST:
        return _AnyNumber(*about, -_LARGEST, _LARGEST, 1.0 if isinstance(default, int) else 0.1)
    return _Anything(*about)
