"""`pruning run`."""

import json
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from rich.table import Table
from typer import Option

from pruning.charts.run.record import write_interval
from pruning.charts.run.search import PANELS, check_names
from pruning.cli.run_flags import RunFlags, with_run_flags
from pruning.cli.source import Data, Reading, open_data, with_reading_options
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.export.presets import PRESETS, SCREEN
from pruning.export.saving import ENDINGS, check_path, save_as
from pruning.export.view import View
from pruning.methods.registry import find_method
from pruning.search.metrics import ACCURACY
from pruning.terminal import PlainConsole, progress_bar, tell

_EXPORT_HELP = f"Write a file; its ending ({', '.join(ENDINGS)}) says which. Repeatable."
_PRESET_HELP = f"The size of pictures: {', '.join(PRESETS)}."
_PANEL_HELP = f"A part of pictures: {', '.join(PANELS)}. Repeatable."


@with_run_flags
@with_reading_options
def run(
    data: Data,
    *,
    flags: RunFlags,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    export: Annotated[list[Path] | None, Option(metavar="FILE", help=_EXPORT_HELP)] = None,
    preset: Annotated[str, Option(metavar="NAME", help=_PRESET_HELP)] = SCREEN.name,
    step: Annotated[int | None, Option(help="Picture this step of the search, from 1.")] = None,
    heading: Annotated[bool, Option(help="Put the title and settings above pictures.")] = True,
    panel: Annotated[list[str] | None, Option(metavar="NAME", help=_PANEL_HELP)] = None,
    reading: Reading,
) -> None:
    """Train a library or take a table of predictions, prune it, and report the result."""
    view = View.of(preset, step, heading, panels=check_names(panel) if panel else None)
    with _compiling_search(flags.method):
        source = open_data(data, reading)
        for path in export or []:  # A mistake here should not cost a training.
            check_path(path)
        experiment = flags.prepare(source)
        with progress_bar() as progress:
            result = flags.run(experiment, progress)

    # The files come first, so that no trouble with the terminal can cost them.
    failures = _export(result, export or [], view)
    for note in result.notes:
        tell(note)
    if as_json:
        print(json.dumps(_summary(result)))
    else:
        _print_tables(result)
    if failures:
        raise InputError(" ".join(failures))


def _compiling_search(method: str) -> AbstractContextManager[None]:
    """Compile the greedy search, if this method is one, while the library is trained."""
    measure = find_method(method).measure
    if measure is None or measure.rule is None:
        return nullcontext()
    from pruning.jit import compiling_beside  # Late, because Numba is slow to import.

    statement = "import pruning; pruning.greedy([[0, 1], [1, 0]], [0, 1])"
    return compiling_beside("pruning.search.greedy_kernels", statement)


def _export(result: Result, paths: list[Path], view: View) -> list[str]:
    """Write every file that can be written, and return why the others could not."""
    failures = []
    for path in paths:
        try:
            with progress_bar() as progress:
                notes = save_as(result, path, view, progress=progress)
        except InputError as error:
            failures.append(str(error))
        else:
            tell(" ".join([f"Wrote {path}.", *notes]))
    return list(dict.fromkeys(failures))


def _summary(result: Result) -> dict[str, Any]:
    settings = result.settings
    return {
        "dataset": settings.dataset,
        "library": settings.library,
        "method": settings.method,
        "seed": settings.seed,
        "size": result.size,
        "selected": result.selected.tolist(),
        "evaluation_accuracy": result.evaluation_accuracy,
        "test_accuracy": result.test_accuracy,
        "test_balanced_error": result.test_balanced_error,
        "test_roc_area": result.test_roc_area,
        "weights": result.weights[result.selected].tolist(),
        "metric": settings.metric,
        "evaluation_score": result.score(rows="evaluation"),
        "test_score": result.score(),
    }


def _print_tables(result: Result) -> None:
    write, named = result.metric.write, "" if result.metric == ACCURACY else result.metric.title
    scores = Table(
        named,
        "Models",
        "Evaluation",
        "Test",
        "95% interval",
        "Balanced error",
        "ROC area",
        box=None,
    )
    for name, (size, evaluation, test, ends) in result.standings.items():
        score, interval = result.scores[name], write_interval(result.metric, *ends)
        others = f"{score.test_balanced_error:.1%}", f"{score.test_roc_area:.3f}"
        scores.add_row(name, str(size), write(evaluation), write(test), interval, *others)
    members = Table(
        "Model", "Weight", "Family", "Parameters", "Evaluation accuracy", "Test", box=None
    )
    for row in result.members.itertuples():
        accuracies = (f"{value:.1%}" for value in (row.evaluation_accuracy, row.test_accuracy))
        members.add_row(
            str(row.model), f"{row.weight:.4g}", row.family, row.parameters, *accuracies
        )
    console = PlainConsole()
    console.print(result.label, style="bold")
    console.print(result.settings.describe(), "", scores, "", members, sep="\n")
