"""`pruning.repeat` and `pruning.sweep`."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import pruning
from pruning.comparison.paired import Verdict
from pruning.comparison.run import PairedRun
from pruning.library import cache
from pruning.library.members import TrainedLibrary
from tests.own import rescues
from tests.tables import predictions
from tests.ui.driving import open_app


def run(method, seed, metric="accuracy", options=None, **arguments):
    experiment = pruning.Experiment("glass", seed=seed, **{"models": 24} | arguments)
    return experiment.run(method, metric=metric, **options or {})


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_each_row_is_the_run_that_an_experiment_gives(metric):
    mine = pruning.Greedy(rescues, name="MINE")
    listed = {"FSFSD": ("FSFSD", {}), "MINE": (mine, {}), "FSMAR o=0.05": ("FSMAR", {"o": 0.05})}
    found = pruning.repeat(
        "glass", ["fsfsd", mine, "FSMAR o=0.05"], [7, 2], models=24, metric=metric
    )
    assert found.runs[["method", "seed"]].to_numpy().tolist() == [
        [m, s] for m in listed for s in (7, 2)
    ]
    for row in found.runs.itertuples():
        result = run(listed[row.method][0], row.seed, metric, listed[row.method][1])
        assert (row.size, row.test_accuracy) == (result.size, result.test_accuracy)
        assert getattr(row, f"test_{metric}") == pytest.approx(result.score(metric))
    means = found.runs.groupby("method", sort=False)[f"test_{metric}"].mean()
    assert found.summary["gap"][1:].tolist() == pytest.approx((means - means["FSFSD"])[1:].tolist())
    assert "seeds 7, 2" in found.chart().caption


def test_a_lower_loss_is_the_better_one():
    methods = {"one": ("FSFSD", {"size": 1}), "soft": ("V", {"voting": "soft"})}
    found = pruning.repeat("glass", methods, 4, library="homogeneous", models=24, metric="log_loss")
    assert found.summary["gap"][1] < 0
    assert found.summary["verdict"][1] == Verdict.BETTER
    assert found.verdict.startswith("soft has the best log loss")


def test_a_link_opens_its_run():
    row = pruning.repeat("glass", ["BSCON"], [3], models=24, metric="f1_macro").runs.iloc[0]
    query = dict(parse_qsl(urlsplit(row["link"]).query))
    assert {"seed": "3", "method": "BSCON", "metric": "f1_macro"}.items() <= query.items()
    app = open_app(**query)
    assert query.items() <= app.query_params.items()
    assert not app.warning


def test_a_changed_function_is_run_again():
    favourite = [0]
    mine = pruning.Ordering(lambda predictions, y: favourite, name="MINE")
    before = pruning.repeat("glass", [mine], 1, models=24).runs["size"][0]
    favourite.extend(range(1, 24))
    after = pruning.repeat("glass", [mine], 1, models=24).runs["size"][0]
    assert (before, after) == (1, run(mine, 0).size) != (1, 1)


def test_a_repeat_leaves_no_run_in_the_cache(monkeypatch):
    kinds, put = set(), cache.Cache.put
    monkeypatch.setattr(cache.Cache, "put", lambda *given: kinds.add(type(given[2])) or put(*given))
    pruning.repeat("glass", ["BEST"], 1, models=24)
    assert TrainedLibrary in kinds
    assert PairedRun not in kinds


def test_a_function_with_an_array_among_its_defaults_can_be_swept():
    order = np.arange(3)
    mine = pruning.Ordering(lambda predictions, y, order=order: order, name="MINE")
    found = pruning.sweep("glass", mine, {"size": [1, 3]}, 1, models=24)
    assert found.runs["models_kept"].tolist() == [1, 3]


def test_a_verdict_names_every_value_that_ties():
    def first(predictions, y, turn=0):
        order = (predictions == y).sum(axis=1).argsort()
        return [order[-1 if turn < 2 else 0]]

    found = pruning.sweep("glass", pruning.Ordering(first), {"turn": [0, 1, 2, 3]}, 1, models=24)
    assert "best at 0 and 1 (" in found.verdict
    assert "worst at 2 and 3 (" in found.verdict


def test_a_method_that_fails_is_named_and_the_others_go_on():
    broken = pruning.Greedy(lambda candidate, members, y: 1 / 0, name="BROKEN")
    found = pruning.repeat("glass", [broken, "BEST"], 2, models=24)
    assert set(found.runs["method"]) == {"BEST"}
    assert "Left out BROKEN" in found.notes[0]
    assert "test_findings.py, line" in found.notes[0]
    with pytest.raises(pruning.InputError, match="ZeroDivisionError"):
        pruning.repeat("glass", [broken], 2, models=24)


def test_library_sizes_are_nested_subsets_of_one_training(trainings):
    found = pruning.sweep("iris", "V", {"models": [99, 100, 101]}, 1)
    small, middle, large = (set(e.runs[0].members) for e in found.comparison.entries.values())
    assert small < middle < large
    assert (len(middle), len(trainings)) == (100, 1)
    assert found.runs["models"].tolist() == [99, 100, 101]
    assert "nested subsets" in found.plot().layout.xaxis.title.text


def test_a_sweep_has_a_column_for_each_parameter_and_a_line_for_each_value():
    mine = pruning.Greedy(rescues)
    grid = {"power": [0.5, 3], "direction": ["forward", "backward"]}
    found = pruning.sweep("glass", mine, grid, 2, models=24)
    for row in found.runs.itertuples():
        result = run(pruning.Greedy(rescues, row.direction), row.seed, options={"power": row.power})
        assert (row.size, row.test_accuracy) == (result.size, result.test_accuracy)
    assert (len(found.runs), len(found.summary)) == (8, 4)
    lines = {trace.name: trace.y for trace in found.plot().data if trace.xaxis == "x"}
    means = found.runs.groupby(["direction", "power"])["test_accuracy"].mean()
    assert lines["Backward"] == pytest.approx(means["backward"].tolist())


def test_several_methods_get_a_line_each():
    found = pruning.sweep("glass", ["FSFSD", "BEST"], {"size": [2, 5]}, 1, models=24)
    assert found.runs[["method", "size", "models_kept"]].to_numpy().tolist() == [
        ["FSFSD", 2, 2],
        ["BEST", 2, 1],
        ["FSFSD", 5, 5],
        ["BEST", 5, 1],
    ]


def test_the_row_in_focus_is_the_measure_in_use():
    found = pruning.sweep("glass", "FSFSD", {"size": [1, 3], "measure": None}, 1, models=24)
    assert found.in_focus.first.settings.method == "FSFSD"


def test_the_axis_fits_the_effect_and_names_a_far_baseline():
    found = pruning.sweep("vehicle", "FSFSD", {"size": [1, 2]}, 1, models=40)
    layout, everyone = found.plot().layout, found.runs["all_models_accuracy"][0]
    assert everyone < layout.yaxis.range[0]
    assert any(f"All of these models: {everyone:.1%}" in note.text for note in layout.annotations)


def test_a_searchs_own_seed_varies_with_the_split_fixed():
    found = pruning.sweep(
        "glass", "EPRL", {"search_seed": [0, 1, 2]}, 1, models=40, epsilon_decay=0.1
    )
    runs = [entry.runs[0] for entry in found.comparison.entries.values()]
    assert len({one.all_models for one in runs}) == 1 < len({tuple(one.kept) for one in runs})
    usual = run("EPRL", 0, options={"epsilon_decay": 0.1}, models=40)
    assert np.flatnonzero(runs[0].kept).tolist() == usual.selected.tolist()


def test_a_table_of_predictions_can_be_repeated_and_shows_itself():
    found = pruning.repeat(pruning.read_predictions(predictions()), {"<b>x</b>": "FSFSD"}, 2)
    html = found._repr_html_()
    assert ("&lt;b&gt;x" in html, "<b>x" in html, "data:image/png" in html) == (True, False, True)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: pruning.repeat("iris", []), "Give a list"),
        (lambda: pruning.repeat("iris", [rescues]), "Wrap it in pruning.Greedy"),
        (lambda: pruning.repeat("iris", seeds=0), "seeds must be"),
        (lambda: pruning.repeat("iris", seeds=[]), "seeds must be"),
        (lambda: pruning.repeat("iris", model=5), "'model' is neither"),
        (lambda: pruning.repeat("iris", reference="EPRL"), "Unknown reference"),
        (lambda: pruning.repeat("iris", [pruning.Greedy(rescues), pruning.Greedy(rescues)]), "Two"),
        (lambda: pruning.sweep("iris", "FSFSD", {}), "Give a dict"),
        (lambda: pruning.sweep("iris", "FSFSD", {"o": [0.1]}), "Unknown parameter 'o'"),
        (lambda: pruning.sweep("iris", "FSFSD", {"size": 3}), "Give a list of them"),
        (lambda: pruning.sweep("iris", "FSFSD", {"size": [3]}, metric="auc"), "Unknown metric"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(pruning.InputError, match=message):
        attempt()


def test_a_fixed_option_holds_for_every_method_and_measure_that_has_it():
    grid = {"measure": ["fsd", "mxe", "mar"]}
    found = pruning.sweep("iris", "FSFSD", grid, 1, models=10, voting="plurality", o=0.05)
    options = [dict(entry.settings.options) for entry in found.comparison.entries.values()]
    assert [(one["voting"], one.get("o")) for one in options] == [
        ("plurality", None),
        ("plurality", None),
        ("plurality", 0.05),
    ]
    with pytest.raises(pruning.InputError, match=r"'rho' is neither.*size, voting"):
        pruning.sweep("iris", "FSFSD", {"size": [1]}, 1, models=10, rho=0.5)


def test_a_method_that_fails_on_some_seeds_costs_the_others_none():
    def once(predictions, y, calls=iter([1])):  # noqa: B008
        return [next(calls)]

    found = pruning.repeat("iris", ["BEST", pruning.Ordering(once)], 3, models=10)
    assert found.runs[["method", "seed"]].to_numpy().tolist() == [["BEST", s] for s in range(3)]
    assert found.notes[0].startswith("Left out ONCE: ")


def test_no_value_of_a_sweep_is_lost():
    def first(predictions, y, eps=1e-15):
        return [0]

    values = [1e-15, 1e-13, 1e-3]
    found = pruning.sweep("iris", pruning.Ordering(first), {"eps": values}, 1, models=10)
    assert found.runs["eps"].tolist() == values
    assert "eps=1e-15" in found.runs["link"][0]

    one, two = [KNeighborsClassifier(1)], [KNeighborsClassifier(3), KNeighborsClassifier(5)]
    with pytest.raises(pruning.InputError, match="its own name"):
        pruning.sweep("iris", "V", {"library": [one, two]}, 1)
    named = [pruning.Library(one, "one"), pruning.Library(two, "two")]
    assert pruning.sweep("iris", "V", {"library": named}, 1).runs["size"].tolist() == [1, 2]


def test_no_link_leads_to_another_method_of_the_same_name():
    theirs = pruning.Ordering(lambda predictions, y: [0], "KAPPA")
    links = pruning.repeat("iris", [theirs, "BEST"], 1, models=10).runs["link"]
    assert links.isna().tolist() == [True, False]


def test_a_caption_names_an_option_only_if_every_method_has_it():
    def caption(*methods):
        return pruning.repeat("iris", list(methods), 1, models=8, size=3).chart().caption

    assert "size 3" in caption("FSFSD", "BSACC")
    assert "size" not in caption("FSFSD", "BEST", "V")
