"""Each `start` imports a small package afresh, as a new process would."""

import importlib
import os
import shutil
import sys
import time

import numba
import pytest

from pruning import jit

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="Nothing is compiled.")

SOURCES = {
    "__init__": "",
    "constants": "FACTOR = 2\n",
    "inner": "from pruning.jit import subroutine\nfrom sums.constants import FACTOR\n"
    "@subroutine\ndef scale(number):\n    return FACTOR * number\n",
    "outer": "from pruning.jit import kernel\nfrom sums import inner\n"
    "@kernel\ndef answer(number):\n    return inner.scale(number) + 1\n",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    (folder := tmp_path / "sums").mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("PRUNING_CACHE_DIR", str(tmp_path / "user"))
    yield folder
    forget_package()


def forget_package():
    for name in [name for name in sys.modules if name.partition(".")[0] == "sums"]:
        del sys.modules[name]


def start():
    forget_package()
    importlib.reload(jit)
    return importlib.import_module("sums.outer").answer


def cached_files(package, pattern="*.nb?"):
    return sorted((package / "__pycache__").rglob(pattern))


def test_a_second_start_compiles_nothing(package):
    assert start()(4) == 9
    again = start()
    assert (again(4), len(again.stats.cache_hits), len(again.stats.cache_misses)) == (9, 1, 0)


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [("inner", "* number", "* number * 10", 81), ("constants", "2", "25", 101)],
)
def test_a_change_in_another_file_is_compiled_in(package, file, old, new, expected):
    assert start()(4) == 9
    count = len(cached_files(package))
    (package / f"{file}.py").write_text(SOURCES[file].replace(old, new))
    assert start()(4) == expected
    assert len(cached_files(package)) == count


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("length", [0, 40])
def test_a_truncated_cache_is_rebuilt(package, pattern, length):
    start()(4)
    for file in cached_files(package, pattern):
        file.write_bytes(file.read_bytes()[:length])
    assert [start()(4), start()(4)] == [9, 9]
    mended = start()
    assert (mended(4), len(mended.stats.cache_hits)) == (9, 1)


def test_a_cache_that_cannot_be_read_gives_way_to_the_users_folder(package):
    start()(4)
    for file in cached_files(package, "*.nbi"):
        file.unlink()
        file.mkdir()
    assert start()(4) == 9
    assert list((package.parent / "user").rglob("*.nbi"))
    assert numba.config.CACHE_DIR == ""


def test_a_kernel_runs_where_no_folder_is_writable(package, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    answer = start()
    assert (answer(4), answer.stats.cache_path) == (9, None)


def test_nothing_is_saved_on_a_full_disk(package, monkeypatch):
    usage = shutil.disk_usage(package)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
    assert (start()(4), cached_files(package)) == (9, [])


def test_another_process_compiles_what_is_not_saved_yet(package, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    answer = start()
    with jit.compiling_beside("sums.outer", "from sums.outer import answer; answer(4)"):
        while not cached_files(package, "*.nbc"):
            time.sleep(0.05)
    assert (answer(4), len(answer.stats.cache_hits)) == (9, 1)


def test_a_fault_of_the_kernel_is_still_raised(package):
    with pytest.raises(numba.TypingError):
        start()(None)
