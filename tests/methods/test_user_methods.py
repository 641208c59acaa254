"""A user's own measure, order, weights and models, wherever ours go."""

import pickle
import subprocess
import sys
from typing import Literal

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import pruning
from pruning import Greedy, InputError, Library, Ordering, Weighting
from pruning.charts.run.search import search_chart
from pruning.explain.candidate_scores import contest_of
from pruning.explain.move import Move
from pruning.fingerprint import fingerprint, is_complete
from pruning.progress import Cancelled, Progress
from pruning.search.metrics import METRICS
from tests.own import best_first, by_skill, rescues
from tests.samples import untidy_dataset

OWN = [Greedy(rescues), Greedy(rescues, "backward"), Ordering(best_first), Weighting(by_skill)]


def complementary(candidate, members, y):
    labels = np.unique([*members.ravel(), *y])
    vote = labels[(members[..., None] == labels).sum(axis=0).argmax(axis=1)]
    return ((candidate == y) & (vote != y)).sum(axis=-1)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    ("direction", "rows", "name"),
    [("forward", "selection", "FSCOM"), ("backward", "training", "BTCOM")],
)
def test_our_measure_written_by_a_user_makes_our_moves(
    experiment, direction, rows, name, vectorized
):
    mine = experiment.run(Greedy(complementary, direction, rows, vectorized=vectorized))
    assert mine.curves.equals(experiment.run(name).curves)
    assert mine.curves.equals(experiment.run(Greedy("com", direction, rows)).curves)


def test_a_function_of_probabilities_gets_them_and_column_numbers(experiment):
    def likeliest(candidate, members, y):
        return np.log((candidate + members.sum(axis=0))[np.arange(len(y)), y].clip(1e-9)).sum()

    mine = experiment.run(Greedy(likeliest, probabilities=True), size=4)
    assert mine.selected.tolist() == experiment.run("FSMXE", size=4).selected.tolist()


def test_an_ordering_is_cut_at_its_peak_and_may_leave_models_out(experiment):
    predictions, y = experiment.predictions()
    result = experiment.run(Ordering(best_first))
    assert result.ranking.tolist() == best_first(predictions, y).tolist()
    assert result.size == result.curves["evaluation_accuracy"].argmax() + 1
    assert experiment.run(Ordering(lambda p, y: [9, 4]), size=5).selected.tolist() == [9, 4]


def test_weights_are_the_votes(experiment):
    weights = by_skill(*experiment.predictions(), floor=0.6)
    result, (predictions, y) = (
        experiment.run(Weighting(by_skill), floor=0.6),
        experiment.predictions("test"),
    )
    votes = np.array([weights @ (predictions == label) for label in experiment.classes])
    assert result.weights.tolist() == weights.tolist()
    assert result.test_accuracy == (experiment.classes[votes.argmax(axis=0)] == y).mean()


@pytest.mark.parametrize("method", OWN, ids=repr)
def test_a_method_is_drawn_refitted_and_sent_to_another_process(method, experiment):
    result = pickle.loads(pickle.dumps(experiment.run(method)))
    data, rows = experiment.data, experiment.split.test
    estimator = result.to_estimator()
    assert estimator.score(data.features.iloc[rows], data.target.iloc[rows]) == result.test_accuracy
    assert search_chart(result).title == method.label


@pytest.mark.parametrize("method", OWN, ids=repr)
def test_the_estimator_takes_a_method(method):
    data = pruning.load_dataset("iris")
    forest = RandomForestClassifier(9, max_depth=2, random_state=0).fit(data.features, data.target)
    pruned = pruning.PrunedEnsembleClassifier(forest, method, prefit=True)
    pruned = pickle.loads(pickle.dumps(pruned.fit(data.features, data.target)))
    assert pruned.score(data.features, data.target) == pruned.evaluation_accuracy_ > 0.9


def test_the_inspector_shows_the_functions_own_scores(experiment):
    result, (predictions, y) = experiment.run(Greedy(rescues), power=2), experiment.predictions()
    contest = contest_of(Move.at(result, 3))
    assert contest.winner == result.ranking[3]
    members = predictions[result.ranking[:3]]
    assert contest.scores[contest.winner] == rescues(predictions[contest.winner], members, y, 2)


def test_keywords_are_options_and_one_called_seed_is_not_the_experiments(experiment):
    def shuffled(predictions, y, seed=0, flip=False, end: Literal["top", "foot"] = "top"):
        order = np.random.default_rng(seed).permutation(len(predictions))
        return order[:: -1 if flip != (end == "foot") else 1]

    mine = Ordering(shuffled)
    one, other = experiment.run(mine, seed=5), experiment.run(mine, seed=6, flip=True)
    assert one.ranking.tolist() == np.random.default_rng(5).permutation(40).tolist()
    assert other.ranking.tolist() == np.random.default_rng(6).permutation(40)[::-1].tolist()
    assert {"seed": "0", "own_seed": "5"}.items() <= one.settings.as_query().items()
    with pytest.raises(InputError, match="Choose from: top, foot"):
        experiment.run(mine, end="side")


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("method", ["FSFSD", "BSMXE", "CARUANA", Ordering(best_first)], ids=str)
def test_the_metric_sets_the_size_and_never_the_order(experiment, method, name):
    result, metric = experiment.run(method, metric=name), METRICS[name]
    assert (result.selection.ensembles == experiment.run(method).selection.ensembles).all()
    assert result.score() == result.curves.query("chosen")[f"test_{name}"].item()
    if (method, name) != (
        "BSMXE",
        "accuracy",
    ):  # By default a performance measure has its own peak.
        curve = metric.sign * result.curves[f"evaluation_{name}"]
        assert metric.sign * result.score(rows="evaluation") == pytest.approx(curve.max())


def test_accuracy_is_said_to_mislead_only_where_guessing_does_as_well():
    def notes(name, **options):
        return " ".join(pruning.Experiment(name, models=20, seed=1).run(**options).notes)

    assert "Always answering 'no-recurrence-events' would score 70.2%" in notes("breast-cancer")
    assert "Always" not in notes("breast-cancer", metric="balanced_accuracy") + notes("breast-w")


def test_an_error_names_the_users_file_and_line(experiment):
    def broken(candidate, members, y):
        return {}["absent"]

    line = broken.__code__.co_firstlineno + 1
    with pytest.raises(
        InputError, match=f"KeyError: 'absent', at test_user_methods.py, line {line}"
    ):
        experiment.run(Greedy(broken))
    with pytest.raises(InputError, match="SystemExit"):
        experiment.run(Ordering(lambda predictions, y: sys.exit(1)))


def test_a_function_cannot_spoil_the_predictions(experiment):
    def vandal(predictions, y):
        predictions[:] = y
        return [0]

    before = experiment.run("FSFSD").curves
    experiment.run(Ordering(vandal))
    assert experiment.run("FSFSD").curves.equals(before)


def test_cancel_is_heard_between_two_calls(experiment):
    progress, calls = Progress(), []

    def slow(candidate, members, y):
        calls.append(progress.cancel())
        return 0

    with pytest.raises(Cancelled):
        experiment.run(Greedy(slow), progress=progress)
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda e: Greedy(lambda candidate, y: 0), r"must take \(candidate, members, y\)"),
        (lambda e: Greedy(rescues, "sideways"), "Unknown direction"),
        (lambda e: Greedy(rescues, evaluation_set="test"), "selection, training"),
        (lambda e: Greedy(rescues, name="a,b"), "cannot be a name"),
        (lambda e: Ordering([1, 2]), "not a function"),
        (lambda e: e.run(Greedy(lambda c, m, y: c == y)), "one number for each candidate"),
        (lambda e: e.run(Greedy(lambda c, m, y: None)), "returned None"),
        (lambda e: e.run(Greedy(lambda c, m, y: 1, vectorized=True)), "one number for each"),
        (lambda e: e.run(Greedy(rescues), power="high"), "finite number"),
        (lambda e: e.run(Ordering(lambda p, y: [0, 0])), "none twice"),
        (lambda e: e.run(Ordering(lambda p, y: [0.5])), "positions from 0 to 39"),
        (lambda e: e.run(Weighting(lambda p, y: [1, 2])), "40 weights"),
        (lambda e: e.run(Weighting(lambda p, y: np.zeros(40))), "at least one above 0"),
        (lambda e: Library([]), "from 1 to 2,000 models"),
        (lambda e: Library([GaussianNB]), "not a classifier"),
        (lambda e: pruning.Experiment("iris", [GaussianNB()], models=2), "from 1 to 1"),
    ],
)
def test_bad_input_is_named(experiment, attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(experiment)


@pytest.mark.parametrize(
    ("name", "voting"), [("FSFSD", "plurality"), ("BTCON", "soft"), ("FCACC", "soft")]
)
def test_a_library_of_ones_own_is_trained_and_refitted(name, voting):
    data = untidy_dataset()
    models = {
        "weighted": LogisticRegression(class_weight={"high": 3}),
        "no probabilities": RidgeClassifier(),
        "unseeded": RandomForestClassifier(3),
        "too many neighbours": KNeighborsClassifier(500),
    }
    experiment = pruning.Experiment(data, library=models)
    result, rows = experiment.run(name, size=3, voting=voting), experiment.split.test
    assert set(result.members["family"]) == {"Logistic", "Ridge", "Random forest"}
    assert "Left out k-NN (too many neighbours), which failed to fit" in result.notes[0]
    score = result.to_estimator().score(data.features.iloc[rows], data.target.iloc[rows])
    assert score == result.test_accuracy


def test_a_changed_estimator_never_gets_the_old_predictions():
    def accuracy(depth):
        library = Library({"tree": DecisionTreeClassifier(max_depth=depth)}, name="same")
        return pruning.Experiment("iris", library).run("V").evaluation_accuracy

    assert accuracy(1) < 0.7 < accuracy(3)


def defined(source):
    names = {}
    exec(f"import numpy as np\n{source}", names)
    return names["f"]


@pytest.mark.parametrize(
    "template",
    [
        "def f(x): return x + {}",
        "def f(x, k={}): return x",
        "K = {}\ndef f(x): return [K for _ in x]",
        "K = np.array([{}])\ndef f(x): return K",
        "def g(x): return {}\ndef f(x): return g(x) + f(x)",
        "f = (lambda k: lambda x: k)({})",
        "import functools\n@functools.cache\ndef f(x): return {}",
        "class C:\n    def __call__(self): return {}\nf = C()",
        "class A:\n    @classmethod\n    def h(c): return {}\ndef f(): return A.h()",
        "from functools import cached_property as p\nclass A:\n @p\n def h(s): return {}\nf = A()",
        "from sklearn.svm import SVC\nclass C(SVC):\n    def fit(self): return {}\nf = C()",
        "f = np.vectorize(lambda x: x + {})",
        "f = np.vectorize(lambda x: x, otypes='fd'[{} - 1])",
        "def f(x): return f.k\nf.k = {}",
        "import functools as t\n@t.singledispatch\ndef f(x): pass\nf.register(int, lambda x: {})",
        "@np.errstate(all=['ignore', 'raise'][{} - 1])\ndef f(x): return x",
        "import numba\n@numba.njit(fastmath={} == 1)\ndef f(x): return x",
        "from sklearn.metrics import make_scorer\ndef g(y, p): return {}\nf = make_scorer(g)",
        "from sklearn.decomposition import PCA\n"
        "f = PCA().set_output(transform=['default', 'pandas'][{} - 1])",
        "import types\ndef g(): return {}\nf = types.SimpleNamespace(g=g)",
        "import collections\nf = collections.defaultdict(lambda: {})",
        "class A:\n    __slots__ = 'k',\nf = A()\nf.k = {}",
        "class A(dict): pass\nf = A()\nf.k = {}",
        "import dataclasses as d\n@d.dataclass\nclass A:\n    k: int\nf = A({})",
        "import enum\nclass A(enum.IntEnum):\n    K = 1\n    def h(s): return {}\nf = A.K",
        "f = np.array([lambda: {}])",
        "import pandas as pd\nf = pd.DataFrame(dict(a=['x'], b=[{}]))",
    ],
)
def test_a_fingerprint_follows_the_code_and_what_it_uses(template):
    one, moved = (fingerprint(defined(gap + template.format(1))) for gap in ("", "\n# Moved.\n"))
    assert one == moved != fingerprint(defined(template.format(2)))
    assert is_complete(one)


def test_models_that_cannot_be_accounted_for_are_never_taken_from_the_cache():
    names = {"np": np, "scale": 1}
    exec("scaled = np.frompyfunc(lambda x: x * scale, 1, 1)", names)  # Nothing can look inside it.
    step = FunctionTransformer(eval("lambda X: scaled(X).astype(float)", names))
    library = Library([make_pipeline(step, KNeighborsClassifier())])
    assert pruning.Experiment("iris", library).run("V").test_accuracy > 0.8
    names["scale"] = 0
    assert pruning.Experiment("iris", library).run("V").test_accuracy < 0.5


@pytest.mark.parametrize(
    "code",
    ["import loose.part\ndef f(): return loose.part.h()", "def f():\n from loose.part import h"],
)
def test_a_fingerprint_follows_the_users_modules(code, tmp_path, monkeypatch):
    seen = set()
    for value in (1, 2):
        (folder := tmp_path / str(value) / "loose").mkdir(parents=True)
        (folder / "part.py").write_text(f"def h(): return {value}")
        monkeypatch.syspath_prepend(folder.parent)
        seen.add(fingerprint(defined(code)))
        del sys.modules["loose"], sys.modules["loose.part"]
    assert len(seen) == 2


def test_models_are_cached_as_the_code_stood_when_they_were_trained():
    scale = [1]
    model = make_pipeline(FunctionTransformer(lambda X: X * scale[0]), KNeighborsClassifier())
    early = pruning.Experiment("iris", library=[model])
    early.run("V")
    scale[0] = 0
    assert early.run("ALL").test_accuracy < 0.5
    scale[0] = 1
    assert pruning.Experiment("iris", library=[model]).run("ALL").test_accuracy > 0.8


@pytest.mark.parametrize("answer", [{0: 1, 1: 0}, {0, 1}])
def test_an_answer_with_no_order_is_refused(answer):
    with pytest.raises(InputError, match="must return"):
        pruning.Experiment("iris", models=2).run(Weighting(lambda predictions, y: answer))


@pytest.mark.parametrize("word", ["repeats", "search_seed", "cache", "name"])
def test_a_keyword_with_one_of_our_names_is_kept_apart(word):
    method = Ordering(defined(f"def f(predictions, y, {word}=0): return [{word}]"))
    assert method.parameters[-1].name == f"own_{word}"
    result = pruning.Experiment("iris", models=4).run(method, **{f"own_{word}": 3})
    assert result.selected.tolist() == [3]


def test_a_fingerprint_is_the_same_in_another_process():
    code = "import pruning, tests.own as own; print(pruning.Greedy(own.rescues).fingerprint)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True).strip()
        == OWN[0].fingerprint
    )
