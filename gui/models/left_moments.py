"""What-ifs, games and saved moments that were left, for when their scenario comes back."""

from dataclasses import replace

from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.view_state import SavedMoment, ViewState

from . import view_states
from .stage import Stage


class LeftMoments:
    """The latest of each panel."""

    def __init__(self) -> None:
        self._left: dict[int, tuple[Scenario, SavedMoment, bool]] = {}

    def keep(self, stage: Stage, view_state: ViewState) -> None:
        """Before the Stage takes another scenario."""
        if _has_own_story(stage):
            plain, own = stage.original or stage.race, stage.person.recording
            branch, pulls = stage.race.script if stage.original else None, own.arms[: own.length]
            moment = SavedMoment(view_state, plain.script, branch, pulls, stage.rivals_revealed)
            self._left[view_state.panel] = stage.scenario, moment, plain.is_scripted
        elif self._is_of(stage.scenario, view_state.panel):
            self.forget(view_state.panel)

    def bring_back(self, stage: Stage, panel: int) -> None:
        """After the Stage has taken it."""
        if _has_own_story(stage):
            self.forget(panel)
        elif self._is_of(stage.scenario, panel):
            _, moment, is_scripted = self._left.pop(panel)
            script = moment.original if is_scripted else None
            stage.open(stage.scenario, moment.view_state.run, script)
            view_states.restore(stage, moment)

    def forget(self, panel: int) -> None:
        self._left.pop(panel, None)

    def _is_of(self, scenario: Scenario, panel: int) -> bool:
        old = self._left[panel][0] if panel in self._left else None
        return old is not None and replace(scenario, title=old.title, runs=old.runs) == old


def _has_own_story(stage: Stage) -> bool:
    """Whether it holds anything that the seed would not give again."""
    return bool(stage.original or stage.race.is_scripted or stage.person.recording.length)
