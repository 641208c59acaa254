"""Grids, metrics and plug-ins in a study, and a study that grows."""

import json
import re
from pathlib import Path

import pytest

import pruning
from pruning import InputError
from pruning.comparison.run import Run
from pruning.library.recipe import software
from pruning.study.effects import effects
from pruning.study.from_comparison import study_settings
from pruning.study.report import markdown_report
from pruning.study.run import run_study
from pruning.study.store import as_store, open_store, parse_store, read_store
from pruning.study.tables import Tables, run_table
from tests.own import PLUG_IN
from tests.study.studies import SMALL, made_up, planned, start

GRID = """
repeats = 2
datasets = ["iris", "glass"]
libraries = ["homogeneous"]
models = [6, 9]
methods = ["BEST", { method = "FSMAR", o = [0.05, 0.5] }]
"""


def run_into(path, settings):
    """The methods that had to be run."""
    ran = []
    with open_store(path, planned(settings).plan, software()) as study:
        run_study(study, listener=ran.extend)
    return [record for record in ran if isinstance(record, Run)]


def untimed(path):
    return re.sub(rb'seconds":[\d.e-]+', b"", path.read_bytes())


def test_a_list_is_a_grid_whose_parameters_are_columns_and_effects():
    study = run_study(planned(GRID))
    runs = run_table(study).dropna(subset="o")
    assert len(runs) == 2 * 2 * 2 * 2
    for row in runs.itertuples():
        result = pruning.Experiment(row.dataset, "homogeneous", row.models, row.seed).run(
            "FSMAR", o=row.o
        )
        assert (row.size, row.test_accuracy) == (result.size, result.test_accuracy)
    found = {(effect.parameter, effect.series): effect for effect in effects(study)}
    assert len(found) == 3 + 2
    means = runs.query("models == 9").pivot_table("test_accuracy", "dataset", "o", sort=False)
    assert found["o", "FSMAR models=9"].scores.loc[means.index].to_numpy() == pytest.approx(means)
    assert "Effect of o on FSMAR models=9" in markdown_report(study)
    assert "its own grid of models" in found["models", "BEST"].caveat


def test_an_effect_names_every_value_that_ties():
    settings = SMALL.replace('"BEST"', '{ method = "FSMAR", o = [0.1, 0.2, 0.3] }')
    study = made_up(settings, lambda _, label: {"test_accuracy": 0.9 if "0.2" in label else 0.5})
    assert "90.0% at 0.2, the best, and 50.0% at 0.1 and 0.3." in effects(study)[0].describe()


@pytest.mark.parametrize(
    ("larger", "smaller", "runs"),
    [
        ("repeats = 2", "repeats = 1", 12),
        ('"iris", "glass"', '"glass"', 12),
        ('"BEST", ', "", 8),
        ("[0.05, 0.5]", "0.5", 8),
        ("[6, 9]", "9", 12),
    ],
)
def test_a_larger_plan_runs_only_what_is_missing_and_gives_the_same_store(
    tmp_path, larger, smaller, runs
):
    run_into(tmp_path / "grown", GRID.replace(larger, smaller))
    assert len(run_into(tmp_path / "grown", GRID)) == runs
    run_into(tmp_path / "whole", GRID)
    assert untimed(tmp_path / "grown") == untimed(tmp_path / "whole")
    with pytest.raises(InputError, match="can only gain"):
        run_into(tmp_path / "grown", GRID.replace(larger, smaller))


def test_fewer_repeats_are_refused_as_such(tmp_path):
    run_into(tmp_path / "s", SMALL)
    with pytest.raises(InputError, match="it has 2 repeats of iris, not 1"):
        run_into(tmp_path / "s", SMALL.replace("= 2", "= 1"))


def test_what_has_no_results_may_be_corrected_or_dropped(tmp_path):
    iris = pruning.load_dataset("iris")
    iris.features.assign(kind=iris.target).to_csv(tmp_path / "mine.csv", index=False)

    def run(more):
        plan = planned(SMALL.replace('"glass"', more), tmp_path).plan
        with open_store(tmp_path / "s", plan, software()) as study:
            return run_study(study)

    assert run('{ file = "mine.csv", target = "knid" }, "gone.csv"').finished == 2
    study = run('{ file = "mine.csv", target = "kind" }')
    assert (study.finished, study.failures) == (4, [])


def test_a_store_that_is_a_link_stays_one(tmp_path):
    run_into(tmp_path / "real", SMALL.replace("= 2", "= 1"))
    (tmp_path / "link").symlink_to("real")
    run_into(tmp_path / "link", SMALL)
    assert ((tmp_path / "link").is_symlink(), read_store(tmp_path / "real").finished) == (True, 4)


def test_a_second_process_is_told_so(tmp_path):
    (tmp_path / "s.toml").write_text(SMALL)
    with (
        open_store(tmp_path / "s.jsonl", planned().plan, software()),
        start("s.toml", cwd=tmp_path) as other,
    ):
        assert b"Another process is running a study in s.jsonl" in other.communicate()[1]


def test_a_metric_sets_the_sizes_and_the_ranks():
    study = run_study(planned(SMALL + 'metric = "log_loss"'))
    study = parse_store(as_store(study), "mine")
    for row in run_table(study).itertuples():
        result = pruning.Experiment(row.dataset, "homogeneous", 8, row.seed).run(
            row.method, metric="log_loss"
        )
        assert (row.size, row.test_log_loss) == pytest.approx((result.size, result.score()))
    tables = Tables.of(study, "homogeneous")
    assert tables.ranks.idxmin(axis=1).tolist() == tables.scores.idxmin(axis=1).tolist()
    assert "by log loss · 1 of 3 methods: BEST" in tables.only(["BEST"]).describe()


def test_a_method_that_fails_on_a_dataset_costs_no_other_its_results():
    study = run_study(planned(SMALL.replace("glass", "hepatitis").replace("BTACC", "FSLFT")))
    assert (study.finished, len(study.cells), len(study.failures)) == (2, 4, 2)
    assert "FSLFT: Lift needs two classes" in str(study.failures[0])
    tables = Tables.of(study, "homogeneous")
    assert (len(tables.scores), len(tables.only(["BEST"]).scores)) == (1, 2)


def test_a_saved_sweep_repeats_its_runs():
    grid = {"models": [3, 8], "o": [0.05, 0.5], "direction": None}
    found = pruning.sweep("glass", "FSMAR", grid, 2, library="homogeneous", models=8, seed=4)
    runs = run_table(run_study(planned(study_settings(found, 2))))
    runs = runs.assign(models=runs["subset"], method=runs["method"].str.split().str[0])
    columns = ["method", "models", "o", "seed", "size", "test_accuracy"]
    assert sorted(runs[columns].to_numpy().tolist()) == sorted(
        found.runs[columns].to_numpy().tolist()
    )


@pytest.mark.parametrize(
    ("path", "version"), [("de5cd83/study", 1), ("4dab41f/study", 2), ("4dab41f/grid", 2)]
)
def test_an_earlier_store_is_migrated_whole(path, version):
    released = Path(__file__).parents[1] / "released" / f"{path}.jsonl"
    header, *lines = map(json.loads, released.read_text().splitlines())
    study = parse_store(content := as_store(read_store(released)), "again")
    assert (header["version"], json.loads(content.splitlines()[0])["version"]) == (version, 3)
    cells = [line["cell"] for line in lines if "cell" in line]
    assert len(study.runs) == sum(len(cell["outcomes"]) for cell in cells)
    for cell in cells:
        for method, old in cell["outcomes"].items():
            run = study.cells[cell["dataset"], cell["library"], cell["repeat"], 0][method]
            training = cell["training"][old.pop("evaluation_set")]
            assert run.training_seconds == training["seconds"]
            assert (run.models, run.tied_for_best) == (
                training["models"],
                training["tied_for_best"],
            )
            curve = old.pop("curve", {"evaluation": [], "test": []})
            assert [list(run.evaluation_curve), list(run.test_curve)] == list(curve.values())
            periods = [(each["size"], each["test_accuracy"]) for each in old.pop("periods", [])]
            assert [(p.size, round(p.test_accuracy, 10)) for p in run.periods] == periods
            for name, value in old.items():
                assert getattr(run, name.removesuffix("_score")) == pytest.approx(value, abs=1e-10)


def test_a_failure_in_an_earlier_store_is_kept():
    released = (Path(__file__).parents[1] / "released/4dab41f/study.jsonl").read_bytes()
    failures = [{"dataset": "iris", "reason": "Gone."}]
    failures += [{"dataset": "glass", "reason": "Died.", "library": "trees", "repeat": 1}]
    lines = [released.splitlines()[0], *(json.dumps({"failure": f}).encode() for f in failures)]
    study = parse_store(as_store(parse_store(b"\n".join(lines), "old")), "new")
    assert [*map(str, study.failures)] == [
        "iris failed: Gone.",
        "glass (trees, seed 1) failed: Died.",
    ]


def test_a_plug_in_runs_on_workers_and_its_results_outlive_it_but_not_a_change(tmp_path):
    settings = SMALL.replace('"BTACC"', '{ method = "MINE", power = [1, 2] }')
    (tmp_path / "s.toml").write_text(settings.replace('"homogeneous", models = 8', '"few"'))

    def run(plug_in):
        (tmp_path / "mine.py").write_text(plug_in)
        with start("s.toml", "--plugin", "mine.py", "--workers", 1, cwd=tmp_path) as command:
            return command.communicate()[1].decode(), command.returncode

    plug_in = PLUG_IN.replace("** power)", "** same(power))")
    plug_in += "import numpy\n@numpy.vectorize\ndef same(x): return x"
    assert run(plug_in)[1] == run(plug_in)[1] == 0
    report = markdown_report(read_store(tmp_path / "s.jsonl"))
    assert "The plug-in behind MINE, few is not loaded" in report
    assert "Effect of power on MINE" in report
    errors, status = run(plug_in.replace("return x", "return -x"))
    assert (status, "the code of the method MINE power=1.0 has changed" in errors) == (2, True)


def test_a_report_says_which_trainers_began_the_study(tmp_path):
    run_into(path := tmp_path / "old.jsonl", GRID)
    path.write_bytes(re.sub(rb'("trainers": ?)"2"', rb'\1"1"', path.read_bytes()))
    for repeats in ("3", "4"):
        assert run_into(path, GRID.replace("repeats = 2", f"repeats = {repeats}"))
        study = read_store(path)
        assert len(study.cells) == 4 * int(repeats)
        assert "begun with trainers 1" in markdown_report(study)
