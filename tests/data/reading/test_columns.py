import pandas as pd
import pytest

from pruning.data.reading import read_dataset
from pruning.data.reading.formats import read_table
from pruning.data.reading.kinds import Guess, guess_kinds
from pruning.data.reading.labels import read_labels
from pruning.data.reading.table_to_dataset import to_dataset
from pruning.data.reading.target import guess_target
from pruning.errors import InputError
from tests.data.reading.samples import CSV, FRUIT, noted, read, upload, with_column, with_target

SHUFFLED = [1000 + row * 7 % 30 for row in range(30)]
MEASURES = [row + 0.5 for row in range(30)]
TWO = ["a", "b"] * 15


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("customerID", SHUFFLED, "identifier"),
        ("x", range(1, 31), "identifier"),
        ("x", [f"K-{number}" for number in SHUFFLED], "identifier"),
        ("Sample Number", [1, 2, 3], "identifier"),
        ("x", [f"we rang them {number} times" for number in SHUFFLED], "free text"),
        ("Comments", ["late", "", "", "lost", ""], "free text"),
        ("x", [*SHUFFLED[:15], *(f"A{number}" for number in range(15))], "mixed"),
        ("x", [f"c{number % 300}" for number in range(900)], "too many categories"),
        ("x", ["1", "1.0", ""], "constant"),
        ("x", ["same"], "constant"),
        ("x", ["Same", "same"], "constant"),
        ("x", ["", "?"], "empty"),
        ("x", ["NA"], "empty"),
    ],
)
def test_left_out_with_a_reason(name, values, reason):
    assert with_column(values, name).dropped[name].startswith(reason)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("income", SHUFFLED, "numeric"),
        ("paid", SHUFFLED, "numeric"),
        ("Index", MEASURES, "numeric"),
        ("store_id", ["north", "south"], "categorical"),
        ("ticked", ["x", ""], "categorical"),
        ("ticked", ["1", "-"], "categorical"),
        ("damage", ["None", "unknown"], "categorical"),
        ("age", ["10-19", "20-29"], "categorical"),
    ],
)
def test_kept(name, values, kind):
    assert with_column(values, name).kinds[name] == kind


def test_a_first_column_of_customer_numbers_is_left_out():
    table = pd.DataFrame({"client": range(1001, 1301), "x": MEASURES * 10, "sold": TWO * 10})
    for each in (table, table.sample(250, random_state=0)):
        assert "numbers the rows" in read_dataset(each).dropped["client"]
    assert "client" in read_dataset(table.assign(client=table.client**2)).kinds


def test_every_guess_can_be_overridden():
    table = read_table(FRUIT.assign(id=range(12)))
    assert guess_target(table) == "ripe"
    assert guess_kinds(table)["seeds"] == Guess("numeric")
    assert guess_kinds(table)["id"].kind == "left out"
    kinds = {"id": "numeric", "seeds": "categorical", "weight": "left out"}
    data = to_dataset(table, "origin", kinds=kinds)
    assert data.kinds == {"seeds": "categorical", "ripe": "categorical", "id": "numeric"}
    assert data.features["seeds"].cat.categories.tolist() == ["2", "3", "5", "8"]
    assert data.dropped == {"weight": "left out on request"}
    assert not noted(data, "Guessed")


def test_first_stage_gives_a_preview_and_single_columns():
    table = read_table(upload(CSV))
    assert table.preview(1).to_dict("index") == {
        2: {"weight": "100.5", "seeds": "3", "origin": "Málaga", "ripe": "yes"}
    }
    labels, _ = read_labels(table, "ripe")
    assert labels.tolist() == FRUIT["ripe"].tolist()


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": TWO, "Species": TWO, "b": TWO}, "Species"),
        ({"class": TWO, "x": MEASURES, "outcome": TWO}, "outcome"),
        ({"x": MEASURES, "y": MEASURES, "shape": TWO}, "shape"),
        ({"letter": TWO, "x": MEASURES}, "letter"),
        ({"x": MEASURES, "sold": TWO, "id": SHUFFLED, "year": 2024}, "sold"),
    ],
)
def test_target_is_guessed_and_said(columns, target):
    assert noted(read_dataset(pd.DataFrame(columns)), f"Guessed that the target is {target!r}")


@pytest.mark.parametrize("given", ["origin", " ORIGIN ", 3, "3"])
def test_target_by_name_or_position(given):
    assert read(CSV, given).target.name == "origin"


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": TWO, "class": "x"}, {}, "only one class, 'x'.*from 'a'"),
        ({"x": MEASURES, "sold": "yes"}, {}, "'sold', has only one class"),
        ({"a": TWO, "target": MEASURES}, {}, "'target', is continuous"),
        ({"x": MEASURES, "a": TWO, "price": MEASURES}, {}, "'price', is continuous.*from 'a'"),
        ({"a": TWO, "price": SHUFFLED}, {"target": "price"}, "is continuous"),
        ({"a": TWO, "b": [f"n{n}" for n in SHUFFLED]}, {"target": "b"}, "30 classes in 30 rows"),
        ({"x": MEASURES, "label": None}, {}, "has no values"),
        ({"x": MEASURES, "label": TWO[:6] + [""] * 24}, {}, "only 6 rows with a target"),
        ({"id": SHUFFLED, "k": 1, "class": TWO}, {}, r"No usable column.*'k' \(constant"),
        ({"x": MEASURES, "class": TWO}, {"target": "clas"}, "Did you mean 'class'"),
        ({"a": TWO, "class": TWO}, {"kinds": {"b": "numeric"}}, "Unknown column 'b'"),
        ({"a": TWO, "class": TWO}, {"kinds": {"a": "text"}}, "numeric, categorical, left out"),
        ({"a": TWO, "class": TWO}, {"kinds": {"a": "numeric"}}, "'a' holds no numbers"),
        ({"a": "", "class": TWO}, {"kinds": {"a": "numeric"}}, "'a' has no usable values"),
    ],
)
def test_unusable_table_is_refused_with_its_cause(columns, options, message):
    with pytest.raises(InputError, match=message):
        read_dataset(pd.DataFrame(columns), **options)


def test_numbers_can_be_insisted_on_as_classes():
    assert len(with_target(SHUFFLED, kinds={"class": "categorical"}).classes) == 30
