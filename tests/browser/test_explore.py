"""What only the Explore page does. test_explorer.py has what all three hosts share."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import pruning
from tests.browser.driving import (
    assert_same_chart,
    chart,
    download,
    explorer,
    play,
    pruned_card,
    reopened,
    select,
)
from tests.export.reading import squeezed, svg_text

pytestmark = pytest.mark.browser


def picture(page):
    """The curves, as the order of their heights, and the bars. A first visit has less room."""
    box = explorer(page)
    paths = box.locator(".curves path:is(.evaluation, .test)").evaluate_all(
        "paths => paths.map(path => path.getAttribute('d'))"
    )
    heights = [float(y) for path in paths for y in re.findall(r" ([\d.]+)", path)]
    levels = sorted(set(heights))
    return list(map(levels.index, heights)), box.locator(".family .count").all_text_contents()


def test_choose_play_export_and_reopen(server, visit):
    page = visit(server)
    box = explorer(page)
    expect(box).to_contain_text("(FSFSD)")
    sentence = box.locator(".why").bounding_box()
    assert sentence["y"] + sentence["height"] <= 768

    select(page, "Dataset", "credit-g")
    expect(page).to_have_url(re.compile("dataset=credit-g"))
    page.get_by_role("radio", name="Backward").click()
    box.get_by_role("combobox", name="Measure").select_option(label="Concurrency")
    expect(box).to_contain_text("(BSCON)")
    expected = pruning.Experiment("credit-g").run("BSCON")
    expect(pruned_card(page)).to_contain_text(f"{expected.test_accuracy:.1%}")
    expect(page.locator(".st-key-inspector")).to_contain_text("concurrency")

    finished = picture(page)
    play(box)
    expect(box.locator("output")).to_contain_text("removed")
    box.get_by_role("button", name="Export").click()  # Which pauses.
    expect(page.locator(".st-key-preview-search")).to_contain_text("removed")
    step, paused = int(box.get_by_role("slider").input_value()) + 1, picture(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="PNG", exact=True).first.click()
    assert started.value.suggested_filename == f"credit-g-BSCON-step-{step}.png"
    assert Image.open(io.BytesIO(started.value.path().read_bytes())).width > 1500
    expect(page).to_have_url(re.compile(f"method=BSCON.*step={step}"))
    assert paused != finished

    assert_same_chart(reopened(page), page, "candidates")
    again = visit(page.url)
    expect(explorer(again).locator("output")).to_have_text(box.locator("output").inner_text())
    assert picture(again) == paused


def test_scrub_go_back_and_take_a_handout(server, visit, tmp_path):
    page = visit(f"{server}/?dataset=iris&models=20&size=7")
    box = explorer(page)
    expect(page).to_have_url(re.compile("voting=plurality"))
    box.get_by_role("slider").fill("11")
    expect(page).to_have_url(re.compile("step=12"))
    page.go_back()
    expect(box.locator("output")).to_have_text("Result: 7 models kept")
    expect(page).not_to_have_url(re.compile("step="))

    box.locator(".plot").click(position={"x": 62, "y": 100})
    expect(box.locator("output")).to_have_text("1 model")
    expect(page).to_have_url(re.compile("step=1&|step=1$"))
    download(page, box, "Handout").save_as(tmp_path / "handout.html")
    handout = visit((tmp_path / "handout.html").as_uri())
    expect(handout.locator("output")).to_have_text("1 model")
    expect(pruned_card(handout)).to_have_text(pruned_card(page).text_content())


def test_a_pin_and_a_hidden_answer_reach_the_link_and_the_export(server, visit, experiment):
    page, first = visit(f"{server}/?dataset=glass&models=40"), experiment.run("FSFSD")
    box, score = explorer(page), f"{first.test_accuracy:.1%}"
    box.get_by_role("button", name="Pin").click()
    box.get_by_role("button", name="Random orders").click()
    expect(page).to_have_url(re.compile("pins=FSFSD.*without=chance"))
    select(page, "Dataset", "iris")
    expect(page).to_have_url(re.compile("dataset=iris"))
    page.reload()
    name = f"FSFSD, dataset glass · {score}"
    expect(box.get_by_role("button", name=name)).to_be_visible()
    expect(box.locator(".chance")).to_have_count(0)
    text = svg_text(download(page, box, "SVG").path().read_bytes())
    assert squeezed(name) in text
    assert "Random" not in text

    box.get_by_role("button", name="Hide the answer").click()
    expect(page).to_have_url(re.compile("hide=answer"))
    assert box.locator("path.pin").get_attribute("d").count("L") == 0
    assert "kept" not in svg_text(download(page, box, "SVG").path().read_bytes())


def test_training_shows_progress_and_can_be_cancelled(server, hold, visit):
    hold.at("Training 23 models")
    page = visit(f"{server}/?dataset=glass&models=23")
    expect(page.locator(".st-key-progress")).to_contain_text(re.compile("Training 23 models.*left"))
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Start again").wait_for()
    hold.release()
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_role("group", name="All models")).to_contain_text("23 models")


def test_on_a_phone_panels_stack_and_a_swipe_on_a_plot_scrolls(server, visit):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    page = visit(f"{server}/?dataset=glass&models=40&step=3", **phone)
    curves, families = (explorer(page).locator(panel) for panel in (".curves", ".families"))
    assert curves.bounding_box()["y"] + 200 < families.bounding_box()["y"]
    candidates = chart(page, "candidates").locator(".js-plotly-plot")
    page.wait_for_function(
        "graph => graph.layout.xaxis2.domain[0] === 0", arg=candidates.element_handle()
    )
    touch = page.context.new_cdp_session(page)
    for plot in (curves, candidates):
        plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
        box = plot.bounding_box()
        assert box["x"] + box["width"] <= 390
        start = box["y"] + 150
        for kind, rise in [("Start", 0), *(("Move", rise) for rise in range(20, 140, 20))]:
            points = [{"x": 200, "y": start - rise}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function(
            "([plot, y]) => plot.getBoundingClientRect().y < y - 50",
            arg=[plot.element_handle(), box["y"]],
        )
