"""The compiled greedy search.

Under every measure a model's usefulness is a sum of credits of the form "whoever voted for this
class on this example earns so much". Few credits change in a step, so a step lists the changes and
applies each to all models at once, along a row of the transposed votes. Under `fsd` and `mar` many
change, but nearly all by one amount, so those are counted in bit sets. Scores are integers, which
makes ties exact.
"""

from typing import NamedTuple

import numpy as np

from pruning.jit import kernel, subroutine
from pruning.search.bits import WORD, count_bits, list_bits, where_equal
from pruning.search.measures import Cases, Prices, Rule
from pruning.search.predictions import PredictionMatrix
from pruning.search.tally import Tally, cast, empty_tally, recount

# Rows are padded to this many models, so that their vector loops have no scalar remainder.
_ROW_WIDTH = 128
_INT8_ROOM = 127


class Goal(NamedTuple):
    """A measure and a direction, as numbers."""

    rule: int
    cases: np.ndarray  # (4, 3): `Cases` of `Points`
    target: int  # The margin target in hundredths.
    move: int  # +1 adds a model and -1 removes one.


class SearchState(NamedTuple):
    """A search under way."""

    votes: np.ndarray
    by_example: np.ndarray
    right_bits: np.ndarray  # (words, models): the examples that each model gets right.
    hits: np.ndarray
    tally: Tally
    inside: np.ndarray
    worth: np.ndarray  # What a right vote on each example is worth, as `credit` has it.
    credit: np.ndarray
    usefulness: np.ndarray
    change: np.ndarray  # Scratch space from here on.
    changed: np.ndarray
    pending: np.ndarray


def make_goal(rule: Rule, prices: Prices | None, move: int, o: float = 0.0) -> Goal:
    points = np.round(100 * np.array(prices.cases if prices else Cases())).astype(np.int32)
    # Only the proportions of prices matter, and small changes are the quickest to apply.
    return Goal(int(rule), points // (np.gcd.reduce(points.ravel()) or 1), round(100 * o), move)


def make_state(predictions: PredictionMatrix, inside: np.ndarray) -> SearchState:
    """The state of a search whose ensemble is the mask `inside`."""
    width = -(-predictions.models // _ROW_WIDTH) * _ROW_WIDTH
    words = -(-predictions.examples // WORD)
    worth, change, changed = np.zeros((3, words * WORD), dtype=np.int32)
    state = SearchState(
        predictions.votes,
        np.zeros((predictions.examples, width), dtype=predictions.votes.dtype),
        np.zeros((words, width), dtype=np.uint64),
        predictions.hits,
        empty_tally(predictions),
        inside.copy(),
        worth,
        np.zeros(width, dtype=np.int64),
        np.zeros(predictions.models, dtype=np.int64),
        change,
        changed.view(np.uint32),  # Unsigned indices skip Numba's check for negative ones.
        np.zeros(width, dtype=np.int8),
    )
    _set_up(state)
    return state


@kernel
def _set_up(state: SearchState) -> None:
    votes, by_example = state.votes, state.by_example
    models, examples = votes.shape
    for start in range(0, examples, WORD):  # A strip at a time stays in the processor's cache.
        strip, bits = by_example[start : start + WORD], state.right_bits[start // WORD]
        for model in range(models):
            row = votes[model, start : start + WORD]
            for example in range(len(row)):
                strip[example, model] = row[example]
        for example in range(len(strip)):
            row, truth = strip[example], state.tally.truth[start + example]
            for model in range(len(row)):
                bits[model] |= np.uint64(row[model] == truth) << np.uint64(example)
    for model in range(models):
        if state.inside[model]:
            cast(state.tally, votes[model], 1)
    recount(state.tally)


@kernel
def take_steps(state: SearchState, goal: Goal, moved: np.ndarray, hits_after: np.ndarray) -> None:
    """Make `len(moved)` moves, noting each one's model and the examples then right."""
    size = state.inside.sum()
    for step in range(len(moved)):
        score(state, goal, size)
        model = pick(state.usefulness, state.hits, state.inside, goal.move)
        state.inside[model] = goal.move > 0
        size += goal.move
        cast(state.tally, state.votes[model], goal.move)
        moved[step], hits_after[step] = model, recount(state.tally)


@subroutine
def pick(usefulness: np.ndarray, hits: np.ndarray, inside: np.ndarray, move: int) -> int:
    """The most useful outsider or the least useful member; accuracy, then order, settles ties."""
    best, best_score, best_hits = -1, move * usefulness[0], 0
    for model in range(len(inside)):
        value, right = move * usefulness[model], move * hits[model]
        better = (best < 0) | (value > best_score) | ((value == best_score) & (right > best_hits))
        if better & (inside[model] == (move < 0)):
            best, best_score, best_hits = model, value, right
    return best


@subroutine
def score(state: SearchState, goal: Goal, size: int) -> None:
    """Set every model's `usefulness`, up to terms that all models share."""
    per_credit, per_hit = 1, 0
    if goal.rule == Rule.ACCURACY.value:
        _credit_decisive_votes(state, goal.move)
    else:
        _credit_right_votes(state, goal, size)
    if goal.rule == Rule.MARGIN.value:
        # The part of the squared distance that depends on the model, scaled to whole numbers.
        per_credit, per_hit = 200, (size + goal.move) * goal.target - 100 * size
    usefulness, credit, hits = state.usefulness, state.credit, state.hits
    for model in range(len(usefulness)):
        usefulness[model] = per_credit * credit[model] + per_hit * hits[model]


@subroutine
def _credit_right_votes(state: SearchState, goal: Goal, size: int) -> None:
    """Update the credits under a measure that asks only whether a model is right."""
    if goal.rule == Rule.MARGIN.value:
        lost_base, lost_slope = won_base, won_slope = np.int32(size), np.int32(-1)
    else:
        lost_base, lost_slope = _worth_line(goal.cases[0], goal.cases[3], size)
        won_base, won_slope = _worth_line(goal.cases[1], goal.cases[2], size)
    lead, right, worth, change = state.tally.lead, state.tally.right, state.worth, state.change
    for example in range(len(lead)):
        won = lead[example] >= 0
        base, slope = (won_base if won else lost_base), (won_slope if won else lost_slope)
        new_worth = np.int32(base + slope * right[example])
        change[example], worth[example] = new_worth - worth[example], new_worth
    _apply_changes(state, _apply_usual_change(state, goal.move * abs(int(won_slope))))


@subroutine
def _worth_line(if_right: np.ndarray, if_wrong: np.ndarray, size: int) -> tuple[np.int32, np.int32]:
    """The points that a right vote gains over a wrong one, as a base and a slope in NT."""
    per_wrong = if_right[2] - if_wrong[2]
    base = if_right[0] - if_wrong[0] + per_wrong * size
    return np.int32(base), np.int32(if_right[1] - if_wrong[1] - per_wrong)


@subroutine
def _credit_decisive_votes(state: SearchState, move: int) -> None:
    """Count, for each model, the examples that its vote wins, less those that it loses."""
    truth, standing, right, lead = state.tally
    change, changed, by_example = state.change, state.changed, state.by_example
    for example in range(len(lead)):
        change[example] = (lead[example] == 0) | (lead[example] == -1)
    state.credit[:] = 0
    truth_decides = -1 if move > 0 else 0
    pending, room = state.pending, _INT8_ROOM
    count = 0
    for word in range(len(state.right_bits)):
        count = list_bits(where_equal(change, word, 1), word, changed, count)
    for position in range(count):
        example = changed[position]
        if lead[example] == truth_decides:
            _add_row(pending, by_example[example], truth[example], np.int8(1))
        else:
            top, leaders = right[example] - lead[example], 0
            for label in range(len(standing)):
                leaders += standing[label, example] == top
            # Taking a vote from one of two leaders that are level changes nothing.
            for label in range(len(standing) if move > 0 or leaders == 1 else 0):
                if standing[label, example] == top:
                    _add_row(pending, by_example[example], truth.dtype.type(label), np.int8(-1))
        room -= 1
        if not room:
            room = _settle(state.credit, pending)
    _settle(state.credit, pending)


@subroutine
def _apply_usual_change(state: SearchState, usual: int) -> int:
    """Apply the changes of this amount. Lists the others in `changed`, and returns how many."""
    change, changed, credit, count = state.change, state.changed, state.credit, 0
    for word in range(len(state.right_bits)):
        others = ~where_equal(change, word, 0)
        if usual:
            alike, right_bits = where_equal(change, word, usual), state.right_bits[word]
            others &= ~alike
            for model in range(len(credit)):
                credit[model] += usual * count_bits(right_bits[model] & alike)
        count = list_bits(others, word, changed, count)
    return count


@subroutine
def _apply_changes(state: SearchState, count: int) -> None:
    # Small changes gather in one byte a model, eight times as many to a vector instruction.
    change, changed, by_example = state.change, state.changed, state.by_example
    truth, credit, pending, room = state.tally.truth, state.credit, state.pending, _INT8_ROOM
    for position in range(count):
        example = changed[position]
        amount = change[example]
        if abs(amount) > _INT8_ROOM:
            _add_row(credit, by_example[example], truth[example], np.int64(amount))
            continue
        if abs(amount) > room:
            room = _settle(credit, pending)
        _add_row(pending, by_example[example], truth[example], np.int8(amount))
        room -= abs(amount)
    _settle(credit, pending)


@subroutine
def _add_row(totals: np.ndarray, votes: np.ndarray, label: np.integer, amount: np.integer) -> None:
    zero = totals.dtype.type(0)
    for model in range(len(totals)):
        totals[model] += amount if votes[model] == label else zero


@subroutine
def _settle(credit: np.ndarray, pending: np.ndarray) -> int:
    """Move `pending` into `credit`, and return the room that it has again."""
    for model in range(len(credit)):
        credit[model] += pending[model]
        pending[model] = 0
    return _INT8_ROOM
