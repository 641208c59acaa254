"""Searches as the explorer's script takes them: each one's record, its axes and its sentences."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pruning.charts.run.axes import SCALE, evaluation_name, position_axis, score_range
from pruning.charts.run.record import RoundedBand, SearchRecord, write_interval
from pruning.experiment.result import Result
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.explain.story import story
from pruning.explorer.models import members_of, with_models
from pruning.explorer.pins import write_pin
from pruning.explorer.words import CARD_HELP
from pruning.export.naming import file_name
from pruning.methods.registry import PAPER_VARIANTS
from pruning.progress import Progress
from pruning.search.metrics import ACCURACY, intervals
from pruning.search.parameters import PEAKS, SIZE

Search = dict[str, Any]

# In models² × examples. Ten searches of this size take about a second.
_MOST_WORK_UNASKED = 2e8


def described(
    result: Result,
    sentences: Mapping[int, str] | None = None,
    stops: Mapping[str, int] | None = None,
    every_size: bool = False,
) -> Search:
    """`stops` are the steps that other size rules keep. Those have their intervals too."""
    record, settings, stops = SearchRecord(result), result.settings, dict(stops or {})
    is_cheap = every_size and result.metric == ACCURACY  # The others need a bootstrap for each.
    cuts = range(len(record.moves)) if is_cheap else {record.chosen, *stops.values()}
    return {
        "query": settings.as_query(in_full=True),
        "pin": write_pin(settings, with_size=False),
        "record": record,
        "axes": {scale: position_axis(record, scale) for scale in SCALE.labels},
        "range": score_range(record),
        "is_nested": result.ranking is not None,
        "stops": stops,
        "intervals": {step: _interval(result, step) for step in cuts},
        "sentences": sentences or {},
        "score_name": f"test {record.metric_label}",
        "cards": _cards(result, record.weak_models),
        "summary": _summary(result),
        "notes": _notes(result),
        "caption_without_size": _unsized(settings).describe(),
        "file_stem": file_name(record.name, "").rstrip("."),
        "evaluation_name": evaluation_name(record),
    } | members_of(result)


def answer(runner: Runner, result: Result, progress: Progress) -> str:
    """The search on screen, told in full and packed."""
    search = described(result, sentences_of(runner, result, progress))
    return pack_searches([with_models(search, result, progress)])


def pinned(results: Iterable[Result]) -> str:
    """The runs that a view pins, packed."""
    return pack_searches(map(described, results))


def sentences_of(runner: Runner, result: Result, progress: Progress) -> dict[int, str]:
    """The sentences of a search. All but one are the same wherever its size cuts it."""
    key = "story", runner.key(result.settings), _unsized(result.settings), result.method.fingerprint
    whole = runner.cache.get(key, partial(story, result, progress=progress), progress)
    return whole | story(result, {result.selection.chosen} - whole.keys())


def stops_of(runner: Runner, result: Result) -> dict[str, int]:
    """The step that each rule of peaks keeps."""
    options = dict(result.settings.options)

    def stop(rule: str) -> int:
        settings = result.settings.with_method(result.method, **options | {SIZE.name: rule})
        return (result if settings == result.settings else runner.run(settings)).selection.chosen

    return {rule: stop(rule) for rule in PEAKS if SIZE in result.method.parameters}


def ready(runner: Runner, setup: Settings, progress: Progress) -> str:
    """The study's variants on each library that is trained, if that takes a moment, packed.

    Each has the sentence of its result alone. A host tells the whole search once it is on screen.
    """

    def briefly(settings: Settings) -> Search:
        progress.check()
        stops = stops_of(runner, result := runner.run(settings))
        search = described(result, story(result, set(stops.values())), stops)
        return with_models(search, result, progress) if settings is first else search

    by_set: dict[str, list[Settings]] = {}
    for settings in variants(setup):
        by_set.setdefault(settings.need.evaluation_set, []).append(settings)
    packs = []
    for first, *rest in (group for group in by_set.values() if runner.is_trained(group[0])):
        library = runner.train(first, progress=progress)
        if len(library) ** 2 * library.evaluation.examples <= _MOST_WORK_UNASKED:
            pack = partial(pack_searches, map(briefly, [first, *rest]))
            packs.append(runner.cache.get((runner.key(first), first, "ready"), pack, progress))
    return " ".join(packs)


def variants(setup: Settings) -> list[Settings]:
    return list(filter(can_run, map(setup.with_method, PAPER_VARIANTS)))


def can_run(settings: Settings) -> bool:
    """A table of predictions has only its selection set."""
    return settings.can_train or settings.need.evaluation_set == "S"


def pack_searches(searches: Iterable[Search]) -> str:
    """A band of random orders or a wall of models serves many searches, so each is stored once."""
    bands: list[RoundedBand | None] = []
    slim, walls = [], {}
    for search in map(dict, searches):
        if wall := search.pop("wall", None):
            walls[search["library"]] = wall
        if (band := search["record"].chance) not in bands:
            bands.append(band)
        slim.append(search | {"record": vars(search["record"]) | {"chance": bands.index(band)}})
    return packed({"bands": bands, "walls": walls, "searches": slim})


def packed(value: object) -> str:
    """Compressed JSON, in letters that are safe in any page or script."""
    text = json.dumps(value, default=vars, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _unsized(settings: Settings) -> Settings:
    return replace(settings, options=tuple(o for o in settings.options if o[0] != SIZE.name))


def _interval(result: Result, step: int) -> dict[str, Any]:
    selection = result.selection
    ensemble = 1 * selection.ensembles[step], selection.combiner
    low, high = intervals.interval(result.metric, result.library.test, *ensemble)
    text = write_interval(result.metric, low, high)
    return {"low": round(low, 4), "high": round(high, 4), "text": text}


def _cards(result: Result, weak: int) -> Sequence[dict[str, str | None]]:
    remark = f"{weak:,} {'is' if weak == 1 else 'are'} no better than guessing"
    remarks = {"All models": remark} if weak else {}
    rows = result.library.test.examples
    return [
        {"name": name, "help": words.format(rows=rows), "remark": remarks.get(name)}
        for name, words in CARD_HELP.items()
    ]


def _summary(result: Result) -> str:
    method = result.method
    subject = method.measure.title if method.measure else method.name
    return f"{subject} · {method.summary}" if method.summary else ""


def _notes(result: Result) -> list[str]:
    notes = list(result.notes)
    if (sizing := result.selection.sizing) and sizing.label != result.metric.label:
        notes.append(f"The peak that sets the size is that of {sizing.label}, which is not drawn.")
    return notes
