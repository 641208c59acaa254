"""What each parameter that a study varies does, across its datasets."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pruning.comparison.axes import ALSO_CHANGES
from pruning.comparison.paired import LEVEL
from pruning.comparison.ranks import compare, rank
from pruning.data.wording import counted, named
from pruning.library.registry import LIBRARY
from pruning.parameters import MODELS, TEST_SHARE, as_text
from pruning.search.metrics import Metric
from pruning.study.study import Study
from pruning.study.tables import Tables, mean_table

_CAVEATS = ALSO_CHANGES | {
    MODELS.name: "each size is its own grid of models; vary subset to change the size alone",
    "subset": ALSO_CHANGES[MODELS.name],
    TEST_SHARE.name: "the training set shrinks as this grows",
}


@dataclass(frozen=True, eq=False)
class Effect:
    """One parameter, with all else fixed as `series` says. A row a dataset, a column a value."""

    parameter: str
    series: str
    values: tuple[Any, ...]
    scores: pd.DataFrame
    sizes: pd.DataFrame
    metric: Metric
    caption: str

    @property
    def words(self) -> str:
        return in_words(self.parameter).replace("_", " ")

    @property
    def title(self) -> str:
        return f"Effect of {self.words} on {in_words(self.series)}"

    @property
    def caveat(self) -> str:
        """What else changes with the parameter."""
        return _CAVEATS.get(self.parameter, "")

    @property
    def decimals(self) -> int:
        """Those that its summary is shown with."""
        return 2 if self.metric.is_share else 3

    def summary(self) -> pd.DataFrame:
        """A row a value: its means over the datasets."""
        return mean_table(self.metric, self.scores, self.sizes).rename_axis(
            in_words(self.parameter)
        )

    def describe(self) -> str:
        """The range of the effect, and whether Friedman's test tells the values apart."""
        means, write = self.scores.mean(), self.metric.write
        places = rank(self.metric.sign * means.to_frame().T).iloc[0]
        best, worst = (list(places.index[places == end]) for end in (places.min(), places.max()))
        words = f"Mean {self.metric.label} is {write(means[best[0]])}"
        if best == worst:
            return f"{words} at every value."
        words += f" at {named(best, 'values')}, the best, "
        words += f"and {write(means[worst[0]])} at {named(worst, 'values')}."
        if len(self.scores) < 2:
            return words
        p_value = compare(self.metric.sign * self.scores).p_value
        found = "The values differ" if p_value < LEVEL else "No difference is shown"
        return f"{words} {found} across the datasets (Friedman's test, p = {p_value:.2g})."


def in_words(label: str) -> str:
    """A label, with the settings file's "subset" called what Sweep calls it."""
    return re.sub(r"^subset$|\bsubset(?==)", "library size", label)


def effects(study: Study) -> list[Effect]:
    """One for each parameter, and each set of runs that differ in that parameter alone."""
    runs = [(library, method) for library in study.plan.libraries for method in library.methods]
    groups: dict[tuple[str, str, Any], dict[str, Any]] = defaultdict(dict)
    for library, method in runs:
        given = library.in_full | {**method.options}
        texts = {name: as_text(value) for name, value in given.items()}
        for name in (name for name in given if name != LIBRARY.name):
            others = tuple(item for item in texts.items() if item[0] != name)
            groups[name, method.method, others][texts[name]] = given[name], library, method
    varied = {key: found for key, found in groups.items() if len(found) > 1}
    libraries = {library.arguments[LIBRARY.name] for library in study.plan.libraries}
    telling = {name for name, *_ in varied} | ({LIBRARY.name} if len(libraries) > 1 else set())
    found = (_effect(study, *key, telling, group) for key, group in varied.items())
    return [effect for effect in found if len(effect.scores)]


def _effect(
    study: Study, name: str, method: str, others: Any, telling: set[str], group: dict[str, Any]
) -> Effect:
    tables = {
        text: Tables(study, library.label, (entry.label,))
        for text, (_, library, entry) in group.items()
    }
    scores, sizes = (
        pd.DataFrame({text: getattr(one, what).iloc[:, 0] for text, one in tables.items()}).dropna()
        for what in ("scores", "size")
    )
    options = next(iter(group.values()))[2].options
    fixed = [f"{key}={text}" for key, text in others if key in telling or key in options]
    values = tuple(value for value, *_ in group.values())
    caption = f"{study.plan.name} · {counted(len(scores), 'dataset')}"
    return Effect(
        name, " ".join([method, *fixed]), values, scores, sizes, study.plan.scored_by, caption
    )
