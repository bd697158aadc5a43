"""Ending on Ctrl-C, `kill` or a closed terminal: no question, no lost work, no half-made file."""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from banditorium.engine.io.atomic import TERMINATING_SIGNALS

_GRACE_SECONDS = 10


class Termination(QObject):
    _requested = Signal(int)

    def __init__(self, parent: QObject, secure_work: Callable[[], None]) -> None:
        super().__init__(parent)
        self._secure_work = secure_work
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
        try:
            self._secure_work()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
