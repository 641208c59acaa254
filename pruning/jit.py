"""How every Numba kernel is compiled, and kept on disk between runs."""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.errors import NumbaError
from numba.core.sigutils import normalize_signature

Function = TypeVar("Function", bound=Callable[..., Any])

_jit: Callable[..., Any] = partial(numba.njit, nogil=True, error_model="numpy")


def summing_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be taken in any order, and so by vector instructions."""
    return kernel(function, fastmath={"reassoc"})


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` to run without the GIL, so that plain threads can share the cores.

    `parallel=True` is never used: under Numba's fallback threading layer, two browser tabs
    inside such a kernel abort the server.
    """
    # Numba watches only a kernel's own file, though it builds in the kernels and constants of
    # others. It names the cached code after the function, so the name stands for them all.
    name, edition = function.__qualname__, _edition(function.__module__)
    function.__qualname__ = f"{name}__{edition}"
    try:
        cached = _jit(function, cache=True, **options)
    except RuntimeError:  # Numba found no writable folder for its cache.
        return _jit(function, **options)
    if cached is function:  # NUMBA_DISABLE_JIT is set.
        return function
    cached.compile = _Compiler(cached, f"{Path(function.__code__.co_filename).stem}.{name}__")
    return cached


class _Compiler:
    """Compiles a cached kernel, whatever state its files are in."""

    def __init__(self, cached: Any, file_prefix: str) -> None:
        self._cached, self._file_prefix = cached, file_prefix
        self._load_or_compile, self._uncached = cached.compile, _jit(cached.py_func)

    def __call__(self, signature: Any) -> Any:
        cached, arguments = self._cached, tuple(normalize_signature(signature)[0])
        try:
            self._load_or_compile(signature)
        except NumbaError:  # The fault is the kernel's.
            raise
        except Exception:  # A damaged file can raise anything. The next run writes a new one.
            self._delete_files()
            if arguments not in cached.overloads:
                self._uncached.compile(signature)
                cached.add_overload(self._uncached.overloads[arguments])
        if cached.stats.cache_misses:
            self._delete_files(but=cached.py_func.__qualname__)  # Those of earlier editions.
        return cached.overloads[arguments].entry_point

    def _delete_files(self, but: str | None = None) -> None:
        with suppress(OSError):
            for file in Path(self._cached.stats.cache_path).glob(f"{self._file_prefix}*.nb[ic]"):
                if not (but and but in file.name):
                    file.unlink()


@cache
def _edition(module: str) -> str:
    """A digest of a module's source, and of all that it imports from its own package."""
    digest, modules = hashlib.sha256(), [module]
    for each in modules:
        source, imported = _read(each)
        digest.update(source)
        modules += [name for name in imported if name not in modules]
    return digest.hexdigest()[:8]


@cache
def _read(module: str) -> tuple[bytes, tuple[str, ...]]:
    """Its source and what it may import from its package. Both are empty if it is no module."""
    package, *parts = module.split(".")
    for folder in getattr(sys.modules.get(package), "__path__", ()):
        place = Path(folder, *parts)
        for file in (place / "__init__.py", place.parent / f"{place.name}.py"):
            with suppress(OSError):
                source = file.read_bytes()
                names = (name for name in _imports(source) if name.startswith(f"{package}."))
                return source, tuple(dict.fromkeys(names))
    return b"", ()


def _imports(source: bytes) -> Iterator[str]:
    """Only those at the top level: a kernel can reach no others."""
    # From bytecode, because ast.parse can fail in Python 3.11 while another thread is in it too.
    module = ""
    for instruction in dis.get_instructions(compile(source, "<source>", "exec")):
        if instruction.opname == "IMPORT_NAME":
            yield (module := instruction.argval)
        elif instruction.opname == "IMPORT_FROM":
            yield f"{module}.{instruction.argval}"
