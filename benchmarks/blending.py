"""`pruning.blend` beside AutoGluon's `EnsembleSelection` and the `hillclimbers` package.

    python -m benchmarks.blending FOLDER [TOOL...]

FOLDER keeps the models' predictions, which take minutes to make. Each tool runs in a new process,
and is timed by that process's CPU time. It needs Linux, for /proc.
"""

import contextlib
import io
import json
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics

from benchmarks.timing import heading, megabytes, show

ROWS, MODELS, FOLDS, STEPS = 100_000, 50, 5, 100
SCORERS = {
    "log_loss": metrics.log_loss,
    "roc_auc": metrics.roc_auc_score,
    "rmse": metrics.root_mean_squared_error,
}
_TRAINING_ROWS = 20_000


def classifiers() -> Iterator[Any]:
    """Seven kinds of model, each at several strengths."""
    from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, tree
    from sklearn.neural_network import MLPClassifier

    for level in range(8):
        yield ensemble.HistGradientBoostingClassifier(
            max_iter=60, learning_rate=0.15, max_leaf_nodes=8 + 8 * level, random_state=level
        )
        yield MLPClassifier(16 + 12 * level, max_iter=12, learning_rate_init=0.01, random_state=0)
        yield ensemble.ExtraTreesClassifier(30, min_samples_leaf=2 + level, random_state=level)
        yield tree.DecisionTreeClassifier(min_samples_leaf=20 + 20 * level, random_state=level)
        yield discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=0.05 + 0.1 * level)
        yield linear_model.LogisticRegression(C=10.0**-level)
        yield naive_bayes.GaussianNB()


def regressors() -> Iterator[Any]:
    """Five kinds of model, each at several strengths."""
    from sklearn import ensemble, linear_model, tree
    from sklearn.neural_network import MLPRegressor

    for level in range(10):
        yield ensemble.HistGradientBoostingRegressor(
            max_iter=60, learning_rate=0.15, max_leaf_nodes=8 + 6 * level, random_state=level
        )
        yield MLPRegressor(
            hidden_layer_sizes=16 + 8 * level, max_iter=12, learning_rate_init=0.01, random_state=0
        )
        yield ensemble.ExtraTreesRegressor(
            10, max_features=0.3, min_samples_leaf=2 + level, random_state=level
        )
        yield tree.DecisionTreeRegressor(min_samples_leaf=20 + 20 * level, random_state=level)
        yield linear_model.Ridge(3.0**level)


def make_predictions(path: Path, is_regression: bool) -> None:
    """Out-of-fold predictions on generated rows, and the folds' mean on as many held-out rows."""
    from sklearn.datasets import make_classification, make_friedman1

    if is_regression:
        X, y = make_friedman1(2 * ROWS, 10, noise=2, random_state=0)
    else:
        shape = {"n_informative": 14, "n_clusters_per_class": 12, "weights": [0.7], "flip_y": 0.05}
        X, y = make_classification(2 * ROWS, 30, random_state=0, **shape)

    def answers(model: Any, rows: np.ndarray) -> np.ndarray:
        return model.predict(rows) if is_regression else model.predict_proba(rows)[:, 1]

    random, said = np.random.default_rng(0), np.zeros((MODELS, 2 * ROWS))
    fold_of = np.arange(ROWS) % FOLDS
    warnings.simplefilter("ignore")  # The networks are stopped early on purpose.
    for row, model in zip(said, regressors() if is_regression else classifiers(), strict=False):
        seen = X[:, random.permutation(X.shape[1])[: X.shape[1] * 4 // 5]]
        for fold in range(FOLDS):
            training = random.choice(np.flatnonzero(fold_of != fold), _TRAINING_ROWS, replace=False)
            model.fit(seen[training], y[training])
            row[:ROWS][fold_of == fold] = answers(model, seen[:ROWS][fold_of == fold])
            row[ROWS:] += answers(model, seen[ROWS:]) / FOLDS
    said = said if is_regression else said.clip(0, 1)
    np.savez(path, oof=said[:, :ROWS], y=y[:ROWS], test=said[:, ROWS:], test_y=y[ROWS:])


def ours(oof: np.ndarray, y: np.ndarray, test: np.ndarray, metric: str) -> np.ndarray:
    import pruning

    return pruning.blend(oof, y, metric=metric).apply(test)


def autogluon(oof: np.ndarray, y: np.ndarray, test: np.ndarray, metric: str) -> np.ndarray:
    from autogluon.core.metrics import get_metric
    from autogluon.core.models.greedy_ensemble.ensemble_selection import EnsembleSelection

    kind = "regression" if metric == "rmse" else "binary"
    selection = EnsembleSelection(STEPS, kind, get_metric(metric, kind))
    return selection.fit(list(oof), y).predict_proba(list(test))


def hillclimbers(oof: np.ndarray, y: np.ndarray, test: np.ndarray, metric: str) -> np.ndarray:
    from hillclimbers import climb_hill, partial

    tables = pd.DataFrame({"y": y}), *(pd.DataFrame(p.T).add_prefix("m") for p in (oof, test))
    objective = "maximize" if metric == "roc_auc" else "minimize"
    with contextlib.redirect_stdout(io.StringIO()):
        return climb_hill(*tables, "y", objective, partial(SCORERS[metric]), plot_hill=False)


TOOLS: dict[str, Callable[..., np.ndarray]] = {
    "pruning": ours,
    "autogluon": autogluon,
    "hillclimbers": hillclimbers,
    "pruning-x10": ours,
}


def measure(path: str, tool: str, metric: str) -> dict[str, float]:
    with np.load(path) as stored:
        oof, y, test, test_y = (stored[name] for name in ("oof", "y", "test", "test_y"))
    if tool.endswith("x10"):  # Ten copies of each row, nudged so that they do not tie.
        oof, y, random = np.tile(oof, 10), np.tile(y, 10), np.random.default_rng(0)
        for row in oof:
            row[:] = np.sign(row) * abs(row) ** random.uniform(0.98, 1.02, len(row))
    TOOLS[tool](oof[:2, :3000], y[:3000], test[:2, :3000], metric)  # Imports, and compiling.
    Path("/proc/self/clear_refs").write_text("5")  # Forget the peak so far.
    before, started = megabytes("VmRSS"), time.process_time()
    blended = TOOLS[tool](oof, y, test, metric)
    return {
        "seconds": time.process_time() - started,
        "memory": 1 + (megabytes("VmHWM") - before) / (oof.nbytes / 1e6),
        "score": SCORERS[metric](test_y, blended),
    }


def main(folder: str, *tools: str) -> None:
    for metric in SCORERS:
        path = Path(folder) / ("regression.npz" if metric == "rmse" else "predictions.npz")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            make_predictions(path, is_regression=metric == "rmse")
        heading(metric, "Held-out score", "CPU time", "Times ours", "Peak memory")
        seconds = {}
        for tool in tools or TOOLS:
            command = [sys.executable, "-m", "benchmarks.blending", "--measure", str(path)]
            command += [tool, metric]
            found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            seconds[tool] = found["seconds"]
            ratio = f"{seconds[tool] / seconds['pruning']:,.0f}×" if "pruning" in seconds else ""
            cells = f"{found['score']:.6f}", show(seconds[tool]), ratio, f"{found['memory']:.1f}×"
            print(f"| {tool} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        print(json.dumps(measure(*sys.argv[2:])))
    else:
        main(*sys.argv[1:])
