"""Ending on Ctrl-C, `kill` or a closed terminal: no question, no lost work, no half-made file."""

import os
import signal
import socket
import threading
import time

from PySide6.QtCore import QObject, Qt, Signal

from banditorium.engine.io.atomic import TERMINATING_SIGNALS

from .window import Window

_GRACE_SECONDS = 10


class Termination(QObject):
    _requested = Signal(int)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._requested.connect(self._terminate, Qt.ConnectionType.QueuedConnection)

    def listen(self) -> None:
        """Python runs no handler while Qt waits for events, so a thread hears of the signal."""
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno())
        for number in (signal.SIGINT, *TERMINATING_SIGNALS):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as it is under nohup
                signal.signal(number, lambda number, frame: None)
        threading.Thread(target=self._wait, name="termination", daemon=True).start()

    def _wait(self) -> None:
        for number in self._reader.recv(1):
            self._requested.emit(number)
            time.sleep(_GRACE_SECONDS)
            os._exit(128 + number)  # the window is stuck

    def _terminate(self, number: int) -> None:
        """The window is not closed, as that would delete the copy of its unsaved work."""
        window = self._window
        try:
            window.progress_task.cancel()
            window.finish_typing()
            window.file_controller.autosave.keep()
            window.file_controller.tasks.close()
            window.session.pool.shut_down()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
