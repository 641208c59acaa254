"""`pruning methods`."""

from rich.table import Table

from pruning.cli.plugins import Plugins
from pruning.library.registry import LIBRARIES
from pruning.library.training_need import EVALUATION_SET
from pruning.methods.registry import METHODS, named_methods
from pruning.parameters import Choice, as_text
from pruning.search.measures import MEASURES
from pruning.search.metrics import METRICS
from pruning.terminal import PlainConsole


def methods(plugins: Plugins = None) -> None:
    """List the methods and their options, the libraries and the metrics."""
    sets = ", ".join(f"{letter} {label.lower()}" for letter, label in EVALUATION_SET.labels.items())
    greedy = (
        f"A greedy method, such as FSFSD, is a direction (F forward, B backward), an evaluation "
        f"set ({sets}) and a measure. It takes size and voting, and with C also testing."
    )
    measures = Table("Measure", "In words", "Options", box=None)
    for measure in MEASURES.values():
        measures.add_row(
            measure.name.upper(), measure.title, ", ".join(p.name for p in measure.parameters)
        )
    named = Table("Method", "In words", "Options", box=None)
    for method in named_methods():
        named.add_row(method.name, method.words, ", ".join(p.name for p in method.parameters))

    options = Table("Option", "Usually", "What it does", box=None)
    parameters = [parameter for method in METHODS.values() for parameter in method.parameters]
    for name in dict.fromkeys(parameter.name for parameter in parameters):
        first = next(parameter for parameter in parameters if parameter.name == name)
        choices = f" One of: {', '.join(first.labels)}." if isinstance(first, Choice) else ""
        options.add_row(name, as_text(first.default), first.help + choices)
    others = f"Libraries: {', '.join(LIBRARIES)}.\nMetrics: {', '.join(METRICS)}."
    PlainConsole().print(greedy, "", measures, "", named, "", options, "", others, sep="\n")
