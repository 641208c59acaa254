"""The names that a link may hold, so that a misspelt one can be told from another page's."""

from collections.abc import Iterable
from difflib import get_close_matches

from pruning.comparison.axes import sweepable
from pruning.methods.registry import METHODS

# Spelled out, since importing every page for its names would slow the first one down.
_BY_PAGE = {
    "explore": "method step scale pins hide view example test_set without",
    "every page": "dataset library models seed selection_share label_noise reading "
    "metric test_share subset train_rows selection_rows overlap",
    "compare": "methods reference seeds colour_by curves_against savings_of",
    "sweep": "sweep against against_value reference_value sweep_view",
    "eprl": "stop_episode episode decision",
    "study": "study study_library study_view study_group study_methods significance "
    "curves_dataset curves_method study_run effect_of effect_on",
    "data": "blend_metric blend_error",
    "learn": "lesson picks shape mixing points draw",
}
# These follow a lesson's name, as Explore has settings that are called the same.
OF_A_LESSON = ("guess", "task", "step", "example", "method", "picked", "then", "test_set")
# Mail and course sites add these to the links that pass through them.
_TRACKING = ("utm_", "fbclid", "gclid")


def known() -> frozenset[str]:
    """The parameters of every page and every method, those of plug-ins too."""
    from pruning.lessons.course import LESSONS, OPEN_LESSON  # Late, as few links need it.

    names = {name for listed in _BY_PAGE.values() for name in listed.split()}
    names.update(lesson.link_name for lesson in LESSONS.values())
    names.update(f"{lesson}_{name}" for lesson in OPEN_LESSON.labels for name in OF_A_LESSON)
    for method in METHODS.values():
        names.update(parameter.name for parameter in method.parameters)
        names.update(f"{name}_values" for name in sweepable(method))
    return frozenset(names)


def complaints(names: Iterable[str]) -> list[str]:
    """A sentence for each of the names that means nothing on any page."""
    return [
        f"The link's {name!r} is not a parameter, so it is ignored.{_hint(name)}"
        for name in sorted(names)
        if name not in known() and not name.startswith(_TRACKING)
    ]


def _hint(name: str) -> str:
    if f"{name}_values" in known():  # It can be swept, but has no parameter of its own.
        return " The method's name sets it, as in method=BTACC."
    close = get_close_matches(name.lower(), known(), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
