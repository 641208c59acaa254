from pruning.charts.eprl import episode_chart, reward_chart, weights_chart
from pruning.charts.run.candidates import candidates_chart
from pruning.charts.run.optimum import optimum_chart
from pruning.experiment.experiment import Experiment
from pruning.explain.candidate_scores import contest_of
from pruning.explain.eprl_control import ControlledRun
from pruning.explain.move import Move


def charts(experiment):
    result, small = experiment.run("FSFSD"), Experiment("iris", models=8)
    move, library, settings = Move.at(result, 4), result.library, result.settings
    contest = contest_of(move)
    report = ControlledRun(library.evaluation, 0, epsilon_decay=0.01).play(periods=2)
    return [
        candidates_chart(contest),
        reward_chart(report, {"Forward selection": result}, settings),
        weights_chart(report, library, settings),
        episode_chart(report.learned.best_episode, library, settings),
        optimum_chart(small.run("FSMAR"), small.run("OPT")),
    ]
