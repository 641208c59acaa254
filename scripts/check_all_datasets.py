"""Run the 20 greedy variants and EPRL on every bundled dataset, with both of the papers' libraries.

Any exception, warning or model that fails to fit stops it. Name datasets to check only those.
"""

import sys
import warnings

from pruning.data.catalogue import catalogue
from pruning.experiment.experiment import Experiment
from pruning.methods.registry import PAPER_VARIANTS


def check(dataset: str, library: str) -> str:
    experiment = Experiment(dataset, library, cache=False)
    results = [experiment.run(method) for method in (*PAPER_VARIANTS, "EPRL")]
    for result in results:
        if len(result.library) != experiment.settings.models:
            raise RuntimeError(f"{result}: {result.notes}")
    accuracies = [result.test_accuracy for result in results]
    spread = f"{min(accuracies):.1%} to {max(accuracies):.1%}"
    return f"{dataset}, {library}: {len(results)} methods, {spread}"


if __name__ == "__main__":
    warnings.simplefilter("error")
    for name in sys.argv[1:] or [name for name, entry in catalogue().items() if entry.file]:
        for kind in ("heterogeneous", "homogeneous"):
            print(check(name, kind), flush=True)
