import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from engine import library
from gui.window import Window
from tests.gui.user import User


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails if closing them leaves a thread behind."""
    threads, windows = set(threading.enumerate()), []

    def launch(scenario=None, size=(1920, 1080)):
        scenario = library.load(scenario) if isinstance(scenario, str) else scenario
        window = Window(scenario or library.load())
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
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(launch):
    return launch()
