"""Every link of the manual opens without a complaint, and those of the lecture make their point."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

import pruning
from pruning.experiment.runner import Runner
from pruning.lessons import playground
from pruning.paths import APP_ROOT
from tests.lessons.prepared import prepared
from tests.ui.driving import open_app

MANUAL = "".join(
    (APP_ROOT / "docs" / name).read_text("utf-8") for name in ("teaching.md", "pages.md")
)
LINKS = re.findall(r"(?:localhost:8501|`)/(\w*)\?([^)`]+)", MANUAL)


@pytest.mark.parametrize(("page", "query"), LINKS)
def test_a_link_of_the_manual_is_understood_in_full(page, query):
    link = dict(parse_qsl(query))
    quick = {"seeds": 1, "models": 20} if page in ("compare", "sweep") else {}
    app = open_app(page, **link | quick)
    drawn = {each.proto.component_name for each in app.get("bidi_component")}
    assert drawn & {"chart", "lesson", "explorer"}
    assert not app.warning
    assert not app.error
    is_redirected = link.get("lesson") == "challenge"
    assert ({"picked"} if is_redirected else link.keys()) <= app.query_params.keys()


def test_the_short_classes_trio_beats_its_best_member_and_all_the_models():
    search = Runner().run(playground.settings_of(*(each.default for each in playground.CONTROLS)))
    assert search.selected.tolist() == [
        int(n) for n in re.search(r"(\d+), (\d+) and (\d+) work", MANUAL).groups()
    ]
    assert search.test_accuracy > search.all_models.test_accuracy > search.best_single.test_accuracy


def test_voting_helps_only_as_far_as_mistakes_differ():
    lesson = prepared("voting")
    crowds = [lesson.curve(correlation)[-1] for correlation in (0, 0.25, 0.5, 1)]
    assert (np.diff(crowds) < 0).all()
    assert crowds[-1] == pytest.approx(lesson.curve(0)[0])


def test_weak_models_outvote_good_ones():
    result = prepared("boundary").result
    assert result.all_models.test_accuracy < result.best_single.test_accuracy - 0.03


def test_on_vehicle_a_handful_beats_all_200_but_not_always_the_best():
    compared = pruning.repeat("vehicle", ["FSFSD", "BEST", "ALL"], reference="BEST")
    test = compared.runs.pivot(index="seed", columns="method", values="test_accuracy")
    assert [(test["FSFSD"] > test[rival]).sum() for rival in ("ALL", "BEST")] == [5, 3]
    gaps = compared.summary.set_index("method")
    assert set(gaps.index[(gaps["gap_low"] > 0) | (gaps["gap_high"] < 0)]) == {"ALL"}


def test_on_vehicle_the_training_set_promises_what_it_does_not_deliver():
    fooled, held_out = map(pruning.Experiment("vehicle").run, ["FTFSD", "FSFSD"])
    assert (len(held_out.library), 1 < held_out.size < 10) == (200, True)
    assert fooled.evaluation_accuracy > held_out.evaluation_accuracy
    assert fooled.test_accuracy < held_out.test_accuracy - 0.05
