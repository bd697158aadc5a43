"""Keeping the copy of unsaved work up to date, and offering it after a crash."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.own import roster

from ..kit.banner import Answers, Banner
from ..session import BANDIT, Session
from .recovery import Recovery, Work

if TYPE_CHECKING:
    from .desk import Desk


class Safe:
    def __init__(self, desk: "Desk", session: Session, banner: Banner, folder: Path | None) -> None:
        """With no folder, nothing is kept."""
        self._desk, self._session, self._banner = desk, session, banner
        self._recovery = Recovery(folder / "unsaved") if folder else None
        self._newest: Work | None = None
        self._kept: tuple[object, object] = session.study, session.editor.spec
        self._warned = False

    def keep(self) -> None:
        session, editor, recovery = self._session, self._session.editor, self._recovery
        if not recovery or (session.study is self._kept[0] and editor.spec is self._kept[1]):
            return
        self._kept = session.study, editor.spec
        draft = editor.spec if editor.error or editor.busy else None
        work = self._newest = (
            Work(roster.without(session.study), session.lab.panel, draft)
            if session.unsaved
            else None
        )

        def write() -> str:
            try:
                if work is self._newest:  # in a drag, only the newest is worth the time
                    recovery.keep(work) if work else recovery.forget()
            except InputError as error:
                return str(error)
            return ""

        self._desk.errands.run(write, self._warn)

    def offer(self) -> None:
        desk, recovery = self._desk, self._recovery
        file = recovery.orphan() if recovery else None
        if not recovery or not file:
            return

        def take(work: Work) -> None:
            self._session.open(work.study, work.panel)
            self._session.saved = None
            self._session.switch(BANDIT)
            if work.draft:
                desk.drafted.emit(work.draft)
            desk.changed.emit()
            desk.errands.run(partial(recovery.keep, work), lambda _: recovery.discard(file))

        def restore() -> None:
            desk.errands.run(
                partial(recovery.read, file), lambda work: desk.when_safe(partial(take, work))
            )

        answers: Answers = {
            "Restore": restore,
            "Discard": partial(recovery.discard, file),
            "Later": lambda: None,
        }
        self._banner.ask(
            "Banditorium did not close properly, and kept your unsaved changes.", answers
        )

    def close(self) -> None:
        if self._recovery:
            self._recovery.forget()

    def _warn(self, problem: str) -> None:
        """Once, or every edit would bring it up again."""
        if problem and not self._warned:
            self._warned = True
            self._banner.error(f"Save often, as no copy can be kept against a crash. {problem}")
