"""How figures, repeats and sweeps look in a notebook: with no script, so they show anywhere."""

import base64
from html import escape
from typing import Any

from pruning.comparison.findings import Findings
from pruning.export.formats import FORMATS, View
from pruning.export.subjects import subject_of


def picture_of(thing: Any) -> str:
    """A PNG in base 64."""
    return base64.b64encode(FORMATS["png"].render(subject_of(thing).chart(View()), View())).decode()


def findings_html(found: Findings) -> str:
    picture = picture_of(chart := found.chart())
    table = found.summary.to_html(index=False, na_rep="", float_format="{:.3f}".format, border=0)
    # The classes keep MathJax off dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        + f"<p><strong>{escape(found.verdict)}</strong></p>"
        + "".join(f"<p>{escape(note)}</p>" for note in found.notes)
        + f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{picture}" '
        + f'style="width: 100%; max-width: 900px; border-radius: 8px">{table}</div>'
    )
