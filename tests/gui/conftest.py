import multiprocessing
import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from banditorium.engine import library
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.study import Study
from banditorium.gui.app.window import Window
from tests.gui.user import User


@pytest.fixture
def launch(qtbot, tmp_path):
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

    yield launch
    for window in windows:
        window.close_anyway()
    assert not multiprocessing.active_children()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(launch):
    return launch()
