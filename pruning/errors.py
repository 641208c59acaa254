"""The error that bad input raises, and the wording that its messages share."""

import re
import traceback
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from types import UnionType

from pruning.paths import is_users_file

_LONGEST_NAME = 40
_LONGEST_VALUE = 60


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    Examples
    --------
    >>> import pruning
    >>> try:
    ...     pruning.load_dataset("irish")
    ... except InputError as error:
    ...     print(str(error).partition(" Choose")[0])
    Unknown dataset 'irish'. Did you mean 'iris'?
    """


class UnusableFile(InputError):
    """A file that no choice about how to read it could make usable."""


class Question(InputError):
    """Files that could be read in several ways. Each of the `answers` is a name and its role."""

    def __init__(self, message: str, answers: Sequence[tuple[str, str]] = ()) -> None:
        flags = " or ".join(f"--role {f'{name}={role}'!r}" for name, role in answers)
        super().__init__(f"{message} Settle it with {flags}." if answers else message)
        self.message, self.answers = message, answers


def unknown(what: str, given: object, choices: Collection[str]) -> InputError:
    """The error for a name that is not among `choices`."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(str(given).lower(), by_lower_case, n=1)
    hint = f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""
    return InputError(f"Unknown {what} {given!r}.{hint} Choose from: {', '.join(choices)}.")


def check_among(what: str, given: object, choices: Collection[str]) -> str:
    """Return `given` if it is one of the `choices`, and raise otherwise."""
    if not isinstance(given, str) or given not in choices:
        raise unknown(what, given, choices)
    return given


def check_type(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    """Raise unless `value` is of this kind, which `wanted` puts in words."""
    if not isinstance(value, kind):
        raise InputError(f"{name} cannot be of type {type(value).__name__}. Give {wanted}.")


def check_name(name: object) -> str:
    """A user's name for a method or a library, which goes into links, lists and file names."""
    if not (isinstance(name, str) and re.fullmatch(rf"\w[\w .+-]{{0,{_LONGEST_NAME - 1}}}", name)):
        raise InputError(
            f"{name!r:.60} cannot be a name. Give up to {_LONGEST_NAME} letters, digits, spaces "
            "and the signs _ . + -, starting with a letter or a digit."
        )
    return name.strip()


def describe_value(value: object) -> str:
    """A user's value in a few words of one line. An array is told by its shape."""
    if shape := getattr(value, "shape", ()):
        return f"an array shaped {shape}"
    text = " ".join((str(value) if isinstance(value, Real) else repr(value)).split())
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def describe_fault(error: BaseException) -> str:
    """An error in a few words, with the last line of the user's own code that it came through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]
    where = f", at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {str(error).strip()}{where}"
