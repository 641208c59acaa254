"""The two papers' conclusions, each with the paper's figure and the function that finds ours."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from pruning.comparison.paired import holm
from pruning.comparison.ranks import compare, describe_p, wilcoxon
from pruning.library.modern import MODERN
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.registry import PAPER_VARIANTS
from pruning.search.metrics import ACCURACY
from pruning.study.replication import papers
from pruning.study.replication.verdicts import (
    SIGNIFICANCE,
    SMALL_GAP,
    ClaimVerdict,
    Finding,
    beats,
    hardly_differs,
    untested,
    weakest,
)
from pruning.study.study import Study
from pruning.study.tables import Tables

VARIED, TREES, LEARNER = "heterogeneous", "homogeneous", "EPRL, 4 periods"
_DIRECTION, _FSD_FIRST = "Direction hardly changes accuracy", "FSD ranks first among the measures"
_MEMORISERS = ("FTACC", "FTCOM", "FTCON", "FTFSD")
_PLACES = {"direction": 0, "set": 1}  # Of a factor's letter in a variant's name.


class Claim(NamedTuple):
    """`find` is given the tables of the methods that the claim `needs`."""

    kind: str
    words: str
    paper: str
    find: Callable[[Tables], Finding]
    needs: tuple[str, ...]


CLAIMS: list[Claim] = []


def claim(kind: str, words: str, paper: str, eprl: str = "", **given: Any) -> Callable[[Any], Any]:
    """List a claim of the greedy study or, with the label of its `eprl`, of the other paper."""
    others = tuple(eprl if name == "EPRL" else name for name in papers.EPRL_METHODS[kind])
    needs = others if eprl else (*PAPER_VARIANTS, "ALL", "BSM", "BEST")

    def listed(find: Callable[..., Finding]) -> Callable[..., Finding]:
        CLAIMS.append(Claim(kind, words, paper, partial(find, **given), needs))
        return find

    return listed


def verdict_table(study: Study) -> pd.DataFrame:
    """A row for each claim whose library and methods the study ran on two datasets or more."""
    rows = []
    for library in study.plan.libraries:
        tables = Tables.of(study, library.label)
        # The modern library is of many kinds of model too, so those claims are put to it.
        kind = VARIED if papers.kind_of(tables) == MODERN.name else papers.kind_of(tables)
        for each in CLAIMS if len(tables.cells) > 1 and tables.metric == ACCURACY else ():
            if each.kind == kind and set(each.needs) <= set(tables.methods):
                ours, verdict = each.find(tables.only(each.needs))
                rows.append((library.label, each.words, each.paper, ours, str(verdict)))
    return pd.DataFrame(rows, columns=["Library", "Claim", "Paper", "Ours", "Verdict"])


def _sides(table: pd.DataFrame, factor: str, letter: str) -> list[pd.DataFrame]:
    """The columns of the variants with `letter`, and in the same order those of their twins."""
    place = _PLACES[factor]
    names = sorted(PAPER_VARIANTS, key=lambda name: name[:place] + name[place + 1 :])
    return [table[[n for n in names if (n[place] == letter) == side]] for side in (True, False)]


def _means(table: pd.DataFrame, factor: str, letter: str) -> list[pd.Series]:
    return [side.mean(axis=1) for side in _sides(table, factor, letter)]


def _pair_verdicts(tables: Tables, factor: str, letter: str) -> list[ClaimVerdict]:
    first, second = _sides(tables.scores, factor, letter)
    return [beats(first[a], second[b]) for a, b in zip(first, second, strict=True)]


def _against(first: pd.Series, second: pd.Series) -> str:
    return f"{first.mean():.1%} against {second.mean():.1%} ({describe_p(wilcoxon(first, second))})"


def _listed(values: pd.Series, digits: int) -> str:
    return ", ".join(f"{name} {value:.{digits}f}" for name, value in values.items())


def _leads(values: pd.Series, name: str) -> ClaimVerdict:
    """On the claim that `name` has the lowest value. A shared first place settles nothing."""
    lead = values.drop(name).min() - values[name]
    return ClaimVerdict.UNCLEAR if abs(lead) < 1e-9 else untested(lead > 0)


@claim(VARIED, "A selection set beats the training set", "significant in 9 of 10 pairs", letter="S")
@claim(TREES, "The training set beats a selection set", "significant in 10 of 10 pairs", letter="T")
def set_wins(tables: Tables, letter: str) -> Finding:
    first, second = _means(tables.scores, "set", letter)
    significant = _pair_verdicts(tables, "set", letter).count(ClaimVerdict.HOLDS)
    words = f"significant in {significant} of 10 pairs; {_against(first, second)}"
    return Finding(words, beats(first, second))


@claim(VARIED, "BSCON is the best variant", "BSCON, then BSFSD", name="BSCON")
@claim(TREES, "BTFSD is the best variant", "BTFSD, then FTFSD", name="BTFSD")
def best_variant(tables: Tables, name: str) -> Finding:
    ranks = tables.of_variants.mean_ranks
    place = int(np.sum(ranks < ranks[name])) + 1
    words = f"{_listed(ranks.head(2), 2)}; {name} is in place {place} of 20"
    return Finding(words, _leads(ranks, name))


@claim(VARIED, "BSCON beats ALL and BSM", "ranks BSCON 1.36, ALL 2.71, BSM 2.96")
def bscon_beats_baselines(tables: Tables) -> Finding:
    ranks, scores = tables.only(["BSCON", "ALL", "BSM", "BTACC"]).ranks.mean(), tables.scores
    baselines = [scores["ALL"], scores["BSM"]]
    tests = " and ".join(_against(scores["BSCON"], baseline) for baseline in baselines)
    words = f"ranks {_listed(ranks, 2)}; {tests}; BEST has {scores['BEST'].mean():.1%}"
    return Finding(words, weakest(*(beats(scores["BSCON"], baseline) for baseline in baselines)))


@claim(TREES, "BTFSD hardly beats ALL", "ranks BTFSD 1.64, ALL 1.82")
def btfsd_hardly_beats_all(tables: Tables) -> Finding:
    ranks = tables.only(["BTFSD", "ALL", "BSACC", "BSM"]).ranks.mean()
    pair = tables.scores["BTFSD"], tables.scores["ALL"]
    ahead = ClaimVerdict.HOLDS if ranks["BTFSD"] <= ranks["ALL"] else ClaimVerdict.UNCLEAR
    words = f"ranks {_listed(ranks, 2)}; {_against(*pair)}"
    return Finding(words, weakest(hardly_differs(*pair), ahead))


@claim(VARIED, "FTACC, FTCOM, FTCON and FTFSD keep one model and equal BSM", "on every dataset")
def memorisers_equal_bsm(tables: Tables) -> Finding:
    cells = [cell for cells in tables.cells.values() for cell in cells]
    same = sum(
        all((cell[name].size, cell[name].test) == (1, cell["BSM"].test) for name in _MEMORISERS)
        for cell in cells
    )
    tied = np.median([cell["BSM"].tied_for_best for cell in cells])
    words = f"in {same} of {len(cells)} runs; a median of {tied:g} models tie for BSM"
    mostly = ClaimVerdict.UNCLEAR if same > len(cells) / 2 else ClaimVerdict.FAILS
    return Finding(words, ClaimVerdict.HOLDS if same == len(cells) else mostly)


@claim(VARIED, "A selection set gives smaller ensembles", "17.9 models against 34.5")
@claim(TREES, "A selection set gives smaller ensembles", "shown in a figure")
def selection_set_keeps_fewer(tables: Tables) -> Finding:
    selection, training = (side.mean() for side in _means(tables.size, "set", "S"))
    words = f"{selection:.1f} models against {training:.1f}"
    return Finding(words, untested(selection < training))


@claim(VARIED, "Backward keeps more models than forward", "45.5 models against 6.8")
@claim(TREES, "Backward keeps more models than forward", "58.1 models against 24.6")
def backward_keeps_more(tables: Tables) -> Finding:
    smallest = tables.mean("smallest_peak")
    (backward, forward), at_smallest = (
        [side.mean() for side in _means(sizes, "direction", "B")]
        for sizes in (tables.size, smallest)
    )
    words = "{:.1f} models against {:.1f}; at the smallest peak, {:.1f} against {:.1f}"
    return Finding(words.format(backward, forward, *at_smallest), untested(backward > forward))


@claim(VARIED, _DIRECTION, "ranks 11.69 forward, 9.31 backward; 3 of 10 pairs differ")
@claim(TREES, _DIRECTION, "ranks 10.60 forward, 10.40 backward")
def direction_hardly_matters(tables: Tables) -> Finding:
    forward, backward = _means(tables.scores, "direction", "F")
    ranks = [side.mean() for side in _means(tables.of_variants.ranks, "direction", "F")]
    differing = 10 - _pair_verdicts(tables, "direction", "F").count(ClaimVerdict.UNCLEAR)
    words = (
        f"ranks {ranks[0]:.2f} forward, {ranks[1]:.2f} backward; {differing} of 10 pairs differ; "
        f"{_against(forward, backward)}"
    )
    return Finding(words, hardly_differs(forward, backward))


@claim(VARIED, _FSD_FIRST, "FSD 9.71, CON 9.83, MAR 10.54, COM 10.93, ACC 11.49")
@claim(TREES, _FSD_FIRST, "FSD 9.47, CON 10.16, COM 10.31, MAR 10.86, ACC 11.71")
def fsd_ranks_first(tables: Tables) -> Finding:
    ranks = tables.by(tables.of_variants.ranks, "measure").mean().sort_values(kind="stable")
    return Finding(_listed(ranks, 2), _leads(ranks, "FSD"))


@claim(VARIED, "MAR keeps the most models", "MAR the most, ACC the fewest", times=1)
@claim(TREES, "MAR keeps the most models", "over twice as many as the others", times=2)
def mar_keeps_most(tables: Tables, times: float) -> Finding:
    """A lead of less than `times` the others' mean size does not bear the claim out."""
    sizes = tables.by(tables.size, "measure").mean().sort_values(ascending=False, kind="stable")
    is_far = sizes["MAR"] >= times * sizes.drop("MAR").mean()
    lead = ClaimVerdict.HOLDS if is_far else ClaimVerdict.UNCLEAR
    return Finding(_listed(sizes, 1), weakest(_leads(-sizes, "MAR"), lead))


@claim(VARIED, "Size and rank are unrelated", "shown in a figure")
@claim(TREES, "Size and rank are unrelated", "shown in a figure")
def size_and_rank_unrelated(tables: Tables) -> Finding:
    sizes, ranks = tables.of_variants.size.mean(), tables.of_variants.ranks.mean()
    if min(sizes.nunique(), ranks.nunique()) == 1:
        return Finding("the variants do not differ", ClaimVerdict.UNCLEAR)
    rho, p_value = stats.spearmanr(sizes, ranks)
    words = f"Spearman's ρ = {rho:.2f} over the 20 variants ({describe_p(p_value)})"
    return Finding(words, untested(p_value >= SIGNIFICANCE))


@claim(VARIED, "The evaluation peak is near the test optimum", "shown for ada", letter="S")
@claim(TREES, "The evaluation peak is near the test optimum", "shown for car", letter="T")
def peak_is_near_optimum(tables: Tables, letter: str) -> Finding:
    short = tables.mean("best_test_accuracy") - tables.scores
    gap = _means(short, "set", letter)[0].mean()
    words = (
        f"on the {EVALUATION_SET.labels[letter].lower()}, {100 * gap:.1f} points below the best "
        "test accuracy at any size"
    )
    far = ClaimVerdict.FAILS if gap > 2 * SMALL_GAP else ClaimVerdict.UNCLEAR
    return Finding(words, ClaimVerdict.HOLDS if gap < SMALL_GAP else far)


@claim(
    VARIED,
    "The family mix differs by measure",
    "most kept: ACC k-NN, COM Neural net, CON SVM, FSD SVM, MAR k-NN",
)
def mix_differs(tables: Tables) -> Finding:
    sizes = tables.by(tables.size, "measure")
    kept = {family: tables.by(table, "measure") for family, table in tables.families.items()}
    p_value = holm(np.array([compare(table / sizes).p_value for table in kept.values()])).min()
    leaders = pd.DataFrame({family: table.mean() for family, table in kept.items()}).idxmax(axis=1)
    most = ", ".join(f"{measure} {family}" for measure, family in leaders.items())
    words = (
        f"most kept: {most}; a family's share differs by Friedman's test ({describe_p(p_value)})"
    )
    return Finding(words, ClaimVerdict.HOLDS if p_value < SIGNIFICANCE else ClaimVerdict.UNCLEAR)


@claim(
    VARIED,
    "EPRL ranks first",
    "EPRL 2.425, SF 2.5, FS 2.575, SMT 3.725, V 3.775",
    "EPRL",
    name="EPRL",
)
@claim(TREES, "V ranks first", "V 1.225, EPRL 2.05, FS 2.825, SMT 3.9", "EPRL", name="V")
def ranks_first(tables: Tables, name: str) -> Finding:
    ranks = tables.mean_ranks
    return Finding(_listed(ranks, 2), _leads(ranks, name))


@claim(
    VARIED,
    "EPRL improves with each period",
    "ranks 2.625, 2.225, 1.95, 1.8",
    LEARNER,
    strictly=True,
)
@claim(
    TREES,
    "EPRL improves with more periods",
    "ranks 2.025, 1.875, 1.875, 1.875",
    LEARNER,
    strictly=False,
)
def improves_by_period(tables: Tables, strictly: bool) -> Finding:
    if LEARNER not in tables.periods:
        return Finding("it did not finish two periods", ClaimVerdict.UNCLEAR)
    baselines = [method for method in tables.methods if method != LEARNER]
    ranks = tables.ranks_by_period(LEARNER, baselines)[LEARNER]
    last, first = (tables.after(LEARNER, period) for period in (len(ranks), 1))
    steps = ranks.diff().dropna()
    steady = (steps < 0).all() if strictly else (steps <= 0).all()
    listed = ", ".join(f"{rank:.2f}" for rank in ranks)
    words = f"ranks {listed}; the last period and the first, {_against(last, first)}"
    improved = ranks.iloc[-1] < ranks.iloc[0]
    return Finding(words, untested(improved) if steady or not improved else ClaimVerdict.UNCLEAR)
