"""Methods, or values of a parameter, side by side on the same seeds."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from pruning.comparison import paired
from pruning.comparison.run import PairedRun, Run, held, thinned
from pruning.comparison.scheduling import Refusal, splits
from pruning.experiment.settings import Settings
from pruning.library.members import group_members
from pruning.parameters import Choice, as_text
from pruning.search.metrics import ACCURACY, Metric

_MOST_CURVE_POINTS = 200
SCORES = ("test", "evaluation", "all_models", "best_single")
BAND_PERCENTILES = (10, 90)
Row = TypeVar("Row", bound=Run)


def quantity_choice(metric: Metric) -> Choice:
    """What a heat map shows. Links name the two scores after accuracy, whatever the metric."""
    labels = {
        "test_accuracy": f"Test {metric.label}",
        "evaluation_accuracy": f"Evaluation {metric.label}",
        "size": "Models kept",
        "optimism": "Evaluation against test",
    }
    purpose = "The number in each cell of the heat map, averaged over the seeds."
    return Choice("colour_by", "Colour by", purpose, "test_accuracy", labels)


class Curves(NamedTuple):
    """Mean scores along a search, and the band that holds the middle 80% of the runs."""

    positions: np.ndarray
    evaluation: np.ndarray
    test: np.ndarray
    evaluation_low: np.ndarray
    test_low: np.ndarray
    evaluation_high: np.ndarray
    test_high: np.ndarray

    @classmethod
    def of(cls, positions: np.ndarray, scores: Any) -> Curves:
        """From each run's evaluation and test score at each position."""
        low, high = np.percentile(scores, BAND_PERCENTILES, axis=0)
        return cls(positions, *np.mean(scores, axis=0).T, *low.T, *high.T)


@dataclass(frozen=True, eq=False)
class Contender(Generic[Row]):
    """The runs of one method, or of one value of a parameter, on one dataset."""

    name: str
    runs: tuple[Row, ...]
    metric: Metric

    @property
    def settings(self: Contender[PairedRun]) -> Settings:
        """The settings of its first run."""
        return self.runs[0].settings

    @property
    def seeds(self) -> int:
        return len({run.seed for run in self.runs})

    def each(self, quantity: str | Callable[[Row], float]) -> np.ndarray:
        """An attribute of a run, or a function of one, for each seed: the mean of its folds."""
        value = attrgetter(quantity) if isinstance(quantity, str) else quantity
        _, seed = np.unique([run.seed for run in self.runs], return_inverse=True)
        return np.bincount(seed, np.array(list(map(value, self.runs)), float)) / np.bincount(seed)

    def mean(self, quantity: str | Callable[[Row], float]) -> float:
        # Rounded, so that equal counts tie whatever order they were added in.
        return round(float(self.each(quantity).mean()), 14)

    def deviation(self) -> float:
        """The standard deviation of its test score between seeds, or NaN if there is only one."""
        return float(np.std(self.each("test"), ddof=1)) if self.seeds > 1 else np.nan

    @property
    def utility(self) -> float:
        """Its mean test score, turned so that higher is better."""
        return round(self.metric.sign * self.mean("test"), 12)

    @property
    def words(self: Contender[PairedRun]) -> str:
        """Its name, spelled out if that is a method's."""
        method = self.settings.parts.method
        is_method = self.name == method.name or self.name.startswith(f"{method.name} ")
        return f"{method.words} ({self.name})" if is_method else self.name

    def gap_from(self: Contender[PairedRun], other: Contender[PairedRun]) -> paired.Gap:
        ours, theirs = ([run.samples for run in each.runs] for each in (self, other))
        settings = self.settings
        test_share = 1 / settings.fold[1] if settings.fold else settings.test_share
        test_share = 0 if settings.is_generated else test_share if settings.can_train else 0.5
        if self.metric == ACCURACY:
            return paired.gap(ours, theirs, test_share)
        differences = [a.test - b.test for a, b in zip(self.runs, other.runs, strict=True)]
        return paired.resampled_gap(np.array(differences), np.subtract(ours, theirs), test_share)

    @property
    def best_possible(self: Contender[PairedRun]) -> float | None:
        """The score that no classifier can expect to pass, where that is known."""
        return self.settings.best_accuracy if self.metric == ACCURACY else None

    def describe_size(self) -> str:
        size = f"{self.mean('size'):,.1f}".removesuffix(".0")
        return f"{size} model" if size == "1" else f"{size} models"

    @property
    def has_curve(self) -> bool:
        return any(len(run.positions) > 1 for run in self.runs)

    def curves(self) -> Curves:
        """The mean and the spread over its runs. A method that does not search is one point."""
        if not self.has_curve:
            return self.point("size")
        runs = [run for run in self.runs if run.positions]
        at = thinned(np.concatenate([run.positions for run in runs]), _MOST_CURVE_POINTS)
        both = (
            held(r.positions, np.transpose([r.evaluation_curve, r.test_curve]), at) for r in runs
        )
        return Curves.of(at, list(both))

    def point(self, cost: str) -> Curves:
        """Its chosen ensembles as a curve of one point, at their mean "size" or "microseconds"."""
        return Curves.of(np.array([self.mean(cost)]), [[(r.evaluation, r.test)] for r in self.runs])

    def against(self: Contender[PairedRun], cost: str) -> Curves:
        """Its curves along "size" or "microseconds", or its point if it searches along neither."""
        axes = {run.axis for run in self.runs}
        if not (self.has_curve and axes in ({cost}, {"size"})):
            return self.point(cost)
        curves = self.curves()
        if axes == {cost}:
            return curves
        times = [held(run.positions, run.time_curve, curves.positions) for run in self.runs]
        return curves._replace(positions=np.mean(times, axis=0))


class Judgement(NamedTuple):
    gap: paired.Gap
    verdict: paired.Verdict


@dataclass(frozen=True, eq=False)
class Comparison:
    """The contenders that have results, on the seeds that all of them have finished."""

    entries: dict[str, Contender[PairedRun]]
    refusals: Mapping[str, str]  # Why a contender, or a seed of them all, could not be run.

    @classmethod
    def of(
        cls,
        variants: Mapping[str, Settings],
        seeds: Sequence[int],
        outcomes: Mapping[Settings, PairedRun | Refusal],
    ) -> Comparison:
        cells = {name: splits(variant, seeds) for name, variant in variants.items()}
        found = {name: list(map(outcomes.get, own)) for name, own in cells.items()}
        runs, refusals = {}, {}
        for name, own in found.items():
            made = {at: run for at, run in enumerate(own) if isinstance(run, PairedRun)}
            reasons = {at: why for at, why in enumerate(own) if isinstance(why, str)}
            # One that fails alone must not cost the others their seeds.
            lost = [at for at in reasons if all(isinstance(o[at], str) for o in found.values())]
            if faults := [why for at, why in reasons.items() if not made or at not in lost]:
                refusals[name] = faults[0]
            elif made:
                runs[name] = made
                refusals |= {f"seed {cells[name][at].seed}": reasons[at] for at in lost}
        shared = [at for at in next(iter(runs.values()), ()) if all(at in m for m in runs.values())]
        entries = {
            name: Contender(name, tuple(made[at] for at in shared), variants[name].parts.metric)
            for name, made in runs.items()
            if shared
        }
        return cls(entries, refusals)

    def only(self, names: Mapping[str, str]) -> Comparison:
        """Some of the entries, each renamed from its key in `names` to its value."""
        kept = {new: self.entries[old] for old, new in names.items() if old in self.entries}
        return Comparison({name: replace(entry, name=name) for name, entry in kept.items()}, {})

    @property
    def first(self) -> Contender:
        return next(iter(self.entries.values()))

    @property
    def seeds(self) -> int:
        return self.first.seeds

    @property
    def metric(self) -> Metric:
        return self.first.metric

    def ranked(self) -> list[Contender]:
        """The best on the test rows first; of equals, the smallest."""
        return sorted(self.entries.values(), key=lambda entry: (-entry.utility, entry.mean("size")))

    def reference_for(self, wanted: str | None) -> str:
        """The entry that gaps are measured from: the one wanted if it has results, or the first."""
        return wanted if wanted in self.entries else self.first.name

    def against(self, reference: str) -> dict[str, Judgement]:
        """Every other entry's gap in test score from the reference's."""
        others = {name: entry for name, entry in self.entries.items() if name != reference}
        gaps = [entry.gap_from(self.entries[reference]) for entry in others.values()]
        verdicts = paired.verdicts(gaps, self.metric.sign)
        return dict(zip(others, map(Judgement, gaps, verdicts), strict=True))

    def standings(self, reference: str) -> dict[str, list[Any]]:
        """The means, gaps and verdicts as the columns of a table."""
        table = means(list(self.entries.values()), "size", "evaluation", "test")
        found = list(map(self.against(reference).get, self.entries))
        for index, name in enumerate(["gap", "gap_low", "gap_high", "p_value"]):
            table[name] = [one.gap[index] if one else None for one in found]
        return table | {"verdict": [str(one.verdict) if one else "reference" for one in found]}

    def headed(self, table: Mapping[str, Any]) -> dict[str, Any]:
        """A table whose scores say what they are: "test" becomes "test_accuracy"."""
        scores, metric = re.compile(f"^({'|'.join(SCORES)})(?=$|_low$|_high$)"), self.metric.name
        return {scores.sub(rf"\1_{metric}", name): column for name, column in table.items()}

    def pareto_front(self) -> list[Contender]:
        """The entries that no other beats on both size and test score, smallest first."""
        points = {entry: (entry.mean("size"), -entry.utility) for entry in self.entries.values()}
        front: list[Contender] = []
        for entry in sorted(points, key=points.__getitem__):
            last = points[front[-1]] if front else None
            if last is None or points[entry][1] < last[1] or points[entry] == last:
                front.append(entry)
        return front

    def describe_refusals(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.refusals.items():
            by_reason.setdefault(reason, []).append(name)
        return [f"Left out {', '.join(names)}: {reason}" for reason, names in by_reason.items()]

    def mix(self) -> tuple[list[str], np.ndarray, dict[str, np.ndarray]]:
        """The groups of models, their shares of the library, and of each entry's ensembles."""
        runs = [run for entry in self.entries.values() for run in entry.runs]
        names, groups = _groups(runs)

        def shares(group: np.ndarray) -> np.ndarray:
            return np.bincount(group, minlength=len(names)) / len(group)

        kept = {
            name: np.mean([shares(groups[run][run.kept]) for run in entry.runs], axis=0)
            for name, entry in self.entries.items()
        }
        return names, np.mean([shares(group) for group in groups.values()], axis=0), kept

    def describe(self) -> str:
        """What all the entries have in common, in words, for a caption."""
        settings = [entry.settings for entry in self.entries.values()]
        seeds = list(dict.fromkeys(run.seed for run in self.first.runs))
        span = ", ".join(map(str, seeds))
        if len(seeds) > 1 and seeds == list(range(seeds[0], seeds[-1] + 1)):
            span = f"{seeds[0]}–{seeds[-1]}"
        parts = [settings[0].dataset, f"seeds {span}" if seeds[1:] else f"seed {span}"]
        parts += [f"{fold[1]} folds"] if (fold := settings[0].fold) else []
        # A setting is named only if it is unusual, and every entry has it with the same value.
        ours, *theirs = map(_unusual, settings)
        shared = (item for item in ours.items() if all(item in own.items() for own in theirs))
        parts += [f"{name.replace('_', ' ')} {text}" for name, text in shared]
        first, *others = methods = list(dict.fromkeys(one.parts.method for one in settings))
        # The direction, evaluation set or measure that all of several greedy methods have.
        words, *more = (method.words.lower().split(" · ") for method in methods)
        common = [part for part in words if all(part in other for other in more)]
        return " · ".join([*parts, *(common if others else [first.name])])


def _unusual(settings: Settings) -> dict[str, str]:
    """The library, and the settings and options that do not have their defaults, as text."""
    usual = {each.name: each.default for each in settings.parameters}
    own = {k: v for k, v in settings.library_arguments.items() if k != "seed" and v != usual.get(k)}
    return {name: as_text(value) for name, value in (own | settings.changed_options).items()}


def means(entries: Sequence[Contender], *quantities: str) -> dict[str, list[Any]]:
    """The columns of a table with a row for each entry."""
    columns = {name: [entry.mean(name) for entry in entries] for name in quantities}
    return {"name": [entry.name for entry in entries], **columns}


def _groups(runs: Sequence[PairedRun]) -> tuple[list[str], dict[PairedRun, np.ndarray]]:
    """Put the models into groups that every seed's library shares."""
    libraries = {id(run.members): run.members for run in runs}
    members = [member for library in libraries.values() for member in library]
    names, group = group_members(members)
    ends = np.cumsum([len(library) for library in libraries.values()])
    by_library = dict(zip(libraries, np.split(group, ends[:-1]), strict=True))
    return names, {run: by_library[id(run.members)] for run in runs}
