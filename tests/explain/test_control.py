import numpy as np
import pytest

import pruning
from pruning.explain.eprl_control import ControlledRun
from pruning.progress import Cancelled, Progress
from pruning.search.eprl import Agent
from pruning.search.predictions import encode_predictions
from tests.samples import random_predictions

PREDICTIONS, Y = random_predictions(15, 40, 3)
BALLOTS = encode_predictions(PREDICTIONS, Y)
OPTIONS = {"epsilon_decay": 0.002}


def trial(**options):
    return ControlledRun(BALLOTS, 3, **OPTIONS | options)


def alone(**options):
    return pruning.eprl(PREDICTIONS, Y, seed=3, **OPTIONS | options)


def assert_same(one, other):
    np.testing.assert_equal(vars(one), vars(other))


def test_it_is_eprl_beside_eprl_without_learning():
    report = trial().play(2)
    assert_same(report.learned, alone(periods=2))
    assert report.control.rewards.tolist() == alone(periods=2, alpha=0.0).rewards.tolist()
    assert not report.stopped


def test_a_stop_and_one_more_period_continue_exactly_and_replay_nothing(monkeypatch):
    played, play = [], Agent.play
    whole, broken = trial().play(2), trial()
    monkeypatch.setattr(Agent, "play", lambda *a, **k: played.append(play(*a, **k)) or played[-1])

    stopped = broken.play(1, stop=333)
    assert (stopped.episodes, stopped.stopped) == (333, True)
    assert stopped.learned.records[-1].episode < 333
    with pytest.raises(Cancelled):
        broken.play(1, progress=Progress(lambda p: p.fraction > 0.5 and p.cancel()))
    broken.play(1)
    report = broken.play(2)
    assert_same(report.learned, whole.learned)
    assert_same(report.control, whole.control)
    assert sum(played) == 2 * whole.episodes


@pytest.mark.parametrize("goal", [{"periods": 1}, {"periods": 2, "stop": 100}])
def test_a_goal_that_lies_behind_is_played_afresh(goal):
    further = trial()
    further.play(2)
    assert_same(further.play(**goal).learned, trial().play(**goal).learned)


@pytest.mark.parametrize("options", [{"alpha": 1e-5, "patience": 4}, {"alpha": 1.0}])
def test_the_control_keeps_step_when_periods_end_early(options):
    report = trial(**options).play(3)
    assert report.episodes < len(alone().rewards)
    assert report.control.epsilons.tolist() == report.learned.epsilons.tolist()
    assert_same(report.learned, alone(periods=3, **options))


def test_the_best_episode_is_recorded_with_the_weights_that_it_read():
    learned = trial().play(1).learned
    best = learned.best_episode
    assert best.episode not in [snapshot.episode for snapshot in learned.snapshots]
    assert np.flatnonzero(best.included).tolist() == learned.selected.tolist()
    assert best.weights.tolist() == trial().play(1, stop=best.episode).learned.weights.tolist()
    assert (best.included == (best.weights > 0))[~best.explored].all()
