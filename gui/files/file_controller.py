"""Open, Save, Save As and Import. Unsaved work is asked about first."""

import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from banditorium.engine import library
from banditorium.engine.errors import InputError, located
from banditorium.engine.io.data import SUFFIXES
from banditorium.engine.io.text import read_text
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import Study

from .. import opening
from ..models.screen_key import ScreenKey
from ..session import Session
from ..signals import batch
from ..widgets.background_tasks import BackgroundTasks
from ..widgets.banner import Answers, Banner
from ..widgets.subscription import Subscription
from .autosave import Autosave
from .contents import to_save, with_moment
from .dialogs import Dialogs
from .recent import Recent

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson

    from .own_lessons import OwnLessons

_TABLES = " ".join(f"*{ending}" for ending in SUFFIXES)
_SCENARIOS = "Scenarios (*.toml)"


class FileController(QObject):
    data_imported = Signal(object)
    data_opened = Signal(object)
    """Both give the path of a data file, to preview."""
    draft_in_the_way = Signal(object)
    """Gives what to do once the lesson that is being written has been closed."""
    folder_opened = Signal(object)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        banner: Banner,
        folder: Path | None,
        finish_typing: Callable[[], None],
    ) -> None:
        """`folder` holds the recent files' names and unsaved work. With None, nothing is kept."""
        super().__init__(window)
        self._session, self._banner, self.finish_typing = session, banner, finish_typing
        self.tasks = BackgroundTasks(self)
        self.tasks.failed.connect(banner.error)
        self.recent = Recent(self, folder)
        self.dialogs = Dialogs(window, session, self.recent, banner)
        self.autosave = Autosave(self, session, banner, self.tasks, folder, finish_typing)
        self.recent.remember(session.document.path)
        self._folder = folder
        self._remember_lesson(session.progress.lesson)
        Subscription(self, self._look_for_lessons, session.screen_changed)

    @cached_property
    def own_lessons(self) -> "OwnLessons":
        from .own_lessons import OwnLessons

        return OwnLessons(self, self._session.lesson_list, self._folder)

    def ask_to_open(self) -> None:
        self.dialogs.ask_for_file(
            "Open a scenario or a lesson",
            f"Scenarios, lessons and data files (*.toml {_TABLES})",
            self.open,
        )

    def ask_to_import(self) -> None:
        kinds = f"Data files ({_TABLES})"
        self.dialogs.ask_for_file("Import a data file", kinds, self.data_imported.emit)

    def open(self, source: str | Path, then: Callable[[], object] = lambda: None) -> None:
        if isinstance(source, Path) and os.path.isdir(source):  # noqa: PTH112  (it never raises)
            self.folder_opened.emit(source)
        elif isinstance(source, Path) and library.is_data_file(source):
            self.data_opened.emit(source)
        else:
            # Read first, so that nothing is given up for a file that does not open.
            self.tasks.run(partial(_load, source), partial(self.show, source, then=then))

    def show(
        self, source: str | Path, study: "Study | Lesson", then: Callable[[], object] = lambda: None
    ) -> None:
        """Open what was read from `source`, once unsaved work is safe."""

        @batch()
        def take() -> None:
            unloaded = user_policies.names(self._session.study)
            opening.open_any(self._session, study)
            then()
            self.recent.remember(source if isinstance(source, Path) else None)
            self._remember_lesson(None if isinstance(study, Study) else study)
            self._banner.hide()
            if unloaded:
                self._banner.hint(f"Opening never runs code, so load {unloaded} again to use it.")

        progress = self._session.progress
        if progress.is_draft and not isinstance(study, Study):
            # It is read again, as the draft may be saved in that very file.
            self.draft_in_the_way.emit(partial(self.open, source, then))
        elif progress.lesson:  # no question in front of a class: the session keeps the edits
            self.finish_typing()
            take()
        else:
            self.confirm_discard(take)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        study, save_as = self._session.study, partial(self.save_as, then)
        if study.path:
            self.overwrite(study.path, study.text, partial(self._write, then, study.path), save_as)
        else:
            save_as()

    def overwrite(
        self, path: Path, text: str, write: Callable[[], object], save_as: Callable[[], object]
    ) -> None:
        """Call `write`, but ask first if the file no longer holds `text`."""
        if _changed_on_disk(path, text):
            answers: Answers = {"Overwrite": write, "Save as…": save_as, "Cancel": lambda: None}
            self._banner.ask(f"{path.name} was changed by another program.", answers)
        else:
            write()

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        write = partial(self._write, then)
        self._if_valid(partial(self.dialogs.ask_where, "Save the scenario", _SCENARIOS, write))

    def save_moment(self) -> None:
        """As a copy: the scenario's own file stays the one that Save writes."""
        self._if_valid(self._save_moment)

    def when_built(self, action: Callable[[], object]) -> None:
        """Do something once what has been typed is part of the scenario, or has failed to be."""
        self.finish_typing()
        self._after_build(action)

    def confirm_discard(self, action: Callable[[], object], more: Answers | None = None) -> None:
        """Do something that would lose unsaved changes, once the user has said what to do."""

        def attempt() -> None:
            try:
                action()
            except InputError as error:
                self._banner.error(str(error))

        def ask() -> None:
            if not self._session.unsaved:
                attempt()
                return
            answers: Answers = {"Save": partial(self.save, attempt), "Discard": attempt}
            self._banner.ask(
                f"“{self._session.study.title}” has changes that are not saved.",
                {**answers, **(more or {}), "Cancel": lambda: None},
            )

        self.when_built(ask)

    def confirm_discard_all(self, action: Callable[[], object]) -> None:
        """Like `confirm_discard`, and then it shows and asks about each set of kept edits."""
        kept = self._session.kept

        def go_on() -> None:
            if not kept.unsaved:
                action()
                return
            opening.bring_back(self._session, kept.unsaved[-1], keep=False)
            self.confirm_discard_all(action)

        sets = len(kept.unsaved)
        self.confirm_discard(go_on, {f"Discard all {sets + 1}": action} if sets else None)

    def close(self) -> None:
        self.tasks.close()
        self.autosave.close()
        if "own_lessons" in vars(self):
            self.own_lessons.tasks.close()

    def _remember_lesson(self, lesson: "Lesson | None") -> None:
        if lesson and lesson.path:
            self.own_lessons.remember(lesson.path)

    def _look_for_lessons(self) -> None:
        if self._session.screen is ScreenKey.LESSONS:
            self.own_lessons.look()

    def _after_build(self, action: Callable[[], object]) -> None:
        if self._session.editor.busy:
            self.tasks.run(self._session.editor.wait, lambda _: self._after_build(action))
        else:
            action()

    def _save_moment(self) -> None:
        try:
            study = with_moment(self._session)
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return

        lost = study.sweeps_lost_since(self._session.study)

        def write(path: Path) -> None:
            self.tasks.run(partial(_save, study, path), lambda _: self._tell_saved(path, lost))

        ending = f"-round-{self._session.stage.playhead.round}"
        self.dialogs.ask_where("Save this moment", _SCENARIOS, write, ending)

    def _if_valid(self, action: Callable[[], object]) -> None:
        openings = self._session.document.openings

        def check() -> None:
            if openings != self._session.document.openings:
                self._banner.error("Not saved, as the scenario was left before its edit was built.")
            elif error := self._session.editor.error:
                self._banner.error(f"Not saved, as the bandit has an error: {error}")
            else:
                action()

        self.when_built(check)

    def _write(self, then: Callable[[], object], path: Path) -> None:
        self._if_valid(partial(self._write_valid, then, path))

    def _write_valid(self, then: Callable[[], object], path: Path) -> None:
        session = self._session
        try:
            if library.is_data_file(path):
                raise InputError(
                    f"{path.name} would be read as a reward table. End the name in .toml."
                )
            study = to_save(session)
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return
        openings, source, keys = session.document.openings, session.study, session.editor.spec

        def done(text: str) -> None:
            edited_meanwhile = session.study is not source or session.editor.spec is not keys
            # If another scenario is open by now, Save must not put it in this file.
            if openings == session.document.openings:
                session.document.mark_saved(study, path, text)
            self._tell_saved(path)
            if not edited_meanwhile:
                then()

        self.tasks.run(partial(_save, study, path), done)

    def _tell_saved(self, path: Path, lost: str = "") -> None:
        self.recent.remember(path)
        if left_out := user_policies.names(self._session.study):
            self._banner.tell(
                f"Saved as {path.name}, without {left_out}: a scenario never holds or runs code. "
                f"After opening it, load your policy again. {lost}".strip()
            )
        elif lost:
            self._banner.tell(f"Saved as {path.name}, with this run’s means. {lost}")
        else:
            self._banner.hint(f"Saved as {path.name}.")


def _load(source: str | Path) -> "Study | Lesson":
    found = library.load_any(source)
    if not isinstance(found, Study):
        from ..screens.lessons.typeset import typeset_ahead

        with located(str(source)):
            typeset_ahead(found)
    return found


def _changed_on_disk(path: Path, text: str) -> bool:
    try:
        return read_text(path) != text
    except InputError:  # it is gone, so there is nothing to overwrite
        return False


def _save(study: Study, path: Path) -> str:
    from banditorium.engine.io.writing.text import save  # the first frame does not wait for it

    return save(study, path)
