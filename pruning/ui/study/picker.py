"""The Study page's choices. What they offer depends on the study that is open."""

import re

import streamlit as st

from pruning.errors import InputError, unknown
from pruning.library.registry import LIBRARY
from pruning.methods.registry import METHODS
from pruning.study.effects import in_words
from pruning.study.replication import papers
from pruning.study.tables import Tables
from pruning.ui.shell import url
from pruning.ui.shell.text import literal
from pruning.ui.study.source import Analysis
from pruning.ui.widgets import controls

_OWN = "chosen"


def pick_library(analysis: Analysis) -> Tables:
    """The tables of one of the libraries that have a finished cell."""
    started = {key.library for key in analysis.study.cells}
    labels = [each.label for each in analysis.study.plan.libraries if each.label in started]
    words = "Which of the study's libraries to show."
    shown = {label: LIBRARY.labels.get(label, in_words(label)) for label in labels}
    width = max(170, 70 + 8 * max(map(len, shown.values())))
    return analysis.all_of(controls.pick("study_library", "Library", words, shown, width=width))


def explain_names(everything: Tables) -> None:
    """A menu that spells out each method's label."""
    entries = everything.entry.methods
    lines = [
        f"**{literal(entry.label)}** {literal(METHODS[entry.method].words)}"
        for entry in entries
        if entry.method in METHODS
    ]
    with st.popover("Method names", help="What each method's short name means."):
        st.markdown("  \n".join(lines))


def pick_methods(analysis: Analysis, everything: Tables) -> Tables:
    """The tables of a usual set of methods, or of any that the visitor ticks."""
    named = papers.method_groups(everything)
    keys = {re.sub(r"\W+", "-", words.lower()): words for words in named}
    words = "The methods that are ranked against each other."
    # Only our reruns of the papers open on the papers' own choice of methods.
    name = analysis.study.plan.name
    is_paper = name in papers.PAPERS and analysis.study is papers.stored_study(name)
    labels, usual = keys | {_OWN: "Choose methods…"}, "" if is_paper else "all-methods"
    group = controls.pick("study_group", "Methods", words, labels, usual, width=260)
    methods = named[keys[group]] if group != _OWN else _tick(everything.methods)
    return analysis.tables(everything.library, methods)


def _tick(methods: tuple[str, ...]) -> tuple[str, ...]:
    def parse(text: str) -> str:
        named = text.split("|")
        if url.came_by_link("study_methods") and (strange := set(named) - set(methods)):
            raise unknown("method", min(strange), methods)
        return "|".join(method for method in methods if method in named)

    ticked = url.read("study_methods", parse, "|".join(methods[:3])).split("|")
    chosen = tuple(method for method in methods if method in ticked)
    controls.widget(
        st.multiselect,
        "study_methods",
        list(chosen),
        lambda new: url.write("study_methods", "|".join(new)),
        label="Chosen methods",
        options=methods,
        help="Ranks are worked out afresh among the methods chosen here.",
    )
    if not chosen:
        raise InputError("No method is chosen. Choose some from the list.")
    return chosen
