"""What one visitor has had made, the next is given."""

import threading

from pruning.experiment.runner import Runner
from pruning.explorer import searches
from pruning.ui.explore import inspector
from pruning.ui.shell import frame, runs
from tests.ui.driving import explored, open_app

LINK = {"dataset": "iris", "models": 25, "method": "BSCON"}


def test_a_second_visitor_repeats_no_search_sentence_or_chart(monkeypatch):
    monkeypatch.setattr(runs, "is_warm", lambda: True)
    first, repeated = open_app(**LINK), []
    costly = {
        Runner: ["run"],
        searches: ["described"],
        inspector: ["contest_of", "candidates_chart"],
    }

    def note(name, real):
        def noted(*given, **named):
            if threading.current_thread().name != "pruning-warm-up":
                repeated.append(name)
            return real(*given, **named)

        return noted

    for owner, names in costly.items():
        for name in names:
            monkeypatch.setattr(owner, name, note(name, getattr(owner, name)))
    assert explored(open_app(**LINK))["answer"] == explored(first)["answer"]
    assert repeated == []
    assert explored(open_app(**LINK, seed=913))["answer"] != explored(first)["answer"]
    assert "run" in repeated


def test_pages_take_turns_but_none_waits_for_ever(monkeypatch):
    monkeypatch.setattr(frame, "_TURNS", turns := threading.BoundedSemaphore(1))
    monkeypatch.setattr(frame, "_LONGEST_WAIT_SECONDS", 0.01)
    with frame.in_turn():
        with frame.in_turn():
            pass
        assert not turns.acquire(blocking=False)
    assert turns.acquire(blocking=False)
