"""Every page of a site, computed ahead."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

from pruning.data.catalogue import catalogue
from pruning.data.dataset import Dataset
from pruning.data.predictions import Predictions
from pruning.data.summary import describe_shape
from pruning.experiment.experiment import open_experiment
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explorer.handout import is_public, usual_runs, without_host
from pruning.explorer.message import Display
from pruning.explorer.searches import variants
from pruning.lessons import homework, playground, text
from pruning.lessons.course import LESSONS
from pruning.lessons.lesson import Lesson
from pruning.lessons.pages import Page, Prepared, key_of, page_of, playground_page
from pruning.lessons.text import as_html, escaped
from pruning.library.registry import LIBRARIES, LIBRARY
from pruning.parameters import SEED, Choice, Number, Parameter
from pruning.progress import Progress

DATASETS = ("vehicle", "glass", "credit-g")
EXPLORE = "explore"
_LIBRARIES = ("heterogeneous", "homogeneous")
_LIBRARY_HELP = "Heterogeneous has five kinds of model, and homogeneous only bagged trees."
# What the explorer can take from a lesson's link. The rest decides which page that leads to.
_OF_A_VIEW = ("method", "size", "step", "view")

Maker = Callable[[Progress], Iterator[Page]]


@dataclass
class Contents:
    """`datasets` stand before the usual ones. Making the pages fills in the homework's `key`."""

    datasets: Sequence[Dataset | Predictions]
    seeds: int
    students: int = 0
    with_rows: bool = False
    key: list[dict[str, object]] = field(default_factory=list)

    def pages(self, progress: Progress) -> Iterator[Page]:
        """Each piece of work has a rough number of seconds, for the progress bar."""
        work = [*self._playground(), *self._lessons(), *self._explorer(), *self._homework()]
        progress.begin("Building the site", sum(seconds for _, seconds, _ in work))
        for name, seconds, make in work:
            progress.stage = name
            # The steps within a piece are too many and too quick to tell of.
            yield from make(Progress())
            progress.advance(seconds)

    def _playground(self) -> Iterator[tuple[str, float, Maker]]:
        draws = range(self.seeds)
        draw = replace(playground.DRAW, high=draws[-1])

        def make(values: Sequence[Any], progress: Progress) -> Iterator[Page]:
            yield playground_page(values, draw, progress)

        choices = playground.SHAPE, playground.MIXING, playground.ROWS
        for values in product(*(choice.labels for choice in choices), draws):
            yield playground.LABEL, 0.3, partial(make, values)

    def _lessons(self) -> Iterator[tuple[str, float, Maker]]:
        for lesson in LESSONS.values():
            yield f"The lesson “{lesson.label}”", 5, partial(_with_examples, lesson)

    def _explorer(self) -> Iterator[tuple[str, float, Maker]]:
        data = {each.name: each for each in self.datasets}
        names = list(dict.fromkeys([*data, *DATASETS]))
        own = [name for name, library in LIBRARIES.items() if library.fingerprint]
        libraries = {name: LIBRARIES[name].label for name in (*_LIBRARIES, *own)}
        seeds = {str(seed): str(seed) for seed in range(self.seeds)}
        controls = [
            Choice("dataset", "Dataset", "What the models learn.", names[0], {n: n for n in names}),
            replace(LIBRARY, labels=libraries, default=_LIBRARIES[0], help=_LIBRARY_HELP),
            Choice(SEED.name, SEED.label, SEED.help, "0", seeds),
        ]

        def make(name: str, library: str, seed: str, progress: Progress) -> Iterator[Page]:
            kind = {} if isinstance(data.get(name), Predictions) else {"library": library}
            experiment = open_experiment(data.get(name, name), seed=int(seed), **kind)
            runner, result = experiment.runner, experiment.run(progress=progress)
            state = key_of([name, library, seed])
            yield _explorer_page(EXPLORE, runner, result, progress, controls, state, self.with_rows)

        for values in product(names, libraries, seeds):
            yield f"The explorer on {values[0]}", 4, partial(make, *values)

    def _homework(self) -> Iterator[tuple[str, float, Maker]]:
        student = Number(
            "student", "Student number", "The one that you were given.", 1, 1, self.students, 1
        )
        screened = homework.variants()

        def make(number: int, progress: Progress) -> Iterator[Page]:
            runner, result, answers = next(screened)
            self.key.append({"student": number} | answers)
            script = text.load(homework.NAME, answers | {"models": len(result.library)})
            runs = [run for run in variants(result.settings) if run.method.startswith("FS")]
            stage = without_host(runner, result, runs, progress, Display(view="models"))
            state = {name: as_html(script.section(name)) for name in ("idea", "note")}
            states, figures = {number: state | {"figure": 0}}, [{"explorer": stage}]
            yield page_of(homework.NAME, script.title, [student], states, figures, script.problems)

        for number in range(1, self.students + 1):
            yield "Homework", 0.7, partial(make, number)


def _with_examples(lesson: Lesson, progress: Progress) -> Iterator[Page]:
    """The lesson, and a page of the explorer for each library that its links lead to."""
    prepared = Prepared(lesson, progress)
    page, examples = prepared.page(), dict[Settings, str]()
    for state, commentary in zip(
        page["states"].values(), prepared.commentaries.values(), strict=True
    ):
        settings = commentary.settings
        if (setup := settings.with_method("V")) not in examples:
            examples[setup] = f"{page['name']}-example-{len(examples) + 1}"
            yield _explorer_page(examples[setup], Runner(), Runner().run(settings), progress)
        view = {name: text for name, text in state["query"].items() if name in _OF_A_VIEW}
        state["query"] = {"page": examples[setup]} | {k: v for k, v in view.items() if v != "auto"}
    yield page


def _explorer_page(
    name: str,
    runner: Runner,
    result: Result,
    progress: Progress,
    controls: Sequence[Parameter] = (),
    state: str = "",
    with_rows: bool = False,
) -> Page:
    settings, is_ours = result.settings, is_public(runner, result.settings)
    stage = without_host(runner, result, usual_runs(settings), progress, None, is_ours or with_rows)
    if is_ours:
        entry = catalogue()[settings.dataset]
        about, credit = entry.description, f"{entry.credit.rstrip('.')}. {entry.terms}"
    else:
        about, credit = describe_shape(runner.source(settings).data), ""
    note = f"{settings.describe_library()}. {credit}"
    words = {"idea": as_html(escaped(about)), "note": as_html(escaped(note)), "figure": 0}
    title = f"Ensemble pruning on {settings.dataset}"
    return page_of(name, title, controls, {state: words}, [{"explorer": stage}])
