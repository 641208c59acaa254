"""A site's files, and how they replace those of an earlier build.

A data file is named by its content, and index.html, which lists them, is replaced last. So the
folder holds a whole site at every moment.
"""

import hashlib
import html
import json
import re
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from pruning.charts.browser.bundling import joined
from pruning.errors import InputError
from pruning.explorer.handout import script_literal
from pruning.explorer.searches import packed
from pruning.export.safe_writing import check_destination, make_folder, write_file
from pruning.lessons.course import OPEN_LESSON
from pruning.lessons.homework import NAME as HOMEWORK
from pruning.lessons.pages import Page
from pruning.site.contents import EXPLORE

_HERE = Path(__file__).parent
_INDEX, _MANIFEST, _FORMAT = "index.html", "pruning-site.json", 1
_DATA_FILE = re.compile(r"data/[0-9a-f]{16}\.js")
_MENU = {**OPEN_LESSON.labels, EXPLORE: "Explorer", HOMEWORK: "Homework"}
_ON_THE_FRONT = {
    EXPLORE: "Run any search on real data, with 200 models",
    HOMEWORK: "Your own variant, and five questions",
}


def check_folder(folder: Path) -> None:
    """Raise now if a site could not be written there, or would replace someone's page."""
    make_folder(folder)
    check_destination(folder / _INDEX)
    if (folder / _INDEX).exists() and _written_before(folder) is None:
        raise InputError(
            f"{folder} has an {_INDEX} that this command did not write. Choose another folder, "
            f"such as {folder / 'course'}."
        )


def write_site(folder: Path, pages: Iterable[Page]) -> int:
    """Write nothing until every page is made. Returns the site's size in bytes."""
    files: dict[str, bytes] = {}
    routes: dict[str, Any] = {}

    def add(script: str) -> str:
        name = f"data/{hashlib.sha256(script.encode()).hexdigest()[:16]}.js"
        files[name] = script.encode()
        return name

    for page in pages:
        if page["problems"]:
            raise InputError(" ".join(page["problems"]))
        about = {"title": page["title"], "controls": page["controls"], "files": {}}
        # A script element is all that a page which is opened from disk can load.
        file = add(f'document.currentScript.dataset.page = "{packed(page)}";\n')
        keys = [""] if page["layout"] == "lesson" else page["states"]
        routes.setdefault(page["name"], about)["files"] |= dict.fromkeys(keys, file)
    index = _index(routes, add(get_plotlyjs()))

    before = _written_before(folder) or set()
    _write_manifest(folder, before | files.keys())
    make_folder(folder / "data")
    for name, content in files.items():
        write_file(folder / name, content)
    write_file(folder / _INDEX, index)
    for name in before - files.keys():
        (folder / name).unlink(missing_ok=True)
    _write_manifest(folder, files)
    return len(index) + sum(map(len, files.values()))


def _index(routes: dict[str, Any], plotly: str) -> bytes:
    menu = {name: html.escape(label) for name, label in _MENU.items() if name in routes}
    cards = (
        f'<li><a href="#page={name}"><b>{label}</b>'
        f"{html.escape(_ON_THE_FRONT.get(name, routes[name]['title']))}</a></li>"
        for name, label in menu.items()
    )
    template = Template((_HERE / _INDEX).read_text(encoding="utf-8"))
    return template.substitute(
        style=(_HERE / "site.css").read_text(encoding="utf-8"),
        menu="".join(f'<a href="#page={name}">{label}</a>' for name, label in menu.items()),
        order="".join(cards),
        script=joined(_HERE / "site.js"),
        site=script_literal({"routes": routes, "plotly": plotly}),
    ).encode()


def _written_before(folder: Path) -> set[str] | None:
    """The data files of an earlier build, or None if there was none."""
    try:
        names = json.loads((folder / _MANIFEST).read_bytes())["files"]
        return set(filter(_DATA_FILE.fullmatch, names))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    write_file(folder / _MANIFEST, json.dumps({"format": _FORMAT, "files": sorted(names)}).encode())
