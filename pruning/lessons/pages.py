"""A lesson as data: its text and figure for every value of its control.

The script in script/ shows such a page, in the app and on a static site alike.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from pruning.charts.browser.page import playback
from pruning.charts.chart import Chart
from pruning.experiment.runner import Runner
from pruning.explorer.control_descriptions import control_of
from pruning.explorer.handout import without_host
from pruning.explorer.message import Display
from pruning.lessons import playground, text
from pruning.lessons.course import OPEN_LESSON, after_lesson
from pruning.lessons.lesson import Lesson
from pruning.lessons.text import as_html
from pruning.methods.registry import METHODS
from pruning.parameters import Choice, Number, Parameter, as_text
from pruning.progress import Progress

Page = dict[str, Any]

WORDS = {
    "right": "Right.",
    "wrong": "Not so.",
    "answer": "Answer",
    "prompt": "{} of {}",
    "onward": "Next",
    "skip": "Skip",
    "back": "Back",
}
_MODELS = Display(view="models")


class Prepared:
    """A lesson's numbers and figures. Its text is read afresh each time, so that an edit shows.

    Its `positions` are the control's values, or else None and each step from 0.
    """

    def __init__(self, lesson: Lesson, progress: Progress) -> None:
        self.lesson, self.numbers = lesson, lesson.prepare(progress)
        self.chart = cache(self._chart)
        self.positions: list[Any]
        if lesson.control:
            self.positions = _values(lesson.control)
            self.figures = [_plotted(self.chart(value)) for value in self.positions]
        elif lesson.chart:
            self.positions = [None, *range(len(self.chart(None).animation.labels))]
            self.figures = [_plotted(self.chart(None))]
        else:
            result = self.numbers.result
            self.positions = [None, *range(len(result.selection.ensembles))]
            stage = without_host(Runner(), result, [], progress, _MODELS, layout="stage")
            self.figures = [{"explorer": stage}]
        self.commentaries = {position: self.numbers.read(position) for position in self.positions}

    def page(self) -> Page:
        lesson, states, problems = self.lesson, {}, dict[str, None]()
        for number, (position, commentary) in enumerate(self.commentaries.items()):
            script = text.load(lesson.name, commentary.facts)
            question, options = script.question()
            view = {"view": "curves" if lesson.chart else "models"}
            key = as_text(position) if lesson.control else "" if position is None else position + 1
            states[key] = {
                name: as_html(script.section(name, commentary.case))
                for name in ("idea", "reading", "answer", "link", "note")
            } | {
                "question": as_html(question),
                "options": [[as_html(words), is_right] for words, is_right in options],
                "query": commentary.as_query() | view,
                "figure": number if lesson.control else 0,
            }
            title = script.title
            problems |= dict.fromkeys(script.problems)
        controls = [lesson.control] if lesson.control else []
        page = page_of(lesson.name, title, controls, states, self.figures, list(problems))
        return page | {"layout": "lesson"}

    def _chart(self, position: Any) -> Any:
        assert self.lesson.chart is not None
        return self.lesson.chart(self.numbers, *([position] if self.lesson.control else []))


def playground_page(values: Sequence[Any], draw: Number, progress: Progress) -> Page:
    """The playground at these values of its controls, of which the last is `draw`."""
    runner, settings = Runner(), playground.settings_of(*values)
    search = runner.run(settings, progress)
    script = text.load(playground.NAME, playground.facts_of(search))
    stage = without_host(runner, search, [settings], progress, _MODELS, layout="stage")
    stage["usual"] |= {"method": METHODS["HAND"].name, "picked": "none"}
    prompts = [
        {"name": name} | {part: as_html(script.section(part, name)) for part in ("prompt", "done")}
        for name in playground.PROMPTS
    ]
    state = {"idea": as_html(script.section("idea")), "prompts": prompts, "figure": 0}
    controls, states = [*playground.CONTROLS[:-1], draw], {key_of(values): state}
    figures = [{"explorer": stage, "plays": settings.method}]
    page = page_of(playground.NAME, script.title, controls, states, figures, script.problems)
    page["controls"][-1]["kind"] = "another"
    return page


def page_of(
    name: str,
    title: str,
    controls: Sequence[Parameter],
    states: dict[Any, Any],
    figures: list[Any],
    problems: Sequence[str] = (),
) -> Page:
    """A page that has only some of its `states` is one of several, which its host supplies."""
    following = after_lesson(name)
    label = OPEN_LESSON.labels.get(following, "").split(" · ")[-1]
    return {
        "name": name,
        "title": title,
        "layout": "wide",
        "controls": list(map(_control, controls)),
        "states": states,
        "figures": figures,
        "next": following and {"name": following, "text": f"Next: {label}"},
        "problems": problems,
        "words": WORDS,
    }


def key_of(values: Sequence[Any]) -> str:
    """The name of the state in which a page's controls have these values."""
    return "_".join(map(as_text, values))


def _control(parameter: Parameter) -> dict[str, Any]:
    control = control_of(parameter, "setup", "setup")
    if isinstance(parameter, Choice) and len("".join(parameter.labels.values())) < 75:
        return control | {"kind": "buttons"}
    if isinstance(parameter, Number) and parameter.on_steps_only:
        return control | {"kind": "slider", "values": list(map(as_text, _values(parameter)))}
    return control


def _values(control: Parameter) -> list[Any]:
    if isinstance(control, Choice):
        return list(control.labels)
    assert isinstance(control, Number)
    steps = np.arange(control.low, control.high + control.step / 2, control.step)
    return steps.round(9).tolist()


def _plotted(chart: Chart) -> dict[str, Any]:
    wide, narrow = (playback(chart, None, for_a_phone) for for_a_phone in (False, True))
    return {"title": chart.title, "wide": wide, "narrow": narrow}
