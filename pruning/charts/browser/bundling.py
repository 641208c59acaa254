"""Browser modules joined into the one script that a host takes, so that there is no build step."""

import json
import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import ([^;]+?) from "(\.[^"]+)"[^;]*;\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


@cache
def joined(entry: Path) -> str:
    """The module after all that it imports. They share one scope, so their own names must differ.

    Any other file, such as a style sheet, is imported as its text.
    """
    seen: set[Path] = set()

    def text_of(module: Path) -> str:
        def inline(statement: re.Match[str]) -> str:
            file = (module.parent / statement[2]).resolve()
            if file in seen:
                return ""
            seen.add(file)
            if file.suffix == ".js":
                return text_of(file)
            return f"const {statement[1]} = {json.dumps(file.read_text(encoding='utf-8'))};\n"

        return _IMPORT.sub(inline, _EXPORT.sub("", module.read_text(encoding="utf-8")))

    return text_of(entry)
