import json

import numpy as np
import pytest

from pruning import InputError
from pruning.charts.run.record import SearchRecord
from pruning.charts.run.search import search_chart


def words_of(chart):
    texts = [text for trace in chart.traces for text in trace.get("text", ())]
    return " ".join([*texts, *(note.text for note in chart.figure.layout.annotations)])


@pytest.mark.parametrize("method", ["FSFSD", "BSACC", "CARUANA", "BEST"])
def test_a_record_is_json_that_agrees_with_its_result(experiment, method):
    result = experiment.run(method)
    record = json.loads(json.dumps(SearchRecord(result), default=vars, allow_nan=False))
    chosen = record["chosen"]
    assert record["test"]["values"] == pytest.approx(result.curves["test_accuracy"], abs=1e-6)
    assert record["test"]["texts"][chosen] == record["pruned"]["test_text"]
    assert record["pruned"]["test_text"] == f"{result.test_accuracy:.1%}"
    assert record["sizes"][chosen] == result.size
    assert np.sum(record["groups"]["counts"], axis=1).tolist() == record["sizes"]
    counts = dict(zip(record["groups"]["names"], record["groups"]["counts"][chosen], strict=True))
    names, group = result.library.groups()
    assert counts == {name: (group[result.selected] == i).sum() for i, name in enumerate(names)}


def test_the_chart_gives_its_own_score_and_its_direction(experiment):
    result = experiment.run("BSFSD")
    chart = search_chart(result)
    assert f"kept: {result.test_accuracy:.1%}" in words_of(chart)
    assert result.pruned.describe_interval() in words_of(chart)
    assert chart.figure.layout.xaxis.title.text.startswith("←")


def test_a_dot_at_the_right_edge_has_a_label_of_its_own(experiment):
    assert "Pruned<br>" in words_of(search_chart(experiment.run("FSFSD", size=1.0)))
    assert "Pruned<br>" not in words_of(search_chart(experiment.run("FSFSD", size=1)))


def test_the_legend_hides_a_curve_with_its_preview_and_its_dot(experiment):
    traces = list(
        search_chart(experiment.run()).figure.select_traces({"name": "Test (never seen)"})
    )
    assert len(traces) == 3
    assert {trace.legendgroup for trace in traces} == {"Test (never seen)"}


def test_either_panel_can_be_drawn_alone(experiment):
    result = experiment.run()
    curves, families = (search_chart(result, panels=[name]) for name in ("curves", "families"))
    assert {trace.type for trace in curves.at(2).figure.data} == {"scatter"}
    assert "kept" not in words_of(families)
    assert families.figure.layout.xaxis.domain == (0, 1)
    assert sum(list(families.at(2).figure.select_traces({"type": "bar"}))[-1].x) == pytest.approx(
        1, 0.01
    )
    with pytest.raises(InputError, match="curves"):
        search_chart(result, panels=["curve"])
