"""What-ifs, games and saved moments that an edit has ended, for when their scenario comes back."""

from dataclasses import replace
from operator import gt
from typing import NamedTuple

from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study.view_state import SavedMoment, ViewState

from . import view_states
from .stage import Stage

_MOST = 16
_PLACE_IN_THE_RUN = ("run", "policy", "round", "step", "predict", "beside", "same_history")


class _Left(NamedTuple):
    scenario: Scenario
    moment: SavedMoment
    parts: tuple[bool, bool, bool]

    def is_of(self, scenario: Scenario, panel: int) -> bool:
        return self.moment.view_state.panel == panel and scenario.plays_like(self.scenario)


class LeftMoments:
    def __init__(self) -> None:
        self._left: list[_Left] = []
        self._leaving: _Left | None = None

    def before_change(self, stage: Stage, view_state: ViewState) -> None:
        plain, own = stage.original or stage.race, stage.person.recording
        branch, pulls = stage.race.script if stage.original else None, own.arms[: own.length]
        moment = SavedMoment(view_state, plain.script, branch, pulls, stage.rivals_revealed)
        self._leaving = _Left(stage.scenario, moment, _parts_on(stage))
        self._take(stage.scenario, view_state.panel)  # what is in view counts instead

    def after_change(self, stage: Stage, view_state: ViewState, restores: bool = True) -> None:
        """The switches, such as whether the truth shows, stay as they are now."""
        leaving, self._leaving = self._leaving, None
        found = self._take(stage.scenario, view_state.panel)
        if leaving and any(map(gt, leaving.parts, _parts_on(stage))):
            self._left = [*self._left[1 - _MOST :], leaving]
        if not (found and restores) or stage.original:
            return
        moment, own = found.moment, stage.person.recording
        if own.length:  # the game has lasted through the edits, and may have gone on
            pulls = own.arms[: own.length]
            moment = replace(moment, own_pulls=pulls, rivals_revealed=stage.rivals_revealed)
        place = {key: getattr(moment.view_state, key) for key in _PLACE_IN_THE_RUN}
        is_scripted, _, _ = found.parts
        stage.open(stage.scenario, place["run"], moment.original if is_scripted else None)
        view_states.restore(stage, replace(moment, view_state=replace(view_state, **place)))

    def _take(self, scenario: Scenario, panel: int) -> _Left | None:
        found = next((it for it in self._left if it.is_of(scenario, panel)), None)
        self._left = [it for it in self._left if it is not found]
        return found


def _parts_on(stage: Stage) -> tuple[bool, bool, bool]:
    """Whether it has a saved record, what-ifs and a game, which the seed would not give again."""
    is_scripted = (stage.original or stage.race).is_scripted
    return is_scripted, bool(stage.original), bool(stage.person.recording.length)
