"""Every candidate's score at one step of a search."""

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import hidden_axis
from pruning.charts.chart import Chart
from pruning.charts.grid import Panel
from pruning.charts.marks import dots, rule, tint, words
from pruning.charts.run.members import family_legend, model_colours, model_names
from pruning.explain.candidate_scores import Contest
from pruning.explain.move import model_name

_LEADERS = 8
_LONGEST_NAME = 40


def candidates_chart(contest: Contest) -> Chart:
    """All the scores in library order, and the leading candidates by name."""
    library, ranked, winner = contest.move.result.library, contest.ranked, contest.winner
    scores, count = contest.scores, len(library)
    shown = ranked[np.isfinite(scores[ranked])][::-1]  # The best are drawn last, on top.
    hover = {"hovertext": model_names(library)[shown], "hover": "%{hovertext}<br>%{y}"}
    verb = "Removed" if contest.move.is_removal else "Chosen"
    traces = [
        dots(
            shown, scores[shown], model_colours(library)[shown], 11 if count <= 50 else 7, **hover
        ),
        *family_legend(library),
        dots([winner], [scores[winner]], theme.TEST, 20, "circle-open", name=verb),
    ]
    x = {"title": "Model number", "range": [-0.5 - 0.015 * count, 1.015 * count - 0.5]}
    x |= {"tickvals": list(range(0, count, 1 + (count > 12)))} if count <= 20 else {}
    y = {"title": contest.quantity[0].upper() + contest.quantity[1:]}
    y |= {"tickformat": ".0%", "hoverformat": ".1%"} if contest.is_share else {}
    level = rule("y", scores[winner], theme.REFERENCE_LINE)
    field = Panel("scores", traces, x, y, width=380, height=220, shapes=[level])
    table = {
        "model": ranked,
        "name": [model_name(library, model) for model in ranked],
        "score": scores[ranked],
        "evaluation_accuracy": library.evaluation.accuracies[ranked],
        "chosen": ranked == winner,
    }
    settings, step = contest.move.result.settings, contest.move.step + 1
    name = f"{settings.dataset}-{settings.method}-step-{step}-candidates"
    caption = f"{settings.describe()} · step {step}"
    return Chart(name, _title(contest), caption, [field, _leaders(contest)], table)


def _title(contest: Contest) -> str:
    extreme = "lowest" if contest.lowest_wins else "highest"
    if contest.move.is_start:
        return f"Every model's {contest.quantity} alone: the {extreme} comes first"
    if contest.judges_the_outcome:
        move = "without each member" if contest.move.is_removal else "with each candidate"
        return f"The ensemble's {contest.quantity} {move}: the {extreme} wins"
    if contest.move.is_removal:
        return f"Every member's {contest.quantity}: the {extreme} leaves"
    return f"Every candidate's {contest.quantity}: the {extreme} joins"


def _shortened(name: str) -> str:
    """Cut between two parameters where there is such a place, so that none loses its value."""
    if len(name) <= _LONGEST_NAME:
        return name
    whole, comma, rest = name[: _LONGEST_NAME - 2].rpartition(",")
    return f"{whole}, …)" if comma else f"{rest}…)"


def _leaders(contest: Contest) -> Panel:
    library, leaders = contest.move.result.library, contest.ranked[:_LEADERS]
    places = [0.2] * len(leaders), range(len(leaders))
    scores = [f"<b>{contest.write(score)}</b>" for score in contest.scores[leaders]]
    names = [theme.plain(_shortened(model_name(library, model))) for model in leaders]
    traces = [
        words(*places, scores, "middle left", 13, gap=16),
        dots(*places, model_colours(library)[leaders]),
        words(*places, names, "middle right", 13, gap=16),
    ]
    axes = hidden_axis(0, 1), hidden_axis(_LEADERS - 0.5, -0.5)
    return Panel("leaders", traces, *axes, height=200, shapes=[tint("y", -0.5, 0.5)])
