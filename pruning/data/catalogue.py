"""The datasets that have a name.

The app lists them before its first paint, so importing this module loads no numerical library.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from pruning.errors import InputError, check_among
from pruning.paths import APP_ROOT

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset

FOLDER = APP_ROOT / "datasets"
MANIFEST_FORMAT = 1
REINSTALL = "Reinstall the package or, in a checkout, run `git restore datasets`."
SAMPLE_ROWS = 1000
# The features, classes and description of each dataset that generated.py draws.
GENERATED = {
    "rings": (2, 2, "A disc of one class inside a ring of the other."),
    "xor": (2, 2, "Four squares, with each class in two opposite corners."),
    "wave": (2, 2, "Two classes on either side of a wavy border."),
    "moons": (2, 2, "Two half moons that reach into each other."),
    "waveform": (21, 3, "Noisy mixtures of two of three triangular waves."),
}
_CREDITS = {
    "waveform": "After Breiman, Friedman, Olshen and Stone, Classification and Regression Trees"
}


@dataclass(frozen=True)
class Entry:
    """What is known of a dataset without loading it."""

    name: str
    rows: int
    features: int
    classes: int
    description: str
    credit: str
    terms: str
    source: str
    differences: str = ""  # From the copy that the papers used.
    openml_id: int | None = None
    # Only bundled datasets have the rest.
    target: str = ""
    file: str = ""
    sha256: str = field(default="", repr=False)
    kinds: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def bundled(self) -> bool:
        """Whether it loads with no network."""
        return self.openml_id is None

    @property
    def about(self) -> str:
        """The description, and where the rows come from if they are not in a bundled file."""
        origin = " Generated." if self.is_generated else "" if self.bundled else " From OpenML."
        return self.description + origin

    @property
    def is_generated(self) -> bool:
        """Whether each seed draws new rows. Its `rows` are then those of a sample."""
        return self.name in GENERATED


def catalogue() -> dict[str, Entry]:
    """Every dataset by name: the bundled ones, those on OpenML, and the generated ones."""
    return {entry.name: entry for entry in _entries()}


def load_dataset(name: str) -> Dataset:
    """Load a dataset of the catalogue. Each call returns a copy of its own.

    Parameters
    ----------
    name : str
        Such as "credit-g". A dataset that is not bundled is downloaded once, from OpenML. Of
        a generated one, such as "rings", this is a sample; an experiment on it draws its own rows.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> load_dataset("iris")
    <Dataset iris: 150 rows, 4 features, 3 classes>
    """
    return _load(catalogue()[check_among("dataset", name, catalogue())]).copy()


@cache
def _load(entry: Entry) -> Dataset:
    if entry.is_generated:
        from pruning.data.generated import sample

        return sample(entry.name)
    if entry.bundled:
        from pruning.data.bundled import load_bundled

        return load_bundled(entry)
    from pruning.data.openml import load_from_openml

    return load_from_openml(entry)


@cache
def _entries() -> tuple[Entry, ...]:
    path = FOLDER / "manifest.json"
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] != MANIFEST_FORMAT:
            raise ValueError(f"format {manifest['format']} is not format {MANIFEST_FORMAT}")
        stored = [Entry(name, **about) for name, about in manifest["datasets"].items()]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The list of datasets, {path}, is unreadable. {REINSTALL}") from error
    terms = "Each seed draws new rows"
    generated = [
        Entry(name, SAMPLE_ROWS, *about, _CREDITS.get(name, "Generated"), terms, "")
        for name, about in GENERATED.items()
    ]
    return *stored, *generated
