"""How large a table may be. Readers check these before they spend the memory."""

from dataclasses import dataclass

from pruning.errors import InputError, UnusableFile

MEGABYTE = 1_000_000

MAX_BYTES = 50 * MEGABYTE
MAX_COLUMNS = 10_000
MAX_LINE_LENGTH = 1_000_000
MAX_CLASSES = 100
MAX_CATEGORIES = 1_000
# With a column for each category, as models are given it. Training holds it two or three times.
MAX_ENCODED_COLUMNS = 30_000
MAX_ENCODED_CELLS = 50_000_000
MIN_ROWS = 10
ROWS_AROUND_TABLE = 50  # Room for titles, a header and totals.


@dataclass(frozen=True)
class Limits:
    """The most that one file may hold."""

    size: int  # In bytes: of a file, and of the text inside a gzip file.
    unpacked: int  # In bytes: of what a workbook, Parquet or sparse ARFF holds.
    rows: int
    cells: int
    lines: int  # Empty ones too, of which a spreadsheet may export 1,048,576.
    columns: int = MAX_COLUMNS

    def check_size(self, size: int, when: str = "") -> None:
        if size > self.size:
            raise too_large(f"{self.size // MEGABYTE:,} MB{when}")

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked:
            raise too_large(f"{self.unpacked // MEGABYTE:,} MB once unpacked")

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.rows:
            raise too_large(f"{self.rows:,} rows", "Use a sample of its rows.")
        if columns > self.columns:
            raise too_large(f"{self.columns:,} columns", "Keep fewer columns.")
        if rows * columns > self.cells:
            raise too_large(f"{self.cells:,} cells (rows × columns)")

    def check_lines(self, lines: int) -> None:
        if lines > self.lines:
            remedy = f"Keep at most {self.rows:,} rows, and delete the empty ones."
            raise too_large(f"{self.lines:,} lines", remedy)


ANY_TABLE = Limits(MAX_BYTES, 100 * MEGABYTE, 200_000, 10_000_000, 1_100_000)
# Predictions on the user's own disk are never trained on, and burden no shared server.
PREDICTIONS = Limits(2 * 10**9, 2 * 10**9, 5_000_000, 200_000_000, 10_000_000, 200_000)


def too_large(what: str, remedy: str = "Use a sample of its rows or columns.") -> InputError:
    return UnusableFile(f"The table is too large: it has more than {what}. {remedy}")


def check_predictions(rows: int, columns: int) -> None:
    """Refuse too many rows × models × classes, of which two need only one column."""
    if rows * columns > PREDICTIONS.cells:
        raise too_large(f"{PREDICTIONS.cells:,} predictions", "Use fewer models, or fewer rows.")
    PREDICTIONS.check_shape(rows, 1)


def check_encoded(rows: int, columns: int) -> None:
    when = "once each category has a column of its own"
    remedy = "Leave out the columns that have many categories"
    if columns > MAX_ENCODED_COLUMNS:
        raise too_large(f"{MAX_ENCODED_COLUMNS:,} columns {when}", f"{remedy}.")
    if rows * columns > MAX_ENCODED_CELLS:
        raise too_large(f"{MAX_ENCODED_CELLS:,} cells {when}", f"{remedy}, or use fewer rows.")


def check_line_length(length: int, number: int) -> None:
    if length > MAX_LINE_LENGTH:
        raise too_large(
            f"{MAX_LINE_LENGTH:,} characters in row {number}",
            "Keep fewer columns, and check that every quote in that row is closed.",
        )
