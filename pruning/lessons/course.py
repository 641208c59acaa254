"""The lessons in order."""

from importlib import import_module
from itertools import pairwise

from pruning.lessons import playground
from pruning.lessons.lesson import Lesson
from pruning.parameters import Choice

_FILES = ("voting", "boundary", "lattice", "measures", "overfitting", "ties", "shrinking", "agent")

LESSONS: dict[str, Lesson] = {
    name: import_module(f"pruning.lessons.{name}").LESSON for name in _FILES
}
OPEN_LESSON = Choice(
    "lesson",
    "Lesson",
    "The lessons build on each other, but each stands alone.",
    playground.NAME,
    {playground.NAME: playground.LABEL}
    | {
        name: f"{number} · {row.label}"
        for number, (name, row) in enumerate(LESSONS.items(), start=1)
    },
)


def after_lesson(name: str) -> str:
    """The name of the lesson that follows, or "" if none does."""
    return dict(pairwise(OPEN_LESSON.labels)).get(name, "")
