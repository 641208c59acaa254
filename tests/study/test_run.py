import gzip
import json
import os
from dataclasses import replace
from functools import partial

import psutil
import pytest
from typer.testing import CliRunner

import pruning
from pruning import InputError
from pruning.cli.main import commands
from pruning.comparison.scheduling import Task, in_this_thread, run_task
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.library.recipe import software
from pruning.progress import Cancelled, Progress
from pruning.study import workers
from pruning.study.plan import CellKey
from pruning.study.run import run_study
from pruning.study.store import as_store, open_store, parse_store, read_store
from tests.export.reading import csv_rows
from tests.holding import Hold
from tests.study.studies import SMALL, findings, made_up, planned, start, wait_until


@pytest.fixture(scope="module")
def finished():
    return run_study(planned())


def run_into(path, settings=SMALL, **options):
    with open_store(path, planned(settings, path.parent).plan, software()) as study:
        return run_study(study, **options)


def write_table(path, rows=60):
    lines = [f"{row % 7},{row % 5},{'ab'[row % 7 > 3]}" for row in range(rows)]
    path.write_text("\n".join(["x,z,class", *lines]))


def test_a_cell_holds_what_the_experiment_gives(finished):
    result = pruning.Experiment("glass", "homogeneous", 8, seed=1).run("BTACC")
    run = finished.cells[CellKey("glass", "homogeneous", 1)]["BTACC"]
    assert (run.size, run.families) == (result.size, {"tree": result.size})
    assert run.test == run.test_accuracy == result.test_accuracy
    assert run.best_test_accuracy == result.curves["test_accuracy"].max()
    assert run.test_curve == pytest.approx(result.curves["test_accuracy"][::-1].tolist(), abs=1e-6)


def test_a_method_is_rehearsed_once_so_that_loading_its_code_is_not_timed():
    def counted(predictions, y):
        sizes.append(len(predictions))
        return [0]

    sizes = []
    cell = Settings("iris", "homogeneous", 12).with_method(pruning.Ordering(counted))
    run_task(Task(Runner(), (cell, cell), 1, software()))
    assert sizes == [10, 12, 12]


def test_each_period_holds_what_a_run_of_that_length_gives():
    methods = [f'{{method="EPRL", periods={n}, epsilon_decay=0.1, label="{n}"}}' for n in (1, 2, 3)]
    settings = SMALL.replace('"FSFSD", "BTACC", "BEST"', ",".join(methods))
    settings = settings.replace("homogeneous", "heterogeneous").replace("models = 8", "models = 30")
    study = run_study(planned(settings))
    for cell in study.cells.values():
        shorter = [(cell[label].test_accuracy, cell[label].size) for label in "123"]
        assert [(p.test_accuracy, p.size) for p in cell["3"].periods] == shorter
    assert any(len(set(cell["3"].periods)) > 1 for cell in study.cells.values())


@pytest.mark.parametrize("share", [0, 0.01, 0.3, 0.7, 0.99])
def test_a_store_cut_anywhere_resumes_to_the_same_results(finished, tmp_path, share):
    content, path = as_store(finished), tmp_path / "cut.jsonl"
    path.write_bytes(content[: int(share * len(content))])
    run_into(path)
    assert findings(read_store(path)) == findings(finished)
    assert path.read_bytes().count(b'{"run"') == len(finished.runs)


def test_a_killed_command_leaves_no_worker_and_resumes(finished, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)
    path, hold = tmp_path / "killed.jsonl", Hold(tmp_path)
    hold.at("Running the study", 0.01)
    with start(tmp_path / "small.toml", "--store", path, "--workers", 2, hold=hold) as command:
        wait_until(lambda: path.exists() and b'{"run"' in path.read_bytes())
        children = psutil.Process(command.pid).children()
        command.kill()
        command.communicate(timeout=120)  # The workers hold its pipes open while they live.
    assert len(children) >= 2
    assert len(read_store(path).cells) == 1
    assert findings(run_into(path)) == findings(finished)


class Fatal:
    """Stands in for a dataset that exhausts its worker's memory."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_cell_that_kills_its_process_spares_the_others():
    def sabotaged(tasks, progress):
        next(task for task in tasks if task.cells[0].dataset == "iris").runner.data = Fatal()
        return workers.in_processes(tasks, progress, 2)

    study = run_study(planned(SMALL.replace("repeats = 2", "repeats = 1")), workers=sabotaged)
    assert [key.dataset for key in study.cells] == ["glass"]
    assert [(each.dataset, each.reason) for each in study.failures] == [("iris", workers.DIED)]


def test_a_failing_dataset_is_reported_and_retried(tmp_path):
    settings, path = SMALL.replace('"iris"', '"mine.csv"'), tmp_path / "s.jsonl"
    run_into(path, settings)
    assert [failure.dataset for failure in read_store(path).failures] == ["mine"]
    assert len(read_store(path).cells) == 2
    write_table(tmp_path / "mine.csv")
    run_into(path, settings)
    assert (len(read_store(path).cells), read_store(path).failures) == (4, [])

    write_table(tmp_path / "mine.csv", rows=61)
    with pytest.raises(InputError, match="checksum differs"):
        run_into(path, settings)


def test_a_data_folder_stands_in_for_openml_only(finished, tmp_path):
    for name in ("heart-s", "iris"):
        write_table(tmp_path / f"{name}.csv")
    study = run_study(planned(SMALL.replace("glass", "heart-s")), data_dir=tmp_path)
    assert study.datasets["iris"] == finished.datasets["iris"]
    assert study.datasets["heart-s"].rows == 60
    assert "OpenML's copy differs" in study.datasets["heart-s"].note


@pytest.mark.parametrize(
    ("old", "new"),
    [("models = 8", "models = 9"), ("size = 1", "size = 1.0"), ("repeats", "seed = 1\nrepeats")],
)
def test_other_settings_are_never_mixed_in(tmp_path, old, new):
    settings, path = SMALL.replace('"BEST"', '{method="FS", label="x", size = 1}'), tmp_path / "s"
    run_into(path, settings)
    before = path.read_bytes()
    with pytest.raises(InputError, match="other settings"):
        run_into(path, settings.replace(old, new))
    other = open_store(path, planned(settings).plan, software() | {"scikit-learn": "0.1"})
    with pytest.raises(InputError, match="software versions"), other:
        pass
    assert path.read_bytes() == before


def test_another_file_is_not_overwritten(tmp_path):
    write_table(path := tmp_path / "mine.csv")
    with pytest.raises(InputError, match="does not hold the results"):
        run_into(path)
    assert path.read_text().endswith("3,4,a")


def test_a_worker_of_other_versions_is_refused():
    study = run_study(replace(planned(), software={"scikit-learn": "0.1"}))
    assert not study.cells
    assert "same versions" in study.failures[0].reason


def test_cancel_and_a_time_limit_keep_what_is_finished():
    study, progress = planned(), Progress()
    with pytest.raises(Cancelled):
        run_study(study, progress, listener=lambda _: study.cells and progress.cancel())
    run_study(study, workers=partial(in_this_thread, most_seconds=0))
    assert (len(study.cells), study.failures) == (1, [])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda content: b"", "does not hold"),
        (lambda content: b"[" * 9000, "does not hold"),
        (lambda content: content.replace(b'"version":3', b'"version":4'), "version 4"),
        (lambda content: content.replace(b'"models":8', b'"models":"x"', 1), "does not hold"),
        (lambda content: content.replace(b'"seed":1', b'"seed":7'), "do not ask for"),
        (lambda content: gzip.compress(content + b"x\n" * 10**5), "over 1,000 bad lines"),
        (lambda content: gzip.compress(content)[:99], "damaged gzip"),
        (lambda content: gzip.compress(content + b" " * 2**21), "over 1 MB"),
    ],
)
def test_bad_stores_get_a_plain_message(finished, spoil, words):
    with pytest.raises(InputError, match=words):
        parse_store(spoil(as_store(finished)), "mine", 2**20)


def test_an_impossible_run_is_skipped(finished):
    *lines, last = as_store(finished).splitlines()
    record = json.loads(last)
    record["run"]["test_accuracy"] = float("nan")
    study = parse_store(b"\n".join([*lines, json.dumps(record).encode()]), "mine")
    assert (study.finished, study.skipped_lines) == (3, 1)


def test_the_commands_report_and_export(finished, tmp_path):
    def command(*arguments):
        return CliRunner().invoke(
            commands(), ["study", *map(str, arguments)], catch_exceptions=False
        )

    (store := tmp_path / "s.jsonl").write_bytes(as_store(finished))
    (settings := tmp_path / "small.toml").write_text(SMALL)
    assert "4 of 4 cells" in command("report", store).stdout
    assert command("run", settings, "--store", store).stdout == command("report", store).stdout
    for name in ("s.csv", "s.jsonl.gz"):
        command("export", store, tmp_path / name)
    assert len(csv_rows((tmp_path / "s.csv").read_bytes())) == 1 + 4 * 3
    assert as_store(read_store(tmp_path / "s.jsonl.gz")) == as_store(finished)

    settings.write_text(SMALL.replace('"iris", "glass"', '"absent.csv"'))
    failed = command("run", settings, "--store", tmp_path / "failed.jsonl")
    assert (failed.exit_code, "absent failed" in failed.stderr) == (1, True)


def test_a_label_leaves_the_commands_as_text(tmp_path):
    settings = SMALL.replace('"BEST"', r'{ method = "BEST", label = "=A1\u001b[2J" }')
    store, table = str(tmp_path / "s.jsonl"), tmp_path / "s.csv"
    (tmp_path / "s.jsonl").write_bytes(as_store(made_up(settings, lambda *_: {})))
    CliRunner().invoke(commands(), ["study", "export", store, str(table)], catch_exceptions=False)
    names, *rows = csv_rows(table.read_bytes())
    assert rows[2][names.index("method")].startswith("'=A1")
    assert "=A1\ufffd\\[2J" in CliRunner().invoke(commands(), ["study", "report", store]).stdout
