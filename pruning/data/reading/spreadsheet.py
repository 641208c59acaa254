"""Read one sheet of an xlsx or xls workbook into a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pruning.data.reading.cells import to_cell, to_text
from pruning.data.reading.grid import Grid, trim
from pruning.data.reading.limits import ANY_TABLE, too_large
from pruning.data.reading.source import SAVE_AS, ZIP
from pruning.data.wording import listed, quoted
from pruning.errors import InputError, UnusableFile, unknown
from pruning.progress import Progress

_COMPARED_SHEETS = 30
_COMPARED_ROWS = 200
_UNUSED = re.compile(r"xl/(media/|embeddings/|calcChain|pivotCache/pivotCacheRecords|vbaProject)")
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,12})"[^<>]*+(?<!/)>')
_SHARED_TEXT = re.compile(rb't="s"[^<>]*+><v>(\d{1,9})<')
# An empty value is a saved result if the cell says that it holds text.
_UNCALCULATED = re.compile(
    rb'<c\b(?![^<>]*\bt="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def sheet_names(content: bytes) -> list[str]:
    with _open(content) as (book, _):
        return _worksheets(book)


def read_sheet(
    content: bytes, name: str | None, progress: Progress
) -> tuple[Grid, str, list[str], list[str]]:
    """Read the sheet of that name, or the main one. Also returns its name, all names and notes."""
    progress.begin("Opening the workbook")
    with _open(content) as (book, notes):
        names = _worksheets(book)
        if name is None:
            name = _main_sheet(book)
            if others := [other for other in names if other != name]:
                notes.append(f"Read sheet {quoted(name)}. The workbook also has {listed(others)}.")
        elif name not in names:
            raise unknown("sheet", name, names)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        _check_extent(sheet.height, sheet.width)
        rows = sheet.to_python()
    if not (rows and sheet.start):
        raise InputError(f"Sheet {quoted(name)} is empty. Choose one that holds a table.")
    cells = [[*map(to_cell, column)] for column in zip(*rows, strict=True)]
    columns = [pa.chunked_array([[*map(to_text, column)]]) for column in cells]
    trim(columns, progress)
    stored = np.array([[np.nan if isinstance(c, str) else c for c in own] for own in cells], float)
    numbers = sheet.start[0] + 1 + np.arange(len(rows))
    return Grid(numbers, np.full(len(rows), len(columns)), columns, stored.T), name, names, notes


def _worksheets(book: CalamineWorkbook) -> list[str]:
    return [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]


def _main_sheet(book: CalamineWorkbook) -> str:
    """The first sheet that is not much smaller than the others, as a cover or a legend is."""
    shown = {each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible}
    names = _worksheets(book)[:_COMPARED_SHEETS]
    names = [name for name in names if name in shown] or names
    if len(names) == 1:
        return names[0]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    tops = (sheet.to_python(nrows=_COMPARED_ROWS) for sheet in sheets)
    sizes = [sum(len(row) - row.count("") > 1 for row in top) for top in tops]
    return next(name for name, size in zip(names, sizes, strict=True) if 2 * size >= max(sizes))


@contextmanager
def _open(content: bytes) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    try:
        notes = _check_xlsx(content) if content.startswith(ZIP) else []
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            yield book, notes
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic of calamine's is not an Exception.
        raise UnusableFile(
            f"The file is damaged, protected by a password, or not a workbook. {SAVE_AS}"
        ) from error


def _check_xlsx(content: bytes) -> list[str]:
    """Measure what calamine would unpack, before it does. Returns any note on formulas."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if not _UNUSED.match(part.filename)]
        if not any(re.fullmatch(r"xl/.*\.xml", part.filename) for part in parts):
            raise UnusableFile(
                f"The file is a zip archive, but not an xlsx workbook. Unpack it first. {SAVE_AS}"
            )
        ANY_TABLE.check_unpacked(sum(part.file_size for part in parts))
        # Python unpacks the other methods with no bound, and no spreadsheet writes them.
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
            raise zipfile.BadZipFile("Unusual compression")
        xmls = [archive.open(part).read(part.file_size) for part in parts]
    # A workbook stores each text once, and calamine copies it into every cell that shows it.
    lengths = dict(enumerate(len(text) for xml in xmls for text in xml.split(b"<si>")[1:]))
    for xml in xmls:
        shown = (lengths.get(int(found[1]), 0) for found in _SHARED_TEXT.finditer(xml))
        ANY_TABLE.check_unpacked(sum(shown))
        if places := _FILLED_CELL.findall(xml):
            letters = max({letters for letters, _ in places}, key=lambda each: (len(each), each))
            width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
            _check_extent(max(int(row) for _, row in places), width)
    note = "Formulas with no saved result were read as empty. To fill them, save again in Excel."
    return [note] if any(b"</f>" in xml and _UNCALCULATED.search(xml) for xml in xmls) else []


def _check_extent(height: int, width: int) -> None:
    ANY_TABLE.check_lines(height)
    ANY_TABLE.check_shape(0, width)
    if height * width > ANY_TABLE.cells:
        raise too_large(f"{ANY_TABLE.cells:,} cells", "Delete whatever lies far from the table.")
