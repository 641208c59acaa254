"""What the explorer's view of models needs: a library's ballots, and a search's members.

Arrays of classes travel as text, a character for each, which compresses well.
"""

import hashlib
from copy import copy
from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.run.axes import SCALE, position_axis
from pruning.charts.run.record import SearchRecord
from pruning.experiment.result import Result
from pruning.explain.ballots import Ballots, ballots_of, joining_order
from pruning.explorer.pins import write_pin
from pruning.progress import Progress
from pruning.search.metrics import ACCURACY
from pruning.search.predictions import PredictionMatrix
from pruning.search.voting import Vote

_MOST_VOTES, _MOST_EXAMPLES = 1_500_000, 20_000
_MOST_VERDICTS = 1_000_000
_SHADES = 15


def members_of(result: Result) -> dict[str, Any]:
    """Each step's changes of weight, and whether the script may count the vote for itself."""
    selection, evaluation = result.selection, result.library.evaluation
    weights = 1 * selection.ensembles
    changed = np.diff(weights, axis=0, prepend=0) != 0
    is_plurality = isinstance(selection.combiner, Vote) and selection.combiner.is_plurality
    return {
        "library": f"{result.settings.need.evaluation_set} {result.settings.need.testing}",
        "changes": [
            [[model, row[model].item()] for model in np.flatnonzero(mask).tolist()]
            for row, mask in zip(weights, changed, strict=True)
        ],
        "is_numbered": joining_order(result, 0) is not None,
        "is_plurality": is_plurality and weights.dtype.kind == "i",
        "is_countable": is_plurality and result.metric == ACCURACY and evaluation.weights is None,
        "glow": _agents_weights(result),
    }


def with_models(
    search: dict[str, Any], result: Result, progress: Progress, has_rows: bool = True
) -> dict[str, Any]:
    """The search with its library's `wall`, and with its `verdicts` unless they are plurality's.

    Without rows, nothing is told of any one example.
    """
    wall = _wall(result, search["record"])
    if not has_rows:
        return search | {"wall": wall}
    most = min(_MOST_EXAMPLES, _MOST_VOTES // len(result.library))
    ballots, test = ballots_of(result, most, progress), result.library.test
    is_whole = max(test.examples, result.library.evaluation.examples) <= most
    wall |= _ballots(ballots) | {"test": _votes(test, test.truth) if is_whole else None}
    wall["id"] = hashlib.sha256(f"{wall['id']}{wall['evaluation']}".encode()).hexdigest()[:12]
    if search["is_plurality"]:
        return search | {"wall": wall}
    # A long search has them for its smallest ensembles and its result.
    selection, room = result.selection, _MOST_VERDICTS // ballots.predictions.examples
    smallest = np.argsort(search["record"].sizes, kind="stable")[:room]
    steps = np.union1d(smallest, [selection.chosen]).tolist()
    classes, lead = ballots.verdicts(selection.ensembles[steps], selection.combiner)
    rows = zip(map(_as_text, classes), map(_as_text, np.round(_SHADES * lead)), strict=True)
    return search | {"wall": wall, "verdicts": dict(zip(steps, rows, strict=True))}


def _wall(result: Result, record: SearchRecord) -> dict[str, Any]:
    library, settings = result.library, result.settings
    whole = copy(record)  # The axis on which a visitor's own picks are drawn.
    whole.axis, whole.positions, whole.lineup = "size", [1, len(library)], None
    setup = write_pin(settings.with_method("V")).removeprefix("V")
    classes = library.evaluation.classes
    return {
        "id": f"{setup} {settings.need}",
        "need": {"picked_on": settings.need.evaluation_set, "testing": settings.need.testing},
        "names": library.names,
        "descriptions": [member.description for member in library.members],
        "groups": library.groups()[1].tolist(),
        "accuracies": library.evaluation.accuracies.round(4).tolist(),
        "accuracy_texts": list(map(ACCURACY.write, library.evaluation.accuracies.tolist())),
        "classes": list(map(str, classes)),
        "colours": theme.class_colours(len(classes)),
        # For the searches that the script makes.
        "axes": {scale: position_axis(whole, scale) for scale in SCALE.labels},
        "pin": setup,
        "caption": settings.describe_library(briefly=True),
    }


def _ballots(ballots: Ballots) -> dict[str, Any]:
    found = {
        "examples": ballots.examples.tolist(),
        "evaluation": _votes(ballots.predictions, ballots.truth),
        "shades": _SHADES,
    }
    if plane := ballots.plane:
        (left, bottom), (right, top) = plane.bounds
        places = (plane.points[ballots.examples] - [left, top]) / [right - left, bottom - top]
        about = {"features": plane.features, "side": plane.side}
        return found | {"plane": about | {"points": places.round(3).tolist()}}
    return found


def _votes(predictions: PredictionMatrix, truth: np.ndarray) -> dict[str, str]:
    return {"votes": _as_text(predictions.votes), "truth": _as_text(truth)}


def _as_text(codes: np.ndarray) -> str:
    return (codes.astype("<u2") + ord("0")).tobytes().decode("utf-16-le")


def _agents_weights(result: Result) -> list[list[float]] | None:
    """How brightly each model is lit at each step of EPRL: dark unless its weight is positive."""
    if not (snapshots := getattr(result.selection.details, "snapshots", None)):
        return None
    episodes = [snapshot.episode for snapshot in snapshots]
    latest = np.searchsorted(episodes, result.selection.positions - 1, side="right") - 1
    weights = np.array([snapshots[index].weights for index in latest.clip(0)])
    # Not against the largest, as one early model's weight tends to take up most of the reward.
    strong = np.quantile(abs(weights[-1]), 0.8) or 1
    return np.where(weights > 0, (0.4 + 0.6 * weights / strong).clip(0, 1), 0).round(1).tolist()
