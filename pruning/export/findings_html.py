"""How repeats and sweeps look in a notebook: with no script, so that they show anywhere."""

from html import escape

from pruning.comparison.findings import Findings
from pruning.export.formats import picture_of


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
