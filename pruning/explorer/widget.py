"""The explorer in a notebook."""

import html
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import IPython.display
import traitlets

from pruning.charts.browser.bundling import joined
from pruning.errors import InputError, check_type
from pruning.experiment.experiment import BaseExperiment, open_experiment
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explorer import searches
from pruning.explorer.control_descriptions import form_of, has_control
from pruning.explorer.experiment_choices import Setup
from pruning.explorer.handout import handout
from pruning.explorer.message import SCRIPTS, VIEW, Display, listed, view_of
from pruning.explorer.pins import read_pin, write_pin
from pruning.explorer.result_in_notebook import still_image
from pruning.export.formats import View
from pruning.export.saving import check_path, save_as, write_file
from pruning.methods.method import Method
from pruning.methods.registry import METHODS, find_method
from pruning.progress import Progress
from pruning.search.metrics import METRIC, Metric
from pruning.search.parameters import SIZE

_SECONDS_BETWEEN_REPORTS = 0.2


def explore(
    data: Any = Settings.dataset,
    method: str | Method | None = None,
    *,
    methods: Sequence[str | Method] = (),
    metric: str | Metric = METRIC.default,
    library: Any = None,
    view: str = VIEW.default,
    **options: Any,
) -> "Explorer":
    """The app's explorer as a notebook widget. It needs no server and no network.

    Parameters
    ----------
    data : Experiment, PredictionExperiment, Dataset, Predictions or str
        An experiment, or data on which to make one.
    method : str, Greedy, Ordering or Weighting, optional
        The method that it opens on: by default the first of `methods`, or else "FSFSD".
    methods : list, optional
        Methods of your own, which join the Method control and the handout.
    metric : str, default="accuracy"
        The score that is drawn.
    library : str, Library, list or dict, optional
        As in `Experiment`. By default the experiment's own, or else the heterogeneous one.
    view : {"curves", "models"}
        The view that it opens on.
    **options
        The options of `method`, such as `size`.

    Returns
    -------
    Explorer
        Its `result` is the Result on screen, and `save` writes it as one file.

    Examples
    --------
    >>> import pruning
    >>> experiment = pruning.Experiment("iris", models=20)
    >>> explorer = pruning.explore(experiment, "BSCON", size=5)
    >>> explorer.result.size
    5
    >>> explorer.result = experiment.run("FSACC")
    """
    given = [methods] if isinstance(methods, str | Method) else methods
    own = [find_method(each) for each in given]
    first = find_method(method or next(iter(own), Settings.method))
    experiment = open_experiment(data, **({} if library is None else {"library": library}))
    settings = replace(experiment.settings, metric=metric).with_method(first, **options)
    return Explorer(experiment, settings, own, Display(view=VIEW.check(view)))


class Explorer(anywidget.AnyWidget):
    """What `pruning.explore` returns."""

    _esm = joined(SCRIPTS / "notebook.js")
    # The script's message is in two parts, so that a report of progress does not resend searches.
    records = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)
    request = traitlets.Dict().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # The name of its still picture.

    def __init__(
        self, experiment: BaseExperiment, settings: Settings, own: list[Method], display: Display
    ) -> None:
        super().__init__(still=uuid.uuid4().hex)
        self._setup, self._display = Setup(experiment), display
        self._own: dict[str, Method] = {}
        self._pins: dict[str, Result] = {}
        # JupyterLab delivers the browser's changes on a thread of their own.
        self._lock = threading.RLock()
        for method in (*own, settings.parts.method):
            self._offer(method)
        with _bar_in_the_cell() as progress:
            self._show(experiment.runner.run(settings, progress), progress)

    @property
    def result(self) -> Result:
        """The Result on screen. Set it to another of this data to move the picture."""
        with self._lock:
            return self._result

    @result.setter
    def result(self, result: Result) -> None:
        check_type("result", result, Result, "what an experiment's run method returns")
        with self._lock, self._reporting() as progress:
            self._setup.adopt(result, progress)
            self._offer(result.method)
            self._display = replace(self._display, step=None)
            self._show(result, progress)

    def save(self, path: str | PathLike[str], *, rows: bool = False) -> None:
        """Write what is on screen.

        Parameters
        ----------
        path : str or path
            An html file is a handout: this explorer with the study's twenty variants, EPRL and your
            own methods. Any other ending is as in `pruning.save`.
        rows : bool, default=False
            Let a handout of your own data show the vote on each example. It then holds the
            examples' labels, and their features if there are just two.

        Examples
        --------
        >>> import pruning, tempfile
        >>> explorer = pruning.explore(pruning.Experiment("iris", models=10))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     explorer.save(f"{folder}/iris.html")
        """
        check_type("path", path, str | PathLike, "the name of a file, such as 'handout.html'")
        with self._lock, _bar_in_the_cell() as progress:
            path, result, pins = Path(path), self._result, list(self._pins.values())
            if check_path(path) == "html":
                runner, own = self._setup.runner(result.settings), list(self._own.values())
                write_file(path, handout(runner, result, self._display, own, progress, pins, rows))
            else:
                save_as(result, path, self._view(), progress)

    def _ipython_display_(self) -> None:
        """Show a still picture and then the widget, which hides the picture wherever it runs."""
        with self._lock:
            still = still_image(self._result, self._view(), self.still)
        IPython.display.display_html(still, raw=True)
        data, metadata = self._repr_mimebundle_() or ({}, {})
        IPython.display.display(data, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return f"<Explorer {self._result.settings.describe()}>"

    @traitlets.observe("request")
    def _hear(self, _: object) -> None:
        with self._lock:
            self.state = self.state | {
                "heard": self.request["ticket"],
                "view": self.request["view"],
            }
            try:
                with self._reporting() as progress:
                    self._follow(self.request["view"], progress)
            except InputError as error:
                self._report({"text": str(error), "is_error": True})
            except KeyboardInterrupt:
                self._show(self._result, Progress())

    def _follow(self, view: Mapping[str, str], progress: Progress) -> None:
        method, result = self._own.get(view["method"]) or find_method(view["method"]), self._result
        options = dict(result.settings.options) if method is result.method else {}
        options |= {p.name: p.parse(view[p.name]) for p in method.parameters if has_control(p)}
        settings = self._setup.edited(result.settings, view)
        if isinstance(options.get(SIZE.name), int):  # The library may have shrunk beneath it.
            options[SIZE.name] = min(options[SIZE.name], settings.usable_models)
        settings = settings.with_method(method, **options)
        if settings != result.settings:
            result = self._setup.runner(settings).run(settings, progress)
        display = Display.of(view)
        self._pins = {text: self._pinned(text, result, progress) for text in listed(display.pins)}
        self._display = display
        self._show(result, progress)

    def _pinned(self, text: str, shown: Result, progress: Progress) -> Result:
        """A run that is at hand is not made again from its text, which cannot hold every option."""
        if known := (self._pins | {write_pin(shown.settings): shown}).get(text):
            return known
        settings = read_pin(text, shown.settings, self._own)
        return self._setup.runner(settings).run(settings, progress)

    def _view(self) -> View:
        return self._display.for_export(self._result, list(self._pins.values()))

    def _offer(self, method: Method) -> None:
        if METHODS.get(method.name, method).label != method.label:
            raise InputError(f"There is already a method called {method.name}. Give yours a name.")
        if method.name not in METHODS:
            self._own[method.name] = method

    def _show(self, result: Result, progress: Progress) -> None:
        settings, runner = result.settings, self._setup.runner(result.settings)
        controls, methods = self._setup.controls(settings), [*(dict(METHODS) | self._own).values()]
        classes = result.library.evaluation.classes.tolist()
        form = form_of(methods, len(result.library), classes=classes, setup=controls)
        sent = {
            "setup": repr(runner.key(settings)),
            "form": searches.packed(form),
            "answer": searches.answer(runner, result, progress),
            "pinned": searches.pinned(self._pins.values()),
            "ready": searches.ready(runner, settings, progress),
        }
        query = settings.as_query(in_full=True)
        view = view_of(result.method, dict(settings.options), self._display)
        view |= {control.name: query[control.name] for control in controls}
        self._result = result
        with self.hold_sync():
            self.records, self.state = sent, {"heard": self.state.get("heard"), "view": view}

    def _reporting(self) -> AbstractContextManager[Progress]:
        def show(work: Progress | None) -> None:
            self._report({"text": work.describe(), "fraction": work.fraction} if work else None)

        return _now_and_then(show)

    def _report(self, status: dict[str, Any] | None) -> None:
        self.state = self.state | {"status": status}


@contextmanager
def _now_and_then(show: Callable[[Progress | None], None]) -> Iterator[Progress]:
    """A Progress that is shown once its work has taken a while. At the end, `show` gets None."""
    started = last = time.monotonic()

    def listen(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            show(progress)

    try:
        yield Progress(listen)
    finally:
        if last != started:
            show(None)


@contextmanager
def _bar_in_the_cell() -> Iterator[Progress]:
    """For work that comes before the widget is displayed, or that it does not show."""
    handle, is_displayed = IPython.display.DisplayHandle(), False

    def show(progress: Progress | None) -> None:
        nonlocal is_displayed
        bar = progress and f'<progress value="{progress.fraction:.2f}"></progress> '
        content = {"text/html": bar + html.escape(progress.describe()) if bar and progress else ""}
        if IPython.get_ipython():
            (handle.update if is_displayed else handle.display)(content, raw=True)
            is_displayed = True

    with _now_and_then(show) as progress:
        yield progress
