"""A user's plug-in. Released pickles and stores name it, so it never changes."""

from typing import Literal

from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import pruning

FLOOR = 0.3


def wrong(members, y):
    return (members != y).mean(axis=0)


def rescues(candidate, members, y, power=1.0):
    return ((candidate == y) * wrong(members, y) ** power).sum()


def by_errors(predictions, y, end: Literal["best", "worst"] = "best", note=None):
    return (predictions != y).sum(axis=1).argsort(kind="stable")[:: 1 if end == "best" else -1]


def by_skill(predictions, y):
    return ((predictions == y).mean(axis=1) - FLOOR).clip(0)


greedy = pruning.Greedy(rescues, name="FROZEN")
ordering = pruning.Ordering(by_errors, "FROZEN ORDER")
weighting = pruning.Weighting(by_skill, "FROZEN WEIGHTS")
trees = [DecisionTreeClassifier(max_depth=depth) for depth in (1, 2, 4)]
library = pruning.Library([GaussianNB(), *trees], name="frozen")
