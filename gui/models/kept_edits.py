"""A study that the user has changed, with all that is needed to go on working on it."""

from dataclasses import dataclass

from psygnal import Signal

from banditorium.engine.study.study import PlotOptions, Study
from banditorium.engine.study.view_state import SavedMoment, ViewState

from ..document import differs
from ..signals import emits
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


class KeptEdits:
    """Edits that were set aside for a beat or another scenario."""

    changed = Signal()

    def __init__(self) -> None:
        self.sets: tuple[Edits, ...] = ()
        """From the oldest."""
        self.beat_in_view: int | None = None
        """If the study in view was brought back, the beat in which it was edited."""

    @property
    def unsaved(self) -> list[Edits]:
        return [edits for edits in self.sets if edits.unsaved]

    @emits("changed")
    def add(self, *sets: Edits) -> None:
        self.sets = (*self.sets, *sets)

    @emits("changed")
    def exchange(self, taken: Edits, *left: Edits) -> None:
        """Those `left` become the oldest, so that each set gets its turn."""
        self.sets = (*left, *(other for other in self.sets if other is not taken))
        self.beat_in_view = taken.beat

    def forget_beat_in_view(self) -> None:
        self.beat_in_view = None
