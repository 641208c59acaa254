"""Writing a file without losing another."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pruning.errors import InputError
from pruning.paths import is_file, is_folder, is_input, note_input, replacing


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now if `path` could not be written, or is an input: a file that was read."""
    if not is_folder(path.parent):
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
    for source in inputs:
        note_input(source)
    if is_input(path):
        raise InputError(f"Cannot write {path}: it is the input. Choose another name.")
    with _explaining(path):
        place = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):
            place.stat()  # It refuses a name that is too long.
            if not is_file(place):
                raise InputError(f"Cannot write {path}: it is not a file. Choose another name.")
            if not os.access(place, os.W_OK):
                raise OSError(errno.EACCES, "it is read-only")
        tempfile.TemporaryFile(dir=place.parent).close()


def make_folder(path: Path) -> None:
    with _explaining(path):
        path.mkdir(parents=True, exist_ok=True)


def write_file(path: Path, content: bytes) -> None:
    """What is at `path` stays until its successor is whole. A link is written through."""
    check_destination(path)
    with _explaining(path), replacing(path) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Some disks say only now that they are full.


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot write {path}: {cause}. Choose another place.") from error
