"""EPRL beside its control: the same episodes and random draws, with learning turned off."""

from __future__ import annotations

import math
import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from pruning.progress import Progress
from pruning.search.predictions import PredictionMatrix

if TYPE_CHECKING:
    from pruning.search.eprl import Agent, EPRLSearch

_SECONDS_BETWEEN_REPORTS = 0.25


class Report(NamedTuple):
    """Both runs after the same number of episodes."""

    learned: EPRLSearch
    control: EPRLSearch
    periods: int  # How many were asked for.
    stopped: bool  # Short of their end.

    @property
    def episodes(self) -> int:
        return len(self.learned.rewards)


class ControlledRun:
    """Two agents in step. Any thread may use it, and may read `latest` while another plays.

    `options` are those of `Agent`.
    """

    def __init__(self, predictions: PredictionMatrix, seed: int, **options: Any) -> None:
        self._predictions, self._seed, self._options = predictions, seed, options
        self._agents: tuple[Agent, Agent] | None = None
        self._lock = threading.Lock()
        self.latest: Report | None = None

    def play(
        self, periods: int, stop: int | None = None, progress: Progress | None = None
    ) -> Report:
        """The runs after `periods` periods, or after `stop` episodes if that comes first.

        Episodes already played are not played again, unless the goal lies behind.
        """
        progress, limit = progress or Progress(), math.inf if stop is None else stop
        with self._lock:
            progress.begin("Preparing the agent")
            if not self._agents or self._is_beyond(self._agents[0], periods, limit):
                self._agents, self.latest = self._new_agents(), None
            learner, control = self._agents

            def left() -> int:
                return int(min(learner.episodes_left(periods), limit - learner.episodes))

            def report() -> Report:
                stopped = learner.episodes_left(periods) > 0
                return Report(learner.outcome(), control.outcome(), periods, stopped)

            progress.begin("Playing episodes", left())
            reported = -math.inf
            while before := left():
                control.play(learner.step(before))
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    self.latest, reported = report(), time.monotonic()
                progress.advance(before - left())
            self.latest = report()
            return self.latest

    @staticmethod
    def _is_beyond(learner: Agent, periods: int, limit: float) -> bool:
        return learner.has_passed(periods) or learner.episodes > limit

    def _new_agents(self) -> tuple[Agent, Agent]:
        from pruning.search.eprl import Agent  # Late, because Numba is slow to import.

        # Weights that never move would end every period at once, so the control has no patience.
        unlearning: dict[str, Any] = self._options | {"alpha": 0.0, "patience": 0}
        return (
            Agent(self._predictions, self._seed, **self._options),
            Agent(self._predictions, self._seed, **unlearning),
        )
