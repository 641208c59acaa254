"""Anyone's names and labels stay text, in every kind of file."""

import logging
import re

import pandas as pd
import pytest

import pruning
from pruning.charts import theme
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.export.drawing import fonts
from pruning.export.formats import FORMATS, View
from pruning.export.latex import as_latex, latex_text
from pruning.export.naming import file_name
from pruning.export.tables import CaptionedTable, as_csv, columns_of
from tests.export.awkward import AWKWARD, LATIN
from tests.export.reading import csv_rows, pdf_text, pixels, squeezed, svg_text


def chart_of(names):
    marked = [theme.plain(name) for name in names]
    bars = [{"type": "bar", "x": marked, "y": [1] * len(names), "name": name} for name in marked]
    title = " ".join(names)
    return Chart(title, title, f"Of {title}", [Panel("bars", bars)], dict.fromkeys(names, names))


@pytest.fixture
def only_matplotlibs_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_EAST_ASIAN", ())


@pytest.mark.parametrize(("ending", "read"), [("svg", svg_text), ("pdf", pdf_text)])
def test_in_figures(ending, read):
    names = AWKWARD if ending == "svg" or fonts.east_asian() else AWKWARD[:-1]
    text = read(FORMATS[ending].render(chart_of(names), View()))
    # In the title, the caption, the legend and the ticks.
    assert {name: text.count(squeezed(name)) for name in names} == dict.fromkeys(names, 4)


def test_chinese_is_drawn_with_its_own_letters_where_a_font_has_them():
    if not fonts.east_asian():
        pytest.skip("No font for Chinese is installed.")
    one, other = (pixels(FORMATS["png"].render(chart_of([name]), View())) for name in "数据")
    assert (one != other).any()  # A missing letter is the same box for both.


@pytest.mark.usefixtures("only_matplotlibs_fonts")
@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_a_missing_font_is_no_error_and_no_noise(ending, caplog):
    with caplog.at_level(logging.WARNING):
        content = FORMATS[ending].render(chart_of(["数据集", "Ωμέγα", "a\x00\x0bb 🙂"]), View())
    assert caplog.records == []
    if ending != "png":
        assert "Ωμέγα" in {"svg": svg_text, "pdf": pdf_text}[ending](content)
    if ending == "svg":
        assert "数据集" in svg_text(content)  # The viewer's fonts will draw it.


def test_in_html():
    page = FORMATS["html"].render(chart_of(AWKWARD), View()).decode()
    assert page.count("</script>") == 1
    assert "<b>" not in page


def test_a_family_named_like_a_column_does_not_replace_it(tmp_path):
    truth = ["no", "yes"] * 20
    models = {"size_1": truth, "size_2": truth[::-1], "svm_1": "no"}
    table = pruning.read_predictions(pd.DataFrame({"truth": truth} | models))
    pruning.save(pruning.PredictionExperiment(table).run("FSACC"), tmp_path / "curve.csv")
    curve = pd.read_csv(tmp_path / "curve.csv")
    assert curve["size"].tolist() == [1, 2, 3]
    assert curve["size (family)"].tolist()[-1] == 2


def test_csv_has_no_formulas_and_keeps_numbers():
    cells = ["=SUM(A1)", "+A1", "-A1", "@x", " =1", "\t1", "-1+2", "-1", 'a,"b"\nc', "数据", "a=b"]
    headings, *rows = csv_rows(as_csv(columns_of({"=x": cells, "n": [-0.1234567891] * len(cells)})))
    assert headings == ["'=x", "n"]
    assert [row[0] for row in rows] == ["'" + cell for cell in cells[:7]] + cells[7:]
    assert {row[1] for row in rows} == {"-0.1234567891"}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("$5 & 10%_", r"\$5 \& 10\%\_"),
        ("<b>x</b>", r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[a]--~\n\nb", r"{[}a]-{}-\textasciitilde{} b"),
        ("γ 0.1, Δ", r"$\gamma$ 0.1, $\Delta$"),
        ("Ωμέγα", "Ωμέγα"),
    ],
)
def test_latex_prints_what_was_written(text, latex):
    assert latex_text(text) == latex


def test_a_latex_table_keeps_its_shape_and_says_what_it_needs():
    frame = pd.DataFrame({"a & b": AWKWARD, "n": [-0.123456, None, *range(6)]})
    latex = as_latex(CaptionedTable(columns_of(frame), "100% sure")).decode()
    rows = [line for line in latex.splitlines() if line.endswith(r"\\")]
    assert [len(re.findall(r"(?<!\\)&", row)) for row in rows] == [1] * 9
    assert [row.split(" & ")[1] for row in rows[1:3]] == [r"$-$0.1235 \\", r"-- \\"]
    assert "{@{}lr@{}}" in latex
    assert "XeLaTeX" in latex
    assert "XeLaTeX" not in as_latex(CaptionedTable(columns_of({"a": LATIN}), "γ")).decode()


def test_file_names_are_harmless():
    assert file_name("../<b>数据 x</b>", "png") == "b-数据-x-b.png"
    assert file_name("???", "csv") == "pruning.csv"
