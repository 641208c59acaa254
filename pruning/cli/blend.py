"""`pruning blend`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Column, Table
from typer import Argument, Option

from pruning.cli.source import tell_left_out
from pruning.errors import InputError
from pruning.export.files import write_file
from pruning.export.saving import check_path
from pruning.export.submission import ENDINGS, submission
from pruning.search.metrics import METRICS
from pruning.terminal import PlainConsole, progress_bar, tell

if TYPE_CHECKING:
    from pruning.blending.blend import Blend

_FILES_HELP = "Out-of-fold predictions, or a folder of them. Test files and train.csv may be too."
_TEST_HELP = "Predictions for the test rows, if their names do not say so. Repeatable."
_OUTPUT_HELP = f"Write the blended test predictions: {', '.join(ENDINGS)}."


def blend(
    files: Annotated[list[Path], Argument(metavar="FILE...", help=_FILES_HELP)],
    truth: Annotated[
        Path | None, Option(metavar="FILE", help="The file with the true classes.")
    ] = None,
    target: Annotated[str | None, Option(metavar="COL", help="Their column.")] = None,
    metric: Annotated[str, Option(metavar="NAME", help=f"{', '.join(METRICS)}.")] = "roc_auc",
    test: Annotated[list[Path] | None, Option(metavar="FILE", help=_TEST_HELP)] = None,
    leave_out: Annotated[
        list[str] | None, Option(metavar="COL", help="A column that is no model. Repeatable.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Find weights for your models' out-of-fold predictions, and blend their test predictions."""
    from pruning.blending.blend import blend as find_weights  # Late: these are slow to import.
    from pruning.data.reading import read_predictions
    from pruning.data.reading.predictions.files import list_files

    chosen = METRICS.find(metric)
    ending = output and check_path(output, [*files, *(test or []), *filter(None, [truth])], ENDINGS)
    # An earlier run may have left its submission in the folder.
    stale = output.resolve() if output and output.stem.lower() in ("submission", "sub") else None
    with progress_bar() as progress:
        data = read_predictions(
            [file for file in list_files(files) if file.resolve() != stale],
            target,
            truth=truth,
            test=test or None,
            leave_out=leave_out or (),
            progress=progress,
        )
        if output:
            check_path(output, data.origin.paths if data.origin else (), ENDINGS)
            if data.unlabelled is None:
                raise InputError(
                    f"There are no test predictions to write to {output}. Give them with --test, "
                    "or name their files like test_xgb.csv."
                )
        found = find_weights(data, metric=chosen, progress=progress)

    if output and ending and (table := found.test_predictions) is not None:
        write_file(output, submission(table, ending))
    for note in found.notes:
        tell(note)
    tell_left_out(data)
    if as_json:
        print(json.dumps(_summary(found)))
    else:
        _print_tables(found, chosen.title)
    if output:
        tell(f"Wrote {output}.")


def _summary(found: "Blend") -> dict[str, object]:
    scores = ("score", "cross_validated_score", "best_model", "best_model_score", "average_score")
    return {
        "metric": found.metric,
        "weights": found.weights.to_dict(),
        **{name: getattr(found, name) for name in (*scores, "verdict", "notes")},
    }


def _print_tables(found: "Blend", title: str) -> None:
    members = Table("Model", *(Column(n, justify="right") for n in ("Weight", "Alone")), box=None)
    for name, weight, alone in found.members.itertuples():
        members.add_row(str(name), f"{weight:.1%}", found.write(alone))
    scores = Table("", Column(title, justify="right"), box=None)
    for name, score in found.scores.items():
        scores.add_row(name, found.write(score))
    PlainConsole().print(members, "", scores, "", found.verdict, sep="\n")
