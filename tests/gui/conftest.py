import multiprocessing
import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from engine import library
from engine.study import Study
from gui.window import Window
from tests.gui.user import User


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails if closing them leaves a thread or a process behind."""
    threads, windows = set(threading.enumerate()), []

    def launch(scenario=library.DEFAULT, size=(1920, 1080)):
        study = library.load_study(scenario) if isinstance(scenario, str) else scenario
        window = Window(study if isinstance(study, Study) else Study.of(study))
        windows.append(window)
        qtbot.addWidget(window)
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return User(qtbot, window)

    yield launch
    for window in windows:
        window.close()
    assert not multiprocessing.active_children()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(launch):
    return launch()
