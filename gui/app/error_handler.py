"""An error that nobody foresaw: the user is told, can copy its details, and keeps their work."""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from banditorium.engine import __version__

from ..models.screen_key import SCREEN_TITLES
from ..session import Session
from ..widgets.banner import Banner
from .about import versions

_QUIET_SECONDS, _LONGEST_SUMMARY = 5, 200


class ErrorHandler(QObject):
    _caught = Signal(str, str)

    def __init__(self, session: Session, banner: Banner, keep_work: Callable[[], None]) -> None:
        super().__init__(banner)
        self._session, self._banner, self._keep_work = session, banner, keep_work
        self._last_seen: dict[object, float] = {}
        # Queued, as an error can come from another thread or from the middle of a paint.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def listen(self) -> None:
        sys.excepthook = self._catch
        threading.excepthook = lambda it: self._catch(it.exc_type, it.exc_value, it.exc_traceback)

    def _catch(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        place = kind, *((frame.f_code, line) for frame, line in traceback.walk_tb(trace))
        before, now = self._last_seen.get(place), time.monotonic()
        self._last_seen[place] = now
        # An error in painting comes with every frame, and its message must not reopen each time.
        if before is None or now - before > _QUIET_SECONDS:
            details = "".join(traceback.format_exception(kind, error, trace))
            self._caught.emit(f"{kind.__name__}: {error}"[:_LONGEST_SUMMARY], details)
            with suppress(OSError):
                print(details, file=sys.stderr)

    def _tell(self, summary: str, details: str) -> None:
        with suppress(Exception):  # this may be the very thing that failed
            self._keep_work()
        self._banner.error(
            f"Something went wrong. Your work is still here, and you can carry on.\n{summary}",
            {"Copy the details": partial(self._copy, self._report(details)), "Close": lambda: None},
        )

    def _report(self, details: str) -> str:
        session, stage, where = self._session, self._session.stage, ""
        with suppress(Exception):
            where = (
                f"{SCREEN_TITLES[session.screen]} of “{session.study.title}”, "
                f"seed {stage.scenario.seed}, "
                f"run {stage.run}, round {stage.playhead.round}, {stage.racer.name}"
            )
        return "\n".join((f"Banditorium {__version__}", *versions(), where, "", details))

    def _copy(self, report: str) -> None:
        QGuiApplication.clipboard().setText(report)
        self._banner.hint("The details are on the clipboard.")
