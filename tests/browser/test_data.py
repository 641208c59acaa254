import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import pruning
from tests.browser.driving import chart, explorer, pruned_card, select, wait_until_drawn
from tests.prediction_files import TEST, TEST_IDS, file_a_model, save
from tests.tables import as_csv, fruit

pytestmark = pytest.mark.browser


def test_an_upload_with_a_new_target_is_explored_by_its_owner_alone(server, visit):
    table = fruit().replace({"yes": "<b>x</b>", "no": ":red[x]"})
    file = {"name": "fruit.csv", "mimeType": "text/csv", "buffer": as_csv(table)}
    page = visit(f"{server}/data?models=12")
    first = {**file, "name": "first.csv", "buffer": as_csv(fruit().rename(columns=str.upper))}
    for one in (first, file):  # The second replaces the first, whose columns it lacks.
        page.locator("input[type=file]").set_input_files(one)
        expect(page.get_by_role("heading", name=one["name"])).to_be_visible()
        expect(chart(page, "classes")).to_contain_text("plum")

    select(page, "Target", "ripe")
    expect(chart(page, "classes")).to_contain_text("<b>x</b>")
    wait_until_drawn(page)
    columns = page.get_by_test_id("stDataFrame").first
    columns.hover()  # Scrolls to it, and unlike a plain scroll tries again if it is redrawn.
    columns.click(position={"x": 10, "y": 50})  # The first cell, which names the identifier.
    expect(columns.locator("[aria-selected=true]")).to_have_text("id")
    page.keyboard.press("ArrowRight")
    expect(columns.locator("[aria-selected=true]")).to_have_text("left out")
    page.keyboard.press("Enter")
    page.get_by_role("option", name="numeric").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("5 features")
    wait_until_drawn(page)

    page.get_by_role("link", name="Explore").click()
    explorer(page)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("60 rows · 5 features · 2 classes")
    scores = pruned_card(page).inner_text()

    expect(page).to_have_url(re.compile("dataset=fruit.csv"))
    guest = visit(page.url)
    expect(guest.get_by_text("This link needs the file fruit.csv")).to_be_visible()
    guest.locator("input[type=file]").set_input_files(file)
    expect(pruned_card(guest)).to_have_text(scores, use_inner_text=True)


def test_files_of_predictions_give_a_submission_and_outlast_a_bad_upload(server, visit, tmp_path):
    page, folder = visit(f"{server}/data"), save(tmp_path, file_a_model())
    page.locator("input[type=file]").set_input_files(list(folder.iterdir()))
    expect(chart(page, "blend")).to_contain_text("Equal average")
    wait_until_drawn(page)
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "", "buffer": b" "}
    )
    expect(page.get_by_text("nothing was changed")).to_be_visible()
    wait_until_drawn(page)

    with page.expect_download() as started:
        page.get_by_role("button", name="Blended test predictions").first.click()
    assert pd.read_csv(started.value.path(), dtype={"row_id": str}).to_dict("list") == {
        "row_id": TEST_IDS,
        "target": pytest.approx(pruning.blend(folder).weights @ TEST[..., 1]),
    }
    page.get_by_role("link", name="Watch the search").click()
    expect(explorer(page)).to_contain_text("ROC area")


def test_stop_during_a_large_upload_keeps_the_dataset_in_use(server, hold, visit):
    page = visit(f"{server}/data?dataset=iris")
    expect(chart(page, "classes")).to_contain_text("setosa")
    wait_until_drawn(page)
    hold.at("Reading the columns")
    large = {"name": "large.csv", "mimeType": "text/csv", "buffer": as_csv(fruit(10_000))}
    page.locator("input[type=file]").set_input_files(large)
    progress = page.locator(".st-key-progress")
    expect(progress).to_contain_text("Reading the columns")
    progress.get_by_role("button", name="Stop").click()
    expect(progress).to_have_count(0)
    expect(chart(page, "classes")).to_contain_text("setosa")
    expect(page).to_have_url(re.compile("dataset=iris"))
