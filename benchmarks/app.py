"""The first chart on a new server, and a change of measure, against a bare Streamlit page."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import Race, heading
from pruning.search.measures import STUDY_MEASURES
from tests.browser.driving import APP, find_chromium, serve

BARE = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py"))),
    *("--server.headless", "true", "--server.port"),
]
ROUNDS = 5
FIND_EXPLORER = """[...document.querySelectorAll(".st-key-explorer-component *")]
    .map((part) => part.shadowRoot?.querySelector(".pruning-explorer")?.shadowRoot).find(Boolean)"""
_LINES = f"""() => {{
  const lines = {FIND_EXPLORER}?.querySelectorAll("path.test")
    ?? document.querySelectorAll("[data-testid=stMain]:not(:has(.st-key-explorer)) .js-line");
  return [...lines].map((line) => line.getAttribute("d")).join();
}}"""
# Until the new curve is painted. In the page, so that the driver's own delays are not counted.
TIME_A_CHOICE = f"""async (control, value) => {{
  const drawn = {_LINES};
  // Two measures may find one curve, so the explorer is known by the title that it draws with it.
  const title = () => control.getRootNode().querySelector(".explorer:not(.waiting) h2")?.innerText;
  const seen = () => drawn() && (value ? title() : drawn());
  const [before, started] = [seen(), performance.now()];
  if (value) Object.assign(control, {{ value }}).dispatchEvent(new Event("change"));
  else control.click();
  do await new Promise(requestAnimationFrame); while (!seen() || seen() === before);
  await new Promise((painted) => setTimeout(painted));
  return (performance.now() - started) / 1000;
}}"""


def visit(browser: Browser, command: list[str], is_last: bool) -> tuple[float, float, list[float]]:
    """Seconds to the first chart from opening the page and from starting the server, and, on the
    last round, of each change of measure."""
    with tempfile.TemporaryDirectory() as empty, browser.new_context() as context:
        page, started = context.new_page(), time.perf_counter()
        page.set_viewport_size({"width": 1366, "height": 768})
        with serve(command, PRUNING_CACHE_DIR=empty, NUMBA_CACHE_DIR=empty) as address:
            opened = time.perf_counter()
            page.goto(address)
            page.wait_for_function(_LINES)
            drawn = time.perf_counter()
            return (
                drawn - opened,
                drawn - started,
                _changes(page, command == APP) if is_last else [],
            )


def _changes(page: Page, is_explorer: bool) -> list[float]:
    page.wait_for_timeout(45_000 if is_explorer else 2000)  # A new server compiles and trains.
    times = []
    for direction in ("Forward", "Backward"):  # So that no result has been seen before.
        if is_explorer:
            page.get_by_role("radio", name=direction).click()
        for measure in sorted(STUDY_MEASURES, key=lambda measure: measure.name == "fsd"):
            page.wait_for_timeout(1500)
            control = page.get_by_role("combobox", name="Measure")
            if not is_explorer:
                control.click()
                control = page.get_by_role("option", name=measure.title, exact=True)
            times.append(control.evaluate(TIME_A_CHOICE, measure.name if is_explorer else None))
    return times


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        visit(browser, BARE, False)  # Fills the operating system's file cache.
        rounds = [
            [visit(browser, side, turn == ROUNDS - 1) for side in (APP, BARE)]
            for turn in range(ROUNDS)
        ]

    heading("", "Explore", "Bare page", "Times as long")
    for index, name in enumerate(
        ["First chart, from opening the page", "The same, from starting the server"]
    ):
        print(Race.of([(ours[index], bare[index]) for ours, bare in rounds]).row(name))  # type: ignore[misc]
    ours, bare = (median(side[2]) for side in rounds[-1])
    print(Race(ours, bare, ours / bare).row("Changing the measure"))


if __name__ == "__main__":
    main()
