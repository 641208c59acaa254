"""The frozen description of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pruning.data.catalogue import GENERATED
from pruning.errors import InputError
from pruning.library.base import TABLE, BaseLibrary
from pruning.library.registry import LIBRARY, find_library
from pruning.library.training_need import TrainingNeed
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.parameters import (
    GIVEN,
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    OF_A_SPLIT,
    OVERLAP,
    SEED,
    SELECTION_ROWS,
    SELECTION_SHARE,
    SUBSET,
    TEST_SHARE,
    TRAIN_ROWS,
    Number,
    as_text,
)
from pruning.search.metrics import METRIC, METRICS, Metric

# Links and generated code leave these out while they have their defaults.
_RARE = {parameter.name: parameter.default for parameter in (TEST_SHARE, SUBSET, METRIC)}


class Parts(NamedTuple):
    """The objects that a Settings' names stand for."""

    library: BaseLibrary
    method: Method
    metric: Metric


@dataclass(frozen=True)
class Settings:
    """Everything that decides a result. Links, captions and commands derive from it.

    `options` holds the method's own parameters as (name, value) pairs. The library, the method and
    the metric may be given as objects. Either way their fields hold names, and `parts` the objects,
    so that a name is looked up once. `own_dataset` is the name of a user's data, which is never
    generated, whatever it is called.
    """

    dataset: str = "vehicle"
    library: Any = LIBRARY.default
    models: int = MODELS.default
    seed: int = SEED.default
    selection_share: float = SELECTION_SHARE.default
    label_noise: float = LABEL_NOISE.default
    method: Any = "FSFSD"
    options: tuple[tuple[str, Any], ...] = ()
    metric: Any = METRIC.default
    test_share: float = TEST_SHARE.default
    subset: int | None = None
    train_rows: int = TRAIN_ROWS.default
    selection_rows: int = SELECTION_ROWS.default
    overlap: float = OVERLAP.default
    own_dataset: str | None = None
    fold: tuple[int, int] | None = None  # Which of how many it tests on. No link can hold this.
    parts: Parts = field(default=None, repr=False)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        parts: list[Any] = []
        for name, find in zip(Parts._fields, (_library, find_method, METRICS.find), strict=True):
            given, known = getattr(self, name), getattr(self.parts, name, None)
            parts.append(known if known and given == known.name else find(given))
            object.__setattr__(self, name, parts[-1].name)
        object.__setattr__(self, "parts", Parts(*parts))
        for parameter in self.parameters:
            object.__setattr__(self, parameter.name, parameter.check(getattr(self, parameter.name)))
        for parameter in (*OF_A_DRAW, *OF_A_SPLIT):
            if getattr(self, parameter.name) != parameter.default:
                self.require(parameter)
        if clash := [p.name for p in self.parameters if p.name in dict(self.options)]:
            raise InputError(
                f"{self.method} has an option called {clash[0]}, which is also a setting of "
                f"{self.dataset}. Rename the option, or choose another dataset."
            )
        if self.fold and (self.is_generated or not self.can_train):
            raise InputError(f"{self.dataset} has no fixed rows to retrain on. Leave out folds.")
        if self.fold and self.test_share != TEST_SHARE.default:
            raise InputError("With folds, each is the test set in turn. Leave out test_share.")
        if self.subset and self.subset > self.models:
            raise InputError(
                f"A subset of {self.subset} models is more than the library's {self.models}. "
                "Lower the subset, or raise the number of models."
            )

    @property
    def can_train(self) -> bool:
        """Whether there are models to fit, and not only a table of their predictions."""
        return self.parts.library.can_train

    @property
    def is_generated(self) -> bool:
        """Whether each seed draws new rows, so that seeds are independent."""
        return self.dataset in GENERATED and self.dataset != self.own_dataset

    @property
    def parameters(self) -> tuple[Number, ...]:
        """The settings that mean something for this library and this kind of data."""
        usual = self.parts.library.parameters
        if not self.is_generated:
            return usual
        return *(each for each in usual if each not in OF_A_SPLIT), *OF_A_DRAW

    @property
    def best_accuracy(self) -> float | None:
        """The test accuracy that no classifier can expect to pass, where that is known."""
        from pruning.data.generated import best_accuracy

        return best_accuracy(self.dataset, self.overlap) if self.is_generated else None

    def require(self, parameter: Number) -> None:
        """Raise if a setting is for the other kind of data."""
        if parameter in OF_A_DRAW and not self.is_generated:
            raise InputError(
                f"{parameter.name} is for generated data, and {self.dataset} has fixed rows. "
                f"Leave it out, or choose one of: {', '.join(GENERATED)}."
            )
        if parameter in OF_A_SPLIT and self.is_generated:
            raise InputError(
                f"{parameter.name} splits a fixed set of rows, and {self.dataset} draws new ones. "
                "Set train_rows and selection_rows instead."
            )

    def with_dataset(self, dataset: str) -> "Settings":
        """These settings on other data, without those that mean nothing there."""
        is_generated = dataset in GENERATED and dataset != self.own_dataset
        unused = {each.name: each.default for each in (OF_A_SPLIT if is_generated else OF_A_DRAW)}
        return replace(self, dataset=dataset, **unused)

    def with_method(self, method: str | Method, /, **options: Any) -> "Settings":
        """For this method, with a checked value for each of its options."""
        method = find_method(method)
        return replace(self, method=method, options=tuple(method.check(options).items()))

    def with_metric(self, metric: str | Metric) -> "Settings":
        return replace(self, metric=metric)

    def with_any_of(self, method: str | Method, options: Mapping[str, Any]) -> "Settings":
        """These settings with another method, which takes those of `options` that it has."""
        method = find_method(method)
        own = {p.name: options[p.name] for p in method.parameters if p.name in options}
        return self.with_method(method, **own)

    @property
    def need(self) -> TrainingNeed:
        """What must be trained."""
        return self.parts.method.need(dict(self.options), self.parts.library.is_homogeneous)

    @property
    def usable_models(self) -> int:
        """How many models a method chooses from."""
        return self.subset or self.models

    @property
    def changed_options(self) -> dict[str, Any]:
        """The options that do not have their defaults. By text, as a user's may be an array."""
        usual = {each.name: repr(each.default) for each in self.parts.method.parameters}
        return {name: value for name, value in self.options if repr(value) != usual.get(name)}

    @property
    def library_arguments(self) -> dict[str, Any]:
        """The arguments of `Experiment`: what, beside the data, decides the trained models."""
        values = {p.name: getattr(self, p.name) for p in self.parameters}
        return _without_rare({"library": self.library} if self.can_train else {}, values)

    @property
    def experiment_arguments(self) -> dict[str, Any]:
        """The library's arguments with the library itself, as a user's has no known name."""
        own = {"library": self.parts.library} if self.can_train else {}
        return self.library_arguments | own

    def as_query(self, in_full: bool = False) -> dict[str, str]:
        """The parameters of a link. Within the app, a page keeps whatever a link leaves out."""
        values = {"dataset": self.dataset, **self.library_arguments, "method": self.method}
        values = _without_rare(values, dict(self.options), {METRIC.name: self.metric})
        if in_full:
            values |= self.parts.method.check(dict(self.options))
            values |= {name: getattr(self, name) for name in _RARE}
        return {name: as_text(value) for name, value in values.items()}

    def describe_library(self, briefly: bool = False) -> str:
        """The data and the library in words. `briefly` leaves out the usual library and seed."""
        size = f"{self.models}, {self.subset} drawn" if self.subset else self.models
        is_usual = (self.library, size) == (LIBRARY.default, MODELS.default)
        parts = [self.dataset]
        if not (briefly and is_usual):
            parts.append(f"{self.library} library of {size}")
        if not (briefly and self.seed == SEED.default):
            parts.append(f"seed {self.seed}")
        for parameter in (*OF_A_SPLIT, *OF_A_DRAW, LABEL_NOISE):
            if (value := getattr(self, parameter.name)) != parameter.default:
                parts.append(f"{parameter.label.lower()} {value:g}")
        return " · ".join(parts)

    def describe(self) -> str:
        """The data, the method and every setting that is not the usual one, for a caption."""
        changed = self.changed_options.items()
        options = ", ".join(f"{name} {as_text(value)}" for name, value in changed)
        words = f"{self.describe_library(briefly=True)} · {self.method}"
        words += f" ({options})" if options else ""
        return words if self.metric == METRIC.default else f"{words} · by {self.parts.metric.label}"

    # Size 1 is one model and size 1.0 is all of them, though Python holds the two equal.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        """Two of a user's methods may share a name, so the object counts."""
        library, method, _ = self.parts
        return frozenset(self.as_query().items()), library.fingerprint, method, self.fold


def _library(given: Any) -> BaseLibrary:
    return (
        TABLE
        if given is TABLE or (isinstance(given, str) and given == GIVEN)
        else find_library(given)
    )


def _without_rare(*groups: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: value for group in groups for name, value in group.items()}
    return {k: v for k, v in values.items() if k not in _RARE or v != _RARE[k]}
