"""The lessons, prepared once for all the tests."""

from pruning.lessons.course import LESSONS
from pruning.progress import Progress
from pruning.ui.learn.lesson import prepare


def ready(name):
    """Shared with the page, which would otherwise prepare it a second time."""
    return prepare(LESSONS[name], Progress())


def prepared(name):
    return ready(name).numbers
