"""How a Result looks in a notebook: a still picture, which becomes a player where scripts run."""

import hashlib
import html
from string import Template

from pruning.charts.browser.bundling import joined
from pruning.experiment.result import Result
from pruning.explain.story import story
from pruning.explorer.control_descriptions import form_of
from pruning.explorer.handout import script_literal
from pruning.explorer.message import SCRIPTS
from pruning.explorer.models import with_models
from pruning.explorer.searches import described, pack_searches, packed
from pruning.export.formats import View, picture_of
from pruning.export.presets import SCREEN
from pruning.progress import Progress

# The classes keep MathJax off dollar signs.
_OUTPUT = Template("""<div class="tex2jax_ignore mathjax_ignore" style="max-width: 1180px">
$still
</div>
<script type="module">
$script
bringToLife("$name", $message);
</script>""")


def still_image(result: Result, view: View, name: str) -> str:
    """A picture as HTML, which a script can find by its `name`."""
    picture = picture_of(view.chart_of(result), view)
    return (
        f'<img data-pruning-still="{name}" alt="{html.escape(repr(result).strip("<>"))}" '
        f'width="{SCREEN.pixels}" src="data:image/png;base64,{picture}">'
    )


def result_html(result: Result) -> str:
    """It needs no network, no extension and no kernel."""
    method = result.method
    search = described(result, story(result))
    search["summary"] = f"{result.settings.describe()}. {search['summary']}".strip()
    searches = pack_searches([with_models(search, result, Progress())])
    form = packed(form_of([method], len(result.library), can_ask=False))
    message = {"setup": "", "form": form, "ready": searches, "view": {"method": method.name}}
    name = hashlib.sha256(searches.encode()).hexdigest()[:12]
    return _OUTPUT.substitute(
        name=name,
        still=still_image(result, View(), name),
        script=joined(SCRIPTS / "result_in_notebook.js"),
        message=script_literal(message),
    )
