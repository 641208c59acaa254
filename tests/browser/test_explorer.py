"""The explorer in its three hosts, driven through the same steps and checked against Python."""

import io
import re
import sys
from contextlib import contextmanager
from xml.etree import ElementTree

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

import pruning
from tests.browser.driving import play, pruned_card, serve

pytestmark = pytest.mark.browser

CELLS = [
    "import pruning\n"
    "experiment = pruning.Experiment('glass', models=40)\n"
    "explorer = pruning.explore(experiment)\n"
    "explorer",
    "print('On screen:', explorer.result.settings.describe(), explorer.result.size)",
    "explorer.result = experiment.run('BTCON', size=9)",
]


@contextmanager
def jupyter_lab(folder, cells):
    """The address of a notebook with these cells, in a JupyterLab that asks the network nothing."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel
    )
    nbformat.write(notebook, folder / "explore.ipynb")
    options = (
        "--no-browser --allow-root --expose-app-in-browser --IdentityProvider.token=test "
        "--LabApp.news_url= --LabApp.extension_manager=readonly --log-level=ERROR "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    command = [sys.executable, "-m", "jupyterlab", *options.split(), f"--notebook-dir={folder}"]
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    with serve([*command, "--port"], **dict.fromkeys(private, str(folder / ".own"))) as address:
        yield f"{address}/doc/tree/explore.ipynb?token=test"


def run_cell(page, position):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate(
        """position => {
          jupyterapp.shell.currentWidget.content.activeCellIndex = position;
          jupyterapp.commands.execute("notebook:run-cell");
        }""",
        position,
    )


@pytest.fixture
def app(server, visit):
    return visit(f"{server}/?dataset=glass&models=40")


@pytest.fixture
def notebook(visit, tmp_path):
    with jupyter_lab(tmp_path, CELLS) as address:
        page = visit(address, viewport={"width": 1366, "height": 1200})
        run_cell(page, 0)
        yield page
        page.close()


@pytest.fixture
def handout(experiment, visit, tmp_path):
    pruning.explore(experiment).save(tmp_path / "handout.html")
    return visit((tmp_path / "handout.html").as_uri())


def expect_result(page, result):
    expect(page.get_by_role("heading", name=result.label)).to_be_visible()
    for name, score in result.scores.items():
        card = page.get_by_role("group", name=name)
        expect(card.locator(".size")).to_have_text(re.compile(rf"^{score.size} model"))
        expect(card.locator(".score > b")).to_have_text(f"{score.test_accuracy:.1%}")
        expect(card).to_contain_text(score.describe_interval())
    names, group = result.library.groups()
    counts = [f"{sum(group[result.selected] == g)} of {sum(group == g)}" for g in range(len(names))]
    expect(page.locator(".family .count")).to_have_text(counts)


def heights(page, line):
    return [-float(y) for y in re.findall(r" ([\d.]+)", page.locator(line).get_attribute("d"))]


def is_drawn_as(drawn, scores):
    """Whether the heights are the scores, up to the scale of the axis."""
    scale = (max(drawn) - min(drawn)) / (scores.max() - scores.min())
    return [y - min(drawn) for y in drawn] == pytest.approx(
        scale * (scores - scores.min()), abs=0.3
    )


@pytest.mark.parametrize("host", ["app", "notebook", "handout"])
def test_every_host_shows_what_python_finds(host, experiment, request):
    page = request.getfixturevalue(host)
    box, first = page.locator(".pruning-explorer"), experiment.run("FSFSD")

    def choose(label, value):
        box.get_by_role("combobox", name=label).select_option(value)

    def press(name):
        box.get_by_role("button", name=name).click()

    expect_result(page, first)
    press("Pin")
    choose("Measure", "acc")
    expect_result(page, experiment.run("FSACC"))
    assert is_drawn_as(heights(page, "path.test"), experiment.run("FSACC").steps["test_accuracy"])
    assert is_drawn_as(heights(page, "path.pin"), first.steps["test_accuracy"])
    press(f"FSFSD · {first.test_accuracy:.1%}")
    expect(box.locator("path.pin")).to_have_count(0)

    box.get_by_text("More", exact=True).press("Enter")
    box.get_by_role("radio", name="Log").press("ArrowRight")
    expect(box.locator(".axes")).not_to_contain_text("log scale")
    page.keyboard.press("Escape")

    choose("Size", "count")
    box.get_by_label("Models to keep").fill("5")
    box.get_by_label("Models to keep").press("Enter")
    five = experiment.run("FSACC", size=5)
    expect_result(page, five)
    press("Step forward")
    expect(box.locator(".why")).to_contain_text(f"{five.library.names[five.ranking[5]]} joins")
    box.get_by_role("slider").fill("40")
    press("Step back")
    expect(box.locator("output")).to_contain_text("4 models: added")

    press("Test (never seen)")
    expect(box.locator(".curves :is(.test, .test-dot)")).to_have_count(0)
    press("Test (never seen)")
    press("Hide the answer")
    expect(pruned_card(page).locator(".score > b")).to_have_text("?")
    expect(box.locator(".curves :is(.test, .test-dot, .chosen, .chance)")).to_have_count(0)
    assert len(heights(page, "path.evaluation")) == 4
    play(box)
    expect(box.locator("output")).not_to_contain_text("4 models")
    press("Reveal the answer")
    expect_result(page, five)

    choose("Size", "smallest-peak")
    box.get_by_role("radio", name="Backward").click()
    box.get_by_role("radio", name="Training").click()
    expect_result(page, experiment.run("BTACC", size="smallest-peak"))
    choose("Method", "EPRL")
    expect_result(page, experiment.run("EPRL"))
    if host != "handout":
        box.get_by_label("Learning rate").fill("0")
        box.get_by_label("Learning rate").press("Enter")
        expect_result(page, experiment.run("EPRL", alpha=0.0))
    AFTERWARDS[host](page, experiment)


def the_link_reopens_it(page, experiment):
    expect(page).to_have_url(re.compile("method=EPRL.*alpha=0.0&"))
    page.reload()
    expect_result(page, experiment.run("EPRL", alpha=0.0))


def python_and_the_picture_follow_each_other(page, experiment):
    page.get_by_label("Seed", exact=True).fill("1")
    page.get_by_label("Seed", exact=True).press("Enter")
    reseeded = pruning.Experiment("glass", models=40, seed=1).run("EPRL", alpha=0.0)
    expect_result(page, reseeded)
    run_cell(page, 1)
    expect(page.get_by_text(f"{reseeded.settings.describe()} {reseeded.size}")).to_be_attached()
    run_cell(page, 2)
    expect_result(page, experiment.run("BTCON", size=9))
    expect(page.get_by_label("Seed", exact=True)).to_have_value("0")


def the_address_and_the_downloads_keep_it(page, experiment):
    page.get_by_role("button", name="Pin").click()
    page.go_back()
    page.go_back()
    expect_result(page, experiment.run("BTACC", size="smallest-peak"))
    page.goto(page.url.split("#")[0] + "#method=BSCON&size=3&step=38&pins=FSFSD,EPRL")
    page.reload()
    expect_result(page, experiment.run("BSCON", size=3))
    expect(page.locator(".curves .pin")).to_have_count(2)
    files = {}
    for kind in ("PNG", "SVG"):
        with page.expect_download() as started:
            page.get_by_role("button", name=kind).click()
        assert started.value.suggested_filename == f"glass-BSCON-step-38.{kind.lower()}"
        files[kind] = started.value.path().read_bytes()
    assert len(Image.open(io.BytesIO(files["PNG"])).getcolors(10**6)) > 100
    assert "size 3 · 3 models: removed" in "".join(ElementTree.fromstring(files["SVG"]).itertext())


AFTERWARDS = {
    "app": the_link_reopens_it,
    "notebook": python_and_the_picture_follow_each_other,
    "handout": the_address_and_the_downloads_keep_it,
}
