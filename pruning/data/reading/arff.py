"""Read Weka's ARFF format, dense or sparse.

SciPy's reader has no sparse rows, and rejects the stray spaces and commas of real files.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from pruning.data.reading.column import Declared
from pruning.data.reading.limits import ANY_TABLE, check_line_length
from pruning.data.reading.raw_table import Table, column_names
from pruning.data.reading.source import numbered_lines
from pruning.data.wording import counted, listed, quoted, rows_named
from pruning.errors import UnusableFile
from pruning.progress import Progress

_SNIFFED_LINES = 5
_ROWS_A_REPORT = 100
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_KEYWORD = re.compile(r"@(relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|[a-z]+)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|[^%]|(?<=[^\s}}])%)*+")
# In a row, a comment needs no space before it. The sign in 5% ends its value, and starts none.
_BEFORE_ROW_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|[^%]|(?<=\d)%(?=\s*(?:[,}}]|$)))*+")
_FIELD = re.compile(rf"(?:^|,)\s*+((?:\d+\s+)?(?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_SPACED_FIELD = re.compile(rf"{_QUOTED}|\S+")
_WEIGHT = re.compile(r"(?<=\S)[,\s]{1,9}\{ ?[\d.]{1,30}([eE][-+]?\d{1,3})? ?\}$")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES: dict[str, Declared | None] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "date": "date",
    "string": None,
}


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: Declared | None
    categories: tuple[str, ...] = ()

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving this attribute out."""
        return "0" if self.declared == "numeric" else next(iter(self.categories), "")


def is_arff(text: str) -> bool:
    return any(_KEYWORD.match(line) for _, line in islice(_statements(text), _SNIFFED_LINES))


def read_arff(text: str, progress: Progress) -> Table:
    statements = _statements(text)
    attributes = [_attribute(*declaration) for declaration in _declarations(statements)]
    lines = []
    for statement in statements:
        lines.append(statement)
        ANY_TABLE.check_shape(len(lines), len(attributes))
    if not attributes or not lines:
        raise UnusableFile(
            "The ARFF file holds no table. It needs @attribute lines, @data and rows."
        )

    names, notes = column_names(attribute.name for attribute in attributes)
    zeros = np.array([attribute.zero for attribute in attributes], dtype=object)
    if any(line.startswith("{") for _, line in lines):
        ANY_TABLE.check_unpacked(len(lines) * sum(map(len, zeros)))
    grid = np.tile(zeros, (len(lines), 1))
    weighted, repaired = [], []
    has_percents = any("%" in word for attribute in attributes for word in attribute.categories)
    progress.begin("Reading the cells", len(lines))
    for row, (number, line) in zip(grid, lines, strict=True):
        if number % _ROWS_A_REPORT == 0:
            progress.advance(_ROWS_A_REPORT)
        written = line if has_percents else _without_comment(line, _BEFORE_ROW_COMMENT)
        record, weights = _WEIGHT.subn("", written) if written.endswith("}") else (written, 0)
        if weights:
            weighted.append(number)
        if record.startswith("{"):
            _fill_sparse(row, record, number)
        elif _fill_dense(row, record, number):
            repaired.append(number)
    if weighted:
        notes.append(f"Ignored the weight of {rows_named(weighted)}.")
    if repaired:
        notes.append(f"Ignored a spare comma in {rows_named(repaired)}.")
    for values, attribute in zip(grid.T, attributes, strict=True):
        if attribute.categories:
            notes += _match_categories(values, attribute)
    return Table(
        dict(zip(names, grid.T, strict=True)),
        pd.Index([number for number, _ in lines]),
        declared={n: a.declared for n, a in zip(names, attributes, strict=True) if a.declared},
        notes=tuple(notes),
        first_row=lines[0][0],
        decimal=".",
    )


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, without their comments."""
    for number, line in numbered_lines(text):
        if line := _without_comment(line, _BEFORE_COMMENT):
            yield number, line


def _without_comment(line: str, before: re.Pattern[str]) -> str:
    code = before.match(line) if "%" in line else None
    return (code[0] if code else line).strip()


def _declarations(statements: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    """Consume the header. A list of categories may run over several lines."""
    declarations: dict[int, list[str]] = {}
    parts: list[str] = []
    for number, line in statements:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            parts = declarations[number] = [line]
            ANY_TABLE.check_shape(0, len(declarations))
        elif parts and not line.startswith("@"):
            starts_list = len(parts) > 1 or "{" in parts[0] + line
            if parts[-1].endswith("}") or not starts_list:
                raise UnusableFile(f"Row {number} is not a declaration. Put @data above the rows.")
            parts.append(line)
    return [(number, " ".join(parts)) for number, parts in declarations.items()]


def _attribute(number: int, declaration: str) -> Attribute:
    check_line_length(len(declaration), number)
    match = _ATTRIBUTE.match(declaration)
    if match and match[2].startswith("{"):
        listing = match[2][1:-1]
        fields = _fields(listing) if "," in listing else _spaced_fields(listing)
        return Attribute(_unquote(match[1]), "categorical", tuple(filter(None, fields)))
    if match and match[2].lower() in _TYPES:
        return Attribute(_unquote(match[1]), _TYPES[match[2].lower()])
    raise UnusableFile(
        f"Row {number}, {quoted(declaration)}, declares an attribute that cannot be read. Give a "
        "name, in quotes if it has spaces, and then numeric, string, date or {a, list}."
    )


def _fill_dense(row: np.ndarray, record: str, number: int) -> bool:
    """Returns whether spare commas had to be ignored, as Weka ignores them."""
    written = _fields(record) if "," in record else _spaced_fields(record)
    fields = written if len(written) == len(row) else list(filter(None, written))
    if len(fields) != len(row):
        raise UnusableFile(
            f"Row {number} has {counted(len(written), 'value')}, but the header declares "
            f"{counted(len(row), 'attribute')}. Write ? for a missing value, and put quotes "
            "around one that contains a comma."
        )
    row[:] = fields
    return fields is not written


def _fill_sparse(row: np.ndarray, record: str, number: int) -> None:
    if not record.endswith("}"):
        raise UnusableFile(f"Row {number} has no closing brace. Complete it, or delete it.")
    for entry in filter(None, _FIELD.findall(record[1:-1])):
        position, *value = entry.split(maxsplit=1)
        if not (value and position.isdecimal() and len(position) < 9 and int(position) < len(row)):
            raise UnusableFile(
                f"Row {number} has the entry {quoted(entry)}. Each entry of a sparse row must be "
                f"a position from 0 to {len(row) - 1}, a space and a value."
            )
        row[int(position)] = _unquote(value[0])


def _fields(record: str) -> list[str]:
    if "'" in record or '"' in record:
        # The space keeps an empty first field from being lost.
        return [_unquote(field) for field in _FIELD.findall(f" {record}")]
    return [*map(str.strip, record.split(","))]


def _spaced_fields(record: str) -> list[str]:
    return [_unquote(field) for field in _SPACED_FIELD.findall(record)]


def _unquote(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "'\"":
        return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), field[1:-1]).strip()
    return field


def _match_categories(values: np.ndarray, attribute: Attribute) -> list[str]:
    """Respell values that differ from a declared category in case alone, and report all others."""
    undeclared = sorted(set(values) - {"", "?", *attribute.categories})
    if not undeclared:
        return []
    spellings: dict[str, list[str]] = {}
    for category in attribute.categories:
        spellings.setdefault(category.casefold(), []).append(category)
    matches = {value: spellings.get(value.casefold(), []) for value in undeclared}
    respelled = {value: found[0] for value, found in matches.items() if len(found) == 1}
    values[:] = [respelled.get(value, value) for value in values]
    kept = [value for value in undeclared if value not in respelled]
    outcomes = {"gave {} the declared spelling": list(respelled), "kept undeclared {}": kept}
    return [
        f"{quoted(attribute.name)}: {outcome.format(listed(which))}."
        for outcome, which in outcomes.items()
        if which
    ]
