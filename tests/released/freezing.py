"""Writes a release's files and answers into the working folder, for scripts/freeze_release.py."""

import contextlib
import itertools
import json
import platform
import tempfile
from pathlib import Path

import joblib
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import pruning
from tests.released import plug_in, questions

MEASURES = "ACC COM CON FSD MAR RMS MXE ROC APR FSC BEP LFT BER BEN DIS DFT KWV IRA GDV DIF"
NAMED = "FS EPRL AUTO ALL V BSM BEST SF SMT CARUANA BACKFIT AID OPT TOPK RANDOM OO KAPPA DREP"
METHODS = [*map("".join, itertools.product("FB", "STC", MEASURES.split())), *NAMED.split()]

COMMANDS = [
    "run iris --library homogeneous --models 10 --seed 3 --json",
    "run hepatitis --models 12 --method BSMAR --option size=5 --option o=0.1 --option voting=soft "
    "--selection-share 0.3 --label-noise 0.1 --json",
    "run predictions.csv --predictions --target truth --method BSCON --json",
    "run glass --models 12 --metric f1_macro --json",
    "inspect hepatitis --json",
    "inspect predictions.csv --predictions --target truth --json",
]
SMALL = "dataset=iris&library=homogeneous&models=10&seed=3"
LINKS = [
    f"/?{SMALL}&selection_share=0.3&label_noise=0.1&method=BSMAR&size=0.5&o=0.1&voting=soft"
    "&step=3&scale=linear",
    f"/compare?{SMALL}&methods=FSFSD,BSACC,BEST&reference=BEST&seeds=2&colour_by=size"
    "&savings_of=BEST",
    f"/sweep?{SMALL}&method=FSMAR&seeds=2&sweep=o&o_values=0.05,0.25&against=size"
    "&size_values=3,5&against_value=5&reference_value=0.25",
    f"/eprl?{SMALL}&periods=2&alpha=0.01&trace_decay=0.5&epsilon=0.5&epsilon_decay=0.01"
    "&include_chance=0.4&patience=500&decision=3",
    "/study?study=eprl-2009&study_library=homogeneous&study_view=ranks&study_group=chosen"
    "&study_methods=FS|EPRL|V&significance=0.05",
    f"/?{SMALL}&method=FSFSD&pins=FSACC,BSCON&metric=balanced_accuracy&subset=8&test_share=0.3",
    f"/compare?{SMALL}&methods=FSMAR o=0.05,BEST&seeds=2&metric=f1_macro",
    f"/sweep?{SMALL}&seeds=2&sweep=models&models_values=4,8&sweep_view=differences",
    "/study?study=modern&study_view=curves&curves_dataset=vehicle&curves_method=BSCON",
    "/learn?lesson=voting&correlation=0.5",
    "/data?dataset=hepatitis",
]
PLAN = """\
repeats = 2
datasets = ["iris", "glass"]
libraries = [{ library = "homogeneous", models = 8, label = "trees" }]
methods = ["FSFSD", "BTMXE", "BEST", { method = "EPRL", periods = 2, label = "EPRL, longer" }]
"""
GRID = """\
repeats = 2
metric = "balanced_accuracy"
datasets = ["iris", "glass"]
libraries = [{ library = "frozen", label_noise = [0.0, 0.2] }]
methods = [{ method = "FROZEN", power = [1, 2] }, "FROZEN ORDER", "FROZEN WEIGHTS", "BEST"]
"""


def fitted_models():
    """Between them they hold every class of this package that a user's pickle can."""
    iris = pruning.load_dataset("iris")
    X, y = iris.features, iris.target
    forest = RandomForestClassifier(8, max_depth=3, random_state=0)
    listed = [
        ("bayes", GaussianNB()),
        ("stump", DecisionTreeClassifier(max_depth=1)),
        ("knn", make_pipeline(StandardScaler(), KNeighborsClassifier())),
    ]
    bagging = BaggingClassifier(n_estimators=6, max_features=2, random_state=0)
    prefit = make_pipeline(StandardScaler(), bagging).fit(X[::2], y[::2])
    pruned = pruning.PrunedEnsembleClassifier
    for name, model in {
        "forest": pruned(forest, size=3),
        "list": pruned(listed, size=2, voting="weighted"),
        "soft": pruned(listed, "CARUANA", voting="soft"),
        "folds": pruned(listed, "FCFSD", size=2),
        "stacking": pruned(listed, "SMT"),
    }.items():
        yield f"pruned-{name}", model.fit(X, y), "iris"
    for name, model in {
        "greedy": pruned(plug_in.library, plug_in.greedy, options={"power": 2}),
        "variant": pruned(dict(listed), pruning.Greedy("mar", "backward"), metric="f1_macro"),
        "ordering": pruned(listed, plug_in.ordering, size=2),
        "weighting": pruned(listed, plug_in.weighting),
    }.items():
        yield f"pruned-own-{name}", model.fit(X, y), "iris"
    for measure in MEASURES.split():  # Such a method holds its measure's functions.
        with contextlib.suppress(pruning.InputError):
            method = pruning.Greedy(measure.lower())
            yield f"measure-{measure}", pruned(listed[:2], method).fit(X[50:], y[50:]), "iris"
    yield "shrunk", pruning.shrink(clone(forest).fit(X, y), X, trees=2), "iris"
    yield "pruned-prefit", pruned(prefit, size=3, prefit=True).fit(X[1::2], y[1::2]), "iris"

    mixed_kinds = pruning.Experiment("labor", models=6)
    yield "result-vote", mixed_kinds.run("FSFSD", size=3).to_estimator(), "labor"
    yield "result-soft", mixed_kinds.run("FSFSD", size=3, voting="soft").to_estimator(), "labor"
    trees = pruning.Experiment(iris, "homogeneous", 4)
    yield "result-stacking", trees.run("SMT").to_estimator(), "iris"
    yield "result-folds", trees.run("FCFSD", size=2).to_estimator(), "iris"
    own = pruning.Experiment(iris, plug_in.library)
    yield "result-own-library", own.run("FSFSD", size=3, voting="soft").to_estimator(), "iris"
    # One fold is trained without the class that has one row.
    rare = pruning.Dataset("rare", X[:101], y[:101].astype(str))
    result = pruning.Experiment(rare, "homogeneous", 4).run("FCFSD", size=2)
    yield "result-missing-class", result.to_estimator(), "iris"


def freeze_pickles():
    answers = {}
    for name, model, dataset in fitted_models():
        joblib.dump(model, f"{name}.joblib", compress=9)
        answers[name] = {"dataset": dataset, "says": questions.behaviour(model, dataset)}
    return answers


def freeze_predictions():
    votes, truth = pruning.Experiment("diabetes", models=12).predictions("selection")
    table = pd.DataFrame(votes.T).add_prefix("model_").assign(truth=truth)
    table.head(100).to_csv("predictions.csv", index=False)


def freeze_selections(experiment):
    answers = {}
    for method in METHODS:
        with contextlib.suppress(pruning.InputError):  # Such as a two-class measure on glass.
            answers[method] = questions.selection(experiment, method)
    return answers


def freeze_notebook():
    result = pruning.Experiment("iris", "homogeneous", 10, 3).run("BSMAR", size=0.5, o=0.1)
    path = Path("run.ipynb").resolve()
    pruning.save(result, path, preset="column", step=3, heading=False, scale="linear")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return questions.notebook_outcome(path)


def freeze_study():
    Path("study.toml").write_text(PLAN)
    questions.command("study run study.toml --workers 1")
    questions.command("study export study.jsonl runs.csv")
    Path("grid.toml").write_text(GRID)
    questions.run_grid()
    questions.command("study export grid.jsonl grid.csv")
    for lock in Path().glob(".*.lock"):
        lock.unlink()
    return {name: questions.report(name) for name in questions.STORES}


def as_lines(value, depth=2):
    """JSON with a line for each answer, so that a change is easy to read."""
    if not (depth and isinstance(value, dict)):
        return json.dumps(value)
    lines = (f"{json.dumps(key)}: {as_lines(part, depth - 1)}" for key, part in value.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def main():
    freeze_predictions()
    answers = {
        "environment": questions.environment(),
        "python": platform.python_version_tuple()[:2],
        "reports": freeze_study(),
        "calls": {name: questions.call(name, Path()) for name in questions.CALLS},
        "pickles": freeze_pickles(),
        "notebook": freeze_notebook(),
        "commands": {line: json.loads(questions.command(line)) for line in COMMANDS},
        "links": {link: questions.visit(link) for link in LINKS},
    }
    for name, prepare in questions.EXPERIMENTS.items():
        answers[f"selections on {name}"] = freeze_selections(prepare(Path()))
    Path("answers.json").write_text(as_lines(answers) + "\n")


if __name__ == "__main__":
    main()
