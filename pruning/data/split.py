"""The protocol's split into training, selection and test rows."""

from dataclasses import dataclass

import numpy as np

from pruning.errors import InputError

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Split:
    """Three disjoint sets of row numbers, and every row's label as the experiment knows it."""

    training: np.ndarray
    selection: np.ndarray
    test: np.ndarray
    labels: np.ndarray

    def __post_init__(self) -> None:
        for rows in vars(self).values():
            rows.flags.writeable = False

    def rows_for(self, evaluation_set: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that models are trained on, and the rows that a search is scored on."""
        if evaluation_set == "S":
            return self.training, self.selection
        both = np.sort(np.concatenate([self.training, self.selection]))
        return both, both

    def folds(self, rows: np.ndarray, seed: int) -> list[np.ndarray]:
        """`rows` dealt out class by class, so that each fold has its share of every class."""
        dealt = _by_class(rows, self.labels, np.random.default_rng([seed, 3]))
        return [np.sort(dealt[fold::FOLDS]) for fold in range(min(FOLDS, len(rows)))]


def split_rows(
    codes: np.ndarray,
    seed: int,
    selection_share: float = 0.2,
    label_noise: float = 0.0,
    test_share: float = 0.2,
) -> Split:
    """Split in proportion to the classes, with at least one row of each class for training.

    The test rows do not depend on `selection_share` or `label_noise`, so results that differ
    only in those can be compared row by row.
    """
    random = np.random.default_rng([seed, 0])
    # Spreading each class evenly over [0, 1) makes any cut of that line a stratified one.
    place = np.empty(len(codes))
    classes = np.unique(codes)
    for label in classes:
        rows = random.permutation(np.flatnonzero(codes == label))
        place[rows] = (np.arange(len(rows)) + random.random()) / len(rows)
        place[rows[0]] = -1
    order = np.argsort(place, kind="stable")

    test_start = len(codes) - (max(1, round(test_share * len(codes))) if test_share else 0)
    if selection_share + test_share > 0.9 + 1e-9:
        raise InputError(
            f"A selection share of {selection_share:g} and a test share of {test_share:g} leave "
            "too little to train on. Lower one, so that they add up to 0.9 at most."
        )
    selection_start = max(len(classes), test_start - max(1, round(selection_share * len(codes))))
    if selection_start >= test_start:
        raise InputError(
            f"{len(codes)} rows in {len(classes)} classes are too few to split into training, "
            "selection and test sets. Add rows, or merge the rare classes."
        )
    training, selection, test = map(np.sort, np.split(order, [selection_start, test_start]))
    labels = _with_noise(codes, np.sort(order[:test_start]), label_noise, random)
    return Split(training, selection, test, labels)


def split_by_fold(
    codes: np.ndarray, seed: int, fold: int, folds: int, selection_share: float, label_noise: float
) -> Split:
    """Test on one of a seed's folds, which between them hold every row once, and split the rest."""
    if folds > len(codes) or selection_share + 1 / folds > 0.9:
        raise InputError(
            f"{len(codes)} rows cannot be split into {folds} folds and a selection share of "
            f"{selection_share:g}. Choose another number of folds, or lower that share."
        )
    dealt = _by_class(np.arange(len(codes)), codes, np.random.default_rng([seed, 7]))
    test, labels = np.sort(dealt[fold::folds]), codes.copy()
    rest = np.setdiff1d(dealt, test)
    share = min(0.9, selection_share * len(codes) / len(rest))
    inner = split_rows(codes[rest], seed * folds + fold, share, label_noise, test_share=0)
    labels[rest] = inner.labels
    return Split(rest[inner.training], rest[inner.selection], test, labels)


def halves(codes: np.ndarray, seed: int) -> np.ndarray:
    """A mask of half of the rows, and of half of each class."""
    rows = np.arange(len(codes))
    return np.isin(rows, _by_class(rows, codes, np.random.default_rng([seed, 0]))[1::2])


def _by_class(rows: np.ndarray, codes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The rows class after class, in a random order within each."""
    shuffled = random.permutation(rows)
    return shuffled[codes[shuffled].argsort(kind="stable")]


def _with_noise(
    codes: np.ndarray, rows: np.ndarray, share: float, random: np.random.Generator
) -> np.ndarray:
    """`codes` with a `share` of `rows` moved to another class. More noise adds to less."""
    labels, classes = codes.copy(), codes.max() + 1
    spoiled = random.permutation(rows)[: round(share * len(rows))]
    shifts = random.integers(1, max(2, classes), size=len(rows))
    labels[spoiled] = (labels[spoiled] + shifts[: len(spoiled)]) % classes
    return labels
