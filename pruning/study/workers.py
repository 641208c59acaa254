"""Running tasks in a process for each core. See also cluster.py."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle

from pruning.comparison.scheduling import Finished, Task, run_task
from pruning.progress import Progress

POLL_SECONDS = 0.5
DIED = "Its process died, perhaps for lack of memory. Run again with fewer workers."


def in_processes(tasks: Sequence[Task], progress: Progress, count: int) -> Finished:
    """`count` tasks at a time, each on one core."""
    waiting = deque(tasks)
    while waiting:
        # A death takes the whole pool with it. Alone, only the cell at fault dies again.
        for suspect in (yield from _until_one_dies(waiting, progress, count)):
            if (yield from _until_one_dies(deque([suspect]), progress, 1)):
                yield suspect, suspect.refused(DIED)


def _until_one_dies(
    waiting: deque[Task], progress: Progress, count: int
) -> Generator[tuple[Task, list[Any]], None, list[Task]]:
    """Work through `waiting`, and return the tasks that were under way if a process dies."""
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _prepare_worker, (lifeline,))
    running: dict[Future[list[Any]], Task] = {}
    try:
        while waiting or running:
            while waiting and len(running) < count:
                future = pool.submit(_run_pickled, cloudpickle.dumps(waiting[0]))
                running[future] = waiting.popleft()
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                outcomes, task = future.result(), running.pop(future)
                yield task, outcomes
                progress.advance(task.cost)
            progress.advance(0)
    except BrokenProcessPool:
        pass
    finally:
        our_end.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()
    return list(running.values())


def _run_pickled(task: bytes) -> list[Any]:
    """Plain pickle could not have sent a function from a notebook or a plug-in."""
    return run_task(pickle.loads(task))


def _prepare_worker(lifeline: Connection) -> None:
    """Use one core, leave Ctrl-C to the parent, and end with it even if it is killed."""
    os.environ["PRUNING_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        multiprocessing.connection.wait([lifeline])
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
