"""`pruning handout`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pruning.cli.run_flags import RunFlags, with_run_flags
from pruning.cli.source import Data, Reading, open_data, with_reading_options
from pruning.explorer.handout import handout as handout_of
from pruning.explorer.message import HIDE, VIEW, Display, step_of
from pruning.export.naming import file_name
from pruning.export.saving import check_path, write_file
from pruning.terminal import progress_bar, tell

_OUTPUT = Option(
    "--output", "-o", metavar="FILE", help="The html file to write.", show_default="DATA.html"
)
_ROWS_HELP = "Include the labels of your own file's rows, and its features if it has just two."


@with_run_flags
@with_reading_options
def handout(
    data: Data,
    *,
    output: Annotated[Path | None, _OUTPUT] = None,
    flags: RunFlags,
    step: Annotated[int | None, Option(help="Open at this step of the search, from 1.")] = None,
    hide: Annotated[bool, Option("--hide", help="Open with the answer hidden.")] = False,
    view: Annotated[
        str, Option(metavar="NAME", help="Open on curves or on models.")
    ] = VIEW.default,
    rows: Annotated[bool, Option("--rows", help=_ROWS_HELP)] = False,
    reading: Reading,
) -> None:
    """Write the explorer as one file that needs no network."""
    view = VIEW.check(view)
    source = open_data(data, reading)
    path = output or Path(file_name(source.name, "html"))
    check_path(path, endings=["html"])
    experiment = flags.prepare(source)
    with progress_bar() as progress:
        result = flags.run(experiment, progress)
        step = step_of(len(result.selection.ensembles)).check(step)
        display = Display(step, hide="answer" if hide else HIDE.default, view=view)
        content = handout_of(experiment.runner, result, display, progress=progress, with_rows=rows)
    write_file(path, content)
    tell(f"Wrote {path} ({len(content) / 1e3:,.0f} kB).")
