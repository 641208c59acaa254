"""Tables as journals print them, and a study's folder."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import pruning
from pruning.export.journal_tables import ranks_table
from pruning.export.latex import as_latex
from pruning.export.study import exhibits, write_study
from pruning.export.tables import CaptionedTable
from pruning.progress import Progress
from pruning.study.replication.papers import stored_study
from pruning.study.report import read_methods
from pruning.study.tables import Tables
from tests.export.reading import csv_rows
from tests.study.studies import made_up

ERRORS = pd.DataFrame(
    {"a & b": [0.2, 0.3, 0.1], "c_d": [0.1, 0.3, 0.05], "e": [0.4, 0.2, 0.3]}, ["x%", "y", "z"]
)
PLAN = """
repeats = 2
datasets = ["iris", "glass", "car"]
methods = ["V", "BEST", "SMT"]
"""


def rows(latex):
    lines = [line.strip() for line in latex.decode().splitlines()]
    return [line.removesuffix(r" \\") for line in lines if line.endswith((r"\\", r"\midrule"))]


def test_the_lowest_error_ranks_first_and_is_bold(tmp_path):
    ranks = pruning.compare(ERRORS, lower_is_better=True)
    assert ranks.mean_ranks.equals(pruning.compare(-ERRORS).mean_ranks)
    pruning.save(ranks, tmp_path / "a.tex")
    assert rows((tmp_path / "a.tex").read_bytes()) == [
        r"Dataset & c\_d & a \& b & e",
        r"\midrule",
        r"x\% & \textbf{0.10} & 0.20 & 0.40",
        r"y & 0.30 & 0.30 & \textbf{0.20}",
        r"z & \textbf{0.05} & 0.10 & 0.30",
        r"\midrule",
        r"Mean & \textbf{0.15} & 0.20 & 0.30",
        r"Mean rank & \textbf{1.50} & 2.17 & 2.33",
        r"Win/tie/loss & -- & 0/1/2 & 1/0/2",
    ]
    pruning.save(ranks, tmp_path / "a.csv")
    numbers = csv_rows((tmp_path / "a.csv").read_bytes())
    assert (numbers[1], numbers[-1][:2]) == (["x%", "0.1", "0.2", "0.4"], ["Losses", ""])


def test_a_studys_table_has_the_deviation_between_its_repeats():
    tables = Tables.of(stored_study("eprl-2009"), "heterogeneous").only(["FS", "V"])
    dataset, latex = tables.scores.index[0], as_latex(ranks_table(tables.compared(0.05)))
    scores = [100 * cell["V"].test for cell in tables.cells[dataset]]
    row = next(row for row in rows(latex) if row.startswith(dataset))
    assert f"{np.mean(scores):.1f}" in row
    assert f"{np.std(scores, ddof=1):.1f}" in row
    assert all(words in latex.decode() for words in (r"\label{tab:scores}", "methods: FS, V"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed.")
def test_every_kind_of_table_compiles_and_fits_a_two_column_page(experiment, tmp_path):
    wide = pd.DataFrame(np.random.default_rng(0).random((60, 25))).add_prefix("METHOD")
    things = [
        pruning.compare(ERRORS),
        pruning.compare(wide),
        experiment.run("FSFSD"),
        [experiment.run("FSFSD"), experiment.run("BEST")],
        pruning.repeat(experiment, ["FSFSD", "BEST"], 2),
        pruning.sweep(experiment, "FSFSD", {"size": [1, 5]}, 2, metric="log_loss"),
    ]
    for number, thing in enumerate(things):
        pruning.save(thing, tmp_path / f"table-{number}.tex")
    for name, table in exhibits(stored_study("eprl-2009"), 0.1, None):
        if isinstance(table, CaptionedTable):
            (tmp_path / f"table-{name}.tex").write_bytes(as_latex(table))
    body = "".join(rf"\input{{{path.stem}}}\clearpage" for path in sorted(tmp_path.glob("*.tex")))
    start = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "page.tex").write_text(rf"{start}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "page"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert [fault for fault in (b"Overfull", b"too large") if fault in log] == []


def test_a_studys_folder_has_the_same_bytes_each_time_and_names_its_subset(tmp_path):
    study = made_up(PLAN, lambda dataset, method: {"test_accuracy": 0.5 + 0.1 * len(method)})
    methods, folders = read_methods(study, "best, V"), [tmp_path / "a" / "new", tmp_path / "b"]
    for folder in folders:
        write_study(study, folder, 0.05, methods, None, Progress())
    first, second = ({path.name: path.read_bytes() for path in f.iterdir()} for f in folders)
    assert first == second
    assert {"critical-difference.pdf", "pairs.png", "scores.tex", "sizes.csv"} <= first.keys()
    assert rows(first["scores.tex"])[0] == "Dataset & BEST & V"
    assert all("2 of 3 methods" in line for line in first["captions.txt"].decode().splitlines())
    assert "α = 0.05" in first["captions.txt"].decode()
    with pytest.raises(pruning.InputError, match="Did you mean 'BEST'"):
        read_methods(study, "V,BSET")
