"""Opens the real window, pages through a lesson, runs an experiment and saves each export."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from banditorium.engine import library
from banditorium.gui.app import about
from banditorium.gui.app.launch import warm_up
from banditorium.gui.app.window import Window
from banditorium.gui.models.screen_key import ScreenKey


def wait_until(condition):
    deadline, loop = time.monotonic() + 300, QEventLoop()
    while True:
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        if condition():
            return
        assert time.monotonic() < deadline, "the window never got there"


def export(name, *entries):
    menu = top = QMenu(window)
    window.exports.fill(top)
    for words in entries:
        action = next(each for each in menu.actions() if each.text().startswith(words))
        menu = action.menu()
    window.file_controller.dialogs.ask_where = lambda title, kinds, then, *_, **__: then(Path(name))
    action.trigger()
    QApplication.processEvents()
    for button in window.banner.findChildren(QAbstractButton):
        if button.isVisible() and button.accessibleName() == "Export":  # it asks which rounds
            button.click()
    wait_until(lambda: not window.progress_task.busy)


def fail(*error):
    sys.__excepthook__(*error)
    os._exit(1)


sys.excepthook = fail  # Qt would go on after an error in a slot
application = QApplication([])
assert not about.icon().pixmap(32).isNull()
print(about.versions()[1])
window = Window(library.load_any("08-c-ucb-step-by-step"), 0, 1, Path("remembered").absolute())
window.show()
warm_up(window)
session, progress = window.session, window.session.progress
while progress.beat_number < len(progress.lesson.beats) - 1:
    before = progress.beat_number, progress.answer_shown
    window.lesson_controller.turn_page(1)
    assert (progress.beat_number, progress.answer_shown) != before
    wait_until(lambda: not window.grab().isNull())
print("Reached the last beat.")

window.file_controller.show("two-coins", library.load_study("two-coins"))
for ending in ("png", "svg", "pdf"):
    export(f"stage.{ending}", "Save a picture", "The whole")
export("rounds.gif", "Rounds as an animated GIF")
export("rounds.csv", "Rounds as CSV")
session.switch(ScreenKey.EXPERIMENT)
wait_until(lambda: session.experiment.job and not session.experiment.running)
export("curves.csv", "Curves as CSV")
window.close()
