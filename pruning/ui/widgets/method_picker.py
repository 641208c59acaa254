"""The controls that choose a method, and the options of one method or of several."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pruning.comparison.method_entries import read_entry, settings_by_label
from pruning.experiment.settings import Settings
from pruning.methods.registry import METHODS, find_method
from pruning.parameters import Choice, Parameter, as_text
from pruning.search.measures.costs import COSTS
from pruning.search.parameters import SIZE
from pruning.ui.shell import url
from pruning.ui.widgets import controls, cost_editor

_OWN = as_text(None)


def pick(settings: Settings) -> Settings:
    """Draw a list of the methods, and a menu of the options. Returns the full settings."""
    name = url.read("method", lambda text: find_method(text).name, settings.method)
    labels = {each.name: each.label for each in METHODS.values()}
    purpose = "How the ensemble is chosen; type to search by name or by words."
    methods = Choice("method", "Method", purpose, settings.method, labels)
    controls.choose(methods, name, partial(url.write, methods.name), width=420)
    return settings.with_method(name, **pick_options([name], settings))


def pick_options(names: list[str], settings: Settings) -> dict[str, Any]:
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


def _for_all(versions: list[Parameter]) -> Parameter:
    """One control for a parameter, whose default may differ from method to method."""
    first = versions[0]
    if all(version.default == first.default for version in versions):
        return first
    if isinstance(first, Choice):
        labels = {_OWN: "Each method's own", **first.labels}
        return Choice(first.name, first.label, first.help, _OWN, labels)
    return replace(first, default=None)
