"""Starting the app, and the moves that browser tests share."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from tests.ui.driving import open_app, played

APP = [sys.executable, "-m", "pruning", "app", "--no-browser", "--port"]
# The headless shell comes first, as it takes a fifth less time.
_BROWSERS = "chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable"


def find_chromium():
    """The one that PRUNING_CHROMIUM names, or the first on the path, or None."""
    found = filter(None, map(shutil.which, _BROWSERS.split()))
    return os.environ.get("PRUNING_CHROMIUM") or next(found, None)


@contextmanager
def serve(command=APP, **environment):
    """Start `pruning app`, or another command that ends with a port, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*command, str(port)]
    # Streamlit prints a page's traceback to its output, which a failed test must show.
    with subprocess.Popen(command, env=os.environ | environment, stdout=sys.__stderr__) as process:
        try:
            _wait_for_port(port, process)
            yield f"http://localhost:{port}"
        finally:
            process.kill()


def _wait_for_port(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("localhost", port), timeout=1).close()
        except OSError:
            time.sleep(0.02)
    raise RuntimeError("The server did not start.")


def chart(page, key):
    """The box that `figures.show` drew under this key, once its graph is there."""
    box = page.locator(f".st-key-chart-{key}")
    box.locator(".js-plotly-plot .main-svg").first.wait_for()
    return box


def explorer(page):
    """The explorer with what its page lays over it, once it has drawn a search."""
    box = page.locator(".st-key-explorer")
    box.locator(".curves > svg").wait_for()
    return box


def pruned_card(page):
    return page.get_by_role("group", name="Pruned")


def wait_until_drawn(page):
    """Until the run under way ends, any part of the page below it may still be replaced."""
    page.wait_for_selector("[data-test-script-state=notRunning]")


def play(box):
    """At the lowest speed, so that the animation outlasts whatever is checked meanwhile."""
    box.get_by_role("combobox", name="Speed").select_option("0.25")
    box.get_by_role("button", name="Play").click()


def traces(page, key):
    """The data that the chart's graph holds at this moment."""
    # Through JSON, because the NaN that stands for a gap in a line equals nothing.
    as_json = "graph => JSON.parse(JSON.stringify(graph.data))"
    return chart(page, key).locator(".js-plotly-plot").evaluate(as_json)


def reopened(page):
    """The app at the page's address in this process, which has only the link to go by."""
    address = urlsplit(page.url)
    return open_app(address.path.strip("/"), **dict(parse_qsl(address.query)))


def assert_same_chart(app, page, key):
    sent, deadline = played(app, f"plot-{key}")["figure"]["data"], time.monotonic() + 60
    # A page's address changes before its charts do.
    while (drawn := _without_additions(traces(page, key), sent)) != sent:
        assert time.monotonic() < deadline, f"{drawn} is not {sent}"
        page.wait_for_timeout(200)


def _without_additions(drawn, sent):
    """Plotly notes things of its own in the data that it is given."""
    if isinstance(sent, dict) and isinstance(drawn, dict):
        return {name: _without_additions(drawn.get(name), part) for name, part in sent.items()}
    if isinstance(sent, list) and isinstance(drawn, list) and len(sent) == len(drawn):
        return list(map(_without_additions, drawn, sent))
    return drawn


def select(page, label, option):
    """Pick an option in the list with this label."""
    lists = page.get_by_test_id("stSelectbox").filter(visible=True)
    box = lists.filter(has=page.get_by_text(label, exact=True))
    box.get_by_role("combobox").click()
    box.get_by_role("combobox").fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def download(page, box, label):
    """Use the export menu in a box, and return the download."""
    box.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).first.click()
    page.keyboard.press("Escape")
    return started.value
