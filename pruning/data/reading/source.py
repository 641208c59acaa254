"""Get a file's bytes, and tell its format from them. File endings are too often wrong."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO, Literal

import chardet

from pruning.data.reading.limits import ANY_TABLE, Limits, check_line_length
from pruning.errors import InputError, UnusableFile
from pruning.paths import note_input

Source = str | os.PathLike[str] | IO[bytes]
Container = Literal["workbook", "parquet", "npy", "text"]

SAVE_AS = "Save the table as CSV, xlsx, ARFF or Parquet."
ZIP = b"PK\x03\x04"

_GZIP = b"\x1f\x8b"
_SIGNATURES: dict[bytes, Container] = {
    ZIP: "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"\x93NUMPY": "npy",
}
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# One for each script: a table has too few words to tell the Latin code pages apart.
_LEGACY = [
    "cp1252",
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "big5",
]
_OTHER_DOCUMENTS = {
    "HTML or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\[\s*[\[{]|\{\s*")'),
}


@dataclass(frozen=True, repr=False)
class File:
    name: str | None  # With no folder.
    content: bytes
    path: Path | None = None

    @property
    def container(self) -> Container:
        found = (kind for start, kind in _SIGNATURES.items() if self.content.startswith(start))
        return next(found, "text")


def open_source(source: Source, limits: Limits = ANY_TABLE) -> File:
    """Read a path or a file object into memory, and unpack it if it is gzipped."""
    if isinstance(source, str | os.PathLike):
        name, content = os.fspath(source), _read_path(source, limits.size + 1)
        note_input(path := Path(source).expanduser().resolve())
    else:
        name, content, path = getattr(source, "name", ""), _read(source, limits.size + 1), None
    limits.check_size(len(content))
    if content.startswith(_GZIP):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.size + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise UnusableFile("The gzip file is damaged or cut short. Get a new copy.") from error
        limits.check_size(len(content), " once unpacked")
    # A Windows path splits at both kinds of slash.
    return File((isinstance(name, str) and PureWindowsPath(name).name) or None, content, path)


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """Turn bytes into text with plain line ends. Also returns a note on a guessed code page."""
    candidates = [*_UNICODE, *_LEGACY]
    used = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=candidates, compat_names=False
        )["encoding"]
    )
    if used is None:
        raise UnusableFile(f"The file is binary, in a format that cannot be read. {SAVE_AS}")
    try:
        text = content.decode(used)
    except (LookupError, UnicodeError) as error:
        cause = "Unknown encoding" if isinstance(error, LookupError) else "The file is not in"
        raise InputError(f"{cause} {used!r}. Try utf-8 or cp1252.") from error
    # Old exports pad with NUL and end with Ctrl-Z; joined files have a byte-order mark inside.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    text = text.replace("\0", "") if "\0" in text else text
    for kind, start in _OTHER_DOCUMENTS.items():
        if start.match(text):
            raise UnusableFile(f"The file is {kind}, not a table. {SAVE_AS}")
    note = (
        f"The file is not UTF-8, and was read as {used}. "
        "If letters look wrong, set the encoding or save it as UTF-8."
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text, [] if encoding or used in _UNICODE else [note]


def numbered_lines(text: str, limits: Limits = ANY_TABLE) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. Unlike `splitlines`, it never holds them all at once."""
    start, number = 0, 1
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        limits.check_lines(number)
        check_line_length(end - start, number)
        yield number, text[start:end]
        start, number = end, number + 1


def _read_path(path: str | os.PathLike[str], most: int) -> bytes:
    if "://" in os.fspath(path):
        raise InputError("Addresses are not fetched. Download the file, and give its path.")
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(most)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {cause}. Give the path of a data file.") from error


def _read(stream: IO[bytes], most: int) -> bytes:
    if not hasattr(stream, "read") or isinstance(stream, io.TextIOBase):
        raise InputError(
            f"Cannot read a table from a {type(stream).__name__}. "
            "Give a path, a file opened in binary mode or a DataFrame."
        )
    try:
        if stream.seekable():  # An upload is read again whenever an option changes.
            stream.seek(0)
        return stream.read(most)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"Cannot read the file ({error}). Open it again.") from error
