"""The worker thread that steps the engine ahead of the playhead.

A thread that runs numpy flat out starves Qt of the interpreter lock. So this one works only
until the deadline that each frame gives it.
"""

import threading
import time
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ..errors import PolicyError, ProcessClosedError
from ..replay.recording import Recording

_ROUNDS_AT_A_TIME, _URGENT_ROUNDS = 16, 128
_SECONDS_TO_WAIT_FOR_A_PROCESS = 0.002

Job = tuple[Sequence[Recording], int]
"""Recordings, and the round that they should reach."""


class Recorder:
    def __init__(self) -> None:
        self.failures: WeakKeyDictionary[Recording, str] = WeakKeyDictionary()
        self.side_job: Job = [], 0
        """Another run to record, once the one in view is a little ahead of the playhead."""
        self._jobs: tuple[Job, ...] = ()
        self._deadline = 0.0
        self._unexpected_errors: list[Exception] = []
        self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def behind(self, recordings: Sequence[Recording], goal: int) -> list[Recording]:
        return [r for r in recordings if r.length < min(goal, r.rounds) and r not in self.failures]

    def allow(self, recordings: Sequence[Recording], now: int, ahead: int, deadline: float) -> None:
        """Record past round `now` until `time.perf_counter()` reaches `deadline`."""
        self._jobs = (recordings, now + _URGENT_ROUNDS), self.side_job, (recordings, now + ahead)
        self._deadline = deadline
        self._wake.set()

    def raise_unforeseen(self) -> None:
        """Raise the worker's unexpected error on the caller's thread, where it is reported."""
        if self._unexpected_errors:
            raise self._unexpected_errors.pop()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closed:
            self._wake.wait()
            self._wake.clear()
            while not self._closed and time.perf_counter() < self._deadline and self._record_some():
                pass

    def _record_some(self) -> bool:
        """A student's process that is slow to answer does not hold up the other policies."""
        behind = [
            recording
            for job in self._jobs
            for recording in sorted(self.behind(*job), key=lambda each: each.length)
        ]
        for recording in dict.fromkeys(behind):
            try:
                if not recording.is_ready():
                    continue
                recording.extend(_ROUNDS_AT_A_TIME)
            except (PolicyError, ProcessClosedError) as error:
                self.failures[recording] = str(error)
            except Exception as error:
                self._unexpected_errors.append(error)
                self.failures[recording] = repr(error)
            return True
        if behind:
            time.sleep(_SECONDS_TO_WAIT_FOR_A_PROCESS)
        return bool(behind)
