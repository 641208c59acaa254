"""A move in plain sentences. They hold models' descriptions, so they are text, not Markdown."""

import numpy as np

from pruning.data.wording import counted
from pruning.explain.candidate_scores import Contest
from pruning.explain.move import Move
from pruning.search.measures.prices import PRICES
from pruning.search.voting import Vote

PICKED, HELPS = "You picked {}.", "It is right on {} of the ensemble's {}."
TWO_TIE = "Two members tie wherever they differ, so the score often dips until a third decides."
_MOST_LISTED = 4


def why(move: Move, contest: Contest | None) -> str:
    """Why this model moved, or else what happened."""
    if contest is None:
        return _what_happened(move)
    name, candidates = move.result.library.names[contest.winner], len(contest.ranked)
    extreme = "lowest" if contest.lowest_wins else "highest"
    extreme = f"joint {extreme}" if len(contest.tied) > 1 else extreme
    quantity = "score by your prices" if contest.measure is PRICES else contest.quantity
    if move.is_start:
        score = contest.write(contest.scores[contest.winner])
        return (
            f"{name} comes first: alone, it has the {extreme} {quantity} of the "
            f"{counted(candidates, 'model')}, {score}."
        )
    among = counted(candidates, "member" if move.is_removal else "candidate")
    if candidates == 1:
        reason = "it is the only candidate left"
    elif contest.judges_the_outcome:
        reason = f"of the {among}, that gives the ensemble the {extreme} {quantity}"
    else:
        reason = f"of the {among}, it has the {extreme} {quantity}"
    verb = "gets another vote" if move.before[contest.winner] else "joins"
    verb = "leaves" if move.is_removal else verb
    return f"{name} {verb}: {reason}. {_help_given(move, contest.winner)}{_of_two(move)}"


def unchanged(move: Move, step: int) -> str:
    """The words that go before a move's sentence at a later step that has changed nothing."""
    selection = move.result.selection
    if step == move.step:
        return ""
    unit = "episode" if selection.axis == "episode" else "step"
    since, now = selection.positions[[move.step, step]]
    return f"By {unit} {now:,}, nothing has changed since {unit} {since:,}. "


def tie_break(contest: Contest) -> str | None:
    """How a tie was settled, if there was one."""
    tied, hits = contest.tied, contest.move.result.library.evaluation.hits
    if len(tied) == 1:
        return None
    who = f"All {len(tied):,}" if len(tied) == len(contest.ranked) > 2 else f"{len(tied):,}"
    opening = f"{who} candidates have exactly this score."
    if contest.measure is None:
        return f"{opening} The one with the lowest number is taken."
    is_member = contest.move.before[tied] > 0
    if is_member.any() and not is_member.all():
        tied, opening = tied[is_member], f"{opening} Members come before newcomers."
    rule = f"The {'least' if contest.move.is_removal else 'most'} accurate of them is taken"
    if (level := np.count_nonzero(hits[tied] == hits[contest.winner])) > 1:
        rule += f", and as {level:,} tie for that too, the one with the lowest number"
    return f"{opening} {rule}."


def outcome(move: Move, rows: str) -> str:
    """What a move did on the "evaluation" or the "test" examples, by the result's metric too."""
    effect, result = getattr(move, rows), move.result
    before, after = (
        result.metric.write(result.steps[f"{rows}_{result.metric.name}"][step])
        for step in (move.step - 1, move.step)
    )
    change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    fixed, broken = counted(int(effect.fixed.sum()), "example"), effect.broken.sum()
    return f"it fixes {fixed} and breaks {broken:,}, and {result.metric.label} {change}"


def _help_given(move: Move, model: int) -> str:
    """What speaks for a model that joins, or against one that leaves."""
    rescues, _, lapses, shared = move.case_counts(model).tolist()
    mistakes = counted(rescues + shared, "mistake")
    if not rescues + shared:
        return f"The ensemble makes no mistake, and this model makes {lapses or 'none'}."
    if move.is_removal:
        return f"It shares {shared:,} of the ensemble's {mistakes}, and makes {lapses:,} more."
    return HELPS.format(f"{rescues:,}", mistakes)


def _of_two(move: Move) -> str:
    """The dip that every newcomer asks about."""
    vote = move.result.selection.combiner
    is_pair = move.after.sum() == 2 and isinstance(vote, Vote) and vote.is_plurality
    return f" {TWO_TIE}" if is_pair and move.after.max() == 1 else ""


def _what_happened(move: Move) -> str:
    selection, size = move.result.selection, int(np.count_nonzero(move.after))
    if move.is_by_hand:
        name = move.result.library.names[move.added[0]]
        help_given = "" if move.is_start else f" {_help_given(move, move.added[0])}{_of_two(move)}"
        return PICKED.format(name) + help_given
    if selection.axis == "episode":
        found = f"Episode {selection.positions[move.step]:,}"
        if move.is_start:
            return f"{found} gives the first subset on record, of {counted(size, 'model')}."
        gained = move.evaluation.fixed.sum() > move.evaluation.broken.sum()
        utility = "more accurate than" if gained else "as accurate as, and smaller than,"
        return f"{found} meets a subset {utility} the best before it: it {_changes(move)}."
    if not move.is_start:
        return f"From the previous step's ensemble, this one {_changes(move)}."
    everyone = size == len(move.after) > 1
    members = f"all {size:,} models" if everyone else counted(size, "model")
    if len(selection.ensembles) == 1:
        return f"This method takes {members} in one go."
    members = move.result.library.names[move.added[0]] if size == 1 else members
    return f"The search starts with {members}. Go to the next step to see its first move."


def _changes(move: Move) -> str:
    def listed(models: np.ndarray) -> str:
        if len(models) > _MOST_LISTED:
            return counted(len(models), "model")
        return ", ".join(move.result.library.names[model] for model in models)

    changes = {
        "adds": move.added[move.before[move.added] == 0],
        "drops": move.removed[move.after[move.removed] == 0],
        "gives more weight to": move.added[move.before[move.added] > 0],
        "gives less weight to": move.removed[move.after[move.removed] > 0],
    }
    return " and ".join(
        f"{verb} {listed(models)}" for verb, models in changes.items() if len(models)
    )
