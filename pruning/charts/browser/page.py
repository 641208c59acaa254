"""A chart for a browser: what the player needs, and a page that holds everything."""

import base64
import gzip
import hashlib
import html
from functools import cache
from pathlib import Path
from string import Template

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from pruning.charts import theme
from pruning.charts.browser.bundling import joined
from pruning.charts.chart import Chart

PLAYER_CSS = Path(__file__).with_name("player.css").read_text(encoding="utf-8")

_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>$title</title>
<style>
body { max-width: 1100px; margin: 0 auto; padding: 0 16px; color: #1f2433; background: white;
       font-family: system-ui, sans-serif; }
h1 { margin: 32px 0 0; font-size: 22px; }
p { margin: 6px 0 18px; color: #5b6579; }
$css
</style>
$heading
<div id="chart"></div>
<script type="module">
// Plotly.js, compressed to less than half its size.
const packed = Uint8Array.from(atob("$plotly"), (character) => character.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const library = document.createElement("script");
library.textContent = await new Response(unpacked).text();
document.head.append(library);
$player
new GraphPlayer(document.getElementById("chart"), Plotly).load($payload);
</script>
</html>
""")


def chart_id(chart: Chart) -> str:
    """Tells one chart from another, as a step of one means nothing in the next."""
    return hashlib.sha256(f"{chart.name}{chart.title}{chart.caption}".encode()).hexdigest()[:12]


def playback(chart: Chart, step: int | None, for_a_phone: bool = False) -> str:
    """The argument of the player's `load`, as JSON that cannot close a script element."""
    moves = [
        {name: trace.get(name) for name in ("grows", "picks_step")}
        | {"steps": {name: list(values) for name, values in trace.get("steps", {}).items()}}
        for trace in chart.traces
    ]
    animation = chart.animation and vars(chart.animation) | {"moves": moves}
    drawing = {"figure": chart.laid_out(for_a_phone), "config": theme.PLOTLY_CONFIG}
    return to_json_plotly(drawing | {"id": chart_id(chart), "animation": animation, "step": step})


def html_page(chart: Chart, step: int | None = None, heading: bool = True) -> str:
    """One file that needs no network, opened at `step`."""
    title, caption = html.escape(chart.title), html.escape(chart.caption)
    return _PAGE.substitute(
        title=title,
        heading=f"<h1>{title}</h1>\n<p>{caption}</p>" if heading else "",
        css=PLAYER_CSS,
        plotly=base64.b64encode(packed_plotly()).decode(),
        player=joined(Path(__file__).with_name("graph_player.js")),
        payload=playback(chart, step),
    )


@cache
def packed_plotly() -> bytes:
    """The script that comes with Plotly, compressed with gzip."""
    return gzip.compress(get_plotlyjs().encode(), 6, mtime=0)
