"""Open, Save, Save As, Import and the recent files. Unsaved work is asked about, and kept safe."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from engine import library
from engine.bandits.bandit import Spec
from engine.errors import InputError, located
from engine.own import roster
from engine.reading.tables import spec_of_table
from engine.reading.text import read_text
from engine.study import Study
from engine.writing.text import save

from ..kit.banner import Banner
from ..session import BANDIT, Session
from .errands import Errands
from .recovery import Recovery, Work

if TYPE_CHECKING:
    from engine.lessons.lesson import Lesson

_TABLES = "*.csv *.tsv *.txt"
_SCENARIOS = "Scenarios (*.toml)"
_MOST_RECENT = 6


class Desk(QObject):
    changed = Signal()
    drafted = Signal(object)
    """Keys for the editor."""

    def __init__(
        self, window: QWidget, session: Session, banner: Banner, folder: Path | None
    ) -> None:
        """`folder` holds the recent files' names and unsaved work. With None, nothing is kept."""
        super().__init__(window)
        self._window, self._session, self._banner = window, session, banner
        self.errands = Errands(self)
        self.errands.failed.connect(banner.error)
        self._recovery = Recovery(folder / "unsaved") if folder else None
        self._settings = (
            QSettings(str(folder / "recent.ini"), QSettings.Format.IniFormat, self)
            if folder
            else None
        )
        # Left to itself, Qt preselects the last file, and then ignores a typed path.
        self._last_folder = Path.cwd()
        self._to_keep: Work | None = None
        self._kept: tuple[object, object] = session.study, session.editor.spec
        self._remember(session.study.path)

    def recent(self) -> list[Path]:
        names = self._settings.value("recent", [], list) if self._settings else []
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def ask_to_open(self) -> None:
        self.ask_for_file(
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

        self.ask_for_file("Import a reward table", f"Reward tables ({_TABLES})", start)

    def open(self, source: str | Path) -> None:
        def take(study: "Study | Lesson") -> None:
            unloaded = " and ".join(own.name for own in roster.programs(self._session.study))
            self._session.open(study)
            self._remember(source if isinstance(source, Path) else None)
            self._banner.hide()
            if unloaded:
                self._banner.hint(f"Opening never runs code, so load {unloaded} again to use it.")
            self.changed.emit()

        # Read first, so that nothing is given up for a file that does not open.
        self.errands.run(partial(_load, source), lambda study: self.when_safe(partial(take, study)))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self._session.study.path
        if path and _changed_on_disk(self._session.study):
            answers: dict[str, Callable[[], object]] = {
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
            self.ask_where("Save the scenario", _SCENARIOS, partial(self._write, then))

    def save_moment(self) -> None:
        """As a copy: the scenario's own file stays the one that Save writes."""
        try:
            study = self._session.with_moment()
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return

        def write(path: Path) -> None:
            def done(_: str) -> None:
                self._tell_saved(path)

            self.errands.run(partial(save, study, path), done)

        if self._is_valid():
            self.ask_where(
                "Save this moment",
                _SCENARIOS,
                write,
                f"-round-{self._session.stage.playhead.round}",
            )

    def ask_where(
        self, title: str, kinds: str, then: Callable[[Path], None], ending: str = "", name: str = ""
    ) -> None:
        """The name gets the ending of the kind that is chosen."""
        dialog = self._dialog(title, kinds, then)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

        def follow(kind: str) -> None:
            dialog.setDefaultSuffix(kind.partition("*.")[2].partition(")")[0])

        dialog.filterSelected.connect(follow)
        follow(kinds)
        words = re.findall(r"\w+", self._session.study.title.lower())
        dialog.selectFile(name or ("-".join(words)[:60] or "scenario") + ending)
        dialog.open()

    def when_safe(self, action: Callable[[], object]) -> None:
        """Do something that would lose unsaved changes, once the user has said what to do."""

        def attempt() -> None:
            try:
                action()
            except InputError as error:
                self._banner.error(str(error))

        if not self._session.unsaved:
            attempt()
            return
        question = f"“{self._session.study.title}” has changes that are not saved."
        self._banner.ask(
            question,
            {"Save": partial(self.save, attempt), "Discard": attempt, "Cancel": lambda: None},
        )

    def keep(self) -> None:
        """Bring the copy for recovery up to date."""
        session, editor, recovery = self._session, self._session.editor, self._recovery
        if not recovery or (session.study is self._kept[0] and editor.spec is self._kept[1]):
            return
        self._kept = session.study, editor.spec
        draft = editor.spec if editor.error or editor.busy else None
        work = self._to_keep = (
            Work(roster.without(session.study), session.lab.panel, draft)
            if session.unsaved
            else None
        )

        def write() -> None:
            if work is self._to_keep:  # in a drag, only the newest is worth the time
                recovery.keep(work) if work else recovery.forget()

        self.errands.run(write, lambda _: None)

    def offer_recovery(self) -> None:
        recovery = self._recovery
        file = recovery.orphan() if recovery else None
        if not recovery or not file:
            return

        def take(work: Work) -> None:
            self._session.open(work.study, work.panel)
            self._session.saved = None
            self._session.switch(BANDIT)
            if work.draft:
                self.drafted.emit(work.draft)
            self.changed.emit()
            self.errands.run(lambda: recovery.keep(work), lambda _: file.unlink(missing_ok=True))

        def restore() -> None:
            self.errands.run(
                partial(recovery.read, file), lambda work: self.when_safe(partial(take, work))
            )

        answers: dict[str, Callable[[], object]] = {
            "Restore": restore,
            "Discard": partial(file.unlink, missing_ok=True),
            "Later": lambda: None,
        }
        self._banner.ask(
            "Banditorium did not close properly, and kept your unsaved changes.", answers
        )

    def close(self) -> None:
        self.errands.close()
        if self._recovery:
            self._recovery.forget()

    def _is_valid(self) -> bool:
        if error := self._session.editor.error:
            self._banner.error(f"Not saved, as the bandit has an error: {error}")
        return not error

    def _write(self, then: Callable[[], object], path: Path) -> None:
        try:
            study, opening = self._session.to_save(), self._session.openings
        except InputError as error:
            self._banner.error(f"Not saved: {error}")
            return

        def done(text: str) -> None:
            if opening == self._session.openings:  # or Save would put another scenario in this file
                self._session.mark_saved(study, path, text)
            self._tell_saved(path)
            self.changed.emit()
            then()

        if path.suffix.lower() in library.TABLE_SUFFIXES:
            self._banner.error(
                f"{path.name} would be read as a reward table. End the name in .toml."
            )
        elif self._is_valid():
            self.errands.run(partial(save, study, path), done)

    def _tell_saved(self, path: Path) -> None:
        self._remember(path)
        if left_out := " and ".join(own.name for own in roster.programs(self._session.study)):
            self._banner.ask(
                f"Saved as {path.name}, without {left_out}: a scenario never holds or runs code. "
                "After opening it, load your policy again.",
                {"Close": lambda: None},
            )
        else:
            self._banner.hint(f"Saved as {path.name}.")

    def _remember(self, path: Path | None) -> None:
        if path and self._settings:
            paths = dict.fromkeys((path.absolute(), *self.recent()))
            self._settings.setValue("recent", [*map(str, paths)][:_MOST_RECENT])
            self._settings.sync()

    def ask_for_file(self, title: str, kinds: str, then: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, f"{kinds};;All files (*)", then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def _dialog(self, title: str, kinds: str, then: Callable[[Path], None]) -> QFileDialog:
        near = self._session.study.path or next(iter(self.recent()), None)
        dialog = QFileDialog(
            self._window, title, str(near.parent if near else self._last_folder), kinds
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def take(name: str) -> None:
            self._last_folder = Path(name).parent
            then(Path(name))

        dialog.fileSelected.connect(take)
        return dialog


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
