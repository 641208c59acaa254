"""Background work that outlives a rerun, and that visitors who want the same thing share."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any

from pruning.progress import Progress

# Browsers wake a hidden tab only once a minute.
_FORGOTTEN_AFTER_SECONDS = 90


class Job:
    """One piece of work, which stops when nobody waits for it any more."""

    def __init__(self, key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.key, self.work = key, work
        self.future: Future[Any] = Future()
        self.progress = Progress(lambda _: self._stop_if_unwanted())
        self.is_abandoned, self.asked_at = False, time.monotonic()
        self._last_seen: dict[Hashable, float] = {}
        self._lock = threading.Lock()

    def watch(self, visitor: Hashable) -> bool:
        """Note that `visitor` is still waiting. False if it is too late for that."""
        with self._lock:
            self._last_seen[visitor] = time.monotonic()
            return not self.is_abandoned

    def leave(self, visitor: Hashable) -> None:
        with self._lock:
            self._last_seen.pop(visitor, None)
        self._stop_if_unwanted()

    def _stop_if_unwanted(self) -> None:
        with self._lock:
            recently = time.monotonic() - _FORGOTTEN_AFTER_SECONDS
            if not any(seen > recently for seen in self._last_seen.values()):
                self.is_abandoned = True
                self.progress.cancel()


class Lane:
    """A queue of jobs, of which `width` run at once."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._jobs: list[Job] = []  # The first `width` are running.
        self._lock = threading.Lock()

    def join(self, key: Hashable, work: Callable[[Progress], Any], visitor: Hashable) -> Job:
        """The job with this key, started or queued now if there is none."""
        with self._lock:
            for job in self._jobs:
                if job.key == key and job.watch(visitor):
                    return job
            job = Job(key, work)
            job.watch(visitor)
            self._jobs.append(job)
            if len(self._jobs) <= self._width:
                self._start(job)
            return job

    def place(self, job: Job) -> int:
        """The job's place in the queue, from 1; 0 once it has started."""
        with self._lock:
            queue = [other for other in self._jobs[self._width :] if not other.is_abandoned]
        return queue.index(job) + 1 if job in queue else 0

    def _start(self, job: Job) -> None:
        threading.Thread(target=self._run, args=[job], name="pruning-job", daemon=True).start()

    def _run(self, job: Job) -> None:
        with self._lock:
            earlier = [
                each.future for each in self._jobs[: self._jobs.index(job)] if each.key == job.key
            ]
        try:
            job.progress.begin("Getting ready")
            wait(earlier)  # Work that was stopped goes on only from where it has come to rest.
            job.future.set_result(job.work(job.progress))
        except Exception as error:
            job.future.set_exception(error)
        except BaseException as stop:  # Such as `sys.exit()`, which must not end a page's thread.
            failure = RuntimeError(f"The work was ended by {stop!r}.")
            failure.__cause__ = stop
            job.future.set_exception(failure)
        finally:
            with self._lock:
                self._jobs.remove(job)
                if len(self._jobs) >= self._width:
                    self._start(self._jobs[self._width - 1])


TRAINING = Lane(2)
# Jobs of many runs may take minutes, so they do not hold up single trainings.
REPEATING = Lane(2)
# A place for everyone in a class, so that a trained page waits for nobody's long search.
SEARCHING = Lane(32)
