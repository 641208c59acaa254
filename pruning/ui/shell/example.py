"""The finished run that the app opens on, stored so that the first chart waits for nothing.

`python scripts/make_example.py` writes it again.
"""

from functools import cache
from pathlib import Path

import numpy as np

from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.candidate_scores import Contest, contest_by_cases, contest_of, deciding_measure
from pruning.explain.move import Move
from pruning.library import storage
from pruning.library.members import MemberPredictions
from pruning.methods.selection import Selection
from pruning.search.metrics.intervals import Band

FILE = Path(__file__).with_name("example.npz")
SETTINGS = Settings().with_method(Settings.method)


@cache
def load() -> Result:
    trained, extras = storage.read(FILE)
    library = trained.scored(
        np.array(extras["truth"]), extras["test_rows"], np.array(extras["classes"])
    )
    library.derived[tuple(extras["band_key"])] = Band(*np.array(extras["band"]))
    selection = Selection.nested(np.array(extras["ranking"]), extras["size"], "forward")
    return Result(SETTINGS, library, selection)


def holds(result: Result) -> bool:
    return result.settings == SETTINGS and result is load()


def contest(move: Move) -> Contest | None:
    """A move's contest, without the compiled code that the opening page does not wait for."""
    measure = deciding_measure(move)
    return contest_by_cases(move, measure) if measure else contest_of(move)


def save(result: Result) -> None:
    evaluation, test = result.library.evaluation, result.library.test
    band = np.round(result.chance_band or (), 6).tolist()
    [band_key] = result.library.derived
    with FILE.open("wb") as file:
        storage.write(
            file,
            MemberPredictions(result.library.members, np.hstack([evaluation.votes, test.votes])),
            truth=[*evaluation.truth.tolist(), *test.truth.tolist()],
            test_rows=test.examples,
            classes=test.classes.tolist(),
            ranking=np.asarray(result.ranking).tolist(),
            size=result.size,
            band=band,
            band_key=band_key,
        )
