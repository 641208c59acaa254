import gzip
import io
import pickle

import pytest

from pruning.data.reading import read_dataset
from pruning.data.reading.formats import read_table
from pruning.errors import InputError
from tests.data.reading.samples import (
    CSV,
    FRUIT,
    HEADER,
    ROWS,
    assert_is_fruit,
    lines,
    noted,
    read,
    upload,
)

SAVED_AS = {
    "clean": CSV,
    "semicolons and decimal commas": FRUIT.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRUIT.to_csv(index=False, decimal=","),
    "tabs": FRUIT.to_csv(index=False, sep="\t"),
    "spaces": FRUIT.to_csv(index=False, sep=" "),
    "spaces before quotes": FRUIT.to_csv(index=False, quoting=2).replace(',"', ', "'),
    "all quoted": FRUIT.to_csv(index=False, quoting=1),
    "padded": CSV.replace(",", " , "),
    "Windows": CSV.replace("\n", "\r\n") + "\x1a",
    "old Mac": CSV.replace("\n", "\r"),
    "trailing separators": CSV.replace("\n", ",\n"),
    "trailing separators below the header": lines(HEADER, *(f"{row}," for row in ROWS)),
    "Excel's hint": "sep=;\n" + CSV.replace(",", ";"),
    "Markdown": lines(
        "```", f"|{HEADER}|", "|---|---|---|---|", *(f"|{r}|" for r in ROWS), "```"
    ).replace(",", " | "),
    "NumPy's header": f"# {CSV}",
    "empty rows": lines("", HEADER, *ROWS[:5], ",,,", "  ", *ROWS[5:], "", ",,,"),
    "gzip": gzip.compress(CSV.encode()),
    **{
        encoding: CSV.encode(encoding)
        for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    },
}
SURROUNDED = {
    "title": (lines("Fruit report,,,", ",,,", HEADER, *ROWS), "row 1 (above"),
    "details": (lines("Year,2024", "# by me, today", HEADER, *ROWS), "rows 1 and 2 (above"),
    "groups": (lines("Size,Size,Other,Other", HEADER, *ROWS), "row 1 (above"),
    "units": (lines(HEADER, "g,count,,", *ROWS), "row 2 (units"),
    "totals": (lines(HEADER, *ROWS, "Total,54,,6", "Source: me"), "rows 14 and 15 (totals"),
    "stacked": (lines(HEADER, *ROWS[:6], "", "South", HEADER, *ROWS[6:]), "rows 9 and 10 (the"),
    "comment": (lines(HEADER, *ROWS[:6], "# lunch", *ROWS[6:]), "row 8 (comments"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_reads_the_same_however_it_was_saved(form):
    assert_is_fruit(read(SAVED_AS[form]))


@pytest.mark.parametrize("form", SURROUNDED)
def test_skips_what_surrounds_the_table_and_says_so(form):
    content, note = SURROUNDED[form]
    data = read(content)
    assert_is_fruit(data)
    assert noted(data, note)


@pytest.mark.parametrize(
    ("encoding", "places"),
    [
        ("cp1251", ["Москва", "Новосибирск", "Казань"]),
        ("cp1253", ["Αθήνα", "Θεσσαλονίκη", "Πάτρα"]),
        ("cp932", ["東京のりんご", "大阪のみかん", "京都のもも"]),
        ("gb18030", ["北京市", "上海市", "中国广州"]),
    ],
)
def test_other_scripts_in_old_encodings(encoding, places):
    data = read(FRUIT.assign(origin=places * 4).to_csv(index=False).encode(encoding))
    assert data.features["origin"].tolist()[:3] == places
    assert noted(data, "not UTF-8")


def test_encoding_can_be_set():
    content = FRUIT.assign(origin=["Łódź", "Brno"] * 6).to_csv(index=False).encode("cp1250")
    assert read(content, encoding="cp1250").features["origin"][0] == "Łódź"


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        (ROWS, "100.5"),
        (["?,?,Kent,no", *ROWS], "?"),
        ([",,,no", *ROWS], ""),
        (["1.5,2,Oslo,no", *ROWS], "1.5"),
        (["red,big,yes", "red,small,no", "blue,big,no"] * 4, "red"),
        (["1,0,1", "0,0,0", "0,1,1"] * 4, "1"),
    ],
)
def test_first_row_of_data_is_not_taken_for_a_header(rows, first):
    table = read_table(upload(lines(*rows)))
    assert (table.header, len(table.rows)) == (False, len(rows))
    assert table.preview()["column 1"][1] == first


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("colour,size,smoker", ["red,big,smoker", "red,small,not", "blue,big,not"]),
        ("2019,2020,2021,kind", ["5,1,2,a", "3,9,1,b", "4,4,4,b"]),
        ("400,410,420,class", ["5.5,1,2,0", "3.5,9,1,1", "4.5,4,4,1"]),
        ("0,1,2", ["5.5,1,0", "3.5,9,1", "4.5,4,1"]),
        ("# of rooms,area,sold", ["5,1,0", "3,9,1", "4,4,1"]),
    ],
)
def test_unusual_header_is_found(header, rows):
    assert read_table(upload(lines(header, *rows * 4))).names == header.split(",")


@pytest.mark.parametrize("above", ["Source,me,", "Looks,Looks,Verdict"])
def test_header_is_found_in_a_table_of_text_alone(above):
    table = read_table(
        upload(lines(above, "colour,size,like", *["red,big,yes", "blue,wee,no"] * 6))
    )
    assert (table.names, len(table.rows)) == (["colour", "size", "like"], 12)


def test_header_and_first_row_can_be_set():
    assert len(read_table(upload(CSV), header=False).rows) == 13
    table = read_table(upload(lines("a,b,c,d", "e,f,g,h", HEADER, *ROWS)), first_row=3)
    assert (table.names, table.first_row) == (list(FRUIT), 3)


def test_row_names_written_by_r_or_pandas_are_left_out():
    from_r = lines(HEADER, *(f'"{number}",{row}' for number, row in enumerate(ROWS, 1)))
    for content in (from_r, FRUIT.to_csv()):
        data = read(content)
        assert_is_fruit(data)
        assert "identifier" in data.dropped["column 1"]


def test_a_separator_need_not_be_ascii():
    assert_is_fruit(read(CSV.replace(",", "¦"), separator="¦"))


def test_repeated_names_are_numbered():
    data = read(lines("x,x,x (2),ripe", *ROWS))
    assert list(data.features) == ["x", "x (2)", "x (2) (2)"]


def test_quoted_cell_may_span_lines():
    assert read(CSV.replace("Kent", '"Kent,\nUK"')).features["origin"][2] == "Kent, UK"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n,,\n", "empty"),
        (lines(HEADER), "no rows of data"),
        (lines("ripe", *["yes", "no"] * 6), "only one column"),
        (lines(HEADER, *ROWS[:3]), "Too few rows.*only 3 rows"),
        (lines(HEADER, *ROWS, "1,5,2,Kent,no"), "Row 14 has 5 cells.*4 columns"),
        (lines(HEADER, "1.5,Kent,no", *ROWS), "Row 2 has 3 cells.*4 columns"),
        (lines(HEADER, *ROWS[:5], '1,2,Kent,"no', *ROWS[5:]), "Row 7 opens a quote"),
        (lines(HEADER, '1,2,"Kent,no', *ROWS, '1,2,Kent",no'), "Row 2 opens a quote"),
        (lines(HEADER, *ROWS, "", "mass,pips,from,good", *ROWS), "Row 15.*another table"),
        (bytes(range(256)) * 8, "binary"),
        (bytes(1000), "binary"),
        (pickle.dumps(FRUIT), "binary"),
        (gzip.compress(CSV.encode())[:-20], "gzip file is damaged"),
        (FRUIT.to_json(), "JSON"),
        (FRUIT.to_html(), "HTML"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_unreadable_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sheet": "Data"}, "Only a workbook"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"encoding": "ascii"}, "not in 'ascii'"),
        ({"separator": "::"}, "cannot be a separator"),
        ({"decimal": ";"}, "Unknown decimal mark"),
        ({"first_row": 99}, "cannot start at row 99"),
    ],
)
def test_bad_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read(CSV, **options)


def test_path_gives_the_name_and_its_ending_is_not_trusted(tmp_path):
    path = tmp_path / "My fruit v1.2.XLS.gz"
    path.write_bytes(gzip.compress(CSV.encode()))
    assert read_dataset(path).name == read_dataset(str(path)).name == "My fruit v1.2"


def test_upload_can_be_read_twice():
    file = upload(CSV)
    assert read_dataset(file).fingerprint == read_dataset(file).fingerprint


def test_what_is_not_a_file_is_refused(tmp_path):
    for source, message in [
        (tmp_path / "gone.csv", "Cannot read .*gone.csv"),
        (tmp_path, "Give the path of a data file"),
        ("https://files.invalid/a.csv", "not fetched"),
        (io.StringIO(CSV), "binary mode"),
        ([[1, 2]], "from a list"),
    ]:
        with pytest.raises(InputError, match=message):
            read_dataset(source)
