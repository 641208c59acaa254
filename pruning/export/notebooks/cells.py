"""The cells of a notebook that repeats a run, a repeat or a sweep.

Users' text goes into it only as Python string literals, never into Markdown or comments. Their
own functions go in as they wrote them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pruning.comparison.method_entries import write_entry
from pruning.comparison.overview import Overview
from pruning.comparison.sweep import Sweep
from pruning.data.wording import counted
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.export.naming import file_name, result_file_name
from pruning.export.notebooks.values_as_code import CodeWriter, bracketed, call
from pruning.export.view import View
from pruning.fingerprint import fingerprint
from pruning.library.estimators import Library
from pruning.methods.user_function import UserMethod
from pruning.search.metrics import ACCURACY

if TYPE_CHECKING:
    from pruning.comparison.findings import Findings
    from pruning.data.dataset import Origin

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
_TRAIN = (
    "## Train a library and prune it\n\n"
    "The seed fixes the split of the rows, the training and the search."
)
_PRUNE = (
    "## Prune the models\n\n"
    "The seed fixes the search, and the split of the rows if the table has none."
)
_KEEP_MODELS = (
    "This scikit-learn pipeline holds only the selected models. It takes raw rows and returns the "
    "original labels."
)
_KEEP_COLUMNS = "These are the columns of the models to keep."

_Cell = tuple[str, str]


def notebook(result: Result, view: View) -> bytes:
    """A notebook that repeats one run, and ends on the picture that `view` describes."""
    script, method, settings = CodeWriter(), result.method, result.settings
    _check_unchanged([(settings, result.selection.fingerprint)])
    arguments, written = script.each(settings.experiment_arguments), script.write(method)
    options = script.each(_metric(settings) | dict(settings.options))
    pins = [_repeating(pin, settings, script) for pin in view.pins]
    data, experiment, run, model = map(script.variable, ("data", "experiment", "result", "model"))
    kind, heading = "Experiment", _TRAIN
    use = _KEEP_MODELS, f"{model} = {run}.to_estimator()\n{model}.predict({data}.features.head())"
    if not settings.can_train:
        kind, heading = "PredictionExperiment", _PRUNE
        use = _KEEP_COLUMNS, f"[{data}.models[position] for position in {run}.selected]"
    making = call(f"{experiment} = pruning.{kind}", data, **arguments)
    running = call(f"{run} = {experiment}.run", written, **options)
    is_own = isinstance(method, UserMethod) and written != repr(method.name)
    write = result.metric.write
    return _assemble(
        [
            *_opening(
                "Your own method" if is_own else f"{method.label}\n\n{method.summary}", "one run"
            ),
            *_data(data, settings, result.origin, script),
            *_own_parts(script),
            ("words", f"{heading} Press **Play** to watch the search."),
            ("code", f"{making}\n{running}\n{run}"),
            (
                "words",
                f"When this notebook was made, the run kept **{counted(result.size, 'model')}**, "
                f"whose {result.metric.label} was **{write(result.score(rows='evaluation'))}** on "
                f"the rows that guided the choice and **{write(result.score())}** on the test "
                "rows.",
            ),
            _self_check(f"{run}.selected.tolist()", result.selected.tolist(), script),
            ("code", f'{run}.size, {run}.score(rows="evaluation"), {run}.score()'),
            ("words", "## The selected models"),
            ("code", f"{run}.members"),
            ("words", "## Every step of the search"),
            ("code", f"{run}.curves"),
            *_figure(run, name_of(result, "png"), view, script, [pin(data) for pin in pins]),
            ("words", f"## Use the ensemble\n\n{use[0]}"),
            ("code", use[1]),
        ]
    )


def findings_notebook(found: Findings, view: View) -> bytes:
    """A notebook with the one call of `repeat` or `sweep` that gives these runs."""
    script, comparison = CodeWriter(), found.comparison
    entries = comparison.entries.values()
    _check_unchanged([(run.settings, run.fingerprint) for entry in entries for run in entry.runs])
    seeds = list(dict.fromkeys(run.seed for run in comparison.first.runs))
    if isinstance(found, Sweep):
        kind, settings, (given, named) = "sweep", found.settings, _of_a_sweep(found)
    elif isinstance(found, Overview):
        kind, settings = "sweep", found.settings
        given, named = [settings.parts.method], settings.changed_options
    else:
        kind, settings, (given, named) = "repeat", comparison.first.settings, _of_a_repeat(found)
    named |= {"folds": settings.fold[1]} if settings.fold else {}
    named = {"seeds": seeds, **settings.experiment_arguments, **_metric(settings), **named}
    del named["seed"]
    positional, keywords = list(map(script.write, given)), script.each(named)
    data, name = script.variable("data"), script.variable("found")
    making = call(f"{name} = pruning.{kind}", data, *positional, **keywords)
    about = "What a parameter does" if kind == "sweep" else "Methods compared on the same splits"
    score = f"test_{comparison.metric.name}"
    means = found.summary[score].round(6).tolist()
    return _assemble(
        [
            *_opening(about, f"a {'sweep' if kind == 'sweep' else 'comparison'}"),
            *_data(data, settings, found.origin, script),
            *_own_parts(script),
            ("words", "## The runs\n\nEach seed fixes a split of the rows, and the training."),
            ("code", f"{making}\n{name}"),
            _self_check(f"{name}.summary[{score!r}].round(6).tolist()", means, script),
            ("words", "## Every run, with its link to the app"),
            ("code", f"{name}.runs"),
            *_figure(name, name_of(found, "png"), view, script),
        ]
    )


def _repeating(pin: Result, shown: Settings, script: CodeWriter) -> Callable[[str], str]:
    """What writes an expression for a pinned run, given the name of the notebook's data."""
    settings = pin.settings
    kind = "Experiment" if settings.can_train else "PredictionExperiment"
    arguments = script.each(settings.experiment_arguments)
    options = script.each(_metric(settings) | settings.changed_options)
    running = call(".run", script.write(pin.method), **options)
    other = None if settings.dataset == shown.dataset else repr(settings.dataset)
    return lambda data: call(f"pruning.{kind}", other or data, **arguments) + running


def _check_unchanged(runs: list[tuple[Settings, str]]) -> None:
    """Raise unless the user's code is as some run, given with its method's fingerprint, left it."""
    then = {code for _, code in runs}
    parts = [settings.parts for settings, _ in runs]
    changed: list[Any] = [m for m in {p.method for p in parts} if m.fingerprint not in then]
    for library in {p.library for p in parts if isinstance(p.library, Library)}:
        if not library.fingerprint.startswith(fingerprint(library.estimators)):
            changed.append(library)
    if changed:
        raise InputError(
            f"The code of {changed[0].name}, or a value that it uses, has changed since this run, "
            "so a notebook would give another answer. Run it again, and save that."
        )


def _self_check(expression: str, answer: list[Any], script: CodeWriter) -> _Cell:
    importing, warn = script.importing("warnings", "warn")
    words = "This differs from the saved answer. The data, your code or a package has changed."
    return "code", f"{importing}\n\nif {expression} != {answer}:\n    {warn}({words!r})"


def name_of(source: Result | Findings, ending: str) -> str:
    if isinstance(source, Result):
        return result_file_name(source, ending)
    kind = type(source).__name__.lower()
    return file_name(f"{source.comparison.first.settings.dataset}-{kind}", ending)


def _of_a_repeat(found: Findings) -> tuple[list[Any], dict[str, Any]]:
    methods, labels = {}, []
    for name, entry in found.comparison.entries.items():
        method, options = entry.settings.parts.method, entry.settings.changed_options
        methods[name] = (method, options) if options else method
        labels.append(write_entry(method, options))
    listed = list(methods.values()) if labels == list(methods) else methods
    return [listed], {"reference": found.reference}


def _of_a_sweep(found: Sweep) -> tuple[list[Any], dict[str, Any]]:
    across, grid = found.axes[0], {axis.parameter.name: list(axis.values) for axis in found.axes}
    chosen = {**found.settings.changed_options, **found.fixed}
    options = {name: value for name, value in chosen.items() if name not in grid}
    reference = across.values[across.labels.index(found.reference_in(found.in_focus))]
    return [found.settings.parts.method, grid], options | {"reference": reference}


def _metric(settings: Settings) -> dict[str, Any]:
    return {} if settings.parts.metric == ACCURACY else {"metric": settings.parts.metric}


def _assemble(cells: list[_Cell]) -> bytes:
    from nbformat import v4, writes  # Late: it is slow to import.

    makers = {"words": v4.new_markdown_cell, "code": v4.new_code_cell}
    made = [makers[kind](text, id=f"cell-{n}") for n, (kind, text) in enumerate(cells, start=1)]
    return writes(v4.new_notebook(cells=made, metadata=_METADATA)).encode()


def _opening(heading: str, what: str) -> list[_Cell]:
    return [
        (
            "words",
            f"# {heading}\n\nThis notebook repeats {what} of Ensemble Pruning Explorer. Run it in "
            "an environment where that package is installed.",
        ),
        ("code", "import pruning"),
    ]


def _data(data: str, settings: Settings, origin: Origin | None, script: CodeWriter) -> list[_Cell]:
    if origin is None:
        loading = call(f"{data} = pruning.load_dataset", repr(settings.dataset))
        return [("words", "## The data"), ("code", f"{loading}\n{data}")]
    reading, arguments = f"{data} = pruning.{origin.function}", script.each(origin.arguments)
    if origin.more_files or "truth" in origin.arguments:
        files = repr([origin.file, *origin.more_files])
        return [
            (
                "words",
                "## The data\n\nYour files are not inside this notebook. Put them beside it.",
            ),
            ("code", f"{call(reading, files, **arguments)}\n{data}"),
        ]
    return [
        (
            "words",
            "## The data\n\nYour file is not inside this notebook. Put it in the same folder, or "
            "type its path when asked.",
        ),
        (
            "code",
            "from pathlib import Path\n\n"
            f"path = Path({origin.file or 'data.csv'!r})\n"
            "if not path.is_file():\n"
            '    path = Path(input(f"Where is {path.name}? ").strip())\n\n'
            f"{call(reading, 'path', **arguments)}\n{data}",
        ),
    ]


def _own_parts(script: CodeWriter) -> list[_Cell]:
    cells = []
    if script.missing:
        blanks = [f"{name} = ...  # Your {kind}." for name, kind in script.missing.items()]
        reminder = f"Define {', '.join(script.missing)} above, and then delete this line."
        cells += [
            (
                "words",
                "## Yours to define\n\nThe run used some things that could not be written as "
                "code. Define each in the next cell as it was then.",
            ),
            ("code", "\n".join([*blanks, f"raise NotImplementedError({reminder!r})"])),
        ]
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    if code := "\n\n\n".join(filter(None, ["\n".join(imports), *script.statements])):
        cells += [
            ("words", "## Your own parts\n\nAs they were when the run was made."),
            ("code", code),
        ]
    return cells


def _figure(
    variable: str, name: str, view: View, script: CodeWriter, pins: Sequence[str] = ()
) -> list[_Cell]:
    pinned = {"pins": bracketed("[", pins, "]")} if pins else {}
    saving = call("pruning.save", variable, repr(name), **script.each(view.arguments()), **pinned)
    importing, image = script.importing("IPython.display", "Image")
    return [
        (
            "words",
            "## The figure as a file\n\nFor another format, end the name in `.pdf`, `.svg` or "
            "`.html`, and for the table in `.tex` or `.csv`. For another size, give "
            '`preset="slide"`, `"column"` or `"page"`, or a `width` and `height` in inches.',
        ),
        ("code", f"{importing}\n\n{saving}\n{image}({name!r}, width=900)"),
    ]
