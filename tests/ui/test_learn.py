from urllib.parse import parse_qsl

import pytest

from pruning.lessons.course import LESSONS
from pruning.ui.shell import runs
from tests.lessons.prepared import prepared, reveal
from tests.ui.driving import explored, open_app, played, settle

MOVED = {
    "voting": ("correlation", 0.3, 0.3),
    "boundary": ("boundary_step", 7, 6),
    "lattice": ("lattice_step", 8, 7),
    "measures": ("lesson_measure", "con", "con"),
    "overfitting": ("scored_on", "tiny", "tiny"),
    "ties": ("tie_rule", "smallest-peak", "smallest-peak"),
    "shrinking": ("kept_trees", "5", "5"),
}
CHALLENGE = {"lesson": "challenge", "dataset": "glass"}


def words(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def press(app, label):
    return settle(next(button for button in app.button if button.label == label).click().run())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_at_its_link_and_leads_to_explore_in_that_state(name):
    parameter, value, position = MOVED[name]
    app = open_app("learn", lesson=name, **{parameter: value})
    assert app.get("plotly_chart") or played(app)
    assert not app.warning
    assert app.query_params[parameter] == str(value)

    reading, [link] = prepared(name).read(position), app.get("page_link")
    assert link.proto.page == "./"
    explore = open_app(**dict(parse_qsl(link.proto.query_string)))
    assert not explore.warning
    expected = runs.runner().run(reading.settings)
    assert expected.settings.as_query().items() <= explore.query_params.items()
    assert explore.query_params.get("step") == (reading.step and str(reading.step))
    assert explored(explore)["answer"]["record"]["pruned"]["size"] == expected.size


@pytest.mark.parametrize(
    "bad",
    [
        {"lesson": "juggling"},
        {"correlation": 0.33},
        {"lattice_step": 11, "lesson": "lattice"},
        {"picks": "AZ"} | CHALLENGE,
        {"test_set": "yes"} | CHALLENGE,
    ],
)
def test_a_malformed_link_falls_back_and_says_so(bad):
    app = open_app("learn", **bad)
    assert f"link's {next(iter(bad))} is not valid" in words(app.warning)
    assert app.get("plotly_chart") or played(app)


def test_a_guess_is_marked_and_next_opens_the_following_lesson():
    app = open_app("learn")
    assert "independent voters reach" not in words(app.markdown)
    assert "Not so." in words(app.radio("widget-guess-voting").set_value(0).run().markdown)
    assert "Right." in words(app.radio("widget-guess-voting").set_value(1).run().markdown)
    assert press(app, "Next: Fewer beat all").query_params["lesson"] == "boundary"
    assert app.radio("widget-guess-boundary").value is None
    app.query_params["lesson"] = "voting"
    assert "Right." in words(app.run().markdown)
    assert app.radio("widget-guess-voting").value == 1


def test_the_challenge_hides_the_test_set_until_asked_and_again_on_a_new_split():
    app, player = open_app("learn", **CHALLENGE, picks="ECA"), reveal("ACE").player
    assert app.metric[0].value == f"{player.evaluation_accuracy:.1%}"
    assert "You score" not in words(app.markdown)
    press(app, "Reveal the test set")
    assert f"You score **{player.test_accuracy:.1%}**" in words(app.markdown)
    press(app, "Play again on a new split")
    assert app.query_params["seed"] == "1"
    assert not {"picks", "test_set"} & set(app.query_params)


def test_a_test_set_that_was_seen_gives_no_second_try():
    app = press(open_app("learn", **CHALLENGE, picks="ACE"), "Reveal the test set")
    press(app, "Play again on a new split")
    settle(app.number_input("widget-seed").set_value(0).run())
    assert (app.query_params["picks"], app.query_params["test_set"]) == ("ACE", "revealed")
    del app.query_params["test_set"]  # As Back does.
    app.query_params["picks"] = "AC"
    assert "You score" in words(settle(app.run()).markdown)
    assert app.query_params["picks"] == "ACE"
