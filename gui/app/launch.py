"""Starting Qt and opening the real window."""

import gc
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QStandardPaths, QTimer

from banditorium.engine.study.study import Study

from ..models.preload import preload
from ..signals import batch
from .application import start_on_desktop
from .error_handler import ErrorHandler
from .preferences import Preferences
from .screens import Screens
from .termination import Termination
from .window import Window

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson

_WARM_UP_MILLISECONDS = 150
_FIRST_WORKERS = 2  # the others start when an experiment needs them
_SECONDS_FOR_A_THREAD = 0.0002
_SECONDS_BETWEEN_COLLECTIONS = 0.1
_DATA = QStandardPaths.StandardLocation.AppLocalDataLocation


def open_window(
    shown: "Study | Lesson",
    panel: int,
    run: int,
    without_display: Callable[[str], int | None],
    then: Callable[[Window], object],
) -> None:
    """`without_display` may return an exit status. `then` is called once the window is shown."""
    application = start_on_desktop(without_display)
    folder = Path(QStandardPaths.writableLocation(_DATA))
    window = Window(shown, panel, run, folder)
    restore_preferences(window, folder)
    handle_errors(window)
    application.file_opened.connect(window.open_file)
    Termination(window, partial(_secure_work, window)).listen()
    window.show()
    then(window)
    window.file_controller.autosave.offer()
    keep_responsive()
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, lambda: warm_up(window))
    application.exec()


def restore_preferences(window: Window, folder: Path) -> None:
    preferences = Preferences(window, window.appearance, folder)
    preferences.restore()
    window.full_screen.entering.connect(preferences.keep_place_before_presenting)
    window.closing.connect(preferences.keep_place)


def handle_errors(window: Window) -> None:
    ErrorHandler(window.session, window.banner, window.file_controller.autosave.keep).listen()


def keep_responsive() -> None:
    gc.freeze()  # or a full collection would walk all of Qt's wrappers, and drop frames
    _collect_on_this_thread()
    # While a thread reads or writes a file, each call from Qt into Python waits this long.
    sys.setswitchinterval(_SECONDS_FOR_A_THREAD)


@cache  # which also keeps the collector alive
def _collect_on_this_thread() -> object:
    """Left to itself, Python would delete Qt's objects on any thread, and in mid-frame."""
    return GarbageCollector(_SECONDS_BETWEEN_COLLECTIONS)


def warm_up(window: Window) -> None:
    """Start the workers and load what is slow to import, so that every screen opens at once."""
    workers = window.session.pool.workers()
    for _ in range(min(workers.count, _FIRST_WORKERS)):
        workers.submit(preload)
    threading.Thread(target=preload, name="preload", daemon=True).start()
    QTimer.singleShot(0, window, lambda: window.screens.experiment)
    QTimer.singleShot(0, window, lambda: serve_screen_reader(window))
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, lambda: window.screens.editor)
    QTimer.singleShot(2 * _WARM_UP_MILLISECONDS, window, window.imports.build_preview)
    QTimer.singleShot(3 * _WARM_UP_MILLISECONDS, window, lambda: window.writer)
    QTimer.singleShot(4 * _WARM_UP_MILLISECONDS, window, lambda: window.lesson_controller.strip)
    QTimer.singleShot(5 * _WARM_UP_MILLISECONDS, window, lambda: window.settings)
    QTimer.singleShot(6 * _WARM_UP_MILLISECONDS, window, lambda: window.screens.lessons)
    QTimer.singleShot(7 * _WARM_UP_MILLISECONDS, window, lambda: _fill_editor(window.screens))


def _fill_editor(screens: Screens) -> None:
    """Its first layout and paint are slow, so they are done out of sight, in two turns."""
    screen = screens.editor

    def paint() -> None:
        if screen.isHidden():
            screen.resize(screens.size())
            screen.grab()

    with batch():
        screen.refresh()
    QTimer.singleShot(_WARM_UP_MILLISECONDS, screen, paint)


def serve_screen_reader(window: Window) -> None:
    from .screen_reader import ScreenReader

    lessons, key_sheet = window.lesson_controller, window.overlays.key_sheet
    ScreenReader(window.session, window.screens, lessons, window.banner, key_sheet)


def _secure_work(window: Window) -> None:
    """The window is not closed, as that would delete the copy of its unsaved work."""
    window.progress_task.cancel()
    window.screens.finish_typing()
    window.file_controller.tasks.close()
    window.session.pool.shut_down()
