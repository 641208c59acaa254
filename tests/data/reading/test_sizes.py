"""A repair is the same in a small file as in one that Arrow takes in several pieces."""

from functools import cache

import numpy as np
import pytest

from pruning import InputError, read_dataset, read_predictions
from pruning.data.reading import delimited
from tests.data.reading.samples import lines, noted

HEADER = "truth,oak,elm"
pytestmark = pytest.mark.parametrize("count", [300, 30_000])


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(delimited, "MAX_LINE_LENGTH", 50_000)


@cache
def made_up(count):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=count)
    said = (0.3 * truth + 0.7 * random.random((2, count))).round(6)
    labels = np.array(["no", "yes"])[truth]
    return labels, said, [f"{y},{a:f},{b:f}" for y, a, b in zip(labels, *said, strict=True)]


def late(*extra):
    return lambda rows: lines(HEADER, *rows[:-9], *extra, *rows[-9:])


def respelled(change):
    return lambda rows: lines(HEADER, *rows[:-9], *map(change, rows[-9:]))


REPAIRS = {
    "title": (lambda rows: lines("Results", "", HEADER, *rows), "above the table"),
    "units": (lambda rows: lines(HEADER, ",share,share", *rows), "units"),
    "header again": (late("Fold 5", HEADER), "header again"),
    "total": (lambda rows: lines(HEADER, *rows, "Total,150.5,149.5", "By me"), "totals"),
    "comment": (late("# lunch"), "comments"),
    "empty rows": (late("", ",,", "  "), ""),
    "spaces": (respelled(lambda row: row.replace(",", " , ")), ""),
    "quotes": (respelled(lambda row: '"' + row.replace(",", '", "') + '"'), ""),
    "single quotes": (respelled(lambda row: "'" + row.replace(",", "',", 1)), ""),
    "trailing separator": (respelled(lambda row: f"{row},"), ""),
    "letter case": (respelled(str.upper), "read 'YES' as 'yes'|read 'NO' as 'no'"),
    "margin": (lambda rows: lines(HEADER, *rows[:-1], f"{rows[-1]},,checked"), "beside the table"),
    "spare tab": (lambda rows: respelled(lambda r: f",{r}")(rows).replace(",", "\t"), "spare tab"),
    "decimal commas": (lambda rows: late()(rows).replace(",", ";").replace(".", ","), ""),
}


@pytest.mark.parametrize("repair", REPAIRS)
def test_a_repair_changes_no_value(tmp_path, repair, count):
    (write, notes), (labels, said, rows) = REPAIRS[repair], made_up(count)
    (path := tmp_path / "oof.csv").write_text(write(rows))
    data, found = read_dataset(path, "truth"), read_predictions(path)
    assert data.target.tolist() == found.classes[found.codes].tolist() == labels.tolist()
    assert np.array_equal(data.features.T, said)
    assert np.array_equal(found.probabilities[..., 1], said)
    assert not notes or all(any(noted(each, n) for n in notes.split("|")) for each in (data, found))


@pytest.mark.parametrize(
    ("extra", "offset", "message"),
    [
        (["no,0.5"], 0, "has 2 cells"),
        (["", "no,0.5,0.5,0.5"], 1, "has 4 cells"),
        (['"n\n\no",0.5,0.5', "no,0.5"], 3, "has 2 cells"),
        (['"no,0.5,0.5'], 0, "opens a quote"),
        (["", "model,mean,spread"], 1, "looks like the header"),
    ],
)
def test_a_late_fault_is_refused_with_its_row(tmp_path, extra, offset, message, count):
    (path := tmp_path / "oof.csv").write_text(late(*extra)(made_up(count)[2]))
    for read in (read_dataset, read_predictions):
        with pytest.raises(InputError, match=f"Row {count - 7 + offset} {message}"):
            read(path)


@pytest.mark.parametrize(("cell", "number"), [("NA", np.nan), ("", np.nan), ('"1,234.5"', 1234.5)])
def test_a_late_cell_is_read_as_an_early_one_is(tmp_path, cell, number, count):
    (path := tmp_path / "a.csv").write_text(late(f"no,{cell},0.5")(made_up(count)[2]))
    expected = np.insert(made_up(count)[1][0], -9, number)
    np.testing.assert_array_equal(read_dataset(path, "truth").features["oak"], expected)
