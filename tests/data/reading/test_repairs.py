import numpy as np
import pandas as pd
import pytest

from pruning.data.reading import read_dataset, read_predictions
from pruning.errors import InputError
from pruning.progress import Cancelled, Progress
from tests.data.reading.samples import (
    FRUIT,
    HEADER,
    ROWS,
    assert_is_fruit,
    lines,
    noted,
    read,
    with_target,
    workbook,
)

HOUSES = pd.DataFrame({"bedrooms": [2, 3, 4] * 10, "area": np.linspace(50.5, 170, 30)})


def test_two_tabs_together_are_one():
    rows = [row.replace(",", "\t") for row in ROWS]
    rows[4] = rows[4].replace("\t", "\t\t", 1)
    data = read(lines(*rows))
    assert data.features.to_numpy().tolist() == FRUIT.drop(columns="ripe").to_numpy().tolist()
    assert noted(data, "spare tab in row 5")


@pytest.mark.parametrize("form", ["'{}'", "b'{}'"])
def test_single_quotes_are_no_part_of_a_value(form):
    rows = [[form.format(cell) for cell in row.split(",")] for row in (HEADER, *ROWS)]
    assert_is_fruit(read(lines(*map(",".join, rows))))
    assert_is_fruit(read(workbook(Data=rows)))


@pytest.mark.parametrize(
    ("last", "seen"),
    [(np.geomspace(1e5, 5e5, 30).round(), "is continuous"), ("sold", "has only one class")],
)
def test_unfit_last_column_is_reported_and_no_other_is_guessed(last, seen):
    table = HOUSES.assign(garage=["yes", "no"] * 15, price=last)
    with pytest.raises(InputError, match=f"'price', {seen}. Choose the target from 'bedrooms'"):
        read_dataset(table)
    assert read_dataset(table, "bedrooms").classes.tolist() == [2, 3, 4]


def test_file_without_names_may_have_its_classes_first():
    data = read(HOUSES.to_csv(header=False, index=False))
    assert data.classes.tolist() == [2, 3, 4]
    assert noted(data, "since the last column, 'column 2', is continuous")


def test_labels_that_spell_numbers_sort_as_numbers():
    labels = ["10.5", "2.5", "-1"] * 4
    data = with_target(labels)
    assert data.classes.tolist() == ["-1", "2.5", "10.5"]
    assert data.classes[data.codes].tolist() == labels
    said = read_predictions(pd.DataFrame({"truth": labels, "a": labels, "b": "2.5"}))
    assert said.classes.tolist() == ["-1", "2.5", "10.5"]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "arff"])
def test_reading_reports_progress_and_can_be_cancelled(kind):
    rows = [[row * 0.5, "ab"[row % 2]] for row in range(400)]
    text = lines(*(f"{x},{label}" for x, label in rows))
    content = {
        "csv": text,
        "xlsx": workbook(Data=rows),
        "arff": f"@relation r\n@attribute x real\n@attribute c {{a,b}}\n@data\n{text}",
    }[kind]
    seen = []
    read(
        content,
        progress=Progress(lambda progress: seen.append((progress.stage, progress.fraction))),
    )
    assert {("Reading the cells", 0.5), ("Reading the columns", 0.5)} <= set(seen)
    impatient = Progress(lambda progress: progress.fraction >= 0.5 and progress.cancel())
    with pytest.raises(Cancelled):
        read(content, progress=impatient)
    assert impatient.stage == "Reading the cells"
