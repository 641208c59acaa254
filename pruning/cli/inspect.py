"""`pruning inspect`."""

import json
from typing import TYPE_CHECKING, Annotated

from rich.table import Column, Table
from typer import Option

from pruning.cli.source import Data, Reading, open_data, with_reading_options
from pruning.data.predictions import Predictions
from pruning.data.summary import class_counts, missing_counts, summarise, target_name
from pruning.terminal import PlainConsole, tell

if TYPE_CHECKING:
    from pruning.data.dataset import Dataset


@with_reading_options
def inspect(
    file: Data,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
    *,
    reading: Reading,
) -> None:
    """Show how a file is read: its target, its columns, and what was guessed or left out."""
    data = open_data(file, reading)
    if as_json:
        print(json.dumps(summarise(data)))
        return
    _print_tables(data)
    for note in data.notes:
        tell(note)


def _print_tables(data: "Dataset | Predictions") -> None:
    rows = len(data.codes)
    classes = Table("Class", *(Column(n, justify="right") for n in ("Rows", "Share")), box=None)
    for label, count in class_counts(data).items():
        classes.add_row(label, f"{count:,}", f"{count / rows:.1%}")
    dropped = Table("Left out", "Why", box=None)
    for name, reason in data.dropped.items():
        dropped.add_row(name, reason)

    console = PlainConsole()
    console.print(f"{data.name}: {rows:,} rows, target {target_name(data)}", style="bold")
    for table in (classes, _used_columns(data), dropped):
        if table.row_count:
            console.print("", table, sep="\n")


def _used_columns(data: "Dataset | Predictions") -> Table:
    if not data.can_train:
        table = Table(Column("No.", justify="right"), "Model", box=None)
        for position, name in enumerate(data.models):
            table.add_row(str(position), name)
    else:
        table = Table("Feature", "Kind", Column("Missing", justify="right"), box=None)
        for name, missing in missing_counts(data).items():
            table.add_row(name, data.kinds[name], f"{missing:,}")
    return table
