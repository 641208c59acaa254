import pruning
from pruning.charts.comparison import tradeoff
from pruning.comparison import savings
from pruning.progress import Progress


def charts(experiment):
    methods = pruning.repeat(experiment, ["FSFSD", "FSACC", "BSFSD", "BEST", "V"], 2)
    measured = savings.measure(experiment.runner, methods.comparison.first.settings, Progress())
    by_size = pruning.sweep(experiment, "FSFSD", {"size": [1, 5, 40]}, 2, metric="log_loss")
    both = pruning.sweep(experiment, "FSFSD", {"direction": None, "size": [1, 5]}, 2)
    return [
        *map(methods.chart, methods.charts),
        tradeoff.savings_chart(measured),
        *map(by_size.chart, ["scores", "differences", "searches"]),
        *map(both.chart, ["scores", "grid"]),
        pruning.sweep("xor", library="small", models=8, seeds=2).chart(),
    ]
