"""The one look of every chart.

Backgrounds are clear, greys are translucent, and the app's style sheet gives text in `INK` the
colour of the page. So the same figure suits a light page, a dark page and a file.
"""

import html
from itertools import cycle, islice

from pruning.library.members import FAMILIES

INK = "#1F2433"
TEST = "#6366F1"
EVALUATION = "#8391A7"
GRID = "rgba(131, 145, 167, 0.18)"
OUTLINE = "rgba(131, 145, 167, 0.6)"
BAND = "rgba(131, 145, 167, 0.16)"
INTERVAL = "rgba(99, 102, 241, 0.28)"
CLEAR = "rgba(0, 0, 0, 0)"
FONT_SIZE = 14

TEST_LINE = {"color": TEST, "width": 2.5}
EVALUATION_LINE = {"color": EVALUATION, "width": 2, "dash": "6px,3px"}
REFERENCE_LINE = {"color": TEST, "width": 1.2, "dash": "2px,3px"}
BASELINE = {"color": EVALUATION, "width": 1.2, "dash": "2px,3px"}

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ("#E69F00", "#56B4E9", "#009E73", "#D55E00", "#CC79A7", "#0072B2", "#B5A800")
_CLASS_COLOURS = ("#3B8FD9", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#7B61C9", "#B5A800")
# What a vote is on an example, and what a move made of it.
VERDICTS = {"right": "#56B4E9", "wrong": "#D55E00", "fixed": "#0A9B62", "broken": "#C2188F"}
_FAMILY_COLOURS = dict(zip(FAMILIES.values(), (*PALETTE, *PALETTE[3:]), strict=False))
_TREE_SHADES = ("#EBB9D5", "#DC99BE", "#CC79A7", "#B05A8B", "#933F70")
PINS = ("#E8590C", "#0CA6A6", "#C2419A")

PLOTLY_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}

_AXIS = {
    "gridcolor": GRID,
    "linecolor": OUTLINE,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 3,
    "automargin": True,
    "fixedrange": True,
    "title": {"standoff": 8, "font": {"size": FONT_SIZE - 1}},
}
LAYOUT = {
    "template": {
        "layout": {
            "xaxis": _AXIS,
            "yaxis": _AXIS,
            "legend": {"font": {"size": FONT_SIZE - 1}, "traceorder": "normal"},
            "dragmode": False,  # Or a swipe on a plot would not scroll the page.
            "colorway": PALETTE,
            "annotationdefaults": {"showarrow": False},
            "hoverlabel": {"bgcolor": INK, "bordercolor": OUTLINE, "font": {"color": "#FFFFFF"}},
        }
    },
    "barmode": "overlay",
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
}
FONT = {"size": FONT_SIZE, "color": INK, "family": '"Source Sans", system-ui, sans-serif'}


def group_colours(names: list[str], shades_of_tree: bool = False) -> list[str]:
    """A colour for each group of models. A family has the same one everywhere."""
    if shades_of_tree:
        start = (len(_TREE_SHADES) - len(names)) // 2
        return list(_TREE_SHADES[start : start + len(names)])
    # The papers' families and today's share some colours. Where both meet, the first keeps it.
    owners = {_FAMILY_COLOURS.get(name): name for name in reversed(names)}
    own = {name: colour for colour, name in owners.items()}
    spare = cycle([colour for colour in PALETTE if colour not in owners] or PALETTE)
    return [own.get(name) or next(spare) for name in names]


def class_colours(classes: int) -> list[str]:
    return list(islice(cycle(_CLASS_COLOURS), classes))


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity:.2f})"


def plain(text: object) -> str:
    """Anyone's text, made safe from Plotly's tags, its templates and a notebook's MathJax."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
