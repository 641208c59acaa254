"""Seeded random steps on Explore. After each, the screen, the address and Python must agree.

Set PRUNING_WALK to another seed for another walk.
"""

import csv
import io
import os
import random
import time
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

import pruning
from pruning.explorer.message import listed
from pruning.methods.registry import find_method
from tests.browser.driving import download, explorer, select, wait_until_drawn
from tests.export.reading import squeezed, svg_text
from tests.tables import as_csv, fruit

pytestmark = pytest.mark.browser

FILE = {"name": "fruit.csv", "mimeType": "text/csv", "buffer": as_csv(fruit())}
_SCREEN = """(root) => {
  const all = (selector, read) => [...root.shadowRoot.querySelectorAll(selector)].map(read);
  const [slider] = all("[aria-label=Step]", (input) => input);
  return {
    waiting: all(".waiting", Boolean).length > 0,
    score: all(".card .score > b", (score) => score.textContent)[0],
    position: slider.checkVisibility() ? slider.valueAsNumber : null,
    pins: all(".legend .pinned", (pin) => pin.textContent.split(" · ")[1] ?? null),
    members: all(".models .tile[aria-pressed=true]", (tile) => Number(tile.dataset.model)).sort(
      (one, other) => one - other),
    has_test_curve: all(".curves .test-dot", Boolean).length > 0,
  };
}"""


@cache
def experiment(dataset, library, models, seed):
    is_file = dataset == FILE["name"]
    data = pruning.read_dataset(fruit()) if is_file else dataset
    return pruning.Experiment(data, library, int(models), seed=int(seed))


def run(query):
    """What a reader of these parameters would type in Python."""
    query = {"library": "heterogeneous", "models": 200, "seed": 0, "metric": "accuracy"} | query
    method = find_method(query["method"])
    options = {p.name: p.parse(query[p.name]) for p in method.parameters if p.name in query}
    trained = experiment(*map(query.get, ("dataset", "library", "models", "seed")))
    return trained.run(method, metric=query["metric"], **options)


def run_of_pin(text):
    method, *pairs = text.replace("%2C", ",").split("~")
    return run({"method": method} | dict(pair.split(".", 1) for pair in pairs))


def written(result, rows="test"):
    scores = result.curves[f"{rows}_{result.metric.name}"]
    return result.metric.write(scores.iloc[result.selection.chosen])


class NotHereError(Exception):
    """A step cannot be taken from this state."""


def require(condition):
    if not condition:
        raise NotHereError


class Walk:
    def __init__(self, page, seed):
        self.page, self.box, self.random = page, explorer(page), random.Random(seed)
        self.has_file = True

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    @property
    def hides_test(self):
        is_picked = self.query["method"] == "HAND" and "test_set" not in self.query
        return is_picked or "hide" in self.query

    def expected(self, query):
        result, is_hidden = run(query), "hide" in query
        steps = len(result.curves)
        step = int(query["step"]) - 1 if "step" in query else 0 if is_hidden else None
        members = result.selection.ensembles[result.selection.chosen if step is None else step]
        score = written(result, "evaluation" if self.hides_test else "test")
        pins = map(run_of_pin, listed(query.get("pins", "")))
        has_slider = steps > 1 or query["method"] == "HAND"
        return {
            "waiting": False,
            "score": "?" if is_hidden else score,
            "position": (steps if step is None else step) if has_slider else None,
            "pins": [None if self.hides_test else written(pin) for pin in pins],
            "members": members.nonzero()[0].tolist() if "view" in query else [],
            "has_test_curve": not self.hides_test and "test" not in query.get("without", ""),
        }

    def settle(self, unlike=None):
        """Wait until the address is `unlike` the last, and the screen is what it describes."""
        deadline = time.monotonic() + 90
        while True:
            wait_until_drawn(self.page)
            query = self.query
            screen = self.box.locator(".pruning-explorer").evaluate(_SCREEN)
            expected = self.expected(query) if query != unlike and "method" in query else None
            if screen == expected:
                return
            assert time.monotonic() < deadline, f"{query} shows {screen}, not {expected}"
            self.page.wait_for_timeout(100)

    def other(self, name, values):
        return self.random.choice([each for each in values if each != self.query.get(name)])

    def choose(self, label, values):
        control = self.box.get_by_role("combobox", name=label)
        control.select_option(self.random.choice(sorted(values - {control.input_value()})))

    def press(self, name):
        self.box.get_by_role("button", name=name).click()

    def method(self):
        self.choose("Method", {"greedy", "BEST", "TOPK"})

    def measure(self):
        require(self.query["method"][:2] in ("FS", "BS"))
        self.choose("Measure", {"acc", "con", "fsd", "pri"})

    def direction(self):
        require(self.query["method"][:2] in ("FS", "BS"))
        is_forward = self.query["method"][0] == "F"
        self.box.get_by_role("radio", name="Backward" if is_forward else "Forward").click()

    def scrub(self):
        slider = self.box.get_by_role("slider", name="Step")
        steps = len(run(self.query).curves)
        require(steps > 2)
        slider.fill(
            str(self.random.choice([s for s in range(steps) if s != int(slider.input_value())]))
        )

    def view(self):
        self.box.get_by_role("radio", name="Curves" if "view" in self.query else "Models").click()

    def pick(self):
        others = self.box.locator(".models .tile[aria-pressed=false]").all()
        require(others)
        self.random.choice(others).click()

    def pin(self):
        self.press("Pin")

    def hide(self):
        self.press("Reveal the answer" if "hide" in self.query else "Hide the answer")

    def legend(self):
        self.box.locator(".legend [aria-pressed]").last.click()

    def dataset(self):
        labels = {"iris": "iris", "xor": "xor (generated)"}
        labels |= {"fruit.csv": "fruit.csv (file)"} if self.has_file else {}
        select(self.page, "Dataset", labels[self.other("dataset", labels)])

    def metric(self):
        labels = {
            None: "Accuracy",
            "log_loss": "Log loss",
            "balanced_accuracy": "Balanced accuracy",
        }
        select(self.page, "Metric", labels[self.other("metric", labels)])

    def back(self):
        before = self.query
        self.hide()
        self.settle(before)
        changed = self.query
        self.page.go_back()
        self.settle(changed)
        assert self.query == before

    def reload(self):
        before = self.query
        require(before["dataset"] == FILE["name"] or FILE["name"] not in before.get("pins", ""))
        self.page.reload()
        self.has_file = before["dataset"] == FILE["name"]
        if self.has_file:
            self.page.locator("input[type=file]").set_input_files(FILE)
        explorer(self.page)
        self.settle()
        assert self.query == before

    def saved(self, label):
        return download(self.page, self.box, label).path().read_bytes()

    def picture(self):
        text, result = svg_text(self.saved("SVG")), run(self.query)
        assert squeezed(result.label) in text
        if "view" not in self.query and "step" not in self.query:
            is_shown = self.expected(self.query)["has_test_curve"]
            assert (squeezed(f"kept: {written(result)}") in text) == is_shown

    def table(self):
        require("view" not in self.query and "hide" not in self.query)
        rows = list(csv.DictReader(io.StringIO(self.saved("CSV").decode("utf-8-sig"))))
        result = run(self.query)
        hidden = self.query.get("without", "") + (",test" if self.hides_test else "")
        for name in ("evaluation", "test"):
            column = f"{name}_{result.metric.name}"
            written = [float(row[column]) for row in rows if column in row]
            assert written == pytest.approx([] if name in hidden else list(result.curves[column]))

    def notebook(self):
        cells = nbformat.reads(self.saved("Open as notebook").decode(), 4).cells
        code = "\n".join(cell.source for cell in cells)
        assert repr(self.query["method"]) in code.replace('"', "'")
        assert str(run(self.query).selected.tolist()) in code


EDITS = [
    "method",
    "measure",
    "direction",
    "scrub",
    "view",
    "pick",
    "pin",
    "hide",
    "legend",
    "dataset",
    "metric",
]
OTHERS = ["back", "reload", "picture", "table", "notebook"]


def test_after_every_random_step_screen_address_export_and_python_agree(server, visit):
    seed = int(os.environ.get("PRUNING_WALK", 0))
    page = visit(f"{server}/?dataset=fruit.csv&library=small&models=8")
    page.locator("input[type=file]").set_input_files(FILE)
    walk, taken = Walk(page, seed), []
    walk.settle()
    # A step that cannot be taken yet goes to the back of the queue, for some turns.
    queue = walk.random.sample(2 * EDITS + OTHERS, 2 * len(EDITS) + len(OTHERS))
    for name in queue:
        before = walk.query
        print(name, "from", before)
        try:
            getattr(walk, name)()
        except NotHereError:
            queue += [name] if len(queue) < 60 else []
            continue
        walk.settle(before if name in EDITS else None)
        taken.append(name)
        expect(page.get_by_test_id("stException")).to_have_count(0)
    assert len(set(taken)) >= len(EDITS + OTHERS) - 2
