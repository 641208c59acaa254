"""A real scheduler and real workers, each a process that listens on loopback only."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pytest

from pruning import InputError
from pruning.paths import APP_ROOT
from pruning.study.cluster import on_cluster
from pruning.study.store import read_store
from tests.holding import Hold
from tests.own import PLUG_IN
from tests.study.studies import SMALL, findings, start, wait_until

pytest.importorskip("distributed", reason="The dask extra is not installed.")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def dask(tmp_path):
    """Start a Dask command in an empty folder of its own. Returns the process and its log."""
    with ExitStack() as stack:

        def launch(name, *arguments):
            (home := tmp_path / name).mkdir()
            own = {"PRUNING_CACHE_DIR": str(home), "DASK_TEMPORARY_DIRECTORY": str(home)}
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=home,
                env=os.environ | own | {"PYTHONPATH": str(APP_ROOT)},
                stderr=stack.enter_context((home / "log").open("w")),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, home / "log"

        yield launch


def start_scheduler(dask, tmp_path):
    about = tmp_path / "scheduler.json"
    process, _ = dask("scheduler", "scheduler", "--port", 0, "--scheduler-file", about)
    wait_until(lambda: about.exists() and about.read_text().endswith("}"))
    return process, json.loads(about.read_text())["address"]


def test_a_cluster_that_loses_a_worker_gives_the_same_results_of_a_plug_in_too(dask, tmp_path):
    _, address = start_scheduler(dask, tmp_path)
    workers = [dask(name, "worker", address, "--nthreads", 1, "--no-nanny") for name in "ab"]
    settings = SMALL.replace("repeats = 2", "repeats = 6").replace('"iris"', '"mine.csv"')
    (tmp_path / "small.toml").write_text(settings.replace("BEST", "MINE"))
    (tmp_path / "mine.csv").write_bytes((APP_ROOT / "datasets" / "iris.csv").read_bytes())
    (tmp_path / "mine.py").write_text(PLUG_IN)
    # The paths are relative, so they mean nothing in a worker's folder.
    run = partial(start, "small.toml", "--plugin", "mine.py", cwd=tmp_path)
    with run("--store", "here.jsonl") as command:
        command.communicate(timeout=300)
    wait_until(lambda: all("Registered to" in log.read_text() for _, log in workers))

    store, hold = tmp_path / "small.jsonl", Hold(tmp_path)
    hold.at("Running the study", 0.01)
    with run("--scheduler", address, hold=hold) as command:
        wait_until(lambda: store.exists() and b'{"run"' in store.read_bytes())
        workers[0][0].kill()
        assert len(read_store(store).cells) == 1
        hold.release()
        _, errors = command.communicate(timeout=300)
    assert command.returncode == 0, errors
    study = read_store(store)
    assert ["MINE" in cell for cell in study.cells.values()] == [True] * 12
    assert findings(study) == findings(read_store(tmp_path / "here.jsonl"))


def test_a_scheduler_that_goes_away_gets_a_plain_message(dask, tmp_path):
    scheduler, address = start_scheduler(dask, tmp_path)
    (tmp_path / "small.toml").write_text(SMALL)
    with start("small.toml", "--scheduler", address, cwd=tmp_path) as command:
        assert any(b"Waiting for a worker" in line for line in command.stderr)
        scheduler.kill()
        _, errors = command.communicate(timeout=300)
    assert command.returncode == 2
    assert b"scheduler went away" in errors
    assert b"Traceback" not in errors


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install .dask"):
        next(on_cluster([], None, "unused"))
