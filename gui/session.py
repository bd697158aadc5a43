"""The study that is open, which keeps all screens on the same scenario."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine import limits
from engine.errors import InputError
from engine.own import roster, watchdog
from engine.replay.pose import Pose
from engine.replay.script import Script
from engine.scenario import Scenario
from engine.study import PlotOptions, Study
from engine.sweep import Sweep

from .editor.model import Editor
from .experiment.model import Lab
from .experiment.pool import Pool
from .stage import posing
from .stage.model import Stage

if TYPE_CHECKING:
    from engine.lessons.lesson import Beat, Lesson
    from engine.lessons.source import Source

STAGE, EXPERIMENT, BANDIT, LESSONS = SCREENS = ("Stage", "Experiment", "Bandit", "Lessons")


class Session:
    """Each change asks the Stage first. If it refuses, nothing has changed."""

    def __init__(self, study: Study, panel: int = 0, run: int = 1) -> None:
        self.stage = Stage(study.panels[panel], run)
        self.pool = Pool()
        self.lab = Lab(study, self.pool, panel)
        self.preview = Lab(study, self.pool)
        self.editor = Editor(self.stage.scenario.bandit)
        self.screen = EXPERIMENT if study.plot else STAGE
        self.saved: Study | None = study
        self.lesson: Lesson | None = None
        self.beat_number = self.openings = 0
        self.is_moment = False
        if study.moment:
            self.open(study)
        else:
            for path in roster.programs(study):
                self.view_policy(path)

    @property
    def study(self) -> Study:
        return self.lab.study

    @property
    def unsaved(self) -> bool:
        """A new seed alone is not worth a question in front of a class."""
        if self.editor.error or self.editor.busy or not self.saved:
            return True
        now, saved = (roster.without(s).overridden(seed=0) for s in (self.study, self.saved))
        return now != saved

    @property
    def beat(self) -> "Beat | None":
        return self.lesson.beats[self.beat_number] if self.lesson else None

    def open(self, shown: "Study | Lesson", panel: int = 0) -> None:
        if not isinstance(shown, Study):
            self._set_beat(shown, 0)
            return
        moment = shown.moment
        self._take(
            shown, moment.pose if moment else Pose(panel=panel), moment.original if moment else None
        )
        self.leave_lesson()
        self.screen = EXPERIMENT if shown.plot else STAGE if self.screen == LESSONS else self.screen
        if moment:
            posing.restore(self.stage, moment)
            self.screen = moment.pose.screen.capitalize()

    def go_to_beat(self, number: int) -> None:
        if self.lesson:
            self._set_beat(self.lesson, number)

    def leave_lesson(self) -> None:
        if self.lesson:
            self.stage.hidden_panels, self.lab.table_shown = frozenset(), True
        self.lesson = None

    def beat_source(self, beat: "Beat") -> "Source":
        """What is known so far of the beat's own run, unless the user has wandered off it."""
        from engine.lessons.source import Source

        race = self.stage.original or self.stage.race
        on_run = race.is_plain(beat.study.panels[beat.pose.panel], beat.pose.run)
        results = self.lab.findings().results if self.study.panels is beat.study.panels else ()
        return Source(beat.study, beat.pose, race.recordings if on_run else (), results)

    def current_pose(self) -> Pose:
        screen = STAGE if self.screen == LESSONS else self.screen
        return posing.pose_of(self.stage, screen.lower(), self.lab.panel)

    def take_pose(self, pose: Pose) -> None:
        self.choose_panel(pose.panel, pose.run)
        posing.take_pose(self.stage, pose)
        self.lab.policy = pose.policy or 0
        self.switch(pose.screen.capitalize())

    def _take(self, study: Study, pose: Pose, script: Script | None = None) -> None:
        self.stage.open(study.panels[pose.panel], pose.run, script)
        self.lab.open(study, pose.panel)
        self.editor.open(self.stage.scenario.bandit)
        self.openings += 1
        self.saved, self.is_moment = study, study.moment is not None

    def _set_beat(self, lesson: "Lesson", number: int) -> None:
        """Whatever the user did since the last beat is undone, but finished work is not redone."""
        beat, stage = lesson.beats[number], self.stage
        if self.study.panels is not beat.study.panels or self.unsaved:
            self._take(beat.study, beat.pose)
        stage.return_to_original()
        self.lesson, self.beat_number = lesson, number
        self.take_pose(beat.pose)
        options = beat.study.plot or PlotOptions()
        self.lab.options = replace(options, realised=options.realised or beat.pose.realised)
        self.lab.table_shown = beat.point != "plot"
        if self.lab.job and self.lab.job.stopped:
            self.lab.job.go_on()
        if beat.play:
            stage.playhead.play_at(beat.play, stage.track)
        for upcoming in lesson.beats[number + 1 : number + 2]:
            stage.prepare(
                upcoming.study.panels[upcoming.pose.panel], upcoming.pose.run, upcoming.pose.round
            )

    def revise(self, scenario: Scenario) -> str:
        """Returns what else this changed, if anything, to tell the user."""
        old, study = self.stage.scenario, self.study
        if all(map(roster.path_of, scenario.players)):
            raise InputError("Keep one built-in policy, as a scenario cannot be saved without any.")
        # A built-in's title may describe what is no longer there.
        several = len(self.study.panels) > 1
        changed = scenario.bandit is not old.bandit or (several and scenario.runs != old.runs)
        titles = [panel.title for panel in self.saved.panels] if self.saved else []
        if self.study.text and not self.study.path and changed and scenario.title in titles:
            scenario = replace(
                scenario, title=f"Panel {self.lab.panel + 1}" if several else "My bandit"
            )
        try:
            self.stage.revise(scenario)
            self.lab.revise(self.study.revised(self.lab.panel, scenario))
        finally:
            self.editor.follow(self.stage.scenario.bandit)
        return self.study.sweeps_lost_since(study)

    def recast(self, study: Study) -> None:
        """Take the same study with a student's policy added, reloaded or removed."""
        self.stage.recast(study.panels[self.lab.panel])
        self.lab.revise(study)

    def view_policy(self, path: Path) -> None:
        paths = [*map(roster.path_of, self.stage.scenario.players)]
        self.lab.policy = paths.index(path)
        self.stage.view(self.stage.policies[self.lab.policy])

    def sweep(self, sweeps: tuple[Sweep, ...]) -> None:
        self.lab.sweep(sweeps)
        if sweeps:
            self.switch(EXPERIMENT)

    def mark_saved(self, study: Study, path: Path, text: str) -> None:
        self.lab.study = replace(
            self.study, plot=study.plot, path=path, text=text, moment=study.moment
        )
        self.saved = study

    def new_seed(self) -> None:
        scenario = self.stage.scenario
        self.revise(replace(scenario, seed=(scenario.seed + 1) % (limits.SEED + 1)))

    def choose_panel(self, panel: int, run: int = 1) -> None:
        if panel != self.lab.panel and self.editor.error:
            raise InputError(f"Mend or undo this panel’s bandit first: {self.editor.error}")
        if panel != self.lab.panel or run != self.stage.run:
            self.stage.open(self.study.panels[panel], run)
        if panel != self.lab.panel:
            self.editor.open(self.stage.scenario.bandit)
        self.lab.panel = panel

    def switch(self, screen: str) -> None:
        self.screen = screen
        if screen != STAGE:
            self.stage.playhead.pause()

    def watch(self, panel: int, policy: int, run: int) -> None:
        """One of the experiment's runs, at the round that the experiment has reached."""
        result = self.lab.findings().results[panel]
        self.choose_panel(panel, run)
        self.stage.return_to_original()
        # The experiment may have left out a policy that failed.
        players = self.stage.scenario.players
        shown = self.lab.findings().study.panels[panel].players[policy]
        index = policy if players[policy] == shown else players.index(shown)
        self.stage.view(self.stage.policies[index])
        self.stage.jump(result.reached if result else 0)
        self.stage.realised = self.lab.options.realised
        self.lab.policy, self.screen = policy, STAGE

    def close(self) -> None:
        self.stage.close()
        self.editor.close()
        self.pool.dismiss()
        self.lab.close()
        self.preview.close()
        watchdog.wait_until_idle()
