"""Each file here is small, and would take far more than the limits if it were unpacked."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pruning.data.reading import limits, read_dataset
from pruning.errors import InputError
from tests.data.reading.samples import read, with_column, with_target, workbook

SHEET = "xl/worksheets/sheet1.xml"


def gzip_bomb():
    return gzip.compress(b"1,2\n" * 1_000_000) * 500


def sparse_arff():
    attributes = "".join(f"@attribute a{number} real\n" for number in range(9_000))
    return f"@relation r\n{attributes}@data\n" + "{}\n" * 100_000


def xlsx(rows=b"", claimed_size=None):
    """A workbook whose sheet has this XML."""
    namespace = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    xml = b'<worksheet xmlns="%s"><sheetData>%s</sheetData></worksheet>'
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Data=[]))) as original,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in original.namelist():
            archive.writestr(
                name, xml % (namespace, rows) if name == SHEET else original.read(name)
            )
        if claimed_size:
            archive.getinfo(SHEET).file_size = claimed_size
    return file.getvalue()


def repeated_cell():
    file = io.BytesIO(xlsx(b'<row><c t="s"><v>0</v></c></row>' * 10_000))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/strings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
    return file.getvalue()


def parquet(column, **options):
    pq.write_table(pa.table({"x": column}), file := io.BytesIO(), compression="zstd", **options)
    return file.getvalue()


def repeated_text(categorical):
    column = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int8), ["x" * 1_000_000])
    return parquet(column, store_schema=categorical, dictionary_pagesize_limit=10_000_000)


TOO_LARGE = {
    "bytes": (lambda: b"1" * (limits.MAX_BYTES + 1), "50 MB"),
    "gzip": (gzip_bomb, "50 MB once unpacked"),
    "columns": (lambda: ("1," * 10_000 + "1\n") * 3, "10,000 columns"),
    "cells": (lambda: "1," * 8_999 + "1\n" + "1,2\n" * 2_000, "10,000,000 cells"),
    "empty lines": (lambda: "\n" * 20_000_000, "1,100,000 lines"),
    "one line": (lambda: "," * 20_000_000, "characters in row 1"),
    "one record": (lambda: ('"\n"' + "," * 1_000) * 20_000, "characters in row 1"),
    "sparse ARFF": (sparse_arff, "10,000,000 cells"),
    "sparse text": (lambda: f"@attribute a {{{'x' * 9_000}}}\n@data\n" + "{}\n" * 12_000, "100 MB"),
    "xlsx size": (lambda: xlsx(claimed_size=2_000_000_000), "100 MB once unpacked"),
    "xlsx that hides its size": (lambda: xlsx(b" " * 10_000_000, claimed_size=500), "damaged"),
    "xlsx rows": (lambda: xlsx(b"<row><c><v>1</v></c></row>" * 201_000), "200,000 rows"),
    "xlsx far cell": (lambda: xlsx(b'<row><c r="XFD1"><v>1</v></c></row>'), "10,000 columns"),
    "xlsx far corner": (lambda: xlsx(b'<row><c r="CV900000"><v>1</v></c></row>'), "lies far"),
    "xlsx text": (repeated_cell, "100 MB once unpacked"),
    "Parquet rows": (lambda: parquet(pa.nulls(5_000_000, pa.int8())), "200,000 rows"),
    "Parquet text": (lambda: repeated_text(categorical=False), "100 MB once unpacked"),
    "Parquet category": (lambda: repeated_text(categorical=True), "100 MB once unpacked"),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_refused_in_bounded_memory(case):
    make, message = TOO_LARGE[case]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(content)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * limits.MAX_BYTES


def test_far_row_in_a_workbook():
    with pytest.raises(InputError, match="1,100,000 lines"):
        read(xlsx(b'<row><c r="A2000000000"><v>1</v></c></row>'))


def test_rows():
    with pytest.raises(InputError, match="200,000 rows"):
        read("1,2\n" * (limits.ANY_TABLE.rows + 1))
    with pytest.raises(InputError, match="200,000 rows"):
        read_dataset(pd.DataFrame(np.zeros((limits.ANY_TABLE.rows + 1, 2))))


def test_classes():
    labels = [f"c{number}" for number in range(limits.MAX_CLASSES + 1)]
    assert len(with_target(labels[1:] * 3).classes) == limits.MAX_CLASSES
    with pytest.raises(InputError, match="101 classes, and the limit is 100"):
        with_target(labels * 3)


def test_categories():
    with pytest.raises(InputError, match="1,001 categories"):
        with_column(range(limits.MAX_CATEGORIES + 1), kinds={"x": "categorical"})


@pytest.mark.parametrize(
    ("rows", "columns", "words"), [(400, 301, "30,000 columns"), (10_200, 50, "50,000,000 cells")]
)
def test_a_table_that_one_hot_encoding_would_inflate_is_refused(rows, columns, words):
    categories = pd.Categorical([f"kind {row % 100}" for row in range(rows)])
    frame = pd.DataFrame({f"c{number}": categories for number in range(columns)})
    frame["class"] = ["a", "b"] * (rows // 2)
    with pytest.raises(InputError, match=f"{words} once each category"):
        read_dataset(frame)
    assert read_dataset(frame, kinds={"c0": "left out"}).features.shape == (rows, columns - 1)
