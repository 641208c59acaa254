import numpy as np

from pruning.charts import study
from pruning.charts.comparison.ranks import critical_difference_chart, pairs_chart
from pruning.charts.study import effect_chart, factors_chart
from pruning.comparison.run import Period
from pruning.study.effects import effects
from pruning.study.replication import papers
from pruning.study.tables import Tables
from tests.study.studies import SMALL, made_up

LEARNING = """
repeats = 1
datasets = ["iris", "glass", "car", "cmc"]
methods = ["FS", "V", "SMT", { method = "EPRL", periods = 4, label = "EPRL" }]
"""


def _by_label(dataset, label):
    return {"test_accuracy": 0.5 + 0.01 * dataset * label.count("5"), "size": len(label)}


def charts(experiment):
    grid = made_up(SMALL.replace('"BEST"', '{ method = "FSMAR", o = [0.1, 0.5] }'), _by_label)
    random = np.random.default_rng(0)

    def outcome(position, method):
        periods = [Period(5, score, score) for score in np.sort(random.random(4)).tolist()]
        return {"test_accuracy": random.random(), "periods": tuple(periods) * (method == "EPRL")}

    learning = Tables.of(made_up(LEARNING, outcome), "heterogeneous")
    tables = Tables.of(papers.stored_study("greedy-2012"), "heterogeneous")
    selection = tables.only([name for name in tables.variants.index if name[1] == "S"])
    ranks = selection.compared(0.1)
    return [
        effect_chart(effects(grid)[0]),
        critical_difference_chart(ranks),
        pairs_chart(ranks),
        factors_chart(tables, "rank"),
        study.rank_against_size_chart(tables),
        study.family_mix_chart(tables, by_measure=True),
        study.curves_chart(tables, next(iter(tables.cells)), ["FSFSD", "BSFSD"]),
        study.periods_chart(learning, "EPRL", ["FS", "V", "SMT"]),
    ]
