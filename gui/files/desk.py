"""Open, Save, Save As and Import. Unsaved work is asked about first."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine import library
from engine.bandits.bandit import Spec
from engine.errors import InputError, located
from engine.own import roster
from engine.reading.tables import spec_of_table
from engine.reading.text import read_text
from engine.study import Study
from engine.writing.text import save

from ..kit.banner import Answers, Banner
from ..session import Session
from .contents import to_save, with_moment
from .dialogs import Dialogs
from .errands import Errands
from .recent import Recent
from .safe import Safe

if TYPE_CHECKING:
    from engine.lessons.lesson import Lesson

_TABLES = "*.csv *.tsv *.txt"
_SCENARIOS = "Scenarios (*.toml)"


class Desk(QObject):
    changed = Signal()
    drafted = Signal(object)
    """Keys for the editor."""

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
        self._session, self._banner, self._finish_typing = session, banner, finish_typing
        self.errands = Errands(self)
        self.errands.failed.connect(banner.error)
        self.recent = Recent(self, folder)
        self.dialogs = Dialogs(window, session, self.recent)
        self.safe = Safe(self, session, banner, folder)
        self.recent.remember(session.study.path)

    def ask_to_open(self) -> None:
        self.dialogs.ask_for_file(
            "Open a scenario or a lesson",
            f"Scenarios, lessons and tables (*.toml {_TABLES})",
            self.open,
        )

    def ask_to_import(self) -> None:
        def read(path: Path) -> Spec:
            with located(str(path)):
                return spec_of_table(read_text(path))

        def start(path: Path) -> None:
            self.errands.run(partial(read, path), self.drafted.emit)

        self.dialogs.ask_for_file("Import a reward table", f"Reward tables ({_TABLES})", start)

    def open(self, source: str | Path) -> None:
        def take(study: "Study | Lesson") -> None:
            unloaded = " and ".join(own.name for own in roster.programs(self._session.study))
            self._session.open(study)
            self.recent.remember(source if isinstance(source, Path) else None)
            self._banner.hide()
            if unloaded:
                self._banner.hint(f"Opening never runs code, so load {unloaded} again to use it.")
            self.changed.emit()

        # Read first, so that nothing is given up for a file that does not open.
        self.errands.run(partial(_load, source), lambda study: self.when_safe(partial(take, study)))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self._session.study.path
        if path and _changed_on_disk(self._session.study):
            answers: Answers = {
                "Overwrite": partial(self._write, then, path),
                "Save as…": partial(self.save_as, then),
                "Cancel": lambda: None,
            }
            self._banner.ask(f"{path.name} was changed by another program.", answers)
        elif path:
            self._write(then, path)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if self._is_valid():
            self.dialogs.ask_where("Save the scenario", _SCENARIOS, partial(self._write, then))

    def save_moment(self) -> None:
        """As a copy: the scenario's own file stays the one that Save writes."""
        if not self._is_valid():
            return
        try:
            study = with_moment(self._session)
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return

        lost = study.sweeps_lost_since(self._session.study)

        def write(path: Path) -> None:
            self.errands.run(partial(save, study, path), lambda _: self._tell_saved(path, lost))

        ending = f"-round-{self._session.stage.playhead.round}"
        self.dialogs.ask_where("Save this moment", _SCENARIOS, write, ending)

    def when_safe(self, action: Callable[[], object]) -> None:
        """Do something that would lose unsaved changes, once the user has said what to do."""

        def attempt() -> None:
            try:
                action()
            except InputError as error:
                self._banner.error(str(error))

        self._finish_typing()  # what is being typed belongs to the scenario that is open now
        if not self._session.unsaved:
            attempt()
            return
        question = f"“{self._session.study.title}” has changes that are not saved."
        self._banner.ask(
            question,
            {"Save": partial(self.save, attempt), "Discard": attempt, "Cancel": lambda: None},
        )

    def close(self) -> None:
        self.errands.close()
        self.safe.close()

    def _is_valid(self) -> bool:
        self._finish_typing()
        if error := self._session.editor.error:
            self._banner.error(f"Not saved, as the bandit has an error: {error}")
        return not error

    def _write(self, then: Callable[[], object], path: Path) -> None:
        session = self._session
        if not self._is_valid():
            return
        try:
            if path.suffix.lower() in library.TABLE_SUFFIXES:
                raise InputError(
                    f"{path.name} would be read as a reward table. End the name in .toml."
                )
            study = to_save(session)
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return
        opening, source, keys = session.openings, session.study, session.editor.spec

        def done(text: str) -> None:
            edited_meanwhile = session.study is not source or session.editor.spec is not keys
            if opening == session.openings:  # or Save would put another scenario in this file
                session.mark_saved(study, path, text)
            self._tell_saved(path)
            self.changed.emit()
            if not edited_meanwhile:
                then()

        self.errands.run(partial(save, study, path), done)

    def _tell_saved(self, path: Path, lost: str = "") -> None:
        self.recent.remember(path)
        if left_out := " and ".join(own.name for own in roster.programs(self._session.study)):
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
        from ..lessons.typeset import typeset_ahead

        with located(str(source)):
            typeset_ahead(found)
    return found


def _changed_on_disk(study: Study) -> bool:
    try:
        return study.path is not None and read_text(study.path) != study.text
    except InputError:  # it is gone, so there is nothing to overwrite
        return False
