"""How every Numba kernel is compiled, and kept on disk between runs.

`parallel=True` is never used: under Numba's fallback threading layer, two browser tabs inside such
a kernel abort the server. Kernels release the GIL instead, so that plain threads share the cores.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from pruning.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_ROOM = 20_000_000  # In bytes. Numba lets an error in saving a kernel stop the call.
_SETTINGS: Any = numba.config
_choosing_folder = threading.Lock()


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function at its first call, or load it from an earlier run."""
    folder = _folder(function.__module__)
    compiler = numba.njit(nogil=True, error_model="numpy", cache=bool(folder), **options)
    # Numba reads this setting, which is NUMBA_CACHE_DIR, as it wraps the function.
    with _choosing_folder:
        usual, _SETTINGS.CACHE_DIR = _SETTINGS.CACHE_DIR, str(folder)
        try:
            return compiler(function)
        finally:
            _SETTINGS.CACHE_DIR = usual


def summing_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be taken in any order, and so by vector instructions."""
    return kernel(function, fastmath={"reassoc"})


def subroutine(function: Function) -> Function:
    """Let kernels call a function. It compiles faster than one that Python can call too."""
    return register_jitable(error_model="numpy")(function)


@contextmanager
def compiling_beside(module: str, statement: str) -> Iterator[None]:
    """If none of a module's kernels is saved yet, have another process run a statement that
    compiles them. Threads would take turns at Numba's one lock."""
    folder = _folder(import_module(module).__name__)
    if not folder or any(folder.rglob("*.nbi")) or os.cpu_count() == 1:
        yield
        return
    quiet: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([sys.executable, "-P", "-c", statement], **quiet) as helper:
        try:
            yield
        finally:
            helper.kill()


@cache
def _folder(module: str) -> Path | None:
    """Find a sound folder for this edition of a module's kernels, and delete those of others.

    Numba watches only a kernel's own file, though it builds in the code and constants of others.
    So the folder is named by a hash of all that the module imports from its package.
    """
    file = Path(sys.modules[module].__file__ or "")
    stem, edition = f"{file.stem}-{_digest(str(file))}", _digest("".join(_sources(module)))
    for root in filter(None, [_SETTINGS.CACHE_DIR, file.parent / "__pycache__", cache_folder()]):
        folder = Path(root, "kernels", f"{stem}-{edition}")
        with suppress(OSError):
            for other in folder.parent.glob(f"{stem}-*"):
                if other != folder:
                    shutil.rmtree(other, ignore_errors=True)
            # Each file is a pickle, which ends in a full stop unless a crash has cut it short.
            if not all(saved.read_bytes().endswith(b".") for saved in folder.rglob("*.nb[ic]")):
                shutil.rmtree(folder)
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            if shutil.disk_usage(folder).free > _ROOM:
                return folder
    return None


def _sources(module: str) -> list[str]:
    """Read a module, and whatever it imports from its package at the top level, however deep."""
    names, sources = [module], []
    for name in names:
        file = getattr(sys.modules.get(name), "__file__", None)
        sources.append(Path(file).read_text("utf-8") if file else "")
        for home, items in _IMPORT.findall(sources[-1]):
            if home.partition(".")[0] == module.partition(".")[0]:
                found = [home, *(f"{home}.{item}" for item in re.findall(r"\w+", items))]
                names += [each for each in found if each not in names]
    return sources


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
