"""`pruning site`."""

import csv
import io
from pathlib import Path
from typing import Annotated

from typer import Option

from pruning.cli.plugins import Plugins
from pruning.cli.source import Reading, open_data, with_reading_options
from pruning.data.catalogue import catalogue
from pruning.errors import InputError
from pruning.export.safe_writing import check_destination, write_file
from pruning.site.contents import DATASETS, Contents
from pruning.site.folder import check_folder, write_site
from pruning.terminal import progress_bar, tell

_DATASET_HELP = f"A dataset or a file for the explorer, beside {', '.join(DATASETS)}. Repeatable."
_SEEDS_HELP = "How many seeds the playground and the explorer have."
_KEY_HELP = "The CSV file for the homework's answers, outside the site."
_ROWS_HELP = "Publish the labels of your own files' rows, and their features if just two."


@with_reading_options
def site(
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to write it.")],
    dataset: Annotated[list[str] | None, Option(metavar="DATA", help=_DATASET_HELP)] = None,
    seeds: Annotated[int, Option(min=1, max=20, help=_SEEDS_HELP)] = 3,
    students: Annotated[int, Option(min=0, max=1000, help="Add homework for so many.")] = 0,
    key: Annotated[Path | None, Option(metavar="FILE", help=_KEY_HELP)] = None,
    rows: Annotated[bool, Option("--rows", help=_ROWS_HELP)] = False,
    plugins: Plugins = None,
    reading: Reading,
) -> None:
    """Write the playground, the lessons and the explorer as a site that needs no server."""
    if bool(students) != bool(key):
        raise InputError(
            "Homework needs both --students N and --key FILE.csv. Give both, or neither."
        )
    if key and key.resolve().is_relative_to(output.resolve()):
        raise InputError(
            f"{key} is inside the site, where students could read it. Put it elsewhere."
        )
    data = [open_data(name, {} if name in catalogue() else reading) for name in dataset or []]
    if len({each.name for each in data}) < len(data):
        raise InputError("Two of the datasets have the same name. Rename one, or give it once.")
    if key:
        check_destination(key)
    check_folder(output)
    contents = Contents(data, seeds, students, rows)
    with progress_bar() as progress:
        size = write_site(output, contents.pages(progress))
    if key:
        writer = csv.DictWriter(text := io.StringIO(), contents.key[0])
        writer.writeheader()
        writer.writerows(contents.key)
        write_file(key, text.getvalue().encode())
        tell(f"Wrote the answers to {key}.")
    tell(
        f"Wrote {output} ({size / 1e6:.1f} MB). Open {output / 'index.html'}, or upload the folder."
    )
