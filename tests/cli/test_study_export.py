import pandas as pd
import pytest

import pruning
from pruning.study.replication.papers import stored_study
from pruning.study.run import run_study
from pruning.study.store import as_store
from pruning.study.tables import Tables
from tests.study.studies import SMALL, planned


def test_the_runs_csv_gives_the_ranks_and_tests_of_the_page(command, tmp_path):
    assert command("study", "export", "eprl-2009", tmp_path / "runs.csv")[0] == 0
    for library, runs in pd.read_csv(tmp_path / "runs.csv").groupby("library"):
        ours = pruning.compare(runs.pivot_table("test_accuracy", "dataset", "method"))
        page = pruning.compare(Tables.of(stored_study("eprl-2009"), library).scores)
        assert ours.mean_ranks.to_dict() == page.mean_ranks.to_dict()
        assert ours.p_value == pytest.approx(page.p_value)
        assert ours.pairs.p_value.tolist() == pytest.approx(page.pairs.p_value.tolist())


def test_a_report_ranks_the_chosen_methods_at_the_chosen_level(command):
    status, printed, *_ = command(
        "study", "report", "eprl-2009", "--methods", "FS,SMT", "--alpha", "0.2"
    )
    assert status == 0
    assert all(words in printed for words in ("methods: FS, SMT", "The 2 methods", "α = 0.2"))
    assert command("study", "report", "eprl-2009", "--alpha", "5")[0] != 0


def test_an_export_replaces_its_own_table_but_no_dataset_of_the_study(command, tmp_path):
    iris, mine = pruning.load_dataset("iris"), tmp_path / "mine.csv"
    iris.features.assign(kind=iris.target).to_csv(tmp_path / "copy.csv", index=False)
    study = planned(SMALL.replace('"iris", "glass"', '"copy.csv"'), tmp_path)
    (tmp_path / "s.jsonl").write_bytes(as_store(run_study(study)))
    content = (tmp_path / "copy.csv").rename(mine).read_bytes()  # This process has never read it.
    assert command("study", "export", tmp_path / "s.jsonl", mine)[0] == 2
    assert mine.read_bytes() == content
    for _ in range(2):
        assert command("study", "export", tmp_path / "s.jsonl", tmp_path / "runs.csv")[0] == 0
