"""Running the app without a browser."""

import json
import sys
import threading
import time

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from pruning.paths import APP_ROOT
from tests.explorer.reading import unpacked

# Otherwise AppTest adds and removes this folder on each run, and an import in a background job
# can skip an entry of the shifting list.
sys.path.append(str(APP_ROOT / "tests" / "ui"))
# Each AppTest would read every installed package's metadata, to find components that we never use.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def open_app(page=None, **query):
    """The app at a link, once its background work is done."""
    app = AppTest.from_file(APP_ROOT / "tests" / "ui" / "entry.py", default_timeout=120)
    if page:
        app.run().switch_page(APP_ROOT / "pages" / f"{page}.py")
    app.query_params.clear()
    app.query_params.update({name: str(value) for name, value in query.items()})
    return settle(app.run())


def follow(app, **changes):
    """The same visitor, at an address with these changes."""
    app.query_params.update(changes)
    return settle(app.run())


def settle(app):
    """Rerun, as a progress bar would in a browser, until none is left."""
    deadline = time.monotonic() + 300
    while app.get("progress"):
        assert time.monotonic() < deadline, "The page never finished."
        # Running without a pause would starve the work that is waited for.
        jobs = [thread for thread in threading.enumerate() if thread.name == "pruning-job"]
        for job in jobs[-1:]:
            job.join(2)
        app.run()
    assert not app.exception
    return app


def explored(app):
    """What the page has told its explorer, with the search on screen unpacked as `answer`."""
    components = {each.proto.component_name: each for each in app.get("bidi_component")}
    message = json.loads(components["explorer"].proto.json)
    return message | {"answer": unpacked(message["answer"])["searches"][0]}


def played(app, key=""):
    """What the page has told the player of a chart, if it has one."""
    told = _told(app, "chart", key)
    return told and json.loads(told["playback"])


def figures(app):
    """Plotly's figure of each chart of the page."""
    protos = (each.proto for each in app.get("bidi_component"))
    told = (json.loads(each.json) for each in protos if each.component_name == "chart")
    return [json.loads(each["playback"])["figure"] for each in told]


def taught(app):
    """What the Learn page has told its lesson, with the `page` unpacked."""
    told = _told(app, "lesson")
    return told and told | {"page": unpacked(told["page"])}


def _told(app, component, key=""):
    protos = (each.proto for each in app.get("bidi_component"))
    named = (each for each in protos if each.component_name == component and key in each.id)
    return next((json.loads(each.json) for each in named), None)


def session_of(app, kind):
    """The visitor's object of the class with this name: see `state.in_session`."""
    [found] = [each for each in app.session_state.values() if type(each).__name__ == kind]
    return found
