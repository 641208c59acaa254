import pytest

from pruning.comparison.axes import MOST_VALUES, Axis, sweepable, variants
from pruning.errors import InputError
from pruning.experiment.runner import Runner
from pruning.experiment.settings import Settings
from pruning.methods.greedy import MEASURE
from pruning.methods.registry import METHODS, find_method
from pruning.parameters import LABEL_NOISE, MODELS
from pruning.search.parameters import ALPHA, DIRECTION, SIZE

PARAMETERS = list(dict.fromkeys(p for row in METHODS.values() for p in sweepable(row).values()))


@pytest.mark.parametrize("models", [2, 250, 2000])
@pytest.mark.parametrize("parameter", PARAMETERS, ids=lambda parameter: parameter.name)
def test_every_parameter_suggests_values_that_survive_a_link(parameter, models):
    axis = Axis.suggested(parameter, Settings(models=models))
    assert 2 <= len(set(axis.labels)) == len(axis.values) <= MOST_VALUES
    assert Axis.parse(parameter, str(axis)) == axis


def test_the_parameters_come_from_the_method():
    assert {"o", "size", "measure", "label_noise"} <= sweepable(METHODS["BTMAR"]).keys()
    assert "alpha" in sweepable(METHODS["EPRL"])
    assert not {"direction", "size", "seed"} & sweepable(METHODS["EPRL"]).keys()


def test_the_values_suggested_for_a_share_stop_at_one():
    rho = METHODS["DREP"].parameter("rho")
    assert Axis.suggested(rho, Settings()).values == (0.125, 0.25, 0.5, 1)


def test_typed_values_are_tidied():
    assert Axis.parse(MODELS, " 50;10  20, 10,").values == (10, 20, 50)
    sizes = Axis.parse(SIZE, "1.0, 1, first-peak")
    assert (sizes.labels, sizes.is_numeric) == (["100%", "1", "first-peak"], False)
    assert Axis.parse(ALPHA, "auto, 0").labels == ["auto", "0"]


@pytest.mark.parametrize("text", ["", "0.9", "nan", "lots", "0.1," * 13])
def test_bad_values_are_refused(text):
    with pytest.raises(InputError, match=r"from (0.0 to 0.5|1 to 12)"):
        Axis.parse(LABEL_NOISE, text)


def test_greedy_parts_change_the_method_and_chosen_options_follow():
    base = Settings().with_any_of("FTMAR", {"size": 3, "o": 0.1})
    found = variants(base, [Axis(MEASURE, ("mar", "rms")), Axis(DIRECTION, ("backward",))])
    assert [(one.method, dict(one.options)) for one in found.values()] == [
        ("BTMAR", {"size": 3, "voting": "plurality", "o": 0.1}),
        ("BTRMS", {"size": 3, "voting": "soft"}),
    ]


def test_only_a_parameter_of_the_library_needs_another_library():
    runner, base = Runner(), Settings().with_any_of("FSFSD", {})
    for parameter, libraries in [(SIZE, 1), (MEASURE, 1), (LABEL_NOISE, 6)]:
        found = variants(base, [Axis.suggested(parameter, base)])
        assert len(set(map(runner.key, found.values()))) == libraries


def test_a_yes_or_no_value_is_named_with_its_parameter():
    axis = Axis(find_method("FSPRI").parameter("focus"), (False, True))
    assert list(map(axis.phrase, axis.labels)) == [
        "focus on close votes No",
        "focus on close votes Yes",
    ]
