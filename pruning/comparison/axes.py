"""What can be swept, over which values, and the settings that each value stands for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, cast

from pruning.errors import InputError, check_among, unknown
from pruning.experiment.settings import Settings
from pruning.library.registry import LIBRARIES, LIBRARY, find_library
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.auto import MOST_MICROSECONDS
from pruning.methods.greedy import MEASURE, Greedy, Variant
from pruning.methods.method import OWN, Method
from pruning.methods.registry import METHODS, find_method
from pruning.methods.user_function import find_evaluation_set
from pruning.parameters import (
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    OF_A_SPLIT,
    SELECTION_ROWS,
    SELECTION_SHARE,
    SUBSET,
    TRAIN_ROWS,
    Choice,
    Number,
    Parameter,
    Switch,
    as_text,
)
from pruning.round_numbers import round_numbers
from pruning.search.parameters import (
    ALPHA,
    DIRECTION,
    EPSILON_DECAY,
    INCLUDE_CHANCE,
    PERIODS,
    SEARCH_SEED,
    SIZE,
)

MOST_VALUES = 12
METHOD = METHODS.choice("Method", "A line for each method.", Settings.method, lambda m: m.name)
# The seed is not among them: every value is repeated over seeds.
_OF_THE_LIBRARY = (LIBRARY, MODELS, SELECTION_SHARE, *OF_A_DRAW, LABEL_NOISE)
_TITLES = {MODELS.name: "Library size", SIZE.name: "Ensemble size"}
_USUAL_COUNT, _USUAL_CHOICES = 6, 5
_WIDE_RATIO = 20
# Where the valid range is a poor guide: most of it diverges, or takes minutes.
_TELLING_VALUES: dict[Parameter, tuple[Any, ...]] = {
    ALPHA: (0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01),
    EPSILON_DECAY: (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03),
    INCLUDE_CHANCE: (0.02, 0.05, 0.1, 0.2, 0.5),
    MOST_MICROSECONDS: (1.0, 3.0, 10.0, 30.0, 100.0, 300.0),
    PERIODS: (1, 2, 3, 4),
    SEARCH_SEED: (0, 1, 2, 3, 4, 5),
    SELECTION_ROWS: (10, 20, 50, 200, 1000),
    TRAIN_ROWS: (20, 50, 200, 1000),
    METHOD: ("FSFSD", "FSACC", "BSFSD", "BEST"),
}
# What cannot be held fixed as a parameter changes.
ALSO_CHANGES = {
    "library": "each library has its own grid of models, and may have fewer",
    "models": "nested subsets of one library, drawn by the seed",
    "selection_share": "the training set shrinks as this grows",
    "label_noise": "in training and selection labels alike; test labels stay true",
    "evaluation_set": "the models also train on more rows, except with a selection set",
    "epsilon": "a higher start also makes more episodes",
    "epsilon_decay": "a faster decay also makes fewer episodes",
    "periods": "more periods are also more episodes",
    "patience": "it also changes the number of episodes",
    "bags": "above 1, each bag also sees only half the library",
    "search_seed": "the splits and the models stay the same",
}


def sweepable(method: Method, settings: Settings | None = None) -> dict[str, Parameter]:
    """The parameters that matter to a method by name: with this library and data, or with any."""
    shaping = [p for p in _OF_THE_LIBRARY if not settings or p.name in settings.library_arguments]
    parts = [DIRECTION, EVALUATION_SET] if isinstance(method, Greedy) else []
    parts += [MEASURE] if isinstance(method, Variant) else []
    own = [p for p in method.parameters if p is SIZE or isinstance(p, Choice | Number)]
    return {p.name: p for p in (*shaping, *parts, *own, METHOD)}


@dataclass(frozen=True)
class Axis:
    """A parameter, and the values to try."""

    parameter: Parameter
    values: tuple[Any, ...]

    @classmethod
    def suggested(cls, parameter: Parameter, settings: Settings) -> Axis:
        """A handful of values that show what the parameter does with these settings."""
        models = settings.usable_models
        values: Sequence[Any]
        if parameter is METHOD:
            values = list(dict.fromkeys([settings.method, *_TELLING_VALUES[METHOD]]))
        elif known := [told for one, told in _TELLING_VALUES.items() if one is parameter]:
            values = known[0]
        elif parameter is SIZE:
            values = [*round_numbers(1, models - 1), models][:MOST_VALUES]
        elif parameter is MODELS:
            values = [*round_numbers(1, models - 1), models][-_USUAL_COUNT:]
        elif parameter is LIBRARY:
            values = [name for name, one in LIBRARIES.items() if models <= one.most_models]
        elif isinstance(parameter, Number):
            values = _spread(parameter)
        else:
            values = list(cast(Choice, parameter).labels)[:_USUAL_CHOICES]
        return cls(parameter, tuple(map(parameter.check, values)))

    @classmethod
    def of(cls, parameter: Parameter, values: Iterable[Any]) -> Axis:
        """Numbers are sorted, and repeats dropped: by their text, as sizes 1 and 1.0 differ."""
        axis = cls(parameter, tuple({as_text(value): value for value in values}.values()))
        return cls(parameter, tuple(sorted(axis.values))) if axis.is_numeric else axis

    @classmethod
    def parse(cls, parameter: Parameter, text: str) -> Axis:
        """The values in a list such as "1, 2, 5"."""
        words = re.findall(r"[^,]+" if isinstance(parameter, Choice) else r"[^,;\s]+", text)
        if not 0 < len(words) <= MOST_VALUES:
            raise InputError(
                f"Give from 1 to {MOST_VALUES} values, separated by commas, not {len(words)}."
            )
        return cls.of(parameter, (parameter.parse(word.strip()) for word in words))

    @property
    def title(self) -> str:
        return _TITLES.get(self.parameter.name, self.parameter.label)

    @property
    def is_numeric(self) -> bool:
        """Whether the values lie on one number line, as a count and a share do not."""
        kinds = {type(value) for value in self.values}
        if self.parameter.name == SEARCH_SEED.name or isinstance(self.parameter, Choice):
            return False
        return kinds in ({int}, {float}) or (
            kinds == {int, float} and self.parameter.name != SIZE.name
        )

    @property
    def labels(self) -> list[str]:
        if isinstance(self.parameter, Choice):
            return [self.parameter.labels.get(text, text) for text in map(as_text, self.values)]
        if self.parameter is SIZE:
            return [f"{100 * v:g}%" if isinstance(v, float) else str(v) for v in self.values]
        return [f"{v:.12g}" if isinstance(v, float) else as_text(v) for v in self.values]

    @property
    def labels_by_text(self) -> dict[str, str]:
        """By each value's text in a link."""
        return dict(zip(map(as_text, self.values), self.labels, strict=True))

    def phrase(self, label: str) -> str:
        """One of the `labels`, as it reads in a sentence."""
        title = self.title[0].lower() + self.title[1:]
        speaks = isinstance(self.parameter, Choice) and not isinstance(self.parameter, Switch)
        return label if speaks else f"{title} {label}"

    def heading(self, label: str) -> str:
        """One of the `labels` above a narrow panel."""
        words = self.parameter.name.removeprefix(OWN).replace("_", " ")
        return label if self.phrase(label) == label else f"{words} = {label}"

    def label_of(self, value: Any) -> str:
        labels = self.labels_by_text
        is_listed = any(value is each for each in self.values)  # It may be the user's own object.
        text = as_text(value if is_listed else self.parameter.check(value))
        return labels[check_among("value", text, labels)]

    def usual(self, settings: Settings) -> str:
        """The label of the value that `settings` have, or else the first."""
        method = settings.parts.method
        parts = (method.direction, method.evaluation_set, method.measure and method.measure.name)
        own = dict(zip((DIRECTION.name, EVALUATION_SET.name, MEASURE.name), parts, strict=True))
        text = (own | settings.as_query(in_full=True)).get(self.parameter.name)
        return self.labels_by_text.get(str(text), self.labels[0])

    def caveat(self, cells: Sequence[Settings]) -> str:
        """What else changes with the parameter in these runs, in a few words. Often nothing."""
        name, options = self.parameter.name, [dict(cell.options) for cell in cells]
        also = [ALSO_CHANGES.get(name, "")]
        if name == MODELS.name and not cells[0].can_train:
            also = ["the first so many columns of the table"]
        if name == MODELS.name and any(one.get(ALPHA.name, 0) is None for one in options):
            also.append("the automatic α and random inclusion follow it")
        if name == DIRECTION.name and any(one.get(SIZE.name) == "first-peak" for one in options):
            also.append("of tied sizes, forward keeps the smallest and backward the largest")
        if (
            name in (MEASURE.name, METHOD.name)
            and len({one.get("voting") for one in options} - {None}) > 1
        ):
            also.append("their usual votes differ too")
        measures = [cell.parts.method.measure_under(dict(cell.options)) for cell in cells]
        if name == MEASURE.name and any(m and m.performance and m.name != "acc" for m in measures):
            also.append("a measure of performance also sets the size")
        return "; ".join(filter(None, also))

    def __str__(self) -> str:
        return ",".join(map(as_text, self.values))


def find_axis(name: str, values: Any, settings: Sequence[Settings]) -> Axis:
    """The axis of a parameter that one of these settings has. No values means suggested ones."""
    known: dict[str, Parameter] = {}
    for one in settings:
        method = one.parts.method
        known |= {p.name: p for p in method.parameters} | sweepable(method, one)
    if (parameter := known.get(name) or known.get(f"{OWN}{name}")) is None:
        explain_misplaced(name, settings[0])
        raise unknown("parameter", name, known)
    if parameter is METHOD and values is not None:
        return method_axis(values)
    if values is None and (parameter is SIZE or isinstance(parameter, Choice | Number)):
        return Axis.suggested(parameter, settings[0])
    if isinstance(values, str) or not isinstance(values, Iterable) or not (values := list(values)):
        raise InputError(f"The values of {name} cannot be {values!r:.60}. Give a list of them.")
    check = {LIBRARY.name: find_library, EVALUATION_SET.name: find_evaluation_set}
    values = list(map(check.get(name, parameter.check), values))
    axis = Axis.of(parameter, values)
    if parameter is LIBRARY and len(axis.values) < len({(v.name, v.fingerprint) for v in values}):
        raise InputError('Give each library its own name, as in pruning.Library(models, "mine").')
    return axis


def explain_misplaced(name: str, settings: Settings) -> None:
    """Raise if `name` is that of a setting for the other kind of data."""
    for parameter in (each for each in (*OF_A_DRAW, *OF_A_SPLIT) if each.name == name):
        settings.require(parameter)


def method_axis(methods: Sequence[Any]) -> Axis:
    axis = Axis.of(METHOD, map(find_method, methods))
    if not methods or len(axis.values) < len(set(map(find_method, methods))):
        raise InputError("Give at least one method, and each its own name.")
    return axis


def combinations(axes: Sequence[Axis]) -> dict[tuple[str, ...], dict[str, Any]]:
    """Each combination's values by parameter, under their labels."""
    names = [axis.parameter.name for axis in axes]
    labels, values = product(*(a.labels for a in axes)), product(*(a.values for a in axes))
    return {k: dict(zip(names, v, strict=True)) for k, v in zip(labels, values, strict=True)}


def variants(
    settings: Settings, axes: Sequence[Axis], fixed: Mapping[str, Any] | None = None
) -> dict[str, Settings]:
    """The settings for each combination of values, under the name that `cell_name` gives it.

    Every method that has one of the `fixed` options takes it, whatever its own default.
    """
    sizes = [size for axis in axes if axis.parameter is MODELS for size in axis.values]
    if sizes and settings.can_train:
        settings = replace(settings, models=max(settings.models, *sizes))
    return {
        cell_name(*labels): _varied(settings, {**(fixed or {}), **values})
        for labels, values in combinations(axes).items()
    }


def cell_name(*labels: str) -> str:
    return " × ".join(labels)


def _varied(settings: Settings, values: dict[str, Any]) -> Settings:
    # An option left at its default stays there, even where another measure has another default.
    chosen = settings.changed_options
    method = find_method(values.get(METHOD.name, settings.parts.method))
    if isinstance(method, Greedy):
        method = method.varied(*(values.get(p.name) for p in (DIRECTION, EVALUATION_SET, MEASURE)))
    library = {name: values[name] for name in settings.library_arguments if name in values}
    if MODELS.name in library and settings.can_train:
        # Another size is another grid of models, which would pass for an effect of the size.
        size = library.pop(MODELS.name)
        library[SUBSET.name] = size if size < settings.models else None
    if LIBRARY.name in library:
        library[MODELS.name] = min(settings.models, find_library(library[LIBRARY.name]).most_models)
    return replace(settings, **library).with_any_of(method, chosen | values)


def _spread(number: Number) -> list[Any]:
    """The default and other round values: evenly spread if the range is short, or else growing."""
    low, high, step = number.low, number.high, number.step
    if low < 0:  # A user's keyword, of which only the default is known.
        times = (0.25, 0.5, 1, 2, 4) if number.default else (0, 1, 2, 3, 4)
        most = 1.0 if 0 < number.default < 1 else math.inf  # Such a default is most likely a share.
        marks = [min(most, round(factor * (number.default or 1), 12)) for factor in times]
        return sorted({math.ceil(m) if isinstance(number.default, int) else m for m in marks})
    if high > _WIDE_RATIO * max(low, step) and (isinstance(step, int) or low):
        marks = [low, *round_numbers(max(low, step), high)][: _USUAL_COUNT + 1]
    else:
        stride = round_numbers(max(step, (high - low) / _USUAL_COUNT))[0]
        marks = [round(count * stride, 12) for count in range(int(high / stride + 1e-9) + 1)]
    usual = [] if number.default is None else [number.default]
    return sorted({*usual, *(mark for mark in marks if mark >= low)})
