"""`pruning blend`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Column, Table
from typer import Argument, Option

from pruning.data.predictions import COLUMN_ROLES, FILE_ROLES, LEFT_OUT, Predictions
from pruning.errors import InputError
from pruning.export.safe_writing import write_file
from pruning.export.saving import check_path
from pruning.export.submission import ENDINGS, submission
from pruning.search.metrics import METRICS
from pruning.terminal import PlainConsole, progress_bar, tell

if TYPE_CHECKING:
    from pruning.blending.blend import Blend

_FILES_HELP = "Out-of-fold predictions, or a folder of them. Test files and train.csv may be too."
_TEST_HELP = "Predictions for the test rows, if their names do not say so. Repeatable."
_METRIC_HELP = f"{', '.join(METRICS)}, f1, rmse or mae. By default roc_auc, or rmse for numbers."
_ROLE_HELP = (
    f"Correct a line of the plan. A column, or FILE:COL, may be {', '.join(COLUMN_ROLES)}, "
    f"'probability of CLASS' or 'test of MODEL', and a file {', '.join(FILE_ROLES)}. Repeatable."
)
_LABELS_HELP = "What to write. By default, what the sample submission holds."
_OUTPUT_HELP = f"Write the blended test predictions: {', '.join(ENDINGS)}."


def blend(
    files: Annotated[list[Path], Argument(metavar="FILE...", help=_FILES_HELP)],
    truth: Annotated[
        Path | None, Option(metavar="FILE", help="The file with the true answers.")
    ] = None,
    target: Annotated[str | None, Option(metavar="COL", help="Their column.")] = None,
    metric: Annotated[str | None, Option(metavar="NAME", help=_METRIC_HELP)] = None,
    test: Annotated[list[Path] | None, Option(metavar="FILE", help=_TEST_HELP)] = None,
    leave_out: Annotated[
        list[str] | None, Option(metavar="COL", help="A column that is no model. Repeatable.")
    ] = None,
    role: Annotated[list[str] | None, Option(metavar="NAME=ROLE", help=_ROLE_HELP)] = None,
    labels: Annotated[bool | None, Option("--labels/--probabilities", help=_LABELS_HELP)] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Find weights for your models' out-of-fold predictions, and blend their test predictions."""
    from pruning.blending.blend import blend as find_weights  # Late: these are slow to import.
    from pruning.blending.metrics import find_metric
    from pruning.data.reading.predictions import to_predictions
    from pruning.data.reading.predictions.files import list_files, open_tables

    chosen = find_metric(metric) if metric else None
    ending = output and check_path(output, [*files, *(test or []), *filter(None, [truth])], ENDINGS)
    # An earlier run may have left its submission in the folder.
    stale = output.resolve() if output and output.stem.lower() in ("submission", "sub") else None
    with progress_bar() as progress:
        data = to_predictions(
            open_tables([file for file in list_files(files) if file.resolve() != stale], progress),
            target,
            leave_out=leave_out or (),
            roles=dict(map(_name_and_role, role or [])),
            truth=open_tables(truth, progress),
            test=open_tables(test or None, progress),
            regression=getattr(chosen, "is_regression", None),
        )
    _tell_plan(data)
    if output:
        check_path(output, data.origin.paths if data.origin else (), ENDINGS)
        if data.unlabelled is None:
            raise InputError(
                f"There are no test predictions to write to {output}. Give them with --test, "
                "or name their files like test_xgb.csv."
            )
    with progress_bar() as progress:
        found = find_weights(data, metric=chosen, progress=progress)

    if output and ending and (table := found.submission(labels)) is not None:
        write_file(
            output,
            submission(
                table,
                ending,
                has_ids=data.unlabelled is not None and data.unlabelled.ids is not None,
            ),
        )
    for note in found.notes:
        tell(note)
    for line in data.plan:
        if line.column and line.role == LEFT_OUT:
            tell(f"Left {line.column!r} out of the models ({line.remark}).")
    if as_json:
        print(json.dumps(_summary(found)))
    else:
        _print_tables(found)
    if output:
        tell(f"Wrote {output}.")


def _name_and_role(pair: str) -> tuple[str, str]:
    # A column's name or a class may hold an equals sign too.
    found = re.fullmatch(r"(.+?)=((?:probability|test) of .+|[a-z -]+)", pair)
    if not found:
        raise InputError(f"--role {pair} names no role. Write it as NAME=ROLE, such as kfold=fold.")
    return found[1], found[2]


def _tell_plan(data: Predictions) -> None:
    whole = (Column(name, overflow="fold") for name in ("File", "Column", "Role", "Model"))
    table = Table(*whole, box=None, caption="Correct it with --role.")
    for file, column, role, remark in data.plan:
        if not (column and role == LEFT_OUT):  # Such columns are told with their reasons.
            table.add_row(
                file, column, role, "" if role in (*COLUMN_ROLES[:5], LEFT_OUT) else remark
            )
    PlainConsole(stderr=True).print(table, "")


def _summary(found: "Blend") -> dict[str, object]:
    scores = ("score", "cross_validated_score", "best_model", "best_model_score", "average_score")
    return {
        "metric": found.metric,
        "weights": found.weights.to_dict(),
        **{name: getattr(found, name) for name in (*scores, "verdict", "notes")},
        **{name: getattr(found, name) for name in ("threshold", "threshold_score")},
        "plan": [line._asdict() for line in found.data.plan],
    }


def _print_tables(found: "Blend") -> None:
    members = Table("Model", *(Column(n, justify="right") for n in ("Weight", "Alone")), box=None)
    for name, weight, alone in found.members.itertuples():
        members.add_row(str(name), f"{weight:.1%}", found.write(alone))
    scores = Table("", Column(found.title, justify="right"), box=None)
    for name, score in found.scores.items():
        scores.add_row(name, found.write(score))
    PlainConsole().print(members, "", scores, "", found.verdict, sep="\n")
