"""A small site, opened from disk and from a folder of a static host."""

import csv
import re
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import pruning
from pruning.cli.main import commands
from pruning.lessons import playground
from pruning.site import contents
from pruning.site.folder import check_folder, write_site
from tests.browser.driving import pruned_card
from tests.tables import fruit

pytestmark = pytest.mark.browser


def build(*flags):
    return CliRunner().invoke(commands("site"), ["site", *map(str, flags)], catch_exceptions=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    fruit().to_csv(root / "<i>fruit.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contents, "DATASETS", ["iris"])
        patch.setattr(contents, "_LIBRARIES", ["small"])
        patch.setattr(
            contents, "LESSONS", {n: contents.LESSONS[n] for n in ("boundary", "lattice")}
        )
        for name in ("SHAPE", "MIXING", "ROWS"):
            choice = getattr(playground, name)
            patch.setattr(playground, name, replace(choice, labels={choice.default: ""}))
        flags = "--seeds", 2, "--students", 2, "--key", root / "key.csv"
        build("-o", root / "term" / "course", "--dataset", root / "<i>fruit.csv", *flags)
    return root


@pytest.fixture
def hosted(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("localhost", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}/term/course/"
        server.shutdown()


def test_the_playgrounds_prompts_are_answered_by_doing_from_disk(site, visit):
    page, rings = (
        visit((site / "term/course/index.html").as_uri()),
        pruning.Experiment("rings", "small"),
    )
    page.get_by_role("link", name="Make poor models").click()
    prompt, search = page.locator(".prompt"), rings.run()
    for models, done in [
        (search.selected[:1], "The rings mark"),
        (search.selected[1:], "beats its best"),
    ]:
        expect(prompt).not_to_contain_text(done)
        for model in models:
            page.locator(f"[data-model='{model}']").click()
        expect(prompt).to_contain_text(done)
        prompt.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Show a mistake").click()
    while "Mended" not in prompt.inner_text():
        page.locator(".tile.right[aria-pressed=false]").first.click()
    prompt.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(prompt).to_contain_text("err alike")
    page.get_by_role("button", name="Add all").click()
    expect(prompt).to_contain_text("err alike")
    expect(page.locator(".effect")).not_to_contain_text("fixed")
    page.get_by_role("button", name="Reveal the test score").click()
    page.reload()
    expect(pruned_card(page)).to_contain_text(f"{search.all_models.test_accuracy:.1%}")
    expect(prompt).to_contain_text(f"the search scores {search.test_accuracy:.1%}")
    assert page.locator("footer").bounding_box()["y"] < 768 - 40

    page.get_by_role("button", name="New data").click()
    expect(page.locator(".vote-heading")).to_contain_text("Nobody votes yet")
    page.get_by_role("button", name="Play", exact=True).click()
    other = pruning.Experiment("rings", "small", seed=1).run()
    expect(pruned_card(page)).to_contain_text(f"{other.test_accuracy:.1%}")


@pytest.mark.parametrize("name", ["playground", "explore&view=models"])
def test_on_a_phone_nothing_runs_past_the_edge(hosted, visit, name):
    page = visit(f"{hosted}#page={name}", viewport={"width": 390, "height": 844})
    page.locator(".tile").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    if name == "playground":
        (last := page.locator(".tile").last).scroll_into_view_if_needed()
        expect(last.locator("small")).to_be_in_viewport()
        expect(page.locator(".prompt")).to_be_in_viewport()


def test_a_lesson_keeps_its_answer_leads_to_its_search_and_fits_a_slide(hosted, visit):
    page = visit(f"{hosted}#page=lattice&step=8")
    expect(page.locator(".reading")).to_contain_text("backward search removes")
    page.locator(".main-svg").first.wait_for()
    page.get_by_text("No, an early step").click()
    page.get_by_role("link", name="Open this search in Explore").click()
    search = pruning.Experiment("vehicle", "homogeneous", 5).run("BSACC")
    expect(pruned_card(page)).to_contain_text(f"{search.test_accuracy:.1%}")
    expect(page.locator("output")).to_contain_text("3 models: removed")
    page.get_by_role("link", name="Greedy paths").click()
    expect(page.get_by_text("Right.", exact=True)).to_be_visible()

    page.set_viewport_size({"width": 960, "height": 540})
    for name, figure in [
        ("lattice", ".main-svg"),
        ("boundary", ".tile"),
        ("explore", ".curves svg"),
    ]:
        page.goto(f"{hosted}#page={name}")
        expect(page.locator("#slide code")).to_contain_text(name)
        page.goto(re.search('src="(.*?)"', page.locator("#slide code").text_content())[1])
        page.reload()
        page.locator(figure).first.wait_for()
        expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollHeight") <= 540


def test_the_explorer_and_the_homework_have_pythons_numbers(site, hosted, visit):
    page = visit(f"{hosted}#page=explore&view=models&method=BSCON")
    expect(page.get_by_role("heading", level=1)).to_contain_text("<i>fruit")
    expect(page.locator(".vote")).to_contain_text("holds no row of the data")
    page.get_by_role("radio", name="iris").click()
    page.get_by_role("radio", name="1", exact=True).click()
    search = pruning.Experiment("iris", "small", seed=1).run("BSCON")
    expect(page.locator(".note")).to_contain_text("seed 1")
    expect(page.locator("[data-model][aria-pressed=true]")).to_have_count(search.size)

    _, answers = csv.DictReader((site / "key.csv").read_text().splitlines())
    page.goto(f"{hosted}#page=homework&student=2&step=3")
    expect(pruned_card(page)).to_contain_text(answers["2 test accuracy"])
    expect(page.locator(".effect")).to_contain_text(f"{answers['3 fixed']} fixed")


def test_a_rebuild_removes_only_its_own_files_and_a_failed_one_changes_nothing(tmp_path):
    def pages(title, fails=False):
        yield {
            "name": "explore",
            "title": title,
            "controls": [],
            "layout": "lesson",
            "problems": [],
        }
        if fails:
            raise KeyboardInterrupt

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    write_site(tmp_path, pages("first"))
    (tmp_path / "data" / "0123456789abcdef.js").write_text("mine")
    first = files()
    with pytest.raises(KeyboardInterrupt):
        write_site(tmp_path, pages("second", fails=True))
    assert files() == first
    check_folder(tmp_path)
    write_site(tmp_path, pages("second"))
    assert len(first.keys() - files().keys()) == len(files().keys() - first.keys()) == 1
    assert b"mine" in files().values()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "index.html that this command did not write"),
        (["--students", 3], "both --students N and --key"),
        (["--students", 3, "--key", "key.csv"], "inside the site"),
    ],
)
def test_a_build_that_could_do_harm_is_refused(flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(pruning.InputError, match=message):
        build("-o", ".", *flags)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
