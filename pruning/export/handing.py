"""Handing a figure over to Matplotlib."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pruning.charts.run.axes import SCALE
from pruning.errors import InputError
from pruning.export.native.figure import draw
from pruning.export.subjects import subject_of
from pruning.export.view import View


def to_matplotlib(
    thing: Any,
    ax: Any = None,
    panels: str | Collection[str] | None = None,
    *,
    scale: str = SCALE.default,
) -> Figure:
    """Draw with Matplotlib's own lines, text, ticks and legend, in the font of its `rcParams`.

    Parameters
    ----------
    thing
        Anything that `save` takes.
    ax : Axes or list of Axes, optional
        Where to draw: one for each panel, or one that is divided among them. What is already
        there, or on a shared axis, stays in view. By default, a new figure.
    panels : list of str, optional
        Which parts to draw, as for `save`. A Result has "curves" and "families".
    scale : {"log", "linear"}
        The horizontal axis of a search.

    Returns
    -------
    matplotlib.figure.Figure
        The one that holds the axes.

    Examples
    --------
    >>> import pruning
    >>> from matplotlib.figure import Figure
    >>> left, right = Figure(figsize=(7, 2.5), layout="constrained").subplots(1, 2, sharey=True)
    >>> experiment = pruning.Experiment("iris", models=20)
    >>> for ax, method in [(left, "FSFSD"), (right, "BSFSD")]:
    ...     figure = to_matplotlib(experiment.run(method), ax, panels=["curves"])
    >>> left.get_xscale(), left.get_ylabel()
    ('log', 'Accuracy')
    """
    given = [] if ax is None else np.ravel(np.array(ax, dtype=object)).tolist()
    if ax is not None and not (given and all(isinstance(each, Axes) for each in given)):
        raise InputError(f"ax cannot be {ax!r:.60}. Give Matplotlib axes, or a list of them.")
    return draw(subject_of(thing).chart(View.of(panels=panels, scale=scale)), given)
