"""The explorer's controls, described for its script, and which method has which."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pruning.charts.run.axes import SCALE
from pruning.explorer.message import Display
from pruning.explorer.words import LOOK, WORDS
from pruning.library.training_need import EVALUATION_SET, TESTING
from pruning.methods.greedy import MEASURE, Variant
from pruning.methods.hand_picked import HAND, PICKED, PICKED_ON, THEN
from pruning.methods.method import Method
from pruning.parameters import Choice, Number, Parameter, as_text
from pruning.search.measures import MEASURES, Prices
from pruning.search.measures.costs import COSTS
from pruning.search.measures.prices import PRICES
from pruning.search.parameters import DIRECTION, PEAKS, SIZE, VOTING

Control = dict[str, Any]

GREEDY = "greedy"
SHORT_SET = replace(
    EVALUATION_SET, label="Scored on", labels={"S": "Selection", "T": "Training", "C": "Folds"}
)
_MOST_BUTTONS, _MOST_IN_FRONT = 3, 2
_RARE = (COSTS.name, VOTING.name, TESTING.name, PICKED.name, PICKED_ON.name)
_NEED_NO_HOST = (SIZE, PICKED, PICKED_ON, THEN, *PRICES.parameters)
_PRICES = {
    "names": Prices._fields[:4],
    "presets": {
        name: {"label": measure.title, "amounts": prices[:4], "focus": prices.focus}
        for name, measure in MEASURES.items()
        if measure is not PRICES and (prices := measure.prices_under({}))
    },
}
_DOWNLOADS = [
    {"ending": "png", "label": "PNG", "help": "What is on screen, as a picture."},
    {"ending": "svg", "label": "SVG", "help": "What is on screen, as a drawing that you can edit."},
]


def kinds_of(methods: Iterable[Method]) -> Choice:
    """The Method control, in which the greedy searches stand as one."""
    labels = {
        _parts(method)["method"]: "Greedy search" if isinstance(method, Variant) else method.label
        for method in methods
    }
    words = (
        "How the ensemble is chosen: by greedy search, by a learning agent, or by another method."
    )
    return Choice("method", "Method", words, GREEDY, labels)


def form_of(
    methods: Sequence[Method],
    models: int,
    *,
    classes: Sequence[object] = (),
    setup: Sequence[Parameter] = (),
    can_ask: bool = True,
    has_downloads: bool = True,
    layout: str = "full",
) -> dict[str, Any]:
    """Controls for these methods on so many `models`, after those of the experiment's `setup`.

    Where there is no host that it `can_ask`, there are only the options that the script can follow.
    The `layout` "stage" has neither controls nor tools, and puts the scores in one line.
    """
    controls = [control_of(each, "setup", "setup") for each in setup]
    parts = {method.name: _parts(method) for method in methods}
    for choice in (kinds_of(methods), DIRECTION, SHORT_SET, MEASURE) if len(methods) > 1 else ():
        met = {each.get(choice.name) for each in parts.values()}
        offered = replace(choice, labels={k: v for k, v in choice.labels.items() if k in met})
        controls.append(control_of(offered, "part", "front"))

    def position(parameter: Parameter, place: str) -> int:
        control = control_of(parameter, "option", place)
        if parameter.name == SIZE.name:
            control |= _size(models, can_ask)
        elif parameter.name == COSTS.name:
            control |= _costs(classes)
        elif parameter in PRICES.parameters:
            control |= {"place": "prices"} | ({"kind": "slider"} if "low" in control else {})
        elif parameter == PICKED or (parameter in HAND.parameters and not can_ask):
            control |= {"place": "nowhere", "kind": "list", "choices": []}
        if control not in controls:
            controls.append(control)
        return controls.index(control)

    described = {}
    for method in methods:
        own = [p for p in method.parameters if has_control(p)]
        own = own if can_ask else [p for p in own if p in _NEED_NO_HOST and len(methods) > 1]
        front = _in_front(own)
        positions = [position(each, "front" if each in front else "more") for each in own]
        described[method.name] = {"parts": parts[method.name], "controls": positions}
        if is_counted(method):
            described[method.name] |= {"title": method.label, "summary": method.summary}
    return {
        "controls": [*controls, control_of(SCALE, "view", "more")],
        "setup": list(range(len(setup))),
        "display": list(vars(Display())),
        "methods": described,
        "usual_parts": {each.name: each.default for each in (DIRECTION, SHORT_SET, MEASURE)},
        "downloads": _DOWNLOADS if has_downloads else [],
        "prices": _PRICES,
        "can_ask": can_ask,
        "layout": layout,
        "words": WORDS,
        "look": LOOK,
    }


def has_control(parameter: Parameter) -> bool:
    """A user's function may also have keywords that only Python can set."""
    return isinstance(parameter, Choice | Number) or parameter in (SIZE, COSTS, PICKED)


def is_counted(method: Method) -> bool:
    """Whether the script can make its searches, given a plurality vote that accuracy scores."""
    return method is HAND or (method.measure is PRICES and method.direction == "forward")


def _parts(method: Method) -> dict[str, str]:
    if not isinstance(method, Variant):
        return {"method": method.name}
    return {
        "method": GREEDY,
        DIRECTION.name: method.direction,
        SHORT_SET.name: method.evaluation_set,
        MEASURE.name: method.measure.name,
    }


def _in_front(parameters: list[Parameter]) -> list[Parameter]:
    """Size, and the first of a method's own options. The rest are folded away."""
    others = [p for p in parameters if p.name not in (SIZE.name, *_RARE)]
    return [SIZE, *others[:_MOST_IN_FRONT]]


def control_of(parameter: Parameter, role: str, place: str) -> Control:
    control = {"name": parameter.name, "label": parameter.label, "help": parameter.help}
    control |= {"default": as_text(parameter.default), "role": role, "place": place}
    if isinstance(parameter, Choice):
        is_list = len(parameter.labels) > _MOST_BUTTONS or role == "setup"
        kind = "list" if is_list or parameter.name == "method" else "buttons"
        return control | {"kind": kind, "choices": list(parameter.labels.items())}
    return control | (_number(parameter) if isinstance(parameter, Number) else {})


def _number(number: Number) -> Control:
    whole = "whole " if isinstance(number.step, int) else ""
    automatic = {"value": as_text(None), "label": "automatic"}
    return {
        "kind": "number",
        "label": number.label,
        "default": as_text(number.default),
        "low": number.low,
        "high": number.high,
        "step": number.step,
        "is_whole": bool(whole),
        "automatic": automatic if number.default is None else None,
        "invalid": f"Give a {whole}number from {number.low:,} to {number.high:,}.",
    }


def _size(models: int, can_ask: bool) -> Control:
    amounts = {"count": Number("count", "Models to keep", "", min(10, models), 1, models, 1)}
    if can_ask:
        amounts["share"] = Number("share", "Share to keep, rounded up", "", 0.1, 0.0001, 1.0, 0.05)
    return {
        "kind": "size",
        "choices": [*PEAKS.items(), *((name, name.capitalize()) for name in amounts)],
        "amounts": {name: _number(amount) for name, amount in amounts.items()},
    }


def _costs(classes: Sequence[object]) -> Control:
    return {
        "kind": "matrix",
        "rows": [f"Truly {name}" for name in classes],
        "columns": [f"Said {name}" for name in classes],
        "unset": as_text(COSTS.check(COSTS.for_classes(None, max(1, len(classes))))),
    }
