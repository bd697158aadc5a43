"""The study that is open, which keeps all screens on the same scenario."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from banditorium.engine.bandits import Bandit
from banditorium.engine.core import limits
from banditorium.engine.errors import InputError
from banditorium.engine.policies.user import watchdog
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.simulation.script import Script
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import Study
from banditorium.engine.study.view_state import PANES, ViewState
from banditorium.engine.sweep import Sweep, build_ahead

from . import beats
from .document import Document
from .models import titles, view_states
from .models.editor import Editor
from .models.experiment import ExperimentModel
from .models.kept_edits import Edits
from .models.pool import Pool
from .models.stage import Stage
from .signals import batch

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Beat, Lesson

STAGE, EXPERIMENT, BANDIT, LESSONS = SCREENS = ("Stage", "Experiment", "Bandit", "Lessons")


class Session:
    """Each change asks the Stage first. If it refuses, nothing has changed."""

    def __init__(self, study: Study, panel: int = 0, run: int = 1) -> None:
        self.stage = Stage(study.panels[panel], run)
        self.pool = Pool()
        self.document = Document(study, panel)
        self.experiment = ExperimentModel(self.document, self.pool)
        self.preview = ExperimentModel(Document(study), self.pool)
        self.editor = Editor(self.stage.scenario.bandit, self._prepare)
        self.screen = EXPERIMENT if study.plot else STAGE
        self.lesson: Lesson | None = None
        self.beat_number = 0
        self.lesson_paused = False
        self.kept: tuple[Edits, ...] = ()
        """Edits that have made way for a beat or another scenario, from the oldest."""
        self._edited_beat: int | None = None
        if study.moment:
            self.open(study)
        else:
            for path in user_policies.programs(study):
                self.view_policy(path)

    @property
    def study(self) -> Study:
        return self.document.study

    @property
    def unsaved(self) -> bool:
        """Of the study in view. Some of `kept` may be unsaved too."""
        return bool(self.editor.error) or self.editor.busy or self.document.modified

    @property
    def edited(self) -> bool:
        """Whether there is work in view, if only an undo history or a loaded policy."""
        editor = self.editor
        return self.unsaved or bool(
            editor.past or editor.future or user_policies.programs(self.study)
        )

    @property
    def beat(self) -> "Beat | None":
        """The one in view. While a lesson is paused, another scenario is."""
        lesson = None if self.lesson_paused else self.lesson
        return lesson.beats[self.beat_number] if lesson else None

    @batch()
    def open(self, shown: "Study | Lesson") -> None:
        """During a lesson, edits are kept. At other times, the user has agreed to lose them."""
        if not isinstance(shown, Study):
            self._set_beat(shown, 0)
            return
        moment = shown.moment
        view_state, script = (moment.view_state, moment.original) if moment else (ViewState(), None)
        self._take(shown, view_state, script, keep=self.lesson is not None)
        self._pause_lesson()
        self.screen = EXPERIMENT if shown.plot else STAGE if self.screen == LESSONS else self.screen
        if moment:
            view_states.restore(self.stage, moment)
            self.screen = moment.view_state.screen.capitalize()

    def edits(self) -> Edits:
        """The study in view, as `bring_back` takes it."""
        study, saved = self._outside_lesson()
        beat = self.beat_number if self.beat else self._edited_beat
        view = self.current_view_state(), self.experiment.options
        return Edits(study, saved, self.editor.state(), *view, self.document.is_moment, beat)

    @batch()
    def bring_back(self, edits: Edits, keep: bool = True) -> None:
        """With `keep`, the edits in view become the oldest, so that each set gets its turn."""
        present = (self.edits(),) if keep and self.edited else ()
        self._take(edits.study, edits.view_state, edits.moment.original if edits.moment else None)
        self.kept = (*present, *(other for other in self.kept if other is not edits))
        self.document.set_saved(edits.saved, edits.is_moment)
        self._edited_beat = edits.beat
        self.editor.restore(edits.editor)
        self._pause_lesson()
        if edits.moment:
            view_states.restore(self.stage, edits.moment)
        self.apply_view_state(
            edits.view_state if self.lesson else replace(edits.view_state, show=PANES)
        )
        self.experiment.options = edits.options

    @batch()
    def go_to_beat(self, number: int) -> None:
        if self.lesson:
            self._set_beat(self.lesson, number)

    def leave_lesson(self) -> None:
        """What is in view stays, with any edits."""
        study, saved = self._outside_lesson()
        self.document.set_saved(saved, self.document.is_moment)
        if study is not self.study:
            self.stage.revise(study.panels[self.document.panel])
            self.document.revise(study)
        self._pause_lesson()
        self.lesson, self.lesson_paused = None, False

    def current_view_state(self) -> ViewState:
        screen = STAGE if self.screen == LESSONS else self.screen
        return view_states.view_state_of(self.stage, screen.lower(), self.document.panel)

    @batch()
    def apply_view_state(self, view_state: ViewState) -> None:
        self.choose_panel(view_state.panel, view_state.run)
        view_states.apply_view_state(self.stage, view_state)
        self.experiment.policy = view_state.policy or 0
        self.switch(view_state.screen.capitalize())

    def _take(
        self, study: Study, view_state: ViewState, script: Script | None = None, keep: bool = False
    ) -> None:
        present = (self.edits(),) if keep and self.edited else ()
        self.stage.open(study.panels[view_state.panel], view_state.run, script)
        self.document.open(study, view_state.panel)
        self.editor.open(self.stage.scenario.bandit)
        self.kept, self._edited_beat = (*self.kept, *present), None

    def _outside_lesson(self) -> tuple[Study, Study | None]:
        """The study and its saved state, with the titles that they need once the beat is gone."""
        if not (beat := self.beat):
            return self.study, self.document.saved
        saved = self.document.saved and titles.outside_lesson(self.document.saved, beat.study)
        return titles.outside_lesson(self.study, beat.study), saved

    def _pause_lesson(self) -> None:
        if self.beat:
            self.stage.hidden_panes, self.experiment.table_shown = frozenset(), True
            self.lesson_paused = True

    def _prepare(self, bandit: Bandit) -> Iterator[None]:
        return build_ahead(self.study.sweeps, replace(self.stage.scenario, bandit=bandit))

    def _set_beat(self, lesson: "Lesson", number: int) -> None:
        """The user's edits are put in `kept`, and finished work is not redone."""
        beat = lesson.beats[number]
        if self.study.panels is not beat.study.panels or self.study.path or self.edited:
            self._take(beat.study, beat.view_state, keep=self.lesson is not None)
        self.lesson, self.beat_number, self.lesson_paused = lesson, number, False
        beats.show(self, lesson, number)

    def revise(self, scenario: Scenario) -> str:
        """Returns what else this changed, if anything, to tell the user."""
        study = self.study
        if all(map(user_policies.path_of, scenario.players)):
            raise InputError("Keep one built-in policy, as a scenario cannot be saved without any.")
        scenario = titles.after_edit(scenario, study, self.document.panel, self.document.saved)
        try:
            self.stage.revise(scenario)
            self.document.revise(self.study.revised(self.document.panel, scenario))
        finally:
            self.editor.follow(self.stage.scenario.bandit)
        return self.study.sweeps_lost_since(study)

    def set_policies(self, study: Study) -> None:
        """Take the same study with a student's policy added, reloaded or removed."""
        self.stage.set_policies(study.panels[self.document.panel])
        self.document.revise(study)

    def view_policy(self, path: Path) -> None:
        paths = [*map(user_policies.path_of, self.stage.scenario.players)]
        self.experiment.policy = paths.index(path)
        self.stage.view(self.stage.policies[self.experiment.policy])

    def sweep(self, sweeps: tuple[Sweep, ...]) -> None:
        self.document.revise(self.study.swept(sweeps))
        self.editor.prepare_again()
        if sweeps:
            self.experiment.show_sweep()
            self.switch(EXPERIMENT)

    def new_seed(self) -> None:
        scenario = self.stage.scenario
        self.revise(replace(scenario, seed=(scenario.seed + 1) % (limits.SEED + 1)))

    def choose_panel(self, panel: int, run: int = 1) -> None:
        if panel != self.document.panel and self.editor.error:
            raise InputError(f"Mend or undo this panel’s bandit first: {self.editor.error}")
        if panel != self.document.panel and self.editor.busy:
            raise InputError("This panel’s bandit is still being built. Try again in a moment.")
        if panel != self.document.panel or run != self.stage.run:
            self.stage.open(self.study.panels[panel], run)
        if panel != self.document.panel:
            self.editor.open(self.stage.scenario.bandit)
        self.document.choose_panel(panel)

    def switch(self, screen: str) -> None:
        self.screen = screen
        if screen != STAGE:
            self.stage.playhead.pause()

    def watch(self, panel: int, policy: int, run: int) -> None:
        """One of the experiment's runs, at the round that the experiment has reached."""
        result = self.experiment.findings().results[panel]
        self.choose_panel(panel, run)
        self.stage.return_to_original()
        # The experiment may have left out a policy that failed.
        players = self.stage.scenario.players
        shown = self.experiment.findings().study.panels[panel].players[policy]
        index = policy if players[policy] == shown else players.index(shown)
        self.stage.view(self.stage.policies[index])
        self.stage.jump(result.reached if result else 0)
        self.stage.realised = self.experiment.options.realised
        self.experiment.policy, self.screen = policy, STAGE

    def close(self) -> None:
        self.stage.close()
        self.editor.close()
        self.pool.shut_down()
        self.experiment.close()
        self.preview.close()
        watchdog.wait_until_idle()
