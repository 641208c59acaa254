"""Drive a site's playground, a lesson and a handout in Firefox and in WebKitGTK.

It needs Selenium, geckodriver, and Debian's firefox-esr and webkit2gtk-driver:

    xvfb-run python -m scripts.check_other_browsers course pictures
"""

import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

import pruning

# The pages' parts lie in shadow roots, which a plain selector does not enter.
_FIND = """
const within = (root) => [...root.querySelectorAll("*")].flatMap((element) => [
  ...(element.matches(arguments[0]) ? [element] : []),
  ...(element.shadowRoot ? within(element.shadowRoot) : []),
]);
return within(document).find((element) => element.textContent.includes(arguments[1]));
"""


def firefox() -> Any:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or ""
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit() -> Any:
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver") or "")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def tour(browser: Any, site: Path, handout: Path) -> Iterator[str]:
    """Check each page against Python, and then yield its name."""

    def find(selector: str, text: str = "") -> Any:
        wait = WebDriverWait(browser, 30)
        return wait.until(lambda _: browser.execute_script(_FIND, selector, text), selector + text)

    search = pruning.Experiment("rings", "small").run()
    browser.get(f"{site.as_uri()}#page=playground")
    for model in search.selected:
        find(f"[data-model='{model}']").click()
    find("button", "Reveal the test score").click()
    find(".card", f"{search.test_accuracy:.1%}")
    find("button", "Show a mistake").click()
    find(".ballot", "The vote is wrong")
    yield "playground"

    browser.get(f"{site.as_uri()}#page=voting&correlation=1")
    find(".main-svg", "Voter 1")
    find(".question label", "independent voters").click()
    find(".question", "Right.")
    find(".reading", "copies of each other")
    yield "lesson"

    browser.get(handout.as_uri())
    find("label", "Backward").click()
    find(".card", f"{pruning.Experiment('glass', models=40).run('BSFSD').test_accuracy:.1%}")
    find(".views label", "Models").click()
    find("[data-model][aria-pressed=true]")
    yield "handout"


def main(site: Path, pictures: Path) -> None:
    pictures.mkdir(exist_ok=True)
    handout = pictures / "handout.html"
    pruning.explore(pruning.Experiment("glass", models=40)).save(handout)
    start: Callable[[], Any]
    for start in (firefox, webkit):
        with start() as browser:
            browser.set_window_size(1366, 860)
            for page in tour(browser, site / "index.html", handout):
                browser.save_screenshot(str(pictures / f"{start.__name__}-{page}.png"))
                print(start.__name__, browser.capabilities["browserVersion"], page, "works")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
