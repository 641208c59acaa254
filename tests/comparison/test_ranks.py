from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pruning import InputError, compare
from pruning.charts.comparison.ranks import critical_difference_chart
from pruning.comparison.paired import holm
from pruning.study.replication.papers import published

MIXED = published("heterogeneous", "accuracy")


def noise(datasets, methods, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((datasets, methods))).add_prefix("m")


def test_the_eprl_papers_table_gives_its_statistics():
    found = compare(MIXED)
    assert found.mean_ranks[MIXED.columns].tolist() == [2.575, 2.425, 2.5, 3.775, 3.725]
    assert found.uncorrected_statistic == pytest.approx(4.42, abs=0.005)
    assert found.statistic == pytest.approx(4.63, abs=0.005)
    assert found.p_value == pytest.approx(stats.f.sf(found.statistic, 4, 76))
    assert found.critical_difference == pytest.approx(1.230, abs=0.0005)
    assert found.groups == [("EPRL", "SF", "FS"), ("SF", "FS", "SMT"), ("FS", "SMT", "V")]
    trees = compare(published("homogeneous", "accuracy")).mean_ranks
    assert trees.to_dict() == {"FS": 2.825, "EPRL": 2.05, "V": 1.225, "SMT": 3.9}


def test_the_greedy_studys_critical_difference():
    found = compare(noise(14, 10))
    assert (found.q, found.critical_difference) == pytest.approx((2.920, 3.341), abs=0.0005)
    assert compare(noise(14, 4)).q == pytest.approx(2.291, abs=0.0005)


def test_friedman_agrees_with_scipy_on_ties():
    scores = noise(12, 5).round(1)
    chi = stats.friedmanchisquare(*scores.to_numpy().T).statistic
    assert compare(scores).statistic == pytest.approx(11 * chi / (12 * 4 - chi))


@pytest.mark.parametrize("seed", range(3))
def test_groups_are_the_largest_sets_within_the_critical_difference(seed):
    found = compare(noise(15, 7, seed) + np.arange(7) / 5)
    ranks = found.mean_ranks
    close = [
        set(names)
        for size in range(2, 8)
        for names in combinations(ranks.index, size)
        if np.ptp(ranks[list(names)]) < found.critical_difference
    ]
    largest = [names for names in close if not any(names < other for other in close)]
    assert sorted(map(sorted, found.groups)) == sorted(map(sorted, largest))


def test_pairs_are_scipys_wilcoxon_with_holms_correction():
    scores = noise(15, 4) + np.arange(4) / 4
    pairs = compare(scores).pairs
    expected = [
        stats.wilcoxon(scores[p.first], scores[p.second]).pvalue for p in pairs.itertuples()
    ]
    assert pairs["p_value"].tolist() == pytest.approx(expected)
    assert pairs["holm_p_value"].min() == pytest.approx(6 * min(expected))
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])).tolist() == pytest.approx(
        [0.09, 0.04, 0.09, 0.5]
    )


def test_the_order_of_columns_changes_nothing():
    scores = MIXED.assign(twin=MIXED["FS"])
    one, other = compare(scores), compare(scores.iloc[:, ::-1])
    assert (one.groups, one.p_value) == (other.groups, other.p_value)
    assert one.pairs.equals(other.pairs)
    assert one.plot() == other.plot()


def test_all_ties_are_no_difference():
    found = compare(pd.DataFrame({"a": [0.3, 0.7], "b": [0.1 + 0.2, 0.7], "c": [0.3, 0.7]}))
    assert (found.p_value, found.groups) == (1, [("a", "b", "c")])
    assert "no difference" in found.describe()
    assert found.pairs["p_value"].tolist() == [1, 1, 1]


def test_methods_that_share_first_place_are_all_named():
    found = compare(pd.DataFrame({"a": [0.9] * 8, "b": [0.9] * 8, "c": [0.1] * 8}))
    assert "a and b share first place, ahead of 1 of the others" in found.describe()


def test_two_datasets_that_agree_are_no_certainty():
    assert compare(pd.DataFrame({"a": [2, 2], "b": [1, 1]})).p_value == pytest.approx(0.5)
    clear = compare(pd.DataFrame({"a": [2] * 20, "b": [1] * 20}))
    assert (clear.p_value, clear.groups) == (pytest.approx(2**-19), [])


def test_overlapping_groups_are_separate_bars():
    traces = critical_difference_chart(compare(MIXED)).figure.data
    bars = [trace for trace in traces if trace.mode == "lines+markers"]
    assert [bar.x for bar in bars] == [(2.425, 2.575), (2.5, 3.725), (2.575, 3.775)]
    assert len({bar.y for bar in bars}) == 3


@pytest.mark.parametrize(
    ("scores", "alpha", "words"),
    [
        (MIXED.head(1), 0.1, "two datasets"),
        (MIXED[["FS"]], 0.1, "two methods"),
        (MIXED.replace(26.4, np.nan), 0.1, "SMT on audiology is missing"),
        (MIXED.astype("Float64").replace(26.4, pd.NA), 0.1, "SMT on audiology is missing"),
        (MIXED.reset_index(), 0.1, "set_index"),
        (MIXED[["FS", "FS"]], 0.1, "two columns"),
        (MIXED.to_numpy(), 0.1, "Give a DataFrame"),
        (MIXED, 5, "between 0 and 1"),
    ],
)
def test_bad_input_gets_a_plain_message(scores, alpha, words):
    with pytest.raises(InputError, match=words):
        compare(scores, alpha)


@pytest.mark.parametrize("datasets", [6, 9, 20])
@pytest.mark.parametrize("ties", [2, 3, 4])
def test_the_ranks_of_ties_are_split_and_an_odd_one_is_ignored(datasets, ties):
    gaps = np.random.default_rng(datasets).choice([-1, 1, 2, 2, 3, 4], datasets)
    gaps[:ties] = 0
    pairs = compare(pd.DataFrame({"a": 50 + gaps, "b": 50})).pairs
    expected = stats.wilcoxon(gaps[ties % 2 :], zero_method="zsplit").pvalue
    assert (pairs.ties[0], pairs.p_value[0]) == (ties, pytest.approx(expected))


def test_two_datasets_that_share_only_their_loser_show_no_difference():
    """By luck, the second's one loser is the first's once in five times. F gives 0.037."""
    found = compare(pd.DataFrame([[3, 2, 2, 2, 1], [2, 2, 2, 2, 1]]))
    assert found.p_value == pytest.approx(1 / 5)
    assert "no difference" in found.describe()
