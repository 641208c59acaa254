"""A bounded sample of the training rows, for families whose time grows faster than the rows."""

import numpy as np

from pruning.library.members import Member
from pruning.library.trainer import Problem


def sample_rows(problem: Problem, family: str, most: int) -> np.ndarray:
    """The positions of at most `most` training rows, in order, with every class among them."""
    if len(problem.rows) <= most:
        return np.arange(len(problem.rows))
    priority = problem.random(Member(family, {})).random(len(problem.rows))
    priority[np.unique(problem.labels, return_index=True)[1]] = -1
    return np.sort(priority.argsort()[:most])


def sample_notes(problem: Problem, models: str, most: int) -> list[str]:
    if len(problem.rows) <= most:
        return []
    return [
        f"The {models} were trained on a sample of {most:,} of the {len(problem.rows):,} "
        "training rows, to bound their time and memory."
    ]
