"""Every method by name. Controls, `--help`, studies and the common tests all read this."""

import re
from difflib import get_close_matches

from pruning.errors import InputError
from pruning.methods.greedy import Greedy, Variant
from pruning.methods.method import Method
from pruning.registry import Registry
from pruning.search.measures import MEASURES, STUDY_MEASURES

_FILES = [
    "greedy",
    "reinforcement",
    "auto",
    "baselines",
    "fusion_and_stacking",
    "caruana",
    "thinning",
    "exhaustive",
    "evolutionary",
    "orderings",
    "hand_picked",
]
# The EPRL paper's name for forward selection.
ALIASES = {"FS": "FSACC"}
# Other papers' names for what is nearest here. A user's own method may take any of them.
_IN_THE_LITERATURE = {
    "RE": "FSACC",
    "CC": "FSCOM",
    "MDSQ": "FSMAR",
    "UWA": "FSFSD",
    "ES": "CARUANA",
    "PEP": "PARETO",
    "GASEN": "GENETIC",
}


class _Methods(Registry[Method]):
    def lookup(self, name: str) -> Method | None:
        found = super().lookup(ALIASES.get(name.strip().upper(), name))
        # A plug-in's search in another direction or on another set, as a sweep names it.
        varied = re.fullmatch(r"(.+)-([FB])([STC])", name)
        if not found and varied and isinstance(base := super().lookup(varied[1]), Greedy):
            return base.varied("forward" if varied[2] == "F" else "backward", varied[3], None)
        return found

    def find(self, given: str | Method) -> Method:
        if isinstance(given, str) and not self.lookup(given):
            given = _IN_THE_LITERATURE.get(given.strip().upper(), given)
        return super().find(given)

    def _unknown(self, given: object) -> InputError:
        if callable(given):
            return InputError(
                "A function is not a method yet. Wrap it in pruning.Greedy, pruning.Ordering, "
                "pruning.Search or pruning.Weighting."
            )
        close = get_close_matches(str(given).strip().upper(), self, 1)
        return InputError(
            f"Unknown method {given!r}.{''.join(f' Did you mean {name!r}?' for name in close)} "
            f"Choose from: {', '.join(method.name for method in named_methods())}; or a greedy "
            "name such as FSFSD or BTCON, made of a direction (F, B), an evaluation set (S, T, C) "
            f"and a measure ({', '.join(MEASURES).upper()}). {self.IF_OWN}"
        )


METHODS = _Methods("method", Method, __package__, _FILES)
PAPER_VARIANTS = tuple(
    method.name
    for method in METHODS.values()
    if isinstance(method, Variant)
    and method.measure in STUDY_MEASURES
    and method.evaluation_set != "C"
)


def find_method(given: str | Method) -> Method:
    """The method itself, or the one of that name in any letter case."""
    return METHODS.find(given)


def named_methods() -> list[Method]:
    """Those whose names are not spelled from a direction, an evaluation set and a measure."""
    return [method for method in METHODS.values() if not isinstance(method, Variant)]
