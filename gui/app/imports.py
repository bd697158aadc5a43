"""Data files and pasted tables: each is previewed, and then goes to the editor or is opened."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from banditorium.engine import library
from banditorium.engine.bandits import Bandit
from banditorium.engine.io.data import DataOptions

from ..files.file_controller import FileController
from ..models.editor import BuiltSpec
from ..session import Session
from ..widgets.banner import Banner
from .screens import Screens
from .styling import Styling

if TYPE_CHECKING:
    from ..screens.editor.import_preview import ImportPreview


class Imports:
    def __init__(
        self,
        session: Session,
        screens: Screens,
        styling: Styling,
        banner: Banner,
        file_controller: FileController,
    ) -> None:
        self._session, self._screens, self._styling = session, screens, styling
        self._banner, self._file_controller = banner, file_controller
        self.preview: ImportPreview | None = None
        """It is built on first use, so that the Stage shows sooner."""

    def into_editor(self, content: Path | str) -> None:
        """A file, or pasted text, replaces the bandit of the open scenario."""
        self._prepared().open(content, self._edit)

    def change_roles(self) -> None:
        """Read the linked file again, starting from the roles that it has."""
        if link := self._session.editor.bandit.link:
            self._prepared().open(link["file"], self._edit, link)

    def open(self, path: Path) -> None:
        """The file becomes a scenario of its own."""
        self._prepared().open(path, partial(self._open, path))

    def cancel(self) -> None:
        if self.preview and self.preview.isVisible():
            self.preview.cancel()

    def close(self) -> None:
        if self.preview:
            self.preview.model.close()

    def _edit(self, bandit: Bandit, options: DataOptions) -> None:
        self._screens.edit(BuiltSpec(bandit))

    def _open(self, path: Path, bandit: Bandit, options: DataOptions) -> None:
        session = self._session
        before = session.editor.spec

        def opened() -> None:
            session.editor.add_undo_step(before)
            if options.keys():  # the file alone would not give these roles again
                session.document.set_saved(None, is_moment=False)

        self._file_controller.show(path, library.study_of_data(path, bandit), opened)

    def _prepared(self) -> "ImportPreview":
        from ..screens.editor.import_preview import ImportPreview

        self._screens.finish_typing()
        self._session.stage.pause()
        self._banner.drop_hint()
        if not self.preview:
            self.preview = ImportPreview(self._screens.window())
            self._styling.add_page(self.preview)
        return self.preview
