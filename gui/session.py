"""The window's models, and the changes that must reach several of them at once."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from psygnal import Signal

from banditorium.engine.bandits import Bandit
from banditorium.engine.bandits.beliefs import Beliefs
from banditorium.engine.errors import InputError, UnfitPolicyError
from banditorium.engine.policies.user import process
from banditorium.engine.simulation.bandit_edits import with_bandit
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.simulation.script import Script
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import Study
from banditorium.engine.study.view_state import ViewState
from banditorium.engine.sweep import Sweep, build_ahead

from .document import Document
from .models import titles, view_states
from .models.editor import Editor, EditorState
from .models.experiment import ExperimentModel
from .models.kept_edits import KeptEdits
from .models.left_moments import LeftMoments
from .models.lesson_list import LessonList
from .models.lesson_progress import LessonProgress
from .models.marking import MarkingModel
from .models.pool import Pool
from .models.screen_key import NOT_OF_THE_STUDY, ScreenKey
from .models.stage import Stage
from .signals import batch, emits

_WHAT_IFS_LOST = "The run is played anew, so its what-ifs have ended."


class Session:
    """Each change asks the Stage before the document. If it refuses, nothing has changed."""

    screen_changed = Signal()

    def __init__(self, study: Study, panel: int = 0, run: int = 1) -> None:
        self.document = Document(study, panel)
        self.stage = Stage(self.document.scenario, run)
        self.pool = Pool()
        self.experiment = ExperimentModel(self.document, self.pool)
        self.preview = ExperimentModel(Document(study), self.pool)
        self._left_moments = LeftMoments()
        self._news_of_drag = ""
        self._histories: dict[int, tuple[EditorState, Scenario]] = {}
        """Of the panels that were left."""
        self.editor = Editor(self.stage.scenario, self._prepare)
        self.marking = MarkingModel(self.document)
        self.progress, self.kept = LessonProgress(), KeptEdits()
        self.lesson_list = LessonList()
        self.screen = ScreenKey.EXPERIMENT if study.plot else ScreenKey.STAGE

    @property
    def study(self) -> Study:
        return self.document.study

    @property
    def unsaved(self) -> bool:
        """Of the study in view. Some kept edits may be unsaved too."""
        return bool(self.editor.error) or self.editor.busy or self.document.modified

    @property
    def edited(self) -> bool:
        """Whether there is work in view, if only an undo history or a loaded policy."""
        editor = self.editor
        return self.unsaved or bool(
            editor.past or editor.future or user_policies.programs(self.study)
        )

    @batch()
    def load(self, study: Study, view_state: ViewState, script: Script | None = None) -> None:
        """Replace the study in every model. `opening` has the ways that keep the user's edits."""
        self.stage.open(study.panels[view_state.panel], view_state.run, script)
        self.document.open(study, view_state.panel)
        self._histories, self._left_moments = {}, LeftMoments()
        self.editor.open(self.stage.scenario)

    @batch()
    def revise(self, scenario: Scenario) -> str:
        """Returns what else this changed, if anything, to tell the user."""
        document, study, had_what_ifs = self.document, self.study, bool(self.stage.original)
        if all(map(user_policies.path_of, scenario.players)):
            raise InputError("Keep one built-in policy, as a scenario cannot be saved without any.")
        scenario = titles.after_edit(scenario, study, document.panel)
        try:
            revised = study.revised(document.panel, scenario)
            revised = self.editor.side_effects.restored(self.editor.settled, study, revised)
            self.begin_edit()
            self.stage.revise(revised.panels[document.panel])
            document.revise(revised)
        finally:
            self.end_edit(study)
        return self.losses_since(study, had_what_ifs)

    def take_edited_bandit(self) -> str:
        """As `revise`. What a drag has taken away is told until the drag's end."""
        of_table = self.editor.take_loss()  # each step judges that anew, from the drag's start
        news = self.revise(self.editor.applied_to(self.stage.scenario))
        self._news_of_drag = news or self._news_of_drag * self.editor.continues
        return f"{of_table} {self._news_of_drag}".strip()

    def begin_edit(self) -> None:
        """What-ifs and a game that it ends will come back with their scenario."""
        self._left_moments.before_change(self.stage, self.current_view_state())

    def end_edit(self, earlier: Study) -> None:
        self._left_moments.after_change(self.stage, self.current_view_state())
        self.editor.follow(self.stage.scenario, earlier, self.study)

    def losses_since(self, earlier: Study, had_what_ifs: bool) -> str:
        """Sentences on all that an edit has taken away."""
        what_ifs = _WHAT_IFS_LOST * (had_what_ifs and not self.stage.original)
        study, panel = self.study, self.document.panel
        others = study.panels_left_out_since(earlier, panel), study.rows_lost_since(earlier, panel)
        losses = self.editor.take_loss(), *others, study.sweeps_lost_since(earlier), what_ifs
        return " ".join(filter(None, losses))

    @batch()
    def set_policies(self, study: Study) -> None:
        """Take the same study with a student's policy added, reloaded or removed."""
        self.stage.set_policies(study.panels[self.document.panel])
        self.document.revise(study)

    def set_caption(self, caption: str) -> None:
        """A beat knows its own study by the tuple of its panels, so this one gets a new tuple."""
        if caption != self.study.caption:
            self.document.revise(replace(self.study, caption=caption, panels=(*self.study.panels,)))

    @batch()
    def sweep(self, sweeps: tuple[Sweep, ...]) -> None:
        self.document.revise(self.study.swept(sweeps))
        self.editor.prepare_again()
        if sweeps:
            self.experiment.show_sweep()
            self.switch(ScreenKey.EXPERIMENT)

    @batch()
    def choose_panel(self, panel: int, run: int | None = None) -> None:
        """Without a `run`, it comes back with any what-ifs and game that it was left with."""
        if panel == self.document.panel:
            if run not in (None, self.stage.run):
                self.stage.open(self.study.panels[panel], run or 1)
            return
        if self.editor.error:
            raise InputError(f"Mend or undo this panel’s bandit first: {self.editor.error}")
        if self.editor.busy:
            raise InputError("This panel’s bandit is still being built. Try again in a moment.")
        self._left_moments.before_change(self.stage, self.current_view_state())
        self.stage.open(self.study.panels[panel], run or 1)
        self._switch_history(panel)
        self.document.choose_panel(panel)
        self._left_moments.after_change(self.stage, self.current_view_state(), restores=not run)

    @emits("screen_changed")
    def switch(self, screen: ScreenKey) -> None:
        self.screen = screen
        if screen is not ScreenKey.STAGE:
            self.stage.pause()

    def current_view_state(self) -> ViewState:
        screen = ScreenKey.STAGE if self.screen in NOT_OF_THE_STUDY else self.screen
        return view_states.view_state_of(self.stage, screen.value, self.document.panel)

    @batch()
    def apply_view_state(self, view_state: ViewState) -> None:
        self.choose_panel(view_state.panel, view_state.run)
        self.stage.apply_view_state(view_state)
        self.experiment.choose_policy(view_state.policy or 0)
        self.switch(ScreenKey(view_state.screen))

    @batch()
    def view_policy(self, path: Path) -> None:
        index = [*map(user_policies.path_of, self.stage.scenario.players)].index(path)
        self.experiment.choose_policy(index)
        self.stage.view(self.stage.policies[index])

    @batch()
    def watch(self, panel: int, policy: int, run: int) -> None:
        """One of the experiment's runs, at the round that it has reached, or at the run's stop."""
        result = self.experiment.in_view().results[panel]
        self.choose_panel(panel, run)
        self.stage.return_to_original()
        # The experiment may have left out a policy that failed.
        players = self.stage.scenario.players
        shown = self.experiment.findings().study.panels[panel].players[policy]
        index = policy if players[policy] == shown else players.index(shown)
        self.stage.view(self.stage.policies[index])
        stops = result.policies[policy].stops if result else None
        if result and stops and stops.rounds[run - 1] and self.experiment.findings().is_about_stops:
            self.stage.jump(min(int(stops.rounds[run - 1]) + 1, result.scenario.rounds))
        else:
            self.stage.jump(result.reached if result else 0)
        self.stage.show_realised(self.experiment.options.realised)
        self.experiment.choose_policy(policy)
        self.switch(ScreenKey.STAGE)

    def close(self) -> None:
        self.close_models()
        process.close_all()

    def close_models(self) -> None:
        """Students' processes go on, as they may be another session's."""
        self.marking.close()
        self.stage.close()
        self.editor.close()
        self.pool.shut_down()
        self.experiment.close()
        self.preview.close()

    def _switch_history(self, panel: int) -> None:
        """A history ends if an edit of another panel has changed its bandit meanwhile."""
        editor, new = self.editor, self.stage.scenario
        self._histories[self.document.panel] = editor.state(), self.document.scenario
        state, old = self._histories.pop(panel, (None, new))
        if state and new.bandit.differs_only_by_seed(old.bandit) and new.beliefs == old.beliefs:
            editor.restore(state, old)
            editor.follow(new, self.study, self.study)  # ratings may have been split anew
        else:
            editor.open(new)

    def _prepare(self, bandit: Bandit, beliefs: Beliefs) -> Iterator[None]:
        try:
            scenario = with_bandit(self.stage.scenario, bandit, beliefs)
        except UnfitPolicyError as error:
            raise UnfitPolicyError(f"{error}. Change the policies in Settings, or undo") from None
        if not beliefs.is_plain(bandit):
            scenario.analysis(self.stage.run)  # its slow parts are cached
        returning = self.editor.side_effects.sweeps_at(self.editor.version)
        return build_ahead((*self.study.sweeps, *returning), scenario)
