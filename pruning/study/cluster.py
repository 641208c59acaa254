"""Running tasks on a Dask cluster. Data travels through the scheduler: no disk is shared."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from queue import Empty, Queue
from typing import TYPE_CHECKING, Any

import cloudpickle

from pruning.comparison.scheduling import Finished, Task, describe_error, run_task
from pruning.errors import InputError
from pruning.experiment.runner import Runner
from pruning.progress import Progress
from pruning.study.workers import POLL_SECONDS

if TYPE_CHECKING:
    from distributed import Client, Future

_CONTACT_SECONDS = 10
_NO_WORKERS = "Waiting for a worker to join the cluster"
_LOST = "The Dask scheduler went away. Finished cells are stored: run the command again to resume."


def on_cluster(tasks: Sequence[Task], progress: Progress, address: str) -> Finished:
    """Every task at once. The scheduler gives those of a lost worker to another."""
    with _connect(address) as client:
        with warnings.catch_warnings():
            # Dask would have large data scattered, but that dies with its worker. A task is rerun.
            warnings.filterwarnings("ignore", "Sending large graph")
            runners = dict.fromkeys(task.runner for task in tasks)
            sent = {runner: client.submit(copy, runner, pure=False) for runner in runners}
        running = {}
        for turn, task in enumerate(tasks):
            bare = cloudpickle.dumps(replace(task, runner=Runner()))
            running[client.submit(_run, bare, sent[task.runner], priority=-turn, pure=False)] = task
        finished: Queue[Future] = Queue()
        for future in running:
            future.add_done_callback(finished.put)
        stage = progress.stage
        while running:
            try:
                future = finished.get(timeout=POLL_SECONDS)
                outcomes = _outcomes(future, running[future])
            except Empty:
                progress.stage = stage if _has_workers(client) else _NO_WORKERS
                progress.advance(0)
            else:
                task = running.pop(future)
                yield task, outcomes
                progress.advance(task.cost)


def _run(task: bytes, runner: Runner) -> list[Any]:
    """The runner, with its data, is sent once. The rest may hold a function from a plug-in."""
    return run_task(replace(cloudpickle.loads(task), runner=runner))


def _outcomes(future: Future, task: Task) -> list[Any]:
    try:
        return future.result()
    except Exception as error:
        if future.status != "error":
            raise InputError(_LOST) from error
        # The cell's own errors are caught on the worker. This one killed it, or could not start.
        return task.refused(describe_error(error))


def _has_workers(client: Client) -> bool:
    try:
        return bool(client.nthreads())
    except Exception as error:  # Which one depends on how far the client has come in closing.
        raise InputError(_LOST) from error


def _connect(address: str) -> Client:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    # It logs tracebacks for a lost scheduler, which is reported here in plain words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONTACT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints, such as tcp://localhost:8786."
        ) from error
