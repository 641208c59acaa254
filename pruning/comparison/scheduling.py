"""The one way to repeat: settings × seeds become tasks, and workers turn tasks into outcomes."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from pruning.comparison.run import PairedRun, Run
from pruning.data.split import FOLDS
from pruning.errors import InputError, describe_fault
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.library.cache import MEBIBYTE, Cache
from pruning.library.recipe import software
from pruning.library.training_need import TrainingNeed
from pruning.parameters import SEED
from pruning.progress import Cancelled, Progress
from pruning.search.parameters import SIZE

# For the progress bar: training this many models takes about as long as one search.
_MODELS_A_SEARCH = 5
_MODELS_TO_REHEARSE = 10
_REHEARSALS = Cache(16 * MEBIBYTE)  # Apart, so that no timed library is a rehearsed one.
_rehearsed: set[str] = set()


class Refusal(str):
    """Why a run could not be made."""


@dataclass(frozen=True, eq=False)
class Task:
    """A study's runs to make together, with all that another machine needs, and a rough `cost`."""

    runner: Runner
    cells: tuple[Settings, ...]
    cost: float
    software: dict[str, str]

    def refused(self, reason: str) -> list[Any]:
        return [Refusal(reason)] * len(self.cells)


# Each task as it finishes, with an outcome or a Refusal for each of its cells.
Finished = Generator[tuple[Task, list[Any]], None, None]
Workers = Callable[[Sequence[Task], Progress], Finished]


def run_task(task: Task, progress: Progress | None = None) -> list[Any]:
    """A Run or a Refusal for each of its cells."""
    if not software().items() <= task.software.items():
        return task.refused(
            f"A worker has {software()} and this study needs {task.software}. "
            "Install the same versions on every machine."
        )
    for cell in task.cells:
        _rehearse(task.runner, cell)
    return [_outcome(task.runner, cell, Run.of, progress) for cell in task.cells]


def _outcome(
    runner: Runner, cell: Settings, keep: Callable[[Result], Any], progress: Progress | None
) -> Any:
    """What `keep` takes of a run's Result, which is too large to hold by the thousand."""
    try:
        return keep(runner.run(cell, progress))
    except Cancelled:
        raise
    except Exception as error:  # A run that fails stops no other.
        return Refusal(describe_error(error))


def _rehearse(runner: Runner, cell: Settings) -> None:
    """Run a method on a few models once a process, so that loading its code is not timed."""
    if (key := repr((cell.library, cell.method, cell.options, cell.metric))) not in _rehearsed:
        _rehearsed.add(key)
        options = {name: value for name, value in cell.options if name != SIZE.name}
        few = replace(cell, models=min(cell.models, _MODELS_TO_REHEARSE), subset=None)
        _outcome(
            Runner(runner.data, _REHEARSALS),
            few.with_method(cell.parts.method, **options),
            Run.of,
            None,
        )


def in_this_thread(
    tasks: Sequence[Task], progress: Progress, most_seconds: float = math.inf
) -> Finished:
    """One task at a time, each training on all the cores. None is begun after `most_seconds`."""
    deadline = time.monotonic() + most_seconds
    for number, task in enumerate(tasks, start=1):
        if time.monotonic() >= deadline:
            return
        with progress.part(f"Run {number} of {len(tasks)}", task.cost) as nested:
            outcomes = run_task(task, nested)
        yield task, outcomes


def run_cells(
    runner: Runner,
    cells: Sequence[Settings],
    progress: Progress,
    keep: Callable[[Result], Any] = PairedRun.of,
    *,
    remember: bool = False,
) -> dict[Settings, Any]:
    """Each cell's outcome, published as it comes.

    With `remember`, Runs go into the runner's cache, and one that is there is not made again.
    """
    outcomes: dict[Settings, Any] = dict(finished(runner, cells)) if remember else {}
    waiting = [cell for cell in cells if cell not in outcomes]
    progress.begin("Getting ready")
    if waiting:
        runner.source(waiting[0])  # If the data cannot be had, say so once.
    trainings = {c: n for c, n in models_to_train(waiting).items() if not runner.is_trained(c)}
    costs = {cell: 1 + trainings.get(cell, 0) / _MODELS_A_SEARCH for cell in waiting}
    progress.begin("Getting ready", sum(costs.values()))
    for number, cell in enumerate(waiting, start=1):
        with progress.part(f"Run {number} of {len(waiting)}", costs[cell]) as nested:
            outcomes[cell] = _outcome(runner, cell, keep, nested)
        if remember and isinstance(outcomes[cell], PairedRun):
            runner.cache.put(_key(runner, cell), outcomes[cell])
        progress.publish(dict(outcomes))
    return outcomes


def finished(runner: Runner, cells: Iterable[Settings]) -> dict[Settings, PairedRun]:
    """The runs among `cells` that need no more work."""
    return {cell: run for cell in cells if (run := runner.cache.peek(_key(runner, cell)))}


def schedule(variants: Iterable[Settings], seeds: Sequence[int]) -> list[Settings]:
    """Every variant for one seed, then for the next, so that a whole picture comes early."""
    by_split = zip(*(splits(one, seeds) for one in variants), strict=True)
    return list(dict.fromkeys(chain.from_iterable(by_split)))


def splits(variant: Settings, seeds: Sequence[int]) -> list[Settings]:
    """A variant's settings for each seed and, if it tests on a fold, for each of that seed's."""
    count = variant.fold[1] if variant.fold else 0
    folds: list[Any] = [(fold, count) for fold in range(count)] or [None]
    return [replace(variant, seed=seed, fold=fold) for seed in seeds for fold in folds]


def seeds_from(first: int, count: int) -> list[int]:
    return [(first + offset) % int(SEED.high + 1) for offset in range(count)]


def models_to_train(cells: Iterable[Settings]) -> dict[Settings, int]:
    """For the first cell of each training, how many models that takes."""
    firsts: dict[tuple[Any, TrainingNeed], Settings] = {}
    for cell in cells:
        whole = tuple((cell.library_arguments | {"subset": None, "fold": cell.fold}).items())
        firsts.setdefault((whole, cell.need), cell)
    return {
        cell: cell.models * (FOLDS if need.evaluation_set == "C" or need.fold_accuracies else 1)
        for (_, need), cell in firsts.items()
    }


def describe_error(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else describe_fault(error)


def _key(runner: Runner, cell: Settings) -> tuple[Any, ...]:
    return "run", runner.key(cell), cell
