import numpy as np
import pandas as pd
import pytest

from pruning.comparison.run import Period
from pruning.study.replication import papers
from pruning.study.replication.claims import CLAIMS, verdict_table
from pruning.study.replication.verdicts import ClaimVerdict, beats, hardly_differs
from pruning.study.report import markdown_report
from pruning.study.settings_file import find_plan
from pruning.study.tables import Tables
from scripts import write_replication
from tests.study.studies import made_up

DATASETS = 'repeats = 1\ndatasets = ["iris", "glass", "car", "cmc", "ecoli", "labor", "lymph"]\n'
GREEDY = DATASETS + 'methods = ["variants", "ALL", "BSM", "BEST"]'
EPRL = DATASETS + (
    'methods = ["FS", "EPRL", "SF", "V", "SMT", '
    '{method="EPRL", periods=4, label="EPRL, 4 periods"}]'
)


def verdicts(settings, outcome):
    return verdict_table(made_up(settings, outcome)).set_index("Claim")["Verdict"]


def test_the_rules():
    base, wobble = pd.Series(np.linspace(0.5, 0.9, 8)), pd.Series([1, -1] * 4)
    assert beats(base + 0.01, base) == ClaimVerdict.HOLDS
    assert beats(base - 0.01, base) == ClaimVerdict.FAILS
    assert beats(base + 0.01 + wobble / 10, base) == ClaimVerdict.UNCLEAR
    assert hardly_differs(base + wobble / 10, base) == ClaimVerdict.HOLDS
    assert hardly_differs(base + 0.001, base) == ClaimVerdict.UNCLEAR
    assert hardly_differs(base + 0.05, base) == ClaimVerdict.FAILS


@pytest.mark.parametrize(("sign", "expected"), [(1, "holds"), (-1, "does not hold")])
def test_greedy_verdicts_follow_the_results(sign, expected):
    def outcome(position, name):
        merit = (
            4 * (name[1] == "S" and name != "BSM") + name.endswith("FSD") + 2 * (name == "BSCON")
        )
        bulk = 3 * (name[0] == "B") + 2 * (name[1] == "T") + name.endswith("MAR")
        accuracy = 0.5 + sign * merit * (position + 1) / 200
        best = accuracy + 0.03 * (sign < 0)
        return {"test_accuracy": accuracy, "size": 9 + sign * bulk, "best_test_accuracy": best}

    found = verdicts(GREEDY, outcome)
    for claim in (
        "A selection set beats the training set",
        "BSCON is the best variant",
        "BSCON beats ALL and BSM",
        "A selection set gives smaller ensembles",
        "Backward keeps more models than forward",
        "FSD ranks first among the measures",
        "MAR keeps the most models",
        "The evaluation peak is near the test optimum",
    ):
        assert found[claim] == expected, claim


@pytest.mark.parametrize(
    ("by_period", "expected"),
    [((1, 3, 5, 7), "holds"), ((1, 5, 3, 7), "unclear"), ((7, 5, 3, 1), "does not hold")],
)
def test_eprl_is_ranked_again_after_each_period(by_period, expected):
    def outcome(position, name):
        if name == "EPRL, 4 periods":
            return {"periods": tuple(Period(1, tenths / 10, tenths / 10) for tenths in by_period)}
        return {"test_accuracy": {"FS": 0.2, "SF": 0.4, "V": 0.6}.get(name, 0.0)}

    found = verdicts(EPRL, outcome)
    assert found["EPRL improves with each period"] == expected
    assert found["EPRL ranks first"] == "does not hold"


def test_a_shared_first_place_is_unclear():
    found = verdicts(EPRL, lambda _, name: {"test_accuracy": 0.9 if name in ("FS", "EPRL") else 0})
    assert found["EPRL ranks first"] == "unclear"


def test_names_stay_text_in_a_report():
    settings = DATASETS + 'methods = ["V", { method = "FS", label = "<b>*x*[a](b)" }]'
    report = markdown_report(made_up(settings, lambda *_: {}))
    assert r"| \<b>\*x\*\[a\](b) |" in report
    assert " <b>" not in report


def test_factors_average_ranks_among_the_variants_alone():
    study = made_up(GREEDY, lambda _, name: {"test_accuracy": 0.9 if name[0] == "B" else 0.1})
    tables = Tables.of(study, "heterogeneous")
    ranks = tables.by(tables.of_variants.ranks, "direction").mean()
    assert ranks.to_dict() == {"Forward": 15.5, "Backward": 5.5}


def test_the_stored_studies_are_their_presets_and_judge_every_claim():
    studies = [papers.stored_study(name) for name in papers.STORED]
    for study in studies:
        assert study.plan == find_plan(study.plan.name)
        assert (len(study.cells), study.failures) == (study.plan.cells, [])
    judged = {study.plan.name: len(verdict_table(study)) for study in studies}
    assert judged.pop("modern") > 0  # It is judged by some of the greedy study's claims.
    assert sum(judged.values()) == len(CLAIMS)


def test_the_replication_page_matches_the_stored_results():
    written = write_replication.PAGE.read_text(encoding="utf-8")
    assert written == write_replication.current_page(), "Run python -m scripts.write_replication"
