"""A click on a model and a move of a price, in a handout, against a click that redraws nothing."""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

import pruning
from benchmarks.timing import heading, show
from tests.browser.driving import find_chromium

ROUNDS = 21
# Until the next frame is painted. In the page, so that the driver's own delays are not counted.
_TIME = """async (control, value) => {
  await new Promise((calm) => setTimeout(calm, 200));
  await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  const started = performance.now();
  if (value) Object.assign(control, { value }).dispatchEvent(new Event("input"));
  else control.click();
  await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return (performance.now() - started) / 1000;
}"""


def measure(page: Page) -> list[float]:
    rounds = range(ROUNDS)
    nothing = [page.locator("h1").evaluate(_TIME) for _ in rounds]
    clicks = [page.locator(f"[data-model='{7 * turn}']").evaluate(_TIME) for turn in rounds]
    page.get_by_label("Method").select_option("greedy")
    page.get_by_label("Measure").select_option("pri")
    slider = page.get_by_role("slider", name="Both wrong")
    moves = [slider.evaluate(_TIME, str(turn / 2 - 10)) for turn in rounds]
    return [median(times) for times in (nothing, clicks, moves)]


def main() -> None:
    heading("200 models × 200 examples", "An idle frame", "A click", "A price")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name, tiles in {"rings": "Maps", "waveform": "Strips"}.items():
            file = Path(folder) / f"{name}.html"
            pruning.explore(pruning.Experiment(name, "small", 200), view="models").save(file)
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(file.as_uri())
            idle, *others = measure(page)
            cells = [f"{show(time)} ({time / idle:.1f}×)" for time in others]
            print(f"| {tiles} | {show(idle)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
