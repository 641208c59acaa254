"""Load the files in datasets/, whose column kinds the manifest gives."""

import hashlib
import io

import pandas as pd

from pruning.data.catalogue import FOLDER, REINSTALL, Entry
from pruning.data.dataset import Dataset
from pruning.errors import InputError

_DTYPES = {"numeric": "float64", "categorical": "str"}


def load_bundled(entry: Entry) -> Dataset:
    table = pd.read_csv(
        io.BytesIO(_verified_content(entry)),
        compression="gzip" if entry.file.endswith(".gz") else None,
        dtype={name: _DTYPES[kind] for name, kind in entry.kinds.items()},
        keep_default_na=False,
        na_values=[""],
    )
    target = table.pop(entry.target)
    # Asked for categories directly, read_csv would turn graded ones such as 1, 2, 3 into numbers.
    texts = [name for name in table if entry.kinds[name] == "categorical"]
    return Dataset(entry.name, table.astype(dict.fromkeys(texts, "category")), target)


def _verified_content(entry: Entry) -> bytes:
    path = FOLDER / entry.file
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {REINSTALL}") from error
    if hashlib.sha256(content).hexdigest() != entry.sha256:
        raise InputError(f"{path} is damaged: its checksum is not the manifest's. {REINSTALL}")
    return content
