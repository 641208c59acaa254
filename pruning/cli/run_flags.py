"""The flags that describe one run, which `pruning run` and `pruning handout` both take."""

import inspect
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from pruning.cli.groups import with_group
from pruning.cli.plugins import Plugins
from pruning.cli.source import tell_left_out
from pruning.data.dataset import Dataset
from pruning.data.predictions import Predictions
from pruning.errors import InputError
from pruning.experiment.experiment import BaseExperiment, Experiment, PredictionExperiment
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.library.registry import LIBRARY
from pruning.methods.method import Method
from pruning.methods.registry import find_method
from pruning.parameters import (
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    OVERLAP,
    SEED,
    SELECTION_ROWS,
    SELECTION_SHARE,
    TEST_SHARE,
    TRAIN_ROWS,
    Number,
)
from pruning.progress import Progress
from pruning.search.metrics import METRIC
from pruning.terminal import tell

_METHOD_HELP = "Such as FSFSD, BTCON, EPRL or BEST; `pruning methods` lists them all."
_OPTION_HELP = "An option of the method, such as size=7 or periods=3. Repeatable."
_METRIC_HELP = f"{METRIC.help} One of: {', '.join(METRIC.labels)}."
_FOR_TRAINING = (LIBRARY, SELECTION_SHARE, LABEL_NOISE, TEST_SHARE, *OF_A_DRAW)

Models = Annotated[int | None, Option(help=MODELS.help, show_default="the library's own")]


def _for_generated(parameter: Number) -> Any:
    return Option(help=f"For generated data. {parameter.help}", show_default=str(parameter.default))


@dataclass
class RunFlags:
    library: Annotated[str, Option(metavar="KIND", help=LIBRARY.help)] = LIBRARY.default
    models: Models = None
    method: Annotated[str, Option(metavar="NAME", help=_METHOD_HELP)] = Settings.method
    option: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help=_OPTION_HELP)] = None
    seed: Annotated[int, Option(help=SEED.help)] = SEED.default
    selection_share: Annotated[float, Option(help=SELECTION_SHARE.help)] = SELECTION_SHARE.default
    label_noise: Annotated[float, Option(help=LABEL_NOISE.help)] = LABEL_NOISE.default
    test_share: Annotated[float, Option(help=TEST_SHARE.help)] = TEST_SHARE.default
    train_rows: Annotated[int | None, _for_generated(TRAIN_ROWS)] = None
    selection_rows: Annotated[int | None, _for_generated(SELECTION_ROWS)] = None
    overlap: Annotated[float | None, _for_generated(OVERLAP)] = None
    metric: Annotated[str, Option(metavar="NAME", help=_METRIC_HELP)] = METRIC.default
    plugins: Plugins = None

    def __post_init__(self) -> None:
        self._options = _parse_options(find_method(self.method), self.option or [])

    def prepare(self, data: Dataset | Predictions) -> BaseExperiment:
        """The experiment. For a file, this also tells how it was read."""
        training = {each.name: getattr(self, each.name) for each in _FOR_TRAINING}
        experiment: BaseExperiment
        if data.can_train:
            experiment = Experiment(data, models=self.models, seed=self.seed, **training)
        elif changed := [
            p.name for p in _FOR_TRAINING if training[p.name] not in (p.default, None)
        ]:
            flag = changed[0].replace("_", "-")
            raise InputError(f"--{flag} is for training, and predictions need none. Leave it out.")
        else:
            experiment = PredictionExperiment(data, self.models, self.seed)
        if data.origin:
            for note in data.notes:
                tell(note)
            tell_left_out(data)
        return experiment

    def run(self, experiment: BaseExperiment, progress: Progress) -> Result:
        return experiment.run(self.method, metric=self.metric, progress=progress, **self._options)


with_run_flags = with_group("flags", inspect.signature(RunFlags).parameters.values(), RunFlags)


def _parse_options(method: Method, pairs: list[str]) -> dict[str, Any]:
    options = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"--option {pair} has no value. Write it as NAME=VALUE.")
        parameter = method.parameter(name.strip().replace("-", "_"))
        options[parameter.name] = parameter.parse(text.strip())
    return options
