"""Links to the challenge of earlier releases, which now open its models in Explore."""

from dataclasses import replace
from string import ascii_uppercase

from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.explorer.message import TEST_SET
from pruning.search.metrics import METRIC
from pruning.ui.shell import url

NAME = "challenge"
_MODELS = 12


def explore_query(sidebar: Settings) -> dict[str, str]:
    """Lead to the challenge's picks in Explore, with the rivals pinned if it was revealed."""
    setup = replace(sidebar, metric=METRIC.default, subset=None)
    if not sidebar.can_train:
        setup = replace(setup, models=min(sidebar.models, _MODELS))
    else:
        setup = replace(setup, library="homogeneous", models=_MODELS)
    letters = ascii_uppercase[: setup.models]

    def positions(picks: str) -> list[int]:
        if not set(picks) <= set(letters):
            raise InputError(f"Give letters from A to {letters[-1]}, such as A or AC.")
        return sorted(map(letters.index, set(picks)))

    picked = url.read("picks", positions, []) or None
    query = setup.with_method("HAND", picked=picked).as_query(in_full=True) | {"view": "models"}
    is_revealed = picked and url.read(TEST_SET.name, TEST_SET.parse, "hidden") == "revealed"
    return query | ({TEST_SET.name: "revealed", "pins": "FSACC,EPRL,OPT"} if is_revealed else {})
