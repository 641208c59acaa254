"""What a Comparison shows, in plain sentences."""

from statistics import median

from pruning.comparison.axes import Axis
from pruning.comparison.comparison import Comparison, Contender
from pruning.comparison.paired import Verdict
from pruning.comparison.savings import Savings
from pruning.data.wording import counted, named
from pruning.search.metrics import ACCURACY, Metric


def describe_seconds(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def describe_bytes(count: int) -> str:
    power = min(3, max(1, (len(str(count)) - 1) // 3))
    amount = count / 1000**power
    return f"{amount:.{int(amount < 100)}f} {'kMG'[power - 1]}B"


def leader(comparison: Comparison) -> str:
    best, metric = comparison.ranked()[0], comparison.metric
    tied = sum(entry.utility == best.utility for entry in comparison.entries.values()) - 1
    verb = f"has the best {metric.label}" if len(comparison.entries) > 1 else f"has {metric.label}"
    level = f", level with {counted(tied, 'other')}" if tied else ""
    return f"{best.words} {verb}: {_score(best)}{level}."


def gaps(comparison: Comparison, reference: str, axis: Axis | None = None) -> str:
    """Which methods, or values on an axis, differ from the reference by more than noise."""
    noun, called = ("values", axis.phrase(reference)) if axis else ("methods", reference)
    judged = comparison.against(reference)
    by_verdict = {v: [name for name in judged if judged[name].verdict == v] for v in Verdict}
    if not judged:
        return f"Add more {noun} to see whether they differ."
    if len(judged) > 1 and len(by_verdict[Verdict.NOISE]) == len(judged):
        return f"Every gap from {called} is within noise."
    clauses = [
        f"{named(names, noun)} {'is' if len(names) == 1 else 'are'} {verdict}"
        for verdict, names in by_verdict.items()
        if names
    ]
    return f"Against {called}: {'; '.join(clauses)}."


def resolution(comparison: Comparison, reference: str) -> str:
    """How large a gap these runs could have shown, if they show none. Otherwise nothing."""
    judged = comparison.against(reference).values()
    margins = [(gap.high - gap.low) / 2 for gap, _ in judged if gap.high > gap.low]
    if not margins or any(verdict != Verdict.NOISE for _, verdict in judged):
        return ""
    return (
        f"A gap would have had to be about {amount(comparison.metric, median(margins))} to be seen "
        "here, so a smaller one may be real."
    )


def amount(metric: Metric, difference: float) -> str:
    """The size of a gap in words, without its sign."""
    number = metric.write_gap(abs(difference)).removeprefix("+")
    return f"{number} points" if metric.is_share else number


def interval_kind(comparison: Comparison) -> str:
    """Which interval is shown, and how to read it."""
    (first, *others), seeds = comparison.first.runs, comparison.seeds
    if not others:
        how = "Agresti and Min" if comparison.metric == ACCURACY else "by the bootstrap"
        kind = (
            f"With one seed, intervals are paired over its {first.test_rows:,} test rows ({how})."
        )
    elif first.settings.is_generated:
        kind = (
            f"Each of the {seeds} seeds draws new rows, so they are independent, and intervals are "
            "those of the plain paired t."
        )
    else:
        kind = (
            f"Intervals are paired over {1 + len(others)} splits, and widened because those share "
            "rows (Nadeau and Bengio's corrected resampled t)."
        )
    if not others and first.settings.can_train:
        kind += " They leave out the luck of the training rows: add seeds to include it."
    return (
        f"{kind} “Within noise” means that the interval includes 0, not that the two are equal; "
        "“perhaps”, that it excludes 0 but would not after allowing for this many comparisons."
    )


def front(comparison: Comparison) -> str:
    names = [entry.name for entry in comparison.pareto_front()]
    return f"No method is both smaller and better than {named(names, 'methods', 'or')}."


def optimism(comparison: Comparison) -> str:
    most = max(comparison.entries.values(), key=lambda entry: entry.mean("optimism"))
    if most.mean("optimism") <= 0:
        return "Here no method does worse on the test rows than on the rows that guided it."
    tied = [
        e.name for e in comparison.entries.values() if e.mean("optimism") == most.mean("optimism")
    ]
    return (
        f"The evaluation set flatters {named(tied, 'methods')} most: "
        f"{most.name if tied[1:] else 'it'} scores "
        f"{most.metric.write(most.mean('evaluation'))} there, and "
        f"{most.metric.write(most.mean('test'))} on rows that it never saw."
    )


def saved(savings: Savings) -> str:
    pruned, everyone = savings.pruned, savings.all_models
    if pruned.models == everyone.models:
        return f"{savings.settings.method} keeps every model, and so saves nothing."
    return (
        f"With {pruned.models} of the {everyone.models} models, {savings.settings.method} needs "
        f"{_share(pruned.seconds / everyone.seconds)} of the time and "
        f"{_share(pruned.memory / everyone.memory)} of the memory. On seed "
        f"{savings.settings.seed} its accuracy is {pruned.test_accuracy:.1%}, and that of the same "
        f"library unpruned is {everyone.test_accuracy:.1%}."
    )


def effect(comparison: Comparison, axis: Axis) -> str:
    """The range of the test score across a parameter's values."""
    ranked, score = comparison.ranked(), f"test {comparison.metric.label}"
    best, worst = ranked[0], ranked[-1]
    if best is worst:
        return f"With {axis.phrase(best.name)}, {score} is {_score(best)}."
    if best.utility == worst.utility:
        return f"{axis.title}: {score} is {best.metric.write(best.mean('test'))} at every value."
    return (
        f"{axis.title}: {score} is best at {_level_with(best, comparison)} "
        f"and worst at {_level_with(worst, comparison)}."
    )


def _level_with(entry: Contender, comparison: Comparison) -> str:
    """Every value that has this entry's test score, and that score."""
    tied = [each.name for each in comparison.entries.values() if each.utility == entry.utility]
    score = entry.metric.write(entry.mean("test")) if tied[1:] else _score(entry)
    return f"{named(tied, 'values')} ({score})"


def _score(entry: Contender) -> str:
    return f"{entry.metric.write(entry.mean('test'))} with {entry.describe_size()}"


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{100 * share:.2g}%"
