"""What a lesson has to say at one position of its control, and the work that lessons share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pruning.comparison.scheduling import Refusal, run_cells, schedule
from pruning.errors import InputError
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.parameters import as_text
from pruning.progress import Progress


@dataclass(frozen=True)
class Commentary:
    """`facts` fill the placeholders of the text, and `case` picks among its variants.

    Explore shows the same state at `settings`, paused at `step`, which counts from 1.
    """

    facts: Mapping[str, object]
    settings: Settings
    case: str = ""
    step: int | None = None

    def as_query(self) -> dict[str, str]:
        """A link that names even the defaults: Explore keeps whatever a link leaves out."""
        return self.settings.as_query(in_full=True) | {"step": as_text(self.step)}


def run_seeds(
    variants: Sequence[Settings], seeds: int, progress: Progress
) -> dict[Settings, list[Result]]:
    """Each variant's results on the seeds from 0, under one progress bar."""
    # Not a visitor's runner: a lesson is about its own data, whatever the visitor has uploaded.
    results = run_cells(Runner(), schedule(variants, range(seeds)), progress, lambda result: result)
    if refusals := [outcome for outcome in results.values() if isinstance(outcome, Refusal)]:
        raise InputError(refusals[0])
    return {one: [results[cell] for cell in schedule([one], range(seeds))] for one in variants}


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(gap: float) -> str:
    """The size of a gap between two accuracies."""
    return f"{100 * abs(gap):.1f} points"


def versus(accuracy: float, other: float) -> str:
    """Words that fit "that is … the other": a gap and its side, or "level with"."""
    gap = round(accuracy, 3) - round(other, 3)  # Of the figures as they are shown.
    return f"{points(gap)} {'above' if gap > 0 else 'below'}" if gap else "level with"
