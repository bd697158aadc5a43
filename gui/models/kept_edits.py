"""A study that the user has changed, with all that is needed to go on working on it."""

from dataclasses import dataclass

from banditorium.engine.study.study import PlotOptions, Study
from banditorium.engine.study.view_state import SavedMoment, ViewState

from ..document import differs
from .editor import EditorState


@dataclass(frozen=True, eq=False)
class Edits:
    study: Study
    saved: Study | None
    """As it was opened or last saved, if that is known."""
    editor: EditorState
    view_state: ViewState
    options: PlotOptions
    is_moment: bool = False
    beat: int | None = None
    """Of the lesson in which they were made, from 0."""
    moment: SavedMoment | None = None
    """To replay in place of the seed's own run."""

    @property
    def unsaved(self) -> bool:
        return self.editor.is_draft or differs(self.study, self.saved)

    @property
    def label(self) -> str:
        place = "" if self.beat is None else f"Beat {self.beat + 1}: "
        return "• " * self.unsaved + place + self.study.title
