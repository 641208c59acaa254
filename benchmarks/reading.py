"""`read_dataset` against `pandas.read_csv` on clean files: python -m benchmarks.reading"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pruning
from benchmarks.timing import heading, race


def main() -> None:
    heading("Rows × 40 columns", "pandas.read_csv", "read_dataset", "Ours takes")
    for rows in (10_000, 100_000):
        numbers = np.random.default_rng(0).normal(size=(rows, 39)).round(6)
        table = pd.DataFrame(numbers).add_prefix("x")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "clean.csv")
            table.assign(target=np.where(table.x0 > 0, "yes", "no")).to_csv(path, index=False)
            times = race(partial(pd.read_csv, path), partial(pruning.read_dataset, path), 7)
        print(times._replace(ratio=1 / times.ratio).row(f"{rows:,}"))


if __name__ == "__main__":
    main()
