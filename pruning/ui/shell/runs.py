"""Results for pages: trained and searched in the background, and shared where they may be."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial

from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explorer import searches
from pruning.library.training_need import TrainingNeed
from pruning.progress import Progress
from pruning.ui.shell import example
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.uploads import session
from pruning.ui.shell.uploads.upload import is_file_name
from pruning.ui.shell.waiting import Value, wait_for

_CATALOGUE = Runner()
_warm = threading.Event()
# Until then the browser is still fetching its scripts, which a busy server is slow to send.
_WARM_UP_DELAY_SECONDS = 1.5


def runner(settings: Settings | None = None) -> Runner:
    """What runs these settings, or else the sidebar's. Take it on the page, and use it in a job."""
    reading = session.reading()
    is_upload = settings is None or is_file_name(settings.dataset)
    return reading.runner if is_upload and reading and reading.runner else _CATALOGUE


def result_of(settings: Settings) -> Result:
    """The result of `settings`. Until it is there, shows progress and raises `NotReady`."""
    if settings == example.SETTINGS and not _warm.is_set():
        return example.load()
    require_library(settings, settings.need)
    return shared(key_of(settings), partial(runner(settings).run, settings))


def key_of(settings: Settings) -> Hashable:
    """Equal for settings that have the same result."""
    return runner(settings).key(settings), settings, settings.parts.method.fingerprint


def shared(key: Hashable, work: Callable[[Progress], Value]) -> Value:
    """Wait for a value that is made once for all the visitors who have this data."""
    return wait_for(key, work, SEARCHING, cache=runner().cache)


def cached(key: Hashable, make: Callable[[], Value]) -> Value:
    """Make a value once for all the visitors who have this data, with no progress bar."""
    return runner().cache.get(key, make, Progress())


def is_warm() -> bool:
    return _warm.is_set()


def require_library(settings: Settings, need: TrainingNeed | str) -> None:
    """Wait for training as a job of its own, which a change of method does not disturb."""
    mine = runner(settings)

    def train(progress: Progress) -> None:
        mine.train(settings, need, progress)

    if not mine.is_trained(settings, need):
        wait_for((mine.key(settings), TrainingNeed.of(need)), train)


@cache
def warm_up() -> None:
    """Once a server: import, compile and train what a first visitor is likely to try next."""

    def work() -> None:
        for method in ("FSFSD", "FTFSD"):
            _CATALOGUE.run(replace(example.SETTINGS, method=method, options=()))
            searches.ready(_CATALOGUE, example.SETTINGS, Progress())
        _warm.set()
        _CATALOGUE.run(replace(example.SETTINGS, method="EPRL", options=()))

    timer = threading.Timer(_WARM_UP_DELAY_SECONDS, work)
    timer.name, timer.daemon = "pruning-warm-up", True
    timer.start()
