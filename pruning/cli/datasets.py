"""`pruning datasets`."""

from rich.table import Column, Table

from pruning.data.catalogue import catalogue
from pruning.terminal import PlainConsole


def datasets() -> None:
    """List the datasets of the catalogue."""
    counts = (
        Column(name, justify="right", no_wrap=True) for name in ("Rows", "Features", "Classes")
    )
    table = Table(Column("Dataset", no_wrap=True), *counts, "About", box=None)
    for name, entry in catalogue().items():
        sizes = (f"{count:,}" for count in (entry.rows, entry.features, entry.classes))
        table.add_row(name, *sizes, entry.about)
    PlainConsole().print(table)
