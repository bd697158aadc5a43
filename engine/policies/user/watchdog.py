"""Interrupts a student's code that does not come back, on any thread and any system.

Signals reach only the main thread, and tracing would slow every line. So a thread looks in now and
then, and has the interpreter raise an exception in the thread that is stuck.
"""

import ctypes
import threading
import time
from collections.abc import Sized

_SECONDS_BETWEEN_LOOKS = 0.1

_lock = threading.Lock()
_watches: "set[Watch]" = set()
_looker: list[threading.Thread] = []


class Overdue(BaseException):
    """Not an Exception, so that the student's own handlers let it through."""


class Watch:
    """While it is entered, `progress` must grow at least once in `seconds`."""

    def __init__(self, seconds: float, progress: Sized = ()) -> None:
        self._seconds, self._progress = seconds, progress
        self._thread = threading.get_ident()
        self._seen = self._looks = 0

    def __enter__(self) -> None:
        with _lock:
            _watches.add(self)
            if not _looker:
                _looker.append(threading.Thread(target=_look, name="watchdog", daemon=True))
                _looker[0].start()

    def __exit__(self, *error: object) -> None:
        with _lock:
            _watches.discard(self)

    def look(self) -> None:
        # Looks are counted and no clock is read, so a laptop's sleep is not held against the code.
        done = len(self._progress)
        self._seen, self._looks = done, self._looks + 1 if done == self._seen else 0
        if self._looks * _SECONDS_BETWEEN_LOOKS > self._seconds:
            _watches.discard(self)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread), ctypes.py_object(Overdue)
            )


def wait_until_idle() -> None:
    for thread in _looker.copy():
        thread.join()


def _look() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        with _lock:
            for watch in _watches.copy():
                watch.look()
            if not _watches:
                _looker.clear()
                return
