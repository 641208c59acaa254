"""Film the animations in docs/pictures from the running app. It needs Chromium on the path."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import pruning
from tests.browser.driving import find_chromium, serve, wait_until_drawn

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def scenes(page: Page) -> Iterator[int]:
    """Act on the page, and yield how many milliseconds each state is to be shown."""

    def press(name: str) -> None:
        page.get_by_role("button", name=name, exact=True).click()

    page.locator(".tile").first.wait_for(timeout=120_000)
    wait_until_drawn(page)
    page.wait_for_timeout(2000)  # For fonts.
    yield 1400
    first, *others = pruning.Experiment("rings", "small").run().selected
    page.locator(f"[data-model='{first}']").click()
    yield 1800
    press("Next")
    for model in others:
        page.locator(f"[data-model='{model}']").hover()
        yield 1000
        page.locator(f"[data-model='{model}']").click()
        yield 1000
    yield 1500
    press("Next")
    press("Show a mistake")
    yield 2500
    press("Skip")
    page.locator(".vote").press("Escape")
    press("Add all")
    yield 1500
    press("Reveal the test score")
    yield 3000


def film(page: Page, file: Path) -> None:
    frames, durations = [], []
    for milliseconds in scenes(page):
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        durations.append(milliseconds)
    # Unlike a GIF, an animated PNG keeps every colour. It too stores only what has changed.
    frames[0].save(file, append_images=frames[1:], duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    with serve() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for scheme in ("light", "dark"):
            page = browser.new_page(viewport={"width": 1366, "height": 768}, color_scheme=scheme)
            page.goto(f"{server}/learn")
            film(page, FOLDER / f"playground-{scheme}.png")
