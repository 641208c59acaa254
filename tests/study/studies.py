"""Small studies, real and made up, and the command that runs them."""

import os
import subprocess
import sys
import time
from dataclasses import replace

from pruning.comparison.run import Run
from pruning.library.recipe import software
from pruning.study.settings_file import parse_plan
from pruning.study.study import Study
from tests.holding import COMMAND

SMALL = """
repeats = 2
datasets = ["iris", "glass"]
libraries = [{ library = "homogeneous", models = 8 }]
methods = ["FSFSD", "BTACC", "BEST"]
"""


def planned(settings=SMALL, folder=None):
    return Study(parse_plan(settings.encode(), "small", folder), software())


def made_up(settings, outcome):
    """A finished study whose fields come from `outcome(dataset's position, method)`."""
    study = planned(settings)
    names = [dataset.name for dataset in study.plan.datasets]
    usual = {"size": 1, "chosen_position": 1, "families": {"tree": 1}, "models": 8}
    usual |= {"test_accuracy": 0.5, "evaluation_accuracy": 0.5, "evaluation": 0.5}
    usual |= {"seconds": 0.0, "training_seconds": 1.0, "tied_for_best": 1}
    for key in study.plan.cell_keys():
        for method in study.plan.library(key.library).methods:
            fields = usual | outcome(names.index(key.dataset), method.label) | key._asdict()
            study.add(Run(method=method.label, test=fields["test_accuracy"], **fields))
    return study


def findings(study):
    """All of a study's results but its timings."""
    return study.datasets, [vars(replace(r, seconds=0, training_seconds=0)) for r in study.runs]


def start(*arguments, hold=None, **options):
    program = COMMAND if hold else [sys.executable, "-m", "pruning"]
    command = [*program, "study", "run", *map(str, arguments)]
    options["env"] = os.environ | (hold.environment if hold else {})
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
