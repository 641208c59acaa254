import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from pruning.data.reading import read_dataset
from pruning.data.reading.formats import list_sheets, read_table
from pruning.errors import InputError
from tests.data.reading.samples import CSV, FRUIT, assert_is_fruit, noted, read, upload, workbook

TABLE = [list(FRUIT), *FRUIT.to_numpy().tolist()]
XLS = Path(__file__).with_name("fruit.xls")


def test_table_away_from_the_corner():
    assert_is_fruit(read(workbook(Data=[[], [None, "Fruit"], [], *([None, *r] for r in TABLE)])))


def test_largest_sheet_is_read_unless_another_is_named():
    legend = [[name, "what it means"] for name in FRUIT]
    content = workbook(Legend=legend, Data=TABLE, Half=TABLE[:11], Empty=[])
    assert list_sheets(upload(content)) == ["Legend", "Data", "Half", "Empty"]
    assert read_table(upload(content)).sheet == "Data"
    assert noted(read(content), "Read sheet 'Data'")
    assert len(read(content, sheet="Half").target) == 10
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        read(content, sheet="data")
    with pytest.raises(InputError, match="'Empty' is empty"):
        read(content, sheet="Empty")


def test_hidden_sheet_is_passed_over():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Old=TABLE, New=TABLE)))
    book["Old"].sheet_state, book.active = "hidden", 1
    book.save(file := io.BytesIO())
    assert read_table(file).sheet == "New"


def test_text_file_has_no_sheets():
    assert list_sheets(upload(CSV)) == []


def test_stored_numbers_are_never_doubtful():
    data = read(workbook(Data=[["x", "class"], *[[1.234, 1.0], ["2,5", 2.0], ["#N/A", 2]] * 4]))
    assert data.features["x"].fillna(0).tolist()[:3] == [1.234, 2.5, 0]
    assert data.classes.tolist() == [1, 2]


def test_dates_and_formulas_with_no_result_are_left_out():
    rows = [[datetime.date(2024, 1, day), "=1+1", *row] for day, row in enumerate(TABLE[1:], 1)]
    data = read(workbook(Data=[["picked", "sum", *FRUIT], *rows]))
    assert [reason[:5] for reason in data.dropped.values()] == ["dates", "empty"]
    assert noted(data, "Formulas with no saved result")


def test_xls():
    assert list_sheets(XLS) == ["About", "Fruit"]
    data = read_dataset(XLS)
    assert data.features["weight"].fillna(0).tolist()[:4] == [100.5, 101.5, 102.5, 0]
    assert data.features["washed"].tolist()[:2] == ["True", "False"]
    assert data.dropped["picked"].startswith("dates")
    assert data.classes.tolist() == [0, 1]


def test_damaged_workbook_is_refused():
    for content in (workbook(Data=TABLE)[:-100], XLS.read_bytes()[:700]):
        with pytest.raises(InputError, match="damaged"):
            read(content)


def test_other_zip_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("fruit.csv", CSV)
    with pytest.raises(InputError, match="Unpack it first"):
        read_dataset(file)


def test_formula_that_gave_an_empty_text_has_a_saved_result():
    content = workbook(Data=[[*TABLE[0], "flag"], *([*row, '=""'] for row in TABLE[1:])])
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"><f>', b'" t="str"><f>'))
    assert noted(read(content), "no saved result")
    assert not noted(read_dataset(file), "no saved result")


@pytest.mark.parametrize("side", ["left", "right"])
def test_notes_beside_the_table_are_skipped(side):
    notes = ["Legend", "weight in grams", "ripe by eye", *[None] * 10]
    rows = [
        [*row, None, note] if side == "right" else [note, None, *row]
        for row, note in zip(TABLE, notes, strict=True)
    ]
    data = read(workbook(Data=rows))
    assert_is_fruit(data)
    assert noted(data, "notes beside the table, in rows 1, 2 and 3")


def test_sparse_column_past_a_blank_one_is_kept():
    ticks = ["washed", *["x", None, None] * 4]
    data = read(workbook(Data=[[t, None, *row] for row, t in zip(TABLE, ticks, strict=True)]))
    assert "washed" in data.kinds
