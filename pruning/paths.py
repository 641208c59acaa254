"""Where the app's files and the user's cache are, and how a file is replaced."""

import os
import shutil
import site
import sysconfig
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries app.py, pages/ and datasets/ inside the package; a checkout has them beside it.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent

# Every file of the user's that this process has opened. No output may replace one.
_INPUTS: set[Path] = set()


def note_input(path: str | os.PathLike[str]) -> None:
    """Protect a file that is being read from being written over, whatever comes of reading it."""
    _INPUTS.add(Path(os.path.realpath(path)))


def is_input(path: Path) -> bool:
    """Whether this process has opened the file, under any name."""
    return is_file(path) and any(is_file(each) and path.samefile(each) for each in _INPUTS.copy())


def cache_folder() -> Path:
    """The folder for downloads and trained libraries. It may not exist yet, or be unwritable."""
    chosen = os.environ.get("PRUNING_CACHE_DIR")
    return Path(chosen) if chosen else user_cache_path("ensemble-pruning-explorer")


def is_users_file(name: str) -> bool:
    """Whether code from this file is someone's own: not Python's, a library's or ours."""
    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    is_ours = any(Path(name).is_relative_to(folder) for folder in (*installed, str(_PACKAGE)))
    return not (is_ours or name.startswith("<frozen") or name.endswith((".pyx", ".pxi")))


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises in a forbidden folder.)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (So does Path.is_file.)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, so that nobody reads half of it.

    A symbolic link is written through.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # There may be none yet, and some disks have no modes.
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
