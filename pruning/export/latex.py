"""Tables as LaTeX that fits a two-column page, in which anyone's text stays text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pruning.export.tables import (
    CaptionedTable,
    Printed,
    TableColumn,
    cell_text,
    is_missing,
    is_number,
)

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # At the start of a row, these two would be read as arguments of the line break before them.
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "−": "$-$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "→": r"$\rightarrow$",
}
_GREEK_CAPITALS_IN_LATEX = "ΓΔΘΛΞΠΣΥΦΨΩ"
_LAST_LATIN = "\u017f"
# In points, for the standard article class: a column, both, a table's padding and one letter.
_COLUMN, _PAGE, _PADDING = 229, 469, 8
_DIGIT, _CAPITAL, _NARROW = 4.4, 6.3, 2.8
_WIDEST_TEXT = 150
_MOST_ROWS = 48


class _Set(NamedTuple):
    """A column, typeset. Its first cell is its heading."""

    cells: list[str]
    alignment: str
    width: float


def as_latex(table: CaptionedTable) -> bytes:
    """A float with booktabs rules. A wide one spans both columns, and a larger one is continued."""
    columns = list(map(_typeset, table.columns))
    rows = len(columns[0].cells) - 1 if columns else 0
    lines: list[str] = []
    for block in _blocks(columns):
        for start in range(0, max(1, rows - table.footer), _MOST_ROWS):
            end = start + _MOST_ROWS if start + _MOST_ROWS < rows - table.footer else rows
            lines += _float(table, block, range(start + 1, end + 1), is_first=not lines)
    needs = [r"% Needs \usepackage{booktabs}."]
    if max("".join(lines), default="") > _LAST_LATIN:
        needs.append("% Some text is not Latin: use XeLaTeX or LuaLaTeX, with a font that has it.")
    return "\n".join([*needs, *lines, ""]).encode()


def _float(
    table: CaptionedTable, columns: list[_Set], rows: range, is_first: bool
) -> Iterator[str]:
    kind = "table*" if _width_of(columns) > _COLUMN else "table"
    yield rf"\begin{{{kind}}}"
    yield r"  \centering"
    if is_first:
        yield rf"  \caption{{{latex_text(table.caption)}}}"
        if label := re.sub(r"[^A-Za-z0-9]+", "-", table.label).strip("-"):
            yield rf"  \label{{tab:{label}}}"
    else:
        yield r"  \tablename~\thetable, continued.\par"
    yield r"  \smallskip\footnotesize\setlength{\tabcolsep}{4pt}"
    yield r"  \renewcommand{\bfdefault}{b}% Bold digits are no wider than the others."
    yield rf"  \begin{{tabular}}{{@{{}}{''.join(column.alignment for column in columns)}@{{}}}}"
    yield r"    \toprule"
    for row in (0, *rows):
        if row and row in (rows.start, len(columns[0].cells) - table.footer):
            yield r"    \midrule"
        yield "    " + " & ".join(column.cells[row] for column in columns) + r" \\"
    yield r"    \bottomrule"
    yield r"  \end{tabular}"
    yield rf"\end{{{kind}}}"


def _blocks(columns: list[_Set]) -> list[list[_Set]]:
    """As few sets of columns as fit the page, of about one size. Each starts with the first."""
    others = np.arange(1, len(columns))
    for count in range(1, len(columns)):
        parts = np.array_split(others, count)
        blocks = [[columns[0], *(columns[at] for at in part)] for part in parts]
        if count == len(others) or max(map(_width_of, blocks)) <= _PAGE:
            return blocks
    return [columns] if columns else []


def _width_of(columns: list[_Set]) -> float:
    return sum(column.width + _PADDING for column in columns) - _PADDING


def _typeset(column: TableColumn) -> _Set:
    cells = [_printed(value, column.show) for value in column.values]
    longest = max((len(cell.spread) for cell in cells), default=0)
    texts = [f"{c.text} ± {c.spread:0>{longest}}" if c.spread else c.text for c in cells]
    width = max(map(_width, [column.heading, *texts]))
    width += 2 * any(cell.is_bold for cell in cells)
    heading, body = latex_text(column.heading), [_cell(cell, longest) for cell in cells]
    if _is_numeric(column.values):
        alignment = "c" if longest else "r"
        if longest:  # Centred under its heading, with its means and its spreads each in line.
            widest = max(len(cell.text) for cell in cells if cell.spread)
            pads = [_digits(widest - len(cell.text)) * bool(cell.spread) for cell in cells]
            body = list(map(str.__add__, pads, body))
    else:
        alignment = f"p{{{_WIDEST_TEXT}pt}}" if width > _WIDEST_TEXT else "l"
        width = min(width, _WIDEST_TEXT)
    return _Set([heading, *body], alignment, width)


def _width(text: str) -> float:
    return sum(
        _CAPITAL if c.isupper() or c in "±−+%mw" else _NARROW if c in " .,il()" else _DIGIT
        for c in text
    )


def _digits(count: int) -> str:
    return rf"\phantom{{{'0' * count}}}" if count > 0 else ""


def _cell(cell: Printed, longest_spread: int) -> str:
    text = latex_text(cell.text)
    text = rf"\textbf{{{text}}}" if cell.is_bold else text
    if not cell.spread:
        return text
    return rf"{text} $\pm$ {_digits(longest_spread - len(cell.spread))}{cell.spread}"


def _printed(value: Any, show: Callable[[Any], str] | None) -> Printed:
    if isinstance(value, Printed):
        return value._replace(text=re.sub("^-", "−", value.text))
    if is_missing(value):
        return Printed("–")
    if isinstance(value, bool | np.bool_):
        return Printed("yes" if value else "no")
    if not is_number(value):
        return Printed(cell_text(value))
    is_whole = abs(value) < 1e15 and value == int(value)
    text = show(value) if show else format(value, ".0f" if is_whole or abs(value) > 999 else ".4g")
    return Printed(re.sub("^-", "−", text))


def _is_numeric(values: Iterable[Any]) -> bool:
    return all(isinstance(each, Printed) or is_number(each) or is_missing(each) for each in values)


def latex_text(text: object) -> str:
    """`text` as LaTeX that prints it. A lone Greek letter is a symbol, which pdfLaTeX can set."""
    words = re.sub(r"[\s\x00-\x1f]+", " ", str(text))
    words = re.sub(".", lambda m: _latex_character(m[0], words, m.end()), words)
    return re.sub(r"(?<!\w)[Α-Ωα-ω](?!\w)", lambda match: _greek_symbol(match[0]), words)


def _latex_character(character: str, text: str, end: int) -> str:
    if character in "-'," and text[end : end + 1] == character:
        return character + "{}"  # A pair would join into a dash or a quotation mark.
    return _LATEX.get(character, character)


def _greek_symbol(letter: str) -> str:
    if letter in "οςϲ\u03a2" or (letter.isupper() and letter not in _GREEK_CAPITALS_IN_LATEX):
        return letter
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if letter.isupper() else name}$"
