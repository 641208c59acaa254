"""Running the cells that a study still lacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pruning.comparison.run import Run
from pruning.comparison.scheduling import Task, Workers, describe_error, in_this_thread
from pruning.errors import InputError
from pruning.experiment.runner import Runner
from pruning.library.cache import Cache
from pruning.progress import Progress
from pruning.study.datasets import load
from pruning.study.study import Failure, Record, Study

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset


def run_study(
    study: Study,
    progress: Progress | None = None,
    workers: Workers = in_this_thread,
    data_dir: Path | None = None,
    listener: Callable[[Sequence[Record]], None] = lambda records: None,
) -> Study:
    """Add every missing run to `study`. A failure is recorded, and the rest goes on."""
    progress = progress or Progress()

    def keep(*records: Record) -> None:
        study.add(*records)
        listener(records)

    cache, plan, jobs = Cache(), study.plan, {}
    unfinished = [key for key in plan.cell_keys() if study.missing(key)]
    progress.begin("Loading datasets")
    datasets = _load(study, {key.dataset for key in unfinished}, data_dir, keep, progress)
    runners = {name: Runner(data, cache) for name, data in datasets.items()}
    for key in (key for key in unfinished if key.dataset in datasets):
        shared, methods = plan.settings_of(key), study.missing(key)
        cells = tuple(shared.with_method(entry.method, **entry.options) for entry in methods)
        cost = shared.models * _cost_of_a_model(datasets[key.dataset])
        task = Task(runners[key.dataset], cells, cost, study.software)
        jobs[task] = key, [method.label for method in methods]
    if not jobs:
        return study
    # Repeat by repeat, so that a run cut short has covered the datasets evenly.
    tasks = sorted(jobs, key=lambda task: (jobs[task][0].seed, task.cost))
    progress.begin("Running the study", sum(task.cost for task in tasks))
    with closing(workers(tasks, progress)) as finished:
        for task, outcomes in finished:
            key, labels = jobs[task]
            pairs = list(zip(labels, outcomes, strict=True))
            runs = [
                replace(r, library=key.library, method=m) for m, r in pairs if isinstance(r, Run)
            ]
            reasons = [f"{m}: {r}" if runs else str(r) for m, r in pairs if not isinstance(r, Run)]
            keep(*runs, *(Failure(key.dataset, reason, key) for reason in reasons[:1]))
    return study


def _load(
    study: Study,
    unfinished: set[str],
    data_dir: Path | None,
    keep: Callable[[Record], None],
    progress: Progress,
) -> dict[str, Dataset]:
    datasets = {}
    # A user's file is checked even when it is finished: results of an older file must not pass.
    for entry in [each for each in study.plan.datasets if each.name in unfinished or each.file]:
        progress.check()
        try:
            datasets[entry.name], record = load(entry, data_dir)
        except Exception as error:
            if entry.name in unfinished:
                keep(Failure(entry.name, describe_error(error)))
            continue
        known = study.datasets.get(entry.name)
        if known is None or known.checksum != record.checksum:
            if any(key.dataset == entry.name for key in study.cells):
                raise InputError(
                    f"{entry.name} is not the data that the stored cells ran on: its checksum "
                    "differs. Bring back that copy, or choose another file with --store."
                )
            keep(record)
    return datasets


def _cost_of_a_model(data: Dataset) -> float:
    """Roughly proportional to its time. Kernels and neighbours grow with rows squared."""
    rows, features = data.features.shape
    return 20_000 + rows * (features + 20) * (1 + rows / 10_000)
