"""The explorer's fixed words and colours. The script fills each {} with a number or a score."""

from typing import Any

from pruning.charts import theme
from pruning.charts.run import axes
from pruning.explain import narration
from pruning.explorer.message import VIEW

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
    "on_rows": "{} on the {}",
    "test_hidden": "The test score is hidden.",
    "test": axes.TEST_NAME,
    "test_alone": "Test (faint if left out)",
    "chance": axes.CHANCE_NAME,
    "ceiling": axes.CEILING_NAME,
    "greedy": axes.GREEDY_NAME,
    "sets": {"test": "Test"},
    "dots": {"test": "Pruned"},
    "shares": axes.SHARES_TITLE,
    "share_ticks": ["0%", "50%", "100%"],
    # The view of models.
    "views": VIEW.labels,
    "click_model": "Click to add or remove.",
    "maps": "Each shows what it predicts.",
    "strips": "Orange marks mistakes.",
    "glow": "The agent wants the bright ones most.",
    "lit": "The bright ones are right on this example.",
    "alone": "{}: right on {} of the examples",
    "vote_of": ["Nobody votes yet", "The vote of 1 member", "The vote of {} members"],
    "with": "If {} joined",
    "without": "If {} left",
    "along": {"size": "Members", "episode": "Episode", "step": "Step"},
    "map": "The map's colour is the class that wins the vote. It fades where the vote is close.",
    "vote": "The vote",
    "members": "Members",
    "ends": ["Hard examples", "Easy ones"],
    "vote_keys": "The vote. The arrow keys choose an example, and with Shift a mistake.",
    "no_rows": "The vote on each example is not shown, because this file holds no row of the data. "
    "Its maker can include the rows when saving it.",
    "wrong_of": "{} of {} wrong",
    "fixed": "{} fixed",
    "broken": "{} broken",
    "click_example": "Click an example to see who voted for what.",
    "a_mistake": "Show a mistake",
    "next_mistake": "Next mistake",
    "example_is": "Example {} is",
    "votes": ["{} says", "{} say"],
    "tie": "A tie goes to {}, the class that sorts first.",
    "not_by_count": "These votes do not count alike, and {} wins.",
    "vote_right": "The vote is right.",
    "vote_wrong": "The vote is wrong.",
    "helpers": [
        "No other model is right.",
        "One other model is right.",
        "{} other models are right.",
    ],
    # Picking by hand, and the searches that the script makes.
    "yours": "Your ensemble",
    "yours_has": "Your ensemble has {}",
    "clear": "Clear",
    "clear_help": "Start again with no member.",
    "everyone": "Add all",
    "everyone_help": "Let every model vote.",
    "continue": "Let the search continue from here",
    "continue_help": "Forward search adds to your models, and keeps the best ensemble it meets.",
    "reveal_test": "Reveal the test score",
    "last_member": "An ensemble needs a member. Add another before you remove this one.",
    "nobody": "Click a model to make it the first member.",
    "preset": "Start from",
    "preset_help": "Three of the study's measures are price lists.",
    "own_prices": "Your own",
    "added": "{}: added {}",
    "picked": narration.PICKED,
    "first": "{} comes first, as the most accurate model.",
    "joins": "{} joins, as it earns the most of all the candidates.",
    "helps": narration.HELPS,
    "mistakes": ["{} mistake", "{} mistakes"],
    "two_tie": narration.TWO_TIE,
}
CARD_HELP = {
    "Pruned": "The chosen ensemble, on {rows:,} test rows that played no part in choosing it.",
    "All models": "The vote of all the models that this method chose from.",
    "Best single": "The one model that does best on the rows that guide this method.",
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
    "greedy": axes.GREEDY_COLOUR,
    "interval": theme.INTERVAL,
    "pins": theme.PINS,
} | theme.VERDICTS
