"""Results outside the app: in a notebook's output, and as a file."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import pruning
from tests.browser.driving import play, pruned_card
from tests.export.awkward import AWKWARD, awkward_table

pytestmark = pytest.mark.browser


def test_a_displayed_result_plays_offline_and_keeps_names_as_text(visit, tmp_path):
    data = pruning.read_dataset(awkward_table(), target=AWKWARD[3])
    name = " ".join(AWKWARD)
    result = pruning.Experiment(replace(data, name=name), models=40).run()
    (tmp_path / "output.html").write_text(
        f"<meta charset='utf-8'>{result._repr_html_()}", encoding="utf-8"
    )
    page = visit((tmp_path / "output.html").as_uri())
    expect(page.get_by_text(name)).to_be_visible()
    expect(pruned_card(page)).to_contain_text(f"{result.test_accuracy:.1%}")
    play(page)
    expect(page.locator(".why")).to_contain_text("joins")

    without_scripts = visit((tmp_path / "output.html").as_uri(), java_script_enabled=False)
    expect(without_scripts.get_by_role("img", name=f"{result.size} of 40 models")).to_be_visible()
    assert len(result._repr_html_()) < 300_000


def test_an_html_file_opens_at_its_step_and_plays_with_no_server(visit, experiment, tmp_path):
    pruning.save(experiment.run(), tmp_path / "chart.html", step=3)
    page = visit((tmp_path / "chart.html").as_uri())
    page.wait_for_function(
        "document.querySelector('.js-plotly-plot')?.data.some(({ x }) => x?.length === 3)"
    )
    expect(page.get_by_role("slider", name="Step")).to_have_value("2")
    line = page.locator(".scatterlayer .js-line").last
    paused = line.get_attribute("d")
    play(page)
    expect(page.locator("output")).to_contain_text("added")
    expect(line).not_to_have_attribute("d", paused)
