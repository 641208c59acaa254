"""Training a whole library, family by family, on all the cores."""

import time
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import sklearn
from sklearn.compose import ColumnTransformer

from pruning.data.encoding import encoding_notes, make_encoder
from pruning.errors import InputError, describe_fault
from pruning.library.families.bayes import NaiveBayes
from pruning.library.families.ensembles import Ensembles
from pruning.library.families.knn import Neighbours
from pruning.library.families.mlp import Networks
from pruning.library.families.one_class import Constant
from pruning.library.families.svm import SupportVectors
from pruning.library.families.trees import Trees
from pruning.library.members import Member, MemberPredictions
from pruning.library.recipe import Recipe
from pruning.library.trainer import Outcome, Problem, Trainer
from pruning.library.training_threads import one_openmp_thread, thread_count, training_conditions
from pruning.progress import Cancelled, Progress
from pruning.search.predictions import MOST_PROBABILITIES, code_type

TRAINERS: dict[str, Trainer] = {
    "mlp": Networks(),
    "knn": Neighbours(),
    "svm": SupportVectors(),
    "bayes": NaiveBayes(),
    "tree": Trees(),
    "ensemble": Ensembles(),
    "rules": Trees(),
}


def encode_problem(recipe: Recipe, progress: Progress) -> tuple[Problem, ColumnTransformer]:
    """The recipe's problem, and the encoder behind it, which has seen training rows only."""
    data = recipe.data
    encoder = make_encoder(data).fit(data.features.iloc[recipe.training_rows])
    encoded = np.ascontiguousarray(encoder.transform(data.features), dtype=float)
    rows, queries = encoded[recipe.training_rows], encoded[recipe.query_rows]
    if recipe.points is not None:
        points = pd.DataFrame(recipe.points, columns=data.features.columns)
        queries = np.ascontiguousarray(encoder.transform(points), dtype=float)
    affordable = len(recipe.members) * len(queries) * len(data.classes) <= MOST_PROBABILITIES
    labels = recipe.training_labels, data.classes
    return Problem(rows, *labels, queries, recipe.seed, progress, affordable), encoder


def trainer_of(member: Member, recipe: Recipe, problem: Problem) -> Trainer:
    """A fold of very imbalanced data may hold one class, which most models refuse to fit."""
    return recipe.library.trainer(member) if len(problem.classes) > 1 else Constant()


def train(recipe: Recipe, progress: Progress, which: str = "") -> MemberPredictions:
    """Train every member. One that fails is left out, and named in the notes."""
    started = time.thread_time()
    members, (problem, _) = recipe.members, encode_problem(recipe, progress)
    trainers = {member: trainer_of(member, recipe, problem) for member in members}
    seconds = [trainers[member].seconds(member, problem) for member in members]
    threads = thread_count()
    progress.begin(f"Training {len(members)} models{which}", sum(seconds), sum(seconds) / threads)
    shape, classes = (len(members), len(problem.queries)), len(recipe.data.classes)
    votes = np.zeros(shape, code_type(classes))
    probabilities = np.zeros((*shape, classes), np.float32) if problem.wants_probabilities else None
    fitted: dict[int, Member] = {}
    failures: dict[int, str] = {}

    def run(batch: Sequence[int]) -> None:
        trainer = trainers[members[batch[0]]]
        try:
            progress.check()
            # The encoder has made the rows finite, and the grids' parameters are known to be valid.
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                predictions = trainer.predict([members[index] for index in batch], problem)
                for index, outcome in zip(batch, predictions, strict=True):
                    votes[index] = problem.classes[outcome.votes]
                    if probabilities is not None:
                        probabilities[index][:, problem.classes] = _finite(outcome.probabilities)
                    fitted[index] = _described(members[index], outcome, trainer, problem)
                    progress.advance(0 if trainer.counts_its_work else seconds[index])
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:
            if len(batch) == 1:
                failures[batch[0]] = describe_fault(error)
                progress.advance(seconds[batch[0]])
                return
            for index in batch:  # Alone, only the members at fault fail again.
                if index not in fitted:
                    run([index])

    def timed(batch: Sequence[int]) -> float:
        """By the thread's own clock, so that the process's other work does not count."""
        began = time.thread_time()
        run(batch)
        return time.thread_time() - began

    batches = sorted(_batches(members, trainers), key=lambda batch: -sum(seconds[i] for i in batch))
    with (
        training_conditions(),
        ThreadPoolExecutor(threads, "pruning-train", one_openmp_thread) as pool,
    ):
        try:
            spent = sum(pool.map(timed, batches)) + time.thread_time() - started
        except KeyboardInterrupt:
            progress.cancel()
            raise

    notes = _describe_failures(members, failures)
    if not fitted:
        raise InputError(f"No model could be fitted. {notes[0]} Check the data, or the library.")
    notes += encoding_notes(recipe.data)
    for trainer in {member.family: trainers[member] for member in members}.values():
        notes += trainer.notes(problem)
    trained = MemberPredictions(
        members, votes, probabilities, tuple(dict.fromkeys(notes)), not failures, spent
    )
    return trained.only(tuple(fitted[index] for index in sorted(fitted)))


def _described(member: Member, outcome: Outcome, trainer: Trainer, problem: Problem) -> Member:
    member = replace(member, facts=outcome.facts)
    nanoseconds = trainer.nanoseconds_a_row(member, problem)
    return replace(member, microseconds=outcome.microseconds or round(nanoseconds) / 1000)


def _finite(probabilities: np.ndarray) -> np.ndarray:
    if not np.isfinite(probabilities).all():
        raise ArithmeticError("its probabilities are not finite")
    return probabilities


def _batches(members: Sequence[Member], trainers: Mapping[Member, Trainer]) -> list[list[int]]:
    batches: dict[Hashable, list[int]] = defaultdict(list)
    for index, member in enumerate(members):
        batches[member.family, trainers[member].batch(member)].append(index)
    return list(batches.values())


def _describe_failures(members: Sequence[Member], failures: dict[int, str]) -> list[str]:
    by_reason: dict[str, list[Member]] = defaultdict(list)
    for index in sorted(failures):
        by_reason[failures[index]].append(members[index])
    return [
        f"Left out {failed[0]}"
        + (f" and {len(failed) - 1} more" if failed[1:] else "")
        + f", which failed to fit ({reason})."
        for reason, failed in by_reason.items()
    ]
