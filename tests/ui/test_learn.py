import pytest

import pruning
from pruning.lessons.course import LESSONS
from pruning.ui.shell import runs
from tests.lessons.prepared import prepared
from tests.ui.driving import explored, open_app, taught

MOVED = {
    "voting": ("correlation", 0.3, 0.3),
    "boundary": ("boundary_step", 7, 6),
    "lattice": ("lattice_step", 8, 7),
    "measures": ("lesson_measure", "con", "con"),
    "overfitting": ("scored_on", "tiny", "tiny"),
    "ties": ("tie_rule", "smallest-peak", "smallest-peak"),
    "shrinking": ("kept_trees", "5", "5"),
    "agent": ("agent_step", 30, 29),
}
CHALLENGE = {"lesson": "challenge", "dataset": "glass"}


def words(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_at_its_link_and_leads_to_explore_in_that_state(name):
    parameter, value, position = MOVED[name]
    app = open_app("learn", **{parameter: value})
    assert not app.warning
    assert (app.query_params["lesson"], app.query_params[parameter]) == (name, str(value))

    reading = prepared(name).read(position)
    explore = open_app(**taught(app)["page"]["states"][str(value)]["query"])
    assert not explore.warning
    expected = runs.runner().run(reading.settings)
    assert expected.settings.as_query().items() <= explore.query_params.items()
    assert explore.query_params.get("step") == (reading.step and str(reading.step))
    assert explored(explore)["answer"]["record"]["pruned"]["size"] == expected.size


@pytest.mark.parametrize(
    "bad",
    [
        {"lesson": "juggling"},
        {"shape": "cube"},
        {"correlation": 0.33},
        {"lattice_step": 11, "lesson": "lattice"},
    ],
)
def test_a_malformed_link_falls_back_and_says_so(bad):
    app = open_app("learn", **bad)
    assert f"link's {next(iter(bad))} is not valid" in words(app.warning)
    assert taught(app)["page"]["figures"]


def test_learn_opens_on_the_playground_whatever_the_sidebar_says():
    page = taught(open_app("learn", dataset="glass", seed=5, mixing="0.4"))["page"]
    search = pruning.Experiment("rings", "small", overlap=0.4).run()
    [state] = page["states"].values()
    assert f"{search.test_accuracy:.1%}" in state["prompts"][-1]["done"]


def test_a_released_link_to_the_challenge_opens_its_picks_in_explore():
    app = open_app("learn", **CHALLENGE, picks="ECA", test_set="revealed", metric="log_loss")
    picked = pruning.Experiment("glass", "homogeneous", 12).run("HAND", picked=[0, 2, 4])
    message = explored(app)
    assert message["answer"]["record"]["pruned"]["test"] == picked.test_accuracy
    assert (message["view"]["view"], message["view"]["test_set"]) == ("models", "revealed")
    assert [pin.split("~")[0] for pin in message["view"]["pins"].split(",")] == [
        "FSACC",
        "EPRL",
        "OPT",
    ]
    assert "test_set" not in explored(open_app("learn", **CHALLENGE, picks="ECA"))["view"]
