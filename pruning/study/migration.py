"""The lines of a store of version 1 or 2, which held a cell each, as those of today."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pruning.study.plan import Plan

_DECIMALS = 10  # Up to 100,000 rows, no two fractions round to the same stored accuracy.


def from_version_2(
    kind: str, fields: dict[str, Any], plan: Plan
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each kind of record in a line, with its fields. Version 1 differed only in its header."""
    if fields.get("library") is None:
        yield kind, fields
        return
    where = {key: fields[key] for key in ("dataset", "library")}
    where["seed"] = plan.seed + fields["repeat"]
    if kind == "failure":
        yield kind, {"dataset": where["dataset"], "reason": fields["reason"], "cell": where}
        return
    score = "accuracy" if plan.metric == "accuracy" else "score"
    for method, found in fields["outcomes"].items():
        found = {k: _unrounded(v) if isinstance(v, float) else v for k, v in found.items()}
        training, curve = fields["training"][found["evaluation_set"]], found.get("curve") or {}
        run = training | found | where | {"method": method, "notes": fields.get("notes", ())}
        run["training_seconds"], run["chosen_position"] = training["seconds"], found["size"]
        for rows in ("evaluation", "test"):
            run[rows], run[f"{rows}_curve"] = found[f"{rows}_{score}"], curve.get(rows, ())
        run["positions"] = list(range(1, len(run["test_curve"]) + 1))
        run["periods"] = [
            (each["size"], _unrounded(each[f"test_{score}"]), _unrounded(each["test_accuracy"]))
            for each in found.get("periods", ())
        ]
        yield "run", run


@lru_cache(4096)
def _unrounded(value: float) -> float:
    """The fraction that a store rounded. Means of rounded accuracies would break true ties."""
    if not 0 < value < 1:
        return value
    fraction = float(Fraction(value).limit_denominator(10 ** (_DECIMALS // 2)))
    return fraction if round(fraction, _DECIMALS) == value else value
