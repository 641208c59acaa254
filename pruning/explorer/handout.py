"""The explorer as one file that needs no network. It holds a user's rows only if asked to."""

import html
import json
from collections.abc import Sequence
from string import Template
from typing import Any

from pruning.charts.browser.bundling import joined
from pruning.data.catalogue import catalogue, load_dataset
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explorer.control_descriptions import form_of
from pruning.explorer.message import SCRIPTS, Display, view_of
from pruning.explorer.models import with_models
from pruning.explorer.searches import (
    can_run,
    described,
    pack_searches,
    packed,
    pinned,
    sentences_of,
    stops_of,
    variants,
)
from pruning.methods.greedy import greedy_name
from pruning.methods.hand_picked import HAND
from pruning.methods.method import Method
from pruning.methods.registry import METHODS
from pruning.progress import Progress
from pruning.search.measures.prices import PRICES

_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Ensemble pruning on $dataset</title>
<style>
:root { color-scheme: light dark; --explorer-page: white; color: #1f2433;
        --explorer-height: clamp(300px, 100vh - 420px, 520px); }
@media (prefers-color-scheme: dark) { :root { --explorer-page: #12151e; color: #e6e9f2; } }
body { max-width: 1180px; margin: 0 auto; padding: 14px clamp(10px, 3vw, 28px) 24px;
       background: var(--explorer-page); font: 14px/1.4 system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 14px; margin-bottom: 14px; }
h1 { margin: 0; font-size: 21px; font-weight: 650; }
header p { margin: 0; opacity: 0.75; }
h1, p { overflow-wrap: anywhere; }
@media (max-height: 620px) and (min-width: 800px) {
  :root { --explorer-height: calc(100vh - 262px); }
  body { padding: 6px 10px; }
  header { display: none; }
}
</style>
<header><h1>Ensemble pruning on $dataset</h1><p>$caption</p></header>
<main><noscript>This page draws its searches with JavaScript, which is turned off.</noscript></main>
<script type="module">
$script
openHandout(document.querySelector("main"), $message);
</script>
</html>
""")


def handout(
    runner: Runner,
    opening: Result,
    display: Display | None = None,
    own_methods: Sequence[Method] = (),
    progress: Progress | None = None,
    pins: Sequence[Result] = (),
    with_rows: bool = False,
) -> bytes:
    """The study's variants, EPRL, any plug-in's and `own_methods`, open at this very result.

    `pins` are the runs that `display` names. A user's own rows are left out unless `with_rows`.
    """
    settings, has_rows = opening.settings, with_rows or is_public(runner, opening.settings)
    others = [*usual_runs(settings), *map(settings.with_method, own_methods)]
    message = without_host(runner, opening, others, progress or Progress(), display, has_rows)
    return _PAGE.substitute(
        dataset=html.escape(settings.dataset),
        caption=html.escape(settings.describe_library().removeprefix(f"{settings.dataset} · ")),
        script=joined(SCRIPTS / "handout.js"),
        message=script_literal(message | {"pinned": pinned(pins)}),
    ).encode()


def usual_runs(setup: Settings) -> list[Settings]:
    """The study's variants, EPRL, and the methods of any plug-in."""
    plugged_in = [method for method in METHODS.values() if method.fingerprint]
    return [*variants(setup), *map(setup.with_method, [METHODS["EPRL"], *plugged_in])]


def without_host(
    runner: Runner,
    opening: Result,
    others: Sequence[Settings],
    progress: Progress,
    display: Display | None = None,
    has_rows: bool = True,
    layout: str = "full",
) -> dict[str, Any]:
    """The message for an explorer that can ask nobody: it holds all that its controls offer.

    With only a table of predictions, the runs that need the training set are left out.
    """
    by_name = {run.method: run for run in (*filter(can_run, others), opening.settings)}
    for run in by_name.values():
        runner.train(run, progress=progress)
    progress.begin("Describing the searches", len(by_name))
    searches = []
    counted: dict[str, Method] = {}
    for name, run in by_name.items():
        with progress.part(name) as part:
            result = opening if run is opening.settings else runner.run(run, part)
            stops, sentences = stops_of(runner, result), sentences_of(runner, result, part)
            search = described(result, sentences, stops, every_size=bool(stops))
            searches.append(search := with_models(search, result, part, has_rows))
        if others and search["is_countable"] and search["wall"].get("test"):
            priced = METHODS[greedy_name("forward", run.need.evaluation_set, PRICES.name)]
            counted |= {HAND.name: HAND, priced.name: priced}
    methods = [*({name: run.parts.method for name, run in by_name.items()} | counted).values()]
    form = form_of(methods, len(opening.library), can_ask=False, layout=layout)
    view = view_of(opening.method, dict(opening.settings.options), display or Display())
    about = {"setup": opening.settings.describe_library(), "layout": layout, "usual": view}
    return about | {"form": packed(form), "ready": pack_searches(searches)}


def is_public(runner: Runner, settings: Settings) -> bool:
    """Whether the data is one of the catalogue's, unedited."""
    entry, data = catalogue().get(settings.dataset), runner.data
    if data is None or settings.is_generated:
        return True
    if not (data.can_train and entry and entry.bundled):
        return False
    return data.fingerprint == load_dataset(entry.name).fingerprint


def script_literal(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value).replace("<", "\\u003c")
