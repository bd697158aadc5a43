"""The study that is open, which keeps all screens on the same scenario."""

from dataclasses import replace
from pathlib import Path

from engine import limits
from engine.scenario import Scenario
from engine.study import Study

from .editor.model import Editor
from .experiment.model import Lab
from .experiment.pool import Pool
from .stage.model import Stage

STAGE, EXPERIMENT, BANDIT = SCREENS = ("Stage", "Experiment", "Bandit")
_EDITED = " (edited)"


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

    @property
    def study(self) -> Study:
        return self.lab.study

    @property
    def unsaved(self) -> bool:
        """A new seed alone is not worth a question in front of a class."""
        if self.editor.error or self.editor.busy or not self.saved:
            return True
        return self.study.overridden(seed=0) != self.saved.overridden(seed=0)

    def open(self, study: Study, panel: int = 0) -> None:
        self.stage.open(study.panels[panel])
        self.lab.open(study, panel)
        self.editor.open(self.stage.scenario.bandit)
        self.saved = study
        self.screen = EXPERIMENT if study.plot else self.screen

    def revise(self, scenario: Scenario) -> None:
        old = self.stage.scenario
        # A built-in's title may describe a bandit that is gone.
        is_built_in = self.study.text and not self.study.path
        if (
            is_built_in
            and scenario.bandit is not old.bandit
            and self.saved
            and old.title in [p.title for p in self.saved.panels]
        ):
            scenario = replace(scenario, title=old.title + _EDITED)
        try:
            self.stage.revise(scenario)
            self.lab.revise(self.study.revised(self.lab.panel, scenario))
        finally:
            self.editor.follow(self.stage.scenario.bandit)

    def to_save(self) -> Study:
        """Saved from the Experiment, a study opens there again, with the same plot."""
        with_plot = self.study.plot or self.screen == EXPERIMENT
        return replace(self.study, plot=self.lab.options) if with_plot else self.study

    def mark_saved(self, study: Study, path: Path, text: str) -> None:
        self.lab.study = replace(self.study, plot=study.plot, path=path, text=text)
        self.saved = study

    def new_seed(self) -> None:
        scenario = self.stage.scenario
        self.revise(replace(scenario, seed=(scenario.seed + 1) % (limits.SEED + 1)))

    def choose_panel(self, panel: int, run: int = 1) -> None:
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
        self.stage.view(self.stage.policies[policy])
        self.stage.jump(result.reached if result else 0)
        self.stage.realised = self.lab.options.realised
        self.lab.policy, self.screen = policy, STAGE

    def close(self) -> None:
        self.stage.close()
        self.editor.close()
        self.pool.dismiss()
        self.lab.close()
        self.preview.close()
