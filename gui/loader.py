"""Reads scenarios on a thread, as a large table takes seconds."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine import library
from engine.errors import InputError
from engine.study import Study


class Loader(QObject):
    loaded = Signal(Study)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="loader")
        self._latest: Future[Study] | None = None
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._collect)

    def load(self, source: str | Path) -> None:
        """A later request replaces an earlier one."""
        self._latest = self._thread.submit(library.load_study, source)
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        self._thread.shutdown(cancel_futures=True)

    def _collect(self) -> None:
        if self._latest and self._latest.done():
            self._timer.stop()
            try:
                self.loaded.emit(self._latest.result())
            except InputError as error:
                self.failed.emit(str(error))
