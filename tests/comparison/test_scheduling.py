import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest

import pruning
from pruning.comparison import savings, scheduling, sentences
from pruning.comparison.comparison import Comparison
from pruning.comparison.limits import check_limits
from pruning.errors import InputError
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.parameters import SEED
from pruning.progress import Cancelled, Progress

BASE = Settings("glass", models=24)


def methods(*names, base=BASE, **options):
    return {name: base.with_any_of(name, options) for name in names}


def compare(variants, seeds, runner=None):
    cells = scheduling.schedule(variants.values(), seeds := range(seeds))
    outcomes = scheduling.run_cells(runner or Runner(), cells, Progress(), remember=True)
    return Comparison.of(variants, seeds, outcomes)


@pytest.fixture
def counting():
    """A runner that lists what it has run."""

    class Counting(Runner):
        ran = ()

        def run(self, settings, progress=None):
            self.ran += ((settings.method, settings.seed),)
            return super().run(settings, progress)

    return Counting()


@pytest.mark.parametrize("name", ["BSCON", "FSRMS", "SMT", "CARUANA"])
def test_an_entry_holds_what_the_method_gives_for_each_seed(name):
    entry = compare(methods(name), 2).first
    results = [pruning.Experiment("glass", models=24, seed=seed).run(name) for seed in (0, 1)]
    assert entry.each("size").tolist() == [result.size for result in results]
    assert [run.samples.mean() for run in entry.runs] == [r.test_accuracy for r in results]
    if name == "BSCON":
        curves = [result.curves.sort_values("size")["test_accuracy"] for result in results]
        assert entry.curves().test == pytest.approx(np.mean(curves, axis=0))


def test_a_new_method_or_seed_runs_only_the_new_cells(counting):
    compare(methods("FSFSD", "BEST"), 1, counting)
    compare(methods("FSACC", "FSFSD", "BEST"), 2, counting)
    assert counting.ran[2:] == (("FSACC", 0), ("FSACC", 1), ("FSFSD", 1), ("BEST", 1))


def test_cancel_keeps_what_finished_and_compares_on_shared_seeds(counting):
    variants = methods("FSFSD", "BEST")
    cells = scheduling.schedule(variants.values(), range(3))
    progress = Progress(lambda own: len(own.partial or ()) == 3 and own.cancel())
    with pytest.raises(Cancelled):
        scheduling.run_cells(counting, cells, progress, remember=True)
    assert list(progress.partial) == cells[:3]
    assert Comparison.of(variants, range(3), progress.partial).seeds == 1
    assert compare(variants, 3, counting).seeds == 3
    assert len(counting.ran) == len(cells)


def test_a_method_that_cannot_run_stops_no_other():
    comparison = compare(methods("OPT", "BEST"), 1)
    assert list(comparison.entries) == ["BEST"]
    assert "at most 20 models" in comparison.refusals["OPT"]


def test_data_that_cannot_be_had_is_one_error():
    with pytest.raises(InputError, match="nonesuch"):
        compare(methods("BEST", base=Settings("nonesuch")), 2)


def test_runs_go_when_their_runner_does():
    runner = Runner(pruning.load_dataset("glass"))
    run = weakref.ref(compare(methods("BEST"), 1, runner).first.runs[0])
    assert run() is not None
    del runner
    gc.collect()
    assert run() is None


def test_limits_are_checked_before_any_work():
    sizes = [BASE.with_any_of("FSFSD", {"size": size}) for size in range(1, 42)]
    with pytest.raises(InputError, match="1,230 runs"):
        check_limits(scheduling.schedule(sizes, range(30)))
    with pytest.raises(InputError, match="70,000 models"):
        check_limits(scheduling.schedule([replace(BASE, method="FCFSD", models=2000)], range(7)))
    with pytest.raises(InputError, match="31,061,250 episodes"):
        check_limits(scheduling.schedule([BASE.with_method("EPRL", periods=50)], range(25)))
    assert scheduling.seeds_from(SEED.high, 2) == [SEED.high, 0]


def test_the_pareto_front_is_what_nothing_dominates():
    comparison = compare(methods("FSFSD", "FSACC", "BSCON", "BSMAR", "FSMAR", "BEST", "V"), 2)
    point = {e: (-e.mean("size"), e.mean("test")) for e in comparison.entries.values()}
    beaten = {
        entry
        for entry, own in point.items()
        if any(other != own and min(np.subtract(other, own)) >= 0 for other in point.values())
    }
    assert beaten
    assert set(comparison.pareto_front()) == point.keys() - beaten


@pytest.mark.parametrize("library", ["heterogeneous", "homogeneous"])
def test_the_mix_of_all_models_is_the_librarys(library):
    comparison = compare(methods("V", "BEST", base=replace(BASE, library=library)), 2)
    names, whole, kept = comparison.mix()
    assert len(names) > 1
    assert kept["V"] == pytest.approx(whole)
    assert kept["BEST"].sum() == 1
    assert set(kept["BEST"]) <= {0, 0.5, 1}


def test_the_words_name_the_interval_and_the_noise():
    variants = methods("FSACC", "BEST", size=1)  # The same model twice.
    assert "one seed" in sentences.interval_kind(compare(variants, 1))
    assert "Nadeau and Bengio" in sentences.interval_kind(compare(variants, 2))
    assert sentences.gaps(compare(variants, 2), "BEST") == "Against BEST: FSACC is within noise."


def test_savings_are_those_of_the_fitted_estimators_and_are_measured_once(monkeypatch):
    runner, chosen = Runner(), methods("FSFSD", "V", size=3)
    found = savings.measure(runner, chosen["FSFSD"], Progress())
    for cost, settings in zip(found[1:], chosen.values(), strict=True):
        result = runner.run(settings)
        assert (cost.models, cost.test_accuracy) == (result.size, result.test_accuracy)
        assert cost.memory == pytest.approx(len(pickle.dumps(result.to_estimator(), 5)), rel=0.02)
    assert found.pruned.memory < found.all_models.memory
    monkeypatch.setattr(type(result), "to_estimator", lambda *_: pytest.fail("Fitted again."))
    assert savings.measure(runner, chosen["FSFSD"], Progress()) == found
