"""Data files and pasted tables: each is previewed, and then goes to the editor or is opened."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from banditorium.engine import library
from banditorium.engine.bandits import Bandit
from banditorium.engine.errors import InputError
from banditorium.engine.io.data import DataOptions
from banditorium.engine.study.study import Study

from ..files.file_controller import FileController
from ..models.version import BuiltSpec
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
        self._prepared().open(content, self._edit, self._session.stage.scenario.seed)

    def change_roles(self) -> None:
        """Read the linked file again, starting from the roles that it has."""
        if link := self._session.editor.bandit.link:
            self._prepared().open(link["file"], self._edit, self._session.stage.scenario.seed, link)

    def open(
        self,
        path: Path,
        options: DataOptions | None = None,
        override: Callable[[Study], Study] = lambda study: study,
        run: int = 1,
    ) -> None:
        """The file becomes a scenario of its own. The other arguments are the command line's."""
        accept = partial(self._open, path, override, run)
        seed = override(library.study_of_data(path, self._session.editor.bandit)).panels[0].seed
        self._prepared().open(path, accept, seed, options.keys() if options else None)

    def build_preview(self) -> "ImportPreview":
        from ..screens.editor.import_preview import ImportPreview

        if not self.preview:
            self.preview = ImportPreview(self._screens.window())
            self._styling.add_page(self.preview)
        return self.preview

    def cancel(self) -> None:
        if self.preview and self.preview.isVisible():
            self.preview.cancel()

    def close(self) -> None:
        if self.preview:
            self.preview.model.close()

    def _edit(self, bandit: Bandit, options: DataOptions) -> None:
        self._screens.edit(BuiltSpec(bandit))

    def _open(
        self,
        path: Path,
        override: Callable[[Study], Study],
        run: int,
        bandit: Bandit,
        options: DataOptions,
    ) -> None:
        session = self._session
        before = session.editor.version

        def opened() -> None:
            session.choose_panel(0, run)
            session.editor.add_undo_step(before)
            if options.keys():  # the file alone would not give these roles again
                session.document.set_saved(None, is_moment=False)

        try:
            study = override(library.study_of_data(path, bandit))
        except InputError as error:
            self._banner.error(str(error))
        else:
            self._file_controller.show(path, study, opened)

    def _prepared(self) -> "ImportPreview":
        self._screens.finish_typing()
        self._session.stage.pause()
        self._banner.drop_hint()
        return self.build_preview()
