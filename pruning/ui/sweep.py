"""The parts of the Sweep page: its controls, and the overview of the main settings."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from pruning.comparison.axes import MOST_VALUES, Axis, sweepable
from pruning.comparison.overview import Overview, one_at_a_time
from pruning.comparison.sentences import interval_kind
from pruning.comparison.sweep import Sweep
from pruning.errors import InputError
from pruning.experiment.settings import Settings
from pruning.export.naming import file_name
from pruning.methods.registry import METHODS
from pruning.parameters import MODELS, Choice, Parameter, as_text
from pruning.search.parameters import ALPHA, SIZE
from pruning.study.from_comparison import study_settings
from pruning.ui.shell import url
from pruning.ui.shell.text import literal
from pruning.ui.widgets import comparing, controls, figures

VIEW = Choice(
    "sweep_view",
    "Show",
    "The seeds share most of their noise, so the paired gap from one value shows a smaller effect.",
    "scores",
    {"scores": "Scores", "differences": "Paired gaps"},
)
_NONE, EVERY = "none", "all"
# What the page opens on, if the method has it: neither needs any training of its own.
_QUICK_TO_SWEEP = (SIZE, ALPHA)
_SWEEP_HELP = "The parameter to vary; one that belongs to another method switches to that method."
_AGAINST_HELP = "A second parameter, with a line for each of its values, and a heat map."
_VALUES_HELP = (
    f"Up to {MOST_VALUES} values, separated by commas; clear the box for the suggested ones."
)


def pick_axes(settings: Settings) -> list[Axis]:
    """Draw the controls of one or two parameters, and return their axes: none for an overview."""
    own = sweepable(settings.parts.method, settings)
    if (first := _pick_parameter(own, settings)) is None:
        return []
    axes = [_pick_values(first, settings, "Values")]
    others = {name: parameter for name, parameter in own.items() if parameter is not first}
    labels = {_NONE: "Nothing"} | _titles(others)
    if (second := controls.pick("against", "Against", _AGAINST_HELP, labels, width=170)) != _NONE:
        axes.append(_pick_values(others[second], settings, "Its values"))
    return axes


def explanation(axis: Axis) -> str:
    meaning = "How many models to keep." if axis.parameter is SIZE else axis.parameter.help
    return literal(f"{meaning} The values here replace the one set elsewhere on the page.")


def pick_row(axis: Axis, settings: Settings) -> str:
    purpose = "The value that the verdict and the charts below look into."
    return _pick_value("against_value", f"{axis.title}, to look into", purpose, axis, settings)


def pick_reference(axis: Axis, settings: Settings) -> str:
    purpose = "The value that every gap is measured from; choose it before you look."
    return _pick_value("reference_value", "Reference", purpose, axis, settings)


def offer_study(found: Sweep, seeds: int) -> None:
    if found.settings.can_train:  # A study trains its models.
        name = file_name(f"sweep-{found.axes[0].parameter.name}", "toml")
        purpose = "Settings for `pruning study run` or the Study page, to add more datasets to."
        controls.download("Save as a study", study_settings(found, seeds), name, purpose)


def _pick_value(name: str, label: str, purpose: str, axis: Axis, settings: Settings) -> str:
    """The label of one of the axis's values: at first, that of the value in use."""
    url.forget_on_change(name, parameter=axis.parameter.name)
    labels = axis.labels_by_text
    usual = next(text for text in labels if labels[text] == axis.usual(settings))
    return labels[controls.pick(name, label, purpose, labels, usual, width=210)]


def _pick_parameter(own: Mapping[str, Parameter], settings: Settings) -> Parameter | None:
    default = next(p.name for p in (*_QUICK_TO_SWEEP, MODELS) if p.name in own)
    usable = Choice(
        "sweep", "Sweep", _SWEEP_HELP, default, {EVERY: "Each main setting"} | _titles(own)
    )
    labels, owners = dict(usable.labels), {}
    for method in METHODS.values():
        for name, title in _titles(sweepable(method, settings)).items():
            if name not in labels:
                labels[name], owners[name] = f"{title} ({method.name})", method.name

    def on_edit(name: str) -> None:
        url.write(usable.name, name)
        if name in owners:
            url.write("method", owners[name])

    chosen = controls.read_among(usable)
    controls.choose(replace(usable, labels=labels), chosen, on_edit, width=200)
    return own.get(chosen)


def _titles(parameters: Mapping[str, Parameter]) -> dict[str, str]:
    return {name: Axis(parameter, ()).title for name, parameter in parameters.items()}


def _pick_values(parameter: Parameter, settings: Settings, label: str) -> Axis:
    name = f"{parameter.name}_values"
    axis = url.read(
        name, lambda text: Axis.parse(parameter, text), Axis.suggested(parameter, settings)
    )

    def on_edit(text: str) -> None:
        if not text.strip():
            return url.forget(name)
        try:
            url.write(name, Axis.parse(parameter, text))
        except InputError as error:
            controls.refuse(f"The values were not changed. {error}")

    if isinstance(parameter, Choice):
        controls.widget(
            st.multiselect,
            name,
            list(map(as_text, axis.values)),
            lambda values: on_edit(",".join(values)),
            label=label,
            options=list(parameter.labels),
            format_func=parameter.labels.get,
            max_selections=MOST_VALUES,
            select_all=False,
            wrap=True,
            help=f"Up to {MOST_VALUES} values to try.",
        )
    else:
        text = str(axis).replace(",", ", ")
        controls.widget(st.text_input, name, text, on_edit, label=label, help=_VALUES_HELP)
    return axis


def offer_overview() -> None:
    purpose = "Change each main setting in turn, and see the effects side by side."
    st.button("Which settings matter?", on_click=partial(url.write, "sweep", EVERY), help=purpose)


def show_overview(settings: Settings, seeds: int) -> None:
    variants = one_at_a_time(settings)
    comparison, is_complete = comparing.gather(variants, seeds)
    found = Overview(comparison=comparison, settings=settings, origin=comparing.origin())
    comparing.show_verdict(found, seeds, len(variants), is_complete)
    if chart := found.charts["settings"]():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Sweep one of them:", width="content")
            for axis, *_ in found.effects:
                st.button(axis.title, on_click=partial(url.write, "sweep", axis.parameter.name))
        figures.show(chart, "settings", found=found)
        st.caption(literal(interval_kind(comparison)))
