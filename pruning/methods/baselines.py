"""What pruning has to beat: every model, one, the best few, or any few."""

from typing import Any

import numpy as np

from pruning.methods.method import EPRL_PAPER, STUDY_PAPER, Method, SearchInput
from pruning.methods.selection import Selection
from pruning.search.parameters import SEARCH_SEED, SIZE, VOTING
from pruning.search.voting import Vote


def _everyone(inputs: SearchInput, voting: str) -> Selection:
    everyone = np.ones(inputs.predictions.models, dtype=bool)
    return Selection.single(everyone, combiner=Vote.named(voting, inputs.predictions))


def _best_one(inputs: SearchInput) -> Selection:
    predictions, metric = inputs.predictions, inputs.metric
    best, vote = metric.best_models(predictions), metric.lone_vote(predictions)
    note = f"{best.sum()} models tie for the best evaluation {metric.label}; the first is taken."
    alone = np.arange(predictions.models) == best.argmax()
    return Selection.single(alone, (note,) if best.sum() > 1 else (), vote)


def _first_of(order: np.ndarray, inputs: SearchInput, size: Any, voting: str) -> Selection:
    vote = Vote.named(voting, inputs.predictions)
    return Selection.ordered(order, size, inputs.predictions, vote, inputs.metric)


def _best_few(inputs: SearchInput, **options: Any) -> Selection:
    scores = inputs.metric.sign * inputs.metric.of_each_model(inputs.predictions)
    return _first_of(np.argsort(-scores, kind="stable"), inputs, **options)


def _any_few(inputs: SearchInput, **options: Any) -> Selection:
    order = np.random.default_rng([inputs.seed, 5]).permutation(inputs.predictions.models)
    return _first_of(order, inputs, **options)


BASELINES = (
    Method(
        "ALL",
        "All models, trained on more rows",
        "No pruning: every model votes, trained on the training and selection rows together.",
        STUDY_PAPER,
        "T",
        _everyone,
        (VOTING,),
    ),
    Method(
        "V",
        "All models voting",
        "No pruning: every model votes, trained on the training rows alone.",
        EPRL_PAPER,
        "S",
        _everyone,
        (VOTING,),
    ),
    Method(
        "BSM",
        "Best model on the training set",
        "The one model that does best on the rows it was trained on, which rewards memorising.",
        STUDY_PAPER,
        "T",
        _best_one,
    ),
    Method(
        "BEST",
        "Best model on the selection set",
        "The one model that does best on held-out rows: the fair rival of any ensemble.",
        "Ordinary model selection",
        "S",
        _best_one,
    ),
    Method(
        "TOPK",
        "The models that are best alone",
        "Orders models by their own score, with no regard to how they vote together.",
        "Ordinary model selection",
        "S",
        _best_few,
        (SIZE, VOTING),
    ),
    Method(
        "RANDOM",
        "A random subset",
        "Takes models in a random order; only the size, unless you fix it, looks at any score.",
        "Chance",
        "S",
        _any_few,
        (SIZE, VOTING, SEARCH_SEED),
    ),
)
