"""The parts of the Compare page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pruning.charts.comparison import heat, tradeoff
from pruning.comparison import savings, sentences
from pruning.comparison.comparison import Comparison, quantity_choice
from pruning.comparison.method_lists import read_entry, settings_by_label, write_entry
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.methods.registry import METHODS, PAPER_VARIANTS
from pruning.parameters import Choice, Parameter, as_text
from pruning.search.measures.costs import COSTS
from pruning.search.parameters import SIZE
from pruning.ui.shell import runs, url
from pruning.ui.shell.jobs import REPEATING
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady, wait_for
from pruning.ui.widgets import comparing, controls, cost_editor, figures

MOST_METHODS = 40
_OWN = as_text(None)
_AGAINST = Choice(
    "curves_against",
    "Against",
    "One model can take many times as long as another to predict.",
    "size",
    {"size": "Size", "microseconds": "Prediction time"},
)
# The list spells each method out, but a chosen one shows only its first line, which is its name.
_SHORT_TAGS = """
.st-key-widget-methods [data-tag] > span:first-child {
  width: 4.1em; height: 1.4rem; line-height: 1.4rem;
  white-space: pre; overflow: hidden; text-overflow: clip;
}"""
_TAG_WIDTH = ".st-key-widget-methods [data-tag]:nth-of-type(%d) > span:first-child {width: %.1fem}"
_VARIANTS = sorted(PAPER_VARIANTS, key=lambda name: name != Settings.method)
_FIRST_LOOK = "A first look"
_SETS = {
    _FIRST_LOOK: (
        ("FSFSD", "FSACC", "BSFSD", "BSACC", "FTFSD", "FTACC", "EPRL", "BEST", "ALL"),
        "Six greedy searches, the learning agent and two baselines.",
    ),
    f"The {len(PAPER_VARIANTS)} variants": (
        (*_VARIANTS, "ALL", "BSM"),
        "Every direction, set and measure of the greedy study, with its two baselines.",
    ),
    "The EPRL paper": (
        ("EPRL", "FSACC", "SF", "V", "SMT"),
        "The learning agent and the rivals that its paper tests.",
    ),
}
_BY_VOTES = [name for name in _VARIANTS if METHODS[name].evaluation_set == "S"]
# A table of predictions has no training rows, and may have no probabilities.
_SETS_UNTRAINED = {
    _FIRST_LOOK: (
        ("FSFSD", "FSACC", "BSFSD", "BSACC", "EPRL", "BEST", "V"),
        "Four greedy searches, the learning agent and two baselines.",
    ),
    f"The {len(_BY_VOTES)} variants": (
        (*_BY_VOTES, "V", "BEST"),
        "The variants of the greedy study that need only predictions, with two baselines.",
    ),
    "The EPRL paper": (
        ("EPRL", "FSACC", "SF", "V"),
        "The learning agent and those of its paper's rivals that need only predictions.",
    ),
}


def pick_methods(settings: Settings) -> tuple[dict[str, Settings], int, str]:
    """Draw the controls. Returns each method's settings, the seeds, and the reference method."""
    sets = _SETS if settings.can_train else _SETS_UNTRAINED
    first_look, _ = sets[_FIRST_LOOK]
    text = url.read("methods", _checked, ",".join(first_look))
    names = text.split(",") if text else []
    widths = (_TAG_WIDTH % (place, 0.62 * len(name) + 0.6) for place, name in enumerate(names, 1))
    st.html(f"<style>{_SHORT_TAGS}{''.join(widths)}</style>")
    controls.widget(
        st.multiselect,
        "methods",
        names,
        _write,
        label="Methods",
        options=list(dict.fromkeys([*METHODS, *names])),
        format_func=lambda name: f"{name}\n· {read_entry(name)[0].words}",
        max_selections=MOST_METHODS,
        select_all=False,
        placeholder="Type a name or a few words",
        help="The methods to run on the same splits; type to search by name or by words.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, (members, purpose) in sets.items():
            st.button(label, on_click=partial(_write, members), help=purpose)
        st.space("stretch")
        if names:
            purpose = "The method that every gap is measured from; choose it before you look."
            reference = _pick_among("reference", "Reference", purpose, names)
            seeds = comparing.pick_seeds(settings, width=120)
            options = _pick_options(names, settings)
            _offer_second_setting(names, settings)
    if not names:
        st.info("Add some methods, or press one of the sets above.")
        raise NotReady
    return settings_by_label(settings, names, options), seeds, reference


def show_variants(comparison: Comparison) -> None:
    place = st.container()
    choice = quantity_choice(comparison.metric)
    quantity = url.read(choice.name, choice.parse, choice.default)
    if chart := heat.variants_chart(comparison, quantity):
        with place:
            figures.show(chart, key="variants")
        controls.control(choice, width=220)
    else:
        place.info("Add greedy methods to map them by direction, evaluation set and measure.")


def show_curves(comparison: Comparison) -> None:
    cost = url.read(_AGAINST.name, _AGAINST.parse, _AGAINST.default, optional=True)
    if chart := tradeoff.curves_chart(comparison, cost) or tradeoff.curves_chart(comparison):
        figures.show(chart, key="curves")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if comparison.first.runs[0].microseconds:
                controls.control(_AGAINST, optional=True)
            st.caption(tradeoff.READING_THE_CURVES, width="stretch")


def show_savings(methods: dict[str, Settings], is_complete: bool) -> None:
    """Measured last, so that the comparison's own work neither waits nor disturbs the clock."""
    purpose = "Its ensemble for the first seed is fitted and timed, beside the whole library."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = _pick_among("savings_of", "Method to measure", purpose, list(methods), 170)
        words = st.container(width="stretch")
    if not is_complete:
        words.caption("Time and memory are measured once all the runs have finished.")
        return
    runner, settings = runs.runner(), methods[name]
    try:
        key = ("savings", runner.key(settings), settings)
        measured = wait_for(key, partial(savings.measure, runner, settings), REPEATING)
    except InputError as error:
        words.info(literal(f"Time and memory cannot be measured. {error}"))
        return
    words.markdown(literal(sentences.saved(measured)))
    figures.show(tradeoff.savings_chart(measured), key="savings")
    st.caption(
        "Time is that of one core of this server, from raw rows to labels. Memory is the size of "
        "the fitted models and their encoder, serialised."
    )


def _checked(text: str) -> str:
    names = dict.fromkeys(
        write_entry(*read_entry(name.strip())) for name in text.split(",") if name.strip()
    )
    # Someone who clears the list means to fill it again, but no link opens an empty page.
    if len(names) > MOST_METHODS or (not names and url.came_by_link("methods")):
        raise InputError(f"Give from 1 to {MOST_METHODS} methods, not {len(names)}.")
    return ",".join(names)


def _write(names: Sequence[str]) -> None:
    url.write("methods", ",".join(names))


def _pick_among(name: str, label: str, purpose: str, methods: list[str], width: int = 130) -> str:
    choice = Choice(name, label, purpose, methods[0], {method: method for method in methods})
    return controls.choose_among(choice, width=width)


def _pick_options(names: list[str], settings: Settings) -> dict[str, Any]:
    """The options of all the methods. One that is left automatic is each method's own default."""
    by_name: dict[str, list[Parameter]] = {}
    for name in names:
        for parameter in read_entry(name)[0].parameters:
            by_name.setdefault(parameter.name, []).append(parameter)
    purpose = "Options such as the size rule; each applies to every method that has it."
    with st.popover("Options", help=purpose, disabled=not by_name):
        options = {
            name: controls.size_control(SIZE, settings.usable_models)
            if name == SIZE.name
            else controls.control(_for_all(versions))
            for name, versions in by_name.items()
            if name != COSTS.name
        }
        options = {name: value for name, value in options.items() if value not in (None, _OWN)}
        variants = settings_by_label(settings, names, options).values()
        measures = [one.parts.method.measure_under(dict(one.options)) for one in variants]
        if any(measure and COSTS in measure.parameters for measure in measures):
            options[COSTS.name] = cost_editor.edit(settings)
    return options


def _offer_second_setting(names: list[str], settings: Settings) -> None:
    """Adds a listed method again, with one option changed."""
    methods = {method.name: method for method, _ in map(read_entry, names) if method.parameters}
    purpose = "Compare a method with itself at another value of one option."
    with st.popover("Add a setting", help=purpose, disabled=not methods):
        if not methods:
            return
        method = methods[st.selectbox("Method to repeat", methods, help="It is listed again.")]
        own = {p.name: p for p in method.parameters if p is not COSTS}
        name = st.selectbox(
            "Option", own, format_func=lambda name: own[name].label, help="The one to change."
        )
        if isinstance(parameter := own[name], Choice):
            text = st.selectbox("Value", parameter.labels, help=parameter.help)
        else:
            text = st.text_input(
                "Value", placeholder=as_text(parameter.default), help=parameter.help
            )
        entry = None
        try:
            if text.strip():
                entry = write_entry(method, {name: parameter.parse(text.strip().replace(",", "."))})
        except InputError as error:
            st.caption(literal(error))
        add = partial(_write, [*names, entry or ""])
        st.button("Add", on_click=add, disabled=not entry, type="primary", help="Run it as well.")


def _for_all(versions: list[Parameter]) -> Parameter:
    """One control for a parameter, whose default may differ from method to method."""
    first = versions[0]
    if all(version.default == first.default for version in versions):
        return first
    if isinstance(first, Choice):
        labels = {_OWN: "Each method's own", **first.labels}
        return Choice(first.name, first.label, first.help, _OWN, labels)
    return replace(first, default=None)
