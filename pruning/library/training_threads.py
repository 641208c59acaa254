"""The threads that training runs on."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from pruning.errors import InputError

# Each thread may hold a Gram matrix, so more of them would cost more memory than they save time.
_MOST_THREADS = 8

_lock = threading.Lock()
_pin = ExitStack()
_users = 0


def thread_count() -> int:
    """How many threads train a library: `PRUNING_THREADS`, or else the cores."""
    chosen = os.environ.get("PRUNING_THREADS", "")
    if not chosen:
        return min(cpu_count(), _MOST_THREADS)
    if not chosen.isdecimal() or not int(chosen):
        raise InputError(f"PRUNING_THREADS is {chosen!r}. Set it to 1 or more, or unset it.")
    return int(chosen)


def one_openmp_thread() -> None:
    """For the rest of this thread's life, as the other threads have the other cores."""
    _thread_pools(len(sys.modules)).limit(limits=1, user_api="openmp")


@lru_cache(1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes longer than a small training, and only an import brings a new one."""
    return ThreadpoolController()


@contextmanager
def training_conditions() -> Iterator[None]:
    """Keep BLAS to one thread, so that its rounding does not depend on the cores, and guard the
    warning filters.

    Both belong to the whole process, so overlapping trainings share them, and the last to leave
    puts them back.
    """
    global _users
    with _lock:
        if not _users:
            _pin.enter_context(_thread_pools(len(sys.modules)).limit(limits=1, user_api="blas"))
            _pin.enter_context(_guarded_filters())
        _users += 1
    try:
        # On a busy machine, OpenMP's threads spend most of a small fit waiting for each other.
        with _thread_pools(len(sys.modules)).select(user_api="openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _pin.close()


@contextmanager
def _guarded_filters() -> Iterator[None]:
    """scikit-learn's threads race to swap the filters. What others add meanwhile is kept."""
    from sklearn.exceptions import ConvergenceWarning

    original, before = warnings.filters, list(warnings.filters)
    warnings.simplefilter("ignore", ConvergenceWarning)  # An unfinished fit can still vote.
    # A small sample of many classes is no sign that they are numbers to regress on.
    warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
    known = before + list(warnings.filters)
    try:
        yield
    finally:
        # What a fit sets for a moment, and the race can leave behind.
        passing = {
            "error": (np.exceptions.ComplexWarning, np.exceptions.VisibleDeprecationWarning),
            "ignore": (RuntimeWarning, UserWarning),
            "always": (DeprecationWarning,),
            "default": (DeprecationWarning,),
        }
        added = [
            rule
            for rule in warnings.filters
            if rule not in known
            and (rule[0], rule[2]) != ("ignore", ConvergenceWarning)  # The SVMs set their own.
            and (rule[1] or rule[2] not in passing.get(rule[0], ()))
        ]
        warnings.filters = original
        warnings.resetwarnings()  # Which tells Python that they have changed.
        original[:] = added + before  # type: ignore[index]
