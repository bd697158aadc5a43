"""Keeping the copies of unsaved work up to date, and offering them after a crash."""

import operator
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from banditorium.engine.errors import InputError

from .. import opening
from ..models.kept_edits import Edits
from ..session import Session
from ..signals import batch
from ..widgets.background_tasks import BackgroundTasks
from ..widgets.banner import Answers, Banner
from ..widgets.subscription import Subscription
from .recovery import Orphans, Recovery, Work

if TYPE_CHECKING:
    from banditorium.engine.lessons.draft import Draft

_PAINT_SECONDS, _REST_SECONDS, _MANY_NUMBERS = 0.05, 0.2, 2000


class Autosave(QObject):
    lesson_restored = Signal(object)
    """Its draft."""

    def __init__(
        self,
        parent: QObject,
        session: Session,
        banner: Banner,
        tasks: BackgroundTasks,
        folder: Path | None,
        finish_typing: Callable[[], None],
    ) -> None:
        """With no folder, nothing is kept."""
        super().__init__(parent)
        self._session, self._banner, self._tasks = session, banner, tasks
        self._finish_typing = finish_typing
        self._recovery = Recovery(folder / "unsaved") if folder else None
        self._orphans: Orphans | None = None
        self._newest: list[Work] = []
        self._lesson: Draft | None = None
        self._copied = self._state
        self._warned, self._outdated = False, Event()
        signals = session.document.changed, session.editor.changed, session.kept.changed
        Subscription(self, self.keep, *signals, late=True)

    def keep(self) -> None:
        session, recovery = self._session, self._recovery
        if not recovery or all(map(operator.is_, self._state, self._copied)):
            return
        self._copied = self._state
        edits = (e for e in (*session.kept.sets, opening.edits_in_view(session)) if e.unsaved)
        unsaved = self._newest = [*edits, self._lesson] if self._lesson else [*edits]
        self._outdated.set()
        outdated = self._outdated = Event()
        seconds = self._seconds_to_rest() if unsaved else 0

        def write() -> str:
            try:
                if not outdated.wait(seconds):  # only the newest is worth the time
                    recovery.keep(unsaved)
            except InputError as error:
                return str(error)
            return ""

        self._tasks.run(write, self._warn)

    def keep_lesson(self, draft: "Draft | None") -> None:
        """The lesson that is being written, or None once it is saved or given up."""
        self._lesson = draft
        self.keep()

    def offer(self) -> None:
        if not self._recovery:
            return
        self._release()
        orphans = self._orphans = Orphans(self._recovery.folder)
        answers: Answers = {
            "Restore": lambda: self._tasks.run(
                orphans.read, lambda read: self._restore(orphans, *read)
            ),
            "Discard": partial(orphans.discard, orphans.files),
            "Later": orphans.release,
        }
        if orphans.files:
            self._banner.ask(
                "Banditorium did not close properly, and kept your unsaved changes.", answers
            )

    def close(self) -> None:
        if self._recovery:
            self._recovery.keep(())
        self._release()

    @property
    def _state(self) -> tuple[object, ...]:
        session, editor = self._session, self._session.editor
        return session.study, editor.spec, editor.busy, session.kept.sets, self._lesson

    def _seconds_to_rest(self) -> float:
        """Writing takes turns with painting, so it waits: longer in a drag or for a large table."""
        size = sum(getattr(value, "size", 0) for value in self._session.editor.spec.values())
        is_dragging = QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton
        return _REST_SECONDS if is_dragging or size > _MANY_NUMBERS else _PAINT_SECONDS

    def _restore(self, orphans: Orphans, found: dict[Path, Work], problems: list[str]) -> None:
        session, recovery = self._session, self._recovery
        if found and recovery:
            self._finish_typing()
            if edits := [work for work in found.values() if isinstance(work, Edits)]:
                with batch():
                    opening.bring_back(session, edits[-1])
                    session.kept.add(*edits[:-1])
            # A crash in the middle of a change can leave two drafts, of which the later counts.
            if drafts := [work for work in found.values() if not isinstance(work, Edits)]:
                self.keep_lesson(drafts[-1])
                self.lesson_restored.emit(drafts[-1])
            # The old copies go only once this window has its own.
            self._tasks.run(
                lambda: recovery.keep(self._newest), lambda _: orphans.discard([*found])
            )
        if problems:
            unread = [file for file in orphans.files if file not in found]
            answers: Answers = {
                "Discard": partial(orphans.discard, unread),
                "Later": orphans.release,
            }
            self._banner.error("\n".join(problems), answers)

    def _release(self) -> None:
        if self._orphans:
            self._orphans.release()

    def _warn(self, failure: str) -> None:
        """Once, or every edit would bring it up again."""
        if failure and not self._warned:
            self._warned = True
            self._banner.error(f"Save often, as no copy can be kept against a crash. {failure}")
