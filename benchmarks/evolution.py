"""The Pareto search and the genetic search against the same searches in NumPy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import heading, made_up_library, race
from pruning.progress import Progress
from pruning.search.evolution import ANOTHER_FLIP, fittest_by_tries, pareto_front
from pruning.search.predictions import PredictionMatrix, encode_predictions

TRIES, POPULATION = 211_933, 50  # The defaults for 200 models.


class InNumPy:
    """It too keeps margins and updates them, and draws the same random numbers, in blocks."""

    def __init__(self, given: PredictionMatrix) -> None:
        others = np.arange(len(given.classes) - 1)[:, np.newaxis]
        rivals, votes = others + (others >= given.truth), given.votes[:, np.newaxis]
        self.gains = (votes == given.truth).astype(np.int16) - (votes == rivals)
        self.empty, self.models = -(rivals < given.truth).astype(np.int16), given.models
        self.draw = self._draws().__next__

    def _draws(self) -> Iterator[float]:
        random = np.random.default_rng(0)
        while True:
            yield from random.random(10_000).tolist()

    def flips(self) -> set[int]:
        flips = {int(self.draw() * self.models)}
        while self.draw() < ANOTHER_FLIP:
            flips ^= {int(self.draw() * self.models)}
        return flips

    def child(self, parent: tuple, flips: set[int]) -> tuple:
        """An ensemble is its errors, its size, its members and its margins."""
        *_, members, margins = parent
        for model in flips:
            margins = (
                margins - self.gains[model] if model in members else margins + self.gains[model]
            )
        members = members ^ flips
        return np.count_nonzero(margins.min(axis=0) < 0), len(members), members, margins

    def pareto(self) -> list[list[int]]:
        front: list[tuple] = []
        for tried in range(TRIES):
            if tried < self.models:
                new = self.child((set(), self.empty), {tried})
            else:
                new = self.child(front[int(self.draw() * len(front))], self.flips())
            errors, size = point = new[:2]
            if size and not any(
                e <= errors and s <= size and (e, s) != point for e, s, _, _ in front
            ):
                front = [old for old in front if old[0] < errors or old[1] < size]
                front = sorted([*front, new], key=lambda each: each[1])
        return [sorted(each[2]) for each in front]

    def genetic(self) -> list[int]:
        alive, draw = [], self.draw
        for _ in range(POPULATION):
            share, first = draw() ** 2, int(draw() * self.models)
            founder = {model for model in range(self.models) if draw() < share} | {first}
            alive.append(self.child((set(), self.empty), founder))
        keys = [each[:2] for each in alive]
        for _ in range(TRIES - POPULATION):
            mother, father = (
                alive[min(int(draw() * POPULATION), int(draw() * POPULATION), key=keys.__getitem__)]
                for _ in range(2)
            )
            crossed = {model for model in sorted(mother[2] ^ father[2]) if draw() < 0.5}
            new, worst = self.child(mother, crossed ^ self.flips()), max(keys)
            if new[1] and new[:2] <= worst:
                place = keys.index(worst)
                alive[place], keys[place] = new, new[:2]
        return sorted(alive[keys.index(min(keys))][2])


def main() -> None:
    given = encode_predictions(*made_up_library(200, 1000, 3))
    pareto = partial(pareto_front, given, np.ones(200, np.int64), TRIES, 0, Progress())
    genetic = partial(fittest_by_tries, given, POPULATION, [TRIES], 0, Progress())
    ours = [np.flatnonzero(members).tolist() for members in (*pareto(), *genetic())]
    if ours != [*InNumPy(given).pareto(), InNumPy(given).genetic()]:
        raise SystemExit("The two formulations disagree.")
    heading(f"200 × 1,000 × 3, {TRIES:,} tries", "NumPy", "This", "Speed-up")
    print(race(lambda: InNumPy(given).pareto(), pareto, 3, 3).row("`PARETO`"))
    print(race(lambda: InNumPy(given).genetic(), genetic, 3, 3).row("`GENETIC`"))


if __name__ == "__main__":
    main()
