"""The selected members, fitted again and joined into one scikit-learn estimator.

Training is deterministic, so the estimator predicts what the library recorded.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pruning.library.joining import combine, with_all_classes
from pruning.library.members import Member
from pruning.library.recipe import Recipe
from pruning.library.training import encode_problem, trainer_of
from pruning.library.training_threads import training_conditions
from pruning.progress import Progress
from pruning.search.voting import Combiner, Vote


def refit(
    recipes: Sequence[Recipe],
    members: Sequence[Member],
    weights: np.ndarray,
    combiner: Combiner,
    progress: Progress,
) -> Pipeline:
    """A pipeline from raw rows to original labels. `weights` has an entry for each of `members`.

    With several recipes, each member is the average of a model from each.
    """
    chosen = [members[index] for index in np.flatnonzero(weights).tolist()]
    classes, averaged = recipes[0].data.classes, len(recipes) > 1
    by_labels = isinstance(combiner, Vote) and not combiner.soft and not averaged
    progress.begin("Fitting the chosen models", len(chosen) * len(recipes))
    by_recipe = [_fit(recipe, chosen, by_labels, progress) for recipe in recipes]
    encoders, fits = zip(*by_recipe, strict=True)
    if averaged:  # Each fold has an encoder of its own.
        soft, codes, equal = Vote(soft=True), np.arange(len(classes)), np.ones(len(recipes))
        voters = [
            combine([*map(make_pipeline, encoders, folds)], equal, soft, codes)
            for folds in zip(*fits, strict=True)
        ]
        encoder = FunctionTransformer().fit(recipes[0].data.features.iloc[:0])
    else:
        encoder, voters = encoders[0], fits[0]
    return Pipeline([("encode", encoder), ("vote", combine(voters, weights, combiner, classes))])


def _fit(
    recipe: Recipe, members: Sequence[Member], by_labels: bool, progress: Progress
) -> tuple[BaseEstimator, list[BaseEstimator]]:
    problem, encoder = encode_problem(recipe, progress)
    fitted = []
    with training_conditions():
        for member in members:
            trainer = trainer_of(member, recipe, problem)
            model = trainer.fit(member, problem)
            if not by_labels:
                model = trainer.with_probabilities(model, problem)
                model = with_all_classes(model, problem.classes, len(recipe.data.classes))
            fitted.append(model)
            progress.advance()
    return encoder, fitted
