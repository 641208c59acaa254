"""A Result's further panels, checked against the plain formulas."""

import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import cohen_kappa_score

import pruning
from pruning.charts.run.search import PANELS, search_chart
from pruning.export import images
from pruning.export.formats import FORMATS
from pruning.export.view import View


@pytest.fixture(scope="module")
def rings():
    return pruning.Experiment("rings", library="small")


def named(chart, name):
    [trace] = [trace for trace in chart.traces if trace.get("name") == name]
    return trace


def points(trace):
    return [point for point in zip(trace["x"], trace["y"], strict=True) if point[0] is not None]


def test_the_kept_pairs_have_their_kappa_and_their_error(experiment):
    result = experiment.run("FSFSD", size=4)
    votes, truth = result.library.evaluation.votes, result.library.evaluation.truth
    expected = [
        (cohen_kappa_score(votes[one], votes[other]), np.mean(votes[[one, other]] != truth))
        for one, other in combinations(sorted(result.selected), 2)
    ]
    chart = search_chart(result, panels=["kappa_error"])
    np.testing.assert_allclose(points(named(chart, "Pair of members")), expected, atol=1e-4)
    assert len(points(named(chart, "Pair of models"))) == 40 * 39 / 2
    assert len(points(named(chart.at(2), "Pair of members"))) == 3


def test_diversity_and_margins_are_what_the_votes_give(experiment):
    result = experiment.run("FSFSD", size=5)
    votes, truth = result.library.evaluation.votes, result.library.evaluation.truth
    pairs = search_chart(result, panels=["diversity"]).table
    apart = (votes[pairs["first"]] != votes[pairs["second"]]).mean(axis=1)
    np.testing.assert_allclose(pairs["disagreement"], apart, atol=1e-4)
    margins = search_chart(result, panels=["margins"]).table
    for name, members in [("pruned", votes[result.selected]), ("all_models", votes)]:
        for example, (said, label) in enumerate(zip(members.T, truth, strict=True)):
            rival = np.bincount(said[said != label], minlength=1).max()
            expected = ((said == label).sum() - rival) / len(said)
            assert margins[name][example] == pytest.approx(expected)


@pytest.mark.parametrize("step", [0, 2, 7])
def test_the_map_rings_the_mistakes_and_the_wall_numbers_the_members(rings, step):
    result = rings.run("FSFSD")
    chart = search_chart(result, panels=["models", "votes"]).at(step)
    wrong, broken, fixed = (
        len(points(named(chart, name))) for name in ("Mistake", "Broken by it", "Fixed by the move")
    )
    errors = (1 - result.steps["evaluation_accuracy"]) * result.library.evaluation.examples
    assert wrong + broken == round(errors[step])
    assert fixed - broken == round(errors[max(0, step - 1)] - errors[step])
    [numbers] = [t for t in chart.traces if t.get("text", [""])[0] == "<b>1</b>"]
    assert len(numbers["text"]) == step + 1


def test_the_grid_has_a_row_for_each_member_in_the_order_that_they_joined(experiment):
    result = experiment.run("FSFSD")
    rows, names = search_chart(result, panels=["votes"]).at(3).panels[1].traces
    first = result.ranking[:4]
    assert np.mean(rows["z"], axis=1) == pytest.approx(result.library.evaluation.accuracies[first])
    assert names["text"] == [result.library.names[model] for model in first]


@pytest.mark.parametrize("method", ["BSFSD", "BEST", "SF", "CARUANA", "EPRL"])
def test_every_kind_of_result_has_every_panel(rings, method):
    figure = rings.run(method).plot(panels=PANELS)
    assert len(list(figure.select_xaxes())) == len(PANELS)


@pytest.mark.parametrize("models", [1, 2])
def test_the_smallest_library_has_every_panel(models, tmp_path):
    result = pruning.Experiment("iris", models=models).run()
    pruning.save(result, tmp_path / "all.svg", panels=PANELS)
    assert b"Their vote" in (tmp_path / "all.svg").read_bytes()


def test_the_last_frame_of_a_gif_is_the_still(rings, monkeypatch):
    monkeypatch.setattr(images, "_GIF_WIDTH", 520)
    view = View.of(panels=["models", "votes"], steps=(3, 5))
    film = Image.open(io.BytesIO(FORMATS["gif"].render(view.chart_of(rings.run()), view)))
    first = np.asarray(film.convert("RGB"), dtype=int)
    film.seek(2)
    still = FORMATS["png"].render(view.chart_of(rings.run()), View.of(step=5))
    picture = np.asarray(Image.open(io.BytesIO(still)).convert("RGB").resize(film.size), dtype=int)
    assert np.abs(film.convert("RGB") - picture).mean() < 0.7 * np.abs(first - picture).mean()
