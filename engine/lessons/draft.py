"""A lesson that is being written. Each change gives a new draft, so undo is a list of them.

Every beat holds its own scenario, so no change to one beat alters what another shows.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..core import limits
from ..core.section import LONGEST_TEXT, Section, one_line
from ..errors import InputError
from ..io.reading.view_state import VIEW_KEYS
from ..study.study import PlotOptions, Study
from ..study.view_state import ViewState
from .capture import capture
from .draft_beat import DraftBeat
from .following import followed_keys
from .lesson import Lesson
from .origin import Origin, no_scenario


@dataclass(frozen=True, eq=False)
class Draft:
    title: str = "My lesson"
    question: str = ""
    beats: tuple[DraftBeat, ...] = ()
    path: Path | None = None
    """Where Save writes."""
    text: str = field(default="", repr=False)
    """The file as it was read or last saved."""
    source: str = field(default="", repr=False)
    """The file that it was started from, whose comments a save keeps."""
    unused: tuple[Origin, ...] = ()
    """Scenarios which that file names, though none of its beats shows them."""

    @classmethod
    def of(cls, lesson: Lesson) -> "Draft":
        beats = (DraftBeat(it.scenario, it.keys, n, it) for n, it in enumerate(lesson.beats))
        file = lesson.path, lesson.text, lesson.text, lesson.unused
        return cls(lesson.title, lesson.question, tuple(beats), *file)

    @cached_property
    def lesson(self) -> Lesson:
        """For showing. A beat that has not changed is the same object as before."""
        title, question = (one_line(it[:LONGEST_TEXT]) for it in (self.title, self.question))
        return Lesson(title, question, tuple(beat.beat for beat in self.beats))

    @property
    def problem(self) -> str:
        """Why it cannot be saved, or ""."""
        try:
            for key in ("title", "question"):
                Section({key: getattr(self, key)}).text(key)
        except InputError as error:
            return str(error)
        errors = (f"Beat {n}: {it.error}" for n, it in enumerate(self.beats, start=1) if it.error)
        return next(errors, "" if self.beats else "A lesson needs a beat")

    def with_view(
        self,
        index: int,
        study: Study,
        view_state: ViewState,
        plot: PlotOptions | None = None,
        **keys: object,
    ) -> "Draft":
        """Insert a beat that shows this."""
        return self._inserted(index, self._capture(study, view_state, plot).with_keys(keys))

    def with_slide(
        self,
        index: int,
        heading: str = "",
        say: str = "",
        study: Study | None = None,
        view_state: ViewState | None = None,
    ) -> "Draft":
        """Insert a slide. Its facts are of `study`, or else of its neighbour's scenario."""
        if study:
            view_state = view_state or ViewState(policy=study.panels[0].featured)
            beat = self._capture(study, view_state, None)
        else:
            neighbour = self.beats[max(index - 1, 0)].scenario if self.beats else no_scenario()
            beat = DraftBeat(neighbour, {})
        return self._inserted(
            index, replace(beat, keys={"heading": heading, **beat.keys, "say": say})
        )

    def recaptured(
        self, index: int, study: Study, view_state: ViewState, plot: PlotOptions | None = None
    ) -> "Draft":
        """The beat shows this instead, and keeps its words."""
        view = self._capture(study, view_state, plot)
        keys = {key: view.keys.get(key) for key in (*VIEW_KEYS, "plot")}
        old = self.beats[index]
        if old.scenario.origin:
            keys |= followed_keys(old.keys, old.beat, view.scenario.study, view.beat.view_state)
        beat = replace(old.with_keys(keys), scenario=view.scenario)
        return self._spliced(index, index + 1, beat)

    def with_keys(self, index: int, **keys: object) -> "Draft":
        """Set a beat's keys, valid or not. None removes one."""
        return self._spliced(index, index + 1, self.beats[index].with_keys(keys))

    def moved(self, index: int, to: int) -> "Draft":
        """`to` is the beat's index afterwards."""
        return self.without(index)._inserted(to, self.beats[index])

    def duplicated(self, index: int) -> "Draft":
        return self._inserted(index + 1, replace(self.beats[index]))

    def without(self, index: int) -> "Draft":
        return self._spliced(index, index + 1)

    def saved_as(self, path: Path, text: str) -> "Draft":
        return replace(self, path=path.absolute(), text=text)

    def _capture(self, study: Study, view_state: ViewState, plot: PlotOptions | None) -> DraftBeat:
        return capture(study, view_state, plot, (beat.scenario for beat in self.beats))

    def _inserted(self, index: int, beat: DraftBeat) -> "Draft":
        limits.require_at_most(len(self.beats) + 1, limits.BEATS, "beats")
        return self._spliced(index, index, beat)

    def _spliced(self, start: int, end: int, *beats: DraftBeat) -> "Draft":
        return replace(self, beats=(*self.beats[:start], *beats, *self.beats[end:]))
