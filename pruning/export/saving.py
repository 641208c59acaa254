"""Writing whatever can be drawn to a file, in the format that the file's ending names."""

from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from pruning.charts.run.search import SCALE
from pruning.errors import InputError, check_among, check_type
from pruning.export.ensemble import pack
from pruning.export.formats import FORMATS, View
from pruning.export.latex import as_latex
from pruning.export.presets import SCREEN
from pruning.export.safe_writing import check_destination
from pruning.export.safe_writing import write_file as write_file
from pruning.export.subjects import Subject, subject_of
from pruning.export.tables import CaptionedTable, as_csv, columns_of
from pruning.progress import Progress

ENDINGS = (*FORMATS, "tex", "ipynb", "joblib")


def save(
    result: Any,
    path: str | PathLike[str],
    *,
    preset: str = SCREEN.name,
    step: int | None = None,
    heading: bool = True,
    scale: str = SCALE.default,
    width: float | None = None,
    height: float | None = None,
    font_size: float | None = None,
    title: str | None = None,
    panels: str | Collection[str] | None = None,
    hide_later: bool = False,
    steps: Collection[int] | None = None,
    seconds: float | None = None,
    pins: Any = (),
    without: str | Collection[str] = (),
) -> None:
    """Write a figure, a table, a notebook that repeats a run, or a fitted ensemble.

    Parameters
    ----------
    result
        A Result; a list of them, which are overlaid; what `compare`, `repeat`, `sweep` or `blend`
        returns; or a figure from one of their `plot` methods, which you may have restyled.
    path : str or path
        The ending sets the format: png, svg, pdf, html or gif for the figure, tex or csv for the
        table, ipynb for a notebook, and joblib for a Result's fitted ensemble.
    preset : {"screen", "slide", "column", "page"}
        The size of a picture. The last two are one column and both columns of a paper.
    step : int, optional
        The step of the animation to show, counted from 1. By default, the finished figure.
    heading : bool
        Whether a picture has the title and the settings above it.
    scale : {"log", "linear"}
        The horizontal axis of a search.
    width, height : float, optional
        In inches, in place of the preset's. A width with no preset gives a figure for print.
    font_size : float, optional
        In points. No text is smaller. For print it is 8 by default.
    title : str, optional
        In place of a picture's title or a table's caption. With "" a picture has no heading.
    panels : list of str, optional
        Which parts to draw. A Result has "curves" and "families", by default both if the size has
        room; "models" and "votes"; and "kappa_error", "diversity" and "margins". A list of Results
        has "curves" and "evaluation", and a blend "weights" and "scores".
        Of ranks, a repeat or a sweep, name one chart, as for its `plot`.
    hide_later : bool, default=False
        Show nothing of what comes after the step, so that a class can predict it.
    steps : (int, int), optional
        The first and the last step of a GIF.
    seconds : float, optional
        How long a GIF plays. By default up to 15.
    pins : list of Result, optional
        Runs to draw behind a Result's curves, as the explorer's Pin does.
    without : list of {"evaluation", "test", "chance"}, optional
        Curves of a Result to leave out. "chance" is the band of random orders.

    Examples
    --------
    >>> import pathlib, tempfile, pruning
    >>> result = pruning.Experiment("iris", models=20).run("FSFSD")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "search.pdf")
    ...     save(result, path, width=3.4, height=2.2, title="", panels=["curves"])
    ...     path.read_bytes()[:4]
    b'%PDF'
    """
    shown = {name: value for name, value in locals().items() if name not in ("result", "path")}
    save_as(result, path, View.of(**shown))


def check_path(path: Path, inputs: Iterable[Path] = (), endings: Collection[str] = ENDINGS) -> str:
    """The ending of `path`, once it is clear that such a file can go there."""
    ending = check_among("file ending", path.suffix.lower().lstrip("."), endings)
    check_destination(path, inputs)
    return ending


def save_as(
    thing: Any, path: str | PathLike[str], view: View, progress: Progress | None = None
) -> list[str]:
    """Returns what the user should know about the file."""
    subject = subject_of(thing)
    check_type("path", path, str | PathLike, "the name of a file, such as 'figure.pdf'")
    ending = check_path(path := Path(path))
    if ending != "joblib":
        write_file(path, _content(subject, ending, view, progress))
        return []
    if subject.result is None:
        raise InputError("Only a Result has a fitted ensemble. Save one, or choose another ending.")
    ensemble = pack(subject.result, progress)
    write_file(path, ensemble.content)
    return [ensemble.needs]


def _content(subject: Subject, ending: str, view: View, progress: Progress | None) -> bytes:
    chart = subject.chart(view)
    if ending == "ipynb":
        if subject.notebook is None:
            raise InputError(
                "Only a Result, a repeat or a sweep can be written as a notebook. Save one of "
                "those, or choose another ending."
            )
        FORMATS["png"].check(chart, view)  # The notebook saves that picture.
        return subject.notebook(view)
    if ending == "tex":
        caption = ". ".join(filter(None, [chart.title, chart.caption]))
        table = CaptionedTable(columns_of(chart.table), f"{caption}.", chart.name)
        table = subject.table() if subject.table else table
        return as_latex(table._replace(caption=view.title or table.caption))
    if ending == "csv" and subject.numbers and not view.panels:
        return as_csv(subject.numbers())
    return FORMATS[ending].render(chart, view, progress)
