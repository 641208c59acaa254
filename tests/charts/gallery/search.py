import pruning
from pruning.charts.run.overlay import overlay_chart
from pruning.charts.run.search import search_chart
from pruning.export.notebook_figure import restyled


def charts(experiment):
    results = [experiment.run(method) for method in ("FSFSD", "BSFSD", "ALL")]
    rings = pruning.Experiment("rings", library="small").run("FSFSD")
    return [
        search_chart(rings, panels=["models", "votes"]),
        search_chart(results[0], panels=["models", "votes"]),
        search_chart(results[0], panels=["kappa_error", "diversity", "margins"]),
        search_chart(results[0]),
        search_chart(results[2], scale="linear"),
        overlay_chart(results, panels=["curves", "evaluation"]),
        restyled(results[1].plot().update_layout(font_family="serif")).only(["curves"]),
    ]
