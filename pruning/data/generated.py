"""Datasets that are drawn afresh for each seed, from a rule that is known.

An example is a point of its class's shape, moved by Gaussian noise in proportion to the overlap.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pruning.data.catalogue import SAMPLE_ROWS
from pruning.data.split import Split
from pruning.parameters import OVERLAP

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset

TEST_ROWS = 5000
_TRAINING, _SELECTION, _TEST, _SAMPLE = range(4)
_QUADRATURE, _BINS = 300, 400


@dataclass(frozen=True)
class Shape:
    """`place(label, u, v)` maps two uniform numbers to a point of a class, a row for each feature.

    `spread` is the noise's standard deviation at the usual overlap.
    """

    place: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    spread: float
    classes: tuple[str, ...] = ("blue", "orange")

    def noise(self, overlap: float) -> float:
        return self.spread * overlap / OVERLAP.default


def _rings(label: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    radius = np.where(label == 0, 0.6 * np.sqrt(u), 0.7 + 0.26 * u)
    return radius * np.array([np.cos(2 * np.pi * v), np.sin(2 * np.pi * v)])


def _xor(label: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return np.array([2 * u - 1, np.where((u < 0.5) == (label == 0), -v, v)])


def _wave(label: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    border, side = 0.5 * np.sin(2 * np.pi * u), 2 * label - 1
    return np.array([2 * u - 1, border + side * (0.05 + 0.5 * v)])


def _moons(label: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    radius, side = 0.56 + 0.2 * v, 1 - 2 * label
    return side * np.array([radius * np.cos(np.pi * u) - 0.33, radius * np.sin(np.pi * u) - 0.16])


def _waveform(label: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """A class mixes two of three triangular waves, each sampled at 21 places."""
    waves = (6 - abs(np.arange(1, 22)[:, np.newaxis] - [7, 15, 11])).clip(0)
    return u * waves[:, [0, 0, 1]][:, label] + (1 - u) * waves[:, [1, 2, 2]][:, label]


SHAPES = {
    "rings": Shape(_rings, 0.045),
    "xor": Shape(_xor, 0.04),
    "wave": Shape(_wave, 0.07),
    "moons": Shape(_moons, 0.12),
    "waveform": Shape(_waveform, 1.0, ("wave 1", "wave 2", "wave 3")),
}


def draw(
    name: str, seed: int, train_rows: int, selection_rows: int, overlap: float, label_noise: float
) -> tuple[Dataset, Split]:
    """A seed's training, selection and test rows, in that order. Test labels have no noise."""
    counts = {_TRAINING: train_rows, _SELECTION: selection_rows, _TEST: TEST_ROWS}
    parts = [
        _examples(SHAPES[name], [seed, part], rows, overlap, 0 if part == _TEST else label_noise)
        for part, rows in counts.items()
    ]
    points, truth, labels = map(np.concatenate, zip(*parts, strict=True))
    rows = np.split(np.arange(len(truth)), [train_rows, train_rows + selection_rows])
    return _dataset(name, points, truth), Split(rows[0], rows[1], rows[2], labels)


def sample(name: str) -> Dataset:
    """Some rows to look at, which also stand for the rule wherever a dataset is taken."""
    points, truth, _ = _examples(SHAPES[name], [0, _SAMPLE], SAMPLE_ROWS, OVERLAP.default, 0)
    return _dataset(name, points, truth)


def is_sample(data: Dataset) -> bool:
    """Whether it is a generated dataset as loaded, and not a user's of the same name."""
    return data.name in SHAPES and data.fingerprint == sample(data.name).fingerprint


@lru_cache(256)
def best_accuracy(name: str, overlap: float) -> float:
    """The accuracy of the best possible classifier, to about a tenth of a point.

    Every shape lies in a plane, off which the noise says nothing of the class. So this integrates
    the highest class density over a fine grid of that plane.
    """
    shape = SHAPES[name]
    if not (noise := shape.noise(overlap)):
        return 1.0
    u, v = (np.indices((_QUADRATURE, _QUADRATURE)).reshape(2, -1) + 0.5) / _QUADRATURE
    clouds = [shape.place(np.full(len(u), label), u, v) for label in range(len(shape.classes))]
    plane = np.linalg.eigh(np.cov(np.hstack(clouds)))[1][:, -2:].T
    clouds = [plane @ (cloud - np.hstack(clouds).mean(axis=1, keepdims=True)) for cloud in clouds]
    edges = np.linspace(-1, 1, _BINS + 1) * (np.abs(clouds).max() + 4 * noise)
    blur = np.exp(-0.5 * ((edges[1:, np.newaxis] - edges[1:]) / noise) ** 2)
    densities = np.array([blur @ np.histogram2d(x, y, edges)[0] @ blur for x, y in clouds])
    return float(densities.max(axis=0).sum() / densities.sum())


def _examples(
    shape: Shape, seed: list[int], rows: int, overlap: float, label_noise: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points, their classes, and their labels after noise. More rows extend the same draw."""
    uniform, normal = (np.random.default_rng([*seed, 6, stream]) for stream in (1, 2))
    u, v, spoiling, shift = uniform.random((rows, 4)).T
    classes = len(shape.classes)
    truth = np.arange(rows) % classes
    points = shape.place(truth, u, v).T
    points = points + shape.noise(overlap) * normal.standard_normal(points.shape)
    wrong = (truth + 1 + (shift * (classes - 1)).astype(int)) % classes
    return points, truth, np.where(spoiling < label_noise, wrong, truth)


def _dataset(name: str, points: np.ndarray, truth: np.ndarray) -> Dataset:
    import pandas as pd  # Late, because pandas is slow to import.

    from pruning.data.dataset import Dataset

    columns = [f"x{number}" for number in range(1, points.shape[1] + 1)]
    target = pd.Series(np.array(SHAPES[name].classes)[truth], name="class")
    return Dataset(name, pd.DataFrame(points, columns=columns), target)
