import subprocess
import sys
from dataclasses import replace

import pytest

from pruning.data import bundled
from pruning.data.catalogue import catalogue, load_dataset
from pruning.errors import InputError

BUNDLED = [entry for entry in catalogue().values() if entry.file]


def test_lists_every_dataset_with_its_credit():
    entries = catalogue().values()
    assert (len(entries), len(BUNDLED)) == (36, 24)
    assert all(entry.description and entry.credit and entry.terms for entry in entries)


def test_listing_imports_no_numerical_library():
    code = (
        "import sys; from pruning.data.catalogue import catalogue; catalogue();"
        "print({'numpy', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("entry", BUNDLED, ids=lambda entry: entry.name)
def test_bundled_dataset_is_what_the_manifest_says(entry):
    data = load_dataset(entry.name)
    assert data.features.shape == (entry.rows, entry.features)
    assert len(data.classes) == entry.classes
    assert data.kinds == entry.kinds
    assert data.target.notna().all()
    for name, column in data.features.items():
        if data.kinds[name] == "numeric":
            assert column.dtype == "float64"
        else:
            assert all(isinstance(category, str) for category in column.cat.categories)


@pytest.mark.parametrize(("name", "cells"), [("labor", 326), ("hepatitis", 167), ("credit-g", 0)])
def test_missing_values(name, cells):
    assert load_dataset(name).features.isna().sum().sum() == cells


def test_whole_number_labels_are_integers():
    assert load_dataset("waveform-5000").classes.tolist() == [0, 1, 2]


def test_an_edit_to_a_loaded_dataset_reaches_no_other():
    mine = load_dataset("iris")
    mine.features.iloc[0, 0] = -1.0
    assert load_dataset("iris").features.iloc[0, 0] == 5.1


def test_unknown_name_suggests_a_close_one():
    with pytest.raises(InputError, match="Did you mean 'credit-g'"):
        load_dataset("credit_g")


def test_damaged_file_is_refused():
    with pytest.raises(InputError, match=r"iris\.csv is damaged.*Reinstall"):
        bundled.load_bundled(replace(catalogue()["iris"], sha256="0" * 64))


def test_absent_file_is_reported():
    with pytest.raises(InputError, match=r"Cannot read .*gone\.csv.*Reinstall"):
        bundled.load_bundled(replace(catalogue()["iris"], file="gone.csv"))
