"""The panels "kappa_error", "diversity" and "margins". All are of the evaluation examples."""

from typing import Any

import numpy as np

from pruning.charts import theme
from pruning.charts.axes import SQUARE, column_axis, padded
from pruning.charts.grid import Panel
from pruning.charts.marks import Trace, cells, dots, key, line, rule
from pruning.charts.run.members import following, spread
from pruning.experiment.result import Result
from pruning.search.voting import Combiner

_MOST_PAIRS, _MOST_KEPT_PAIRS, _MOST_MODELS, _QUANTILES = 5000, 1000, 200, 201
_Drawn = tuple[list[Panel], dict[str, Any]]


def _agreement(votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each two models, the share of examples with the same vote, and Cohen's kappa."""
    same, by_chance = np.zeros((2, len(votes), len(votes)))
    for says in ((votes == label).astype(float) for label in np.unique(votes)):
        same += says @ says.T / votes.shape[1]
        by_chance += np.outer(says.mean(axis=1), says.mean(axis=1))
    return same, np.divide(same - by_chance, 1 - by_chance, np.ones_like(same), where=by_chance < 1)


def kappa_error_panels(result: Result) -> _Drawn:
    """A point for each pair of models (Margineantu and Dietterich, Pruning Adaptive Boosting)."""
    evaluation = result.library.evaluation
    first, second = np.triu_indices(evaluation.models, 1)
    kappa = _agreement(evaluation.votes)[1][first, second]
    error = 1 - (evaluation.accuracies[first] + evaluation.accuracies[second]) / 2

    def is_kept(step: int) -> np.ndarray:
        is_member = result.selection.ensembles[step] > 0
        return is_member[first] & is_member[second]

    def points(pairs: np.ndarray, colour: str, size: int, name: str) -> Trace:
        x, y = ([*each[pairs].round(4).tolist(), None] for each in (kappa, error))
        return dots(x, y, colour, size, name=name, hover="κ %{x:.2f}, error %{y:.1%}")

    def kept(step: int) -> Trace:
        pairs = spread(np.flatnonzero(is_kept(step)), _MOST_KEPT_PAIRS)
        return points(pairs, theme.TEST, 6, "Pair of members")

    everyone = spread(np.arange(len(kappa)), _MOST_PAIRS)
    faint = theme.faded(theme.EVALUATION, 0.3 if len(kappa) > 500 else 0.6)
    traces = [points(everyone, faint, 4, "Pair of models"), following(result, kept, "x", "y")]
    x = {"title": "Kappa (0: they agree by chance alone)", "range": padded([0, 1, *kappa], 0.03)}
    y = {"title": "Mean error of the pair", "tickformat": ".0%"}
    panel = Panel("kappa_error", traces, x, y, "<b>Agreement against error</b>", 270, 250)
    table = {"first": first, "second": second, "kappa": kappa, "mean_error": error}
    return [panel], table | {"kept": is_kept(result.selection.chosen)}


def diversity_panels(result: Result) -> _Drawn:
    """How often each two models disagree. A large library shows a sample, and the members."""
    library, (families, family) = result.library, result.library.groups()
    shown = np.union1d(
        *(spread(m, _MOST_MODELS) for m in (np.arange(len(library)), result.selected))
    )
    shown = shown[np.argsort(family[shown], kind="stable")]
    apart = (1 - _agreement(library.evaluation.votes[shown])[0]).round(4)
    most, shades = max(0.01, apart.max()), [theme.faded(theme.PALETTE[5], a) for a in (0.05, 0.9)]

    def members(step: int) -> Trace:
        places = np.flatnonzero(result.selection.ensembles[step, shown])
        return dots(places, places, theme.PALETTE[3], 7, "diamond", name="Member")

    traces = [
        cells(apart, shades, 0, most, hover="They disagree on %{z:.0%}"),
        key("Never disagree", shades[0]),
        key(f"Disagree on {most:.0%}", shades[1]),
        following(result, members, "x", "y"),
    ]
    present = np.unique(family[shown])
    middles = [float(np.flatnonzero(family[shown] == each).mean()) for each in present]
    axis = column_axis([theme.plain(families[each]) for each in present], tickvals=middles)
    x = {"range": [-0.5, len(shown) - 0.5], "showticklabels": False, "showline": False}
    x |= {"showgrid": False, "title": "The same models", "constrain": "domain"}
    y = axis | SQUARE | {"range": [len(shown) - 0.5, -0.5]}
    table = {"first": shown.repeat(len(shown)), "second": np.tile(shown, len(shown))}
    panel = Panel("diversity", traces, x, y, "<b>Disagreement of each pair</b>", 250, 250)
    return [panel], table | {"disagreement": apart.ravel()}


def margin_panels(result: Result) -> _Drawn:
    """The cumulative distribution of margins, before pruning and after."""
    evaluation, selection = result.library.evaluation, result.selection
    shares = np.linspace(0, 1, min(_QUANTILES, evaluation.examples + 1))

    def margins(weights: np.ndarray, combiner: Combiner) -> np.ndarray:
        support = combiner.shares(next(combiner.supports(evaluation, weights[np.newaxis])))
        is_truth = evaluation.truth[:, np.newaxis] == np.arange(support.shape[1])
        return support[is_truth] - np.where(is_truth, 0, support).max(axis=1)

    def curve(values: np.ndarray, style: Trace, name: str) -> Trace:
        x = np.quantile(values, shares, method="inverted_cdf").round(4)
        hover = "%{y:.0%} have a margin of %{x:.2f} or less"
        return line([-1, *x, 1], [0, *shares, 1], style | {"shape": "hv"}, name=name, hover=hover)

    def pruned(step: int) -> Trace:
        return curve(
            margins(selection.ensembles[step], selection.combiner), theme.TEST_LINE, "Pruned"
        )

    before = margins(*result.ensemble("All models"))
    traces = [curve(before, theme.EVALUATION_LINE, "All models"), following(result, pruned, "x")]
    x = {"title": "Margin of the true class (below 0: lost)", "range": [-1.03, 1.03]}
    y = {"title": "Examples at or below it", "range": [-0.02, 1.02], "tickformat": ".0%"}
    zero = rule("x", 0, {"color": theme.OUTLINE, "width": 1})
    panel = Panel("margins", traces, x, y, "<b>Margins of the vote</b>", 270, 250, shapes=[zero])
    after = margins(*result.ensemble("Pruned"))
    return [panel], {"example": np.arange(len(after)), "all_models": before, "pruned": after}
