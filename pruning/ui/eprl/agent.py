"""Running EPRL's agent on a page: its controls, Stop, and going on from where it was."""

from dataclasses import dataclass

import streamlit as st

from pruning.charts.eprl.learning import reward_chart
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.control import ControlledRun, Report
from pruning.methods.reinforcement import EPRL
from pruning.parameters import Number
from pruning.search.parameters import (
    ALPHA,
    EPRL_PARAMETERS,
    EPSILON,
    PERIODS,
    SEARCH_SEED,
    TRACE_DECAY,
)
from pruning.ui.shell import runs, url
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.state import remembered
from pruning.ui.shell.waiting import wait_for
from pruning.ui.widgets import controls, figures

_IN_FRONT = (ALPHA, TRACE_DECAY, EPSILON, PERIODS)
# It can only shorten the run that the periods allow.
_STOP = Number("stop_episode", "Stop", "", None, 1, 10**8, 1)


@dataclass(eq=False)
class _KeptRun:
    """A visitor's trial, which outlives changes of the periods."""

    trial: ControlledRun
    stopped: Report | None = None


def pick(settings: Settings) -> tuple[Settings, int | None]:
    """Draw the controls in a row. Returns the full settings, and the episode to stop at."""
    values = {parameter: controls.control(parameter, width=140) for parameter in _IN_FRONT}
    with st.popover("More", help="Rarer options of the agent."):
        values |= {p: controls.control(p) for p in EPRL_PARAMETERS if p not in values}
    settings = settings.with_method(EPRL, **{p.name: value for p, value in values.items()})

    # A stop belongs to the run that was stopped.
    url.forget_on_change(_STOP.name, settings=settings)
    stop = url.read(_STOP.name, _STOP.parse, None, optional=True)

    if stop is None:
        st.button(
            "One more period",
            help="Explore afresh with the weights kept, exactly as a longer run would have.",
            on_click=url.write,
            args=(PERIODS.name, values[PERIODS] + 1),
            disabled=values[PERIODS] == PERIODS.high,
            type="primary",
            icon=":material/add:",
        )
    else:
        st.button(
            "Continue",
            help="Play on from the stop, exactly as an unbroken run would have.",
            on_click=url.forget,
            args=(_STOP.name,),
            type="primary",
            icon=":material/play_arrow:",
        )
    return settings, stop


def play(settings: Settings, stop: int | None, baselines: dict[str, Result]) -> Report:
    """The runs on the baselines' library. Until they end, shows them live and raises `NotReady`."""
    options = dict(settings.options)
    periods = options.pop(PERIODS.name)

    def start() -> _KeptRun:
        predictions, own = next(iter(baselines.values())).library.evaluation, options.copy()
        seed = settings.seed if (given := own.pop(SEARCH_SEED.name)) is None else given
        return _KeptRun(ControlledRun(predictions, seed, **own))

    kept = remembered("agent", (runs.runner().key(settings), options), start)
    if kept.stopped and kept.stopped.episodes == stop and kept.stopped.periods == periods:
        return kept.stopped

    def draw_live() -> None:
        if report := kept.trial.latest:
            figures.plot(reward_chart(report, baselines, settings), "live")

    def keep_the_best() -> None:
        # The agent may play on for a moment, so the report is kept as it stands.
        kept.stopped = report = kept.trial.latest
        url.write(_STOP.name, report.episodes if report else 1)

    return wait_for(
        (kept, periods, stop),
        lambda progress: kept.trial.play(periods, stop, progress),
        SEARCHING,
        meanwhile=draw_live,
        on_stop=keep_the_best,
    )
