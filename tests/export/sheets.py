"""Looking at a chart as Matplotlib has laid it out."""

from itertools import combinations

from matplotlib.text import Text

from pruning.export.drawing.sheet import Sheet, in_style


def laid_out(chart, view):
    """The sheet, and each text that shows on it with its box."""
    with in_style(chart):
        sheet = Sheet(chart, view.step, view.preset, view.is_headed)
        figure = sheet.figure
        texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
        for ax in figure.axes:
            texts += ax.texts
            for axis in filter(lambda axis: axis.get_visible(), (ax.xaxis, ax.yaxis)):
                axis.get_tightbbox()  # Which gives the title its place.
                texts += [axis.label, *axis.get_ticklabels()]
        shown = [text for text in texts if text.get_visible() and text.get_text().strip()]
        figure.draw_without_rendering()
        return sheet, [(text, Text.get_window_extent(text)) for text in shown]


def faults_of(sheet, texts):
    page = sheet.figure.bbox.padded(0.5)
    faults = [
        f"{t.get_text()!r} is cut off" for t, box in texts if page.count_contains(box.corners()) < 4
    ]
    # A box has some space above and below its letters, and slanted ones lie side by side.
    inner = [
        (t, box.padded(-0.5, -0.1 * t.get_fontsize())) for t, box in texts if t.get_rotation() != 45
    ]
    faults += [
        f"{one.get_text()!r} covers {other.get_text()!r}"
        for (one, box), (other, neighbour) in combinations(inner, 2)
        if box.overlaps(neighbour)
    ]
    return faults + [f"the axes take {sheet.plot_share:.0%}"] * (sheet.plot_share < 0.5)
