"""Dataset, library and seed, which follow the user from page to page."""

from dataclasses import dataclass, replace

import streamlit as st

from pruning.data.catalogue import GENERATED, catalogue
from pruning.data.predictions import Predictions
from pruning.data.summary import describe_shape
from pruning.errors import check_among
from pruning.experiment.settings import Settings
from pruning.library.registry import LIBRARIES, LIBRARY
from pruning.parameters import (
    GIVEN,
    LABEL_NOISE,
    MODELS,
    OF_A_DRAW,
    SEED,
    SELECTION_SHARE,
    SUBSET,
    TEST_SHARE,
    Choice,
)
from pruning.search.metrics import METRIC, METRICS
from pruning.search.parameters import VOTING
from pruning.ui.shell import url
from pruning.ui.shell.state import in_session
from pruning.ui.shell.text import literal
from pruning.ui.shell.uploads import session
from pruning.ui.shell.uploads.upload import is_file_name
from pruning.ui.widgets.controls import choose, control
from pruning.ui.widgets.dataset_picker import offer as offer_catalogue

_DATASET_HELP = (
    "Most are from the two papers; those marked OpenML are downloaded once. A generated one draws "
    "new rows for each seed, and tests on 5,000, so that small effects can be seen."
)
_FIRST_MODELS_HELP = "How many of the table's models to use, from its first column on."


@dataclass
class _Shown:
    dataset: str = Settings.dataset
    settings: Settings | None = None


def show() -> None:
    name = url.read("dataset", _checked, Settings.dataset)
    reading, entry, chosen = session.use(name), catalogue().get(name), None
    with st.sidebar:
        st.subheader("Ensemble Pruning Explorer", anchor=False)
        st.caption("Train many classifiers, and keep the few that vote best together.")
        _pick_dataset(name)
        if entry:
            rows = "Generated" if entry.is_generated else f"{entry.rows:,} rows"
            shape = f"{rows} · {entry.features:,} features · {entry.classes} classes"
            st.caption(f"{shape}  \n{literal(entry.description)}")
            offer_catalogue()
            chosen = _pick_training(name)
        elif reading and (data := reading.data):
            st.caption(describe_shape(data))
            offer_catalogue()
            chosen = _pick_training(name) if data.can_train else _pick_given(data)
    in_session(_Shown).dataset, in_session(_Shown).settings = name, chosen


def hide() -> None:
    """Out of sight only, so that its settings last until the next page."""
    st.html('<span class="no-sidebar"></span>')  # See streamlit.css.


def dataset() -> str:
    """The name of the dataset in use: one of the catalogue, or a file's."""
    return in_session(_Shown).dataset


def settings() -> Settings:
    """What the sidebar says, with the default method. If it lacks its file, raises `NotReady`."""
    return in_session(_Shown).settings or session.ask_for(dataset())


def _checked(name: str) -> str:
    return name if is_file_name(name) else check_among("dataset", name, catalogue())


def _pick_dataset(name: str) -> None:
    upload = session.upload()
    # The browser answers with a label, so a file keeps the same one before and after it arrives.
    labels = {n: f"{n} (file)" for n in (name, upload.name if upload else "") if is_file_name(n)}
    labels |= {n: f"{n} (generated)" for n in GENERATED}
    stored = {n: entry for n, entry in catalogue().items() if not entry.is_generated}
    labels |= {n: n if entry.bundled else f"{n} (OpenML)" for n, entry in stored.items()}
    datasets = Choice("dataset", "Dataset", _DATASET_HELP, Settings.dataset, labels)
    choose(datasets, name, lambda new: url.write(datasets.name, new))


def _pick_training(name: str) -> Settings:
    _note_models_given(None)
    library = control(LIBRARY, compact=False)
    models, seed = control(LIBRARIES[library].models), control(SEED)
    metric = _pick_metric(has_probabilities=True)
    is_generated = name in GENERATED
    with st.expander("Rows and noise" if is_generated else "Split and noise", is_generated):
        usual = (*OF_A_DRAW, LABEL_NOISE) if is_generated else (SELECTION_SHARE, LABEL_NOISE)
        rare = [*([] if is_generated else [TEST_SHARE]), replace(SUBSET, high=models)]
        values = {each.name: control(each, optional=each in rare) for each in (*usual, *rare)}
    return Settings(name, library, models, seed, metric=metric, **values)


def _pick_given(data: Predictions) -> Settings:
    count = len(data.models)
    _note_models_given(count)
    models = control(replace(MODELS, help=_FIRST_MODELS_HELP, default=count, high=count))
    seed, metric = control(SEED), _pick_metric(data.probabilities is not None)
    return Settings(data.name, GIVEN, models, seed, metric=metric)


def _pick_metric(has_probabilities: bool) -> str:
    """Choosing a metric of probabilities also chooses the soft vote, which a link does not."""
    old = url.read(METRIC.name, METRIC.parse, METRIC.default, optional=True)

    def on_edit(new: str) -> None:
        url.write(METRIC.name, new)
        if METRICS[new].needs_probabilities and has_probabilities:
            url.write(VOTING.name, "soft")
        elif METRICS[old].needs_probabilities:
            url.forget(VOTING.name)

    choose(METRIC, old, on_edit)
    return old


def _note_models_given(count: int | None) -> None:
    """A number of models that was set for one table means nothing for another, or for training."""
    url.forget_on_change(MODELS.name, table=count)
