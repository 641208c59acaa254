"""`pruning study`."""

import gzip
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pruning.cli.plugins import Plugins
from pruning.errors import InputError
from pruning.export.presets import find_preset
from pruning.export.safe_writing import write_file
from pruning.export.tables import as_csv, columns_of
from pruning.paths import is_folder
from pruning.search.metrics import METRICS
from pruning.study.settings_file import PRESETS, find_plan
from pruning.terminal import inert, progress_bar, tell

if TYPE_CHECKING:
    from pruning.comparison.scheduling import Workers
    from pruning.study.study import Study


study = typer.Typer(
    help="Run datasets × libraries × methods × repeats, and report what came of it.",
    no_args_is_help=True,
)

_SETTINGS_HELP = f"A settings file, or a preset: {', '.join(PRESETS)}."
_STORE_HELP = "The file of results, resumed if it exists. By default, the study's name + .jsonl."
_DATA_HELP = "A folder of files such as ada.arff.gz, used in place of downloads from OpenML."
_TO_HELP = "Write every figure here as PDF and PNG, and every table as LaTeX and CSV."
_REFERENCE_HELP = "Count wins, ties and losses against this method, and mark those that differ."
_PRESET_HELP = (
    "One size for all figures, such as slide. By default each is a column or a page wide."
)
_RESULTS_HELP = (
    "A file of results, or a shipped one: greedy-2012, eprl-2009, auto, modern, searches."
)


@study.command()
def run(
    settings: Annotated[str, Argument(help=_SETTINGS_HELP)],
    store: Annotated[Path | None, Option(metavar="FILE", help=_STORE_HELP)] = None,
    data_dir: Annotated[Path | None, Option(metavar="FOLDER", help=_DATA_HELP)] = None,
    workers: Annotated[
        int | None, Option(min=1, help="How many cells run at once. By default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help="In place of the settings' metric.")
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Run a study, or resume or grow it. Exits with 1 if any of it failed."""
    # Late, so that other commands wait for neither pydantic nor pandas.
    from pruning.comparison.run import Run
    from pruning.library.recipe import software
    from pruning.study.run import run_study
    from pruning.study.store import open_store
    from pruning.study.study import Failure

    plan, pool = find_plan(settings), _choose_workers(workers, scheduler)
    if data_dir and not is_folder(data_dir):
        raise InputError(f"{data_dir} is not a folder. Give --data-dir the folder of the files.")
    plan = replace(plan, metric=METRICS.find(metric).name) if metric else plan
    path = store or Path(f"{Path(settings).stem}.jsonl")
    try:
        with open_store(path, plan, software()) as results, progress_bar() as progress:
            if results.cells:
                tell(f"Resuming {path}: {results.finished:,} of {plan.cells:,} cells are there.")

            def announce(records: Sequence[object]) -> None:
                for failure in (record for record in records if isinstance(record, Failure)):
                    tell(str(failure))
                if isinstance(records[0], Run) and not sys.stderr.isatty():
                    tell(f"{results.finished:,} of {plan.cells:,} · {progress.describe()}")

            run_study(results, progress, pool, data_dir, announce)
    except KeyboardInterrupt:
        tell(f"Stopped. Run the same command again to resume from {path}.")
        raise typer.Exit(130) from None
    _print_report(results)
    tell(f"The results are in {path}. The app's Study page draws them.")
    if results.failures:
        tell("Some of the study failed. Run the same command again to retry those parts.")
        raise typer.Exit(1)


@study.command()
def report(
    results: Annotated[str, Argument(help=_RESULTS_HELP)],
    to: Annotated[Path | None, Option(metavar="FOLDER", help=_TO_HELP)] = None,
    alpha: Annotated[float, Option(metavar="A", help="The level of significance.")] = 0.1,
    methods: Annotated[str | None, Option(metavar="A,B", help="Rank only these methods.")] = None,
    reference: Annotated[str | None, Option(metavar="METHOD", help=_REFERENCE_HELP)] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help=_PRESET_HELP)] = None,
) -> None:
    """Print a study's verdicts and tables as Markdown, and write its figures and tables."""
    from pruning.comparison.ranks import check_alpha
    from pruning.study.report import read_methods

    check_alpha(alpha)
    found, size = _find_results(results), find_preset(preset) if preset else None
    chosen = None if methods is None else read_methods(found, methods)
    if reference is not None:
        reference, *others = read_methods(found, reference)
        if others:
            raise InputError("--reference takes one method. Give only that one.")
        chosen = chosen and [*chosen, reference]
    if to:
        from pruning.export.study import write_study

        with progress_bar() as progress:
            count = write_study(found, to, alpha, chosen, size, progress, reference)
        tell(f"Wrote {count} files to {to}")
    _print_report(found, alpha=alpha, methods=chosen, reference=reference)


@study.command()
def export(
    results: Annotated[str, Argument(help=_RESULTS_HELP)],
    file: Annotated[Path, Argument(help="A .csv, or a .jsonl.gz for a small copy to share.")],
) -> None:
    """Write a study's results as a table with a row a run, or as a compressed store."""
    from pruning.export.study import check_beside_study
    from pruning.study.store import as_store
    from pruning.study.tables import run_table

    if not file.name.endswith((".csv", ".jsonl.gz")):
        raise InputError(f"The format of {file} is unknown. End its name in .csv or .jsonl.gz.")
    found = _find_results(results)
    if file.name.endswith(".csv"):
        content = as_csv(columns_of(run_table(found)))
    else:
        content = gzip.compress(as_store(found), mtime=0)
    check_beside_study(found, file, content)
    write_file(file, content)
    tell(f"Wrote {file}")


def _choose_workers(count: int | None, scheduler: str | None) -> "Workers":
    from joblib import cpu_count

    from pruning.study.cluster import on_cluster
    from pruning.study.workers import in_processes

    if scheduler is None:
        return partial(in_processes, count=count or cpu_count())
    if count:
        raise InputError("A cluster has its own workers. Leave out --workers or --scheduler.")
    return partial(on_cluster, address=scheduler)


def _find_results(name_or_path: str) -> "Study":
    from pruning.study.replication.papers import STORED, stored_study
    from pruning.study.store import read_store

    return stored_study(name_or_path) if name_or_path in STORED else read_store(Path(name_or_path))


def _print_report(results: "Study", **choices: Any) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    from pruning.study.report import markdown_report

    text = inert(markdown_report(results, **choices))
    if sys.stdout.isatty():
        Console().print(Markdown(text, hyperlinks=False))
    else:
        print(text, end="")
