"""The pruned ensemble as a file, and what it takes to load that file."""

import io
import pickle
from importlib.metadata import version
from typing import Any, NamedTuple

from pruning.experiment.result import Result
from pruning.export.naming import result_file_name
from pruning.progress import Progress

# By import name. NumPy, SciPy and joblib come with scikit-learn.
_PACKAGES = {"pyarrow": "pyarrow", "pruning": "ensemble-pruning-explorer"}


class EnsembleFile(NamedTuple):
    """`needs` says in a sentence what to install."""

    name: str
    content: bytes
    needs: str

    @property
    def usage(self) -> str:
        return (
            "import joblib\n\n"
            f"model = joblib.load({self.name!r})\n"
            "model.predict(rows)  # A DataFrame with the dataset's columns."
        )


def pack(result: Result, progress: Progress | None = None) -> EnsembleFile:
    """Fit the chosen models again, and store them with their preprocessing."""
    import joblib  # Late, as a page offers the file long before anyone wants it.

    estimator, file = result.to_estimator(progress), io.BytesIO()
    joblib.dump(estimator, file, compress=3)
    usual = f"scikit-learn {version('scikit-learn')} (this very version) and pandas"
    needs, used = f"It loads with {usual} alone.", _packages_in(estimator)
    if extras := " and ".join(name for module, name in _PACKAGES.items() if module in used):
        needs = (
            f"It has parts that scikit-learn lacks, so it needs {extras} installed, beside {usual}."
        )
    return EnsembleFile(result_file_name(result, "joblib"), file.getvalue(), needs)


def _packages_in(thing: object) -> set[str]:
    """The packages of all the classes and functions that its pickle names."""
    modules = set()

    class Watcher(pickle.Pickler):
        def persistent_id(self, part: Any) -> None:
            if callable(part):
                modules.add(str(getattr(part, "__module__", "")))

    Watcher(io.BytesIO()).dump(thing)
    return {module.partition(".")[0] for module in modules}
