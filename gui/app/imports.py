"""Data files and pasted tables: each is previewed, and then goes to the editor or is opened."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from banditorium.engine import library
from banditorium.engine.bandits import Bandit
from banditorium.engine.io.data import DataOptions

from ..models.editor import BuiltSpec
from ..widgets.canvas import apply_look

if TYPE_CHECKING:
    from ..screens.editor.import_preview import ImportPreview
    from .window import Window


class Imports:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.preview: ImportPreview | None = None
        """It is built on first use, so that the Stage shows sooner."""

    def into_editor(self, content: Path | str) -> None:
        """A file, or pasted text, replaces the bandit of the open scenario."""
        self._prepared().open(content, self._edit)

    def change_roles(self) -> None:
        """Read the linked file again, starting from the roles that it has."""
        if link := self._window.session.editor.bandit.link:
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
        self._window.file_controller.drafted.emit(BuiltSpec(bandit))

    def _open(self, path: Path, bandit: Bandit, options: DataOptions) -> None:
        session = self._window.session
        before = session.editor.spec

        def opened() -> None:
            session.editor.past.append(before)  # so that Undo brings it back
            if options.keys():  # the file alone would not give these roles again
                session.document.set_saved(None, is_moment=False)

        self._window.file_controller.show(path, library.study_of_data(path, bandit), opened)

    def _prepared(self) -> "ImportPreview":
        from ..screens.editor.import_preview import ImportPreview

        window = self._window
        window.finish_typing()
        window.stage.playhead.pause()
        window.banner.drop_hint()
        if not self.preview:
            self.preview = ImportPreview(window)
            apply_look(self.preview, window.appearance.look)
        return self.preview
