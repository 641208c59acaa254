"""The order of a problem's classes, which decides tied votes."""

import re

import numpy as np

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def sort_classes(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in order, and each label's position among them.

    Texts that all spell numbers go by their value, so that 2.5 comes before 10.5.
    """
    classes, codes = np.unique(labels, return_inverse=True)
    if not all(isinstance(label, str) and _NUMBER.fullmatch(label) for label in classes):
        return classes, codes
    order = np.argsort([float(label.replace(",", ".")) for label in classes], kind="stable")
    return classes[order], order.argsort()[codes]
