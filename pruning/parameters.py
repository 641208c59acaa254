"""What a user can set: each parameter's name, help, default and valid values."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from pruning.errors import InputError, check_among


@dataclass(frozen=True)
class Parameter:
    """One thing that a user can set. Controls, links, `--help` and sweeps all read this."""

    name: str
    label: str
    help: str
    default: Any

    def check(self, value: Any) -> Any:
        """`value` in its plain Python form, or an `InputError` that says what is valid."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """The value that `text`, from a link or a command line, stands for."""
        for number in (int, float):
            with suppress(ValueError):
                value = number(text)
                break
        else:
            return self.check(text)
        return self.check(value)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of a few names. Links hold the names, so the labels are free to change."""

    labels: Mapping[str, str] = field(hash=False)

    def check(self, value: Any) -> str:
        return check_among(self.name.replace("_", " "), value, self.labels)

    def parse(self, text: str) -> str:
        return self.check(text)


@dataclass(frozen=True)
class Switch(Choice):
    """True or false."""

    labels: Mapping[str, str] = field(
        default_factory=lambda: {"False": "No", "True": "Yes"}, hash=False
    )

    def check(self, value: Any) -> Any:
        return super().check(str(value).capitalize()) == "True"


@dataclass(frozen=True)
class Number(Parameter):
    """A number from `low` to `high`, whole if `step` is an int. A default of None is automatic."""

    low: float
    high: float
    step: float
    on_steps_only: bool = False

    def check(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        whole = isinstance(self.step, int)
        if (
            isinstance(value, bool)
            or not isinstance(value, Integral if whole else Real)
            or not self.low <= value <= self.high  # type: ignore[operator]
            or (self.on_steps_only and not self._is_on_a_step(value))
        ):
            kind = "a whole number" if whole else "a number"
            kind = f"a multiple of {self.step}" if self.on_steps_only else kind
            raise InputError(
                f"{self.name} must be {kind} from {self.low:,} to {self.high:,}, not {value!r}."
            )
        return int(value) if whole else float(value)  # type: ignore[call-overload]

    def parse(self, text: str) -> Any:
        return self.check(None) if text == as_text(None) else super().parse(text)

    def _is_on_a_step(self, value: Any) -> bool:
        return abs(value / self.step - round(value / self.step)) < 1e-6


def checked_values(parameters: Iterable[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """A checked value for each parameter: the one that is given, or else its default."""
    return {p.name: p.check(given.get(p.name, p.default)) for p in parameters}


def as_text(value: Any) -> str:
    """The text that `Parameter.parse` turns back into `value`."""
    if value is None:
        return "auto"
    if hasattr(type(value), "fingerprint"):  # A method or a library.
        return value.name
    if isinstance(value, tuple) and all(isinstance(row, tuple) for row in value):
        return ";".join(",".join(f"{cell:.12g}" for cell in row) for row in value)
    return repr(float(f"{value:.12g}")) if isinstance(value, float) else str(value)


MODELS = Number(
    "models", "Models", "How many models to train; the papers use 200 and 100.", 200, 1, 2000, 1
)
SEED = Number(
    "seed",
    "Seed",
    "Fixes the split of the rows and every random choice; change it to see what is luck.",
    0,
    0,
    2**31 - 1,
    1,
)
SELECTION_SHARE = Number(
    "selection_share",
    "Selection-set share",
    "The share of rows held out to choose models; the training set gets what is left.",
    0.2,
    0.05,
    0.6,
    0.05,
)
LABEL_NOISE = Number(
    "label_noise",
    "Label noise",
    "The share of training and selection rows given a wrong label; test labels stay true.",
    0.0,
    0.0,
    0.5,
    0.05,
)
TEST_SHARE = Number(
    "test_share",
    "Test-set share",
    "The share of rows kept for testing; more gives narrower intervals, and less to train on.",
    0.2,
    0.05,
    0.5,
    0.05,
)
SUBSET = Number(
    "subset",
    "Subset",
    "Use only this many of the trained models, drawn by the seed; a larger subset holds a smaller.",
    None,
    1,
    MODELS.high,
    1,
)
TRAIN_ROWS = Number(
    "train_rows",
    "Training rows",
    "How many rows are drawn for the models to learn from.",
    200,
    10,
    20_000,
    10,
)
SELECTION_ROWS = Number(
    "selection_rows",
    "Selection rows",
    "How many rows are drawn to choose models by.",
    200,
    4,
    20_000,
    10,
)
OVERLAP = Number(
    "overlap",
    "Overlap",
    "How much the classes mix: at 0 a perfect classifier exists.",
    0.2,
    0.0,
    1.0,
    0.05,
)
# Generated data is drawn in the numbers that are asked for, and any other is split by shares.
OF_A_DRAW, OF_A_SPLIT = (TRAIN_ROWS, SELECTION_ROWS, OVERLAP), (SELECTION_SHARE, TEST_SHARE)
# Stands for the library where a user's table holds the predictions, and nothing is trained.
GIVEN = "given"
# What links and tables of runs call their own parts, and so a user's option cannot be called.
TAKEN_NAMES = frozenset(
    [
        "dataset",
        "library",
        "models",
        "seed",
        "seeds",
        "selection_share",
        "test_share",
        "label_noise",
        "subset",
        "reading",
        "method",
        "methods",
        "metric",
        "measure",
        "direction",
        "evaluation_set",
        "size",
        "voting",
        "testing",
        "costs",
        "o",
        "steps",
        "periods",
        "progress",
        "step",
        "scale",
        "sweep",
        "against",
        "reference",
        "repeat",
        "repeats",
        "name",
        "datasets",
        "libraries",
        "search_seed",
        "cache",
        "app",
        "link",
        "label",
    ]
)
