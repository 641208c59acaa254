"""Learn and Study."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    assert_same_chart,
    chart,
    play,
    reopened,
    select,
    wait_until_drawn,
)

pytestmark = pytest.mark.browser


def test_move_answer_play_and_follow_a_lesson_into_explore(server, visit):
    page = visit(server)
    page.get_by_role("link", name="New to ensembles?").click()
    page.locator("[data-model='18']").click()
    expect(page).to_have_url(re.compile("playground_picked=18"))
    page.get_by_role("button", name="New data").click()
    expect(page).to_have_url(re.compile("draw=1"))
    expect(page.locator(".vote-heading")).to_contain_text("Nobody votes yet")

    page.get_by_role("radio", name="1 · Voting").click()
    reading = page.locator(".reading")
    expect(reading).to_contain_text("With independent mistakes")
    page.get_by_role("slider", name="Correlation").press("End")
    page.get_by_text("They are the same").click()
    expect(page).to_have_url(re.compile("correlation=1.0.*voting_guess=2"))
    for _ in ("as answered", "after a reload"):
        expect(page.get_by_text("Not so.")).to_be_visible()
        expect(reading).to_contain_text("copies of each other")
        expect(page.get_by_role("slider", name="Correlation")).to_have_value("1")
        page.reload()

    page.get_by_role("link", name="Next: Fewer beat all").click()
    step = page.get_by_role("slider", name="Step")
    step.fill("6")
    expect(page).to_have_url(re.compile("boundary_step=7"))
    expect(reading).to_contain_text("With 7 members")
    address = page.url
    play(page)
    expect(reading).not_to_contain_text("With 7 members")
    assert page.url == address, "It is still playing, so the server has heard nothing."
    step.fill("6")
    link = page.get_by_role("link", name="Open this search in Explore")
    assert link.evaluate("link => link.href").startswith(f"{server}/?dataset=xor")
    link.click()
    expect(page.locator(".st-key-explorer output")).to_contain_text("7 models: added")
    expect(page.locator("[data-model][aria-pressed=true]")).to_have_count(7)
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("xor (generated)")


def test_the_members_table_fits_a_tablet_and_one_press_of_back_undoes_one_move(server, visit):
    tablet = {"width": 768, "height": 1024}
    page = visit(f"{server}/eprl?dataset=iris&models=8&stop_episode=50", viewport=tablet)
    scroller = page.locator(".st-key-table-members .dvn-scroller")
    scroller.wait_for(state="attached")
    wait_until_drawn(page)
    assert scroller.evaluate("box => box.scrollWidth - box.clientWidth") == 0

    best = page.get_by_role("button", name="Best episode")
    expect(best).to_be_disabled()
    expect(page).to_have_url(re.compile("seed=0"))
    opened, steps = page.url, page.evaluate("history.length")
    assert steps == 2, "The blank page and this one, although its address was completed."

    page.get_by_role("slider", name="Episode to replay").press("Home")
    expect(page).to_have_url(re.compile("&episode="))
    expect(best).to_be_enabled()
    page.go_back()
    expect(best).to_be_disabled()
    expect(page).to_have_url(opened)

    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_role("link", name="Learn").click()
    expect(page).to_have_url(re.compile("learn.*shape=rings"))
    assert page.evaluate("history.length") == steps + 1
    page.go_back()
    expect(page.get_by_text("Stopped at episode 50.")).to_be_visible()
    expect(page).to_have_url(opened)


def test_a_study_and_its_link_in_another_process(server, visit):
    study = visit(f"{server}/study")
    study.get_by_role("radio", name="Verdicts").wait_for()
    expect(study.get_by_test_id("stSidebar")).to_be_hidden()
    select(study, "Library", "Homogeneous")
    expect(study).to_have_url(re.compile("study_library=homogeneous"))
    study.get_by_role("radio", name="Ranks").click()
    expect(chart(study, "critical-difference")).to_contain_text("BSCON")
    expect(study).to_have_url(re.compile("study_view=ranks"))

    assert_same_chart(reopened(study), study, "critical-difference")
