"""The open study: its only owner, which signals each change."""

from dataclasses import replace
from pathlib import Path

from psygnal import Signal

from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import Study

from .signals import emits


class Document:
    changed = Signal()
    """Anything here, including the panel and the saved state."""
    opened = Signal()
    """Another study has taken this one's place."""
    revised = Signal(Scenario)
    """The study has been edited, so earlier results no longer hold. It gives the old scenario."""

    def __init__(self, study: Study, panel: int = 0) -> None:
        self.study, self.panel = study, panel
        self.saved: Study | None = study
        """As it was opened or last saved. None if no file gives it."""
        self.is_moment = study.moment is not None
        """Its file holds a saved moment, and so will a save."""
        self.openings = 0
        """Slow work compares this count, to learn whether its study is still the open one."""

    @property
    def scenario(self) -> Scenario:
        return self.study.panels[self.panel]

    @property
    def path(self) -> Path | None:
        return self.study.path

    @property
    def modified(self) -> bool:
        return differs(self.study, self.saved)

    @emits("changed")
    def open(self, study: Study, panel: int = 0) -> None:
        self.study, self.panel = study, panel
        self.saved, self.is_moment = study, study.moment is not None
        self.openings += 1
        self.opened.emit()

    @emits("changed")
    def revise(self, study: Study) -> None:
        old, self.study = self.scenario, study
        self.revised.emit(old)

    @emits("changed")
    def choose_panel(self, panel: int) -> None:
        self.panel = panel

    @emits("changed")
    def mark_saved(self, study: Study, path: Path, text: str) -> None:
        """`study` was written to `path` as `text`. Edits made meanwhile stay unsaved."""
        self.study = replace(self.study, plot=study.plot, path=path, text=text, moment=study.moment)
        self.saved = study

    @emits("changed")
    def set_saved(self, saved: Study | None, is_moment: bool) -> None:
        """For a study that did not come straight from its file."""
        self.saved, self.is_moment = saved, is_moment


def differs(study: Study, saved: Study | None) -> bool:
    """A new seed alone is not worth a question in front of a class, and code is never saved."""
    if saved is None or saved is study:
        return saved is None
    pairs = zip(study.panels, saved.panels, strict=False)
    if not all(new.bandit.differs_only_by_seed(old.bandit) for new, old in pairs):
        return True
    seed = saved.panels[0].seed  # for any other, ratings would have to be split again

    def compared(one: Study) -> Study:
        is_reseeded = any(panel.seed != seed for panel in one.panels)
        return user_policies.without(one.overridden(seed=seed) if is_reseeded else one)

    return compared(study) != compared(saved)
