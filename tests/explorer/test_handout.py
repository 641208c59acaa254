import re
from dataclasses import replace

import pandas as pd
import pytest

import pruning
from pruning.explain import narration
from pruning.explain.candidate_scores import contest_of
from pruning.explain.move import Move
from pruning.methods.registry import PAPER_VARIANTS
from tests.explorer.reading import message_in, unpacked
from tests.export.awkward import AWKWARD, awkward_table


def searches_in(page):
    searches = unpacked(message_in(page)["ready"])["searches"]
    return {search["query"]["method"]: search for search in searches}


def saved(explorer, folder):
    explorer.save(folder / "handout.html")
    return (folder / "handout.html").read_text("utf-8")


def agreeing(candidate, members, y, weight=1.0):
    return weight * (candidate == y).sum() + (candidate == members).mean()


@pytest.fixture(scope="module")
def page(experiment, tmp_path_factory):
    explorer = pruning.explore(experiment, "FSMAR", methods=[pruning.Greedy(agreeing)], o=0.1)
    return saved(explorer, tmp_path_factory.mktemp("handout"))


def test_it_holds_the_variants_eprl_and_the_users_own(page, experiment):
    searches = searches_in(page)
    assert searches.keys() == {*PAPER_VARIANTS, "EPRL", "AGREEING"}
    assert searches["FSMAR"]["query"]["o"] == "0.1"
    assert len(unpacked(message_in(page)["ready"])["bands"]) == 3  # Two sets, and EPRL's none.
    search = searches["BSCON"]
    for rule, step in [*search["stops"].items(), (7, 33)]:
        result = experiment.run("BSCON", size=rule)
        assert search["record"]["sizes"][step] == result.size
        assert search["intervals"][str(step)]["text"] == result.pruned.describe_interval()
        move = Move.at(result, step)
        assert search["sentences"][str(step)] == narration.why(move, contest_of(move))


def test_an_episode_that_changed_nothing_says_which_one_its_sentence_is_of(page):
    search = searches_in(page)["EPRL"]
    for step, episode in enumerate(search["record"]["positions"]):
        assert re.match(rf"(By e|E)pisode {episode:,}\b", search["sentences"][str(step)])


def test_its_script_declares_each_name_once_and_fetches_nothing(page):
    names = re.findall(r"^(?:const|let|class|(?:async )?function) (\w+)", page, re.MULTILINE)
    assert len(names) == len(set(names)) > 40
    assert not re.search(r"^import |src=|https://", page, re.MULTILINE)


def test_it_keeps_names_as_text_and_holds_no_row(tmp_path):
    table = awkward_table().assign(secret=lambda rows: [f"hush{n % 3}" for n in range(len(rows))])
    data = replace(pruning.read_dataset(table, target=AWKWARD[3]), name="</script><b>$x</b>")
    page = saved(pruning.explore(pruning.Experiment(data, models=8)), tmp_path)
    assert page.count("</script>") == 1
    assert "<b>$x" not in page
    assert "hush" not in page + str(searches_in(page)) + str(unpacked(message_in(page)["form"]))


@pytest.mark.parametrize("name", ["iris", "mine"])
def test_a_users_rows_are_in_it_only_when_asked_for(name, tmp_path):
    iris = pruning.load_dataset("iris")
    data = replace(iris, name=name, features=iris.features.iloc[:, :2])
    explorer = pruning.explore(data, library="small")
    for rows in (False, True):
        explorer.save(tmp_path / "handout.html", rows=rows)
        message = message_in((tmp_path / "handout.html").read_text("utf-8"))
        for wall in unpacked(message["ready"])["walls"].values():
            assert len(wall.keys() & {"evaluation", "test", "plane", "examples"}) == 4 * rows
        assert ("HAND" in unpacked(message["form"])["methods"]) == rows


def test_predictions_give_the_variants_that_need_no_training(tmp_path):
    table = pd.DataFrame({"truth": [0, 1] * 8, "zero": 0, "one": 1, "right": [0, 1] * 8})
    page = saved(pruning.explore(pruning.read_predictions(table), metric="f1_macro"), tmp_path)
    searches = searches_in(page)
    assert searches.keys() == {"EPRL", *(name for name in PAPER_VARIANTS if name[1] == "S")}
    assert searches["FSACC"]["record"]["pruned"]["test_text"] == "1.000"
