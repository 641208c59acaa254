"""What is asked of a release and of today's code alike, through public names only."""

import contextlib
import io
import json
import platform
import runpy
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import numpy as np

import pruning
from tests.ui.driving import open_app

EXPERIMENTS = {
    "hepatitis": lambda _: pruning.Experiment("hepatitis", "heterogeneous", 12, seed=1),
    "glass": lambda _: pruning.Experiment("glass", "mixed", 12, seed=2),
    "table": lambda folder: pruning.PredictionExperiment(
        pruning.read_predictions(folder / "predictions.csv", target="truth"), seed=3
    ),
}
STORES = ["study.jsonl", "grid.jsonl"]
TIMES = ("Seconds", "Training (s)", "Choosing (ms)")
SMALL = {"library": "homogeneous", "models": 10}
CALLS = {
    "repeat": lambda _: pruning.repeat("glass", ["FSFSD", "BSMAR o=0.1", "BEST"], 3, **SMALL),
    "repeat by a metric": lambda _: pruning.repeat(
        "diabetes", {"a": "FSMXE", "b": "V"}, [4, 7], metric="roc_auc", reference="b", **SMALL
    ),
    "repeat of one seed": lambda folder: pruning.repeat(
        pruning.read_predictions(folder / "predictions.csv", target="truth"), seeds=1
    ),
    "sweep": lambda _: pruning.sweep(
        "glass", "FSMAR", {"size": [1, 5], "label_noise": [0, 0.2]}, 2, **SMALL
    ),
}
METRICS = ["roc_auc", "log_loss", "brier_score", "average_precision", "accuracy", "f1_macro"]
CALLS |= {f"blend by {metric}": lambda _, metric=metric: blend(metric) for metric in METRICS}


def environment():
    """What decides the last digits of a trained model, apart from this package."""
    return {"scikit-learn": version("scikit-learn"), "machine": [sys.platform, platform.machine()]}


def command(line):
    """What the command prints, if it succeeds."""
    printed = io.StringIO()
    with mock.patch("sys.argv", ["pruning", *line.split()]), contextlib.redirect_stdout(printed):
        try:
            runpy.run_module("pruning", run_name="__main__")
        except SystemExit as stop:
            if stop.code:
                raise
    return printed.getvalue()


def run_grid():
    """In a process of its own, since a plug-in stays registered."""
    plug_in = Path(__file__).with_name("plug_in.py")
    words = ["study", "run", "grid.toml", "--workers", "1", "--plugin", plug_in]
    return subprocess.check_output([sys.executable, "-m", "pruning", *words], text=True)


def report(store):
    """The numbers in each row of a report's tables, by heading and column, but for the seconds."""
    tables, heading, columns = {}, "", None
    for line in command(f"study report {store}").splitlines():
        cells = [cell.strip() for cell in line.strip("|").split(" | ")]
        if not line.startswith("|"):
            heading, columns = line if line.startswith("#") else heading, None
        elif columns is None:
            columns = cells
        elif not cells[0].startswith("--"):
            row = dict(zip(columns[1:], cells[1:], strict=False))
            tables[f"{heading}: {cells[0]}"] = {k: v for k, v in row.items() if k not in TIMES}
    return tables


def blend(metric):
    random = np.random.default_rng(0)
    y = random.integers(2, size=300)
    said = 1 / (1 + np.exp(0.5 - y + random.normal(size=(5, 300))))
    return pruning.blend(said, y, metric=metric)


def call(name, folder):
    """The tables of a repeat or a sweep, or the weights and scores of a blend."""
    found = CALLS[name](folder)
    if name.startswith("blend"):
        return {"weights": found.weights.tolist(), "scores": found.scores}
    tables = {"runs": found.runs, "summary": found.summary}
    return {name: json.loads(table.to_json()) for name, table in tables.items()}


def selection(experiment, method):
    """The models, their weights, and the evaluation and test accuracies."""
    result = experiment.run(method)
    return [
        result.selected.tolist(),
        result.weights[result.selected].tolist(),
        round(result.evaluation_accuracy, 6),
        round(result.test_accuracy, 6),
    ]


def behaviour(model, dataset):
    """What a fitted estimator says about a few rows."""
    features = pruning.load_dataset(dataset).features
    rows = features.iloc[:: len(features) // 12]
    said = {"predict": model.predict(rows).tolist(), "classes_": model.classes_.tolist()}
    if hasattr(model, "predict_proba"):
        said["predict_proba"] = model.predict_proba(rows).round(9).tolist()
    if isinstance(model, pruning.PrunedEnsembleClassifier):
        said |= {"selected_": model.selected_.tolist(), "weights_": model.weights_.tolist()}
        said |= {"size_": model.size_, "evaluation_accuracy_": model.evaluation_accuracy_}
        said["estimators_"] = [type(member).__name__ for member in model.estimators_]
    return said


def notebook_outcome(path):
    """Run a notebook's code, and say what it chose and which files it left."""
    names, before = {}, set(Path().iterdir())
    for cell in json.loads(path.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    return {
        "selected": names["result"].selected.tolist(),
        "test_accuracy": names["result"].test_accuracy,
        "files": sorted(file.name for file in set(Path().iterdir()) - before),
    }


def visit(link):
    """The settings that a link's page ends up with, and its complaints."""
    parts = urlsplit(link)
    app = open_app(parts.path.strip("/"), **dict(parse_qsl(parts.query)))
    complaints = [element.value for element in (*app.warning, *app.error)]
    return {"settings": dict(app.query_params), "complaints": complaints}
