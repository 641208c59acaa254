"""A user's own classifiers as a library."""

from __future__ import annotations

import re
import uuid
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pruning.errors import InputError, check_name, check_type
from pruning.fingerprint import fingerprint, is_complete
from pruning.library.base import BaseLibrary
from pruning.library.members import Member
from pruning.parameters import GIVEN, MODELS

if TYPE_CHECKING:
    from pruning.library.trainer import Trainer

# By how a class's name starts or ends, so that a family has its usual name and colour.
_FAMILIES = {
    "^MLP": "mlp",
    "Neighbors": "knn",
    "SVC$": "svm",
    "NB$": "bayes",
    "^DecisionTree": "tree",
    "^RandomForest": "random_forest",
    "^ExtraTrees": "extra_trees",
    "Boost|^XGB|^LGBM": "boosted_trees",
    "^LogisticRegression": "logistic_regression",
}


class Library(BaseLibrary):
    """Your own classifiers, to be trained and pruned wherever a library's name is taken.

    Each is copied, and fitted on the rows as numbers: gaps are filled, categories one-hot encoded
    and columns scaled to [0, 1]. It sees your own labels. One whose `random_state` is None gets a
    seed from the experiment's, and one that fails to fit is left out with a note.

    Parameters
    ----------
    estimators : dict or list
        Unfitted scikit-learn classifiers or pipelines: by name, or in a list, named or not.
    name : str, default="own"
        What captions, links and plug-ins call the library.

    Examples
    --------
    >>> import pruning
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> models = Library({f"k = {k}": KNeighborsClassifier(k) for k in (1, 5, 25)}, name="near")
    >>> pruning.Experiment("iris", library=models).run("V").members["parameters"].tolist()
    ['k = 1', 'k = 5', 'k = 25']
    """

    def __init__(self, estimators: Mapping[str, Any] | Sequence[Any], name: str = "own") -> None:
        # Late, because scikit-learn is slow to import.
        from pruning.library.fitted import check_classifiers, unfitted_copy

        check_type("estimators", estimators, dict | list | tuple, "a dict or a list of classifiers")
        named = named_estimators(estimators)
        if not 0 < len(named) <= MODELS.high or check_name(name) == GIVEN:
            raise InputError(
                f"A library needs from 1 to {MODELS.high:,} models, and a name other than "
                f"{GIVEN!r}. {name!r} has {len(named)}."
            )
        check_classifiers([model for _, model in named], to_be_fitted=True)
        super().__init__(name, name, len(named), len(named))
        self.estimators = [(label, unfitted_copy(model)) for label, model in named]

    @cached_property
    def fingerprint(self) -> str:
        digest = fingerprint(self.estimators)
        return digest if is_complete(digest) else f"{digest}{uuid.uuid4().hex}"  # In no cache.

    def members(self, models: int, training_rows: int) -> tuple[Member, ...]:
        return tuple(self._by_member)[:models]

    def trainer(self, member: Member) -> Trainer:
        from pruning.library.families.user_models import UserModel

        return UserModel(self._by_member[member])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "fingerprint"}

    @cached_property
    def _by_member(self) -> dict[Member, Any]:
        models: dict[Member, Any] = {}
        for name, model in self.estimators:
            label = name or f"{' '.join(repr(model).split()):.80}"
            member, copies = Member(_family(model), {"kind": label}), 1
            while member in models:
                copies += 1
                member = Member(member.family, {"kind": f"{label} ({copies})"})
            models[member] = model
        return models


def named_estimators(given: Any) -> list[tuple[str, Any]]:
    """The models of a Library, a dict or a list, each with its name if it has one."""
    if isinstance(given, Library):
        return given.estimators
    entries = given.items() if isinstance(given, Mapping) else given
    return [
        (str(entry[0]), entry[-1]) if isinstance(entry, tuple) and entry else ("", entry)
        for entry in entries
    ]


def _family(model: Any) -> str:
    while inner := getattr(model, "steps", None):
        model = inner[-1][1]
    if type(model).__name__ == "CalibratedClassifierCV":
        return _family(model.estimator)
    name = type(model).__name__
    known = (family for pattern, family in _FAMILIES.items() if re.search(pattern, name))
    return next(known, name.removesuffix("Classifier") or name)
