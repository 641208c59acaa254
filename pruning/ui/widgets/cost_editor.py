"""The editable cost matrix."""

import numpy as np
import streamlit as st

from pruning.experiment.settings import Settings
from pruning.search.measures.costs import COSTS, Matrix
from pruning.ui.shell import runs, url
from pruning.ui.shell.state import widget_value
from pruning.ui.shell.waiting import wait_for


def classes_of(settings: Settings) -> tuple[object, ...]:
    """May raise `NotReady`."""
    runner = runs.runner()
    key = runner.key(settings), "classes"
    return tuple(wait_for(key, lambda _: runner.source(settings).classes))


def read(classes: tuple[object, ...]) -> Matrix | None:
    """The costs in the link. None while every mistake costs 1."""

    def parse(text: str) -> Matrix | None:
        costs = COSTS.parse(text)
        # Costs that were set for another dataset are dropped without a complaint.
        if costs and len(costs) != len(classes) and not url.came_by_link(COSTS.name):
            return None
        COSTS.for_classes(costs, len(classes))
        return costs

    return url.read(COSTS.name, parse, None, optional=True)


def edit(settings: Settings) -> Matrix | None:
    """A table with a row and a column for each class."""
    import pandas as pd  # Late, so that the opening chart does not wait for it.

    classes = classes_of(settings)
    costs = read(classes)
    matrix, names = COSTS.for_classes(costs, len(classes)), [str(label) for label in classes]
    columns = [f"Said {name}" for name in names]
    key = f"costs-{hash((costs, *names))}"

    def on_edit() -> None:
        edited = matrix.copy()
        for row, cells in widget_value(key)["edited_rows"].items():
            for column, cost in cells.items():
                edited[int(row), columns.index(column)] = cost or 0
        url.write(COSTS.name, COSTS.check(np.clip(edited, -1e12, 1e12)))

    st.caption(COSTS.help)
    table = pd.DataFrame(matrix, [f"Truly {name}" for name in names], columns)
    st.data_editor(table, key=key, on_change=on_edit, width="content")
    return costs
