"""Compare the candidate recipes of AUTO, on the half of the datasets that is kept for choosing.

The other half is only ever used to report the winner: `pruning study run auto`.
"""

import math
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from pruning.data.split import FOLDS
from pruning.experiment.experiment import Experiment
from pruning.experiment.result import Result
from pruning.library.training_need import TrainingNeed
from pruning.methods.auto import AutoRecipe
from pruning.methods.method import SearchInput
from pruning.methods.selection import Selection
from pruning.progress import Progress
from pruning.search.metrics import ACCURACY


@dataclass(frozen=True)
class Candidate(AutoRecipe):
    """A recipe that may stop within one standard error of its peak, before its budget."""

    within_one_error: bool = False

    def choose(self, inputs: SearchInput) -> Selection:
        found, predictions = self.select(inputs, None, None), inputs.predictions
        if not self.within_one_error:
            return found
        curve = ACCURACY.curve(predictions, found.ensembles, found.combiner)
        error = math.sqrt(curve.max() * (1 - curve.max()) / predictions.examples)
        return replace(found, chosen=int((curve >= curve.max() - error).argmax()))


# Every other one of the papers' 23 bundled datasets, in alphabetical order.
DATASETS = (
    *("audiology", "breast-w", "cmc", "credit-g", "diabetes", "glass"),
    *("hepatitis", "iris", "labor", "segment", "vehicle", "waveform-5000"),
)
SEEDS = range(4)
NEEDS = (TrainingNeed("S"), TrainingNeed("C", "refit"), TrainingNeed("C", "average"))
CANDIDATES = {
    "heterogeneous": [
        Candidate(need, measure, "soft", bags, within_one_error=stop)
        for need, measure, bags, stop in product(
            NEEDS, ("acc", "rms", "mxe"), (1, 10), (False, True)
        )
    ],
    "homogeneous": [
        Candidate(TrainingNeed("T"), measure, voting, within_one_error=stop)
        for measure, voting, stop in product(
            ("acc", "con", "fsd", "mar", "dft"), ("plurality", "soft"), (False, True)
        )
    ],
}
BASELINE = {"heterogeneous": "BEST", "homogeneous": "ALL"}


def trials(kind: str, dataset: str, seed: int) -> list[tuple[str, float, int]]:
    """Each candidate's name, its lead over the baseline in points of test accuracy, and the number
    of fitted models that it predicts with."""
    experiment, rows = Experiment(dataset, kind, seed=seed), []
    baseline = experiment.run(BASELINE[kind]).test_accuracy
    for recipe in CANDIDATES[kind]:
        library = experiment.train(recipe.need)
        inputs = SearchInput(library.evaluation, library.members, seed, Progress())
        result = Result(experiment.settings, library, recipe.choose(inputs))
        stop = "one standard error" if recipe.within_one_error else "the budget"
        bags = f", {recipe.bags} bags" if recipe.bags else ""
        averages = recipe.need == TrainingNeed("C", "average")
        scored_on = recipe.need.evaluation_set + " averaged" * averages
        name = f"{scored_on}, {recipe.measure}, {recipe.voting}{bags}, to {stop}"
        fitted = result.size * (FOLDS if averages else 1)
        rows.append((name, 100 * (result.test_accuracy - baseline), fitted))
    return rows


if __name__ == "__main__":
    for kind in CANDIDATES:
        rows = [row for cell in product(DATASETS, SEEDS) for row in trials(kind, *cell)]
        table = pd.DataFrame(rows, columns=["recipe", "lead", "size"]).groupby("recipe").mean()
        print(f"{kind}: lead over {BASELINE[kind]}")
        print(table.sort_values("lead", ascending=False).round(2).to_string(), flush=True)
