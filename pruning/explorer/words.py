"""The explorer's fixed words and colours. The script fills each {} with a number or a score."""

from typing import Any

from pruning.charts import theme
from pruning.charts.run import axes

WORDS = {
    "more": "More",
    "more_help": "Rarer options of the method and the figure.",
    "pin": "Pin",
    "pin_help": "Keep this curve as a ghost, and see the next choice against it.",
    "unpin": "Remove this pinned curve.",
    "hide": "Hide the answer",
    "hide_help": "Conceal the test scores and the steps to come, so that you can ask first.",
    "reveal": "Reveal the answer",
    "models": ["{} model", "{} models"],
    "kept": "{} kept",
    "outcome": axes.OUTCOME,
    "size": "size",
    "of": " of {}",
    "interval": ", 95% interval ",
    "on_evaluation": "{} on the evaluation set",
    "evaluation": axes.EVALUATION_NAME,
    "test": axes.TEST_NAME,
    "test_alone": "Test (faint if left out)",
    "chance": axes.CHANCE_NAME,
    "sets": {"evaluation": "Evaluation", "test": "Test"},
    "dots": {"evaluation": "Evaluation", "test": "Pruned"},
    "shares": axes.SHARES_TITLE,
    "share_ticks": ["0%", "50%", "100%"],
}
CARD_HELP = {
    "Pruned": "The chosen ensemble, on {rows:,} test rows that played no part in choosing it.",
    "All models": "The vote of all the models that this method chose from.",
    "Best single": "The one model that does best on this method's evaluation set.",
}


def _stroke(line: dict[str, Any]) -> dict[str, Any]:
    dashes = line.get("dash", "none").replace("px", "")
    return {"stroke": line["color"], "stroke-width": line["width"], "stroke-dasharray": dashes}


LOOK = {
    "lines": {"evaluation": _stroke(theme.EVALUATION_LINE), "test": _stroke(theme.TEST_LINE)},
    "ink": theme.INK,
    "grid": theme.GRID,
    "outline": theme.OUTLINE,
    "baseline": theme.BASELINE["color"],
    "band": theme.BAND,
    "interval": theme.INTERVAL,
    "pins": theme.PINS,
}
