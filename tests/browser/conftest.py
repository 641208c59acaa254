"""A real server and a real Chromium, from which every other host is cut off."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import APP, find_chromium, serve
from tests.holding import COMMAND, Hold

_NO_BROWSER = (
    "No Chromium was found. Install it with your package manager or with "
    "`playwright install chromium`, or set PRUNING_CHROMIUM to its path."
)

expect.set_options(timeout=90_000)


# For a module, not the session: Playwright's event loop must be gone when other tests run.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = find_chromium() or playwright.chromium.executable_path
        if not Path(path).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(_NO_BROWSER)
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
        browser = playwright.chromium.launch(executable_path=path, args=[offline])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def servers_hold(tmp_path_factory):
    return Hold(tmp_path_factory.mktemp("hold"))


@pytest.fixture
def hold(servers_hold):
    """Keeps the work of `server` standing where the test says."""
    yield servers_hold
    servers_hold.release()


@pytest.fixture(scope="session")
def server(private_cache, servers_hold):
    """The address of a server that the tests share."""
    with serve([*COMMAND, *APP[3:]], **servers_hold.environment) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. Script errors and outside requests fail the test."""
    faults, contexts = [], []

    def note_request(request):
        if not request.url.startswith(("http://localhost:", "blob:", "data:", "file:")):
            faults.append(f"Asked for {request.url}")

    def visit(address, **options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(f"Script error: {error}"))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
