import numpy as np
import pytest

import pruning
from pruning.explain.story import story
from pruning.methods.hand_picked import PICKED
from pruning.search.measures import MEASURES, Prices
from tests import naive
from tests.samples import random_predictions


@pytest.fixture(scope="module")
def rings():
    return pruning.Experiment("rings", "small", selection_rows=60)


def test_picked_models_vote_and_have_a_link(rings):
    result, (said, y) = rings.run("HAND", picked=np.array([7, 0, 6])), rings.predictions("test")
    assert result.selected.tolist() == [7, 0, 6]
    assert result.test_accuracy == (naive.vote(said[[0, 6, 7]]) == y).mean()
    assert PICKED.parse(result.settings.as_query()["picked"]) == (7, 0, 6)
    assert not any("highest" in sentence for sentence in story(result).values())


@pytest.mark.parametrize("measure", ["fsd", "acc", "mar"])
def test_a_search_goes_on_from_the_picked_models_and_keeps_them(rings, measure):
    usual = rings.run(f"FT{measure}").ranking.tolist()
    continued = rings.run("HAND", picked=usual[:3], then=measure, picked_on="T")
    assert continued.ranking.tolist() == usual
    poor = rings.run("HAND", picked=[0, 1, 2, 3], then=measure)
    assert poor.selected[:4].tolist() == [0, 1, 2, 3]
    assert poor.evaluation_accuracy == poor.curves.evaluation_accuracy[3:].max()


@pytest.mark.parametrize(
    ("picked", "message"),
    [([], "one or more"), ([1, 1], "twice"), ([24], "0 to 23"), ([-1], "from 0"), ("a", "from 0")],
)
def test_a_bad_pick_is_refused(rings, picked, message):
    with pytest.raises(pruning.InputError, match=message):
        rings.run("HAND", picked=picked)


@pytest.mark.parametrize("preset", ["com", "con", "fsd"])
@pytest.mark.parametrize("kind", ["FS", "BT"])
def test_the_built_in_measures_are_price_lists(rings, preset, kind):
    own = rings.run(f"{kind}PRI", **MEASURES[preset].prices_under({})._asdict())
    assert own.ranking.tolist() == rings.run(f"{kind}{preset}").ranking.tolist()


@pytest.mark.parametrize("seed", range(12))
def test_any_prices_equal_their_twin(seed):
    random = np.random.default_rng(seed)
    # Thousandths take the general search, and the others the compiled one.
    amounts = random.uniform(-10, 10, 4).round(seed % 4).tolist()
    prices, direction = Prices(*amounts, seed % 3 == 0), ("forward", "backward")[seed // 6]
    predictions, y = random_predictions(9, 25, 2 + seed % 3, seed=seed)
    found = pruning.greedy(predictions, y, direction=direction, measure="pri", **prices._asdict())
    assert found.ranking.tolist() == naive.greedy(predictions, y, direction, prices)[0]
