"""The lessons' Markdown, as shipped and as a teacher might leave it."""

import subprocess
import sys

import pytest

from pruning.errors import InputError
from pruning.lessons import text as script
from pruning.lessons.course import LESSONS
from tests.lessons.prepared import ready


@pytest.mark.parametrize("name", LESSONS)
def test_every_position_of_a_lesson_has_all_its_text(name):
    page = ready(name).page()
    assert page["problems"] == []
    assert len(page["states"]) == len(ready(name).positions)
    for state in page["states"].values():
        assert all(state[section] for section in ("idea", "reading", "answer", "link", "note"))
        assert sum(is_right for _, is_right in state["options"]) == 1


def test_a_fact_stays_text_and_a_formula_becomes_mathml():
    text = script.parse("# {{x}}\n{{x}} $p^2$", "mine.md", {"x": "<b>*a*</b> $1 $2"})
    html = script.as_html(text.section("idea"))
    assert text.title == "<b>*a*</b> $1 $2"
    assert html.startswith("<p>&lt;b&gt;*a*&lt;/b&gt; $1 $2 ")
    assert "<msup><mi>p</mi><mn>2</mn></msup>" in html


def test_sections_are_filled_in_and_comments_and_latex_are_left_alone():
    source = "# Hi\n<!-- {{x}} -->$\\frac{a}{b}$\n## Reading\n{{ n }} left\n## Reading : Odd\nOdd"
    text = script.parse(source, "mine.md", {"n": 3})
    assert (text.section("title"), text.section("idea")) == ("Hi", "$\\frac{a}{b}$")
    assert (text.section("reading", "even"), text.section("reading", "odd")) == ("3 left", "Odd")
    assert text.problems == []


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("# Hi\n\n{{votrs}}", "mine.md, line 3: Unknown placeholder 'votrs'"),
        ("{voters}}", "needs two braces on each side"),
        ("{{voters", "needs two braces on each side"),
        ("## Question\nWhy?\n- [ ] So", "marks no option as right"),
        ("# Hi", "Add a section headed '## Question'"),
    ],
)
def test_a_slip_in_the_text_is_named(source, said):
    text = script.parse(source, "mine.md", {"voters": 15})
    text.question()
    assert said in text.problems[0]


def test_a_missing_or_misencoded_file_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(script, "FOLDER", tmp_path)
    with pytest.raises(InputError, match="Put the file back"):
        script.load("voting", {})
    (tmp_path / "voting.py").write_text("# Café", encoding="cp1252")
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        script.load("voting", {})


def test_an_edit_shows_without_a_restart_and_a_slip_has_the_files_line(tmp_path, monkeypatch):
    source = (script.FOLDER / "ties.py").read_text("utf-8")
    monkeypatch.setattr(script, "FOLDER", tmp_path)
    (tmp_path / "ties.py").write_text(source.replace("# Why", "# Mine\n{{slip}}", 1), "utf-8")
    text = script.load("ties", {})
    assert text.section("title") == "Mine"
    assert text.problems[0].startswith("ties.py, line 3: Unknown placeholder 'slip'")
    (tmp_path / "ties.py").write_text(source.replace('\n"""\n', "\n", 1), "utf-8")
    with pytest.raises(InputError, match="must begin with its text"):
        script.load("ties", {})


def test_the_course_opens_without_the_slow_libraries():
    code = "import sys, pruning.lessons.course; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "sklearn", "numba"} & set(loaded)
