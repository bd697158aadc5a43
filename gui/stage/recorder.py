"""The worker thread that steps the engine ahead of the playhead.

A thread that runs numpy flat out starves Qt of the interpreter lock. So this one works only
until the deadline that each frame gives it.
"""

import threading
import time
from collections.abc import Sequence

from engine.recording import Recording

_ROUNDS_AT_A_TIME = 16


class Recorder:
    def __init__(self, recordings: Sequence[Recording]) -> None:
        self.failures: dict[Recording, Exception] = {}
        self._recordings = recordings
        self._goal = 0
        self._deadline = 0.0
        self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def behind(self, goal: int) -> list[Recording]:
        return [
            recording
            for recording in self._recordings
            if recording.length < min(goal, recording.rounds) and recording not in self.failures
        ]

    def allow(self, goal: int, deadline: float) -> None:
        """Record towards round `goal` until `time.perf_counter()` reaches `deadline`."""
        self._goal, self._deadline = goal, deadline
        self._wake.set()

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
        behind = self.behind(self._goal)
        if behind:
            recording = min(behind, key=lambda recording: recording.length)
            try:
                recording.extend(_ROUNDS_AT_A_TIME)
            except Exception as error:
                self.failures[recording] = error
        return bool(behind)
