"""The parts of the Compare page."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pruning.charts.comparison import heat, tradeoff
from pruning.comparison import savings, sentences
from pruning.comparison.comparison import Comparison, quantity_choice
from pruning.comparison.method_entries import read_entry, settings_by_label, write_entry
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.methods.registry import METHODS, PAPER_VARIANTS
from pruning.parameters import Choice
from pruning.ui.shell import runs, url
from pruning.ui.shell.jobs import REPEATING
from pruning.ui.shell.text import literal
from pruning.ui.shell.waiting import NotReady, wait_for
from pruning.ui.widgets import comparing, controls, figures, method_picker

MOST_METHODS = 40
_AGAINST = Choice(
    "curves_against",
    "Against",
    "One model can take many times as long as another to predict.",
    "size",
    {"size": "Size", "microseconds": "Prediction time"},
)
_VARIANTS = sorted(PAPER_VARIANTS, key=lambda name: name != Settings.method)
_METHODS_HELP = (
    "The methods to run on the same splits; type to search by name or by words. To list one with "
    "an option of its own, type them as in FSMAR o=0.05."
)


def pick_methods(settings: Settings) -> tuple[dict[str, Settings], int, str]:
    """Draw the controls. Returns each method's settings, the seeds, and the reference method."""
    sets = _usual_sets(settings)
    text = url.read("methods", _checked, ",".join(sets["A first look"][0]))
    names = text.split(",") if text else []
    controls.widget(
        st.multiselect,
        "methods",
        names,
        _write,
        label="Methods",
        options=list(dict.fromkeys([*METHODS, *names])),
        # A chosen one shows only its first line: see streamlit.css.
        format_func=lambda name: f"{name}\n· {read_entry(name)[0].words}",
        max_selections=MOST_METHODS,
        select_all=False,
        accept_new_options=True,
        placeholder="Type a name or a few words",
        help=_METHODS_HELP,
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, (members, purpose) in sets.items():
            st.button(label, on_click=partial(_write, members), help=purpose)
        st.space("stretch")
        if names:
            purpose = "The method that every gap is measured from; choose it before you look."
            reference = controls.pick("reference", "Reference", purpose, names, width=130)
            seeds = comparing.pick_seeds(settings)
            options = method_picker.pick_options(names, settings)
    if not names:
        st.info("Add some methods, or press one of the sets above.")
        raise NotReady
    return settings_by_label(settings, names, options), seeds, reference


def _usual_sets(settings: Settings) -> dict[str, tuple[list[str], str]]:
    def usable(*names: str) -> list[str]:
        """A table of predictions has no training rows, and may have no probabilities."""
        if settings.can_train:
            return list(names)
        alike = ({"ALL": "V", "BSM": "BEST"}.get(name, name) for name in names if name != "SMT")
        return [name for name in alike if settings.with_method(name).need.evaluation_set == "S"]

    first = usable("FSFSD", "FSACC", "BSFSD", "BSACC", "FTFSD", "FTACC", "EPRL", "BEST", "ALL")
    greedy, rivals = usable(*_VARIANTS, "ALL", "BSM"), usable("EPRL", "FSACC", "SF", "V", "SMT")
    return {
        "A first look": (first, "Some greedy searches, the learning agent and two baselines."),
        f"The {len(greedy) - 2} variants": (greedy, "The greedy study's, with two baselines."),
        "The EPRL paper": (rivals, "The learning agent and the rivals that its paper tests."),
    }


def show_variants(comparison: Comparison) -> None:
    place = st.container()
    choice = quantity_choice(comparison.metric)
    quantity = url.read(choice.name, choice.parse, choice.default)
    if chart := heat.variants_chart(comparison, quantity):
        with place:
            figures.show(chart, key="variants")
        controls.control(choice, width=220)
    else:
        place.info(
            "Add three or more greedy methods to map them by direction, evaluation set and measure."
        )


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
        name = controls.pick("savings_of", "Method to measure", purpose, methods.keys(), width=170)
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
    try:
        url.write("methods", _checked(",".join(names)))
    except InputError as error:
        controls.refuse(f"The methods were not changed. {error}")
