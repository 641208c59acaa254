"""A notebook holds a user's own parts as code. Its cells run here without a kernel, for speed."""

import json
import linecache

import pytest

import pruning

CELL = """
from functools import lru_cache, partial, wraps
from typing import Literal

import numpy as np
import pandas as pd
import scipy.special
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import pruning

data = np.array([1.0, 2.0])  # The notebook has a name like this too.
POWER, FRAME = 2, pd.DataFrame({"a": [1.0]})


@lru_cache
def boost(times):
    return 1 if times < 1 else 1.5 * boost(times - 1)


def rescues(candidate, members, y: np.ndarray, power=POWER, how: Literal["a", "b"] = "a"):
    # Models that are right where the others are wrong.
    wrong = scipy.special.expit((members != y).mean(axis=0) * data[1])
    return boost(2) * ((candidate == y) * wrong**power).sum()


def negated(function):
    @wraps(function)
    def wrapper(*arguments, **named):
        return -function(*arguments, **named)

    return wrapper


def above(floor):
    return lambda predictions, y: ((predictions == y).mean(axis=1) - floor).clip(0)


def by_errors(predictions, y, sign):
    return (sign * (predictions != y).sum(axis=1)).argsort(kind="stable")


class Stump(DecisionTreeClassifier):
    def fit(self, X, y):
        return super().fit(X * POWER, y)


@np.vectorize
def doubled(x):  # Kept as it is written.
    return 2 * x


def scoped(predictions, y):
    def hits(data):
        return (data == y).sum(axis=1)

    return (-hits(data=predictions) * doubled(data)[0] * scoped.sign).argsort(kind="stable")


scoped.sign = -1
MINE = pruning.Greedy(rescues, "backward", name="MINE")
CONTRARY = pruning.Greedy(negated(rescues), name="CONTRARY")
LOW, HIGH = (pruning.Weighting(above(floor), f"ABOVE {floor}") for floor in (0.3, 0.95))
ORDER = pruning.Ordering(partial(by_errors, sign=1), "ORDER")
FRAMED = pruning.Ordering(lambda predictions, y: by_errors(predictions, y, FRAME.a[0]), "FRAMED")
MODELS = pruning.Library(
    [
        ("bayes", make_pipeline(FunctionTransformer(np.tanh), GaussianNB(var_smoothing=0.1))),
        Stump(max_depth=1),
        *(DecisionTreeClassifier(max_depth=depth) for depth in (2, 3)),
    ]
)
"""


@pytest.fixture(scope="module")
def own():
    """As if it had been run in a notebook's cell."""
    names, file = {"__name__": "__main__"}, "/cells/1.py"
    linecache.cache[file] = (len(CELL), None, CELL.splitlines(keepends=True), file)
    exec(compile(CELL, file, "exec"), names)
    yield names
    del linecache.cache[file]


@pytest.fixture
def exported(tmp_path):
    def export(thing):
        pruning.save(thing, tmp_path / "a.ipynb")
        cells = json.loads((tmp_path / "a.ipynb").read_text(encoding="utf-8"))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        return "\n".join(cell for cell in code if "pruning.save" not in cell)

    return export


def run(code):
    exec(code, names := {"__name__": "__main__"})
    return names


def test_a_run_with_own_parts_a_metric_and_a_subset(own, exported):
    experiment = pruning.Experiment("iris", own["MODELS"], subset=3, cache=False)
    result = experiment.run(own["MINE"], metric="log_loss", power=3)
    again = run(exported(result))["result"]
    assert again.settings.describe() == result.settings.describe()
    assert again.curves.equals(result.curves)
    assert again.members.equals(result.members)


def test_a_repeat_of_closures_partials_and_decorated_functions(own, exported):
    methods = [*map(own.get, ["CONTRARY", "LOW", "HIGH", "ORDER"]), "FSMAR o=0.1", "OO"]
    found = pruning.repeat("iris", methods, [3, 7], models=8, reference="OO", metric="f1_macro")
    again = run(code := exported(found))["found"]
    assert code.count("pruning.repeat(") == 1
    assert (again.runs.equals(found.runs), again.verdict) == (True, found.verdict)


# Pickle prints the module __main__ as it gives up, and that of a pytest worker warns when printed.
@pytest.mark.filterwarnings("ignore:BuiltinImporter.module_repr")
def test_the_users_source_is_verbatim_and_our_names_give_way(own, exported):
    result = pruning.Experiment("iris", models=8).run(pruning.Ordering(own["scoped"]), size=3)
    code = exported(result)
    assert CELL[CELL.index("@np.vectorize") : CELL.index("\n\n\ndef scoped")] in code
    assert CELL[CELL.index("def scoped") : CELL.index("\n\n\nscoped.sign")] in code
    assert "pruning.Experiment(\n    data_," in code
    assert run(code)["result"].selected.tolist() == result.selected.tolist()
    with pytest.warns(UserWarning, match="differs from the saved answer"):
        run(code.replace("scoped.sign = -1", "scoped.sign = 1"))


@pytest.mark.parametrize("part", ["MINE", "MODELS"])
def test_a_value_that_has_changed_since_the_run_is_not_passed_off(own, exported, monkeypatch, part):
    library, method = (own[part], "V") if part == "MODELS" else ("homogeneous", own[part])
    experiment = pruning.Experiment("iris", library, 4)
    made = experiment.run(method), pruning.repeat(experiment, [method], 1)
    monkeypatch.setitem(own, "POWER", 3)
    monkeypatch.setitem(own, "data", own["data"] + 1)
    for thing in made:
        with pytest.raises(pruning.InputError, match="has changed since this run"):
            exported(thing)


def test_a_sweep(exported):
    grid = {"o": [0.05, 0.25], "models": [4, 8]}
    found = pruning.sweep("iris", "FSMAR", grid, 2, models=8, size=3, reference=0.05)
    assert run(exported(found))["found"].summary.equals(found.summary)


def test_what_cannot_be_written_is_named(own, exported):
    result = pruning.Experiment("iris", models=8).run(own["FRAMED"])
    code = exported(result)
    with pytest.raises(NotImplementedError, match="Define FRAME above"):
        run(code)
    filled = code.replace("FRAME = ...", "import pandas; FRAME = pandas.DataFrame({'a': [1.0]})")
    assert run(filled.replace("raise Not", "Not"))["result"].curves.equals(result.curves)


def test_source_that_has_changed_since_it_ran_is_not_passed_off(tmp_path, exported):
    source, path = "def order(predictions, y):\n    return [0, 1]\n", tmp_path / "mine.py"
    exec(compile(source, str(path), "exec"), names := {"__name__": "__main__"})
    path.write_text(source.replace("0, 1", "1, 0"))
    result = pruning.Experiment("iris", models=8).run(pruning.Ordering(names["order"]))
    assert "order = ...  # Your function." in exported(result)
