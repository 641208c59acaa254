import re

import nbformat
import pytest
from playwright.sync_api import expect

from pruning.data.catalogue import catalogue
from tests.browser.driving import assert_same_chart, chart, download, reopened, select

pytestmark = pytest.mark.browser
# Everything that the server sends arrives most of a second late.
SLOW_SERVER = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (kind, hear, ...rest) {
  const late = (event) => setTimeout(() => hear(event), 900);
  return listen.call(this, kind, kind === "message" ? late : hear, ...rest);
};
"""


def finish(page, seeds):
    expect(page.get_by_text(f"paired over {seeds} splits")).to_be_visible()
    expect(page.locator(".st-key-progress")).to_have_count(0)


def test_compare_and_sweep_and_their_links_in_another_process(server, visit):
    compare = visit(f"{server}/compare?dataset=iris&models=10&seeds=2&methods=BEST")
    expect(chart(compare, "gaps")).to_contain_text("(BEST)")
    compare.get_by_test_id("stMultiSelect").get_by_role("combobox").fill("fsmar o=0.075")
    compare.get_by_role("option", name="Add: fsmar").click()
    expect(chart(compare, "gaps")).to_contain_text("(FSMAR o=0.075)")
    compare.keyboard.press("Escape")
    compare.get_by_role("button", name="The 20 variants").click()
    expect(chart(compare, "variants")).to_contain_text("Margin distance")
    select(compare, "Reference", "ALL")
    expect(compare.get_by_text("gap from ALL").first).to_be_visible()
    expect(chart(compare, "savings")).to_contain_text("Pruned by FSFSD")
    expect(compare).to_have_url(re.compile("reference=ALL"))

    sweep = visit(f"{server}/sweep?dataset=iris&models=10&seeds=2")
    chart(sweep, "searches")
    # It is a parameter of another method, and must stay when other controls are touched.
    select(sweep, "Sweep", "Margin target o (FSMAR)")
    expect(chart(sweep, "sweep")).to_contain_text("Margin target o")
    sweep.get_by_role("textbox", name="Values").fill("0, 0.35")
    sweep.keyboard.press("Enter")
    expect(chart(sweep, "searches")).to_contain_text("0.35")
    select(sweep, "Against", "Direction")
    expect(chart(sweep, "grid")).to_contain_text("Margin target o × Direction")
    expect(chart(sweep, "grid")).to_contain_text("Backward")
    expect(sweep).to_have_url(re.compile("against=direction"))

    for page, key in [(compare, "gaps"), (sweep, "grid")]:
        finish(page, 2)
        assert_same_chart(reopened(page), page, key)


def test_results_appear_as_they_finish_and_survive_cancel(server, hold, visit):
    hold.at("Run 3 of 10")
    page = visit(
        f"{server}/sweep?dataset=iris&models=10&sweep=size&size_values=1,7&seed=70&seeds=5"
    )
    expect(page.get_by_text("So far 1 of 5 seeds")).to_be_visible()
    # What is half typed outlasts the page's own reruns.
    page.get_by_role("textbox", name="Values").fill("1, 7, ")
    hold.at("Run 5 of 10")
    expect(page.get_by_text("paired over 2 splits")).to_be_visible()
    expect(page.get_by_role("textbox", name="Values")).to_have_value("1, 7, ")

    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    expect(page.get_by_text("So far 2 of 5 seeds")).to_be_visible()
    chart(page, "sweep")
    hold.at("Run 1 of")
    page.get_by_role("button", name="Continue").click()
    # The four that had finished are not made again.
    expect(page.locator(".st-key-progress")).to_contain_text("Run 1 of 6")
    hold.release()
    finish(page, 5)


def test_an_edit_during_a_run_stays_on_a_slow_connection(server, hold, visit):
    """The progress bar's timer then sends the old address well after the edit."""
    page = visit("about:blank")
    page.add_init_script(SLOW_SERVER)
    hold.at("Run 1 of 20")
    page.goto(f"{server}/sweep?dataset=iris&models=10&sweep=size&size_values=3,5&seed=80&seeds=10")
    page.get_by_role("button", name="Cancel").wait_for()
    seeds = page.get_by_role("spinbutton", name="Seeds")
    seeds.fill("1")
    page.get_by_role("textbox", name="Values").fill("1, 2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("With one seed")).to_be_visible()
    page.wait_for_timeout(2500)
    expect(seeds).to_have_value("1")
    expect(page).to_have_url(re.compile("(?=.*size_values=1%2C2).*seeds=1(&|$)"))


def test_compare_leaves_as_one_call_and_the_catalogue_is_a_table_to_pick_from(server, visit):
    page = visit(f"{server}/compare?dataset=iris&models=5&seeds=1&methods=BEST")
    box = chart(page, "gaps")
    expect(page.locator(".st-key-progress")).to_have_count(0)
    made = nbformat.read(download(page, box, "Open as notebook").path(), as_version=4)
    assert sum(cell.source.count("pruning.repeat(") for cell in made.cells) == 1

    page.get_by_role("button", name="Browse the catalogue").click()
    grid = page.get_by_role("dialog").get_by_test_id("stDataFrame")
    grid.locator("canvas").first.wait_for()
    page.wait_for_timeout(500)  # The dialog slides in.
    grid.click(position={"x": 60, "y": 35 * 2.5})
    expect(page).to_have_url(re.compile(f"dataset={list(catalogue())[1]}&"))
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_on_a_phone_study_has_its_menu_and_nothing_is_covered_or_out_of_sight(server, visit):
    page = visit(f"{server}/study", viewport={"width": 390, "height": 800})
    all_in_sight = """([selector, last]) => {
      const found = [...document.querySelectorAll(selector)];
      return found.some((one) => one.textContent.includes(last)) && found.every((one) =>
        one.getBoundingClientRect().left >= 0 && one.getBoundingClientRect().right <= 390);
    }"""
    page.wait_for_function(all_in_sight, arg=[".st-key-table-verdicts p", "BSCON"])
    for view in ("Ranks", "Size"):
        page.get_by_role("radio", name=view).click()
        chart(page, "pairs" if view == "Ranks" else "rank-against-size")
        page.wait_for_function(all_in_sight, arg=[".js-plotly-plot .textpoint", "BTMAR"])

    page.get_by_role("radio", name="Tables").click()
    table = page.locator(".st-key-table-accuracy")
    table.get_by_test_id("stDataFrame").hover()
    expect(table.get_by_test_id("stElementToolbar")).to_be_hidden()
    with page.expect_download() as started:
        table.get_by_role("button", name="LaTeX").first.click()
    assert started.value.suggested_filename == "greedy-2012-accuracy.tex"

    page.get_by_test_id("stExpandSidebarButton").click()
    expect(page.get_by_role("link", name="Learn")).to_be_in_viewport()
