"""Read a column as categories, joining the spellings of each."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd

from pruning.data.class_order import sort_classes
from pruning.data.reading.cells import tidy, to_text
from pruning.data.reading.column import Column
from pruning.data.reading.raw_table import Table
from pruning.data.wording import listed, quoted

_PLAIN_NUMBER = re.compile(r"[-+]?\d{1,19}(\.\d{0,30}|,00?)?([eE][-+]?\d\d?)?", re.ASCII)
_SHORT_WORDS = frozenset({"y", "n", "m", "f", "t", "no", "ok", "yes"})
_USUALLY_CATEGORIES = frozenset({"none", "unknown"})
_RARE = 0.1


def read_labels(
    table: Table, name: str, *, classes: bool = False
) -> tuple[pd.Categorical, list[str]]:
    """Each row's category as text, NaN where it has none, and remarks on how they were read.

    With `classes`, a doubtful word such as NA is kept more readily, since its rows are at stake.
    """
    column = table.column(name)
    gaps, remarks = _gaps(table, column, classes)
    present = ~(column.blank | gaps)
    texts = [tidy(to_text(value)) for value in column.values[present].tolist()]
    counts: Counter[str] = Counter()
    for text, count in zip(texts, column.counts[present].tolist(), strict=True):
        counts[text] += count
    usual: dict[str, str] = {}
    if column.declared != "categorical":
        usual, joined = _usual_spellings(counts)
        remarks += joined
    labels = np.full(len(column.values), None, dtype=object)
    labels[present] = [usual.get(text, text) or None for text in texts]
    return pd.Categorical(labels).take(column.codes), remarks


def whole_number(label: str) -> int | None:
    """The integer that 7, +7, 7.0 or 7e0 spells, if it fits in 64 bits."""
    if not _PLAIN_NUMBER.fullmatch(label):
        return None
    number = Decimal(label.replace(",", "."))
    return int(number) if number == int(number) and abs(number) < 2**63 else None


def as_classes(labels: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Sort labels as a Dataset does, as integers if all are. Also returns each one's place."""
    numbers = [whole_number(label) for label in labels]
    are_numbers = None not in numbers and len(set(numbers)) == len(numbers)
    return sort_classes(np.array(numbers) if are_numbers else np.array(labels, object))


def meaning(label: str) -> int | str:
    """What two spellings of one label have in common."""
    number = whole_number(label)
    return _plain(label, fold_case=True) if number is None else number


def _gaps(table: Table, column: Column, classes: bool) -> tuple[np.ndarray, list[str]]:
    """Which of the words such as NA mean a missing value in this column."""
    gaps = np.zeros(len(column.values), dtype=bool)
    if column.declared == "categorical" or table.missing is not None:
        return gaps, []
    remarks = []
    for position in np.flatnonzero(column.marker):
        word = column.values[position]
        common = column.counts[position] > _RARE * len(column.codes)
        gaps[position] = column.is_numeric or (
            word in table.gap_markers
            and word.lower() not in _USUALLY_CATEGORIES
            and not _is_among_codes(word, column)
            and not (classes and common)
        )
        if gaps[position]:
            remarks.append(f"read {quoted(word)} as missing")
        elif word in table.gap_markers or word.lower() not in _USUALLY_CATEGORIES:
            remarks.append(f"kept {quoted(word)} as a {'class' if classes else 'category'}")
    return gaps, remarks


def _is_among_codes(word: str, column: Column) -> bool:
    """NA beside EU and APAC is a place, and - beside + is a sign."""
    others = column.values[column.word]
    if word == "-":
        return "+" in others
    return (
        word == "NA"
        and len(others) > 0
        and all(
            other.isupper() and len(other) <= 5 and other.lower() not in _SHORT_WORDS
            for other in others
        )
    )


def _usual_spellings(counts: Counter[str]) -> tuple[dict[str, str], list[str]]:
    """Map each odd spelling to the commonest one that differs only in case, width or a stop."""
    remarks = []
    groups = _grouped(counts, fold_case=True)
    if meant := next((group for group in groups if _case_matters(group, counts)), None):
        remarks.append(f"kept {listed(meant)} apart, since their case seems to matter")
        groups = _grouped(counts, fold_case=False)
    usual = {odd: group[0] for group in groups for odd in group[1:]}
    if usual:
        odd, common = next(iter(usual.items()))
        more = f", and joined {len(usual) - 1:,} more like it" if len(usual) > 1 else ""
        remarks.append(f"read {quoted(odd)} as {quoted(common)}{more}")
    return usual, remarks


def _grouped(counts: Counter[str], fold_case: bool) -> list[list[str]]:
    """The labels that have several spellings, the commonest first."""
    all_whole = all(whole_number(label) is not None for label in counts)
    groups: dict[object, list[str]] = {}
    for label, _ in counts.most_common():
        key = whole_number(label) if all_whole else _plain(label, fold_case)
        groups.setdefault(key, []).append(label)
    return [group for group in groups.values() if len(group) > 1]


def _plain(label: str, fold_case: bool) -> str:
    plain = unicodedata.normalize("NFKC", label).removesuffix(".")
    return plain.casefold() if fold_case else plain


def _case_matters(spellings: list[str], counts: Counter[str]) -> bool:
    """In short codes that are each in regular use, such as the genotypes AA, Aa and aa, it does."""
    total = sum(counts[spelling] for spelling in spellings)
    regular = {_plain(s, fold_case=False) for s in spellings if counts[s] > max(_RARE * total, 1)}
    word = _plain(spellings[0], fold_case=True)
    if len(regular) < 2 or word in _SHORT_WORDS or not any(map(str.isalpha, word)):
        return False
    ordinary = {word, word.upper(), word.title()}
    return len(word) <= 2 or (len(word) == 3 and not regular <= ordinary)
