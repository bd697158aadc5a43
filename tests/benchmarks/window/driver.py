"""The real window at 1920×1080, and a user with a stopwatch."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from banditorium.engine.study.study import Study
from banditorium.gui.app.launch import keep_responsive, warm_up
from banditorium.gui.app.window import Window
from tests.gui.user import User

_PATIENCE_SECONDS = 300


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(condition, every=0.001):
    deadline = time.perf_counter() + _PATIENCE_SECONDS
    while not condition():
        assert time.perf_counter() < deadline, "the window never got there"
        wait(every)


class _Waiter:
    """All that `User` needs of pytest-qt."""

    def waitUntil(self, condition, timeout=None):
        wait_until(condition)


class _TimedWindow(Window):
    painted = 0.0
    """When the last frame reached the screen."""

    def event(self, event):
        handled = super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.painted = time.perf_counter()
        return handled


class TimedUser(User):
    """Each `ready_to` method does all of an action but its last key or click, and returns that."""

    def ready_to_press(self, key):
        return lambda: self.press(key)

    def ready_to_click(self, name, nth=0):
        button = self.find(QAbstractButton, name, nth)
        return lambda: QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def ready_to_enter(self, name, text):
        field = self.find(QLineEdit, name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(text))
        return self.ready_to_press("Return")

    def ready_to_choose(self, button, *entries):
        """An entry is the start of its words."""
        self.click(button)
        for entry in entries:
            menu = QApplication.activePopupWidget()
            action = next(it for it in menu.actions() if it.text().startswith(entry))
            point = menu.actionGeometry(action).center()
            if action.menu():
                self.click_at(menu, point)
                wait_until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
        return lambda: self.click_at(menu, point)

    def ready_to_name(self, path):
        field = self.file_dialog().findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        wait(0.05)
        return lambda: QTest.keyClick(field, Qt.Key.Key_Return)

    def answer(self, act):
        """Milliseconds to the end of the painting that follows."""
        start = time.perf_counter()
        act()
        QApplication.sendPostedEvents()
        wait_until(lambda: self.window.painted > start)
        return 1000 * (self.window.painted - start)

    def finish(self, act, done):
        """Milliseconds until `done`, and of the longest freeze on the way."""
        with Ticks(QTimer(self.window, interval=1)) as ticks:
            ticks.timer.start()
            ticks.note()
            act()
            wait_until(done)
            QApplication.sendPostedEvents()
            ticks.note()
        ticks.timer.stop()
        return ticks.gaps.sum(), ticks.gaps.max()

    def has_curves(self):
        return all(self.experiment.findings.results)


class Ticks:
    """The milliseconds between a timer's turns.

    A frame is a turn of a screen's timer with whatever painting it caused: between two animations,
    nothing needs painting.
    """

    def __init__(self, timer):
        self.timer, self.times = timer, []

    def note(self):
        self.times.append(time.perf_counter())

    def __enter__(self):
        self._connection = self.timer.timeout.connect(self.note)
        return self

    def __exit__(self, *error):
        self.timer.disconnect(self._connection)
        self.gaps = 1000 * np.diff(self.times)


@contextmanager
def at_the_window(bench, shown, warm=True):
    """`warm` starts the workers, as a launch does."""
    QApplication.instance() or QApplication([])
    study = shown if isinstance(shown, Study) else Study.of(shown)
    window = _TimedWindow(study, data=bench.folder / "data")
    try:
        window.resize(1920, 1080)
        window.show()
        user = TimedUser(_Waiter(), window)
        user.come_back()
        keep_responsive()
        if warm:
            warm_up(window)
        wait(bench.size(1.5 if warm else 0.2, 0))
        yield user
    finally:
        window.close_anyway()
        window.deleteLater()
        wait(0.01)
