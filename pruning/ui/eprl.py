"""The parts of the EPRL page: running the agent, and what it came to."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from pruning.charts.eprl import caption, episode_chart, reward_chart
from pruning.comparison.paired import LEVEL, mcnemar
from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.explain.eprl_control import ControlledRun, Report
from pruning.library.members import TrainedLibrary
from pruning.methods.reinforcement import EPRL, best_so_far
from pruning.parameters import Number
from pruning.search.metrics import ACCURACY
from pruning.search.parameters import (
    ALPHA,
    EPRL_PARAMETERS,
    EPSILON,
    PERIODS,
    SEARCH_SEED,
    TRACE_DECAY,
)
from pruning.search.voting import vote
from pruning.ui.shell import runs, url
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.state import remembered
from pruning.ui.shell.waiting import wait_for
from pruning.ui.widgets import controls, figures
from pruning.ui.widgets.optimum import OPTIMUM

_IN_FRONT = (ALPHA, TRACE_DECAY, EPSILON, PERIODS)
# It can only shorten the run that the periods allow.
_STOP = Number("stop_episode", "Stop", "", None, 1, 10**8, 1)
LEARNER, CONTROL, GREEDY = "EPRL", "No learning", "Forward selection"
INTRODUCTION = (
    "In each **episode** an agent visits the models in turn and includes those whose **weight** "
    "is above 0, except that with chance **ε** it decides at random. Its **reward** is the "
    "evaluation accuracy of their vote, which nudges their weights. The best subset seen is kept."
)
_HELP = {
    LEARNER: "The best subset that the agent met in any episode.",
    CONTROL: "The same episodes and random draws with α = 0, which is a blind random search.",
    GREEDY: "Greedy search that adds the model which leaves the most accurate ensemble (FS).",
    OPTIMUM: "The best of all subsets on the evaluation set, found by trying every one.",
}
_RECORDED = "About a hundred episodes of each period are recorded in full, and so is the best one."
_EPISODE = Number("episode", "Episode to replay", _RECORDED, None, 1, 10**8, 1)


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
        purpose = "Explore afresh with the weights kept, exactly as a longer run would have."
        longer = partial(url.write, PERIODS.name, values[PERIODS] + 1)
        is_last = values[PERIODS] == PERIODS.high
        st.button("One more period", None, purpose, longer, type="primary", disabled=is_last)
    else:
        purpose = "Play on from the stop, exactly as an unbroken run would have."
        st.button("Continue", None, purpose, partial(url.forget, _STOP.name), type="primary")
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


def results_of(report: Report, library: TrainedLibrary, settings: Settings) -> dict[str, Result]:
    runs = {LEARNER: report.learned, CONTROL: report.control}
    return {name: Result(settings, library, best_so_far(run)) for name, run in runs.items()}


def show_scores(results: dict[str, Result]) -> None:
    """A card for each result."""
    for column, (name, result) in zip(st.columns(len(results)), results.items(), strict=True):
        key = "pruned" if name == LEARNER else name.lower().replace(" ", "-")
        with column.container(border=True, gap=None, key=f"score-{key}", height="stretch"):
            st.markdown(f"**{name}** · {counted(result.size, 'model')}", help=_HELP[name])
            st.html(
                f"<div class='score'><b>{result.test_accuracy:.1%}</b><span>test accuracy<br>"
                f"evaluation {result.evaluation_accuracy:.1%}</span></div>"
            )


def show_verdict(report: Report, results: dict[str, Result]) -> None:
    """Whether learning helped, in a few computed sentences."""
    if report.learned.diverged:
        st.warning(
            f"The weights overflowed at episode {report.episodes:,}, so the run ended there and "
            "kept its best subset. Lower the learning rate α.",
            icon=":material/warning:",
        )
    late = -(-report.episodes // 10)
    learned, blind = (run.rewards[-late:].mean() for run in (report.learned, report.control))
    opening = f"**Stopped at episode {report.episodes:,}.** " if report.stopped else ""
    st.markdown(
        f"{opening}Over the last tenth of the episodes the agent's mean reward is {learned:.1%}, "
        f"against {blind:.1%} without learning. {_on_the_test_set(results)}"
    )
    st.caption(
        "Without learning every weight stays 0, so a model is included only at random. As ε falls, "
        "that agent's subsets shrink, and an empty one earns 0: judge it by its best so far."
    )


def describe_policy(report: Report, library: TrainedLibrary) -> str:
    """What the final weights amount to."""
    included = report.learned.weights > 0
    if not included.any():
        return "No weight is above 0, so without random decisions the agent would include no model."
    evaluation, test = (
        ACCURACY.curve(predictions, included[np.newaxis])[0]
        for predictions in (library.evaluation, library.test)
    )
    favourite = int(report.learned.weights.argmax())
    alone = library.evaluation.accuracies[favourite]
    return (
        f"With no more random decisions the agent would include the {included.sum()} of "
        f"{len(library)} models that end above 0, whose vote scores {evaluation:.1%} on the "
        f"evaluation set and {test:.1%} on the test set. The subset that is kept, in bold, is the "
        f"best of {report.episodes:,} tries, which flatters its evaluation accuracy. The highest "
        f"weight is that of no. {favourite}, which alone scores {alone:.1%}: weights add up to "
        "predict the reward, so a model earns one by being present, not only by being good."
    )


def show_episode(report: Report, library: TrainedLibrary, settings: Settings) -> None:
    """Replay the best episode, or the recorded one nearest to that in the URL."""
    best = report.learned.best_episode or report.learned.snapshots[0]
    recorded = {snapshot.episode + 1: snapshot for snapshot in (*report.learned.snapshots, best)}
    numbers, best_number = sorted(recorded), best.episode + 1
    asked = url.read(_EPISODE.name, _EPISODE.parse, None, optional=True) or best_number
    number = min(numbers, key=lambda other: abs(other - asked))

    if len(numbers) > 1:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            controls.widget(
                st.select_slider,
                _EPISODE.name,
                number,
                lambda chosen: url.write(_EPISODE.name, chosen),
                label=_EPISODE.label,
                help=_EPISODE.help,
                options=numbers,
                format_func="{:,}".format,
            )
            st.button(
                "Best episode",
                help="Replay the episode that found the subset which is kept.",
                on_click=url.forget,
                args=(_EPISODE.name,),
                disabled=number == best_number,
            )
    episode = recorded[number]
    chart = replace(episode_chart(episode, library, settings), caption=caption(report, settings))
    figures.show(chart, "episode", "decision")
    is_best = episode is report.learned.best_episode
    st.caption(
        f"{'This episode found the subset that is kept. ' if is_best else ''}"
        f"With ε at {report.learned.epsilons[episode.episode]:.2f}, {episode.explored.sum()} of "
        f"its {len(library)} decisions were random. A model with no mark was left out because its "
        "weight was not above 0. The agent is told only the last value of the vote so far."
    )


def _on_the_test_set(results: dict[str, Result]) -> str:
    """EPRL against its control and forward selection, by McNemar's exact test."""
    test = results[LEARNER].library.test
    right = {name: vote(test, result.weights) == test.truth for name, result in results.items()}
    clauses = []
    for name in (CONTROL, GREEDY):
        wins, losses, chance = mcnemar(right[LEARNER], right[name])
        if wins == losses:
            clauses.append(f"as many right as {name.lower()}")
            continue
        gap = f"{abs(wins - losses)} {'more' if wins > losses else 'fewer'}"
        verdict = f"{'within' if chance >= LEVEL else 'beyond'} noise, p = {chance:.2g}"
        clauses.append(f"{gap} right than {name.lower()} ({verdict})")
    return f"Of the {test.examples:,} test examples, its best subset gets {' and '.join(clauses)}."
