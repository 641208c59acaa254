"""Describe what was read in plain values, as `pruning inspect --json` prints it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.data.predictions import Predictions
from pruning.data.wording import counted

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset


def summarise(data: Dataset | Predictions) -> dict[str, Any]:
    """Predictions have `models` and `split` where a dataset has `features`."""
    columns: dict[str, Any]
    if not data.can_train:
        columns = {"models": list(data.models), "split": data.split}
    else:
        columns = {"features": [{"name": name, "kind": kind} for name, kind in data.kinds.items()]}
    return {
        "rows": len(data.codes),
        "target": target_name(data),
        "classes": class_counts(data),
        **columns,
        "dropped": [{"name": name, "reason": reason} for name, reason in data.dropped.items()],
        "notes": list(data.notes),
    }


def describe_shape(data: Dataset | Predictions) -> str:
    if not data.can_train:
        width = counted(len(data.models), "model")
    else:
        width = counted(len(data.kinds), "feature")
    return f"{len(data.codes):,} rows · {width} · {len(data.classes)} classes"


def target_name(data: Dataset | Predictions) -> str:
    return str(data.target.name) if data.can_train else data.target


def class_counts(data: Dataset | Predictions) -> dict[str, int]:
    counts = np.bincount(data.codes, minlength=len(data.classes)).tolist()
    return dict(zip(map(str, data.classes), counts, strict=True))


def missing_counts(data: Dataset) -> dict[str, int]:
    """How many values each feature lacks."""
    return {str(name): int(count) for name, count in data.features.isna().sum().items()}


def left_out(data: Dataset | Predictions, columns: str) -> str:
    """A column that is no model may still serve, as the folds or the rows' weights."""
    if not data.can_train:
        return f"Left {columns} out of the models"
    return f"Left out {columns}"
