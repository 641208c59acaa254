"""A measure's formula, worked through for the model that it chose."""

import re

import streamlit as st

from pruning.explain.candidate_scores import Contest
from pruning.explain.narration import counted
from pruning.search.measures import Measure
from pruning.search.measures.prices import PRICES
from pruning.ui.shell.text import literal

# What to say about each symbol that a formula turns out to hold.
_SYMBOLS = {
    r"\bh\b": "$h$ is the model",
    r"\bS\b": "$S$ is the ensemble",
    r"\bN[TF]": "$NT_i$ and $NF_i$ count the members right and wrong on example $i$",
    r"\bp'": "$p_{ic}$ is the ensemble's probability for class $c$ on example $i$",
    r"\bN\b|NK": "$N$ is the number of examples",
    "'": "a prime means after the move",
}


def show(contest: Contest, measure: Measure) -> None:
    move, model = contest.move, contest.winner
    name = literal(move.result.library.names[model])
    st.markdown(f"**How {name} is scored** · {literal(measure.summary)}")
    if measure.formula:  # A user's measure has none.
        st.latex(measure.formula)

    columns = {
        "Case": [price.label for price in PRICES.parameters[:4]],
        "Examples": [f"{count:,}" for count in move.case_counts(model)],
    }
    score = f"**{contest.write(contest.scores[model])}**"
    working = (
        f"For this {'move' if contest.judges_the_outcome else 'model'} the formula gives {score}."
    )
    if prices := measure.prices_under(dict(move.result.settings.options)):
        points = move.case_points(model, prices.cases)
        columns |= {
            "Each": list(map(_earning, prices.cases)),
            "Points": list(map(_signed, points)),
        }
        division = f"{_signed(points.sum())} ÷ {counted(int(move.before.sum()), 'member')} = "
        working = f"In all, {division if prices.focus else ''}{score}."
    rows = [columns, [":--", *["--:"] * (len(columns) - 1)], *zip(*columns.values(), strict=True)]
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))
    st.markdown(working)
    if used := [words for symbol, words in _SYMBOLS.items() if re.search(symbol, measure.formula)]:
        st.caption(f"Here {'; '.join(used)}.")


def _earning(points: tuple[float, ...]) -> str:
    """What one example earns, such as +2 or −NF."""
    terms = [
        _signed(factor)[: 1 if symbol and abs(factor) == 1 else None] + symbol
        for factor, symbol in zip(points, ("", "NT", "NF"), strict=True)
        if factor
    ]
    return " ".join(terms) or "0"


def _signed(number: float) -> str:
    return f"{number:+,.10g}".replace("-", "−") if number else "0"
