r"""
# Make poor models into a good one

{{models}} models try to tell blue points from orange ones. Each learned from only a dozen points,
so each is wrong in its own way.

## Prompt: best

**Pick the best model.** Under each is its score on the {{rows}} points. Click the highest.

## Done: best

That is {{best}}, at {{best_score}}. The rings mark the points that it gets wrong.

## Prompt: three

**Add two more, and beat {{best_score}}.** The majority decides each point. Point at a model to see
what it would fix and break.

## Done: three

Your vote beats its best member. Where one member is wrong, the others outvote it, because **their
mistakes lie in different places**.

## Prompt: mend

**Mend a mistake.** Click a ringed point to see who voted for what. Then add models that are right
on it, until the vote is.

## Done: mend

Mended, but check your score: a new model can break other points. It is worth adding if it is
**right where the vote is close**, even if it is weak alone.

## Prompt: beat

**Try to beat the search.** It adds one model at a time, and scores {{search_score}} with
{{search_size}}. Press *Reveal the test score* to try yours on 5,000 new points.

## Done: beat

On new points the search scores {{search_test}} (press Play to watch it), and all {{models}}
together {{all_test}}. Press *Add all*, and click a mistake: **where many models err alike, they
outvote the few that are right.**
"""

from dataclasses import replace

from pruning.data.wording import counted
from pruning.experiment.result import Result
from pruning.experiment.settings import Settings
from pruning.lessons.commentary import percent
from pruning.parameters import OVERLAP, SEED, SELECTION_ROWS, Choice

NAME, LABEL = "playground", "Playground"
PROMPTS = ("best", "three", "mend", "beat")
SHAPE = Choice(
    "shape",
    "Shape",
    "How the two classes lie.",
    "rings",
    {"rings": "Rings", "xor": "Squares", "wave": "Wave", "moons": "Moons"},
)
_MIXING = {"0.2": "Little", "0.4": "Some", "0.8": "Much"}
MIXING = Choice("mixing", OVERLAP.label, "How much the two classes mix.", "0.2", _MIXING)
_ROWS = {rows: rows for rows in ("20", "60", "200")}
ROWS = Choice(
    "points", SELECTION_ROWS.label, "How many points there are to choose by.", "200", _ROWS
)
DRAW = replace(SEED, name="draw", label="New data", help="Draw new points and train new models.")
CONTROLS = SHAPE, MIXING, ROWS, DRAW


def settings_of(shape: str, mixing: str, points: str, draw: int) -> Settings:
    """The search that the student has to beat, at these values of the `CONTROLS`."""
    setup = Settings(shape, "small", 24, draw, selection_rows=int(points), overlap=float(mixing))
    return setup.with_method(setup.method)


def facts_of(search: Result) -> dict[str, object]:
    library = search.library
    return {
        "models": len(library),
        "rows": library.evaluation.examples,
        "best": library.names[library.evaluation.hits.argmax()],
        "best_score": percent(search.best_single.evaluation_accuracy),
        "search_score": percent(search.evaluation_accuracy),
        "search_size": counted(search.size, "model"),
        "search_test": percent(search.test_accuracy),
        "all_test": percent(search.all_models.test_accuracy),
    }
