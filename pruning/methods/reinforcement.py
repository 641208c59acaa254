"""EPRL as a named method."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pruning.methods.method import EPRL_PAPER, Method, SearchInput
from pruning.methods.selection import Selection
from pruning.search.parameters import EPRL_PARAMETERS

if TYPE_CHECKING:
    from pruning.search.eprl import EPRLSearch

_MOST_STEPS = 200


def best_so_far(learned: EPRLSearch) -> Selection:
    """The best subset at a sample of episodes, counted from 1, with each improvement among them."""
    found_at = np.array([record.episode + 1 for record in learned.records])
    improvements = found_at[-_MOST_STEPS // 2 :]
    # Most improvements come early, so the other steps are evenly spaced on a log scale.
    last = max(len(learned.rewards), found_at[-1])
    others = np.geomspace(found_at[0], last, _MOST_STEPS - len(improvements)).round().astype(int)
    episodes = np.union1d(improvements, others)
    records = np.searchsorted(found_at, episodes, side="right") - 1
    ensembles = np.array([learned.records[index].included for index in records])

    notes = [
        f"This is the best subset of {len(learned.rewards):,} episodes. Without exploring, the "
        f"agent's own policy would keep {len(learned.policy)} of the models."
    ]
    if learned.diverged:
        notes.append("Learning diverged and was stopped early. Lower the learning rate α.")
    chosen = int(np.searchsorted(episodes, found_at[-1]))
    return Selection(ensembles, chosen, "episode", episodes, notes=tuple(notes), details=learned)


def _select(inputs: SearchInput, periods: int, **options: Any) -> Selection:
    from pruning.search.eprl import Agent  # Late, because Numba is slow to import.

    agent = Agent(inputs.predictions, inputs.seed, **options)
    agent.learn(periods, inputs.progress)
    return best_so_far(agent.outcome())


EPRL = Method(
    "EPRL",
    "Reinforcement learning",
    "An agent learns which models to include, rewarded by their vote on the selection set.",
    EPRL_PAPER,
    "S",
    _select,
    EPRL_PARAMETERS,
)
