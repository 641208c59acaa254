"""The explorer as one file that needs no network. It holds scores and names, and no row of data."""

import html
import json
from collections.abc import Sequence
from dataclasses import replace
from string import Template

from pruning.charts.browser.scripts import joined
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.explorer.form import form_of
from pruning.explorer.message import SCRIPTS, Display, view_of
from pruning.explorer.searches import (
    can_run,
    described,
    pack_searches,
    packed,
    pinned,
    stops_of,
    told,
    variants,
)
from pruning.methods.method import Method
from pruning.methods.registry import METHODS
from pruning.progress import Progress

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
) -> bytes:
    """The study's variants, EPRL, any plug-in's and `own_methods`, open at this very result.

    `pins` are the runs that `display` names.
    With only a table of predictions, the variants that need the training set are left out.
    """
    progress, settings = progress or Progress(), opening.settings
    plugged_in = [method for method in METHODS.values() if method.fingerprint]
    others = [
        settings.with_method(method) for method in (METHODS["EPRL"], *plugged_in, *own_methods)
    ]
    runs = [*variants(settings), *filter(can_run, others), settings]
    by_name = {run.method: run for run in runs}
    for run in by_name.values():
        runner.train(run, progress=progress)

    progress.begin("Writing the handout", len(by_name))
    searches = []
    for name, run in by_name.items():
        with progress.part(name) as part:
            result = opening if run is settings else runner.run(run, part)
            stops, sentences = stops_of(runner, result), told(runner, result, part)
            searches.append(described(result, sentences, stops, every_size=bool(stops)))
    methods = [run.parts.method for run in by_name.values()]
    message = {
        "setup": "",
        "form": packed(form_of(methods, len(opening.library), can_ask=False)),
        "ready": pack_searches(searches),
        "pinned": pinned(pins),
        "view": view_of(opening.method, dict(settings.options), display or Display()),
    }
    return _PAGE.substitute(
        dataset=html.escape(settings.dataset),
        caption=html.escape(replace(settings, dataset="").describe_library().lstrip(" ·")),
        script=joined(SCRIPTS / "handout.js"),
        message=script_literal(message),
    ).encode()


def script_literal(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value).replace("<", "\\u003c")
