"""Starting Qt and opening the real window."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QStandardPaths, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from engine.study import Study

from .experiment.preload import preload
from .shell.window import SMALLEST, Window

if TYPE_CHECKING:
    from engine.lessons.lesson import Lesson

_WARM_UP_MILLISECONDS = 150


def open_window(
    shown: "Study | Lesson", panel: int, run: int, without_display: Callable[[str], None]
) -> None:
    application = _start_qt(without_display)
    window = Window(shown, panel, run, _data_folder())

    def show_error(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(kind, error, trace)
        message = f"Something went wrong, but you can carry on: {error!r}"
        if message != window.banner.message.text() or window.banner.isHidden():
            QTimer.singleShot(0, window, lambda: window.banner.error(message))  # not in mid-paint

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not hear Ctrl-C inside Qt's loop
    room = application.primaryScreen().availableSize()
    window.resize(
        max(SMALLEST[0], round(0.9 * room.width())), max(SMALLEST[1], round(0.9 * room.height()))
    )
    window.showMaximized()
    window.desk.offer_recovery()
    gc.freeze()  # or a full collection would walk all of Qt's wrappers, and drop frames
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, lambda: warm_up(window))
    application.exec()


def _data_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )


def warm_up(window: Window) -> None:
    """Start the workers and load what is slow to import, so that every screen opens at once."""
    workers = window.session.pool.workers()
    for _ in range(workers.count):
        workers.submit(preload)
    threading.Thread(target=preload, name="preload", daemon=True).start()
    QTimer.singleShot(0, window, lambda: window.experiment_screen)
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, lambda: window.editor_screen)


def _start_qt(without_display: Callable[[str], None]) -> QApplication:
    """Qt aborts the process when it finds no display, so the last word is had in its handler."""
    warnings: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            warnings.append(message)
            return
        try:
            without_display("\n".join(warnings) or message)
            sys.stdout.flush()
        finally:
            os._exit(0)

    qInstallMessageHandler(listen)
    application = QApplication(["banditorium"])
    qInstallMessageHandler(None)
    application.setApplicationName("Banditorium")
    return application
