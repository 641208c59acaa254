"""The controls that choose one method and its options."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from pruning.experiment.settings import Settings
from pruning.explorer.form import GREEDY, SHORT_SET, kinds_of
from pruning.methods.greedy import MEASURE, Variant, greedy_name
from pruning.methods.method import Method
from pruning.methods.registry import METHODS, find_method
from pruning.parameters import Choice
from pruning.search.measures.costs import COSTS
from pruning.search.parameters import DIRECTION, SIZE
from pruning.ui.shell import url
from pruning.ui.shell.state import in_session
from pruning.ui.widgets import controls, cost_editor

_KIND = kinds_of(METHODS.values())
# The widths of the parameters that stand in the row. The others are folded away.
_IN_FRONT = {
    "periods": 130,
    "measure": 180,
    "steps": 130,
    "bags": 130,
    "significance": 150,
    "most_members": 170,
    "most_microseconds": 220,
}


@dataclass
class _Last:
    greedy: str = Settings.method


def pick(settings: Settings) -> Settings:
    """Draw the controls in a row. Returns the full settings."""
    method = METHODS[url.read("method", lambda text: find_method(text).name, settings.method)]
    if isinstance(method, Variant):
        in_session(_Last).greedy = method.name
        controls.choose(_KIND, GREEDY, _switch, width=142)
        _pick_variant(method)
    else:
        controls.choose(_KIND, method.name, _switch, width=330)

    values = {
        p.name: controls.control(p, width=_IN_FRONT[p.name])
        for p in method.parameters
        if p.name in _IN_FRONT
    }
    if SIZE in method.parameters:
        values[SIZE.name] = controls.size_control(SIZE, settings.usable_models)
    if COSTS in method.parameters:
        values[COSTS.name] = _pick_costs(method, values, settings)
    with st.popover("More", help="Rarer options of the method."):
        values |= {p.name: controls.control(p) for p in method.parameters if p.name not in values}
    return settings.with_method(method, **values)


def _pick_costs(method: Method, values: dict[str, Any], settings: Settings) -> Any:
    measure = method.measure_under(values)
    if measure is None or COSTS not in measure.parameters:
        return None
    with st.popover("Costs", help="Edit what each kind of mistake costs."):
        return cost_editor.edit(settings)


def _switch(kind: str) -> None:
    url.write("method", in_session(_Last).greedy if kind == GREEDY else kind)


def _pick_variant(method: Variant) -> None:
    parts = {
        "direction": method.direction,
        "evaluation_set": method.evaluation_set,
        "measure": method.measure.name,
    }

    def choose(choice: Choice, **look: int) -> None:
        def on_edit(value: str) -> None:
            # In place, so that two edits that arrive together both count.
            parts[choice.name] = value
            url.write("method", greedy_name(**parts))

        controls.choose(choice, parts[choice.name], on_edit, compact=not look, **look)

    choose(DIRECTION)
    choose(SHORT_SET)
    choose(MEASURE, width=176)
