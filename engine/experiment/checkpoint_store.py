"""Keeps the runs' states between tasks: in memory up to a budget, and the rest in a file.

C-UCB's state is arms² numbers for each run, which is 800 MB for 100 arms and 10,000 runs.
"""

import pickle
import tempfile
import weakref
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple

from .task import ResumeState

_MEMORY_BYTES = 80_000_000


class _Slot(NamedTuple):
    start: int
    size: int


class CheckpointStore:
    def __init__(self) -> None:
        self._held: dict[Hashable, ResumeState] = {}
        self._slots: dict[Hashable, _Slot] = {}
        self._held_bytes = self._file_bytes = 0

    def put(self, key: Hashable, resume_state: ResumeState) -> None:
        self._release(key)
        if self._held_bytes + _bytes_in(resume_state) > _MEMORY_BYTES:
            with suppress(OSError):  # a full disk only costs memory
                self._write(key, pickle.dumps(resume_state, pickle.HIGHEST_PROTOCOL))
                return
        self._held[key] = resume_state
        self._held_bytes += _bytes_in(resume_state)

    def get(self, key: Hashable) -> ResumeState:
        if key in self._held:
            return self._held[key]
        self._file.seek(self._slots[key].start)
        resume_state: ResumeState = pickle.loads(self._file.read(self._slots[key].size))
        return resume_state

    def drop(self, key: Hashable) -> None:
        self._release(key)
        if self._slots.pop(key, None) and not self._slots:
            self._file_bytes = self._file.truncate(0)

    def _release(self, key: Hashable) -> None:
        if key in self._held:
            self._held_bytes -= _bytes_in(self._held.pop(key))

    def _write(self, key: Hashable, data: bytes) -> None:
        slot = self._slots.get(key)
        if slot is None or slot.size < len(data):
            # A later round's number takes more bytes, and a policy's state can keep growing.
            size = 2 * len(data) if slot else len(data) + len(data) // 100
            slot = self._slots[key] = _Slot(self._file_bytes, size)
            self._file_bytes += slot.size
        self._file.seek(slot.start)
        if self._file.write(data) < len(data):
            raise OSError("the disk is full")

    @cached_property
    def _file(self) -> IO[bytes]:
        """The system removes the file once it is closed, however this process ends."""
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


def _bytes_in(resume_state: ResumeState) -> int:
    return sum(array.nbytes for array in resume_state.checkpoint.arrays)
