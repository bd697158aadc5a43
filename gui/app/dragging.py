"""Makes one edit of a drag in Settings, and lets the models follow it meanwhile."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

from banditorium.engine.errors import InputError

from ..models.drag import SECONDS_A_VALUE, Drag, DraggedNumber
from ..models.screen_key import ScreenKey
from ..models.stage_drag import KnownRecordings, StageDrag
from ..session import Session
from .dispatcher import Dispatcher

_POLL_MILLISECONDS = 4
_LONGEST_SECONDS_BETWEEN_VALUES = 0.09


class Dragging(QObject):
    _drag: Drag
    _on_stage: StageDrag
    _had_what_ifs: bool

    def __init__(self, parent: QObject, session: Session, dispatcher: Dispatcher) -> None:
        super().__init__(parent)
        self._session, self._dispatcher = session, dispatcher
        self._recordings = KnownRecordings()
        self._wanted: float | None = None
        self._next: float | None = None
        """The value that is being prepared. The hand may be at `_wanted` by now."""
        self._due = self._last_taken = 0.0
        self._refusal: InputError | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._go_on)
        session.document.opened.connect(self._recordings.clear)

    def grab(self, number: DraggedNumber) -> None:
        session = self._session
        session.begin_edit()
        self._drag = Drag(number, session.document)
        self._on_stage = StageDrag(session.stage, self._recordings)
        self._had_what_ifs = bool(session.stage.original)
        if session.screen is ScreenKey.EXPERIMENT:
            session.experiment.grab(self._drag)

    def move(self, value: float) -> None:
        """Values that come faster than they can be drawn are skipped."""
        self._wanted = value
        if not self._timer.isActive():
            self._go_on()

    def release(self, keep: bool) -> None:
        last, self._wanted = self._next if self._wanted is None else self._wanted, None
        self._timer.stop()
        self._take(last if keep else self._drag.number.start)
        self._on_stage.finish()
        self._session.experiment.release()
        if self._drag.study is not self._drag.origin:
            self._dispatcher.run(self._finish)

    def _go_on(self) -> None:
        """The Stage takes a value once it has played that up to its round, or has had its time."""
        if self._next is None and self._wanted is not None:
            self._next, self._wanted = self._wanted, None
            now = time.perf_counter()
            self._due = now + SECONDS_A_VALUE
            if now - self._last_taken < SECONDS_A_VALUE:  # a slow painting leaves less time
                self._due = min(self._due, self._last_taken + _LONGEST_SECONDS_BETWEEN_VALUES)
            if self._session.screen is ScreenKey.STAGE and self._can_take(self._next):
                with suppress(InputError):  # showing it will say why
                    self._on_stage.prepare(self._drag.study_at(self._next).panels[self._drag.panel])
        if self._next is None:
            return
        left = self._due - time.perf_counter()
        if self._on_stage.is_prepared or left < 0:
            self._timer.start(max(round(1000 * left), 0))
            self._last_taken = time.perf_counter()
            self._take(self._next)
        else:
            self._timer.start(_POLL_MILLISECONDS)

    def _can_take(self, value: float | str) -> bool:
        """Something else, such as a student's file that was reloaded, may have taken over."""
        drag, document = self._drag, self._session.document
        return value != drag.value and document.study is drag.study and document.panel == drag.panel

    def _take(self, value: float | str | None) -> None:
        self._next = None
        if value is not None and self._can_take(value):
            self._dispatcher.run(self._show, value)

    def _show(self, value: float | str) -> None:
        session, drag = self._session, self._drag
        try:
            study = drag.study_at(value)
            self._on_stage.show(study.panels[drag.panel])
        except InputError as error:
            self._refusal = error
            raise
        drag.value, self._refusal = value, None
        with session.experiment.following(drag):
            session.document.revise(study)

    def _finish(self) -> str:
        """The editor hears only of the last value, so one undo takes the whole drag back."""
        session = self._session
        session.end_edit(self._drag.origin)
        if self._refusal:  # its message stays
            raise self._refusal
        return session.losses_since(self._drag.origin, self._had_what_ifs)
