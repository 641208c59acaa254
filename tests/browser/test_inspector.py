import re

import pytest
from playwright.sync_api import expect

import pruning
from tests.browser.driving import assert_same_chart, chart, explorer, reopened, traces

pytestmark = pytest.mark.browser


def test_the_inspector_follows_the_player(server, visit):
    result = pruning.Experiment("glass", models=30).run("FSFSD")
    page = visit(f"{server}/?dataset=glass&models=30&step=3")
    explorer(page).get_by_role("button", name="Step forward").click()
    name = result.library.names[result.ranking[3]]
    expect(explorer(page).locator(".why")).to_contain_text(f"{name} joins")
    expect(page.get_by_role("heading", name=f"Why {name}?")).to_be_visible()
    expect(page.locator(".st-key-formula")).to_contain_text(f"How {name} is scored")
    [chosen] = [trace for trace in traces(page, "candidates") if trace.get("name") == "Chosen"]
    assert chosen["x"] == [result.ranking[3]]


def test_stop_the_agent_replay_an_episode_and_reopen(server, hold, visit):
    hold.at("Playing episodes", 0.1)
    page = visit(f"{server}/eprl?dataset=glass&models=40&periods=2")
    page.locator(".st-key-plot-live .scatterlayer .js-line").first.wait_for()
    page.get_by_role("button", name="Stop", exact=True).click()
    verdict = page.get_by_text("Over the last tenth")
    expect(verdict).to_contain_text("Stopped at episode")
    hold.release()

    replay = chart(page, "episode")
    replay.get_by_role("slider").fill("7")
    expect(page).to_have_url(re.compile(r"stop_episode=\d+.*decision=8"))
    expect(replay.locator("output")).to_contain_text(" 7 (")

    assert_same_chart(reopened(page), page, "weights")
    said, decision = verdict.inner_text(), replay.locator("output").inner_text()
    page.reload()
    expect(verdict).to_have_text(said)
    expect(chart(page, "episode").locator("output")).to_have_text(decision)
