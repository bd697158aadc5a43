import multiprocessing
import os
import sys
import threading
from functools import partial
from multiprocessing import forkserver
from unittest.mock import patch

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from banditorium.engine import library
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.study import Study
from banditorium.gui.app.window import Window
from tests.conftest import ROOT
from tests.gui.user import User

PATIENCE_MILLISECONDS = 60_000


@pytest.fixture(scope="session")
def worker_context():
    """Forks workers from a process that has done their imports, which are most of their start."""
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["banditorium.engine.experiment", "scipy.special"])
    with patch.dict(os.environ, PYTHONPATH=str(ROOT)):
        forkserver.ensure_running()
    return context


@pytest.fixture
def qtbot(qtbot):
    """It waits long enough for a worker on a busy machine."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=PATIENCE_MILLISECONDS)
    return qtbot


@pytest.fixture
def launch(qtbot, tmp_path, worker_context):
    """Opens windows, and fails if closing them leaves a thread or a process behind."""
    threads, windows = set(threading.enumerate()), []

    def launch(scenario=library.DEFAULT, size=(1920, 1080)):
        study = library.load_any(scenario) if isinstance(scenario, str) else scenario
        window = Window(
            Study.of(study) if isinstance(study, Scenario) else study, data=tmp_path / "data"
        )
        windows.append(window)
        qtbot.addWidget(window, before_close_func=Window.close_anyway)
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return User(qtbot, window)

    # tests/engine and the tests that run the program start their workers as the product does.
    with patch.object(multiprocessing, "get_context", lambda method: worker_context):
        yield launch
    for window in windows:
        window.close_anyway()
    assert not multiprocessing.active_children()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(launch):
    return launch()
