"""Ends the process if the student's code hangs, crashes or prints without end, and says where.

A stuck process cannot answer, so it tells its parent through a file. The file starts with a few
numbers, which are mapped into memory, and faulthandler writes the stack after them.
"""

import faulthandler
import io
import mmap
import os
import signal
import sys
import time

PID, RUN, ROUND, IS_FLOODED = range(4)
NUMBERS_BYTES = 32
MOST_PRINTED, _MOST_SHOWN = 100_000_000, 1_000_000
_SECONDS_BETWEEN_RESETS = 0.2


class Limits:
    def __init__(self, status_path: str) -> None:
        self._file = open(status_path, "r+b", buffering=0)  # noqa: PTH123, SIM115
        self.status = memoryview(mmap.mmap(self._file.fileno(), NUMBERS_BYTES)).cast("q")
        self.status[PID] = os.getpid()
        self._file.seek(NUMBERS_BYTES)
        if os.name == "posix":
            os.unlink(status_path)  # noqa: PTH108  (the parent has it open)
        faulthandler.enable(self._file)
        if sys.platform != "win32":  # the parent ends it so, as SIGABRT would leave a core dump
            faulthandler.register(signal.SIGUSR1, self._file, chain=True)
        self._seconds, self.next_reset, self._printed = 0.0, 0.0, 0
        sys.stdout = sys.stderr = io.TextIOWrapper(
            _Output(self), "utf-8", "backslashreplace", write_through=True
        )

    def allow(self, seconds: float) -> None:
        """For each call from now on. faulthandler's timer needs no interpreter lock."""
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        """Between calls, once `next_reset` has passed. It is too slow for every call."""
        timeout = self._seconds + _SECONDS_BETWEEN_RESETS
        faulthandler.dump_traceback_later(timeout, file=self._file, exit=True)
        self.next_reset = time.monotonic() + _SECONDS_BETWEEN_RESETS

    def pause(self) -> None:
        faulthandler.cancel_dump_traceback_later()

    def print(self, data: bytes) -> None:
        room, self._printed = _MOST_SHOWN - self._printed, self._printed + len(data)
        if room >= 0:
            end = b"\n[The policy prints more, which is not shown.]\n" * (len(data) > room)
            os.write(2, data[:room] + end)
        if self._printed > MOST_PRINTED:
            self.status[IS_FLOODED] = 1
            faulthandler.dump_traceback(self._file)
            os._exit(1)


class _Output(io.BytesIO):
    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._limits.print(data)
        return len(data)
