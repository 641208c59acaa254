"""How much work one page may ask of a server that others share."""

from collections.abc import Sequence
from dataclasses import replace

from pruning.comparison.scheduling import models_to_train
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.methods.reinforcement import EPRL
from pruning.parameters import Number
from pruning.search.parameters import EPSILON, EPSILON_DECAY, PERIODS, period_length

SEEDS = Number(
    "seeds",
    "Seeds",
    "How many times to split the rows and train afresh, counting up from the sidebar's seed.",
    5,
    1,
    30,
    1,
)
FOLD_COUNT = Number(
    "folds", "Folds", "How many parts of the rows to test on in turn.", None, 2, 20, 1
)
MOST_RUNS = 1200
MOST_MODELS_TRAINED = 60_000
MOST_EPISODES = 30_000_000


def seeds_for(settings: Settings) -> Number:
    """The parameter with its default for this data. Only independent seeds repay taking more."""
    return replace(SEEDS, default=10) if settings.is_generated else SEEDS


def check_limits(cells: Sequence[Settings]) -> None:
    if len(cells) > MOST_RUNS:
        raise InputError(
            f"That makes {len(cells):,} runs, and the limit is {MOST_RUNS:,}. "
            "Use fewer seeds, or fewer values."
        )
    if (trained := sum(models_to_train(cells).values())) > MOST_MODELS_TRAINED:
        raise InputError(
            f"That would train {trained:,} models, and the limit is {MOST_MODELS_TRAINED:,}. "
            "Use fewer seeds, fewer values or a smaller library."
        )
    if (episodes := sum(map(_episodes, cells))) > MOST_EPISODES:
        raise InputError(
            f"EPRL would play {episodes:,} episodes, and the limit is {MOST_EPISODES:,}. "
            "Use fewer seeds, fewer periods or a faster decay of ε."
        )


def _episodes(cell: Settings) -> int:
    if cell.parts.method is not EPRL:
        return 0
    options = EPRL.check(dict(cell.options))
    return options[PERIODS.name] * period_length(options[EPSILON.name], options[EPSILON_DECAY.name])
