"""What the names of files and columns say about them. Their values must then agree."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pruning.data.predictions import LEFT_OUT
from pruning.data.reading.kinds import words_of

# Best first. People write "truth" only where there are predictions to set against it.
_TELLING_NAMES = (
    *("truth", "ground truth", "y true", "true", "true label", "true class", "actual", "gold"),
    *("y test", "observed"),
)
_TRUTH_NAMES = (*_TELLING_NAMES, "target", "label", "class", "y")
_TELLING_START = re.compile(r"(actual|true|truth|observed) [a-z]")  # As in Actual_Churn.
# What a column of each role does, and its usual names.
BOOKKEEPING = {
    "fold": ("numbers the runs", r"(k|cv |k |skf )?folds?( ids?| idx| index| number| no)?|cv"),
    "weight": ("weighs the rows", r"sample weights?|row weight"),
    "id": (
        "names the rows",
        r"id [a-z].*|(.* )?(id|ids|uuid|guid|identifier|idx|index|key)"
        r"|row( number| no)?|(customer|user|patient|passenger|row|case|sample|image)id",
    ),
    LEFT_OUT: ("numbers the runs", r"repeat|seed"),
}
_SELECTION = ("selection", "select", "validation", "valid", "val", "dev", "oof")
SPLITS = dict.fromkeys(_SELECTION, "selection") | {"test": "test", "testing": "test"}
SPLITS |= {"train": "training", "training": "training"}

POSITIVE = {"yes", "y", "true", "t", "pos", "positive"}
FEATURES = {"x", "features"}
OOF = {"oof", "oofs"}
OUT_OF_FOLD = OOF | {"val", "valid", "validation", "cv", "holdout"}
PROBABLE = {"prob", "probs", "proba", "probas", "probability", "probabilities"}
PREDICTED = {"pred", "preds", "prediction", "predictions", "predicted"}
DERIVED = {"error", "err", "residual", "resid", "loss", "confidence", "conf", "correct", "diff"}
DERIVED |= {"margin", "entropy", "uncertainty", "std", "threshold"}
MODELS = {"model", "clf", "classifier", "tree", "dt", "forest", "rf", "svm", "svc", "knn", "nn"}
MODELS |= {"bayes", "nb", "lr", "logistic", "ridge", "mlp", "xgb", "lgb", "lgbm", "rule", "stump"}
_TEST = {"test", "sub", "submission", "submissions"}
_TRAINING = {"train", "training"}
_TRUE = {"y", "truth", "true", "ground", "label", "labels", "target", "targets"}
_ROLE_WORDS = OUT_OF_FOLD | _TEST | PREDICTED | PROBABLE | _TRAINING


def says(name: str, words: set[str]) -> bool:
    return not words.isdisjoint(words_of(name).split())


def truth_among(names: list[str]) -> str | None:
    """Find the column that is named like the truth. By its cells it looks like any model."""
    named = [name for name in names if words_of(name) in _TRUTH_NAMES]
    named.sort(key=lambda name: _TRUTH_NAMES.index(words_of(name)))
    return next(iter(named or filter(is_telling, names)), None)


def is_telling(name: str) -> bool:
    return words_of(name) in _TELLING_NAMES or bool(_TELLING_START.match(words_of(name)))


def bookkeeping_role(name: str) -> str | None:
    words = words_of(name)
    return next(
        (role for role, (_, usual) in BOOKKEEPING.items() if re.fullmatch(usual, words)), None
    )


def is_split(name: str, values: Collection[object]) -> bool:
    is_named = words_of(name) in ("split", "set", "subset", "partition")
    return is_named or (len(values) > 1 and all(str(each).lower() in SPLITS for each in values))


def role_of(file: str) -> str:
    """Tell a file's role by its name. One such as pred_xgb may be about "either" kind of row."""
    words = set(words_of(file).split())
    if words & _TRUE and words <= _TRUE | _TRAINING | OUT_OF_FOLD:
        return "truth"
    if words & _TRAINING and words <= _TRAINING | {"data", "set", "fold", "folds"}:
        return "truth"
    if words & _TEST and not words & OOF:
        return "sample" if key_of(file) == "sample" else "test"
    if words & FEATURES and not words & (OOF | PREDICTED | PROBABLE):
        return "unknown"
    if words & (OUT_OF_FOLD | _TRAINING):
        return "out-of-fold"
    return "either" if words & PREDICTED else "unknown"


def model_name(name: str) -> str:
    """Take the xgb out of oof_xgb_probs."""
    pieces = re.split(r"([_\-\s]+)", name)
    kept = zip(pieces[::2], [*pieces[1::2], ""], strict=True)
    return "".join(word + gap for word, gap in kept if word.lower() not in _ROLE_WORDS).strip("_- ")


def key_of(name: str) -> str:
    """Reduce a name to what a model's two files or columns have in common."""
    return " ".join(word for word in words_of(name).split() if word not in _ROLE_WORDS)


def _label_pattern(label: str, labels: list[str]) -> re.Pattern[str]:
    """Match a class within a name, signs included: a_<=50K, P(very_good) or m0."""
    pieces = re.split(r"(?<=[^\W_])[ _.-]+(?=[^\W\d_])", label)
    before = r"(?<![\d])" if label[0].isdigit() else r"(?<![^\W\d_])" if label[0].isalpha() else ""
    after = r"(\.0)?(?!\d)" if label[-1].isdigit() else r"(?![^\W\d_])"
    case = re.IGNORECASE if len({each.lower() for each in labels}) == len(labels) else re.NOFLAG
    return re.compile(before + "[ _.-]*".join(map(re.escape, pieces)) + after, case)


def groups_of(columns: Sequence[str], labels: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield the sets of columns whose names differ only in a label, in the order of the labels."""
    by_stem: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for place, label in enumerate(labels):
        pattern = _label_pattern(label, labels)
        for name, found in ((own, each) for own in columns for each in pattern.finditer(own)):
            sides = name[: found.start()], name[found.end() :]
            by_stem[tuple(side.strip(" _.:=()[]") for side in sides)].setdefault(place, name)
    for stem, members in by_stem.items():
        if len(set(members.values())) == len(labels):
            yield "_".join(filter(None, stem)).strip("-"), tuple(members.values())


def class_in(name: str, labels: list[str]) -> tuple[int | None, bool]:
    """Find the class that a name ends in, and whether it is surely meant as one, as in prob_no."""
    for place in sorted(range(len(labels)), key=lambda each: -len(labels[each])):
        for found in _label_pattern(labels[place], labels).finditer(name):
            before, after = words_of(name[: found.start()]).split(), words_of(name[found.end() :])
            if not after or after in PROBABLE:
                return place, bool(after) or set(before[-1:]) <= PROBABLE | {"p", "class"}
    return None, False
