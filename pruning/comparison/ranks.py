"""Comparing methods across datasets by their ranks."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import stats

from pruning.comparison.paired import holm
from pruning.data.wording import named
from pruning.errors import InputError, check_among, check_type

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from pruning.charts.chart import Chart
    from pruning.search.metrics import Metric

USUAL_ALPHA = 0.10
# Scores that agree this far are tied: the rest is the rounding of whatever averaged them.
_DIGITS = 12
# Up to here SciPy too tries every pattern of signs, but with ties it takes 0.1 s a pair.
_MOST_ENUMERATED = 13
_TURNED = {"first": "second", "second": "first", "wins": "losses", "losses": "wins"}


@dataclass(frozen=True, eq=False, repr=False)
class Ranks:
    """What `compare` found. Methods are in order of mean rank, and then of name.

    Attributes
    ----------
    scores, ranks : DataFrame
        A row a dataset and a column a method. The best has rank 1, and ties share their mean.
    mean_ranks : Series
    alpha : float
    statistic, p_value : float
        Friedman's test in Iman and Davenport's F form, corrected for ties. The p-value is never
        below the exact chance of the ranks, as F's would be for a few datasets that agree.
    uncorrected_statistic : float
        F without that correction, which is what most papers print.
    q, critical_difference : float
        Nemenyi's test: mean ranks at least `critical_difference` apart differ significantly.
    groups : list of tuple
        Each largest set of two or more methods that cannot be told apart. Sets may overlap. If
        Friedman's test finds no difference, there is one, of all the methods.
    lower_is_better : bool
    metric, deviations, caption
        What a study adds for its tables and charts, which is not part of the public interface.
    """

    scores: pd.DataFrame
    ranks: pd.DataFrame
    mean_ranks: pd.Series
    alpha: float
    statistic: float
    p_value: float
    uncorrected_statistic: float
    q: float
    critical_difference: float
    groups: list[tuple[Hashable, ...]]
    lower_is_better: bool = False
    metric: Metric | None = None
    deviations: pd.DataFrame | None = None
    caption: str = ""

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Wilcoxon's test of each pair, with Holm's correction. `first` has the better rank.

        `difference` is its mean score less the second's, and `wins` counts where it is better.
        """
        rows, sign = [], -1 if self.lower_is_better else 1
        for first, second in combinations(self.scores, 2):
            gaps = sign * _gaps(self.scores[first], self.scores[second])
            counts = (int(np.sum(which)) for which in (gaps > 0, gaps == 0, gaps < 0))
            difference = (self.scores[first] - self.scores[second]).mean()
            rows.append((first, second, difference, *counts, _signed_rank_test(gaps)))
        names = ["first", "second", "difference", "wins", "ties", "losses", "p_value"]
        pairs = pd.DataFrame(rows, columns=names)
        pairs["holm_p_value"] = holm(pairs["p_value"].to_numpy())
        pairs["significant"] = pairs["holm_p_value"] < self.alpha
        return pairs

    def against(self, reference: Hashable) -> pd.DataFrame:
        """Each other method's wins, ties and losses against one, and Wilcoxon's test of that.

        Holm's correction is for these tests alone, so choose the reference before you look.
        """
        turned = self.pairs.rename(columns=_TURNED)
        both = pd.concat([self.pairs, turned]).loc[lambda pairs: pairs["second"] == reference]
        table = both.set_index("first")[["wins", "ties", "losses", "p_value"]]
        table = table.loc[self.mean_ranks.index.drop(reference)].rename_axis("method")
        table["holm_p_value"] = holm(table["p_value"].to_numpy())
        return table.assign(significant=table["holm_p_value"] < self.alpha)

    def describe(self) -> str:
        """The outcome in a sentence or two."""
        datasets, methods = self.scores.shape
        test = f"Friedman's test, {describe_p(self.p_value)}"
        if self.p_value >= self.alpha:
            return f"There is no difference to be seen among {methods} methods ({test})."
        best = [str(method) for method in self.mean_ranks.nsmallest(1, keep="all").index]
        lead, gap = "share first place" if best[1:] else "ranks first", self.critical_difference
        behind = int(np.sum(self.mean_ranks - self.mean_ranks.iloc[0] >= gap))
        return (
            f"The {methods} methods differ on these {datasets} datasets ({test}). "
            f"{named(best, 'methods')} {lead}, ahead of {behind or 'none'} of the others by the "
            f"critical difference of {gap:.2f} (Nemenyi's test, α = {self.alpha:g})."
        )

    def chart(self, name: str | None = None) -> Chart:
        from pruning.charts.comparison.ranks import CHARTS

        return CHARTS[check_among("chart", name or next(iter(CHARTS)), CHARTS)](self)

    def plot(self, chart: str | None = None) -> go.Figure:
        """The critical-difference diagram, or the test of each pair.

        Parameters
        ----------
        chart : {"ranks", "pairs"}, default="ranks"

        Returns
        -------
        plotly.graph_objects.Figure
        """
        return self.chart(chart).playable()

    def __repr__(self) -> str:
        return f"<Ranks: {self.describe()}>"


def compare(
    scores: pd.DataFrame, alpha: float = USUAL_ALPHA, *, lower_is_better: bool = False
) -> Ranks:
    """Rank methods on each dataset, and test whether their ranks differ.

    Parameters
    ----------
    scores : DataFrame
        A row a dataset and a column a method.
    alpha : float
        The level of significance.
    lower_is_better : bool, default=False
        For scores such as errors, losses and times.

    Returns
    -------
    Ranks

    References
    ----------
    Demšar, "Statistical comparisons of classifiers over multiple data sets", Journal of Machine
    Learning Research 7, 2006.

    Examples
    --------
    >>> scores = pd.DataFrame({"a": [0.9, 0.8, 0.7], "b": [0.8, 0.8, 0.6], "c": [0.5, 0.6, 0.4]})
    >>> compare(scores).mean_ranks.round(2).to_dict()
    {'a': 1.17, 'b': 1.83, 'c': 3.0}
    """
    check_alpha(alpha)
    check_type("lower_is_better", lower_is_better, bool | np.bool_, "True or False")
    scores = _checked(scores)
    ranks = rank(-scores if lower_is_better else scores)
    order = sorted(ranks, key=lambda method: (ranks[method].sum(), str(method)))
    ranks, (datasets, methods) = ranks[order], scores.shape
    mean_ranks = ranks.mean().rename("mean rank")
    statistic, p_value, uncorrected = _friedman(ranks.to_numpy())
    q = float(stats.studentized_range.ppf(1 - alpha, methods, np.inf)) / math.sqrt(2)
    gap = q * math.sqrt(methods * (methods + 1) / (6 * datasets))
    groups = _groups(mean_ranks, gap) if p_value < alpha else [tuple(order)]
    tests = alpha, statistic, p_value, uncorrected, q, gap, groups
    return Ranks(scores[order], ranks, mean_ranks, *tests, lower_is_better)


def check_alpha(alpha: object) -> None:
    if isinstance(alpha, bool) or not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise InputError(f"alpha must be a number between 0 and 1, such as 0.05, not {alpha!r}.")


def rank(scores: pd.DataFrame) -> pd.DataFrame:
    """Each row's ranks, from 1 for its highest score."""
    return scores.map(lambda score: float(f"{score:.{_DIGITS}g}")).rank(axis=1, ascending=False)


def wilcoxon(first: pd.Series, second: pd.Series) -> float:
    """The two-sided p-value of the signed-ranks test. Ties count for both sides alike."""
    return _signed_rank_test(_gaps(first, second))


def describe_p(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def _gaps(first: pd.Series, second: pd.Series) -> np.ndarray:
    scale = max(first.abs().max(), second.abs().max()) or 1.0
    return np.round((first - second).to_numpy() / scale, _DIGITS)


def _signed_rank_test(gaps: np.ndarray) -> float:
    """As Demšar has it: the ranks of ties are split evenly, and an odd one out is ignored."""
    ties = np.flatnonzero(gaps == 0)
    if len(gaps) - len(ties) < 2:
        return 1.0
    gaps = np.delete(gaps, ties[: len(ties) % 2])
    if len(gaps) > _MOST_ENUMERATED:
        return float(stats.wilcoxon(gaps, zero_method="zsplit").pvalue)
    ranks = stats.rankdata(np.abs(gaps))
    leads = np.zeros(1)
    for size in ranks[gaps != 0]:
        leads = np.concatenate([leads - size, leads + size])
    return float(np.mean(np.abs(leads) >= abs(ranks @ np.sign(gaps))))


def _friedman(ranks: np.ndarray) -> tuple[float, float, float]:
    """F, its p-value, and F as if nothing were tied. SciPy's own test refuses two methods."""
    datasets, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    between, total = np.sum(centred.sum(axis=0) ** 2) / datasets, np.sum(centred**2)

    def f_given(total: float) -> float:
        return float((datasets - 1) * between / (total - between)) if total > between else math.inf

    if between == 0:
        return 0.0, 1.0, 0.0
    statistic = f_given(total)
    p_value = float(stats.f.sf(statistic, methods - 1, (methods - 1) * (datasets - 1)))
    # F overstates a few datasets that agree. No p-value is below the exact chance of these very
    # ranks, whichever method has which column.
    chance = min(1.0, math.exp(_log_orders(ranks.T) - sum(map(_log_orders, ranks))))
    return statistic, max(p_value, chance), f_given(datasets * methods * (methods**2 - 1) / 12)


def _log_orders(items: np.ndarray) -> float:
    """The logarithm of the number of distinct orders of the items."""
    repeats = np.unique(items, axis=0, return_counts=True)[1]
    return math.lgamma(len(items) + 1) - sum(math.lgamma(count + 1) for count in repeats)


def _groups(mean_ranks: pd.Series, gap: float) -> list[tuple[Hashable, ...]]:
    values, groups, covered = mean_ranks.to_numpy(), [], 0
    for start, end in enumerate(np.searchsorted(values, values + gap)):
        if end > max(covered, start + 1):
            groups.append(tuple(mean_ranks.index[start:end]))
            covered = end
    return groups


def _checked(scores: pd.DataFrame) -> pd.DataFrame:
    layout = "Give a DataFrame with a row for each dataset and a column for each method."
    if not isinstance(scores, pd.DataFrame):
        raise InputError(f"scores is a {type(scores).__name__}. {layout}")
    for count, noun in zip(scores.shape, ("datasets", "methods"), strict=True):
        if count < 2:
            raise InputError(f"Comparing ranks takes at least two {noun}, not {count}. Add more.")
    if scores.columns.has_duplicates:
        twin = scores.columns[scores.columns.duplicated()][0]
        raise InputError(f"The method {twin!r} has two columns. Rename or remove one.")
    for method, column in scores.items():
        if not all(isinstance(score, Real) for score in column.dropna().tolist()):
            raise InputError(
                f"The column {method!r} does not hold numbers. "
                f"If it names the datasets, use scores.set_index({method!r})."
            )
    numbers = scores.mask(scores.isna(), np.nan).astype(float)
    for row, column in np.argwhere(~np.isfinite(numbers.to_numpy())):
        raise InputError(
            f"The score of {scores.columns[column]} on {scores.index[row]} is missing or "
            "infinite. Fill it in, or leave out that method or that dataset."
        )
    return numbers
