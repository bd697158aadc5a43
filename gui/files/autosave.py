"""Keeping the copies of unsaved work up to date, and offering them after a crash."""

import operator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from banditorium.engine.errors import InputError

from ..models.kept_edits import Edits
from ..session import Session
from ..widgets.banner import Answers, Banner
from .recovery import Orphans, Recovery

if TYPE_CHECKING:
    from .file_controller import FileController


class Autosave:
    def __init__(
        self,
        file_controller: "FileController",
        session: Session,
        banner: Banner,
        folder: Path | None,
    ) -> None:
        """With no folder, nothing is kept."""
        self._file_controller, self._session, self._banner = file_controller, session, banner
        self._recovery = Recovery(folder / "unsaved") if folder else None
        self._orphans: Orphans | None = None
        self._newest: list[Edits] = []
        self._copied = self._state
        self._warned = False

    def keep(self) -> None:
        session, recovery = self._session, self._recovery
        if not recovery or all(map(operator.is_, self._state, self._copied)):
            return
        self._copied = self._state
        unsaved = self._newest = [e for e in (*session.kept, session.edits()) if e.unsaved]

        def write() -> str:
            try:
                if unsaved is self._newest:  # in a drag, only the newest is worth the time
                    recovery.keep(unsaved)
            except InputError as error:
                return str(error)
            return ""

        self._file_controller.tasks.run(write, self._warn)

    def offer(self) -> None:
        if not self._recovery:
            return
        self._release()
        orphans = self._orphans = Orphans(self._recovery.folder)
        answers: Answers = {
            "Restore": lambda: self._file_controller.tasks.run(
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
        return self._session.study, self._session.editor.spec, self._session.kept

    def _restore(self, orphans: Orphans, found: dict[Path, Edits], problems: list[str]) -> None:
        file_controller, session, recovery = self._file_controller, self._session, self._recovery
        if found and recovery:
            file_controller.finish_typing()
            *older, newest = found.values()
            session.bring_back(newest)
            session.kept = (*session.kept, *older)
            file_controller.changed.emit()
            # The old copies go only once this window has its own.
            file_controller.tasks.run(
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
