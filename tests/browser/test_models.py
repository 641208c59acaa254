"""The view of models, and the two things that the script works out for itself."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import pruning
from pruning.charts.browser.bundling import joined
from pruning.explorer.message import SCRIPTS
from pruning.explorer.pins import write_pin
from pruning.search.measures import Prices
from pruning.search.metrics import ACCURACY
from tests import naive
from tests.browser.driving import explorer, pruned_card
from tests.samples import awkward_predictions, random_predictions

pytestmark = pytest.mark.browser

COUNT = """([votes, truth, models, classes, prices, start]) => {
  const tally = new Tally({ votes, truth }, models, classes);
  const ranking = forward(tally, prices, start);
  const said = ranking.map((_, step) => {
    const members = ranking.slice(0, step + 1).map((model) => [model, 1]);
    return [...tally.setTo(Object.fromEntries(members)).verdict().said];
  });
  return [ranking, said];
}"""


def tile(page, model):
    return page.locator(f"button[data-model='{model}']")


def members(page):
    return page.locator("[data-model][aria-pressed=true]").evaluate_all(
        "tiles => tiles.map(tile => Number(tile.dataset.model))"
    )


def test_the_scripts_vote_and_search_equal_pythons(visit):
    page = visit("data:text/html,")
    page.add_script_tag(content=joined(SCRIPTS / "browser_searches.js"))
    random = np.random.default_rng(0)
    # So few examples make many ties, among classes and among candidates.
    cases = [random_predictions(11, 4 + seed, 2 + seed % 7, seed=seed) for seed in range(40)]
    for predictions, y in [*cases, *awkward_predictions().values()]:
        classes, codes = np.unique(np.vstack([predictions, y]), return_inverse=True)
        *votes, truth = ("".join(chr(48 + code) for code in row) for row in codes)
        prices = Prices(
            *random.integers(-6, 7, 4) / random.choice([1, 2, 100]), random.random() < 0.5
        )
        listed = {"amounts": list(map(float, prices[:4])), "focus": prices.focus}
        expected = pruning.greedy(
            predictions, y, measure="pri", **prices._asdict()
        ).ranking.tolist()
        for start in ([], expected[:3]):
            given = ["".join(votes), truth, len(votes), len(classes), listed, start]
            ranking, said = page.evaluate(COUNT, given)
            assert ranking == expected
        for size, row in enumerate(said, start=1):
            assert classes[row].tolist() == naive.vote(predictions[ranking[:size]]).tolist()
    shares = [hits / rows for rows in (16, 80, 169, 400, 2000) for hits in range(rows + 1)]
    assert page.evaluate("all => all.map(percent)", shares) == list(map(ACCURACY.write, shares))


def test_pick_by_hand_and_set_prices_with_no_server(visit, tmp_path):
    experiment = pruning.Experiment("rings", "small")
    pruning.explore(experiment, view="models").save(tmp_path / "rings.html")
    page, (said, y) = visit((tmp_path / "rings.html").as_uri()), experiment.predictions()
    expect(pruned_card(page)).to_contain_text(f"{experiment.run().test_accuracy:.1%}")
    assert members(page) == sorted(experiment.run().selected)

    page.get_by_role("button", name="Clear").click()
    tile(page, 7).click()
    tile(page, 7).press("ArrowDown")
    expect(page.locator(".vote-heading")).to_have_text("If k-NN 13 joined")
    page.keyboard.press("Enter")
    picked = experiment.run("HAND", picked=[7, 13])
    expect(pruned_card(page)).to_contain_text(f"{picked.evaluation_accuracy:.1%}")
    expect(pruned_card(page)).to_contain_text("The test score is hidden")
    expect(page.locator(".curves .test")).to_have_count(0)
    expect(page.locator(".map :is(.wrong, .broken)")).to_have_count(
        int((naive.vote(said[[7, 13]]) != y).sum())
    )

    tied = int(np.flatnonzero(said[7] != said[13])[0])
    page.goto(f"{page.url}&example={tied}")
    expect(page.locator(".ballot")).to_contain_text("A tie goes to blue")
    expect(page.locator(".tile.right")).to_have_count(int((said[:, tied] == y[tied]).sum()))

    page.get_by_role("button", name="Let the search continue").click()
    page.get_by_role("button", name="Reveal the test score").click()
    continued = experiment.run("HAND", picked=[7, 13], then="fsd")
    expect(pruned_card(page)).to_contain_text(f"{continued.test_accuracy:.1%}")
    assert members(page) == sorted(continued.selected)
    page.get_by_role("button", name="Pin").click()
    pins = page.evaluate("new URLSearchParams(location.hash.slice(1)).get('pins')")
    assert pins == write_pin(continued.settings)

    page.get_by_label("Method").select_option("greedy")
    page.get_by_label("Measure").select_option("pri")
    page.get_by_label("Start from").select_option("com")
    page.get_by_role("slider", name="Both wrong").fill("-3.5")
    page.reload()
    priced = experiment.run("FSPRI", only_model=1, both_right=0, both_wrong=-3.5)
    expect(pruned_card(page)).to_contain_text(f"{priced.test_accuracy:.1%}")
    assert members(page) == sorted(priced.selected)
    expect(page.locator(".legend .pinned")).to_contain_text(f"{continued.test_accuracy:.1%}")


def test_under_a_soft_vote_a_click_asks_the_server(server, visit):
    experiment, link = pruning.Experiment("glass", models=12), "dataset=glass&models=12"
    page = visit(f"{server}/?{link}&view=models&method=HAND&picked=2,9&voting=soft")
    explorer(page)
    tile(page, 11).click()
    expect(page).to_have_url(re.compile("picked=2%2C9%2C11"))
    result = experiment.run("HAND", picked=[2, 9, 11], voting="soft")
    wrong = round(43 * (1 - result.evaluation_accuracy))
    expect(page.locator(".effect")).to_contain_text(f"{wrong} of 43 wrong")
    expect(page.get_by_text("Selected models", exact=True)).to_have_count(0)
    page.get_by_role("button", name="Reveal the test score").click()
    expect(pruned_card(page)).to_contain_text(f"{result.test_accuracy:.1%}")
    expect(page.get_by_text("Selected models", exact=True)).to_be_visible()
    page.go_back()
    expect(pruned_card(page)).to_contain_text("The test score is hidden")
