"""The manual's examples run, and its links lead somewhere."""

import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import pruning
from pruning.cli.main import commands, main
from pruning.methods.registry import named_methods
from pruning.paths import APP_ROOT
from pruning.search.measures import MEASURES
from pruning.search.metrics import METRICS
from pruning.study.replication.papers import STORED

PAGES = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# These serve for ever, or take minutes.
NOT_RUN = ("pruning app", *(f"pruning study run {name}" for name in STORED))


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)([^\n]*)\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL)


@every_page
def test_examples_run_in_order_in_an_empty_folder(page, tmp_path, monkeypatch):
    """A block marked `title="name"` is saved as that file, and one marked `no-run` is a sketch."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, marks, code in blocks(page):
        if title := re.search(r'title="(.+)"', marks):
            (tmp_path / title[1]).write_text(code, encoding="utf-8")
        elif "no-run" in marks:
            continue
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                if not line.startswith("pruning ") or line.startswith(NOT_RUN):
                    continue
                if "--plugin" in line:  # It would stay registered in this process.
                    subprocess.run([sys.executable, "-m", *shlex.split(line)], check=True)
                else:
                    monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
                    with pytest.raises(SystemExit, match=r"^0$"):
                        main()


@every_page
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        (
            "methods.md",
            [f"`{name}`" for name in (*MEASURES, *METRICS, *(m.name for m in named_methods()))],
        ),
        ("reference.md", [f"`{name}`" for name in pruning.__all__]),
        (
            "reference.md",
            [f"| `pruning {c.callback.__name__}" for c in commands().registered_commands],
        ),
        ("../README.md", [f"docs/{page.name}" for page in PAGES[1:]]),
    ],
)
def test_the_manual_leaves_nothing_out(page, names):
    text = read(APP_ROOT / "docs" / page)
    assert len(names) > 3
    assert [name for name in names if name not in text] == []


def test_each_addition_takes_one_file_and_one_line(tmp_path):
    package = shutil.copytree(
        APP_ROOT / "pruning", tmp_path / "pruning", ignore=lambda *_: ["__pycache__"]
    )
    shutil.copytree(APP_ROOT / "datasets", tmp_path / "datasets")
    for _, marks, code in blocks(APP_ROOT / "docs" / "architecture.md"):
        if adds := re.search(r'adds="(.+)"', marks):
            (new := package / adds[1]).write_text(code, encoding="utf-8")
            lists = [
                file for file in map(new.with_name, ("registry.py", "__init__.py")) if file.exists()
            ]
            lists[0].write_text(read(lists[0]).replace('"]', f'", "{new.stem}"]', 1), "utf-8")
    line = "pruning run iris --library linear --method BTWRE --metric error --json"
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-m", *line.split()], cwd=tmp_path, env=environment
    )
    found = json.loads(printed)
    assert found["test_score"] == pytest.approx(1 - found["test_accuracy"])
    assert found["test_accuracy"] > 0.6


@pytest.mark.parametrize("name", pruning.__all__)
def test_a_public_name_is_documented_with_an_example(name):
    thing = getattr(pruning, name)
    is_function = inspect.isfunction(thing)
    headings = re.findall(r"(\w+)\n *-{3,}\n", thing.__doc__)
    assert "Examples" in headings
    assert not is_function or "Parameters" in headings
    returns = is_function and inspect.signature(thing).return_annotation is not None
    assert not returns or "Returns" in headings
